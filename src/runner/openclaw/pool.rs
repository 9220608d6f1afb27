//! Runs each trial in a runtime that it borrows from the `fleet`.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::{Retirement, fleet::Fleet, trial};
use crate::{
    engine::{Engine, EngineError},
    evidence::{Blame, Evidence, RunError},
    model::Client,
    runner::{ContainerError, Subject, Trial},
};

/// A cluster may grow with demand, and its bill with it, so more than this is the user's choice.
const CLUSTER_JOBS: usize = 8;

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
pub struct Pool(Arc<Fleet>);

impl Pool {
    pub async fn new(engine: Arc<dyn Engine>, client: Client) -> Result<Self, EngineError> {
        let capacity = engine.capacity().await?;
        Ok(Self(Fleet::new(engine, client, capacity)))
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
        self.0.expect(subject, count);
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
        let (asked, mut dead) = (Instant::now(), 0);
        let retire = |cause| {
            self.0.update(subject, |group, stats| {
                group.busy -= 1;
                *stats.retired.entry(cause).or_default() += 1;
            });
        };
        loop {
            let (lend, lent) = oneshot::channel();
            self.0
                .update(subject, |group, _| group.waiting.push_back(lend));
            let runtime = lent.await.map_err(|_| RunError::interrupted())??;
            // Only so many runtimes are older than the trial, so passing over them comes to an end.
            let is_older = runtime.born < asked;
            let lifetime = self.0.engine.lifetime();
            if is_older && lifetime.is_some_and(|lifetime| runtime.born.elapsed() > lifetime / 2) {
                retire(Retirement::Aged);
                continue;
            }
            match trial::play(&runtime, trial).await {
                Ok((evidence, aftermath)) => {
                    self.0.take_back(subject, runtime, aftermath);
                    return Ok(evidence);
                }
                Err(error) => {
                    retire(Retirement::Died);
                    dead += usize::from(!is_older);
                    if dead > ContainerError::LOSSES_TOLERATED {
                        // Whatever ended it, this trial's agent did not.
                        return Err(RunError {
                            blame: Blame::Infrastructure,
                            ..error.into()
                        });
                    }
                }
            }
        }
    }

    /// Ends every runtime. [`Engine::shutdown`] waits until their containers are gone.
    pub async fn shutdown(&self) -> PoolStats {
        self.0.shutdown().await
    }
}
