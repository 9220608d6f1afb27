//! A cluster that is full makes a campaign wait, and one that can never hold a pod says so.

use std::time::Duration;

use serde_json::json;

use crate::{
    containers::lab::{Lab, NEW},
    engines::site::Site,
    support::{
        project::wait_until,
        provider::{Provider, Reply},
    },
};

#[test]
#[ignore = "scripts/test --engines"]
fn trials_take_turns_under_a_full_quota() {
    let site = Site::kubernetes();
    site.namespace().quota("requests.memory=2Gi");
    let provider = Provider::saying("ok");
    let project = site.shells(&provider, &["a", "b", "c"]);
    let run = site.finish(site.start(&project, "run-eval --jobs 3"));
    assert_eq!(
        run.exits(0).says("quota is full").column("score"),
        json!([1.0, 1.0, 1.0])
    );
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_quota_that_cannot_hold_one_pod_is_an_error() {
    let site = Site::kubernetes();
    site.namespace().quota("limits.memory=4Gi");
    let project = site.shells(&Provider::saying("unused"), &["a"]);
    site.run(&project)
        .exits(3)
        .says("limited: limits.memory=4Gi")
        .says("too small for one pod");
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_pod_waits_for_a_node_but_not_for_ever() {
    let site = Site::kubernetes();
    let provider = Provider::saying("ok");
    let (project, namespace) = (site.shells(&provider, &["a"]), site.namespace());
    let selector = format!("node_selector: {{{}: new}}", namespace.name);
    project.profile(&format!(
        "kubernetes: {{{selector}, start_timeout_seconds: 2}}"
    ));
    site.run(&project)
        .exits(3)
        .says("not running after 2s")
        .says("didn't match Pod's node affinity/selector");

    // As when an autoscaler adds one. The first pod only looks for the image, and does not wait.
    project.profile(&format!("kubernetes: {{{selector}}}"));
    let command = site.start(&project, "run-eval");
    let pods = || namespace.json("get pods")["items"].to_string();
    wait_until(|| {
        Some(pods()).is_some_and(|it| it.contains("Unschedulable") && it.contains("IfNotPresent"))
    });
    namespace.kubectl(&format!("label node clawlab {}=new", namespace.name));
    assert_eq!(site.finish(command).exits(0).column("score"), json!([1.0]));
}

/// Room for one pod is enough for two arms of real OpenClaw and for the checks' containers, even
/// if a pod is deleted in the middle of a turn.
#[test]
#[ignore = "scripts/test --engines"]
fn two_arms_and_their_grading_share_one_pod_and_a_deletion_loses_nothing() {
    let site = Site::kubernetes();
    site.namespace().quota("pods=1");
    let provider = Provider::playing([
        Reply::text("Late.").after(Duration::from_secs(3600)),
        Reply::text("Done."),
    ]);
    let mut lab = Lab::new(&provider, NEW);
    site.serve(&mut lab.project);
    lab.settings(
        "timeout_seconds: 300",
        "arms: [{arm_id: one}, {arm_id: two}]",
    );
    for id in ["a", "b"] {
        let check = "{check_id: runs, declarative: {kind: command, run: 'test -f AGENTS.md'}}";
        let input = "{messages: [{role: user, content: Go.}]}";
        lab.case(
            id,
            &format!("runner: {{type: openclaw}}\ninput: {input}\ndeterministic_checks: [{check}]"),
        );
    }
    let command = site.start(&lab, "run-eval --jobs 2");
    wait_until(|| provider.count() == 1);
    site.remove(&site.containers(command.id(), true)[0]);
    let run = site
        .finish(command)
        .exits(0)
        .says("starts over, since the container ended: its pod was deleted");
    assert_eq!(
        (run.column("score"), provider.count()),
        (json!(vec![1.0; 4]), 5)
    );
}
