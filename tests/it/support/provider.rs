//! A model provider on a loopback port, answering as a test's closure says.
//!
//! It speaks OpenAI's and Anthropic's formats, streamed or not as each request asks, and shares
//! no code with clawlab's own.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::DefaultBodyLimit,
    http::{HeaderMap, Response, Uri},
};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::oneshot;

pub const KEY: &str = "mock-key-0123456789abcdef";
/// What each reply reports, unless a test says otherwise.
pub const COST: f64 = 0.001;
pub const INPUT_TOKENS: u64 = 100;
pub const OUTPUT_TOKENS: u64 = 10;

/// Serves until it is dropped.
pub struct Provider {
    address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
    _stop: oneshot::Sender<()>,
}

impl Provider {
    pub fn start(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let (log, answer) = (requests.clone(), Arc::new(answer));
        let handler = move |uri: Uri, headers: HeaderMap, body: Bytes| async move {
            let request = {
                let mut log = log.lock().unwrap();
                let body = serde_json::from_slice(&body).unwrap_or_default();
                let request = Request {
                    index: log.len(),
                    path: uri.path().to_owned(),
                    headers,
                    body,
                };
                log.push(request.clone());
                request
            };
            // On a thread of its own, so that the closure may block.
            let answering = tokio::task::spawn_blocking(move || (answer(&request), request));
            let (reply, request) = answering.await.unwrap();
            if !reply.delay.is_zero() {
                tokio::time::sleep(reply.delay).await;
            }
            reply.into_response(&request)
        };
        let (stop, stopped) = oneshot::channel();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap();
            runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                let app = Router::new()
                    .fallback(handler)
                    .layer(DefaultBodyLimit::disable());
                tokio::spawn(axum::serve(listener, app).into_future());
                let _ = stopped.await;
            });
        });
        Self {
            address,
            requests,
            _stop: stop,
        }
    }

    /// Gives every request the same text.
    pub fn saying(text: &str) -> Self {
        Self::playing([Reply::text(text)])
    }

    /// Gives these replies in order, and then the last again.
    pub fn playing(replies: impl Into<Vec<Reply>>) -> Self {
        let replies = replies.into();
        Self::start(move |request| replies[request.index.min(replies.len() - 1)].clone())
    }

    /// An endpoint's URL, for either format.
    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    /// Sends OpenRouter's calls here, and retries them without a wait.
    pub fn env(&self) -> [(&'static str, String); 3] {
        [
            ("OPENROUTER_BASE_URL", self.url()),
            ("OPENROUTER_API_KEY", KEY.to_owned()),
            ("CLAWLAB_BACKOFF_MS", "0".to_owned()),
        ]
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    /// How many came before it.
    pub index: usize,
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
}

impl Request {
    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_default()
    }

    /// The text of the system prompt and of every message.
    pub fn text(&self) -> String {
        let contents = self.messages().iter().map(|message| &message["content"]);
        self.body
            .get("system")
            .into_iter()
            .chain(contents)
            .map(text_of)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The text of every tool result, in order.
    pub fn tool_results(&self) -> Vec<String> {
        let parts = self
            .messages()
            .iter()
            .flat_map(|message| [message].into_iter().chain(items(&message["content"])));
        let results = parts.filter(|part| part["role"] == "tool" || part["type"] == "tool_result");
        results.map(|result| text_of(&result["content"])).collect()
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<&str> {
        let tools = items(&self.body["tools"]).iter();
        tools
            .filter_map(|tool| tool.get("function").unwrap_or(tool)["name"].as_str())
            .collect()
    }

    fn messages(&self) -> &[Value] {
        items(&self.body["messages"])
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_of).collect(),
        Value::Object(part) => part
            .get("text")
            .or(part.get("content"))
            .map(text_of)
            .unwrap_or_default(),
        _ => String::new(),
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    content: Content,
    cost: Option<f64>,
    headers: Vec<(&'static str, String)>,
    delay: Duration,
    ending: Ending,
}

#[derive(Clone, Debug)]
enum Content {
    Text(String),
    Tool(String, Value),
    Raw(u16, String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    Whole,
    Cut,
    Stall,
}

impl Reply {
    fn new(content: Content) -> Self {
        Self {
            content,
            cost: Some(COST),
            headers: Vec::new(),
            delay: Duration::ZERO,
            ending: Ending::Whole,
        }
    }

    pub fn text(text: impl ToString) -> Self {
        Self::new(Content::Text(text.to_string()))
    }

    pub fn tool(name: &str, arguments: Value) -> Self {
        Self::new(Content::Tool(name.to_owned(), arguments))
    }

    /// An HTTP error.
    pub fn status(status: u16, message: &str) -> Self {
        Self::raw(
            status,
            json!({"error": {"code": status, "message": message}}),
        )
    }

    /// Exactly this status and body, such as an error inside a 200.
    pub fn raw(status: u16, body: impl ToString) -> Self {
        Self::new(Content::Raw(status, body.to_string()))
    }

    /// The cost that an OpenAI-style reply reports. Anthropic's never has one.
    pub fn cost(self, cost: impl Into<Option<f64>>) -> Self {
        Self {
            cost: cost.into(),
            ..self
        }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Breaks the connection halfway through.
    pub fn cut(self) -> Self {
        Self {
            ending: Ending::Cut,
            ..self
        }
    }

    /// Goes silent halfway through.
    pub fn stall(self) -> Self {
        Self {
            ending: Ending::Stall,
            ..self
        }
    }

    fn into_response(self, request: &Request) -> Response<Body> {
        let streamed = request.body["stream"] == true;
        let (status, mut body) = match &self.content {
            Content::Raw(status, body) => (*status, body.clone().into_bytes()),
            _ if request.path.ends_with("/messages") => {
                (200, self.anthropic(request, streamed).into_bytes())
            }
            _ => (200, self.openai(request, streamed).into_bytes()),
        };
        let media_type = if streamed && status == 200 {
            "text/event-stream"
        } else {
            "application/json"
        };
        let mut response = Response::builder()
            .status(status)
            .header("content-type", media_type);
        for (name, value) in &self.headers {
            response = response.header(*name, value);
        }
        let ending = self.ending;
        if ending == Ending::Whole {
            return response.body(body.into()).unwrap();
        }
        body.truncate(body.len() / 2);
        let failure = async move {
            match ending {
                Ending::Stall => std::future::pending().await,
                // Lets the first half go out.
                _ => tokio::task::yield_now().await,
            }
            Err(io::Error::other("cut"))
        };
        response
            .body(Body::from_stream(
                stream::iter([Ok(body)]).chain(stream::once(failure)),
            ))
            .unwrap()
    }

    fn openai(&self, request: &Request, streamed: bool) -> String {
        let id = format!("call_{}", request.index);
        let call = |name: &str, arguments: &str| json!([{"index": 0, "id": id, "type": "function", "function": {"name": name, "arguments": arguments}}]);
        let (reason, message, deltas) = match &self.content {
            Content::Tool(name, arguments) => {
                let arguments = arguments.to_string();
                let [head, tail] = halves(&arguments);
                let rest = json!({"tool_calls": [{"index": 0, "function": {"arguments": tail}}]});
                let message = json!({"role": "assistant", "content": null, "tool_calls": call(name, &arguments)});
                (
                    "tool_calls",
                    message,
                    [
                        json!({"role": "assistant", "tool_calls": call(name, head)}),
                        rest,
                    ],
                )
            }
            Content::Text(text) | Content::Raw(_, text) => {
                let message = |text| json!({"role": "assistant", "content": text});
                ("stop", message(text.as_str()), halves(text).map(message))
            }
        };
        let usage = json!({"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS,
                           "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS, "cost": self.cost});
        let envelope = |choices: Value, usage: &Value| {
            json!({"id": format!("gen-{}", request.index), "model": request.model(), "provider": "Mock",
                   "choices": choices, "usage": usage})
        };
        if !streamed {
            return envelope(
                json!([{"index": 0, "message": message, "finish_reason": reason}]),
                &usage,
            )
            .to_string();
        }
        let [first, second] =
            deltas.map(|delta| envelope(json!([{"index": 0, "delta": delta}]), &Value::Null));
        let end = envelope(
            json!([{"index": 0, "delta": {}, "finish_reason": reason}]),
            &Value::Null,
        );
        let bill = envelope(json!([]), &usage);
        format!(
            ": PROCESSING\n\ndata: {first}\n\ndata: {second}\n\ndata: {end}\n\ndata: {bill}\n\ndata: [DONE]\n\n"
        )
    }

    fn anthropic(&self, request: &Request, streamed: bool) -> String {
        let (reason, block, opening, deltas) = match &self.content {
            Content::Tool(name, input) => {
                let id = format!("toolu_{}", request.index);
                let block =
                    |input| json!({"type": "tool_use", "id": id, "name": name, "input": input});
                let deltas = halves(&input.to_string())
                    .map(|half| json!({"type": "input_json_delta", "partial_json": half}));
                ("tool_use", block(input.clone()), block(json!({})), deltas)
            }
            Content::Text(text) | Content::Raw(_, text) => {
                let block = |text| json!({"type": "text", "text": text});
                let deltas = halves(text).map(|half| json!({"type": "text_delta", "text": half}));
                ("end_turn", block(text.as_str()), block(""), deltas)
            }
        };
        let message = |content: Value, reason: Value, output: u64| {
            json!({"id": format!("msg_{}", request.index), "type": "message", "role": "assistant",
                   "model": request.model(), "content": content, "stop_reason": reason,
                   "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": output}})
        };
        if !streamed {
            return message(json!([block]), reason.into(), OUTPUT_TOKENS).to_string();
        }
        let [first, second] =
            deltas.map(|delta| json!({"type": "content_block_delta", "index": 0, "delta": delta}));
        let events = [
            json!({"type": "message_start", "message": message(json!([]), Value::Null, 1)}),
            json!({"type": "content_block_start", "index": 0, "content_block": opening}),
            json!({"type": "ping"}),
            first,
            second,
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": OUTPUT_TOKENS}}),
            json!({"type": "message_stop"}),
        ];
        events
            .iter()
            .map(|event| {
                format!(
                    "event: {}\ndata: {event}\n\n",
                    event["type"].as_str().unwrap()
                )
            })
            .collect()
    }
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2))
        .into()
}
