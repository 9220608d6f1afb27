//! Measures `clawlab serve`, and beside it any server that takes EvolveClaw's variables.
//!
//! ```sh
//! cargo bench --bench sidecar -- --other "exec python /path/to/EvolveClaw/server/server.py"
//! ```
//!
//! The model answers at once, from this process. Every step is a failed one that gives a new rule,
//! and every second rule is strategic. No agent passes 20 rules, where EvolveClaw stops accepting.

mod model;

use std::{
    net::TcpListener,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use clap::Parser;
use futures_util::future::join_all;
use model::Model;
use serde_json::{Value, json};
use tempfile::TempDir;

const AGENTS: usize = 16;
const STEPS_PER_AGENT: usize = 20;

#[derive(Parser)]
struct Args {
    /// A shell command that starts the server to compare with; begin it with `exec`
    #[arg(long, value_name = "COMMAND")]
    other: Option<String>,
    /// The clawlab program to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_clawlab"))]
    clawlab: String,
    /// Fresh servers of each kind; the medians are printed
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

const MEASURES: [&str; 5] = [
    "start-up, ms",
    "resident after the steps, MiB",
    "of that, private, MiB",
    "steps a second",
    "model calls per accepted rule",
];

struct Server {
    process: Child,
    url: String,
    http: reqwest::Client,
    _folder: TempDir,
}

impl Server {
    /// Also gives the time until `/health` answered.
    async fn start(mut command: Command, model: &Model) -> (Self, Duration) {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let folder = TempDir::new().unwrap();
        command
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([
                ("EVOLVECLAW_PORT", port.to_string().as_str()),
                ("EVOLVECLAW_SCOPE_PROVIDER", "openai"),
                ("EVOLVECLAW_SCOPE_API_KEY", "benchmark-key"),
                // EvolveClaw ignores its own variable for this provider, but OpenAI's client reads this.
                ("OPENAI_BASE_URL", &model.url),
                ("LITELLM_LOCAL_MODEL_COST_MAP", "True"),
                ("CLAWLAB_DAILY_CALLS", "1000000"),
            ]);
        command
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let http = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap();
        let started = Instant::now();
        let process = command.spawn().expect("the server's command runs");
        let mut server = Self {
            process,
            url: format!("http://127.0.0.1:{port}"),
            http,
            _folder: folder,
        };
        while server
            .http
            .get(format!("{}/health", server.url))
            .send()
            .await
            .is_err()
        {
            assert!(
                server.process.try_wait().unwrap().is_none(),
                "the server has ended"
            );
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        (server, started.elapsed())
    }

    /// One agent's steps, one after the other. Counts the rules that they gave.
    async fn teach(&self, agent: &str) -> usize {
        let mut accepted = 0;
        for n in 0..STEPS_PER_AGENT {
            let step = json!({
                "agent_name": agent,
                "task_id": format!("{agent}-session"),
                "task": format!("Summarise the report for week {n}."),
                "current_system_prompt": "You are a careful assistant with tools. ".repeat(50),
                "tool_calls": r#"[read] {"path": "reports/week.md"}"#,
                "observations": "[read] a line of the tool's output\n".repeat(25),
                "error": "read failed: no such file",
                "model_output": "I could not find the report.",
            });
            let response = self
                .http
                .post(format!("{}/step", self.url))
                .json(&step)
                .send()
                .await;
            let reply: Value = response.unwrap().json().await.unwrap();
            accepted += usize::from(reply["guideline"].is_string());
        }
        accepted
    }

    /// A line of `/proc/PID/status`. `RssAnon` leaves out the pages of the program's own files,
    /// which the kernel shares and can drop.
    fn mebibytes(&self, field: &str) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()));
        let status = status.unwrap();
        let mut words = status.split_whitespace().skip_while(|word| *word != field);
        words.nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// One value for each of [`MEASURES`].
async fn round(command: Command) -> [f64; 5] {
    let model = Model::start().await;
    let (server, start_up) = Server::start(command, &model).await;
    server.teach("warm-up").await;
    let agents: Vec<_> = (0..AGENTS).map(|n| format!("agent-{n}")).collect();
    let (calls_before, started) = (model.calls(), Instant::now());
    let accepted: usize = join_all(agents.iter().map(|agent| server.teach(agent)))
        .await
        .into_iter()
        .sum();
    let rate = (AGENTS * STEPS_PER_AGENT) as f64 / started.elapsed().as_secs_f64();
    assert_eq!(
        accepted,
        AGENTS * STEPS_PER_AGENT,
        "both servers must do the same work"
    );
    let calls = (model.calls() - calls_before) as f64 / accepted as f64;
    [
        start_up.as_secs_f64() * 1e3,
        server.mebibytes("VmRSS:"),
        server.mebibytes("RssAnon:"),
        rate,
        calls,
    ]
}

fn median(rounds: &[[f64; 5]], measure: usize) -> f64 {
    let mut values: Vec<_> = rounds.iter().map(|round| round[measure]).collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn command(program: &str, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(args);
    command
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let args = Args::parse();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    // In turns, so that a busy spell of the machine falls on both.
    for _ in 0..args.rounds.max(1) {
        ours.push(round(command(&args.clawlab, &["serve"])).await);
        if let Some(other) = &args.other {
            theirs.push(round(command("sh", &["-c", other])).await);
        }
    }
    println!(
        "{:32}{:>10}{:>10}{:>16}",
        "", "clawlab", "other", "clawlab / other"
    );
    for (measure, name) in MEASURES.into_iter().enumerate() {
        let own = median(&ours, measure);
        if theirs.is_empty() {
            println!("{name:32}{own:10.1}");
        } else {
            let other = median(&theirs, measure);
            println!("{name:32}{own:10.1}{other:10.1}{:16.4}", own / other);
        }
    }

    let model = Model::start().await;
    let (server, _) = Server::start(command(&args.clawlab, &["serve"]), &model).await;
    server.teach("openclaw-agent").await;
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/sidecar/plugin.js");
    let node = tokio::process::Command::new("node")
        .args([script, &server.url])
        .status();
    assert!(node.await.expect("Node.js is installed").success());
}
