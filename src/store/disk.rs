//! The store's file operations. Each names its path in an error, and takes a missing file calmly.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use super::{Result, StoreError};

/// The names in `folder` that start with `prefix`, without it.
pub fn names_after(folder: &Path, prefix: &str) -> Result<BTreeSet<String>> {
    let entries = unless_absent(fs::read_dir(folder)).map_err(StoreError::read(folder))?;
    let mut names = BTreeSet::new();
    for entry in entries.into_iter().flatten() {
        let name = entry.map_err(StoreError::read(folder))?.file_name();
        // Names with a dot first are unfinished writes, or a file manager's own.
        let name = name.to_str().filter(|name| !name.starts_with('.'));
        names.extend(
            name.and_then(|name| name.strip_prefix(prefix))
                .map(str::to_owned),
        );
    }
    Ok(names)
}

/// The regular files directly in `folder`.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let names = names_after(folder, "")?;
    let paths = names.iter().map(|name| folder.join(name));
    Ok(paths.filter(|path| path.is_file()).collect())
}

pub fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match result {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

pub fn read_file(path: &Path) -> Result<Option<Vec<u8>>> {
    unless_absent(fs::read(path)).map_err(StoreError::read(path))
}

pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    crate::files::write_atomic(path, bytes).map_err(StoreError::write(path))
}

pub fn remove_file(path: &Path) -> Result<()> {
    unless_absent(fs::remove_file(path))
        .map(drop)
        .map_err(StoreError::write(path))
}

pub fn remove_folder(path: &Path) -> Result<()> {
    unless_absent(fs::remove_dir_all(path))
        .map(drop)
        .map_err(StoreError::write(path))
}
