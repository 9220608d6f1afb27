//! Every model call: the agent's through the [`proxy`], and the judge's, learner's and probe's
//! through [`Client::chat`]. They share one transport, so they retry, fail and are charged alike.

mod chat;
mod client;
mod cost;
mod fault;
mod pause;
pub mod proxy;
pub mod recording;
mod refusal;
mod scripted;
mod transport;
pub(crate) mod wire;

use crate::sync::lock;

pub use chat::{ChatMessage, ChatReply, ChatRequest, ReplySchema, ToolCall, ToolSpec};
pub use client::Client;
pub use cost::{Budget, Meter};
pub use fault::{Fault, FaultKind};
pub use scripted::Play;
