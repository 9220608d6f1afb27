//! The mock model that every side calls, which also keeps the time.

use std::{
    sync::{Arc, Barrier, Mutex, mpsc},
    time::{Duration, Instant},
};

use serde_json::json;

use crate::provider::{Provider, Reply, Request};

pub struct Model {
    pub provider: Provider,
    times: Arc<Mutex<Times>>,
}

#[derive(Default)]
struct Times {
    /// When each trial's first call arrived, and when it was let through.
    starts: Vec<(Instant, Instant)>,
    end: Option<Instant>,
}

impl Model {
    pub fn instant() -> Self {
        Self::slow(Duration::ZERO, 1)
    }

    /// It starts once `runtimes` trials are waiting, so that boots stay out of the throughput.
    pub fn slow(delay: Duration, runtimes: usize) -> Self {
        let all_booted = Barrier::new(runtimes);
        Self::new(delay, move |request| {
            if request.index < runtimes {
                all_booted.wait();
            }
        })
    }

    /// Two models whose campaigns of `trials` take turns, trial by trial, so that both meet the
    /// same machine. Each is held at a trial's first call while the other does a whole trial.
    pub fn taking_turns(trials: usize) -> [Self; 2] {
        let ((to_first, first), (to_second, second)) = (mpsc::channel(), mpsc::channel());
        // The second lets the first begin, and nothing is left to wait for before its own last.
        let sides = [
            (to_second, first, 0, trials),
            (to_first, second, trials, trials - 1),
        ];
        sides.map(|(other, own, never_hands_over, never_waits)| {
            let turns = Mutex::new((own, 0..));
            Self::new(Duration::ZERO, move |request| {
                if request.tool_results().is_empty() {
                    let (own, numbers) = &mut *turns.lock().unwrap();
                    let trial = numbers.next();
                    if trial != Some(never_hands_over) {
                        other.send(()).unwrap();
                    }
                    if trial != Some(never_waits) {
                        own.recv().unwrap();
                    }
                }
            })
        })
    }

    /// The time for which `hold` keeps a trial's first call is in no interval.
    fn new(delay: Duration, hold: impl Fn(&Request) + Send + Sync + 'static) -> Self {
        let times = Arc::<Mutex<Times>>::default();
        let noted = times.clone();
        let provider = Provider::start(move |request| {
            let arrived = Instant::now();
            hold(request);
            let mut times = noted.lock().unwrap();
            let reply = match request.tool_results().len() {
                0 => {
                    times.starts.push((arrived, Instant::now()));
                    Reply::tool("exec", json!({"command": "date > report.md"}))
                }
                1 => Reply::tool("read", json!({"path": "report.md"})),
                _ => Reply::text("Done."),
            };
            times.end = Some(Instant::now() + delay);
            reply.after(delay)
        });
        Self { provider, times }
    }

    /// The seconds between the starts of the trials since the last call.
    pub fn take_intervals(&self) -> Vec<f64> {
        let starts = std::mem::take(&mut self.times.lock().unwrap().starts);
        starts
            .windows(2)
            .map(|pair| (pair[1].0 - pair[0].1).as_secs_f64())
            .collect()
    }

    /// From the first call to the last reply.
    pub fn busy_seconds(&self) -> f64 {
        let times = self.times.lock().unwrap();
        (times.end.unwrap() - times.starts[0].1).as_secs_f64()
    }
}
