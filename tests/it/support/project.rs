//! A project in a temporary folder, and the real binary run inside it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::provider::{Provider, Reply, Request};

/// Chooses the files that [`Project::probes`] writes.
pub const CAMPAIGN: &str = "--suite s --run-profile p";
/// The model that [`Project::judge`] names.
pub const JUDGE: &str = "mock/judge";

pub struct Project {
    folder: TempDir,
    root: PathBuf,
    env: Vec<(String, String)>,
}

impl Project {
    /// An empty project whose model calls go to `provider`, and which finds no engine.
    pub fn new(provider: &Provider) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("my projéct");
        fs::create_dir(&root).unwrap();
        let no_engine = format!("unix://{}/no-engine.sock", folder.path().display());
        let mut project = Self {
            folder,
            root,
            env: Vec::new(),
        };
        project.set("DOCKER_HOST", &no_engine);
        project.set("PATH", &std::env::var("PATH").unwrap());
        provider
            .env()
            .iter()
            .for_each(|(name, value)| project.set(name, value));
        project
    }

    /// A project with suite `s`, model `m`, run profile `p` (one trial at a time) and these cases.
    /// Each asks `case ID`, and passes if the reply holds `ok`.
    pub fn probes(provider: &Provider, cases: &[&str]) -> Self {
        let project = Self::new(provider);
        project.suite("[{model_id: m, requested_model: mock/model}]");
        project.profile("execution_policy: {max_concurrency: 1}");
        cases
            .iter()
            .for_each(|id| project.probe(id, &format!("case {id}"), "ok"));
        project
    }

    /// Writes suite `s`, which selects every case of the project.
    pub fn suite(&self, models: &str) {
        let text = format!("schema_version: 1\nsuite_id: s\ntitle: S\nmodels: {models}\n");
        self.write("configs/suites/s.yaml", text);
    }

    /// Writes run profile `p` with these keys.
    pub fn profile(&self, keys: &str) {
        let text = format!("schema_version: 1\nrun_profile_id: p\ntitle: P\n{keys}\n");
        self.write("configs/run_profiles/p.yaml", text);
    }

    /// Writes a case with these keys.
    pub fn case(&self, id: &str, keys: &str) {
        let text = format!("schema_version: 1\ncase_id: {id}\ntitle: Case {id}\n{keys}\n");
        self.write(&format!("configs/cases/{id}/test.yaml"), text);
    }

    /// Writes an `llm_probe` case whose check `says` looks for `pattern` in the reply.
    pub fn probe(&self, id: &str, prompt: &str, pattern: &str) {
        let check = format!(
            "{{check_id: says, declarative: {{kind: reply_matches, pattern: '{pattern}'}}}}"
        );
        let input = format!("{{messages: [{{role: user, content: '{prompt}'}}]}}");
        self.case(
            id,
            &format!(
                "runner: {{type: llm_probe}}\ninput: {input}\ndeterministic_checks: [{check}]"
            ),
        );
    }

    /// Writes evaluation profile `e`, with one run of the model [`JUDGE`].
    pub fn judge(&self) {
        let judges = format!("judges: [{{judge_id: j, type: llm_probe, model: {JUDGE}}}]");
        let runs = "judge_runs: [{judge_run_id: r, judge_id: j}]\njudge_system_prompt: Judge it.";
        let text =
            format!("schema_version: 1\nevaluation_profile_id: e\ntitle: E\n{judges}\n{runs}\n");
        self.write("configs/evaluation_profiles/e.yaml", text);
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.unset(name);
        self.env.push((name.to_owned(), value.to_owned()));
    }

    /// Lets the binary find the engine that the tests were started with.
    pub fn use_engine(&mut self) {
        match std::env::var("DOCKER_HOST") {
            Ok(host) => self.set("DOCKER_HOST", &host),
            Err(_) => self.unset("DOCKER_HOST"),
        }
        // The tests share OpenClaw's compile caches, and leave the user's alone.
        self.set("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    }

    pub fn unset(&mut self, name: &str) {
        self.env.retain(|(other, _)| other != name);
    }

    /// Moves the project to a folder of another name.
    pub fn rename(&mut self, name: &str) {
        let root = self.folder.path().canonicalize().unwrap().join(name);
        fs::rename(&self.root, &root).unwrap();
        self.root = root;
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// The files below `folder` whose paths end with `ending`, in order.
    pub fn find(&self, folder: &str, ending: &str) -> Vec<PathBuf> {
        let entries = WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.into_path());
        files
            .filter(|path| path.to_str().unwrap().ends_with(ending))
            .collect()
    }

    /// The binary with these arguments, split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clawlab"));
        self.enter(command.args(arguments.split_whitespace()));
        command
    }

    /// Makes `command` run in the project, with only its variables.
    pub fn enter(&self, command: &mut Command) {
        command.current_dir(&self.root);
        command.env_clear().envs(self.env.iter().cloned());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a command such as `run-eval --rerun` on [`CAMPAIGN`], for its JSON.
    pub fn campaign(&self, arguments: &str) -> Run {
        self.start(arguments).wait_with_output().unwrap().into()
    }

    /// As [`Self::campaign`], without waiting for it.
    pub fn start(&self, arguments: &str) -> Child {
        self.command(&format!("{arguments} {CAMPAIGN} --output json --no-chart"))
            .spawn()
            .unwrap()
    }
}

/// A failed test leaves its project behind, to be looked at.
impl Drop for Project {
    fn drop(&mut self) {
        if thread::panicking() {
            self.folder.disable_cleanup(true);
            eprintln!("the project is kept in {}", self.root.display());
        }
    }
}

/// A command that has ended.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stderr, self.stdout);
        self
    }

    /// Asserts that stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in:\n{}",
            self.stderr
        );
        self
    }

    /// Asserts that stdout holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no `{text}` in:\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// One field of each of `case_results`.
    #[track_caller]
    pub fn column(&self, field: &str) -> Value {
        let summary = self.json();
        summary["case_results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[field].clone())
            .collect()
    }
}

#[track_caller]
pub fn read_json(path: &Path) -> Value {
    let bytes = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_slice(&bytes).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A judge's reply with `score` throughout.
pub fn verdict(score: f64) -> Reply {
    Reply::text(verdict_text(score))
}

pub fn verdict_text(score: f64) -> String {
    let part = serde_json::json!({"evidence": ["seen"], "score": score});
    let names = [
        "task",
        "process",
        "autonomy",
        "closeness",
        "efficiency",
        "spark",
    ];
    let dimensions: Value = names.into_iter().map(|name| (name, part.clone())).collect();
    serde_json::json!({"summary": "Judged.", "dimensions": dimensions, "overall": part}).to_string()
}

/// The id in a request that a case of [`Project::probes`] made.
pub fn case_of(request: &Request) -> String {
    let text = request.text();
    let (_, rest) = text.rsplit_once("case ").unwrap_or_default();
    rest.split_whitespace()
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// Waits until `condition` holds. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(1));
    }
}

/// Passes every case, and judges each an 8.
pub fn agreeable() -> Provider {
    Provider::start(|request| match request.model() {
        JUDGE => verdict(8.0),
        _ => Reply::text("ok"),
    })
}

/// The cases that were put to the model under test, in order, from request `since` on.
pub fn asked(provider: &Provider, since: usize) -> Vec<String> {
    let requests = provider.requests();
    requests[since..]
        .iter()
        .filter(|request| request.model() == "mock/model")
        .map(case_of)
        .collect()
}
