//! A model that answers at once, and tells either server's prompts apart by the fields they ask for.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use axum::{Json, Router, extract::State, serve::ListenerExt};
use clawlab::guidelines::rule::DOMAINS;
use serde_json::{Value, json};

pub struct Model {
    pub url: String,
    counts: Arc<Counts>,
}

#[derive(Default)]
struct Counts {
    calls: AtomicUsize,
    classified: AtomicUsize,
}

impl Model {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let counts = Arc::<Counts>::default();
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::spawn(
            axum::serve(
                listener,
                Router::new().fallback(answer).with_state(counts.clone()),
            )
            .into_future(),
        );
        Self { url, counts }
    }

    pub fn calls(&self) -> usize {
        self.counts.calls.load(Relaxed)
    }
}

async fn answer(State(counts): State<Arc<Counts>>, request: String) -> Json<Value> {
    let call = counts.calls.fetch_add(1, Relaxed);
    let reply = if request.contains("is_duplicate") {
        // Seven domains against sixteen agents in turn, so that no domain fills up.
        let n = counts.classified.fetch_add(1, Relaxed);
        let scope = ["strategic", "tactical"][n % 2];
        json!({"is_duplicate": false, "scope": scope, "confidence": 0.9, "domain": DOMAINS[n % 7], "reason": "It lasts."})
    } else {
        let text = format!("Check item{call}a item{call}b and item{call}c before reading.");
        json!({"update_text": text, "rationale": "A read failed on a guessed path.", "confidence": "high"})
    };
    Json(json!({
        "id": "benchmark",
        "object": "chat.completion",
        "created": 0,
        "model": "instant",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply.to_string()}}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050},
    }))
}
