//! Turns a transcript's entries into the user's turns, each with what the agent did in it.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::Value;

use super::wrappers::{self, Said};
use crate::model::{ToolCall, proxy::unwrapped};

pub struct Conversation {
    pub id: String,
    pub key: Option<String>,
    pub turns: Vec<Turn>,
    /// The workspace, as OpenClaw saw it then.
    pub(super) cwd: Option<String>,
}

#[derive(Default)]
pub struct Turn {
    pub text: String,
    pub at: Option<Timestamp>,
    /// The agent's last words in it.
    pub reply: String,
    /// The user had started afresh, as with `/new`.
    pub after_reset: bool,
    pub(super) media: bool,
    pub(super) calls: Vec<Call>,
}

pub(super) struct Call {
    id: String,
    wrapped: bool,
    pub tool: String,
    pub arguments: Value,
    /// With `content` and `details`. `None` if the call failed or never ended, and null if the
    /// JSON around it was cut short.
    pub result: Option<Value>,
}

impl Conversation {
    pub(crate) fn new(id: String, key: Option<String>, entries: &[Value]) -> Self {
        let mut turns: Vec<Turn> = Vec::new();
        let (mut after_reset, mut attended) = (false, false);
        for entry in current_branch(entries) {
            after_reset |= entry["type"] == "reset";
            let message = &entry["message"];
            if message["role"] != "user" {
                if let Some(turn) = turns.last_mut().filter(|_| attended) {
                    turn.add(message);
                }
                continue;
            }
            let from_person = message["provenance"]["kind"]
                .as_str()
                .is_none_or(|kind| kind == "external_user");
            match wrappers::unwrap(&text_of(message)) {
                Said::Nothing => {}
                Said::Person { text, media } if from_person => {
                    // A message is stored again when it is retried, as on a fallback model.
                    let retried = turns.pop_if(|last| {
                        last.text == text && last.reply.is_empty() && last.calls.is_empty()
                    });
                    turns.push(Turn {
                        text,
                        at: entry["timestamp"].as_str().and_then(|at| at.parse().ok()),
                        after_reset: after_reset || retried.is_some_and(|turn| turn.after_reset),
                        media: media || has_image(message),
                        ..Turn::default()
                    });
                    (after_reset, attended) = (false, true);
                }
                _ => attended = false,
            }
        }
        let header = entries.iter().find(|entry| entry["type"] == "session");
        let cwd = header
            .and_then(|header| header["cwd"].as_str())
            .map(str::to_owned);
        Self {
            id,
            key,
            turns,
            cwd,
        }
    }
}

impl Turn {
    fn add(&mut self, message: &Value) {
        if message["role"] == "assistant" {
            let text = text_of(message);
            if !text.trim().is_empty() {
                self.reply = text;
            }
            self.calls
                .extend(blocks(message, "toolCall").map(Call::new));
        } else if message["role"] == "toolResult"
            && message["isError"] != true
            // From the end, since some providers use an id again.
            && let Some(call) = self.calls.iter_mut().rfind(|call| message["toolCallId"] == call.id)
        {
            let result = match call.wrapped {
                true => serde_json::from_str(&text_of(message))
                    .map_or(Some(Value::Null), |outer: Value| {
                        outer.get("result").cloned()
                    }),
                false => Some(message.clone()),
            };
            call.result = result.filter(|result| {
                result["isError"] != true && result["details"]["status"] != "error"
            });
        }
    }
}

impl Call {
    fn new(block: &Value) -> Self {
        let call = ToolCall {
            id: block["id"].as_str().unwrap_or_default().to_owned(),
            name: block["name"].as_str().unwrap_or_default().to_owned(),
            arguments: block["arguments"].to_string(),
        };
        let inner = unwrapped(&call);
        let wrapped = inner.is_some();
        let (tool, arguments) = inner.unwrap_or_else(|| (call.name, block["arguments"].clone()));
        Self {
            id: call.id,
            wrapped,
            tool,
            arguments,
            result: None,
        }
    }
}

/// A transcript is a tree: rewinding or editing a message leaves the old branch in it.
fn current_branch(entries: &[Value]) -> Vec<&Value> {
    let positions: HashMap<_, _> = (entries.iter().enumerate())
        .filter_map(|(position, entry)| Some((entry["id"].as_str()?, position)))
        .collect();
    let mut next = entries
        .iter()
        .rposition(|entry| entry["appendMode"] != "side" || entry["type"] == "leaf");
    let mut branch = Vec::new();
    while let Some(position) = next {
        let entry = &entries[position];
        branch.push(entry);
        next = match entry.get(if entry["type"] == "leaf" {
            "targetId"
        } else {
            "parentId"
        }) {
            Some(Value::Null) => None,
            link => link
                .and_then(|id| positions.get(id.as_str()?).copied())
                .filter(|parent| *parent < position)
                .or(position.checked_sub(1)),
        };
    }
    branch.reverse();
    branch
}

fn blocks<'a>(message: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    let all = message["content"].as_array().into_iter().flatten();
    all.filter(move |block| block["type"] == kind)
}

pub(super) fn has_image(message: &Value) -> bool {
    blocks(message, "image").next().is_some()
}

pub(super) fn text_of(message: &Value) -> String {
    let texts = blocks(message, "text").filter_map(|block| block["text"].as_str());
    Vec::from_iter(message["content"].as_str().into_iter().chain(texts)).join("\n")
}
