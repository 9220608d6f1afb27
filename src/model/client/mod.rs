//! The one way to a provider, for the proxy and for callers that write a conversation themselves.

mod connections;
mod key;
mod send;

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

use reqwest::header::HeaderMap;

use self::connections::Connections;
pub(super) use self::send::Terms;
use super::{
    ChatReply, ChatRequest, Fault, FaultKind, Meter, cost::Budget, lock, pause::Pauses,
    recording::CallTape, wire::Dialect,
};
use crate::config::{Env, Model};

/// Cheap to clone; clones share connections and the budget.
#[derive(Clone)]
pub struct Client {
    shared: Arc<Shared>,
    budget: Option<Budget>,
    tape: Option<CallTape>,
}

struct Shared {
    env: Env,
    connections: Connections,
    /// The endpoints and models that have refused structured output.
    schemaless: Mutex<HashSet<(String, String)>>,
}

impl Client {
    pub fn new(env: Env) -> Self {
        let shared = Shared {
            env,
            connections: Connections::default(),
            schemaless: Mutex::default(),
        };
        Self {
            shared: Arc::new(shared),
            budget: None,
            tape: None,
        }
    }

    /// No request starts once `budget` is spent.
    pub fn with_budget(self, budget: Option<Budget>) -> Self {
        Self { budget, ..self }
    }

    /// A client whose [`chat`](Self::chat) records to `tape`, or replays it and needs no key.
    pub fn with_tape(&self, tape: CallTape) -> Self {
        Self {
            tape: Some(tape),
            ..self.clone()
        }
    }

    /// Fails, without a request, if `model` needs a key that is not set.
    pub fn require(&self, model: &Model) -> Result<(), Fault> {
        key::of(model, &self.shared.env).map(drop)
    }

    pub async fn chat(
        &self,
        model: &Model,
        request: ChatRequest,
        meter: &Meter,
    ) -> Result<ChatReply, Fault> {
        let Some(tape) = &self.tape else {
            return self
                .converse(model, request, meter, &Pauses::default())
                .await;
        };
        if tape.replays() {
            return tape
                .play(model, &request)
                .inspect(|reply| meter.add(reply.usage));
        }
        let reply = self
            .converse(model, request.clone(), meter, &Pauses::default())
            .await?;
        tape.record(model, &request, &reply)?;
        Ok(reply)
    }

    pub(super) async fn converse(
        &self,
        model: &Model,
        mut request: ChatRequest,
        meter: &Meter,
        pauses: &Pauses,
    ) -> Result<ChatReply, Fault> {
        let name = (model.endpoint.id.clone(), model.name.clone());
        if lock(&self.shared.schemaless).contains(&name) {
            request.schema = None;
        }
        let dialect = Dialect::of(&model.endpoint);
        let terms = Terms {
            headers: HeaderMap::new(),
            timeout: request.timeout,
            retries: request.retries,
            meter,
            pauses,
        };
        match self
            .send(model, &dialect.write_request(model, &request), &terms)
            .await
        {
            Err(fault) if fault.kind == FaultKind::Rejected && request.schema.take().is_some() => {
                let received = self
                    .send(model, &dialect.write_request(model, &request), &terms)
                    .await?;
                lock(&self.shared.schemaless).insert(name);
                Ok(received.reply)
            }
            outcome => outcome.map(|received| received.reply),
        }
    }
}
