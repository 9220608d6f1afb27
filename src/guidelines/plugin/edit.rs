//! Adds the plugin to the text of an `openclaw.json`, and takes it out again. Comments, quoting
//! and layout, which JSON5 allows and users keep, stay as they are.

use jsonc_parser::{
    ParseOptions,
    cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode},
};
use serde_json::Value;

use super::ID;

/// The objects and lists that the plugin may need, each before the one that holds it.
const CONTAINERS: [&str; 4] = [
    "/plugins/load/paths",
    "/plugins/load",
    "/plugins/entries",
    "/plugins",
];

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("it is not JSON5: {0}")]
    Syntax(String),
    #[error("{0} is not of the type that OpenClaw expects")]
    Shape(String),
}

pub struct Document {
    /// A byte order mark, if the file has one.
    mark: &'static str,
    root: CstRootNode,
    /// The file as it was read.
    pub value: Value,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, EditError> {
        let mark = if text.starts_with('\u{feff}') {
            "\u{feff}"
        } else {
            ""
        };
        let text = &text[mark.len()..];
        let value = json5::from_str(text).map_err(|error| EditError::Syntax(error.to_string()))?;
        let root = CstRootNode::parse(text, &ParseOptions::default())
            .map_err(|error| EditError::Syntax(error.to_string()))?;
        Ok(Self { mark, root, value })
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.mark, self.root)
    }

    /// Those of [`CONTAINERS`] that the file had.
    pub fn containers(&self) -> Vec<String> {
        let present = CONTAINERS
            .into_iter()
            .filter(|path| self.value.pointer(path).is_some());
        present.map(str::to_owned).collect()
    }

    /// Loads the plugin from `folder`. The fields of `entry` are laid over an entry that exists.
    pub fn add(&self, folder: &str, entry: &Value) -> Result<(), EditError> {
        let top = self
            .root
            .object_value()
            .ok_or(EditError::Shape("the top level".into()))?;
        let plugins = child(&top, "plugins")?;
        let paths = child(&plugins, "load")?.array_value_or_create("paths");
        include(&paths.ok_or(EditError::Shape("`paths`".into()))?, folder);
        // An empty list allows every plugin, and with this one in it would bar the others.
        if let Some(allow) = plugins
            .array_value("allow")
            .filter(|allow| !allow.elements().is_empty())
        {
            include(&allow, ID);
        }
        let own = child(&child(&plugins, "entries")?, ID)?;
        lay_over(&own, entry)?;
        if entry.get("hooks").is_none()
            && let Some(grant) = own
                .object_value("hooks")
                .and_then(|hooks| hooks.get("allowConversationAccess"))
        {
            // Left from a newer release; this one would refuse the whole file.
            grant.remove();
        }
        Ok(())
    }

    /// Undoes [`add`](Self::add). Of the containers that become empty, only `kept` stay.
    pub fn remove(&self, folder: &str, kept: &[String]) {
        if let Some(paths) = self
            .node("/plugins/load/paths")
            .and_then(|node| node.as_array())
        {
            position(&paths, folder)
                .into_iter()
                .for_each(CstNode::remove);
        }
        // Emptied, the list would allow every plugin.
        if let Some(allow) = self
            .node("/plugins/allow")
            .and_then(|node| node.as_array())
            .filter(|allow| allow.elements().len() > 1)
        {
            position(&allow, ID).into_iter().for_each(CstNode::remove);
        }
        self.delete(&format!("/plugins/entries/{ID}"));
        for path in CONTAINERS
            .into_iter()
            .filter(|path| !kept.iter().any(|kept| kept == path))
        {
            let is_bare = |node: CstNode| {
                node.to_string()
                    .chars()
                    .all(|c| c.is_whitespace() || "{}[]".contains(c))
            };
            if self.node(path).is_some_and(is_bare) {
                self.delete(path);
            }
        }
    }

    fn node(&self, pointer: &str) -> Option<CstNode> {
        let mut names = pointer.split('/').skip(1);
        names.try_fold(self.root.value()?, |node, name| {
            node.as_object()?.get(name)?.value()
        })
    }

    fn delete(&self, pointer: &str) {
        let property = pointer
            .rsplit_once('/')
            .and_then(|(parent, name)| self.node(parent)?.as_object()?.get(name));
        if let Some(property) = property {
            property.remove();
        }
    }
}

fn child(parent: &CstObject, name: &str) -> Result<CstObject, EditError> {
    parent
        .object_value_or_create(name)
        .ok_or_else(|| EditError::Shape(format!("`{name}`")))
}

fn position(list: &CstArray, text: &str) -> Option<CstNode> {
    let holds = |node: &CstNode| {
        node.as_string_lit()
            .is_some_and(|item| item.decoded_value().is_ok_and(|item| item == text))
    };
    list.elements().into_iter().find(holds)
}

fn include(list: &CstArray, text: &str) {
    if position(list, text).is_none() {
        list.append(text.into());
    }
}

/// `fields` holds objects, strings and booleans.
fn lay_over(object: &CstObject, fields: &Value) -> Result<(), EditError> {
    for (name, value) in fields.as_object().into_iter().flatten() {
        let value: CstInputValue = match value {
            Value::String(text) => text.into(),
            Value::Bool(flag) => (*flag).into(),
            nested => {
                lay_over(&child(object, name)?, nested)?;
                continue;
            }
        };
        match object.get(name) {
            Some(property) => property.set_value(value),
            None => drop(object.append(name, value)),
        }
    }
    Ok(())
}
