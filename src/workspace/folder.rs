//! Reads a folder of the host into a tree.

use std::os::unix::{ffi::OsStrExt, fs::PermissionsExt};
use std::{fs, io, path::Path};

use walkdir::WalkDir;

use super::snapshot::{Collector, Offer, Reason, Snapshot};

/// Reads `root`, less the relative paths that `skip` names and all below them.
///
/// Links are never followed. Execute bits and empty folders are kept. A folder past one of the
/// limits is an error, since a trial on part of a workspace would mislead.
pub fn load_dir(root: &Path, skip: impl Fn(&Path) -> bool) -> io::Result<Snapshot> {
    let mut collector = Collector::default();
    let walk = WalkDir::new(root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    for entry in walk.filter_entry(|entry| !skip(entry.relative_path())) {
        let entry = entry?;
        let relative = entry.relative_path();
        let named = |error: io::Error| {
            io::Error::new(
                error.kind(),
                format!("cannot read {}: {error}", relative.display()),
            )
        };
        let reason = offer(&mut collector, entry.path(), relative).map_err(named)?;
        if let Some(limit) = reason.filter(|reason| reason.is_limit()) {
            return Err(named(io::Error::other(limit)));
        }
    }
    Ok(collector.finish())
}

fn offer(collector: &mut Collector, path: &Path, relative: &Path) -> io::Result<Option<Reason>> {
    let name = relative.as_os_str().as_bytes();
    let metadata = fs::symlink_metadata(path)?;
    if metadata.is_file() {
        let executable = metadata.permissions().mode() & 0o111 != 0;
        let content = &mut fs::File::open(path)?;
        collector.offer(
            name,
            Offer::File {
                size: metadata.len(),
                executable,
                content,
            },
        )
    } else if metadata.is_symlink() {
        collector.offer(
            name,
            Offer::Link {
                target: fs::read_link(path)?.as_os_str().as_bytes(),
            },
        )
    } else if metadata.is_dir() {
        collector.offer(name, Offer::Dir)
    } else {
        collector.offer(name, Offer::Special)
    }
}
