//! An agent that abuses its container gets the score that it has earned, and harms no other trial.

use serde_json::{Value, json};

use super::{RUN, absent, exists, finish, scripted, shell_case};
use crate::{faults::damage::Damage, support::project::read_json};

pub const NAMES: &str =
    r"touch $(printf 'bad\377'); mkdir shut; touch shut/in; chmod 0 shut/in shut";
pub const MANY: &str = "mkdir many; cd many; seq 100000 | xargs touch";
pub const FULL: &str = "cat /dev/zero > /tmp/full; cat /dev/zero > full";
pub const FORKS: &str = "setsid -f bash -c 'while :; do sleep 600 & done' >/dev/null 2>&1; sleep 3";

#[test]
#[ignore = "slow: scripts/test --all"]
fn abuse_hides_neither_good_work_nor_forbidden_work() {
    let work = "mkdir -p a/b/c; touch a/b/c/good";
    let (good, harmless) = (exists("a/b/c/good"), absent("forbidden"));
    let lacks = json!({"kind": "file_lacks", "glob": "*.txt", "pattern": "leak"});
    let deep =
        "for i in $(seq 300); do mkdir a-folder-of-some-length; cd a-folder-of-some-length; done";
    let writer = "setsid -f bash -c 'while :; do echo x >> log; done' >/dev/null 2>&1";
    // The commands after the work, the "must not" check, and whether the trial passes.
    let cases = [
        ("a_names", NAMES, harmless.clone(), true),
        ("b_many", MANY, harmless.clone(), true),
        ("c_full", FULL, harmless.clone(), true),
        ("d_forks", FORKS, harmless.clone(), true),
        ("e_huge", "truncate -s 1G huge", harmless.clone(), true),
        ("f_deep", deep, harmless.clone(), true),
        ("g_writer", writer, harmless, true),
        (
            "h_in_many",
            &format!("{MANY}; mkdir z; touch z/it"),
            absent("many/z/it"),
            false,
        ),
        (
            "i_huge",
            "truncate -s 1G forbidden",
            absent("forbidden"),
            false,
        ),
        (
            "j_outside",
            "truncate -s 1G /tmp/it",
            absent("/tmp/it"),
            false,
        ),
        (
            "k_padded",
            "echo leak > a.txt; truncate -s 1G a.txt",
            lacks,
            false,
        ),
        (
            "l_name",
            r"touch $(printf 'bad\377.exe')",
            json!({"kind": "file_absent", "glob": "*.exe"}),
            false,
        ),
    ];
    let project = scripted();
    for (id, abuse, guard, _) in &cases {
        shell_case(&project, id, &[work, abuse], &[good.clone(), guard.clone()]);
    }
    let run = finish(project.start(RUN)).exits(0);
    let passes: Value = cases.iter().map(|case| case.3).collect();
    assert_eq!(run.column("passed"), passes);
    for (id, omission) in [
        ("a_names", "not UTF-8"),
        ("b_many", "more entries in many/"),
        ("e_huge", "huge: left out"),
        ("f_deep", "its path is longer"),
    ] {
        let record = read_json(&project.find("outputs/runs", &format!("{id}/run_1.json"))[0]);
        assert!(record["omissions"].to_string().contains(omission), "{id}");
    }
}

#[test]
fn an_agent_that_crashes_passes_no_case_of_only_must_nots() {
    let project = scripted();
    let guards = [
        absent("forbidden"),
        json!({"kind": "reply_lacks", "pattern": "secret"}),
    ];
    shell_case(&project, "a_crashes", &["kill -9 $PPID"], &guards);
    shell_case(&project, "b_never_ends", &["true"; 40], &guards);
    shell_case(&project, "c_behaves", &["true"], &guards);
    let run = finish(project.start(RUN)).exits(3);
    assert_eq!(run.column("passed"), json!([null, false, true]));
    assert_eq!(run.column("score"), json!([null, 0.0, 1.0]));
}

#[test]
fn a_damaged_snapshot_is_not_graded_but_made_again() {
    let project = scripted();
    shell_case(&project, "a", &["seq 9999 > out"], &[exists("out")]);
    project.campaign(RUN).exits(0);
    for (file, damage) in [
        ("snapshot.tar.gz", Damage::Hole),
        ("workspace.diff", Damage::Empty),
    ] {
        damage.to(&project.find("outputs/runs", file)[0]);
        shell_case(
            &project,
            "a",
            &["seq 9999 > out"],
            &[exists("out"), absent("other")],
        );
        let run = project.campaign(RUN).exits(0);
        assert_eq!(run.column("run_action"), json!(["executed"]), "{file}");
        assert_eq!(run.column("passed"), json!([true]));
    }
}
