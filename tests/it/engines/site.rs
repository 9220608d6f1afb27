//! An engine under test: how the binary is pointed at it, and how a test looks behind its back.

use std::{
    process::{Child, Command},
    sync::{Mutex, mpsc},
};

use super::kubernetes::Namespace;
use crate::{
    containers::lab::docker,
    support::{
        project::{Project, Run, wait_until},
        provider::{Provider, Reply},
    },
};

pub const IMAGE: &str = "localhost/openclaw:2026.9.6";

pub struct Site {
    /// The value of `--engine`.
    pub engine: &'static str,
    env: Vec<(String, String)>,
    namespace: Option<Namespace>,
}

#[track_caller]
pub fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run scripts/test --engines"))
}

impl Site {
    /// The binary gets these variables, and no other way to an engine.
    pub fn new<V: ToString>(
        engine: &'static str,
        env: impl IntoIterator<Item = (&'static str, V)>,
    ) -> Self {
        let env = env
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value.to_string()));
        Self {
            engine,
            env: env.collect(),
            namespace: None,
        }
    }

    pub fn docker() -> Self {
        Self::new(
            "docker",
            std::env::var("DOCKER_HOST").map(|host| ("DOCKER_HOST", host)),
        )
    }

    pub fn podman() -> Self {
        Self::new("podman", [("CONTAINER_HOST", variable("CONTAINER_HOST"))])
    }

    pub fn kubernetes() -> Self {
        Self::within(Namespace::new())
    }

    pub fn within(namespace: Namespace) -> Self {
        let site = Self::new(
            "kubernetes",
            [("KUBECONFIG", namespace.kubeconfig().display())],
        );
        Self {
            namespace: Some(namespace),
            ..site
        }
    }

    pub fn namespace(&self) -> &Namespace {
        self.namespace.as_ref().unwrap()
    }

    pub fn serve(&self, project: &mut Project) {
        project.use_engine();
        project.unset("DOCKER_HOST");
        self.env
            .iter()
            .for_each(|(name, value)| project.set(name, value));
    }

    /// A project whose cases have a shell in a container, and pass if the reply holds `ok`.
    pub fn shells(&self, provider: &Provider, cases: &[&str]) -> Project {
        let mut project = Project::probes(provider, &[]);
        self.serve(&mut project);
        for id in cases {
            let check = "{check_id: says, declarative: {kind: reply_matches, pattern: ok}}";
            shell_case(&project, id, "", check);
        }
        project
    }

    pub fn start(&self, project: &Project, arguments: &str) -> Child {
        project.start(&format!(
            "{arguments} --engine {} --image {IMAGE} --network none",
            self.engine
        ))
    }

    /// Waits for the command, which must leave no container.
    #[track_caller]
    pub fn finish(&self, command: Child) -> Run {
        let pid = command.id();
        let run: Run = command.wait_with_output().unwrap().into();
        assert_eq!(self.containers(pid, false), [""; 0], "{run:?}");
        run
    }

    #[track_caller]
    pub fn run(&self, project: &Project) -> Run {
        self.finish(self.start(project, "run-eval"))
    }

    /// The names of the containers of the clawlab process `pid`.
    pub fn containers(&self, pid: u32, only_running: bool) -> Vec<String> {
        let label = format!("dev.clawlab.owner={pid}");
        let names = match &self.namespace {
            Some(namespace) => {
                let phase = if only_running {
                    "status.phase=Running"
                } else {
                    ""
                };
                namespace.kubectl(&format!(
                    "get pods -o name -l {label} --field-selector={phase}"
                ))
            }
            None => {
                let (all, filter) = (format!("--all={}", !only_running), format!("label={label}"));
                self.docker_cli(&["ps", &all, "--quiet", "--filter", &filter])
            }
        };
        names.lines().map(str::to_owned).collect()
    }

    /// Removes a container as its engine's administrator would.
    pub fn remove(&self, container: &str) {
        match &self.namespace {
            Some(namespace) => namespace.kubectl(&format!("delete {container} --wait=false")),
            None => self.docker_cli(&["kill", container]),
        };
    }

    /// A remote Docker under test is the local one, reached another way.
    pub fn docker_cli(&self, arguments: &[&str]) -> String {
        match self.engine {
            "podman" => docker(&[&["--host", &variable("CONTAINER_HOST")], arguments].concat()),
            _ => docker(arguments),
        }
    }

    /// A campaign of one trial, which has written a file and waits on the model until it is
    /// told to go on. A second try passes, if it starts in a clean container.
    pub fn stuck(&self, profile: &str) -> Stuck {
        let (go_on, told) = mpsc::channel();
        let told = Mutex::new(told);
        let provider = Provider::start(move |request| match request.tool_results().first() {
            None => shell("echo x >> tries; wc -l < tries"),
            Some(_) if request.index == 1 => {
                let _ = told.lock().unwrap().recv();
                shell("true")
            }
            Some(result) => Reply::text(if result.contains(r#""1\n""#) {
                "ok"
            } else {
                "Unclean."
            }),
        });
        let project = self.shells(&provider, &["a"]);
        project.profile(profile);
        let command = self.start(&project, "run-eval");
        wait_until(|| provider.count() == 2);
        let container = self.containers(command.id(), true).remove(0);
        Stuck {
            go_on,
            provider,
            project,
            command,
            container,
        }
    }
}

pub struct Stuck {
    go_on: mpsc::Sender<()>,
    pub provider: Provider,
    pub project: Project,
    pub command: Child,
    pub container: String,
}

impl Stuck {
    /// The trial must find its container gone for `reason`, start over, and pass.
    #[track_caller]
    pub fn recovers(self, site: &Site, reason: &str) {
        self.go_on.send(()).unwrap();
        let run = site
            .finish(self.command)
            .exits(0)
            .says("`a` starts over")
            .says(reason);
        assert_eq!(run.column("score"), serde_json::json!([1.0]));
        assert_eq!(self.provider.count(), 4);
    }

    pub fn signal(&self, name: &str) {
        let pid = self.command.id().to_string();
        assert!(
            Command::new("kill")
                .args([name, &pid])
                .status()
                .unwrap()
                .success()
        );
    }
}

pub fn shell_case(project: &Project, id: &str, input: &str, checks: &str) {
    let input = format!(
        "messages: [{{role: user, content: case {id}}}], context: {{llm_probe: {{tools: [exec_shell]}}}}, {input}"
    );
    project.case(id, &format!("runner: {{type: llm_probe, max_turns: 20}}\ninput: {{{input}}}\ndeterministic_checks: [{checks}]"));
}

pub fn shell(command: &str) -> Reply {
    Reply::tool("exec_shell", serde_json::json!({"command": command}))
}
