//! Loads small projects from disk.

mod agents;
mod cases;
mod profiles;
mod suites;

use std::{fs, path::Path};

use tempfile::TempDir;

use super::{Case, Env, Problem, Project, Request, Selection};

/// A project with the suite `s`, which selects every case, and the case `a`.
struct Sample(TempDir);

impl Sample {
    fn new() -> Self {
        let sample = Self(tempfile::Builder::new().prefix("año 1 ").tempdir().unwrap());
        sample.suite("").case("a", ASK);
        sample
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn file(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Writes a file whose `rest` starts on line 4.
    fn titled(&self, path: &str, kind: &str, id: &str, rest: &str) -> &Self {
        self.file(
            path,
            format!("schema_version: 1\n{kind}_id: {id}\ntitle: T\n{rest}"),
        )
    }

    fn suite(&self, rest: &str) -> &Self {
        self.titled(
            "configs/suites/s.yaml",
            "suite",
            "s",
            &format!("models: [{{model_id: m}}]\n{rest}"),
        )
    }

    fn models(&self, models: &str) -> &Self {
        self.titled(
            "configs/suites/s.yaml",
            "suite",
            "s",
            &format!("models: {models}"),
        )
    }

    fn case(&self, id: &str, rest: &str) -> &Self {
        self.titled(&format!("configs/cases/{id}/test.yaml"), "case", id, rest)
    }

    /// Makes `a` an OpenClaw case whose `rest` starts on line 5.
    fn a(&self, rest: &str) -> &Self {
        self.case("a", &format!("runner: {{type: openclaw}}\n{rest}"))
    }

    fn profile(&self, rest: &str) -> &Self {
        self.titled(
            "configs/run_profiles/default.yaml",
            "run_profile",
            "p",
            rest,
        )
    }

    fn evaluation(&self, rest: &str) -> &Self {
        self.titled(
            "configs/evaluation_profiles/e.yaml",
            "evaluation_profile",
            "e",
            rest,
        )
    }

    fn agent(&self, id: &str, rest: &str) -> &Self {
        self.file(
            &format!("configs/agents/{id}/workspace/AGENTS.md"),
            "Be brief.",
        );
        self.titled(
            &format!("configs/agents/{id}/agent.yaml"),
            "agent",
            id,
            rest,
        )
    }

    fn project(&self) -> Project {
        Project::open(self.root()).unwrap().with_env(Env::default())
    }

    fn request(&self) -> Request<'static> {
        let judged = self
            .root()
            .join("configs/evaluation_profiles/e.yaml")
            .exists();
        Request {
            suite: "s",
            evaluation_profile: judged.then_some("e"),
            ..Request::default()
        }
    }

    fn select(&self) -> Selection {
        self.project()
            .select(&self.request())
            .unwrap_or_else(|error| panic!("{error}"))
    }

    fn first_case(&self) -> Case {
        Case::clone(&self.select().cases[0].case)
    }

    fn case_ids(&self) -> Vec<String> {
        self.select()
            .cases
            .iter()
            .map(|selected| selected.case.id.to_string())
            .collect()
    }

    #[track_caller]
    fn assert_errors(&self, expected: &[&str]) {
        assert_problems(
            &self.project().select(&self.request()).unwrap_err().problems,
            expected,
        );
    }

    #[track_caller]
    fn assert_warnings(&self, expected: &[&str]) {
        assert_problems(&self.select().warnings, expected);
    }
}

const ASK: &str = "runner: {type: openclaw}\ninput: {messages: [{role: user, content: Hello}]}\n";
const PROBE: &str =
    "runner: {type: llm_probe}\ninput: {messages: [{role: user, content: Hello}]}\n";
const OPENCLAW: &str = "openclaw: {agent_id: basic_agent, image: i, timeout_seconds: 5}\n";

/// Each problem holds the parts of its pattern, which ` … ` separates.
#[track_caller]
fn assert_problems(problems: &[Problem], expected: &[&str]) {
    let shown: Vec<_> = problems.iter().map(Problem::to_string).collect();
    let fits =
        |(shown, pattern): (&String, &&str)| pattern.split(" … ").all(|part| shown.contains(part));
    assert!(
        shown.len() == expected.len() && shown.iter().zip(expected).all(fits),
        "{}",
        shown.join("\n")
    );
}
