//! Anthropic's Messages API.

use serde_json::{Map, Value, json};

use super::{Reading, content_text, count, items, string};
use crate::{
    evidence::{Role, Usage},
    model::{ChatMessage, ChatReply, ChatRequest, ToolCall, cost::Bill},
};

/// The API requires a limit.
const DEFAULT_MAX_TOKENS: u32 = 8192;

/// Anthropic's reason to stop, and OpenAI's for the same.
const STOP_REASONS: [(&str, &str); 5] = [
    ("end_turn", "stop"),
    ("tool_use", "tool_calls"),
    ("max_tokens", "length"),
    ("model_context_window_exceeded", "length"),
    ("refusal", "content_filter"),
];

pub fn write_request(mut body: Map<String, Value>, request: &ChatRequest) -> Value {
    // The API has no seed and refuses fields that it does not know.
    body.remove("seed");
    body.entry("max_tokens")
        .or_insert(DEFAULT_MAX_TOKENS.into());
    let mut body = Value::Object(body);
    let (system, others): (Vec<_>, Vec<_>) = request
        .messages
        .iter()
        .partition(|message| message.role == Role::System);
    if !system.is_empty() {
        let texts: Vec<_> = system.iter().map(|message| message.text.as_str()).collect();
        body["system"] = texts.join("\n\n").into();
    }
    // The results of parallel calls must share one message.
    let groups = others.chunk_by(|a, b| a.role == Role::Tool && b.role == Role::Tool);
    body["messages"] = groups.map(write_message).collect();
    if !request.tools.is_empty() {
        let tools = request.tools.iter().map(|tool| {
            json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
        });
        body["tools"] = tools.collect();
        if let Some(choice) = &request.tool_choice {
            body["tool_choice"] = match choice.as_str() {
                Some("required") => json!({"type": "any"}),
                Some(mode) => json!({"type": mode}),
                None if choice["function"].is_object() => {
                    json!({"type": "tool", "name": choice["function"]["name"]})
                }
                None => choice.clone(),
            };
        }
    }
    if let Some(reply) = &request.schema
        && let config @ (Value::Null | Value::Object(_)) = &mut body["output_config"]
    {
        config["format"] = json!({"type": "json_schema", "schema": reply.schema});
    }
    body
}

fn write_message(group: &[&ChatMessage]) -> Value {
    let first = group[0];
    if first.role == Role::Assistant {
        let echoed = first.extra.get("content").cloned();
        return json!({"role": "assistant", "content": echoed.unwrap_or_else(|| blocks(first).into())});
    }
    let block = |message: &&ChatMessage| match &message.call_id {
        Some(id) => json!({"type": "tool_result", "tool_use_id": id,
                           "content": message.text, "is_error": message.is_error}),
        None => json!({"type": "text", "text": message.text}),
    };
    json!({"role": "user", "content": group.iter().map(block).collect::<Value>()})
}

fn blocks(message: &ChatMessage) -> Vec<Value> {
    let text = (!message.text.is_empty()).then(|| json!({"type": "text", "text": message.text}));
    let calls = message.tool_calls.iter().map(|call| {
        let input = call
            .parsed_arguments()
            .as_object()
            .cloned()
            .unwrap_or_default();
        json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
    });
    text.into_iter().chain(calls).collect()
}

fn blocks_of<'a>(message: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    items(&message["content"])
        .iter()
        .filter(move |block| block["type"] == kind)
}

fn read_call(block: &Value) -> ToolCall {
    ToolCall {
        id: string(&block["id"]),
        name: string(&block["name"]),
        arguments: block["input"].to_string(),
    }
}

pub fn read_messages(body: &Value) -> Vec<ChatMessage> {
    let mut messages = Vec::from_iter(
        body.get("system")
            .map(content_text)
            .map(ChatMessage::system),
    );
    for message in items(&body["messages"]) {
        messages.extend(blocks_of(message, "tool_result").map(|block| {
            let id = string(&block["tool_use_id"]);
            ChatMessage::tool_result(
                &id,
                content_text(&block["content"]),
                block["is_error"] == true,
            )
        }));
        let text = content_text(&message["content"]);
        match message["role"].as_str() {
            Some("assistant") => messages.push(ChatMessage {
                tool_calls: blocks_of(message, "tool_use").map(read_call).collect(),
                ..ChatMessage::assistant(text)
            }),
            Some("system") => messages.push(ChatMessage::system(text)),
            _ if text.is_empty() => {}
            _ => messages.push(ChatMessage::user(text)),
        }
    }
    messages
}

