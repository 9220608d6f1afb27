//! One trial's model calls: who answers them, what they cost, and whose fault a failure is.

use std::{
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::http::HeaderMap;
use serde_json::{Map, Value};
use tokio::sync::SetOnce;
use tokio_util::sync::CancellationToken;

use super::{Origin, SILENT_REPLY, openclaw, trace::Trace};
use crate::{
    config::Model,
    evidence::{Blame, Event, Role, RunError, Status, Usage},
    model::{
        ChatReply, ChatRequest, Client, Fault, FaultKind, Meter, Play,
        client::Terms,
        lock,
        pause::Pauses,
        scripted::Player,
        transport::Received,
        wire::{Dialect, Prompt},
    },
};

#[derive(Clone, Debug, Default)]
pub struct TrialOptions {
    /// What the scripted model plays. Any other model ignores it.
    pub play: Play,
    /// The limit on a turn. A provider that is silent for so long has stalled.
    pub timeout: Option<Duration>,
}

/// Dropping it cancels its calls in flight.
pub struct Session(Arc<Trial>);

/// All that the model's side of a trial left.
#[derive(Debug)]
pub struct Transcript {
    /// User turns, assistant messages, tool calls and results, without `final_output`.
    pub events: Vec<Event>,
    /// Of every attempt, failed ones included.
    pub usage: Usage,
    /// A fault of the provider, or the agent's own overflow of the context.
    pub error: Option<RunError>,
    pub calls: Vec<Call>,
    /// pae's `provider` record, from the agent's last reply.
    pub provider: Map<String, Value>,
}

#[derive(Debug)]
pub struct Call {
    pub origin: Origin,
    /// From 1.
    pub turn: usize,
    /// The system and user texts that the model got.
    pub prompt: Vec<Arc<str>>,
}

pub(super) enum Answer {
    Provider(Received),
    Local(ChatReply),
}

impl Answer {
    pub fn reply(&self) -> &ChatReply {
        match self {
            Self::Provider(Received { reply, .. }) | Self::Local(reply) => reply,
        }
    }
}

pub(super) struct Trial {
    client: Client,
    model: Model,
    timeout: Option<Duration>,
    meter: Meter,
    pauses: Pauses,
    fault: SetOnce<Fault>,
    closed: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    player: Option<Player>,
    trace: Trace,
    turn_text: String,
    calls: Vec<Call>,
    /// The agent's last reply.
    last: Option<ChatReply>,
    /// Why the agent's last call failed, where OpenClaw may yet mend it and call again.
    setback: Option<Fault>,
}

impl Session {
    pub fn new(client: Client, model: Model, options: TrialOptions) -> Self {
        let player = model.is_scripted().then(|| Player::new(options.play));
        Self::start(
            client,
            model,
            options.timeout,
            State {
                player,
                ..State::default()
            },
        )
    }

    pub(super) fn scripted(client: Client, model: Model, play: Play) -> Self {
        Self::start(
            client,
            model,
            None,
            State {
                player: Some(Player::new(play)),
                ..State::default()
            },
        )
    }

    fn start(client: Client, model: Model, timeout: Option<Duration>, state: State) -> Self {
        Self(Arc::new(Trial {
            client,
            model,
            timeout,
            meter: Meter::default(),
            pauses: Pauses::default(),
            fault: SetOnce::new(),
            closed: CancellationToken::new(),
            state: Mutex::new(state),
        }))
    }

    pub(super) fn handle(&self) -> Weak<Trial> {
        Arc::downgrade(&self.0)
    }

    /// Announces a user turn, as it is sent to OpenClaw.
    pub fn turn(&self, text: &str) {
        let mut state = lock(&self.0.state);
        state.trace.begin_turn(text);
        text.clone_into(&mut state.turn_text);
    }

    /// The time lost to failed attempts and backoff, and the provider's present silence.
    /// It falls again when that silence ends in a reply.
    pub fn paused(&self) -> Duration {
        self.0.pauses.total()
    }

    /// Resolves when the provider has failed for good.
    pub async fn fault(&self) -> Fault {
        self.0.fault.wait().await.clone()
    }

    /// What the trial failed of, if the turn ends now. OpenClaw may report a failed call as a
    /// reply, so ask after every turn.
    pub fn error(&self) -> Option<RunError> {
        if let Some(fault) = self.0.fault.get() {
            return Some(fault.clone().into());
        }
        let state = lock(&self.0.state);
        let setback = state.setback.clone()?;
        // A first prompt that does not fit is none of the agent's work.
        Some(
            if setback.kind == FaultKind::ContextOverflow && state.last.is_some() {
                RunError::new(Status::Failed, Blame::Agent, "context_overflow", setback)
            } else {
                setback.into()
            },
        )
    }

    /// A call from a runner that drives the model itself.
    pub async fn chat(&self, request: ChatRequest) -> Result<ChatReply, RunError> {
        let Trial {
            client,
            model,
            meter,
            pauses,
            ..
        } = &*self.0;
        let tools = request.tools.iter().map(|tool| tool.name.clone()).collect();
        let prompt = Prompt {
            messages: request.messages.clone(),
            tools,
        };
        let ask = async {
            client
                .converse(model, request, meter, pauses)
                .await
                .map(Answer::Local)
        };
        match self.0.answer(&prompt, Origin::Agent, ask).await {
            Ok(answer) => Ok(answer.reply().clone()),
            Err(fault) => Err(self.error().unwrap_or_else(|| fault.into())),
        }
    }

    pub fn finish(self) -> Transcript {
        self.0.closed.cancel();
        let error = self.error();
        let state = std::mem::take(&mut *lock(&self.0.state));
        let mut provider = Map::from_iter([(
            "gateway".to_owned(),
            self.0.model.endpoint.id.as_str().into(),
        )]);
        if let Some(reply) = state.last {
            provider.extend(reply.provider);
            provider.insert("finish_reason".to_owned(), reply.finish_reason.into());
        }
        Transcript {
            events: state.trace.events,
            usage: self.0.meter.total(),
            error,
            calls: state.calls,
            provider,
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.0.closed.cancel();
    }
}

impl Trial {
    /// Answers a request of OpenClaw's, unless the session closes first.
    pub async fn serve(
        &self,
        mut body: Value,
        headers: &HeaderMap,
        agent_has_tools: &AtomicBool,
    ) -> Option<Result<Answer, Fault>> {
        let prompt = Dialect::of(&self.model.endpoint).read_request(&body);
        let has_tools = agent_has_tools.fetch_or(!prompt.tools.is_empty(), Ordering::Relaxed);
        let origin = Origin::of(&prompt, &lock(&self.state).turn_text, has_tools);
        let forward = async {
            let terms = Terms {
                headers: openclaw::restore(&self.model, &mut body, headers),
                timeout: self.timeout,
                retries: None,
                meter: &self.meter,
                pauses: &self.pauses,
            };
            self.client
                .send(&self.model, &body, &terms)
                .await
                .map(Answer::Provider)
        };
        self.closed
            .run_until_cancelled(self.answer(&prompt, origin, forward))
            .await
    }

    /// `live` is awaited only where a provider is to answer.
    async fn answer(
        &self,
        prompt: &Prompt,
        origin: Origin,
        live: impl Future<Output = Result<Answer, Fault>>,
    ) -> Result<Answer, Fault> {
        if let Some(fault) = self.fault.get() {
            return Err(fault.clone());
        }
        let local = lock(&self.state).begin_call(prompt, origin);
        let outcome = match local {
            Some(reply) => Ok(Answer::Local(reply)),
            None => live.await,
        };
        let mut state = lock(&self.state);
        match &outcome {
            Ok(answer) => {
                state.trace.reply(answer.reply(), origin);
                if origin == Origin::Agent {
                    (state.last, state.setback) = (Some(answer.reply().clone()), None);
                }
            }
            Err(fault)
                if matches!(fault.kind, FaultKind::ContextOverflow | FaultKind::Rejected) =>
            {
                if origin == Origin::Agent {
                    state.setback = Some(fault.clone());
                }
            }
            // The first fault is the cause of any other.
            Err(fault) => _ = self.fault.set(fault.clone()),
        }
        outcome
    }
}

impl State {
    /// Notes a request, and returns its reply if that needs no provider.
    fn begin_call(&mut self, prompt: &Prompt, origin: Origin) -> Option<ChatReply> {
        self.trace.request(prompt, origin);
        let turn = self.trace.turn();
        // Each request repeats the one before it, so equal texts share their memory.
        let earlier = self.calls.last().map_or(&[][..], |call| &call.prompt);
        let shared = |text: &str| {
            earlier
                .iter()
                .find(|known| ***known == *text)
                .map_or_else(|| text.into(), Arc::clone)
        };
        let texts = prompt
            .texts(Role::System)
            .chain(prompt.texts(Role::User))
            .map(shared)
            .collect();
        self.calls.push(Call {
            origin,
            turn,
            prompt: texts,
        });
        let player = self.player.as_mut()?;
        Some(match origin {
            Origin::Agent => player.next(turn, prompt),
            _ => ChatReply::local(SILENT_REPLY, Vec::new()),
        })
    }
}
