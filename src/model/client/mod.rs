//! The one way to a provider, for the proxy and for callers that write a conversation themselves.

mod connections;
mod key;
mod send;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use reqwest::header::HeaderMap;

use self::connections::Connections;
pub(super) use self::send::Terms;
use super::{
    ChatReply, ChatRequest, Fault, FaultKind, Meter, cost::Budget, lock, pause::Pauses,
    recording::CallTape, wire::Dialect,
};
use crate::{
    config::{Env, Model},
    evidence::Usage,
};

/// Cheap to clone; clones share connections and the budget.
#[derive(Clone)]
pub struct Client {
    shared: Arc<Shared>,
    budget: Option<Budget>,
    till: Arc<dyn Fn(Usage) + Send + Sync>,
    tape: Option<CallTape>,
}

struct Shared {
    env: Env,
    connections: Connections,
    /// What each endpoint and model has refused, so that it is not sent again.
    refused: Mutex<HashMap<(String, String), Vec<Extra>>>,
}

/// A part of a request that it can do without.
#[derive(Clone, Copy)]
enum Extra {
    Option(&'static str),
    Schema,
}

impl Extra {
    /// What a refusal of `request` may be about. Providers name an option that they refuse, but
    /// have many ways to refuse structured output.
    fn behind(refusal: &Fault, request: &ChatRequest) -> Option<Self> {
        let mut options = request.expendable.iter().copied();
        let named = options.find(|name| refusal.message.contains(name));
        named
            .map(Self::Option)
            .or(request.schema.as_ref().map(|_| Self::Schema))
    }

    fn remove_from(self, request: &mut ChatRequest) {
        match self {
            Self::Option(name) if request.expendable.contains(&name) => {
                request.expendable.retain(|other| *other != name);
                request.options.shift_remove(name);
            }
            Self::Option(_) => {}
            Self::Schema => request.schema = None,
        }
    }
}

impl Client {
    pub fn new(env: Env) -> Self {
        let shared = Shared {
            env,
            connections: Connections::default(),
            refused: Mutex::default(),
        };
        Self {
            shared: Arc::new(shared),
            budget: None,
            till: Arc::new(drop),
            tape: None,
        }
    }

    /// No request starts once `budget` is spent.
    pub fn with_budget(self, budget: Option<Budget>) -> Self {
        Self { budget, ..self }
    }

    /// `till` hears of each attempt that a provider bills, even if its trial is then dropped.
    pub fn with_till(self, till: impl Fn(Usage) + Send + Sync + 'static) -> Self {
        let till = Arc::new(till);
        Self { till, ..self }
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
        let mut refused = lock(&self.shared.refused)
            .get(&name)
            .cloned()
            .unwrap_or_default();
        let dialect = Dialect::of(&model.endpoint);
        let terms = Terms {
            headers: HeaderMap::new(),
            timeout: request.timeout,
            retries: request.retries,
            meter,
            pauses,
        };
        loop {
            refused
                .iter()
                .for_each(|extra| extra.remove_from(&mut request));
            match self
                .send(model, &dialect.write_request(model, &request), &terms)
                .await
            {
                Ok(received) => {
                    // Only a reply shows that these were the cause.
                    lock(&self.shared.refused).insert(name, refused);
                    return Ok(received.reply);
                }
                Err(fault) => match Extra::behind(&fault, &request) {
                    Some(extra) if fault.kind == FaultKind::Rejected => refused.push(extra),
                    _ => return Err(fault),
                },
            }
        }
    }
}
