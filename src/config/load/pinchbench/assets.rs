//! The files that a task starts with: written in it, or among the checkout's assets.

use std::collections::HashMap;

use bytes::Bytes;
use serde::Deserialize;

use crate::config::yaml::Document;
use crate::config::{Folder, Need, Problem};
use crate::workspace::Tree;

#[derive(Deserialize)]
pub struct WorkspaceFile {
    path: Option<String>,
    content: Option<String>,
    source: Option<String>,
    dest: Option<String>,
}

/// The task's files, and an asset that the checkout lacks.
pub fn workspace(
    doc: &mut Document,
    files: &[WorkspaceFile],
    assets: &mut Assets,
) -> (Tree, Option<Need>) {
    let (mut tree, mut missing) = (Tree::default(), None);
    for (index, file) in files.iter().enumerate() {
        let key = format!("workspace_files[{index}]");
        let placed = match file {
            WorkspaceFile {
                path: Some(path),
                content: Some(text),
                ..
            } => tree.insert_file(path, text.clone()),
            WorkspaceFile {
                source: Some(source),
                ..
            } if !assets.checkout.child("assets").has_file(source) => {
                missing = Some(Need::Missing(format!(
                    "assets/{source}, which the checkout lacks"
                )));
                true
            }
            WorkspaceFile {
                source: Some(source),
                dest: Some(dest),
                ..
            } => doc
                .ok(&key, assets.get(source))
                .is_none_or(|bytes| tree.insert_file(dest, bytes)),
            _ => false,
        };
        if !placed {
            doc.error(
                &key,
                "this is no file of the workspace",
                "give `path` and `content`, or `source` and `dest`, without `..`",
            );
        }
    }
    (tree, missing)
}

/// Dozens of tasks share one table or log, which is read once.
pub struct Assets<'a> {
    checkout: &'a Folder,
    read: HashMap<String, Bytes>,
}

impl<'a> Assets<'a> {
    pub fn of(checkout: &'a Folder) -> Self {
        Self {
            checkout,
            read: HashMap::new(),
        }
    }

    pub fn get(&mut self, name: &str) -> Result<Bytes, Problem> {
        if !self.read.contains_key(name) {
            self.read.insert(
                name.to_owned(),
                self.checkout.read(&format!("assets/{name}"))?,
            );
        }
        Ok(self.read[name].clone())
    }
}
