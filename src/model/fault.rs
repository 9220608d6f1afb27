//! Why a model call gave no reply.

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
