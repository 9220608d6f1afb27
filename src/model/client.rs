//! Calls a provider until it replies or has failed for good: keys, retries and charging.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use bytes::Bytes;
use reqwest::{
    Url,
    header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue},
    redirect,
};
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{
    ChatReply, ChatRequest, Fault, FaultKind, Meter,
    cost::{Budget, priced},
    lock,
    pause::Pauses,
    recording::CallTape,
    transport::{self, Failure, Received},
    wire::Dialect,
};
use crate::{
    config::{Endpoint, Env, Model},
    redact::Redactor,
};

const DEFAULT_RETRIES: u32 = 5;
const DEFAULT_SILENCE: Duration = Duration::from_secs(300);
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A provider that asks for a longer wait is left to the next command.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(300);
/// Each stall costs a whole timeout, so it gets fewer attempts than an error does.
const MAX_STALLS: u32 = 2;
const MAX_MESSAGE_CHARS: usize = 600;

/// Cheap to clone; clones share connections and the budget.
#[derive(Clone)]
pub struct Client {
    shared: Arc<Shared>,
    budget: Option<Budget>,
    tape: Option<CallTape>,
}

struct Shared {
    env: Env,
    /// Built on first use, since loading the system's certificates is slow.
    remote: OnceLock<Result<reqwest::Client, String>>,
    local: OnceLock<Result<reqwest::Client, String>>,
    /// The endpoints and models that have refused structured output.
    schemaless: Mutex<HashSet<(String, String)>>,
}

/// How a request is sent and charged.
pub(super) struct Terms<'a> {
    pub headers: HeaderMap,
    pub timeout: Option<Duration>,
    pub retries: Option<u32>,
    pub meter: &'a Meter,
    pub pauses: &'a Pauses,
}

impl Client {
    pub fn new(env: Env) -> Self {
        let shared = Shared {
            env,
            remote: OnceLock::new(),
            local: OnceLock::new(),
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
        self.key(model).map(drop)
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

    /// Sends `body` as it is, as often as `terms` allow.
    pub(super) async fn send(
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
        let (dialect, key) = (Dialect::of(&model.endpoint), self.key(model)?);
        let (http, url) = self.route(&model.endpoint)?;
        let headers = authorized(terms.headers.clone(), dialect, key);
        let body = Bytes::from(body.to_string());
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
            let usage = priced(attempt.usage, model);
            if attempt.outcome.is_ok() || attempt.usage.is_some() {
                terms.meter.add(usage);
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
            let wait = backoff
                .next()
                .map(|wait| failure.retry_after.unwrap_or(wait));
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

    fn key(&self, model: &Model) -> Result<Option<&str>, Fault> {
        let Some(variable) = &model.endpoint.key_variable else {
            return Ok(None);
        };
        let key = self
            .shared
            .env
            .get(variable)
            .map(str::trim)
            .unwrap_or_default();
        let problem = match key {
            "" => "is not set",
            _ if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                "holds characters that no key has"
            }
            _ => return Ok(Some(key)),
        };
        let message = format!(
            "`{}` needs a key, but {variable} {problem}\nhelp: export it, or put `{variable}=…` in the project's .env",
            model.id
        );
        Err(Fault::new(FaultKind::MissingKey, message))
    }

    /// A duration from the environment, counted in units of so many seconds.
    fn setting(&self, variable: &str, unit: f64) -> Option<Duration> {
        let number: f64 = self.shared.env.get(variable)?.trim().parse().ok()?;
        Duration::try_from_secs_f64(number * unit).ok()
    }

    fn route(&self, endpoint: &Endpoint) -> Result<(&reqwest::Client, Url), Fault> {
        let unusable = |why: &dyn std::fmt::Display| {
            Fault::new(
                FaultKind::Rejected,
                format!("endpoint `{}` cannot be called: {why}", endpoint.id),
            )
        };
        let mut url = Url::parse(&endpoint.url).map_err(|error| unusable(&error))?;
        url.set_path(&format!(
            "{}{}",
            url.path().trim_end_matches('/'),
            Dialect::of(endpoint).path()
        ));
        let local = url.scheme() == "http"
            && matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let slot = if local {
            &self.shared.local
        } else {
            &self.shared.remote
        };
        let built = slot.get_or_init(|| {
            // A redirect would carry Anthropic's key header to whichever host it names.
            let builder = reqwest::Client::builder()
                .redirect(redirect::Policy::none())
                .connect_timeout(Duration::from_secs(15))
                .user_agent(concat!("clawlab/", env!("CARGO_PKG_VERSION")));
            let builder = if local {
                builder.no_proxy().tls_certs_only([])
            } else {
                builder
            };
            builder.build().map_err(|error| error.to_string())
        });
        Ok((built.as_ref().map_err(|error| unusable(error))?, url))
    }
}

fn authorized(mut headers: HeaderMap, dialect: Dialect, key: Option<&str>) -> HeaderMap {
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    if dialect == Dialect::Anthropic {
        headers
            .entry("anthropic-version")
            .or_insert(HeaderValue::from_static("2023-06-01"));
    }
    if let Some(key) = key {
        let (name, value) = match dialect {
            Dialect::OpenAi => (AUTHORIZATION, format!("Bearer {key}")),
            Dialect::Anthropic => (
                reqwest::header::HeaderName::from_static("x-api-key"),
                key.to_owned(),
            ),
        };
        let mut value =
            HeaderValue::try_from(value).expect("`key` lets only visible ASCII through");
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    headers
}

/// Masks a key that the provider echoed. A stream may split it, so the reply is written anew.
fn without_key(mut received: Received, model: &Model, key: Option<&str>) -> Received {
    let Some(key) = key else { return received };
    let before = received.reply.clone();
    let reply = &mut received.reply;
    let in_bytes = String::from_utf8_lossy(&received.bytes).contains(key);
    let calls = reply
        .tool_calls
        .iter_mut()
        .flat_map(|call| [&mut call.id, &mut call.name, &mut call.arguments]);
    let texts: Vec<_> = calls.chain([&mut reply.text]).collect();
    if !in_bytes && !texts.iter().any(|text| text.contains(key)) {
        return received;
    }
    let redactor = Redactor::known_only([key.to_owned()]);
    texts
        .into_iter()
        .for_each(|text| *text = redactor.text(text).into_owned());
    reply
        .provider
        .values_mut()
        .chain(reply.echo.values_mut())
        .for_each(|value| redactor.json(value));
    received.bytes = if *reply == before {
        redactor.bytes(&received.bytes).into_owned().into()
    } else {
        Dialect::of(&model.endpoint)
            .write_reply(reply, &model.name, received.streamed)
            .into()
    };
    received
}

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
