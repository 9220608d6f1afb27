//! Superseded results. `outputs/history/` mirrors `outputs/`, with a folder for each old result.

use std::{
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{
    Found, Result, Slot, Store, StoreError, json, names_after, read_file, remove_file,
    remove_folder, write_file,
};
use crate::digest::Digest;

/// Starts the name of everything in the history that pae wrote. Nothing ever removes those.
const PAE: &str = "pae-";
/// Starts the name of a file that [`crate::files::write_atomic`] has not finished.
const UNFINISHED: &str = ".tmp";

/// What [`Store::prune`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pruned {
    /// Superseded runs and grades.
    pub results: usize,
    /// Files that a killed command was writing.
    pub unfinished: usize,
    pub bytes: u64,
    /// pae's runs and grades, which stay.
    pub kept: usize,
}

impl Store {
    fn history(&self) -> PathBuf {
        self.outputs.join("history")
    }

    /// Where the history keeps what was at `path`.
    fn mirror(&self, path: &Path) -> PathBuf {
        let relative = path.strip_prefix(&self.outputs);
        self.history()
            .join(relative.expect("the store names only paths of its own"))
    }

    fn history_folder<S: Slot>(&self, slot: &S) -> PathBuf {
        self.mirror(slot.folder())
            .join(format!("{}_{}", S::KIND, slot.repetition() + 1))
    }

    /// All that `slot` has held before.
    pub fn superseded<S: Slot>(&self, slot: &S) -> Result<Vec<S>> {
        let folder = self.history_folder(slot);
        let names = names_after(&folder, "")?;
        Ok(names
            .iter()
            .map(|name| S::new(folder.join(name), slot.repetition()))
            .collect())
    }

    /// Empties `slot` into the history. The copy is whole before the first original is removed.
    pub fn supersede<S: Slot>(&self, slot: &S) -> Result<()> {
        let path = slot.record();
        if let Some(record) = read_file(&path)? {
            let owner = if json::origin(&path, &record)? == Found::Pae {
                PAE
            } else {
                ""
            };
            // Named by its content, so that a copy which a kill cut short is simply made again.
            let name = format!("{owner}{:.16}", Digest::of(record));
            copy(
                slot,
                &S::new(self.history_folder(slot).join(name), slot.repetition()),
            )?;
        }
        slot.clear()
    }

    /// Fills `slot` with a copy of `source`, which leaves the history if that is where it was.
    pub fn restore<S: Slot>(&self, source: &S, slot: &S) -> Result<()> {
        self.supersede(slot)?;
        copy(source, slot)?;
        self.release(source, slot)
    }

    pub(super) fn release<S: Slot>(&self, source: &S, slot: &S) -> Result<()> {
        if source.folder().starts_with(self.history_folder(slot)) {
            source.clear()?;
            remove_folder(source.folder())?;
        }
        Ok(())
    }

    /// Keeps a copy of the file at `path`, if there is one: it is pae's and about to be replaced.
    pub fn keep_paes(&self, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().display();
        let copy = self.mirror(path).with_file_name(format!("{PAE}{name}"));
        read_file(path)?.map_or(Ok(()), |bytes| write_file(&copy, bytes))
    }

    /// Counts clawlab's superseded results and unfinished files, and removes them if `remove`.
    pub fn prune(&self, remove: bool) -> Result<Pruned> {
        let mut pruned = Pruned::default();
        // history/AREA/suite/profile/[evaluation/]model/case/slot/result
        for (area, depth) in [("runs", 6), ("evaluations", 7)] {
            let folder = self.history().join(area);
            for result in walk(WalkDir::new(&folder).min_depth(depth).max_depth(depth)) {
                if result.file_name().to_string_lossy().starts_with(PAE) {
                    pruned.kept += 1;
                } else if result.file_type().is_dir() {
                    pruned.results += 1;
                    pruned.bytes += size(result.path());
                    if remove {
                        remove_folder(result.path())?;
                    }
                }
            }
            for file in walk(WalkDir::new(self.outputs.join(area))) {
                let name = file.file_name().to_string_lossy();
                if file.file_type().is_file() && name.starts_with(UNFINISHED) {
                    pruned.unfinished += 1;
                    pruned.bytes += size(file.path());
                    if remove {
                        remove_file(file.path())?;
                    }
                }
            }
        }
        if remove {
            for entry in walk(WalkDir::new(self.history()).contents_first(true)) {
                // This fails, as it should, for a file or a folder that still holds something.
                let _ = fs::remove_dir(entry.path());
            }
        }
        Ok(pruned)
    }
}

fn copy<S: Slot>(from: &S, to: &S) -> Result<()> {
    for path in from.parts()?.into_iter().chain([from.record()]) {
        let name = path
            .strip_prefix(from.folder())
            .map_err(|e| StoreError::damaged(&path, e))?;
        if let Some(bytes) = read_file(&path)? {
            write_file(&to.folder().join(name), bytes)?;
        }
    }
    Ok(())
}

/// What cannot be listed cannot be pruned either, and is passed over.
fn walk(walk: WalkDir) -> impl Iterator<Item = walkdir::DirEntry> {
    walk.into_iter().flatten()
}

fn size(path: &Path) -> u64 {
    let files = walk(WalkDir::new(path)).filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| file.metadata().ok())
        .map(|metadata| metadata.len())
        .sum()
}
