//! Boots runtimes ahead of need, lends them to trials in order, and takes them back.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Instant,
};

use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, oneshot};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use super::{Retirement, group::Group, reset, runtime::Runtime, trial};
use crate::{
    config::Isolation,
    engine::{Capacity, Engine, EngineError},
    evidence::{Blame, Evidence, RunError},
    model::Client,
    runner::{Subject, Trial},
};

/// What a runtime is expected to hold, with its workspace.
const RUNTIME_BYTES: u64 = 1536 << 20;
/// A cluster may grow with demand, and its bill with it, so more than this is the user's choice.
const CLUSTER_JOBS: usize = 8;
/// Each boot sends a compile cache of about 30 MB through the cluster's API server.
const CLUSTER_BOOTS: usize = 64;
/// A trial takes another runtime when it is lent a dead one, but not for ever.
const DEAD_RUNTIMES_TOLERATED: usize = 2;

/// What became of a campaign's runtimes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PoolStats {
    pub booted: usize,
    /// Trials that ran in a runtime that had served another.
    pub reused: usize,
    /// Runtimes that were needed again and could not serve.
    pub retired: BTreeMap<Retirement, usize>,
    /// Summed over all runtimes.
    pub boot_seconds: f64,
    pub reset_seconds: f64,
}

/// It sets no limit on concurrency: each call of [`Pool::run`] in progress has a runtime.
#[derive(Clone)]
pub struct Pool(Arc<Shared>);

struct Shared {
    engine: Arc<dyn Engine>,
    client: Client,
    capacity: Option<Capacity>,
    /// Booting is bound by the CPU, so more at once would only make each one late.
    boots: Semaphore,
    closing: CancellationToken,
    tasks: TaskTracker,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    groups: Vec<Group>,
    stats: PoolStats,
}

impl Pool {
    pub async fn new(engine: Arc<dyn Engine>, client: Client) -> Result<Self, EngineError> {
        let capacity = engine.capacity().await?;
        Ok(Self(Arc::new(Shared {
            engine,
            client,
            capacity,
            boots: Semaphore::new(capacity.map_or(CLUSTER_BOOTS, |it| it.cores.max(1))),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            state: Mutex::default(),
        })))
    }

    /// How many trials to run at once where the user has not said: one for each core, if memory
    /// holds that many runtimes for each of two arms.
    pub fn default_jobs(&self) -> usize {
        let jobs = self.0.capacity.map_or(CLUSTER_JOBS, |it| it.cores);
        jobs.min(self.0.room() / 2).max(1)
    }

    /// Announces `count` more trials. Subjects are expected in the order first announced, and
    /// runtimes are kept only while trials are expected.
    pub fn expect(&self, subject: &Arc<Subject>, count: usize) {
        self.0.state.lock().unwrap().group(subject).expected += count;
    }

    /// Returns as soon as the evidence is gathered. The reset follows in the background.
    pub async fn run(&self, trial: &Trial, cancel: &CancellationToken) -> Evidence {
        let outcome = cancel.run_until_cancelled(self.try_run(trial)).await;
        outcome
            .unwrap_or_else(|| Err(RunError::interrupted()))
            .unwrap_or_else(Evidence::failed)
    }

    async fn try_run(&self, trial: &Trial) -> Result<Evidence, RunError> {
        let subject = &trial.subject;
        self.0.update(subject, |group, _| {
            group.expected = group.expected.saturating_sub(1);
            group.begun = true;
        });
        let mut dead = 0;
        loop {
            let (lend, lent) = oneshot::channel();
            self.0
                .update(subject, |group, _| group.waiting.push_back(lend));
            let runtime = lent.await.map_err(|_| RunError::interrupted())??;
            match trial::play(&runtime, trial).await {
                Ok((evidence, aftermath)) => {
                    self.0.take_back(subject, runtime, aftermath);
                    return Ok(evidence);
                }
                Err(error) => {
                    self.0.update(subject, |group, stats| {
                        group.busy -= 1;
                        *stats.retired.entry(Retirement::Died).or_default() += 1;
                    });
                    dead += 1;
                    if dead > DEAD_RUNTIMES_TOLERATED {
                        return Err(error.into());
                    }
                }
            }
        }
    }

    /// Ends every runtime. [`Engine::shutdown`] waits until their containers are gone.
    pub async fn shutdown(&self) -> PoolStats {
        self.0.closing.cancel();
        self.0.tasks.close();
        self.0.tasks.wait().await;
        std::mem::take(&mut *self.0.state.lock().unwrap()).stats
    }
}

