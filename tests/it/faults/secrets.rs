//! A key that is echoed reaches no file, terminal, judge or rule; evidence stays out of git.

use std::{fs, io::Read, process::Command};

use flate2::read::GzDecoder;
use serde_json::json;

use super::{JUDGED, habits};
use crate::support::{
    project::{CAMPAIGN, JUDGE, Project, Run, agreeable, case_of, verdict_text},
    provider::{KEY, Provider, Reply},
};

/// Makes a campaign write every kind of file that it can, and say all that it can.
pub const EVERY_OUTPUT: &str =
    "--log-level debug --record kept/replies --junit kept/junit.xml --markdown kept/summary.md";

/// Asserts that no `secret` is in `said`, in the reading commands' output, or in the name or
/// the unpacked bytes of any file in `outputs/` or `kept/`.
pub fn assert_nowhere(project: &Project, case: &str, secrets: &[&str], mut said: Vec<String>) {
    for command in ["report", "export --format atif", "export --format csv"] {
        let run = project.run(&format!("{command} {CAMPAIGN} --evaluation-profile e"));
        assert!(!run.stdout.is_empty(), "{run:?}");
        said.extend([run.stdout, run.stderr]);
    }
    said.push(project.run(&format!("show {case} --full")).exits(0).stdout);
    for path in [project.find("outputs", ""), project.find("kept", "")].concat() {
        let mut bytes = fs::read(&path).unwrap();
        if path.extension().is_some_and(|it| it == "gz") {
            let packed = std::mem::take(&mut bytes);
            GzDecoder::new(&*packed).read_to_end(&mut bytes).unwrap();
        }
        said.push(format!("{path:?} {}", String::from_utf8_lossy(&bytes)));
    }
    assert!(said.iter().any(|text| text.contains("[REDACTED]")));
    for text in said {
        for secret in secrets {
            assert!(!text.contains(secret), "{secret} is in {text:.300}");
        }
    }
}

/// What a key that was cut short, or split in two, would leave.
pub fn key_pieces() -> [&'static str; 2] {
    KEY.split_at(KEY.len() / 2).into()
}

#[test]
fn a_key_that_the_provider_echoes_is_nowhere() {
    let shaped = format!("ghp_{}", "x9".repeat(18));
    let echo = format!("{KEY} {shaped}");
    let provider = Provider::start(move |request| {
        if request.model() == JUDGE {
            return Reply::text(verdict_text(8.0).replace("Judged.", &echo));
        }
        let message = json!({"role": "assistant", "content": "ok", "reasoning": echo});
        let choices = json!([{"message": message, "finish_reason": echo}]);
        match &*case_of(request) {
            "reply" => Reply::text(format!("ok {echo}")),
            "call" => Reply::tool(KEY, json!({&echo: echo})),
            "fields" => Reply::raw(
                200,
                json!({"id": echo, "model": echo, "provider": echo, "choices": choices}),
            ),
            "error" => Reply::status(400, &echo),
            "inside" => Reply::raw(200, json!({"error": {"code": 400, "message": echo}})),
            "retried" => Reply::raw(503, format!("<html>{echo}</html>")),
            "garbled" => Reply::raw(200, json!({"choices": echo})),
            // Wherever a long message is cut, one of these has a key across the cut.
            long => Reply::raw(400, "x".repeat(long.len()) + &KEY.repeat(4000)),
        }
    });
    let cases = [
        "reply",
        "call",
        "fields",
        "error",
        "inside",
        "retried",
        "garbled",
        "long",
        "long_and_shifted",
    ];
    let project = Project::probes(&provider, &cases);
    project.profile("execution_policy: {stop_on_runner_error: false}");
    project.judge();
    let run = project.run(&format!("{JUDGED} {CAMPAIGN} {EVERY_OUTPUT}"));
    let Run { stdout, stderr, .. } = run.exits(3).says("[REDACTED]");
    let sent = provider
        .requests()
        .into_iter()
        .map(|it| it.body.to_string());
    let [head, tail] = key_pieces();
    let said = sent.chain([stdout, stderr]).collect();
    assert_nowhere(&project, "reply", &[head, tail, &shaped], said);
}

#[test]
fn a_key_that_the_learner_echoes_is_in_no_rule() {
    for learner in ["checked", "scope"] {
        let provider = Provider::start(|request| {
            let rule = format!("Begin with a wave and {KEY}.");
            match request.model() {
                habits::LEARNER => Reply::text(json!({
                    "rule": rule, "update_text": rule, "rationale": KEY, "confidence": 0.95,
                    "is_duplicate": false, "scope": "strategic", "domain": KEY,
                })),
                _ => Reply::text(format!("done {KEY}")),
            }
        });
        let project = habits::project(&provider);
        let command = habits::command(learner);
        let run = project
            .run(&format!("{command} --rounds 1 --log-level debug"))
            .exits(0);
        let files = project.find("outputs", "").into_iter();
        let stored = files.map(|path| fs::read_to_string(path).unwrap());
        let sent = provider
            .requests()
            .into_iter()
            .map(|it| it.body.to_string());
        assert!(
            provider
                .requests()
                .iter()
                .any(|it| it.model() == habits::LEARNER)
        );
        for text in stored.chain(sent).chain([run.stdout, run.stderr]) {
            assert!(!text.contains(KEY), "{text}");
        }
    }
}

/// The files that `git add --all` would take from `outputs/`.
fn untracked(project: &Project) -> String {
    let mut git = Command::new("sh");
    git.args(["-c", "git init -q && git status --porcelain -uall outputs"]);
    project.enter(&mut git);
    Run::from(git.output().unwrap()).exits(0).stdout
}

#[test]
fn evidence_stays_out_of_git_however_outputs_began() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["a"]);
    let outputs = project.path("outputs");
    project.campaign("run-eval --record replies").exits(0);
    assert_eq!(untracked(&project), "");

    fs::remove_dir_all(&outputs).unwrap();
    project.campaign("run-eval --replay replies").exits(0);
    assert_eq!(untracked(&project), "");

    fs::remove_dir_all(&outputs).unwrap();
    fs::create_dir(&outputs).unwrap();
    project.campaign("run-eval").exits(0);
    assert_eq!(untracked(&project), "");

    // Emptying the file is how a user chooses to commit results, and `init` overrules that.
    project.write("outputs/.gitignore", "");
    project.campaign("run-eval").exits(0);
    assert!(untracked(&project).contains("run_1.json"));
    project.run("init").exits(0);
    assert_eq!(untracked(&project), "");

    let provider = Provider::start(habits::answer);
    let project = habits::project(&provider);
    project.run(&habits::command("scope")).exits(0);
    assert_eq!(untracked(&project), "");
}
