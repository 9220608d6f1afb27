//! A provider whose every reply streams for [`CALL_TIME`]: a tool call, another, then text.

use std::{convert::Infallible, time::Duration};

use axum::{Json, Router, body::Body, response::IntoResponse, serve::ListenerExt};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::{net::TcpListener, time::Instant};

use crate::CALL_TIME;

/// The file that the first call writes.
pub const REPORT: &str = "report.md";
/// Ends the name of a model that does not wait.
pub const INSTANT: &str = "instant";
const CHUNKS: u32 = 100;

/// Returns its URL.
pub async fn start() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
    tokio::spawn(axum::serve(listener, Router::new().fallback(complete)).into_future());
    url
}

async fn complete(Json(request): Json<Value>) -> impl IntoResponse {
    let began = Instant::now();
    let pause = match request["model"].as_str().unwrap().ends_with(INSTANT) {
        true => Duration::ZERO,
        false => CALL_TIME / CHUNKS,
    };
    let messages = request["messages"].as_array().unwrap();
    let results = messages.iter().filter(|it| it["role"] == "tool").count();
    let call = |name: &str, arguments: Value| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        let call = json!({"index": 0, "id": format!("call{results}"), "type": "function", "function": function});
        (json!({"tool_calls": [call]}), "tool_calls")
    };
    let (last, reason) = match results {
        0 => call(
            "write",
            json!({"path": REPORT, "content": "A line.\n".repeat(200)}),
        ),
        1 => call("read", json!({"path": REPORT})),
        _ => (json!({}), "stop"),
    };
    let usage = json!({"prompt_tokens": 15_000, "completion_tokens": CHUNKS, "cost": 0.001});
    let word = event(json!({"content": "word "}), None, Value::Null);
    let end = event(last, Some(reason), usage) + "data: [DONE]\n\n";
    let chunks = stream::iter(1..=CHUNKS).then(move |number| {
        let chunk = if number < CHUNKS { &word } else { &end }.clone();
        async move {
            // Each chunk has its own deadline, so a late one does not lengthen the call.
            tokio::time::sleep_until(began + pause * number).await;
            Ok::<_, Infallible>(chunk)
        }
    });
    (
        [("content-type", "text/event-stream")],
        Body::from_stream(chunks),
    )
}

fn event(delta: Value, finish_reason: Option<&str>, usage: Value) -> String {
    let choice = json!({"index": 0, "delta": delta, "finish_reason": finish_reason});
    let chunk = json!({"id": "gen-1", "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": [choice], "usage": usage});
    format!("data: {chunk}\n\n")
}