impl State {
    fn group(&mut self, subject: &Arc<Subject>) -> &mut Group {
        let known = self
            .groups
            .iter()
            .position(|group| Arc::ptr_eq(&group.subject, subject));
        let index = known.unwrap_or_else(|| {
            self.groups.push(Group::new(subject.clone()));
            self.groups.len() - 1
        });
        &mut self.groups[index]
    }
}

impl Shared {
    /// How many runtimes the engine's memory holds.
    fn room(&self) -> usize {
        self.capacity
            .map_or(usize::MAX, |it| (it.memory_bytes / RUNTIME_BYTES) as usize)
    }

    /// Changes a group, then lends, boots and ends runtimes to suit.
    fn update(
        self: &Arc<Self>,
        subject: &Arc<Subject>,
        change: impl FnOnce(&mut Group, &mut PoolStats),
    ) {
        let state = &mut *self.state.lock().unwrap();
        let mut stats = std::mem::take(&mut state.stats);
        change(state.group(subject), &mut stats);
        state.stats = stats;
        state.group(subject).serve();

        let (needed, spares) = state.group(subject).shortfall();
        let size = |state: &State| state.groups.iter().map(Group::size).sum::<usize>();
        for _ in 0..needed {
            if size(state) >= self.room() {
                // Another subject's idle runtime gives way, to be booted again when it is needed.
                state
                    .groups
                    .iter_mut()
                    .max_by_key(|group| group.idle.len())
                    .and_then(|group| group.idle.pop());
            }
            self.boot(state.group(subject));
        }
        for _ in 0..spares.min(self.room().saturating_sub(size(state))) {
            self.boot(state.group(subject));
        }
        // The subject whose turn comes next gets its first runtime while this one boots or works.
        if state.group(subject).waiting.len() + state.group(subject).busy > 0
            && size(state) < self.room()
            && let Some(next) = state.groups.iter_mut().find(|group| !group.begun)
            && next.size() == 0
            && !next.boot_failed
        {
            self.boot(next);
        }
    }

    fn boot(self: &Arc<Self>, group: &mut Group) {
        group.coming += 1;
        let (pool, subject) = (self.clone(), group.subject.clone());
        self.tasks
            .spawn(self.closing.clone().run_until_cancelled_owned(async move {
                let _turn = pool.boots.acquire().await;
                let began = Instant::now();
                let booted = Runtime::boot(&*pool.engine, pool.client.clone(), &subject).await;
                pool.update(&subject, |group, stats| {
                    group.coming -= 1;
                    stats.boot_seconds += began.elapsed().as_secs_f64();
                    group.boot_failed = booted.is_err();
                    match booted {
                        Ok(runtime) => {
                            stats.booted += 1;
                            if group.is_needed() {
                                group.idle.push(runtime);
                            }
                        }
                        Err(error) if error.blame == Blame::Fatal => group.broken = Some(error),
                        // A failed boot fails a waiting trial, so boots cannot go on for ever.
                        Err(error) => {
                            if let Some(waiter) = group.waiting.pop_front() {
                                drop(waiter.send(Err(error)));
                            }
                        }
                    }
                });
            }));
    }

    fn take_back(
        self: &Arc<Self>,
        subject: &Arc<Subject>,
        mut runtime: Runtime,
        aftermath: reset::Aftermath,
    ) {
        let mut needed = false;
        self.update(subject, |group, stats| {
            stats.reused += usize::from(runtime.trials > 0);
            group.busy -= 1;
            group.served += 1;
            needed = group.is_needed();
            match needed {
                true => group.coming += 1,
                false => group.idle.clear(),
            }
        });
        if !needed {
            return;
        }
        runtime.trials += 1;
        let (pool, subject) = (self.clone(), subject.clone());
        self.tasks.spawn(self.closing.clone().run_until_cancelled_owned(async move {
            let began = Instant::now();
            let outcome = match subject.isolation {
                Isolation::Fresh => Err(Retirement::Fresh),
                Isolation::Warm => reset::reset(&mut runtime, aftermath).await,
            };
            pool.update(&subject, |group, stats| {
                group.coming -= 1;
                stats.reset_seconds += began.elapsed().as_secs_f64();
                match outcome {
                    Ok(()) if group.is_needed() => group.idle.push(runtime),
                    Ok(()) => {}
                    Err(cause) => {
                        let count = stats.retired.entry(cause).or_default();
                        *count += 1;
                        group.retired += 1;
                        if (cause, *count) == (Retirement::UnknownRelease, 1) {
                            let version = &runtime.release.version;
                            tracing::warn!("clawlab does not know where OpenClaw {version} keeps its state, so each trial gets a fresh runtime");
                        }
                    }
                }
            });
        }));
    }
}
