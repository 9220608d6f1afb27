use std::{sync::Arc, time::Duration};

use clawlab::{
    config::{Api, Env, Prices},
    model::{Budget, ChatReply, ChatRequest, Client, Fault, FaultKind, Meter, ReplySchema},
};
use serde_json::json;

use super::{BOTH_FORMATS, connect};
use crate::support::provider::{INPUT_TOKENS, KEY, Provider, Reply};

fn hello() -> ChatRequest {
    ChatRequest::new("Be brief.", "Hello")
}

async fn ask(provider: &Provider, api: Api, request: ChatRequest) -> Result<ChatReply, Fault> {
    let (client, model) = connect(provider, api);
    client.chat(&model, request, &Meter::default()).await
}

#[tokio::test]
async fn each_format_gets_its_own_path_and_key_header() {
    let provider = Provider::saying("Hi");
    for api in BOTH_FORMATS {
        assert_eq!(ask(&provider, api, hello()).await.unwrap().text, "Hi");
    }
    let [openai, anthropic] = &provider.requests()[..] else {
        panic!("two requests")
    };
    assert_eq!(
        (openai.path.as_str(), anthropic.path.as_str()),
        ("/v1/chat/completions", "/v1/messages")
    );
    assert_eq!(openai.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(anthropic.headers["x-api-key"], KEY);
    assert_eq!(anthropic.headers["anthropic-version"], "2023-06-01");
    assert_eq!(anthropic.body["system"], "Be brief.");
    assert_eq!(openai.text(), anthropic.text());
}

#[tokio::test]
async fn what_is_not_a_reply_is_asked_for_again() {
    for api in BOTH_FORMATS {
        let provider = Provider::playing([
            Reply::status(429, "slow down").header("retry-after", "0"),
            Reply::raw(502, "<html>Bad gateway</html>"),
            Reply::raw(
                200,
                json!({"error": {"code": 500, "message": "upstream fell over"}}),
            ),
            Reply::text("Half of this is lost").cut(),
            Reply::raw(200, "{}"),
            Reply::text("Hi"),
        ]);
        assert_eq!(ask(&provider, api, hello()).await.unwrap().text, "Hi");
        assert_eq!(provider.count(), 6);
    }
}

#[tokio::test]
async fn each_failure_gets_the_attempts_that_it_deserves() {
    use FaultKind::*;
    for (reply, kind, fatal, attempts) in [
        (Reply::status(500, "boom"), Unavailable, false, 6),
        (
            Reply::status(429, "tomorrow").header("retry-after", "86400"),
            Unavailable,
            false,
            1,
        ),
        (Reply::status(401, "bad key"), KeyRefused, true, 1),
        (Reply::status(402, "no credit"), OutOfCredit, true, 1),
        (
            Reply::raw(200, json!({"error": {"code": 402, "message": "no credit"}})),
            OutOfCredit,
            true,
            1,
        ),
        (Reply::status(404, "no such model"), Rejected, false, 1),
        (
            Reply::status(307, "moved").header("location", "/elsewhere"),
            Rejected,
            false,
            1,
        ),
        (
            Reply::status(400, "maximum context length is 8"),
            ContextOverflow,
            false,
            1,
        ),
    ] {
        let provider = Provider::playing([reply]);
        let fault = ask(&provider, Api::Openrouter, hello()).await.unwrap_err();
        assert_eq!(
            (fault.kind, fault.is_fatal(), provider.count()),
            (kind, fatal, attempts),
            "{fault}"
        );
    }
}

#[tokio::test]
async fn a_stall_is_given_up_before_or_after_the_first_byte() {
    for reply in [
        Reply::text("Hi").stall(),
        Reply::text("Hi").after(Duration::from_secs(600)),
    ] {
        let request = ChatRequest {
            timeout: Some(Duration::from_millis(50)),
            ..hello()
        };
        let fault = ask(&Provider::playing([reply]), Api::Openrouter, request)
            .await
            .unwrap_err();
        assert_eq!(fault.kind, FaultKind::Stalled);
        assert!(fault.message.contains("2 attempts"), "{fault}");
    }
}

#[tokio::test]
async fn an_echoed_key_is_masked_in_errors_and_replies() {
    let provider = Provider::playing([
        Reply::status(401, &format!("\u{1b}[31m{KEY} is wrong")),
        Reply::text(KEY),
    ]);
    let fault = ask(&provider, Api::Openrouter, hello()).await.unwrap_err();
    assert!(
        fault.message.contains("[REDACTED] is wrong") && !fault.message.contains('\u{1b}'),
        "{fault}"
    );
    assert_eq!(
        ask(&provider, Api::Openrouter, hello()).await.unwrap().text,
        "[REDACTED]"
    );
}

#[test]
fn a_missing_key_is_named_without_a_request() {
    let (_, model) = connect(&Provider::saying(""), Api::Openrouter);
    for key in ["", " ", "two words"] {
        let fault = Client::new(Env::from_pairs([("OPENROUTER_API_KEY", key)]))
            .require(&model)
            .unwrap_err();
        assert!(
            fault.is_fatal() && fault.message.contains("OPENROUTER_API_KEY"),
            "{fault}"
        );
    }
}

#[tokio::test]
async fn structured_output_is_dropped_once_a_model_refuses_it() {
    let provider = Provider::start(|request| match request.body.get("response_format") {
        Some(_) => Reply::status(400, "response_format is not supported"),
        None => Reply::text("{}"),
    });
    let (client, model) = connect(&provider, Api::Openai);
    for _ in 0..2 {
        let schema = Some(ReplySchema {
            name: "verdict".to_owned(),
            schema: json!({"type": "object"}),
        });
        client
            .chat(&model, ChatRequest { schema, ..hello() }, &Meter::default())
            .await
            .unwrap();
    }
    assert_eq!(provider.count(), 3);
}

#[tokio::test]
async fn cost_is_the_providers_or_else_from_prices_or_else_unknown() {
    let usage = json!({"prompt_tokens": 1000, "completion_tokens": 100,
                       "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300}});
    let cached = Reply::raw(
        200,
        json!({"choices": [{"message": {"content": "Hi"}}], "usage": usage}),
    );
    let unmetered = Reply::raw(200, json!({"choices": [{"message": {"content": "Hi"}}]}));
    let provider = Provider::playing([
        cached.clone(),
        cached,
        Reply::text("Hi").cost(0.5),
        unmetered,
    ]);
    let (client, mut model) = connect(&provider, Api::Openai);
    let cost = async |model: &_| {
        client
            .chat(model, hello(), &Meter::default())
            .await
            .unwrap()
            .usage
            .cost_usd
    };
    assert_eq!(cost(&model).await, None);
    let prices = Prices {
        input: 10.0,
        output: 50.0,
        cache_read: Some(1.0),
        cache_write: Some(20.0),
        cache_write_1h: None,
    };
    Arc::make_mut(&mut model.endpoint)
        .prices
        .insert(model.name.clone(), prices);
    assert_eq!(
        cost(&model).await,
        Some((1000.0 + 600.0 + 6000.0 + 5000.0) / 1e6)
    );
    assert_eq!(cost(&model).await, Some(0.5));
    assert_eq!(cost(&model).await, None);
}

#[tokio::test]
async fn the_budget_counts_billed_failures_and_stops_their_retries() {
    let usage = json!({"prompt_tokens": INPUT_TOKENS, "cost": 0.1});
    let provider = Provider::playing([Reply::raw(
        200,
        json!({"error": {"code": 500}, "usage": usage}),
    )]);
    let (client, model) = connect(&provider, Api::Openrouter);
    let meter = Meter::default();
    let fault = client
        .with_budget(Some(Budget::new(0.2)))
        .chat(&model, hello(), &meter)
        .await
        .unwrap_err();
    assert_eq!(
        (fault.kind, provider.count(), meter.total().cost_usd),
        (FaultKind::BudgetSpent, 2, Some(0.2))
    );
}
