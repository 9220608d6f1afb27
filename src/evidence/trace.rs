//! The events of a trial, as pae stores them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Counts from 0 without gaps once [`number_events`] has run.
    pub sequence: usize,
    pub timestamp: Option<Timestamp>,
    /// `turn` (from 1) is set on every event.
    #[serde(default)]
    pub metadata: Map<String, Value>,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event_type", rename_all = "snake_case")]
pub enum EventKind {
    Message {
        role: Role,
        content: Option<String>,
        name: Option<String>,
    },
    ToolCall {
        call_id: String,
        tool_name: String,
        /// The arguments as the model wrote them.
        #[serde(default)]
        raw_arguments: Value,
        /// Null where they are not JSON.
        #[serde(default)]
        parsed_arguments: Value,
    },
    ToolResult {
        call_id: String,
        status: ToolStatus,
        #[serde(default)]
        output: Value,
    },
    /// Something that the runner did, such as starting a new conversation.
    Runner {
        name: String,
        detail: Option<String>,
    },
    /// The reply that ends a turn, as the user would see it.
    FinalOutput { content: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolStatus {
    Success,
    Error,
}

/// What a [`EventKind::ToolCall`] asks for.
#[derive(Clone, Copy, Debug)]
pub struct Invocation<'a> {
    pub call_id: &'a str,
    pub tool: &'a str,
    /// Parsed or, where they are not JSON, as the model wrote them.
    pub arguments: &'a Value,
    pub turn: usize,
}

impl Event {
    /// An event of this moment, in the given turn (from 1).
    pub fn now(turn: usize, kind: EventKind) -> Self {
        let metadata = Map::from_iter([("turn".to_owned(), turn.into())]);
        Self {
            sequence: 0,
            timestamp: Some(Timestamp::now()),
            metadata,
            kind,
        }
    }

    /// The turn, from 1. pae's events have none and count as the first.
    pub fn turn(&self) -> usize {
        self.metadata
            .get("turn")
            .and_then(Value::as_u64)
            .map_or(1, |turn| turn as usize)
    }

    /// `None` unless this is a tool call.
    pub fn invocation(&self) -> Option<Invocation<'_>> {
        let EventKind::ToolCall {
            call_id,
            tool_name,
            raw_arguments,
            parsed_arguments,
        } = &self.kind
        else {
            return None;
        };
        Some(Invocation {
            call_id,
            tool: tool_name,
            arguments: if parsed_arguments.is_null() {
                raw_arguments
            } else {
                parsed_arguments
            },
            turn: self.turn(),
        })
    }
}

pub fn number_events(trace: &mut [Event]) {
    for (sequence, event) in trace.iter_mut().enumerate() {
        event.sequence = sequence;
    }
}

/// The reply to the given turn, or else to the last turn that has one.
pub fn final_output(trace: &[Event], turn: Option<usize>) -> Option<&str> {
    let wanted = |event: &&Event| turn.is_none_or(|turn| event.turn() == turn);
    trace
        .iter()
        .rev()
        .filter(wanted)
        .find_map(|event| match &event.kind {
            EventKind::FinalOutput { content } => Some(content.as_deref().unwrap_or_default()),
            _ => None,
        })
}
