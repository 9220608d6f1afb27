//! Kills commands at seeded moments, and compares what they stored with what the provider saw.

use std::{
    collections::{BTreeMap, BTreeSet},
    os::unix::process::ExitStatusExt,
    process::{Child, Stdio},
    sync::LazyLock,
    thread,
    time::Duration,
};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use regex::Regex;
use serde_json::Value;

use super::habits::LEARNER;
use crate::support::{
    project::{JUDGE, Project, Run, read_json, wait_until},
    provider::{COST, Provider, Request},
};

/// Each is a number of requests and then a pause, so that a slow machine meets the same phases.
pub struct Moments {
    random: ChaCha8Rng,
    most_requests: usize,
    longest_pause: Duration,
    /// Those that found their process still at work.
    pub kills: usize,
}

impl Moments {
    pub fn new(seed: u64, most_requests: usize, longest_pause: Duration) -> Self {
        Self {
            random: ChaCha8Rng::seed_from_u64(seed),
            most_requests,
            longest_pause,
            kills: 0,
        }
    }

    /// `requests` counts those of this process.
    pub fn kill(&mut self, process: &mut Child, requests: impl Fn() -> usize) {
        let wanted = self.random.random_range(0..=self.most_requests);
        let pause = self.longest_pause.mul_f64(self.random.random::<f64>());
        wait_until(|| requests() >= wanted || process.try_wait().unwrap().is_some());
        thread::sleep(pause);
        process.kill().unwrap();
        self.kills += usize::from(process.wait().unwrap().signal() == Some(9));
    }
}

/// Each command has a key of its own, by which the provider's log tells whose a request was.
pub fn key(command: usize) -> String {
    format!("key-of-command-{command}")
}

pub fn requests_of(provider: &Provider, command: usize) -> Vec<Request> {
    let bearer = format!("Bearer {}", key(command));
    let mut requests = provider.requests();
    requests.retain(|request| request.headers["authorization"] == bearer.as_str());
    requests
}

/// Asserts that `paid` is what the provider billed, less at most `in_flight` calls.
#[track_caller]
pub fn assert_paid(paid: f64, billed: usize, in_flight: usize) {
    let calls = (paid / COST).round() as usize;
    assert!((paid - calls as f64 * COST).abs() < 1e-9, "{paid}");
    assert!(
        calls <= billed && billed <= calls + in_flight,
        "{calls} calls are noted, and {billed} were billed"
    );
}

/// What a text is about: its job, and then the rules of `habits` that it holds.
fn subject(text: &str) -> String {
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"job[0-9]+|wave|salute|curtsy").unwrap());
    let mut words: Vec<_> = WORDS.find_iter(text).map(|it| it.as_str()).collect();
    words.sort_by_key(|word| !word.starts_with("job"));
    words.dedup();
    words.join(" ")
}

/// What a project held at one time, the history included.
#[derive(Clone, Default)]
struct Holdings {
    /// The id of each subject's run.
    runs: BTreeMap<String, String>,
    /// The ids of the runs that have a grade.
    graded: BTreeSet<String>,
    paid: f64,
}

/// Follows one project, whose prompts each name a `jobN` of their own, through its commands.
pub struct Witness<'a> {
    pub project: &'a Project,
    provider: &'a Provider,
    /// The most calls that a command has under way.
    in_flight: usize,
    /// Before each command, and now.
    holdings: Vec<Holdings>,
    pub pids: Vec<u32>,
}

impl<'a> Witness<'a> {
    pub fn new(project: &'a Project, provider: &'a Provider, in_flight: usize) -> Self {
        Self {
            project,
            provider,
            in_flight,
            holdings: vec![Holdings::default()],
            pids: Vec::new(),
        }
    }

    fn start(&mut self, arguments: &str, stdout: Stdio) -> Child {
        let mut command = self.project.command(arguments);
        command.env("OPENROUTER_API_KEY", key(self.pids.len()));
        let child = command.stdout(stdout).spawn().unwrap();
        self.pids.push(child.id());
        child
    }

    /// Returns whether the command came to its end before the next moment did.
    pub fn kill(&mut self, arguments: &str, moments: &mut Moments) -> bool {
        let (number, mut child) = (self.pids.len(), self.start(arguments, Stdio::null()));
        // The lock is taken just before the work, however slow the machine is to start a process.
        let (lock, holder) = (self.project.path("outputs/.lock"), child.id());
        wait_until(|| {
            std::fs::read_to_string(&lock).is_ok_and(|it| it == format!("process {holder}"))
        });
        moments.kill(&mut child, || requests_of(self.provider, number).len());
        let run = super::wait(child);
        self.inspect(&run);
        run.code.is_some() && run.exits(0).code == Some(0)
    }

    /// Runs the command to its end, and checks the accounts of all so far.
    pub fn finish(&mut self, arguments: &str) -> Run {
        let run = super::wait(self.start(arguments, Stdio::piped())).exits(0);
        self.inspect(&run);
        for (command, pair) in self.holdings.windows(2).enumerate() {
            let (before, requests) = (&pair[0], requests_of(self.provider, command));
            let is_last = command + 1 == self.pids.len();
            let in_flight = if is_last { 0 } else { self.in_flight };
            assert_paid(pair[1].paid - before.paid, requests.len(), in_flight);
            for request in requests.iter().filter(|it| it.model() != LEARNER) {
                let subject = subject(&request.text());
                let stored = before.runs.get(&subject);
                match request.model() {
                    JUDGE => assert!(
                        stored.is_none_or(|id| !before.graded.contains(id)),
                        "{subject} was judged again"
                    ),
                    _ => assert_eq!(stored, None, "{subject} ran again"),
                }
            }
        }
        run
    }

    /// No file is torn, nothing that was stored is gone, and all that `run` announced is stored.
    fn inspect(&mut self, run: &Run) {
        let mut now = Holdings::default();
        for path in self.project.find("outputs", ".json") {
            let record = read_json(&path);
            let text = |value: &Value| value.as_str().unwrap().to_owned();
            if path.ends_with("run_1.json") {
                let id = text(&record["identity"]["run_id"]);
                let said = format!("{} {}", record["trace"][0], record["guidelines"]);
                let first = now.runs.entry(subject(&said)).or_insert(id.clone());
                assert_eq!(*first, id, "{said} is stored twice");
            } else if path.ends_with("final_result_1.json") {
                now.graded.insert(text(&record["run_id"]));
            } else if path.starts_with(self.project.path("outputs/spending")) {
                now.paid += record["usage"]["cost_usd"].as_f64().unwrap();
            }
        }
        let before = self.holdings.last().unwrap();
        for (subject, id) in &before.runs {
            assert_eq!(now.runs.get(subject), Some(id), "{subject} is lost");
        }
        assert!(now.graded.is_superset(&before.graded), "a grade is lost");
        let announced = run.stderr.matches(": score ").count();
        assert!(now.graded.len() >= before.graded.len() + announced);
        self.holdings.push(now);
    }
}
