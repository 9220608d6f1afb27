//! Reading the files that users write, and writing files that are never torn.

use std::{
    fs,
    io::{self, Read, Write},
    path::Path,
};

/// Many times the summary of 10,000 trials.
const MAX_BYTES: u64 = 256 << 20;

/// Reads UTF-8 text as editors save it: a BOM is dropped and CRLF becomes LF.
pub fn read_text(path: &Path) -> io::Result<String> {
    let text = String::from_utf8(read_limited(fs::File::open(path)?)?)
        .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// All that `source` holds, unless that is too much. A pipe or an archive does not tell its size.
pub fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        let message = format!("it is larger than {} MiB", MAX_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Replaces `path` in one step, making its folder if needed. A reader, or a process that is
/// killed, sees the old file or the new one. An existing file keeps its permissions.
pub fn write_atomic(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A plain `create_new` leaves the mode to the umask; tempfile's own would be 0600.
    let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes.as_ref())?;
    file.persist(path)?;
    Ok(())
}

/// As [`write_atomic`], for a path that the user names. A device such as `/dev/stdout` is written
/// to, not replaced.
pub fn write_output(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    match is_device(path) {
        true => fs::File::options()
            .append(true)
            .open(path)?
            .write_all(bytes.as_ref()),
        false => write_atomic(path, bytes),
    }
}

/// `/dev/shm` is an ordinary folder.
pub fn is_device(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
}

/// Appends those of `patterns` that the `.gitignore` in `folder` lacks, making both if needed.
pub fn git_ignore(folder: &Path, patterns: &[&str]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = fs::File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(folder.join(".gitignore"))?;
    let old = io::read_to_string(&file)?;
    let missing: Vec<_> = patterns
        .iter()
        .copied()
        .filter(|pattern| old.lines().all(|line| line != *pattern))
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let separator = if old.is_empty() || old.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    writeln!(file, "{separator}{}", missing.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_replaces_the_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file.txt");
        write_atomic(&path, "old").unwrap();
        write_atomic(&path, "\u{feff}a\r\nb").unwrap();
        assert_eq!(read_text(&path).unwrap(), "a\nb");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
