//! Signals, kills and a second command.

use std::{collections::BTreeMap, process::Command, thread, time::Duration};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::{agreeable, asked};
use crate::support::{
    project::{Project, Run, read_json, wait_until},
    provider::{Provider, Reply},
};

/// Never answers its second request.
fn hanging() -> Provider {
    let ok = Reply::text("ok");
    Provider::playing([ok.clone(), ok.clone().after(Duration::from_secs(3600)), ok])
}

#[test]
fn a_signal_keeps_what_finished_and_exits_130() {
    for signal in ["INT", "TERM"] {
        let provider = hanging();
        let project = Project::probes(&provider, &["a", "b", "c"]);
        let child = project.start("run-eval");
        wait_until(|| provider.count() == 2);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        let run = Run::from(child.wait_with_output().unwrap())
            .exits(130)
            .says("run the command again");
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
    project
        .campaign("run-eval")
        .exits(3)
        .says(&format!("another clawlab (process {})", first.id()));
    assert_eq!(
        project.campaign("report").column("score"),
        json!([1.0, null])
    );
    first.kill().unwrap();
    first.wait().unwrap();
    project.campaign("run-eval").exits(0);
}

/// Kills land in storing, archiving, restoring and grading, as the cases flip between two texts.
#[test]
fn kill_9_at_any_moment_loses_no_stored_trial_and_tears_no_file() {
    let ids = Vec::from_iter((0..24).map(|number| format!("c{number:02}")));
    let provider = agreeable();
    let project = Project::probes(&provider, &[]);
    project.profile("execution_policy: {max_concurrency: 3}");
    project.judge();
    let command = "run-eval --evaluation-profile e";
    let edit = |text: &str| {
        ids.iter()
            .for_each(|id| project.probe(id, &format!("case {id} {text}"), "ok"))
    };

    // The run id of every prompt that was ever stored. A second one means that it ran twice.
    let mut stored = BTreeMap::new();
    let mut inspect = || {
        project
            .find("outputs", ".json")
            .iter()
            .for_each(|path| drop(read_json(path)));
        let mut now = BTreeMap::new();
        for record in project
            .find("outputs", "/run_1.json")
            .iter()
            .map(|path| read_json(path))
        {
            let (prompt, id) = (
                record["trace"][0]["content"].to_string(),
                &record["identity"]["run_id"],
            );
            assert_eq!(
                stored.entry(prompt.clone()).or_insert(id.clone()),
                id,
                "{prompt} ran twice"
            );
            now.insert(prompt, id.clone());
        }
        assert_eq!(now, stored, "a stored trial is gone");
        now.len()
    };

    let mut random = ChaCha8Rng::seed_from_u64(9);
    for round in 0..50 {
        edit(&format!("{}", round / 10 * 2 + random.random_range(0..2)));
        let mut child = project.start(command);
        // The lock is taken just before the work, however slow the machine is to start a process.
        let holder = format!("process {}", child.id());
        wait_until(|| {
            std::fs::read_to_string(project.path("outputs/.lock")).is_ok_and(|text| text == holder)
        });
        thread::sleep(Duration::from_micros(random.random_range(0..120_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        inspect();
    }
    for text in ["8", "9"] {
        edit(text);
        assert_eq!(
            project.campaign(command).exits(0).column("score"),
            json!(vec![0.8; ids.len()])
        );
    }
    assert!(inspect() >= 2 * ids.len());
}
