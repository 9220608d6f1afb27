//! What changed between two trees, as a list and as a unified diff.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use similar::TextDiff;

use super::{Entry, Tree};

/// Past this time the diff is still right, but no longer the shortest.
const SEARCH_TIME: Duration = Duration::from_secs(2);
const MAX_TEXT_BYTES: usize = 4 << 20;

/// A file or link that differs. Folders are not changes by themselves.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    pub path: &'a str,
    pub before: Option<&'a Entry>,
    pub after: Option<&'a Entry>,
}

impl Change<'_> {
    pub fn verb(&self) -> &'static str {
        match (self.before, self.after) {
            (None, _) => "added",
            (_, None) => "removed",
            _ => "changed",
        }
    }
}

/// The changes in path order.
pub fn changes<'a>(before: &'a Tree, after: &'a Tree) -> impl Iterator<Item = Change<'a>> {
    let paths: BTreeSet<_> = before
        .iter()
        .chain(after.iter())
        .map(|(path, _)| path)
        .collect();
    let leaf = |tree: &'a Tree, path| tree.get(path).filter(|entry| **entry != Entry::Dir);
    paths
        .into_iter()
        .map(move |path| Change {
            path,
            before: leaf(before, path),
            after: leaf(after, path),
        })
        .filter(|change| change.before != change.after)
}

/// A unified diff of `template/<path>` against `workspace/<path>`, as pae names the two sides.
pub fn diff(before: &Tree, after: &Tree) -> String {
    diffs(changes(before, after)).collect()
}

/// The part of [`diff`] for each change.
pub fn diffs<'a>(changes: impl Iterator<Item = Change<'a>>) -> impl Iterator<Item = String> {
    let deadline = Instant::now() + SEARCH_TIME;
    changes.map(move |change| change.diff(deadline))
}

impl Change<'_> {
    fn diff(&self, deadline: Instant) -> String {
        // A line break in a name would forge lines of the diff.
        let path = self.path.replace(char::is_control, "?");
        let (old, new) = (format!("template/{path}"), format!("workspace/{path}"));
        let (Some(before), Some(after)) = (text(self.before), text(self.after)) else {
            return format!("Binary or large file {new} was {}\n", self.verb());
        };
        if before == after {
            return match self.before.and(self.after) {
                Some(_) => format!("The mode of {new} was changed\n"),
                None => format!("Empty file {new} was {}\n", self.verb()),
            };
        }
        let lines = TextDiff::configure()
            .deadline(deadline)
            .diff_lines(&*before, &*after);
        lines.unified_diff().header(&old, &new).to_string()
    }
}

fn text(entry: Option<&Entry>) -> Option<Cow<'_, str>> {
    match entry {
        Some(Entry::File { bytes, .. }) if bytes.len() > MAX_TEXT_BYTES || bytes.contains(&0) => {
            None
        }
        Some(Entry::File { bytes, .. }) => Some(String::from_utf8_lossy(bytes)),
        Some(Entry::Link { target }) => Some(format!("link to {target}\n").into()),
        Some(Entry::Dir) | None => Some("".into()),
    }
}
