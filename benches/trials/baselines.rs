//! The two other sides, run with the `docker` command and none of clawlab's runner.

use std::{fs, os::unix::fs::PermissionsExt, process::Command, time::Instant};

use serde_json::Value;
use tempfile::TempDir;
use tokio::net::{TcpStream, UnixListener};

use crate::model::Model;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const MESSAGE: &str = "[1] user\nWrite the date to report.md.";

/// The seconds that pae's two commands take for one trial, each in a new container.
pub fn pae_sequence(version: &str, config: &Value, model: &Model) -> f64 {
    let stage = Stage::new(version, config, model);
    let session = uuid::Uuid::new_v4().to_string();
    let began = Instant::now();
    stage.run(&["openclaw", "config", "validate", "--json"]);
    let turn = [
        "agent",
        "--local",
        "--json",
        "--agent",
        "basic_agent",
        "--session-id",
        &session,
        "--message",
        MESSAGE,
    ];
    stage.run(
        &[
            &["node", "/repository/benches/trials/inside.js", "once"][..],
            &turn,
        ]
        .concat(),
    );
    let seconds = began.elapsed().as_secs_f64();
    assert!(stage.work.path().join("workspace/report.md").exists());
    seconds
}

/// Bare turns, each followed by `sessions.delete`, in one gateway.
pub fn floor(version: &str, config: &Value, model: &Model, turns: usize) {
    let script = "/repository/benches/trials/inside.js";
    Stage::new(version, config, model).run(&["node", script, "floor", &turns.to_string(), MESSAGE]);
}

/// A folder for `/work`, with a socket in it that leads to the mock, since there is no network.
struct Stage {
    image: String,
    work: TempDir,
    _bridge: tokio::runtime::Runtime,
}

impl Stage {
    fn new(version: &str, config: &Value, model: &Model) -> Self {
        // In memory, as a runtime's folders are.
        let work = TempDir::new_in("/dev/shm").unwrap();
        let text = config
            .to_string()
            .replace(clawlab::redact::MASK, "benchmark-token");
        fs::write(work.path().join("openclaw.json"), text).unwrap();
        let template = format!("{REPOSITORY}/configs/agents/basic_agent/workspace");
        succeed(Command::new("cp").arg("-r").arg(template).arg(work.path()));
        succeed(Command::new("chmod").args(["-R", "a+rwX"]).arg(work.path()));

        let bridge = tokio::runtime::Runtime::new().unwrap();
        let socket = work.path().join("model.sock");
        let listener = bridge.block_on(async { UnixListener::bind(&socket).unwrap() });
        fs::set_permissions(socket, fs::Permissions::from_mode(0o777)).unwrap();
        let address = model.provider.url().split('/').nth(2).unwrap().to_owned();
        bridge.spawn(async move {
            while let Ok((mut inner, _)) = listener.accept().await {
                let mut outer = TcpStream::connect(&address).await.unwrap();
                outer.set_nodelay(true).unwrap();
                tokio::spawn(
                    async move { tokio::io::copy_bidirectional(&mut inner, &mut outer).await },
                );
            }
        });
        Self {
            image: format!("localhost/openclaw:{version}"),
            work,
            _bridge: bridge,
        }
    }

    fn run(&self, command: &[&str]) {
        let mut docker = Command::new("docker");
        docker.args(["run", "--rm", "--network", "none", "-w", "/work"]);
        docker.args([
            "-v",
            &format!("{}:/work", self.work.path().display()),
            "-v",
            &format!("{REPOSITORY}:/repository:ro"),
        ]);
        docker.args([
            "-e",
            "OPENCLAW_CONFIG_PATH=/work/openclaw.json",
            "-e",
            "OPENCLAW_STATE_DIR=/work/state",
        ]);
        succeed(docker.arg(&self.image).args(command));
    }
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}
