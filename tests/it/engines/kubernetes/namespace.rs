//! A namespace for one test, and a user who has only the role in `deploy/kubernetes.yaml`.

use std::{
    any::Any,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
    sync::RwLock,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{engines::site::variable, support::project::wait_until};

/// A test that disturbs the whole cluster has it to itself.
static CLUSTER: RwLock<()> = RwLock::new(());

pub struct Namespace {
    pub name: String,
    folder: TempDir,
    _turn: Box<dyn Any>,
}

impl Namespace {
    pub fn new() -> Self {
        Self::make(Box::new(CLUSTER.read()))
    }

    pub fn alone() -> Self {
        Self::make(Box::new(CLUSTER.write()))
    }

    fn make(turn: Box<dyn Any>) -> Self {
        // These tests evict, relabel and restart, which must never meet a developer's real cluster.
        assert_eq!(
            variable("KUBECONFIG"),
            "/run/clawlab-cluster/kubeconfig",
            "run scripts/test --engines"
        );
        let name = format!("test-{}", &uuid::Uuid::new_v4().simple().to_string()[..8]);
        let namespace = Self {
            name,
            folder: TempDir::new().unwrap(),
            _turn: turn,
        };
        namespace.kubectl(&format!("create namespace {}", namespace.name));
        namespace.enforce("baseline");
        namespace.feed(
            "apply -f -",
            include_str!("../../../../deploy/kubernetes.yaml"),
        );

        let mut config = namespace.json("config view --flatten");
        config["users"][0]["user"] =
            json!({"token": namespace.kubectl("create token clawlab").trim()});
        config["contexts"][0]["context"]["namespace"] = json!(namespace.name);
        std::fs::write(namespace.kubeconfig(), config.to_string()).unwrap();
        namespace
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    /// Sets the Pod Security level.
    pub fn enforce(&self, level: &str) {
        self.kubectl(&format!(
            "label --overwrite namespace {} pod-security.kubernetes.io/enforce={level}",
            self.name
        ));
    }

    pub fn quota(&self, hard: &str) {
        self.kubectl(&format!("create quota q --hard {hard}"));
        wait_until(|| self.json("get quota q")["status"]["used"].is_object());
    }

    /// As the administrator, with the arguments split at spaces.
    #[track_caller]
    pub fn kubectl(&self, arguments: &str) -> String {
        self.feed(arguments, "")
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("{arguments} -o json"))).unwrap()
    }

    #[track_caller]
    pub fn feed(&self, arguments: &str, input: &str) -> String {
        let mut kubectl = self
            .command(arguments)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        kubectl
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = kubectl.wait_with_output().unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new("kubectl");
        command
            .args(["--namespace", &self.name])
            .args(arguments.split(' '));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        drop(
            self.command(&format!("delete namespace {} --wait=false", self.name))
                .output(),
        );
    }
}
