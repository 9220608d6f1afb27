//! `--max-cost`.

use serde_json::json;

use crate::support::{
    project::{JUDGE, Project, verdict},
    provider::{Provider, Reply},
};

#[test]
fn the_budget_keeps_what_finished_and_a_later_command_does_the_rest() {
    let provider = Provider::playing([Reply::text("ok").cost(0.1)]);
    let project = Project::probes(&provider, &["a", "b", "c", "d", "e"]);
    let run = project
        .campaign("run-eval --max-cost 0.3")
        .exits(3)
        .says("reaches --max-cost 0.3");
    assert_eq!(run.column("score"), json!([1.0, 1.0, 1.0, null, null]));
    assert_eq!(provider.count(), 3);

    // A budget that the last call spends has stopped nothing.
    project.campaign("run-eval --max-cost 0.2").exits(0);
    project.campaign("run-eval --max-cost 0").exits(0);
    assert_eq!(provider.count(), 5);
}

#[test]
fn it_overshoots_by_the_calls_in_flight_at_most_and_keeps_them() {
    let provider = Provider::playing([Reply::text("ok").cost(1.0)]);
    let project = Project::probes(&provider, &["a", "b", "c", "d", "e", "f", "g", "h"]);
    project
        .campaign("run-eval --max-cost 0.5 --jobs 3")
        .exits(3);
    assert!(provider.count() <= 3);
    project.campaign("run-eval").exits(0);
    assert_eq!(provider.count(), 8);
}

#[test]
fn the_judge_draws_on_the_same_budget() {
    let provider = Provider::start(|request| match request.model() {
        JUDGE => verdict(9.0).cost(1.0),
        _ => Reply::text("ok").cost(0.0),
    });
    let project = Project::probes(&provider, &["a", "b", "c"]);
    project.judge();
    project.campaign("run").exits(0);
    let run = project
        .campaign("run-eval --evaluation-profile e --max-cost 1.5")
        .exits(3);
    assert_eq!(run.column("final_score"), json!([9.0, 9.0, null]));
    project.campaign("run-eval --evaluation-profile e").exits(0);
    assert_eq!(provider.count(), 6);
}

#[test]
fn an_unknown_cost_stops_it_until_a_price_is_given() {
    let provider = Provider::playing([Reply::text("ok").cost(None)]);
    let project = Project::probes(&provider, &["a", "b"]);
    for calls in [1, 2] {
        project
            .campaign("run-eval --max-cost 5")
            .exits(3)
            .says("`mock/model` is unknown");
        assert_eq!(provider.count(), calls);
    }
    let prices = "{openrouter: {prices: {mock/model: {input: 10, output: 100}}}}";
    project.write(
        "configs/endpoints.yaml",
        format!("schema_version: 1\nendpoints: {prices}"),
    );
    let run = project.campaign("run-eval --max-cost 5 --rerun").exits(0);
    assert_eq!(run.json()["run_cost_usd"], 0.004);
}

#[test]
fn a_limit_that_is_no_amount_is_refused() {
    let provider = Provider::saying("ok");
    let project = Project::probes(&provider, &["a"]);
    for limit in ["-1", "NaN", "inf", "1,5"] {
        project
            .campaign(&format!("run --max-cost {limit}"))
            .exits(2)
            .says("US dollars");
    }
    assert_eq!(provider.count(), 0);
}
