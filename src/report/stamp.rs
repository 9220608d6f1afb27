//! Skips remaking a file whose inputs have not changed.
//!
//! The file itself records what it was made from, so nothing else needs to be kept in step.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::{digest::Digest, files::write_atomic};

/// How far into its file a stamp may stand.
const HEAD_BYTES: u64 = 512;

/// Writes what `make` returns, unless `path` was made from the same `inputs` by this version.
/// `make` puts the stamp that it is given near the start of the file.
pub fn write_if_stale(
    path: &Path,
    inputs: Digest,
    make: impl FnOnce(&str) -> io::Result<Vec<u8>>,
) -> io::Result<()> {
    let stamp = format!("clawlab {} {inputs}", env!("CARGO_PKG_VERSION"));
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    if read.is_ok() && String::from_utf8_lossy(&head).contains(&stamp) {
        return Ok(());
    }
    write_atomic(path, make(&stamp)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_remade_only_for_new_inputs() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mut made = 0;
        for inputs in ["a", "a", "b", "b", "a"] {
            let make = |stamp: &str| {
                made += 1;
                Ok(stamp.into())
            };
            write_if_stale(&path, Digest::of(inputs), make).unwrap();
        }
        assert_eq!(made, 3);
    }
}
