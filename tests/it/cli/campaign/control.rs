//! Order, concurrency, faults and what stops a campaign.

use std::{
    sync::{
        Arc, Barrier,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use serde_json::json;

use super::{RULES, TWO_ARMS, agreeable, asked};
use crate::support::{
    project::{JUDGE, Project, case_of, verdict, wait_until},
    provider::{Provider, Reply},
};

/// Answers case `b` with `fault` until the flag is set.
fn failing_b(fault: Reply) -> (Provider, Arc<AtomicBool>) {
    let healed = Arc::new(AtomicBool::new(false));
    let flag = healed.clone();
    let provider = Provider::start(move |request| match &*case_of(request) {
        "b" if !flag.load(SeqCst) => fault.clone(),
        _ => Reply::text("ok"),
    });
    (provider, healed)
}

#[test]
fn models_take_turns_and_arms_are_interleaved_in_the_order_of_the_cases() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["b", "a"]);
    project.suite("[{model_id: z, requested_model: z}, {model_id: y, requested_model: y}]");
    project.write(RULES, "- Be brief.");
    project.profile(TWO_ARMS);
    project.campaign("run-eval --jobs 1").exits(0);
    let order = provider.requests().into_iter().map(|request| {
        let arm = if request.text().contains("Be brief.") {
            "+"
        } else {
            ""
        };
        format!("{}{}{arm}", request.model(), case_of(&request))
    });
    assert_eq!(
        Vec::from_iter(order),
        ["za", "za+", "zb", "zb+", "ya", "ya+", "yb", "yb+"]
    );
}

