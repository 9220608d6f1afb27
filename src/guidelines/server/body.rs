//! Reads a request's JSON body, and words its faults as EvolveClaw's server does.

use std::sync::LazyLock;

use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, Request},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use regex::bytes::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::refusal;
use crate::guidelines::Step;

/// In bytes. The bundled plugin's largest step is about half of it.
pub const LARGEST_BODY: usize = 2 << 20;

/// A JSON object whose fields are strings. Unknown fields are ignored.
pub struct Fields {
    values: Map<String, Value>,
    faults: Vec<Value>,
}

/// A request that is answered with 422.
pub struct Malformed(Vec<Value>);

impl IntoResponse for Malformed {
    fn into_response(self) -> Response {
        (
            StatusCode::UNPROCESSABLE_ENTITY,
            Json(json!({"detail": self.0})),
        )
            .into_response()
    }
}

impl<S: Send + Sync> FromRequest<S> for Fields {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let body =
            Bytes::from_request(request, state)
                .await
                .map_err(|error| match error.status() {
                    StatusCode::PAYLOAD_TOO_LARGE => refusal(
                        error.status(),
                        format!("the body is over {} MiB", LARGEST_BODY >> 20),
                    ),
                    status => refusal(status, error.body_text()),
                })?;
        let (kind, message) = match serde_json::from_slice(&body)
            .or_else(|_| serde_json::from_slice(&without_half_characters(&body)))
        {
            Ok(Value::Object(values)) => {
                return Ok(Self {
                    values,
                    faults: Vec::new(),
                });
            }
            Ok(_) => (
                "model_attributes_type",
                "the body must be a JSON object".to_owned(),
            ),
            Err(error) => ("json_invalid", format!("the body is not JSON: {error}")),
        };
        Err(Malformed(vec![json!({"loc": ["body"], "msg": message, "type": kind})]).into_response())
    }
}

/// JavaScript cuts text between the halves of an emoji, and writes the half as an escape that is
/// no character. EvolveClaw's plugin does so, and its server takes it.
fn without_half_characters(json: &[u8]) -> Vec<u8> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .expect("the pattern is valid")
    });
    let repair = |found: &Captures| found.get(1).map_or(&found[0], |_| br"\ufffd").to_vec();
    ESCAPE.replace_all(json, repair).into_owned()
}

impl Fields {
    pub fn required(&mut self, name: &str) -> String {
        if !self.values.contains_key(name) {
            self.fault(name, "missing", "this field is required");
        }
        self.or(name, "")
    }

    /// A field that may be absent, but not null.
    pub fn or(&mut self, name: &str, default: &str) -> String {
        match self.values.get_mut(name).map(Value::take) {
            Some(Value::String(text)) => return text,
            Some(_) => self.fault(name, "string_type", "this field must be a string"),
            None => {}
        }
        default.to_owned()
    }

    pub fn optional(&mut self, name: &str) -> Option<String> {
        let given = self.values.get(name).is_some_and(|value| !value.is_null());
        given.then(|| self.or(name, ""))
    }

    pub fn fault(&mut self, name: &str, kind: &str, message: &str) {
        self.faults
            .push(json!({"loc": ["body", name], "msg": message, "type": kind}));
    }

    /// `value`, unless a field that was read had a fault.
    pub fn check<T>(self, value: T) -> Result<T, Malformed> {
        if self.faults.is_empty() {
            Ok(value)
        } else {
            Err(Malformed(self.faults))
        }
    }

    pub fn step(mut self) -> Result<Step, Malformed> {
        let step = Step {
            agent_name: self.required("agent_name"),
            agent_role: self.or("agent_role", "OpenClaw AI Assistant"),
            task: self.required("task"),
            model_output: self.optional("model_output").unwrap_or_default(),
            tool_calls: self.optional("tool_calls").unwrap_or_default(),
            observations: self.optional("observations").unwrap_or_default(),
            error: self.optional("error").unwrap_or_default(),
            current_system_prompt: self.or("current_system_prompt", ""),
            task_id: self.optional("task_id").unwrap_or_default(),
            conversation_history: self.optional("conversation_history").unwrap_or_default(),
            feedback: self.optional("feedback").unwrap_or_default(),
        };
        self.check(step)
    }
}
