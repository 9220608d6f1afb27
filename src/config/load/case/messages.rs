//! A case's messages and turns, and the files that they are read from.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Allowance;
use crate::config::{Folder, Mapping, Message, Role, load::without_nulls, yaml::Document};

/// A message, with exactly one of `content` and `source`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenMessage {
    role: Role,
    content: Option<String>,
    source: Option<MessageSource>,
    name: Option<String>,
    /// On a turn: start a new conversation, in the workspace as the last one left it.
    #[serde(default)]
    pub new_conversation: bool,
}

/// A file that holds a text, a message or a list of messages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MessageSource {
    path: String,
    /// Needed unless the name ends in `.json`, `.yaml` or `.yml`.
    format: Option<Format>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Yaml,
    Json,
}

/// A message in a source. What it lacks comes from the message that names the source.
#[derive(Deserialize)]
struct SourcedMessage {
    role: Option<Role>,
    content: Option<String>,
    name: Option<String>,
    #[serde(flatten)]
    metadata: Mapping,
}

/// Resolves the list at `key`.
pub fn resolve(
    doc: &mut Document,
    key: &str,
    written: Vec<WrittenMessage>,
    folder: &Folder,
    allowance: &mut Allowance,
) -> Vec<Message> {
    let mut messages = Vec::with_capacity(written.len());
    for (
        index,
        WrittenMessage {
            role,
            content,
            source,
            name,
            new_conversation,
        },
    ) in written.into_iter().enumerate()
    {
        let key = format!("{key}[{index}]");
        let parts = match (content, source) {
            (Some(content), None) => vec![SourcedMessage::of(content)],
            (None, Some(source)) => read_source(
                doc,
                &format!("{key}.source.path"),
                &source,
                folder,
                allowance,
            )
            .unwrap_or_default(),
            (content, _) => {
                let help = if content.is_some() {
                    "remove one of them"
                } else {
                    "add `content:` with the text"
                };
                doc.error(
                    &key,
                    "a message needs exactly one of `content` and `source`",
                    help,
                );
                // It still counts as a turn, for the checks that name one.
                vec![SourcedMessage::of(String::new())]
            }
        };
        messages.extend(
            parts
                .into_iter()
                .enumerate()
                .map(|(position, part)| Message {
                    role: part.role.unwrap_or(role),
                    content: part.content.unwrap_or_default(),
                    name: part.name.or_else(|| name.clone()),
                    metadata: match without_nulls(part.metadata.into()) {
                        Value::Object(metadata) => metadata,
                        _ => Mapping::new(),
                    },
                    new_conversation: new_conversation && position == 0,
                }),
        );
    }
    messages
}

impl SourcedMessage {
    fn of(content: String) -> Self {
        Self {
            role: None,
            content: Some(content),
            name: None,
            metadata: Mapping::new(),
        }
    }
}

fn read_source(
    doc: &mut Document,
    key: &str,
    source: &MessageSource,
    folder: &Folder,
    allowance: &mut Allowance,
) -> Option<Vec<SourcedMessage>> {
    let extension = source
        .path
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let format = match (source.format, extension.as_str()) {
        (Some(format), _) => format,
        (None, "json") => Format::Json,
        (None, "yaml" | "yml") => Format::Yaml,
        (None, _) => {
            let help = "add `format: yaml` or `format: json`; a plain text file goes in `input.attachments`";
            doc.error(
                key,
                format!("the format of `{}` is unknown", source.path),
                help,
            );
            return None;
        }
    };
    let read = allowance.has_room().then(|| folder.text(&source.path))?;
    let text = doc.ok(key, read)?;
    allowance.spend(doc, key, text.len());
    let file = folder.path(&source.path);
    let mut source = match format {
        Format::Yaml => Document::parse(&file, &text, doc.findings)?,
        Format::Json => Document::parse_json(&file, &text, doc.findings)?,
    };
    let messages: Vec<SourcedMessage> = match source.read()? {
        Value::Array(_) => source.read()?,
        Value::Object(_) => vec![source.read()?],
        _ => vec![SourcedMessage::of(source.read()?)],
    };
    if messages.is_empty() || messages.iter().any(|message| message.content.is_none()) {
        source.warn(
            "",
            "a message here has no text",
            "give each message a `content`",
        );
    }
    Some(messages)
}
