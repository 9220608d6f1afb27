//! Decides what may enter a tree from a source that nobody vouches for, and lists the rest.

use std::io::{self, Read};

use super::{Entry, Tree};

pub const MAX_FILE_BYTES: u64 = 64 << 20;
pub const MAX_TOTAL_BYTES: u64 = 256 << 20;
pub const MAX_ENTRIES: usize = 50_000;
/// Each parent of a path is an entry too, so memory grows with the square of its length.
const MAX_PATH_BYTES: usize = 1024;
const MAX_LISTED: usize = 100;

const SEPARATOR: &str = ": left out: ";

/// A tree, and what was left out of it.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub tree: Tree,
    /// One line each, with the path and the reason. After a hundred, one line counts the rest.
    pub omissions: Vec<String>,
}

/// The path that a line of [`Snapshot::omissions`] names.
pub fn omitted_path(omission: &str) -> Option<&str> {
    omission.rsplit_once(SEPARATOR).map(|(path, _)| path)
}

/// For a line of [`Snapshot::omissions`] that counts entries without naming them: the folder that
/// holds them, with its final slash, or nothing if they may be anywhere.
pub fn tallied_folder(omission: &str) -> Option<&str> {
    let (count, rest) = omitted_path(omission)
        .unwrap_or(omission)
        .split_once(" more entries")?;
    count.parse::<usize>().ok()?;
    Some(rest.strip_prefix(" in ").unwrap_or_default())
}

/// Why an entry is left out.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Reason {
    #[error("its name is not UTF-8")]
    NotUtf8,
    #[error("its path leaves the workspace")]
    Escapes,
    #[error("it is a link that leaves the workspace")]
    LinkEscapes,
    #[error("it is not a regular file, folder or link")]
    Special,
    #[error("its path is longer than {MAX_PATH_BYTES} bytes")]
    LongPath,
    #[error("it is larger than {} MiB", MAX_FILE_BYTES >> 20)]
    LargeFile,
    #[error("the workspace is larger than {} MiB", MAX_TOTAL_BYTES >> 20)]
    LargeTotal,
    #[error("the workspace has more than {MAX_ENTRIES} files and folders")]
    TooMany,
}

impl Reason {
    pub(super) fn is_limit(self) -> bool {
        matches!(
            self,
            Self::LongPath | Self::LargeFile | Self::LargeTotal | Self::TooMany
        )
    }
}

/// An entry on offer. A file's bytes are read only if it is admitted.
pub(super) enum Offer<'a> {
    File {
        size: u64,
        executable: bool,
        content: &'a mut dyn Read,
    },
    Dir,
    Link {
        target: &'a [u8],
    },
    Special,
}

#[derive(Default)]
pub(super) struct Collector {
    snapshot: Snapshot,
    bytes: u64,
    omitted: usize,
}

impl Collector {
    pub(super) fn tree(&self) -> &Tree {
        &self.snapshot.tree
    }

    /// Adds the entry, or lists it and returns the reason.
    pub(super) fn offer(&mut self, path: &[u8], offer: Offer) -> io::Result<Option<Reason>> {
        let path = match self.admit(path, &offer) {
            Ok(path) => path,
            Err(reason) => {
                self.omitted += 1;
                if self.omitted <= MAX_LISTED {
                    let path = String::from_utf8_lossy(&path[..path.len().min(MAX_PATH_BYTES)]);
                    let path = path.trim_start_matches("./");
                    self.snapshot
                        .omissions
                        .push(format!("{path}{SEPARATOR}{reason}"));
                }
                return Ok(Some(reason));
            }
        };
        let entry = match offer {
            Offer::File {
                size,
                executable,
                content,
            } => {
                let mut bytes = vec![0; size as usize];
                content.read_exact(&mut bytes)?;
                self.bytes += size;
                Entry::File {
                    bytes: bytes.into(),
                    executable,
                }
            }
            Offer::Link { target } => Entry::Link {
                target: String::from_utf8_lossy(target).into(),
            },
            Offer::Dir | Offer::Special => Entry::Dir,
        };
        self.snapshot.tree.insert(&path, entry);
        Ok(None)
    }

    fn admit(&self, path: &[u8], offer: &Offer) -> Result<String, Reason> {
        let path = str::from_utf8(path).map_err(|_| Reason::NotUtf8)?;
        let path = Tree::normalize(path).ok_or(Reason::Escapes)?;
        match *offer {
            _ if path.len() > MAX_PATH_BYTES => Err(Reason::LongPath),
            _ if self.tree().len() >= MAX_ENTRIES => Err(Reason::TooMany),
            Offer::File { size, .. } if size > MAX_FILE_BYTES => Err(Reason::LargeFile),
            Offer::File { size, .. } if self.bytes + size > MAX_TOTAL_BYTES => {
                Err(Reason::LargeTotal)
            }
            Offer::Link { target } if !stays_inside(&path, target) => Err(Reason::LinkEscapes),
            Offer::Special => Err(Reason::Special),
            _ => Ok(path),
        }
    }

    pub(super) fn finish(mut self) -> Snapshot {
        if self.omitted > MAX_LISTED {
            let more = self.omitted - MAX_LISTED;
            self.snapshot
                .omissions
                .push(format!("{more} more entries were left out"));
        }
        self.snapshot
    }
}

/// Whether a link stays inside its tree, so that a stored snapshot is safe to unpack anywhere.
///
/// `..` may only lead the target: after a name, which could be another link, it could go anywhere.
fn stays_inside(path: &str, target: &[u8]) -> bool {
    let Ok(target) = str::from_utf8(target) else {
        return false;
    };
    let names = target.split('/');
    let climbs = names.clone().take_while(|name| *name == "..").count();
    (1..=MAX_PATH_BYTES).contains(&target.len())
        && !target.starts_with('/')
        && !target.contains('\0')
        && climbs <= path.matches('/').count()
        && names.skip(climbs).all(|name| name != "..")
}
