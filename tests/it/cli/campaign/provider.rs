//! What each fault of a provider or judge does to a campaign.

use std::time::Duration;

use serde_json::json;

use super::asked;
use crate::support::{
    project::{JUDGE, Project, case_of, verdict, verdict_text},
    provider::{Provider, Reply},
};

const ONE_BY_ONE: &str = "execution_policy: {max_concurrency: 1, stop_on_runner_error: false}";

fn inside_200(code: u16, message: &str) -> Reply {
    let error = json!({"error": {"code": code, "message": message}});
    Reply::raw(
        200,
        format!(
            "data: {}\n\ndata: {error}\n\n",
            json!({"choices": [{"delta": {"content": "ok"}}]})
        ),
    )
}

#[test]
fn a_lasting_fault_has_no_score_and_a_passing_one_costs_nothing() {
    let provider = Provider::start(|request| match case_of(request).as_str() {
        "a_recovers" => [
            Reply::text("no").cut(),
            inside_200(502, "boom"),
            Reply::text("ok"),
        ][request.index.min(2)]
        .clone(),
        "blank" => Reply::raw(
            200,
            json!({"choices": [{"message": {"content": ""}, "finish_reason": null}]}),
        ),
        "cut" => Reply::text("ok").cut(),
        "error" => inside_200(502, "the upstream fell over"),
        "long" => inside_200(400, "the maximum context length is 8 tokens"),
        _ => Reply::text("ok").stall(),
    });
    let project = Project::probes(&provider, &["a_recovers", "blank", "cut", "error", "long"]);
    let input = "input: {messages: [{role: user, content: case stalls}]}";
    project.case(
        "stalls",
        &format!("runner: {{type: llm_probe, timeout_seconds: 0.2}}\n{input}"),
    );
    project.profile(ONE_BY_ONE);
    let run = project.campaign("run-eval").exits(3);
    assert_eq!(
        run.column("score"),
        json!([1.0, null, null, null, null, null])
    );
    let asked = asked(&provider, 0);
    let attempts = ["a_recovers", "blank", "cut", "error", "long"]
        .map(|case| asked.iter().filter(|id| *id == case).count());
    assert_eq!(attempts, [3, 6, 6, 6, 1]);
    run.says("stalled")
        .says("cut its reply short")
        .says("the upstream fell over")
        .says("maximum context length");
}

#[test]
fn credit_that_runs_out_stops_the_campaign_and_the_next_command_goes_on() {
    let openai = json!({"error": {"message": "No.", "type": "insufficient_quota", "code": "credit_balance_exhausted"}});
    let anthropic = json!({"error": {"type": "rate_limit_error", "message": "No.", "details": {"error_code": "enforced_spend_limit_reached"}}});
    for refusal in [
        Reply::status(402, "Insufficient credits"),
        Reply::status(403, "Budget limit exceeded"),
        inside_200(402, "Insufficient credits"),
        Reply::raw(429, openai),
        Reply::raw(429, anthropic),
    ] {
        let provider = Provider::playing([Reply::text("ok"), refusal, Reply::text("ok")]);
        let project = Project::probes(&provider, &["a", "b", "c"]);
        project.profile(ONE_BY_ONE);
        project.campaign("run-eval").exits(3).says("add credit");
        assert_eq!(asked(&provider, 0), ["a", "b"]);
        let run = project.campaign("run-eval").exits(0);
        assert_eq!(
            run.column("run_action"),
            json!(["reused", "executed", "executed"])
        );
    }
}

#[test]
fn a_judge_without_a_verdict_leaves_no_score_and_is_asked_again_by_the_next_command() {
    const ATTEMPTS: usize = 3;
    let good = verdict_text(8.0);
    for unusable in [
        "About an 8.".to_owned(),
        verdict_text(80.0),
        format!("{good}\n{}", verdict_text(2.0)),
        String::new(),
    ] {
        let provider = Provider::start(move |request| match request.model() {
            JUDGE if request.index <= ATTEMPTS => Reply::text(&unusable),
            JUDGE => verdict(8.0),
            _ => Reply::text("ok"),
        });
        let project = Project::probes(&provider, &["a"]);
        project.judge();
        let command = "run-eval --evaluation-profile e";
        let run = project.campaign(command).exits(3).says("no usable verdict");
        assert_eq!(run.column("score"), json!([null]));
        assert_eq!(
            project.campaign(command).exits(0).column("score"),
            json!([0.8])
        );
        assert_eq!(asked(&provider, 0), ["a"]);
    }
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn a_reply_after_100_s_is_within_a_timeout_of_180_s() {
    let provider = Provider::playing([Reply::text("ok").after(Duration::from_secs(100))]);
    let project = Project::probes(&provider, &["a"]);
    project.profile("runner_defaults: {timeout_seconds: 180}");
    assert_eq!(
        project.campaign("run-eval").exits(0).column("score"),
        json!([1.0])
    );
    assert_eq!(provider.count(), 1);
}
