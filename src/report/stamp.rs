//! Skips remaking a file whose inputs have not changed.
//!
//! The file itself records what it was made from, so nothing else needs to be kept in step.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::{
    digest::Digest,
    files::{is_device, write_output},
};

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
    if !is_device(path) && head(path).is_ok_and(|head| head.contains(&stamp)) {
        return Ok(());
    }
    write_output(path, make(&stamp)?)
}

/// Whether some version of clawlab made the file.
pub fn is_stamped(path: &Path) -> bool {
    head(path).is_ok_and(|head| head.contains("clawlab "))
}

fn head(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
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
