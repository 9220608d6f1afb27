//! A case's id and tags, which tell whether a mistake in it concerns a suite.

use std::path::PathBuf;

use crate::config::{
    load::normalize_tags,
    yaml::{Document, Place},
};

/// What a suite selects by. Even a broken file has one.
pub struct Header {
    pub id: String,
    pub id_place: Place,
    tags: Vec<String>,
    /// The text of a file that is not YAML.
    unparsed: String,
}

impl Header {
    pub fn new(id: &str, file: PathBuf, tags: Vec<String>) -> Self {
        Self {
            id: id.to_owned(),
            id_place: Place::file(file),
            tags,
            unparsed: String::new(),
        }
    }

    /// Whether the case has any of `tags`.
    pub fn has(&self, tags: &[String]) -> bool {
        tags.iter()
            .any(|tag| self.tags.iter().any(|own| own == tag.trim()))
    }

    /// A file that is not YAML may have any tag that it mentions. Selecting it reports its error,
    /// where passing over it would drop a case from the campaign in silence.
    pub fn may_have(&self, tags: &[String]) -> bool {
        self.has(tags)
            || (!self.unparsed.is_empty()
                && tags.iter().any(|tag| self.unparsed.contains(tag.trim())))
    }

    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    pub(super) fn of(doc: &Document) -> Self {
        Self {
            id: match doc.texts("case_id").first() {
                Some(id) => (*id).to_owned(),
                None => Self::guess(doc.file().to_owned(), String::new()).id,
            },
            id_place: doc.place("case_id"),
            tags: normalize_tags(&doc.texts("tags")),
            unparsed: String::new(),
        }
    }

    /// For a file that is not YAML: the id on its `case_id:` line, or else its folder's name.
    pub(super) fn guess(file: PathBuf, text: String) -> Self {
        let written = text
            .lines()
            .find_map(|line| line.strip_prefix("case_id:")?.split_whitespace().next());
        let folder = file
            .parent()
            .and_then(|folder| folder.file_name()?.to_str());
        let id = written
            .or(folder)
            .unwrap_or_default()
            .trim_matches(['"', '\''])
            .to_owned();
        Self {
            id,
            id_place: Place::file(file),
            tags: Vec::new(),
            unparsed: text,
        }
    }
}
