//! A conversation with a model, in no provider's spelling.

use std::time::Duration;

use serde_json::{Map, Value};

use crate::evidence::{Role, Usage};

#[derive(Clone, Debug, Default)]
pub struct ChatRequest {
    pub messages: Vec<ChatMessage>,
    pub tools: Vec<ToolSpec>,
    /// In OpenAI's spelling.
    pub tool_choice: Option<Value>,
    /// Asks for structured output. A provider that refuses it is asked again without.
    pub schema: Option<ReplySchema>,
    /// More fields of the request, such as `temperature`. Nulls are left out. The model's own
    /// `params` are not added, since a suite's are meant for OpenClaw.
    pub options: Map<String, Value>,
    /// Those of `options` that are clawlab's own wish, not the user's. A model that refuses one
    /// by name is asked again without it.
    pub expendable: Vec<&'static str>,
    /// The limit on each attempt.
    pub timeout: Option<Duration>,
    /// How often a failed attempt is repeated.
    pub retries: Option<u32>,
}

impl ChatRequest {
    pub fn new(system: impl Into<String>, user: impl Into<String>) -> Self {
        Self {
            messages: vec![ChatMessage::system(system), ChatMessage::user(user)],
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChatMessage {
    pub role: Role,
    pub text: String,
    /// What an assistant message calls.
    pub tool_calls: Vec<ToolCall>,
    /// The call that a tool message answers.
    pub call_id: Option<String>,
    /// Whether a tool message is marked as an error, which only Anthropic's format can do.
    pub is_error: bool,
    /// Fields laid over the message on the wire.
    pub extra: Map<String, Value>,
}

impl ChatMessage {
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self {
            role,
            text: text.into(),
            tool_calls: Vec::new(),
            call_id: None,
            is_error: false,
            extra: Map::new(),
        }
    }

    pub fn system(text: impl Into<String>) -> Self {
        Self::new(Role::System, text)
    }

    pub fn user(text: impl Into<String>) -> Self {
        Self::new(Role::User, text)
    }

    pub fn assistant(text: impl Into<String>) -> Self {
        Self::new(Role::Assistant, text)
    }

    pub fn tool_result(call_id: &str, text: impl Into<String>, is_error: bool) -> Self {
        Self {
            call_id: Some(call_id.to_owned()),
            is_error,
            ..Self::new(Role::Tool, text)
        }
    }
}

#[derive(Clone, Debug)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As the model wrote them, so not always JSON.
    pub arguments: String,
}

impl ToolCall {
    /// Null where the arguments are not JSON. None at all are an empty object.
    pub fn parsed_arguments(&self) -> Value {
        match self.arguments.trim() {
            "" => Value::Object(Map::new()),
            text => crate::json::parse(text).unwrap_or_default(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ReplySchema {
    pub name: String,
    pub schema: Value,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChatReply {
    pub text: String,
    pub tool_calls: Vec<ToolCall>,
    /// In OpenAI's words: `stop`, `tool_calls`, `length` or `content_filter`.
    pub finish_reason: Option<String>,
    /// Of the attempt that gave this reply. The meter also has those that failed.
    pub usage: Usage,
    /// The fields of pae's `provider` record that the reply gave, but `finish_reason`.
    pub provider: Map<String, Value>,
    /// What the provider wants back with this message, such as signed reasoning.
    pub echo: Map<String, Value>,
}

impl ChatReply {
    /// A reply that no provider gave and that costs nothing.
    pub(super) fn local(text: impl Into<String>, tool_calls: Vec<ToolCall>) -> Self {
        let reason = if tool_calls.is_empty() {
            "stop"
        } else {
            "tool_calls"
        };
        Self {
            text: text.into(),
            tool_calls,
            finish_reason: Some(reason.to_owned()),
            ..Self::default()
        }
    }

    /// OpenClaw's token for a turn that has nothing to say.
    pub(super) fn silence() -> Self {
        Self::local("NO_REPLY", Vec::new())
    }

    /// This reply as a message of the next request.
    pub fn to_message(&self) -> ChatMessage {
        ChatMessage {
            tool_calls: self.tool_calls.clone(),
            extra: self.echo.clone(),
            ..ChatMessage::assistant(&self.text)
        }
    }
}