#[test]
fn as_many_trials_run_at_once_as_the_profile_or_the_flag_says() {
    for (flag, jobs) in [("", 3), ("--jobs 2", 2)] {
        let (now, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
        let (together, peak) = (Barrier::new(jobs), most.clone());
        let provider = Provider::start(move |_| {
            peak.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
            together.wait();
            now.fetch_sub(1, SeqCst);
            Reply::text("ok")
        });
        let project = Project::probes(&provider, &["a", "b", "c", "d", "e", "f"]);
        project.profile("execution_policy: {max_concurrency: 3}");
        project.campaign(&format!("run-eval {flag}")).exits(0);
        assert_eq!(most.load(SeqCst), jobs);
    }
}

#[test]
fn a_slow_judge_does_not_hold_up_the_runs() {
    let runs = AtomicUsize::new(0);
    let provider = Provider::start(move |request| match request.model() {
        JUDGE => {
            wait_until(|| runs.load(SeqCst) == 3);
            verdict(8.0)
        }
        _ => Reply::text(format!("ok {}", runs.fetch_add(1, SeqCst))),
    });
    let project = Project::probes(&provider, &["a", "b", "c"]);
    project.judge();
    project.campaign("run-eval --evaluation-profile e").exits(0);
}

#[test]
fn a_fault_is_unscored_and_only_it_is_tried_again() {
    for status in [429, 500] {
        let (provider, healed) = failing_b(Reply::status(status, "busy"));
        let project = Project::probes(&provider, &["a", "b", "c"]);
        project.profile("execution_policy: {stop_on_runner_error: false}");
        for command in ["run-eval", "report"] {
            let run = project.campaign(command).exits(3);
            assert_eq!(run.column("score"), json!([1.0, null, 1.0]));
            assert_eq!(run.column("run_status")[1], "provider_error");
            assert_eq!(run.json()["coverage"]["faulted"], 1);
        }
        let before = provider.count();
        healed.store(true, SeqCst);
        assert_eq!(
            project.campaign("run-eval").exits(0).column("score"),
            json!([1.0, 1.0, 1.0])
        );
        assert_eq!(asked(&provider, before), ["b"]);
    }
}

#[test]
fn the_agents_own_failure_scores_0_is_kept_and_stops_nothing() {
    let (provider, healed) = failing_b(Reply::text(""));
    let project = Project::probes(&provider, &["a", "b", "c"]);
    project.probe("a", "case a", "never");
    project.profile("execution_policy: {max_concurrency: 1, fail_fast: true}");
    assert_eq!(
        project.campaign("run-eval").exits(0).column("score"),
        json!([0.0, 0.0, 1.0])
    );
    healed.store(true, SeqCst);
    assert_eq!(
        project.campaign("run-eval").exits(0).column("score"),
        json!([0.0, 0.0, 1.0])
    );
}

#[test]
fn a_runner_fault_stops_the_campaign_but_cannot_block_it_for_good() {
    let (provider, _) = failing_b(Reply::status(400, "no"));
    let project = Project::probes(&provider, &["a", "b", "c"]);
    let run = project
        .campaign("run-eval")
        .exits(3)
        .says("stop_on_runner_error: false");
    assert_eq!(
        run.column("run_status"),
        json!(["success", "provider_error", "missing"])
    );
    project.campaign("run-eval").exits(3);
    assert_eq!(asked(&provider, 0), ["a", "b", "c", "b"]);
}

#[test]
fn a_case_too_large_for_the_model_stops_no_other() {
    let (provider, _) = failing_b(Reply::status(400, "maximum context length exceeded"));
    let project = Project::probes(&provider, &["a", "b", "c"]);
    project.profile("execution_policy: {max_concurrency: 1, fail_fast: true}");
    let run = project.campaign("run-eval").exits(3).says("context length");
    assert_eq!(run.column("score"), json!([1.0, null, 1.0]));
}

#[test]
fn only_fail_fast_stops_at_a_judges_fault() {
    for (fail_fast, graded) in [(true, 1), (false, 3)] {
        let provider = Provider::start(|request| match request.model() {
            JUDGE => Reply::text("No verdict."),
            _ => Reply::text("ok"),
        });
        let project = Project::probes(&provider, &["a", "b", "c"]);
        project.profile(&format!(
            "execution_policy: {{max_concurrency: 1, fail_fast: {fail_fast}}}"
        ));
        project.judge();
        project.campaign("run").exits(0);
        let run = project.campaign("eval --evaluation-profile e").exits(3);
        assert_eq!(run.json()["coverage"]["faulted"], graded);
    }
}

#[test]
fn a_refused_key_stops_everything_at_once() {
    let provider = Provider::playing([
        Reply::text("ok").after(Duration::from_secs(3600)),
        Reply::status(401, "who?"),
    ]);
    let project = Project::probes(&provider, &["a", "b", "c", "d"]);
    project.profile("execution_policy: {max_concurrency: 2, stop_on_runner_error: false}");
    project
        .campaign("run-eval")
        .exits(3)
        .says("check the key in OPENROUTER_API_KEY");
    assert_eq!(provider.count(), 2);
}

#[test]
fn what_is_lacking_is_named_before_money_is_spent() {
    let provider = agreeable();
    let mut project = Project::probes(&provider, &["a"]);
    let endpoint = format!(
        "{{api: openai, url: '{}', key_variable: JUDGE_KEY}}",
        provider.url()
    );
    project.write(
        "configs/endpoints.yaml",
        format!("schema_version: 1\nendpoints: {{other: {endpoint}}}"),
    );
    project.judge();
    let profile =
        std::fs::read_to_string(project.path("configs/evaluation_profiles/e.yaml")).unwrap();
    project.write(
        "configs/evaluation_profiles/e.yaml",
        profile.replace("model:", "endpoint: other, model:"),
    );
    project
        .campaign("run-eval --evaluation-profile e")
        .exits(2)
        .says("JUDGE_KEY is not set");

    project.case(
        "z",
        "runner: {type: openclaw}\ninput: {messages: [{role: user, content: hi}]}",
    );
    project.profile("openclaw: {agent_id: basic_agent, image: localhost/none, timeout_seconds: 9, network: none}");
    project
        .campaign("run-eval")
        .exits(3)
        .says("no container engine answers");

    project.unset("OPENROUTER_API_KEY");
    project
        .campaign("run-eval")
        .exits(2)
        .says("OPENROUTER_API_KEY is not set");
    assert_eq!(provider.count(), 0);
}

#[test]
fn a_broken_file_stops_only_the_campaigns_that_select_it() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["a"]);
    project.write("configs/suites/other.yaml", "suite_id: [");
    project.campaign("run").exits(0);
    project.profile("execution_polcy: {}");
    let run = project
        .campaign("run-eval")
        .exits(2)
        .says("p.yaml:4")
        .says("execution_policy");
    assert_eq!((run.stdout.as_str(), provider.count()), ("", 1));
}

#[test]
fn only_the_named_cases_run() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["a", "b", "c"]);
    assert_eq!(
        project
            .campaign("run-eval --case c --case a")
            .exits(0)
            .column("case_id"),
        json!(["a", "c"])
    );
    project.campaign("run-eval").exits(0);
    assert_eq!(asked(&provider, 0), ["a", "c", "b"]);
}

#[test]
fn progress_goes_to_stderr_unless_the_log_level_forbids_it() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["a", "b"]);
    project
        .campaign("run-eval")
        .exits(0)
        .says("Passed [2/2]")
        .says("spent $0.002");
    assert_eq!(
        project
            .campaign("--log-level ERROR run-eval --rerun")
            .exits(0)
            .stderr,
        ""
    );
}