pub fn write_reply(reply: &ChatReply, model: &str, streamed: bool) -> String {
    let known = STOP_REASONS
        .iter()
        .find(|(_, openai)| reply.finish_reason.as_deref() == Some(openai));
    let reason = known.map_or("end_turn", |(own, _)| own);
    let usage = json!({"input_tokens": reply.usage.input_tokens, "output_tokens": reply.usage.output_tokens});
    let message = |content: &[Value], reason: Option<&str>| {
        json!({"id": "msg_clawlab", "type": "message", "role": "assistant", "model": model,
               "content": content, "stop_reason": reason, "stop_sequence": null, "usage": usage})
    };
    let blocks = blocks(&reply.to_message());
    if !streamed {
        return message(&blocks, Some(reason)).to_string();
    }
    let mut events = vec![json!({"type": "message_start", "message": message(&[], None)})];
    for (index, mut block) in blocks.into_iter().enumerate() {
        let delta = if block["type"] == "text" {
            json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], "".into())})
        } else {
            let input = std::mem::replace(&mut block["input"], json!({}));
            json!({"type": "input_json_delta", "partial_json": input.to_string()})
        };
        events.extend([
            json!({"type": "content_block_start", "index": index, "content_block": block}),
            json!({"type": "content_block_delta", "index": index, "delta": delta}),
            json!({"type": "content_block_stop", "index": index}),
        ]);
    }
    events.extend([
        json!({"type": "message_delta", "delta": {"stop_reason": reason, "stop_sequence": null}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]);
    let framed = events
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", string(&event["type"])));
    framed.collect()
}

/// Takes in a whole message, or one event of a stream.
pub fn absorb(reading: &mut Reading, event: &Value) {
    let (index, block, delta) = (
        event["index"].as_u64(),
        &event["content_block"],
        &event["delta"],
    );
    match event["type"].as_str().unwrap_or_default() {
        "message_start" => absorb_summary(reading, &event["message"], &event["message"]),
        "content_block_start" if block["type"] == "tool_use" => {
            let mut call = read_call(block);
            // An empty input only holds the place of the pieces that follow.
            if block["input"].as_object().is_none_or(Map::is_empty) {
                call.arguments.clear();
            }
            *reading.open_call(index) = call;
        }
        "content_block_start" => reading.reply.text += &string(&block["text"]),
        "content_block_delta" => match reading.slots.iter().position(|slot| *slot == index) {
            Some(call) => {
                reading.reply.tool_calls[call].arguments += &string(&delta["partial_json"])
            }
            None => reading.reply.text += &string(&delta["text"]),
        },
        "message_delta" => absorb_summary(reading, event, delta),
        "message_stop" => reading.whole = true,
        _ if !reading.streamed && event["content"].is_array() => {
            absorb_summary(reading, event, event);
            reading.reply.text = blocks_of(event, "text")
                .map(|block| string(&block["text"]))
                .collect();
            reading.reply.tool_calls = blocks_of(event, "tool_use").map(read_call).collect();
            // Signed thinking blocks must return untouched, in their place.
            if blocks_of(event, "thinking")
                .chain(blocks_of(event, "redacted_thinking"))
                .next()
                .is_some()
            {
                reading
                    .reply
                    .echo
                    .insert("content".to_owned(), event["content"].clone());
            }
            reading.whole = true;
        }
        _ => {}
    }
}

fn absorb_summary(reading: &mut Reading, message: &Value, ending: &Value) {
    reading.note("response_id", &message["id"]);
    reading.note("provider_model_id", &message["model"]);
    reading.note("native_finish_reason", &ending["stop_reason"]);
    if let Some(reason) = ending["stop_reason"].as_str() {
        let known = STOP_REASONS.iter().find(|(own, _)| *own == reason);
        reading.reply.finish_reason = Some(known.map_or("stop", |(_, openai)| openai).to_owned());
    }
    let Some(reported) = message["usage"].as_object() else {
        return;
    };
    // Later counts are totals, not increments.
    for (key, value) in reported.iter().filter(|(_, value)| !value.is_null()) {
        reading.raw_usage[key] = value.clone();
    }
    let usage = &reading.raw_usage;
    let (read, written) = (
        count(&usage["cache_read_input_tokens"]),
        count(&usage["cache_creation_input_tokens"]),
    );
    // Unlike OpenAI's, this `input_tokens` leaves out what the cache read and wrote.
    let input = count(&usage["input_tokens"])
        .saturating_add(read)
        .saturating_add(written);
    let output = count(&usage["output_tokens"]);
    let hour_cache_tokens = count(&usage["cache_creation"]["ephemeral_1h_input_tokens"]);
    let usage = Usage {
        input_tokens: input,
        output_tokens: output,
        total_tokens: input.saturating_add(output),
        reasoning_tokens: count(&usage["output_tokens_details"]["thinking_tokens"]),
        cached_input_tokens: read,
        cache_write_tokens: written,
        cost_usd: usage["cost"].as_f64().filter(|cost| *cost >= 0.0),
    };
    reading.bill = Some(Bill {
        usage,
        hour_cache_tokens,
    });
}
