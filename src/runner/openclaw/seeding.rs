//! Keeps OpenClaw's own first-run changes to a workspace out of the agent's diff.
//!
//! On its first turn OpenClaw adds missing template files, records its set-up and may delete
//! `BOOTSTRAP.md`. The warm-up shows which. Every trial starts with those changes made, and those
//! that the agent left alone are taken back from its snapshot.

use std::collections::BTreeSet;

use crate::workspace::{Entry, Tree};

#[derive(Debug, Default)]
pub struct Seeding {
    pub before: Tree,
    pub after: Tree,
}

impl Seeding {
    pub fn apply(&self, prepared: &Tree) -> Tree {
        let mut seeded = prepared.clone();
        repeat(&self.before, &self.after, &mut seeded);
        seeded
    }
}

/// Makes in `tree` each change from `old` to `new`, where `tree` is still as `old` was.
pub fn repeat(old: &Tree, new: &Tree, tree: &mut Tree) {
    let paths: BTreeSet<_> = old.iter().chain(new.iter()).map(|(path, _)| path).collect();
    // Backwards, so that a folder is emptied before it is removed.
    for path in paths.into_iter().rev() {
        if old.get(path) == new.get(path) || tree.get(path) != old.get(path) {
            continue;
        }
        let below = format!("{path}/");
        match new.get(path) {
            Some(entry) => drop(tree.insert(path, entry.clone())),
            None if tree.get(path) == Some(&Entry::Dir)
                && tree.iter().any(|(other, _)| other.starts_with(&below)) => {}
            None => drop(tree.remove(path)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[(&str, &'static str)]) -> Tree {
        let mut tree = Tree::default();
        for (path, text) in files {
            tree.insert_file(path, *text);
        }
        tree
    }

    #[test]
    fn only_what_the_agent_did_is_left_in_the_snapshot() {
        let seeding = Seeding {
            before: tree(&[("BOOTSTRAP.md", "b")]),
            after: tree(&[
                ("HEARTBEAT.md", "h"),
                ("NOTES.md", "n"),
                (".openclaw/state", "s"),
            ]),
        };
        let prepared = tree(&[("BOOTSTRAP.md", "b"), ("NOTES.md", "the case's own")]);
        let seeded = seeding.apply(&prepared);
        assert_eq!(
            seeded,
            tree(&[
                ("HEARTBEAT.md", "h"),
                ("NOTES.md", "the case's own"),
                (".openclaw/state", "s")
            ])
        );

        let mut snapshot = seeded.clone();
        snapshot.insert_file("HEARTBEAT.md", "edited");
        repeat(&seeded, &prepared, &mut snapshot);
        assert_eq!(
            snapshot,
            tree(&[
                ("BOOTSTRAP.md", "b"),
                ("HEARTBEAT.md", "edited"),
                ("NOTES.md", "the case's own")
            ])
        );
    }
}
