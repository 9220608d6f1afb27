//! A reply as a recording holds it: what the model said and did, without ids, times or prices.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    evidence::Usage,
    model::{ChatReply, ToolCall},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reply {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Call>,
    finish_reason: Option<String>,
    /// A check may limit them, and OpenClaw compacts by them.
    input_tokens: u64,
    output_tokens: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Call {
    tool: String,
    /// An object, or else the text that the model wrote in its place.
    args: Value,
}

impl Reply {
    pub fn of(reply: &ChatReply) -> Self {
        let calls = reply.tool_calls.iter().map(|call| Call {
            tool: call.name.clone(),
            args: Some(call.parsed_arguments())
                .filter(Value::is_object)
                .unwrap_or_else(|| call.arguments.as_str().into()),
        });
        Self {
            text: reply.text.clone(),
            tool_calls: calls.collect(),
            finish_reason: reply.finish_reason.clone(),
            input_tokens: reply.usage.input_tokens,
            output_tokens: reply.usage.output_tokens,
        }
    }

    /// `number` tells this reply's tool calls from those of the trial's other replies.
    pub fn play(self, number: usize) -> ChatReply {
        let calls = self
            .tool_calls
            .into_iter()
            .enumerate()
            .map(|(index, call)| ToolCall {
                id: format!("call{number}x{index}"),
                name: call.tool,
                arguments: call
                    .args
                    .as_str()
                    .map_or_else(|| call.args.to_string(), str::to_owned),
            });
        ChatReply {
            text: self.text,
            tool_calls: calls.collect(),
            finish_reason: self.finish_reason,
            usage: Usage {
                input_tokens: self.input_tokens,
                output_tokens: self.output_tokens,
                total_tokens: self.input_tokens.saturating_add(self.output_tokens),
                ..Usage::default()
            },
            ..ChatReply::default()
        }
    }
}
