//! Sends one request until it has a reply or has failed for good: retries and charging.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use bytes::Bytes;
use reqwest::header::HeaderMap;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{
    Client,
    key::{self, authorized, without_key},
};
use crate::{
    config::{Endpoint, Model},
    model::{
        Fault, FaultKind, Meter,
        cost::{Budget, priced},
        pause::Pauses,
        transport::{self, Failure, Received, Retry},
        wire::Dialect,
    },
    redact::Redactor,
};

const DEFAULT_RETRIES: u32 = 5;
/// What OpenAI's and Anthropic's clients allow. A reply that is not streamed is all silence.
const DEFAULT_SILENCE: Duration = Duration::from_secs(600);
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A provider that asks for a longer wait is left to the next command.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(300);
/// Each stall costs a whole timeout, so it gets fewer attempts than an error does.
const MAX_STALLS: u32 = 2;
const MAX_MESSAGE_CHARS: usize = 600;

/// How a request is sent and charged.
pub struct Terms<'a> {
    pub headers: HeaderMap,
    pub timeout: Option<Duration>,
    pub retries: Option<u32>,
    pub meter: &'a Meter,
    pub pauses: &'a Pauses,
}

impl Client {
    /// Sends `body` as it is, as often as `terms` allow.
    pub(in crate::model) async fn send(
        &self,
        model: &Model,
        body: &Value,
        terms: &Terms<'_>,
    ) -> Result<Received, Fault> {
        if model.is_scripted() {
            let message = format!(
                "`{}` is the scripted model, which only plays a case's solution\n\
                 help: give the judge or learner a real endpoint",
                model.id
            );
            return Err(Fault::new(FaultKind::Rejected, message));
        }
        let (dialect, key) = (
            Dialect::of(&model.endpoint),
            key::of(model, &self.shared.env)?,
        );
        let (http, url) = self.shared.connections.route(&model.endpoint)?;
        let headers = authorized(terms.headers.clone(), dialect, key);
        // It is held for as long as the model takes, so its spare capacity is given back.
        let body = Bytes::from(body.to_string().into_bytes().into_boxed_slice());
        let configured = self.setting("CLAWLAB_STALL_SECONDS", 1.0);
        let silence = configured.or(terms.timeout).unwrap_or(DEFAULT_SILENCE);
        let mut backoff = ExponentialBuilder::new()
            .with_jitter()
            .with_min_delay(
                self.setting("CLAWLAB_BACKOFF_MS", 1e-3)
                    .unwrap_or(FIRST_BACKOFF)
                    .min(LONGEST_BACKOFF),
            )
            .with_max_delay(LONGEST_BACKOFF)
            .with_max_times(terms.retries.unwrap_or(DEFAULT_RETRIES) as usize)
            .build();
        let watch = terms.pauses.watch_call();
        let (mut attempts, mut stalls) = (0, 0);
        loop {
            self.budget.iter().try_for_each(Budget::check)?;
            attempts += 1;
            let started = Instant::now();
            let request = http
                .post(url.clone())
                .headers(headers.clone())
                .body(body.clone());
            let attempt = transport::attempt(request, dialect, silence, &watch).await;
            let usage = priced(attempt.bill, model);
            if attempt.outcome.is_ok() || attempt.bill.is_some() {
                terms.meter.add(usage);
                (self.till)(usage);
                self.budget
                    .iter()
                    .for_each(|budget| budget.charge(model, &usage));
            }
            let failure = match attempt.outcome {
                Ok(mut received) => {
                    received.reply.usage = usage;
                    return Ok(without_key(received, model, key));
                }
                Err(failure) => failure,
            };
            watch.lost_since(started);
            stalls += u32::from(failure.kind == FaultKind::Stalled);
            let passing = matches!(failure.kind, FaultKind::Unavailable | FaultKind::Stalled)
                && stalls < MAX_STALLS;
            let wait = match failure.retry {
                Retry::After(asked) => backoff.next().map(|wait| wait.max(asked)),
                Retry::Never => None,
            };
            let Some(wait) = wait.filter(|wait| passing && *wait <= LONGEST_RETRY_AFTER) else {
                return Err(fault(&failure, model, attempts, key));
            };
            tracing::debug!(
                "retrying in {wait:.1?}: {}",
                fault(&failure, model, attempts, key)
            );
            sleep(wait).await;
            watch.lost_since(started);
        }
    }

    /// A duration from the environment, counted in units of so many seconds.
    fn setting(&self, variable: &str, unit: f64) -> Option<Duration> {
        let number: f64 = self.shared.env.get(variable)?.trim().parse().ok()?;
        Duration::try_from_secs_f64(number * unit).ok()
    }
}

/// A failure as the user reads it.
fn fault(failure: &Failure, model: &Model, attempts: u32, key: Option<&str>) -> Fault {
    let Endpoint {
        id, key_variable, ..
    } = &*model.endpoint;
    let what = Redactor::new(key.map(str::to_owned))
        .text(&failure.what)
        .into_owned();
    // The provider wrote part of it, and it is bound for a terminal.
    let words: Vec<_> = what
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    let what: String = words.join(" ").chars().take(MAX_MESSAGE_CHARS).collect();
    let mut message = format!("{id} {what} (model {}", model.name);
    message += &if attempts > 1 {
        format!(", {attempts} attempts)")
    } else {
        ")".to_owned()
    };
    match (failure.kind, key_variable) {
        (FaultKind::KeyRefused, Some(variable)) => {
            message += &format!("\nhelp: check the key in {variable}")
        }
        (FaultKind::KeyRefused, None) => {
            message += "\nhelp: name its key's variable in configs/endpoints.yaml"
        }
        (FaultKind::OutOfCredit, _) => {
            message += "\nhelp: add credit, then run the command again to continue"
        }
        _ => {}
    }
    Fault::new(failure.kind, message)
}
