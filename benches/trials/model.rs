//! The mock model that every side calls, which also keeps the time.

use std::{
    sync::{Arc, Barrier, Mutex},
    time::{Duration, Instant},
};

use serde_json::json;

use crate::provider::{Provider, Reply};

pub struct Model {
    pub provider: Provider,
    times: Arc<Mutex<Times>>,
}

#[derive(Default)]
struct Times {
    starts: Vec<Instant>,
    end: Option<Instant>,
}

impl Model {
    pub fn instant() -> Self {
        Self::slow(Duration::ZERO, 1)
    }

    /// It starts once `runtimes` trials are waiting, so that boots stay out of the throughput.
    pub fn slow(delay: Duration, runtimes: usize) -> Self {
        let times = Arc::<Mutex<Times>>::default();
        let (noted, all_booted) = (times.clone(), Barrier::new(runtimes));
        let provider = Provider::start(move |request| {
            if request.index < runtimes {
                all_booted.wait();
            }
            let mut times = noted.lock().unwrap();
            let reply = match request.tool_results().len() {
                0 => {
                    times.starts.push(Instant::now());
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
            .map(|pair| (pair[1] - pair[0]).as_secs_f64())
            .collect()
    }

    /// From the first call to the last reply.
    pub fn busy_seconds(&self) -> f64 {
        let times = self.times.lock().unwrap();
        (times.end.unwrap() - times.starts[0]).as_secs_f64()
    }
}
