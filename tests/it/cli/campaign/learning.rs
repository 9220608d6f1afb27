//! How the trials of an arm that learns are ordered and reused.

use std::{
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
    time::Duration,
};

use serde_json::json;

use super::asked;
use crate::support::{
    project::{Project, read_json, wait_until},
    provider::{Provider, Reply},
};

const CASES: [&str; 5] = ["a", "b", "c", "d", "e"];

/// Has one arm, which learns, and answers the agent's requests by their number from 0.
fn learning(
    policy: &str,
    answer: impl Fn(usize) -> Reply + Send + Sync + 'static,
) -> (Provider, Project) {
    let turns = AtomicUsize::new(0);
    let provider = Provider::start(move |request| match request.model() {
        "mock/learner" => Reply::text("{\"update_text\": \"\"}"),
        _ => answer(turns.fetch_add(1, SeqCst)),
    });
    let project = Project::probes(&provider, &CASES);
    let guidelines = "{learn: scope, model: {model_id: l, requested_model: mock/learner}}";
    project.profile(&format!(
        "arms: [{{arm_id: online, guidelines: {guidelines}}}]\nexecution_policy: {policy}"
    ));
    (provider, project)
}

#[test]
fn passes_are_serial_shuffled_and_recorded() {
    let in_flight = AtomicUsize::new(0);
    let (provider, project) = learning("{max_concurrency: 4, run_repetitions: 3}", move |_| {
        let alone = in_flight.fetch_add(1, SeqCst) == 0;
        thread::sleep(Duration::from_millis(5));
        in_flight.fetch_sub(1, SeqCst);
        Reply::text(if alone { "ok" } else { "overlapped" })
    });
    assert_eq!(
        project.campaign("run-eval").exits(0).column("score"),
        json!(vec![1.0; 5])
    );
    let order = asked(&provider, 0);
    let passes: Vec<_> = order.chunks(CASES.len()).collect();
    assert!(
        passes[0] == CASES && passes[1] != CASES && passes[2] != passes[1],
        "{order:?}"
    );
    for (number, pass) in (1..).zip(passes) {
        for (position, case) in pass.iter().enumerate() {
            let input = &project.find(
                "outputs/runs",
                &format!("{case}/run_{number}.fingerprint_input.json"),
            )[0];
            assert_eq!(read_json(input)["trial"]["origin"]["position"], position);
        }
    }

    project.campaign("run-eval").exits(0);
    assert_eq!(asked(&provider, 0), order);
    project.probe("e", "case e again", "ok");
    project.campaign("run-eval").exits(0);
    assert_eq!(
        asked(&provider, 0)[order.len()..],
        order,
        "one edit reruns every pass, in the same order"
    );
}

#[test]
fn a_fault_ends_its_pass_and_only_that_pass_runs_again() {
    let answer = |turn| {
        if turn == 2 {
            Reply::status(400, "no")
        } else {
            Reply::text("ok")
        }
    };
    let (provider, project) = learning("{run_repetitions: 2, stop_on_runner_error: false}", answer);
    let coverage = &project.campaign("run-eval").exits(3).json()["coverage"];
    assert_eq!(
        (&coverage["scored"], &coverage["unfinished"]),
        (&json!(7), &json!(2))
    );
    let before = provider.count();
    project.campaign("run-eval").exits(0);
    assert_eq!(asked(&provider, before), CASES);
}

#[test]
fn the_halves_of_two_passes_are_not_a_pass() {
    let delay = |turn| Duration::from_secs(if turn == 7 { 3600 } else { 0 });
    let (provider, project) = learning("{}", move |turn| Reply::text("ok").after(delay(turn)));
    project.campaign("run-eval").exits(0);
    let mut rerun = project.start("run-eval --rerun");
    wait_until(|| {
        asked(&provider, 0).len() == 8
            && !project
                .find("outputs/history", "final_result_1.json")
                .is_empty()
    });
    rerun.kill().unwrap();
    rerun.wait().unwrap();

    assert_eq!(
        project.campaign("report").exits(3).column("run_status")[4],
        "missing"
    );
    let before = provider.count();
    project.campaign("run-eval").exits(0);
    assert_eq!(asked(&provider, before), CASES);
}
