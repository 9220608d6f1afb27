//! The `llm_probe` runner: the model alone, without OpenClaw. Only its tools need a container.

mod opening;
mod search;
mod tools;

use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use self::tools::{ToolError, Toolbox};
use super::{
    ContainerError,
    gather::{self, Shortage},
    sandbox::Sandbox,
};
use crate::{
    config::{Case, Model, Network, ProbeSettings},
    engine::{Image, LazyEngine},
    evidence::{
        Blame, Event, EventKind, Evidence, Role, RunError, Status, ToolStatus, final_output,
        number_events,
    },
    guidelines::{Guide, Step},
    model::{
        ChatMessage, ChatRequest, Client, Play, ToolCall,
        proxy::{Session, TrialOptions},
        recording::Tape,
    },
};

const TURNS_WITH_TOOLS: u32 = 8;

/// One trial of an `llm_probe` case.
pub struct Probe<'a> {
    pub client: &'a Client,
    pub model: &'a Model,
    pub case: &'a Case,
    pub settings: ProbeSettings,
    pub guide: Option<&'a Guide>,
    pub play: Play,
    pub tape: Option<Tape>,
    /// `None` for a case without tools.
    pub site: Option<Site<'a>>,
}

/// Where a probe's tools run.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub engine: &'a LazyEngine,
    pub image: &'a Image,
    pub network: Network,
}

impl Probe<'_> {
    pub async fn run(&self, cancel: &CancellationToken) -> Evidence {
        let mut evidence = Evidence::begin();
        let options = TrialOptions {
            play: self.play.clone(),
            timeout: None,
            tape: self.tape.clone(),
        };
        let session = Session::new(self.client.clone(), self.model.clone(), options);
        let outcome = cancel
            .run_until_cancelled(self.drive(&session, &mut evidence))
            .await;
        evidence.error = outcome
            .unwrap_or_else(|| Err(RunError::interrupted()))
            .err();
        let transcript = session.finish();
        (evidence.usage, evidence.provider) = (transcript.usage, transcript.provider);
        number_events(&mut evidence.trace);
        evidence.completed_at = Timestamp::now();
        evidence
    }

    async fn drive(&self, session: &Session, evidence: &mut Evidence) -> Result<(), RunError> {
        let mut toolbox = None;
        if let Some(Site {
            engine,
            image,
            network,
        }) = self.site
        {
            let engine = engine.get().await.map_err(ContainerError::from)?;
            let sandbox = Sandbox::start(&*engine, image, network, &self.case.overlay).await?;
            gather::spare_processes(&sandbox.0).await?;
            toolbox = Some(Toolbox {
                sandbox,
                declared: &self.case.probe_tools,
                network,
            });
        }
        if let Some(guide) = self.guide {
            evidence.guidelines = guide.rules().await?;
        }
        let started = Instant::now();
        let outcome = self.converse(session, toolbox.as_ref(), evidence).await;
        evidence.duration = started.elapsed().saturating_sub(session.paused());
        if outcome
            .as_ref()
            .is_err_and(|error| error.blame != Blame::Agent)
        {
            return outcome;
        }
        if let Some(Sandbox(container)) = toolbox.as_ref().map(|it| &it.sandbox) {
            if let Some(shortage @ Shortage::Machine) = gather::shortage(container).await? {
                return Err(shortage.into());
            }
            gather::end_processes(container).await?;
            gather::files(container, self.case, evidence).await?;
        }
        if let Some(guide) = self.guide {
            guide.observe(lesson(&evidence.trace, outcome.as_ref().err()));
            evidence.learner_usage = guide.settle().await?;
        }
        outcome
    }

    async fn converse(
        &self,
        session: &Session,
        toolbox: Option<&Toolbox<'_>>,
        evidence: &mut Evidence,
    ) -> Result<(), RunError> {
        let (trace, mut request) = (&mut evidence.trace, self.request());
        trace.extend(request.messages.iter().map(said));
        // The rules stay out of the trace, where they would tell the judge which arm it grades.
        opening::add_rules(&mut request.messages, &evidence.guidelines);
        let turns = self.settings.max_turns.unwrap_or(TURNS_WITH_TOOLS);
        for _ in 0..turns {
            let reply = session.chat(request.clone()).await?;
            let message = reply.to_message();
            trace.extend((!reply.text.is_empty()).then(|| said(&message)));
            request.messages.push(message);
            let Some(toolbox) = toolbox.filter(|_| !reply.tool_calls.is_empty()) else {
                trace.extend(reply.tool_calls.iter().map(called));
                if reply.text.trim().is_empty() {
                    return Err(RunError::new(
                        Status::Invalid,
                        Blame::Agent,
                        "empty_output",
                        "the model's answer is empty",
                    ));
                }
                trace.push(Event::now(
                    1,
                    EventKind::FinalOutput {
                        content: Some(reply.text),
                    },
                ));
                return Ok(());
            };
            for call in &reply.tool_calls {
                trace.push(called(call));
                let (status, output) = match toolbox.run(call).await {
                    Ok(output) => (ToolStatus::Success, output),
                    Err(ToolError::Failed(error)) => (ToolStatus::Error, json!({"error": error})),
                    Err(ToolError::Container(error)) => return Err(error.into()),
                };
                let text = json!({"status": status, "output": output}).to_string();
                request.messages.push(ChatMessage::tool_result(
                    &call.id,
                    text,
                    status == ToolStatus::Error,
                ));
                trace.push(Event::now(
                    1,
                    EventKind::ToolResult {
                        call_id: call.id.clone(),
                        status,
                        output,
                    },
                ));
            }
        }
        let message = format!("the model gave no answer within `max_turns: {turns}`");
        Err(RunError::new(
            Status::Failed,
            Blame::Agent,
            "max_turns_exceeded",
            message,
        ))
    }

    fn request(&self) -> ChatRequest {
        let settings = &self.settings;
        let options = [
            ("temperature", json!(settings.temperature)),
            ("top_p", json!(settings.top_p)),
            ("max_tokens", json!(settings.max_tokens)),
            ("seed", json!(settings.seed)),
        ];
        ChatRequest {
            options: options
                .into_iter()
                .map(|(key, value)| (key.to_owned(), value))
                .collect(),
            messages: opening::messages(self.case),
            tools: self
                .case
                .probe_tools
                .iter()
                .copied()
                .map(tools::spec)
                .collect(),
            tool_choice: Some(
                settings
                    .tool_choice
                    .clone()
                    .unwrap_or_else(|| "auto".into()),
            ),
            timeout: settings
                .timeout_seconds
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            retries: settings.retries,
            ..ChatRequest::default()
        }
    }
}

