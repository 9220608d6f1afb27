//! The wire format, and who may call.

use std::process::Stdio;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{
    provider::{KEY, Provider},
    sidecar::{Sidecar, clawlab_in, failed_step, obedient},
};

async fn send(sidecar: &Sidecar, line: &str, headers: &[(&str, &str)], body: &str) -> (u16, Value) {
    let (method, path) = line.split_once(' ').unwrap();
    let request = sidecar.http.request(
        method.parse::<Method>().unwrap(),
        format!("{}{path}", sidecar.url),
    );
    let request = headers.iter().fold(request, |request, &(name, value)| {
        request.header(name, value)
    });
    let response = request.body(body.to_owned()).send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[tokio::test]
async fn the_replies_have_evolveclaws_fields_and_count_rules_not_lines() {
    let (model, sidecar) = (Provider::start(obedient), Sidecar::start(&[]));
    assert_eq!(
        sidecar.get("/health").await,
        json!({"status": "ok", "version": "0.3.0", "configured": false})
    );
    assert_eq!(
        sidecar.post("/step", failed_step("t", "x")).await,
        json!({"guideline": null, "guideline_type": null, "guideline_id": null, "skipped": true, "reason": "optimizer not configured yet"})
    );
    let choice = json!({"provider": "openai", "model": "m", "api_key": KEY, "base_url": model.url(), "unknown": 1});
    assert_eq!(
        sidecar.post("/configure", choice).await,
        json!({"status": "ok", "reason": null})
    );
    let empty = sidecar
        .post(
            "/step",
            json!({"agent_name": "a", "task": "t", "error": null}),
        )
        .await;
    assert_eq!(empty["reason"], "no context provided");

    let learned = sidecar
        .post("/step", failed_step("t", "List before reading."))
        .await;
    assert_eq!(
        (&learned["guideline"], &learned["skipped"]),
        (&json!("List before reading."), &json!(false))
    );
    assert!(
        learned["guideline_id"]
            .as_str()
            .unwrap()
            .starts_with("a_0_1")
    );
    let rules = sidecar.get("/rules/a").await;
    assert!(
        rules["rules"]
            .as_str()
            .unwrap()
            .ends_with("\n\n### Tool Usage:\n- List before reading.\n")
    );
    assert_eq!(
        (&rules["rule_count"], &rules["items"][0]["id"]),
        (&json!(1), &learned["guideline_id"])
    );
    let unknown = sidecar.get("/rules/no%2Fbody%20%C3%A9").await;
    assert_eq!(
        (&unknown["rules"], &unknown["rule_count"]),
        (&json!(""), &json!(0))
    );

    let stats = sidecar.get("/stats/a").await;
    let counts = [
        "strategic_count",
        "total_steps_analyzed",
        "guidelines_synthesized",
        "recent_synthesis_rate",
    ];
    assert_eq!(
        json!(counts.map(|name| &stats[name])),
        json!([1, 3, 1, 0.3333])
    );
    let spent =
        ["calls", "input_tokens", "output_tokens", "cost_usd"].map(|name| &stats["learner"][name]);
    assert_eq!(json!(spent), json!([2, 200, 20, 0.002]));
}

#[tokio::test]
async fn bad_requests_get_the_right_status_and_change_nothing() {
    let sidecar = Sidecar::start(&[]);
    let huge = json!({"agent_name": "a", "task": "x".repeat(2 << 20)}).to_string();
    for (line, body, expected) in [
        ("POST /step", "{", 422),
        ("POST /step", "", 422),
        ("POST /step", "[]", 422),
        (
            "POST /step",
            r#"{"agent_name": "a", "task": "t", "agent_role": null}"#,
            422,
        ),
        ("POST /reset", "{}", 422),
        ("POST /configure", r#"{"provider": "openai"}"#, 422),
        (
            "POST /feedback",
            r#"{"agent_name": "a", "guideline_id": "1", "verdict": "meh"}"#,
            422,
        ),
        (
            "POST /feedback",
            r#"{"agent_name": "a", "guideline_id": "1", "verdict": "reject"}"#,
            404,
        ),
        ("POST /step", &huge, 413),
        ("GET /step", "", 405),
        ("GET /nothing", "", 404),
    ] {
        let (status, reply) = send(&sidecar, line, &[], body).await;
        assert_eq!(status, expected, "{line}: {reply}");
        assert_eq!(reply["detail"].is_array(), expected == 422);
    }
    let (_, reply) = send(&sidecar, "POST /step", &[], r#"{"agent_name": 7}"#).await;
    let faults: Vec<_> = reply["detail"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fault| [&fault["loc"][1], &fault["type"]])
        .collect();
    assert_eq!(
        json!(faults),
        json!([["agent_name", "string_type"], ["task", "missing"]])
    );
    assert_eq!(sidecar.get("/stats/a").await["total_steps_analyzed"], 0);

    let unknown = sidecar
        .post(
            "/configure",
            json!({"provider": "litellm", "model": "x/y", "api_key": "k"}),
        )
        .await;
    assert_eq!(unknown["status"], "error");
    let half_an_emoji = r#"{"agent_name": "a", "task": "\\ud83d \ud83d\ude00 \ud83d"}"#;
    assert_eq!(
        send(&sidecar, "POST /step", &[], half_an_emoji).await.0,
        200
    );
}

#[tokio::test]
async fn a_web_page_cannot_call_and_a_token_is_required_once_set() {
    let open = Sidecar::start(&[]);
    for header in [
        ("origin", "http://page.example"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("host", "page.example:5757"),
    ] {
        assert_eq!(
            send(&open, "GET /rules/a", &[header], "").await.0,
            403,
            "{header:?}"
        );
    }
    let as_node_sends = [("host", "localhost:5757"), ("sec-fetch-mode", "cors")];
    assert_eq!(send(&open, "GET /rules/a", &as_node_sends, "").await.0, 200);

    let locked = Sidecar::start(&[("CLAWLAB_SIDECAR_TOKEN", "right")]);
    assert_eq!(send(&locked, "POST /configure", &[], "{}").await.0, 401);
    assert_eq!(
        send(
            &locked,
            "GET /rules/a",
            &[("authorization", "Bearer wrong")],
            ""
        )
        .await
        .0,
        401
    );
    assert_eq!(
        send(
            &locked,
            "GET /rules/a",
            &[("authorization", "bearer right")],
            ""
        )
        .await
        .0,
        200
    );
    assert_eq!(send(&locked, "GET /health", &[], "").await.0, 200);
}

#[test]
fn it_refuses_to_start_off_loopback_without_a_token_or_with_a_bad_setting() {
    let home = tempfile::tempdir().unwrap();
    for (name, value, expected) in [
        ("EVOLVECLAW_HOST", "0.0.0.0", "CLAWLAB_SIDECAR_TOKEN"),
        (
            "EVOLVECLAW_QUALITY_FREQUENCY",
            "0",
            "EVOLVECLAW_QUALITY_FREQUENCY",
        ),
        ("EVOLVECLAW_STRATEGIC_THRESHOLD", "85", "from 0 to 1"),
        (
            "EVOLVECLAW_SYNTHESIS_MODE",
            "fast",
            "efficiency, thoroughness",
        ),
    ] {
        std::fs::write(
            home.path().join(".env"),
            format!("\u{feff}{name}={value}\r\n"),
        )
        .unwrap();
        // The flag makes a server that does start end at once, but also leaves `.env` unread.
        let mut command = clawlab_in(home.path());
        let output = command
            .args(["serve", "--port", "0", "--for-plugin"])
            .env(name, value)
            .output()
            .unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && error.contains(expected),
            "{error}"
        );
    }
    let (code, error) = super::run(home.path(), &["serve", "--port", "0"]);
    assert!(
        code == 2 && error.contains("EVOLVECLAW_SYNTHESIS_MODE"),
        "{error}"
    );
}

#[test]
fn the_plugins_own_sidecar_ends_when_its_owner_does() {
    let home = tempfile::tempdir().unwrap();
    let output = clawlab_in(home.path())
        .args(["serve", "--port", "0", "--for-plugin"])
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert!(output.status.success());
    assert!(output.stdout.starts_with(b"http://127.0.0.1:"));
}

#[tokio::test]
async fn an_ambient_anthropic_key_goes_to_its_own_endpoint_and_configure_cannot_redirect_it() {
    let (own, other) = (Provider::start(obedient), Provider::start(obedient));
    let variables = [
        ("ANTHROPIC_API_KEY", KEY),
        ("ANTHROPIC_BASE_URL", &own.url()),
        ("OPENAI_BASE_URL", &other.url()),
    ];
    let sidecar = Sidecar::start(&variables);
    let choice =
        json!({"provider": "openai", "model": "m", "api_key": "k", "base_url": other.url()});
    assert_eq!(
        sidecar.post("/configure", choice).await["status"],
        "skipped"
    );
    assert_eq!(sidecar.teach("t", "Be brief.").await, "strategic");
    let request = &own.requests()[0];
    assert_eq!(
        (
            request.path.as_str(),
            request.headers["x-api-key"].to_str().unwrap()
        ),
        ("/v1/messages", KEY)
    );
    assert_eq!(other.count(), 0);
}
