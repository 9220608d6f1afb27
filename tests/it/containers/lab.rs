//! A project whose cases run in real OpenClaw, on the engine that `scripts/setup` readies.

use std::{ops::Deref, process::Command};

use serde_json::{Value, json};

use crate::support::{
    project::{Project, read_json},
    provider::{Provider, Reply, Request},
};

pub const OLD: &str = "2026.4.15";
pub const NEW: &str = "2026.9.6";

pub struct Lab {
    pub project: Project,
    pub version: &'static str,
}

impl Deref for Lab {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Lab {
    /// Agent `a`, and suite `s` with model `m` at `provider`, one trial at a time.
    pub fn new(provider: &Provider, version: &'static str) -> Self {
        let mut project = Project::new(provider);
        project.use_engine();
        project.suite("[{model_id: m, requested_model: mock/model}]");
        project.write(
            "configs/agents/a/workspace/AGENTS.md",
            "# Agent\n\nBe of use.\n",
        );
        let lab = Self { project, version };
        lab.agent("{}");
        lab.settings("timeout_seconds: 120", "");
        lab
    }

    /// As [`Self::new`], with a model that plays each case's solution.
    pub fn scripted(version: &'static str) -> Self {
        let lab = Self::new(&Provider::saying("unused"), version);
        lab.suite("[{model_id: m, endpoint: scripted}]");
        lab
    }

    pub fn agent(&self, openclaw: &str) {
        let text = format!("schema_version: 1\nagent_id: a\ntitle: A\nopenclaw: {openclaw}\n");
        self.write("configs/agents/a/agent.yaml", text);
    }

    /// Writes the run profile, with more keys under `openclaw` and beside it.
    pub fn settings(&self, openclaw: &str, beside: &str) {
        let base = format!(
            "agent_id: a, image: 'localhost/openclaw:{}', network: none",
            self.version
        );
        let policy = "max_concurrency: 1, stop_on_runner_error: false";
        self.profile(&format!(
            "openclaw: {{{base}, {openclaw}}}\nexecution_policy: {{{policy}}}\n{beside}"
        ));
    }

    /// Writes a case whose solution is `steps` and a reply, which is all that it checks.
    pub fn script(&self, id: &str, prompt: &str, steps: &[Value]) {
        let solution = Value::from([steps, &[json!({"reply": "Done."})]].concat());
        let input = json!({"messages": [{"role": "user", "content": prompt}]});
        let check = "{check_id: replies, declarative: {kind: final_response_present}}";
        self.case(id, &format!("runner: {{type: openclaw}}\ninput: {input}\nsolution: {solution}\ndeterministic_checks: [{check}]"));
    }

    /// The stored first trial of a case, in a campaign with one arm.
    #[track_caller]
    pub fn record(&self, case: &str) -> Value {
        read_json(&self.find("outputs/runs", &format!("/m/{case}/run_1.json"))[0])
    }

    #[track_caller]
    pub fn artifact(&self, case: &str, name: &str) -> Vec<u8> {
        std::fs::read(&self.find("outputs/runs", &format!("/m/{case}/run_1.artifacts/{name}"))[0])
            .unwrap()
    }
}

pub fn tool(name: &str, args: Value) -> Value {
    json!({"tool": name, "args": args})
}

pub fn exec(command: &str) -> Value {
    tool("exec", json!({"command": command}))
}

/// A call of `name`, through `tool_call` where OpenClaw hides it.
pub fn call(request: &Request, name: &str, args: Value) -> Reply {
    match request.tools().contains(&name) {
        true => Reply::tool(name, args),
        false => Reply::tool("tool_call", json!({"id": name, "args": args})),
    }
}

/// One field of each event of a kind.
pub fn events(record: &Value, kind: &str, field: &str) -> Vec<String> {
    let events = record["trace"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|event| event["event_type"] == kind);
    events
        .map(|event| {
            event[field]
                .as_str()
                .map_or_else(|| event[field].to_string(), str::to_owned)
        })
        .collect()
}

/// Which container served a trial.
#[track_caller]
pub fn container(record: &Value) -> &str {
    record["runner_metadata"]["openclaw"]["metadata"]["runtime"]["container"]
        .as_str()
        .unwrap()
}

pub fn docker(arguments: &[&str]) -> String {
    let output = Command::new("docker").args(arguments).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// The ids of the containers that the clawlab process `pid` owns.
pub fn containers_of(pid: u32) -> Vec<String> {
    let filter = format!("label=dev.clawlab.owner={pid}");
    docker(&["ps", "--all", "--quiet", "--filter", &filter])
        .lines()
        .map(str::to_owned)
        .collect()
}

/// Makes a test for each release out of a function of the version.
macro_rules! on_both {
    ($(#[$attribute:meta])* $test:ident) => {
        mod $test {
            #[test]
            $(#[$attribute])*
            fn on_2026_4_15() {
                super::$test(crate::containers::lab::OLD);
            }

            #[test]
            $(#[$attribute])*
            fn on_2026_9_6() {
                super::$test(crate::containers::lab::NEW);
            }
        }
    };
}
pub(crate) use on_both;
