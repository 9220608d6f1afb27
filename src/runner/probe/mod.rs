//! The `llm_probe` runner: the model alone, without OpenClaw.

mod opening;

use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::{
    config::{Case, Model, ProbeSettings},
    evidence::{Blame, Event, EventKind, Evidence, Role, RunError, Status, number_events},
    guidelines::Guide,
    model::{
        ChatRequest, Client, Play,
        proxy::{Session, TrialOptions},
    },
};

/// One trial of an `llm_probe` case.
pub struct Probe<'a> {
    pub client: &'a Client,
    pub model: &'a Model,
    pub case: &'a Case,
    pub settings: ProbeSettings,
    pub guide: Option<&'a Guide>,
    pub play: Play,
}

impl Probe<'_> {
    pub async fn run(&self, cancel: &CancellationToken) -> Evidence {
        let mut evidence = Evidence::begin();
        let options = TrialOptions {
            play: self.play.clone(),
            timeout: None,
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
        if let Some(guide) = self.guide {
            let rules = guide.rules().await;
            evidence.guidelines = rules.map_err(|error| {
                RunError::new(
                    Status::Failed,
                    Blame::Infrastructure,
                    "sidecar_failed",
                    error,
                )
            })?;
        }
        let started = Instant::now();
        let outcome = self.converse(session, evidence).await;
        evidence.duration = started.elapsed().saturating_sub(session.paused());
        outcome
    }

    async fn converse(&self, session: &Session, evidence: &mut Evidence) -> Result<(), RunError> {
        let mut record = |kind| evidence.trace.push(Event::now(1, kind));
        let mut request = self.request();
        request.messages = opening::messages(self.case);
        for message in &request.messages {
            let name = message
                .extra
                .get("name")
                .and_then(|name| name.as_str())
                .map(str::to_owned);
            record(EventKind::Message {
                role: message.role,
                content: Some(message.text.clone()),
                name,
            });
        }
        // The rules stay out of the trace, where they would tell the judge which arm it grades.
        opening::add_rules(&mut request.messages, &evidence.guidelines);
        let reply = session.chat(request).await?;
        if reply.text.trim().is_empty() {
            return Err(RunError::new(
                Status::Invalid,
                Blame::Agent,
                "empty_output",
                "the model's answer is empty",
            ));
        }
        record(EventKind::Message {
            role: Role::Assistant,
            content: Some(reply.text.clone()),
            name: None,
        });
        record(EventKind::FinalOutput {
            content: Some(reply.text),
        });
        Ok(())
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
            tool_choice: settings.tool_choice.clone(),
            timeout: settings
                .timeout_seconds
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            retries: settings.retries,
            ..ChatRequest::default()
        }
    }
}