fn said(message: &ChatMessage) -> Event {
    let name = message
        .extra
        .get("name")
        .and_then(Value::as_str)
        .map(str::to_owned);
    Event::now(
        1,
        EventKind::Message {
            role: message.role,
            content: Some(message.text.clone()),
            name,
        },
    )
}

fn called(call: &ToolCall) -> Event {
    Event::now(
        1,
        EventKind::ToolCall {
            call_id: call.id.clone(),
            tool_name: call.name.clone(),
            raw_arguments: call.arguments.as_str().into(),
            parsed_arguments: call.parsed_arguments(),
        },
    )
}

/// The trial as the plugin would report it to a learner.
fn lesson(trace: &[Event], error: Option<&RunError>) -> Step {
    let mut step = Step {
        task_id: uuid::Uuid::new_v4().to_string(),
        model_output: final_output(trace, None).unwrap_or_default().to_owned(),
        error: error.map(|error| error.message.clone()).unwrap_or_default(),
        ..Step::default()
    };
    for event in trace {
        let (field, line) = match &event.kind {
            EventKind::Message {
                role: Role::System,
                content: Some(text),
                ..
            } => (&mut step.current_system_prompt, text.clone()),
            EventKind::Message {
                role: Role::User,
                content: Some(text),
                ..
            } => (&mut step.task, text.clone()),
            EventKind::ToolCall {
                tool_name,
                parsed_arguments,
                ..
            } => (
                &mut step.tool_calls,
                format!("{tool_name} {parsed_arguments}"),
            ),
            EventKind::ToolResult {
                status: ToolStatus::Error,
                output,
                ..
            } => (&mut step.error, output.to_string()),
            EventKind::ToolResult { output, .. } => (&mut step.observations, output.to_string()),
            _ => continue,
        };
        field.extend((!field.is_empty()).then_some('\n'));
        field.push_str(&line);
    }
    step
}
