//! Plays one case in a runtime, gathers its evidence, and decides whose fault a failure is.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{
    Retirement,
    gateway::Answer,
    prompt::{self, Turn},
    reset::Aftermath,
    runtime::Runtime,
    seeding,
};
use crate::{
    evidence::{
        Blame, Event, EventKind, Evidence, OpenClawEvidence, RunError, Status, number_events,
    },
    model::proxy::{Session, TrialOptions},
    runner::{
        Trial,
        container::{ContainerError, WORKSPACE},
        require_guidelines,
    },
    workspace::Tree,
};

/// How often the agent's clock is read while a turn runs.
const TICK: Duration = Duration::from_millis(100);

struct Run<'a> {
    runtime: &'a Runtime,
    trial: &'a Trial,
    session: Session,
    evidence: Evidence,
    aftermath: Aftermath,
    /// The runner's own events, which join the proxy's.
    events: Vec<Event>,
    answers: Vec<Value>,
}

/// Fails only if the runtime was dead before the trial began, so that another can take over.
pub async fn play(
    runtime: &Runtime,
    trial: &Trial,
) -> Result<(Evidence, Aftermath), ContainerError> {
    let began = Instant::now();
    let evidence = Evidence::begin();
    let laid = runtime.lay(&trial.workspace).await?;
    if runtime.gateway.condition().await?.exit.is_some() {
        return Err(ContainerError::Lost(
            "its gateway exited between trials".into(),
        ));
    }
    let prepared = began.elapsed();

    let session = runtime.proxy.begin(TrialOptions {
        play: trial.play.clone(),
        timeout: Some(trial.timeout),
        tape: trial.tape.clone(),
    });
    let mut run = Run {
        runtime,
        trial,
        session,
        evidence,
        aftermath: Aftermath::default(),
        events: Vec::new(),
        answers: Vec::new(),
    };
    let outcome = run.converse().await;
    let conversed = began.elapsed();

    let Run {
        session,
        mut evidence,
        mut aftermath,
        events,
        answers,
        ..
    } = run;
    let transcript = session.finish();
    let gathered = gather(runtime, trial, &laid, &mut evidence, &mut aftermath).await;
    let guided = require_guidelines(&evidence.guidelines, &transcript.calls);
    if guided.is_err() {
        evidence.guidelines.clear();
    }
    let logs = gathered.as_deref().unwrap_or_default();
    let logs = runtime
        .redactor
        .text(&format!("{}{logs}", runtime.boot_log))
        .into_owned();
    // A fault outranks the agent's own failure, which may only be its consequence.
    let errors = [
        outcome.err(),
        gathered.err().map(RunError::from),
        guided.err(),
    ];
    evidence.error = errors
        .into_iter()
        .flatten()
        .min_by_key(|error| error.blame == Blame::Agent);

    evidence.trace = transcript.events.into_iter().chain(events).collect();
    let place = |event: &Event| !matches!(&event.kind, EventKind::Runner { name, .. } if name == "new_conversation");
    evidence
        .trace
        .sort_by_key(|event| (event.turn(), place(event)));
    number_events(&mut evidence.trace);
    aftermath.note_tools(&evidence.trace);
    (evidence.usage, evidence.provider) = (transcript.usage, transcript.provider);
    evidence.completed_at = jiff::Timestamp::now();
    let reset = ["delete", "scrub"]
        .into_iter()
        .zip(runtime.last_reset.into_iter().flatten());
    let own = [
        ("prepare", prepared),
        ("turns", conversed - prepared),
        ("gather", began.elapsed() - conversed),
    ];
    let phases: Value = reset
        .chain(own)
        .map(|(phase, time)| (phase, time.as_millis() as u64))
        .collect();
    evidence.openclaw = Some(OpenClawEvidence {
        version: runtime.release.version.clone(),
        config: runtime.config.clone(),
        raw_trace: json!({"turns": answers}),
        logs,
        runtime: json!({
            "container": runtime.gateway.container.name,
            "earlier_trials": runtime.trials,
            "milliseconds": phases,
        }),
    });
    Ok((evidence, aftermath))
}

