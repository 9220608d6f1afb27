//! Workspaces held in memory: read from a folder or an archive, packed again, and compared.

mod archive;
mod diff;
mod folder;
mod snapshot;
mod tree;

pub use archive::{from_tar, from_tar_gz, to_tar, to_tar_gz};
pub use diff::{Change, changes, diff, diffs};
pub use folder::load_dir;
pub use snapshot::{MAX_ENTRIES, MAX_FILE_BYTES, MAX_TOTAL_BYTES, Snapshot, omitted_path};
pub use tree::{Entry, Tree};

#[cfg(test)]
mod tests;
