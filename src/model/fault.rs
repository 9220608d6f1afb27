//! Why a model call gave no reply, and how a provider's error is told from another.

use serde_json::Value;

use crate::evidence::{Blame, RunError, Status};

/// A call that failed for good. Its message holds no key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    MissingKey,
    KeyRefused,
    OutOfCredit,
    /// `--max-cost` is spent.
    BudgetSpent,
    /// `--max-cost` cannot be kept, since a call has no known cost.
    UnknownCost,
    /// The prompt does not fit the model.
    ContextOverflow,
    /// The provider will not serve this request, however often it is sent.
    Rejected,
    /// Rate limits, server errors, lost connections and broken replies.
    Unavailable,
    Stalled,
    /// `--replay` has no reply to this prompt.
    StaleRecording,
    /// `--record` cannot write its folder.
    NotRecorded,
}

impl Fault {
    /// The code of a prompt that does not fit the model.
    pub const PROMPT_TOO_LONG: &str = "prompt_too_long";

    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    /// Whether every further call would fail too, so that the campaign should stop.
    pub fn is_fatal(&self) -> bool {
        use FaultKind::*;
        matches!(
            self.kind,
            MissingKey | KeyRefused | OutOfCredit | BudgetSpent | UnknownCost | NotRecorded
        )
    }

    /// Stable and fit for counting.
    pub fn code(&self) -> &'static str {
        match self.kind {
            FaultKind::MissingKey => "missing_key",
            FaultKind::KeyRefused => "key_refused",
            FaultKind::OutOfCredit => "out_of_credit",
            FaultKind::BudgetSpent => "budget_spent",
            FaultKind::UnknownCost => "unknown_cost",
            FaultKind::ContextOverflow => Self::PROMPT_TOO_LONG,
            FaultKind::Rejected => "request_rejected",
            FaultKind::Unavailable => "provider_unavailable",
            FaultKind::Stalled => "provider_stalled",
            FaultKind::StaleRecording => "stale_recording",
            FaultKind::NotRecorded => "not_recorded",
        }
    }
}

impl From<Fault> for RunError {
    fn from(fault: Fault) -> Self {
        let blame = if fault.is_fatal() {
            Blame::Fatal
        } else {
            Blame::Infrastructure
        };
        Self::new(Status::ProviderError, blame, fault.code(), fault)
    }
}

/// The words of OpenAI, Anthropic, OpenRouter, Google, vLLM and llama.cpp.
const OVERFLOW: &[&str] = &[
    "context length",
    "context_length",
    "context window",
    "context_window",
    "context size",
    "context limit",
    "context is too long",
    "context too long",
    "maximum context",
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "request_too_large",
    "exceeds the maximum number of tokens",
    "model token limit",
];
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "insufficient credits",
    "credit balance",
    "billing_error",
    "key limit exceeded",
    "specified api usage limits",
];
const BAD_KEY: &[&str] = &["invalid_api_key", "api key not valid", "incorrect api key"];
/// OpenRouter answers 403 to one flagged input, which says nothing of the key.
const ONE_REQUEST_BLOCKED: &[&str] = &["moderation", "flagged", "guardrail"];

/// The kind of an error with this status and text.
pub(super) fn classify(status: u16, text: &str) -> FaultKind {
    let text = text.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    match status {
        401 => FaultKind::KeyRefused,
        402 => FaultKind::OutOfCredit,
        403 if says(ONE_REQUEST_BLOCKED) => FaultKind::Rejected,
        400..=499 if says(NO_CREDIT) => FaultKind::OutOfCredit,
        403 => FaultKind::KeyRefused,
        400 if says(BAD_KEY) => FaultKind::KeyRefused,
        408 | 409 | 425 | 429 => FaultKind::Unavailable,
        413 => FaultKind::ContextOverflow,
        _ if says(OVERFLOW) => FaultKind::ContextOverflow,
        300..=499 => FaultKind::Rejected,
        _ => FaultKind::Unavailable,
    }
}

/// The status that an error inside a 200 stands for.
pub(super) fn implied_status(error: &Value) -> u16 {
    let code = &error["code"];
    let number = code.as_u64().or_else(|| code.as_str()?.parse().ok());
    if let Some(status @ 400..=599) = number {
        return status as u16;
    }
    match error["type"].as_str().unwrap_or_default() {
        "invalid_request_error" => 400,
        "authentication_error" => 401,
        "billing_error" | "insufficient_quota" => 402,
        "permission_error" => 403,
        "not_found_error" => 404,
        _ => 502,
    }
}

/// The provider's own sentence, with the upstream's where OpenRouter passes that on.
pub(super) fn explanation(error: &Value) -> String {
    let message = error["message"].as_str().or(error.as_str());
    match (message, error["metadata"]["raw"].as_str()) {
        (Some(message), Some(raw)) => format!("{message}: {raw}"),
        (Some(message), None) => message.to_owned(),
        (None, _) => error.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{FaultKind::*, *};

    #[test]
    fn errors_are_told_apart() {
        for (status, text, kind) in [
            (401, "No auth credentials found", KeyRefused),
            (403, "permission_error", KeyRefused),
            (
                400,
                "API key not valid. Please pass a valid API key.",
                KeyRefused,
            ),
            (403, "Your input was flagged for violence", Rejected),
            (403, "Key limit exceeded", OutOfCredit),
            (402, "", OutOfCredit),
            (429, r#"{"code": "insufficient_quota"}"#, OutOfCredit),
            (400, "Your credit balance is too low", OutOfCredit),
            (
                429,
                "Too many tokens for this context window per minute",
                Unavailable,
            ),
            (
                400,
                "This endpoint's maximum context length is 8192 tokens",
                ContextOverflow,
            ),
            (
                400,
                "prompt is too long: 210000 tokens > 200000 maximum",
                ContextOverflow,
            ),
            (
                500,
                "the request exceeds the available context size",
                ContextOverflow,
            ),
            (413, "", ContextOverflow),
            (404, "No endpoints found", Rejected),
            (301, "", Rejected),
            (529, "Overloaded", Unavailable),
        ] {
            assert_eq!(classify(status, text), kind, "{status} {text}");
        }
    }

    #[test]
    fn an_error_inside_a_200_has_the_status_it_names() {
        assert_eq!(implied_status(&json!({"code": 402})), 402);
        assert_eq!(implied_status(&json!({"code": "429"})), 429);
        assert_eq!(
            implied_status(&json!({"type": "authentication_error"})),
            401
        );
        assert_eq!(implied_status(&json!("boom")), 502);
    }
}