impl Run<'_> {
    async fn converse(&mut self) -> Result<(), RunError> {
        let guide = self.trial.subject.guide.as_ref();
        if let Some(guide) = guide {
            self.evidence.guidelines = guide.rules().await?;
        }
        for (number, turn) in (1..).zip(prompt::turns(&self.trial.case)) {
            if number == 1 || turn.new_conversation {
                self.aftermath.sessions.push(self.runtime.new_session());
            }
            if turn.new_conversation {
                self.events.push(Event::now(
                    number,
                    EventKind::Runner {
                        name: "new_conversation".into(),
                        detail: None,
                    },
                ));
            }
            let reply = self.take_turn(number, &turn).await;
            if let Some(guide) = guide
                && reply
                    .as_ref()
                    .err()
                    .is_none_or(|error| error.blame == Blame::Agent)
            {
                self.evidence.learner_usage += guide.settle().await?;
            }
            self.events.push(Event::now(
                number,
                EventKind::FinalOutput {
                    content: Some(reply?),
                },
            ));
        }
        Ok(())
    }

    async fn take_turn(&mut self, number: usize, turn: &Turn) -> Result<String, RunError> {
        self.session.turn(&turn.text);
        self.runtime.first_call.lock().unwrap().take();
        let (began, paused) = (Instant::now(), self.session.paused());
        let session = &self.session;
        let clock = || {
            began
                .elapsed()
                .saturating_sub(session.paused().saturating_sub(paused))
        };
        let out_of_time = async {
            while clock() < self.trial.timeout {
                tokio::time::sleep(TICK).await;
            }
        };
        let conversation = self
            .aftermath
            .sessions
            .last()
            .expect("the first turn starts one");
        let answer = tokio::select! {
            answer = self.runtime.gateway.turn(conversation, &turn.text) => Some(answer),
            () = out_of_time => None,
        };
        self.evidence.duration += clock();
        let first_call = *self.runtime.first_call.lock().unwrap();
        if let (1, Some(first_call)) = (number, first_call) {
            self.aftermath.lead_in = first_call - began;
        }

        let Some(answer) = answer.transpose()? else {
            self.aftermath.verdict = Err(Retirement::Timeout);
            self.answers
                .push(json!({"turn_index": number, "timed_out": true}));
            let message = format!(
                "turn {number} was stopped at its limit of {} s",
                self.trial.timeout.as_secs_f64()
            );
            let timeout =
                || RunError::new(Status::TimedOut, Blame::Agent, "openclaw_timeout", message);
            return Err(self.session.error().unwrap_or_else(timeout));
        };
        self.answers.push(json!({"turn_index": number, "timed_out": false, "payload": answer.payload, "error": answer.error}));
        let reply = self.read(&answer, first_call.is_some()).await;
        if reply.is_err() {
            self.aftermath.verdict = Err(Retirement::Failure);
        }
        reply
    }

    async fn read(&self, answer: &Answer, model_called: bool) -> Result<String, RunError> {
        // OpenClaw may pass a provider's error off as the agent's reply.
        if let Some(error) = self.session.error() {
            return Err(error);
        }
        let failed =
            |blame, code, message: String| Err(RunError::new(Status::Failed, blame, code, message));
        match answer.reply() {
            Err(_) if answer.connection_closed() => match self
                .runtime
                .gateway
                .container
                .call("memoryKills", json!({}))
                .await?
            {
                0_u64 => failed(
                    Blame::Infrastructure,
                    "openclaw_crashed",
                    "the gateway ended in the middle of a turn".into(),
                ),
                _ => failed(
                    Blame::Agent,
                    "out_of_memory",
                    "the agent used up the container's memory".into(),
                ),
            },
            Ok(said) | Err(said) if !model_called => failed(
                Blame::Infrastructure,
                "openclaw_execution_failed",
                format!("OpenClaw never called the model: {said}"),
            ),
            Err(said) => failed(
                Blame::Agent,
                "openclaw_execution_failed",
                format!("OpenClaw abandoned the turn: {said}"),
            ),
            Ok(reply) => Ok(reply),
        }
    }
}

/// Stops whatever the trial left running, copies its files out and returns the gateway's log.
async fn gather(
    runtime: &Runtime,
    trial: &Trial,
    laid: &Tree,
    evidence: &mut Evidence,
    aftermath: &mut Aftermath,
) -> Result<String, ContainerError> {
    let container = &runtime.gateway.container;
    if aftermath.verdict == Err(Retirement::Timeout) {
        container.call::<()>("stop", json!({})).await?;
    }
    if container.call::<usize>("kill", json!({})).await? > 0 {
        aftermath.retire(Retirement::Process);
    }
    let mut snapshot = container.get(WORKSPACE, &["."]).await?;
    seeding::repeat(laid, &trial.workspace, &mut snapshot.tree);
    let paths: Vec<_> = trial
        .case
        .checks
        .iter()
        .flat_map(|check| check.outside_paths())
        .collect();
    let outside = container.get("/", &paths).await?;
    (evidence.workspace, evidence.outside) = (Some(snapshot.tree), outside.tree);
    evidence.omissions = [snapshot.omissions, outside.omissions].concat();

    let condition = runtime.gateway.condition().await?;
    if condition.exit.is_some() || condition.memory_kills > 0 {
        aftermath.retire(Retirement::Died);
    }
    aftermath.resident_bytes = condition.resident_bytes;
    Ok(condition.log)
}
