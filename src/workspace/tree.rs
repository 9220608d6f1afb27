//! A folder's contents as a value. Since a tree is never unpacked on the host and a link is only
//! text, nothing that an agent writes can reach a host file.

use std::collections::BTreeMap;

use bytes::Bytes;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    File { bytes: Bytes, executable: bool },
    Dir,
    Link { target: String },
}

/// Entries by relative path, with `/` between names. Every parent of an entry is a [`Entry::Dir`].
/// Clones share the files' bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(BTreeMap<String, Entry>);

impl Tree {
    /// `path` without empty and `.` names, or `None` if it is empty or holds `..`.
    pub fn normalize(path: &str) -> Option<String> {
        let names: Vec<_> = path
            .split('/')
            .filter(|name| !matches!(*name, "" | "."))
            .collect();
        (!names.is_empty() && !names.contains(&"..")).then(|| names.join("/"))
    }

    /// Adds or replaces an entry and makes its parents. Returns false, and changes nothing, for a
    /// path that [`Tree::normalize`] refuses.
    pub fn insert(&mut self, path: &str, entry: Entry) -> bool {
        let Some(path) = Self::normalize(path) else {
            return false;
        };
        for (end, _) in path.match_indices('/') {
            if self.0.get(&path[..end]) != Some(&Entry::Dir) {
                self.0.insert(path[..end].to_owned(), Entry::Dir);
            }
        }
        if entry != Entry::Dir && self.0.get(&path) == Some(&Entry::Dir) {
            self.remove(&path);
        }
        self.0.insert(path, entry);
        true
    }

    /// Adds a file that is not executable.
    pub fn insert_file(&mut self, path: &str, bytes: impl Into<Bytes>) -> bool {
        self.insert(
            path,
            Entry::File {
                bytes: bytes.into(),
                executable: false,
            },
        )
    }

    /// Removes an entry with all that is below it.
    pub fn remove(&mut self, path: &str) -> Option<Entry> {
        let path = Self::normalize(path)?;
        // `0` is the character after `/`.
        self.0
            .extract_if(format!("{path}/")..format!("{path}0"), |_, _| true)
            .for_each(drop);
        self.0.remove(&path)
    }

    /// Lays `other` over this tree, inside `folder` (empty for the top).
    pub fn overlay(&mut self, folder: &str, other: &Self) {
        for (path, entry) in other.iter() {
            self.insert(&format!("{folder}/{path}"), entry.clone());
        }
    }

    pub fn get(&self, path: &str) -> Option<&Entry> {
        self.0.get(&Self::normalize(path)?)
    }

    /// The bytes of a regular file. A link is not followed.
    pub fn file(&self, path: &str) -> Option<&Bytes> {
        match self.get(path)? {
            Entry::File { bytes, .. } => Some(bytes),
            _ => None,
        }
    }

    /// All entries in path order, so a folder comes before its contents.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.0.iter().map(|(path, entry)| (path.as_str(), entry))
    }

    /// The regular files in path order.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Bytes)> {
        self.iter().filter_map(|(path, entry)| match entry {
            Entry::File { bytes, .. } => Some((path, bytes)),
            _ => None,
        })
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(tree: &Tree) -> Vec<&str> {
        tree.iter().map(|(path, _)| path).collect()
    }

    #[test]
    fn a_path_cannot_leave_the_tree() {
        let mut tree = Tree::default();
        assert!(!tree.insert_file("a/../../b", "x"));
        assert!(tree.insert_file("/./a//b", "x"));
        assert_eq!(paths(&tree), ["a", "a/b"]);
    }

    #[test]
    fn nothing_lies_below_a_file_or_link() {
        let mut tree = Tree::default();
        tree.insert(
            "a",
            Entry::Link {
                target: "/etc".into(),
            },
        );
        tree.insert_file("a/passwd", "x");
        tree.insert_file("a.txt", "x");
        assert_eq!(tree.get("a"), Some(&Entry::Dir));
        tree.insert_file("a", "y");
        assert_eq!(paths(&tree), ["a", "a.txt"]);
    }
}
