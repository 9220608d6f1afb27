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

use super::{Origin, openclaw, trace::Trace};
use crate::{
    config::Model,
    evidence::{Blame, Event, Role, RunError, Status, Usage},
    model::{
        ChatReply, ChatRequest, Client, Fault, FaultKind, Meter, Play,
        client::Terms,
        lock,
        pause::Pauses,
        recording::Tape,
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
    /// Records the replies, or replays them in the model's place.
    pub tape: Option<Tape>,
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
    scripted: bool,
    timeout: Option<Duration>,
    tape: Option<Tape>,
    meter: Meter,
    pauses: Pauses,
    fault: SetOnce<Fault>,
    closed: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    player: Player,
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
        let scripted = model.is_scripted();
        Self::start(client, model, options, scripted)
    }

    /// Plays `options.play` in `model`'s format, whatever that model is.
    pub(super) fn scripted(client: Client, model: Model, options: TrialOptions) -> Self {
        Self::start(client, model, options, true)
    }

    fn start(client: Client, model: Model, options: TrialOptions, scripted: bool) -> Self {
        let TrialOptions {
            play,
            timeout,
            tape,
        } = options;
        let state = State {
            player: Player::new(play),
            ..State::default()
        };
        Self(Arc::new(Trial {
            client,
            model,
            scripted,
            timeout,
            tape,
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
        let turn = lock(&self.state).note_request(prompt, origin);
        let outcome = match self.answer_locally(turn, prompt, origin) {
            Some(reply) => reply.map(Answer::Local),
            None => live.await,
        };
        let mut state = lock(&self.state);
        match &outcome {
            Ok(answer) => {
                state.trace.reply(answer.reply(), origin);
                if let Some(tape) = &self.tape {
                    tape.note(turn, origin, answer.reply());
                }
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

    /// The reply of a recording or of the scripted model, where one stands in for the provider.
    fn answer_locally(
        &self,
        turn: usize,
        prompt: &Prompt,
        origin: Origin,
    ) -> Option<Result<ChatReply, Fault>> {
        if let Some(replayed) = self
            .tape
            .as_ref()
            .and_then(|tape| tape.ask(turn, origin, prompt))
        {
            return Some(replayed.inspect(|reply| self.meter.add(reply.usage)));
        }
        self.scripted.then(|| {
            Ok(match origin {
                Origin::Agent => lock(&self.state).player.next(turn, prompt),
                _ => ChatReply::silence(),
            })
        })
    }
}

impl State {
    /// Returns the turn that the request belongs to.
    fn note_request(&mut self, prompt: &Prompt, origin: Origin) -> usize {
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
        turn
    }
}
