//! Signals, a second command, and a project that is moved.

use std::{fs, time::Duration};

use serde_json::json;

use super::{JUDGED, habits, signal, wait};
use crate::support::{
    project::{Project, agreeable, asked, wait_until},
    provider::{Provider, Reply},
};

/// Never answers its second request.
fn hanging() -> Provider {
    let ok = Reply::text("ok");
    Provider::playing([ok.clone(), ok.clone().after(Duration::from_secs(3600)), ok])
}

#[test]
fn a_signal_keeps_what_finished_and_exits_130() {
    for name in ["INT", "TERM"] {
        let provider = hanging();
        let project = Project::probes(&provider, &["a", "b", "c"]);
        let child = project.start("run-eval");
        wait_until(|| provider.count() == 2);
        signal(&child, name);
        let run = wait(child).exits(130).says("run the command again");
        assert_eq!(
            run.column("run_status"),
            json!(["success", "missing", "missing"])
        );
        project.campaign("run-eval").exits(0);
        assert_eq!(asked(&provider, 2), ["b", "c"]);
    }
}

#[test]
fn one_command_writes_at_a_time_and_a_killed_one_leaves_no_lock() {
    let provider = hanging();
    let project = Project::probes(&provider, &["a", "b"]);
    let mut first = project.start("run-eval");
    wait_until(|| {
        provider.count() == 2 && !project.find("outputs", "final_result_1.json").is_empty()
    });
    let holder = format!("another clawlab (process {})", first.id());
    project.campaign("run-eval").exits(3).says(&holder);
    project.run("clean --history").exits(3).says(&holder);
    assert_eq!(
        project.campaign("report").column("score"),
        json!([1.0, null])
    );
    first.kill().unwrap();
    first.wait().unwrap();
    project.campaign("run-eval").exits(0);
}

#[test]
fn commands_that_start_together_pay_for_each_trial_once() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["a", "b", "c"]);
    project.judge();
    let commands = Vec::from_iter((0..4).map(|_| project.start(JUDGED)));
    for run in commands.into_iter().map(wait) {
        if run.code != Some(0) {
            run.exits(3).says("another clawlab");
        }
    }
    let report = project.campaign("report --evaluation-profile e").exits(0);
    assert_eq!(report.column("score"), json!([0.8, 0.8, 0.8]));
    assert_eq!(provider.count(), 6);
}

#[test]
fn a_moved_project_goes_on_learning_where_it_stopped() {
    let provider = Provider::start(habits::answer);
    let mut project = habits::project(&provider);
    let evolve = habits::command("checked");
    project.run(&format!("{evolve} --max-cost 0.012")).exits(3);
    project.rename("else where");
    let evolution = project.run(&evolve).exits(0).json();
    assert_eq!(habits::learned(&evolution), habits::RULES);
    let file = evolution["file"].as_str().unwrap();
    assert!(file.contains("else where") && fs::exists(file).unwrap());

    let unmoved = Provider::start(habits::answer);
    habits::project(&unmoved).run(&evolve).exits(0);
    assert_eq!(provider.count(), unmoved.count());
}

#[test]
fn a_project_that_is_moved_while_it_runs_stops_and_leaves_nothing_at_its_old_place() {
    let (go, gone) = std::sync::mpsc::channel();
    let gone = std::sync::Mutex::new(gone);
    let provider = Provider::start(move |request| {
        if request.index == 1 {
            let () = gone.lock().unwrap().recv().unwrap();
        }
        Reply::text("ok")
    });
    let mut project = Project::probes(&provider, &["a", "b", "c", "d"]);
    let (old, command) = (project.path(""), project.start("run-eval"));
    wait_until(|| {
        provider.count() == 2 && !project.find("outputs", "final_result_1.json").is_empty()
    });
    project.rename("moved");
    go.send(()).unwrap();
    wait(command).exits(3).says("was moved or deleted");
    assert!(!old.exists());

    project.campaign("run-eval").exits(0);
    assert_eq!(asked(&provider, 0), ["a", "b", "b", "c", "d"]);
}
