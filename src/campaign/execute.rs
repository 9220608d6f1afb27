//! Starts a plan's trials in order, within the limits on concurrency, until they are done or
//! something stops them. What happens to each one is in `trial`.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, oneshot},
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

use super::{
    Campaign, CampaignError, Ending, Event, Observer, Outcome, manifests, runners::Runners,
    tally::Tally,
};
use crate::{
    plan::{self, Plan, Planned, Reason},
    store::Lock,
};

/// How many finished runs may wait for their grade, for each job, before no more are started.
const BACKLOG_PER_JOB: usize = 64;
/// Each job has one MiB of the disk in reserve, which holds an ordinary trial, up to this many.
const MOST_RESERVED_MIB: usize = 16;

/// What the tasks of a running campaign share.
pub(super) struct Execution {
    pub campaign: Campaign,
    pub plan: Plan,
    pub runners: Runners,
    /// Ends the work in flight.
    pub cancel: CancellationToken,
    /// Starts no more runs. `cancel` implies it.
    pub halt: CancellationToken,
    /// Bounds the trials that are being graded, and so the evidence in memory.
    pub graders: Arc<Semaphore>,
    pub observer: Observer,
    pub tally: Mutex<Tally>,
    pub lock: Lock,
}

/// A trial's right to run. It is given up when the run ends, before storing and grading.
pub(super) struct Turn {
    _job: OwnedSemaphorePermit,
    /// In a learning arm, tells the next trial that this one has taught all it could.
    learned: Option<oneshot::Sender<()>>,
}

impl Turn {
    /// After a fault, the rest of a learning pass is not run: the next command would discard it.
    pub fn end(self, faultless: bool) {
        if let Some(learned) = self.learned.filter(|_| faultless) {
            let _ = learned.send(());
        }
    }
}

pub(super) async fn execute(
    campaign: Campaign,
    plan: Plan,
    lock: Lock,
    observer: Observer,
    interrupt: CancellationToken,
) -> Result<Outcome, CampaignError> {
    let runs = plan::schedule(&plan.design, &plan.trials);
    let ungraded =
        |trial: &Planned| campaign.grades() && trial.due.is_none() && trial.needs_grade();
    let grades: Vec<_> = (0..plan.trials.len())
        .filter(|&at| ungraded(&plan.trials[at]))
        .collect();
    let rows = plan.trials.iter().map(|trial| match trial.due {
        Some(_) => campaign.blank_row(&plan, trial),
        None if trial.needs_grade() => campaign.stored_row(
            &plan,
            &Planned {
                grade: None,
                ..trial.clone()
            },
        ),
        None => campaign.stored_row(&plan, trial),
    });
    let rows = rows.collect();

    let runners = Runners::new(&campaign, &plan, &runs).await?;
    let jobs = runners.jobs(&campaign).min(plan.trials.len()).max(1);
    let has_work = !(runs.is_empty() && grades.is_empty());
    let reserve = has_work.then(|| campaign.store.reserve(jobs.min(MOST_RESERVED_MIB)));
    let tally = Tally::new(rows, reserve.transpose()?);
    let paes = plan
        .trials
        .iter()
        .filter(|trial| trial.due == Some(Reason::Pae))
        .count();
    if paes > 0 {
        observer(Event::Notice(&format!(
            "pae's results for {paes} of these trials will move to outputs/history as they are replaced"
        )));
    }
    let reused = plan.trials.len() - runs.len() - grades.len();
    observer(Event::Planned {
        to_run: runs.len(),
        to_grade: grades.len(),
        reused,
        jobs,
    });

    let cancel = interrupt.child_token();
    let execution = Arc::new(Execution {
        campaign,
        plan,
        runners,
        halt: cancel.child_token(),
        cancel,
        graders: Arc::new(Semaphore::new(jobs)),
        observer,
        tally: Mutex::new(tally),
        lock,
    });
    tokio::join!(execution.run_all(&runs, jobs), execution.grade_all(&grades));
    let pool = execution.runners.shutdown().await;
    execution.campaign.engine.shutdown().await;

    let Execution { campaign, plan, .. } = &*execution;
    let mut tally = execution.tally();
    tally.reserve = None;
    if let Some(error) = tally.lost.take() {
        return Err(error.into());
    }
    manifests::write_for_cases(campaign, plan, &tally.rows)?;
    manifests::write_for_agents(campaign, plan, &tally.rows)?;
    let mut outcome = campaign.outcome(std::mem::take(&mut tally.rows))?;
    outcome.warnings.extend(campaign.tapes.finish());
    let unaccounted = campaign
        .options
        .budget
        .as_ref()
        .and_then(|budget| budget.account().err());
    let ending = match tally
        .stopped
        .take()
        .or(unaccounted.map(|fault| fault.message))
    {
        _ if interrupt.is_cancelled() => Ending::Interrupted,
        Some(reason) => Ending::Stopped(reason),
        None => Ending::Finished,
    };
    Ok(Outcome {
        pool,
        ending,
        ..outcome
    })
}

impl Execution {
    async fn run_all(self: &Arc<Self>, order: &[usize], jobs: usize) {
        let mut tasks = JoinSet::new();
        self.halt
            .run_until_cancelled(self.start_runs(order, jobs, &mut tasks))
            .await;
        tasks.join_all().await;
    }

    /// No trial overtakes another, so the arms stay interleaved even when one must wait to learn.
    async fn start_runs(self: &Arc<Self>, order: &[usize], jobs: usize, tasks: &mut JoinSet<()>) {
        let slots = Arc::new(Semaphore::new(jobs));
        let backlog = Arc::new(Semaphore::new(jobs * BACKLOG_PER_JOB));
        let mut lessons: HashMap<usize, oneshot::Receiver<()>> = HashMap::new();
        for &at in order {
            let key = self.plan.trials[at].key;
            let mut learned = None;
            if self.plan.design.arms[key.arm].learns {
                let previous = match lessons.remove(&key.arm) {
                    Some(lesson) => lesson.await.is_ok(),
                    None => false,
                };
                if !previous && self.plan.design.position(key) > 0 {
                    continue;
                }
                let (sender, receiver) = oneshot::channel();
                lessons.insert(key.arm, receiver);
                learned = Some(sender);
            }
            let waiting = acquire(&backlog).await;
            let turn = Turn {
                _job: acquire(&slots).await,
                learned,
            };
            if !self.plan.design.model(key).is_scripted()
                && let Some(fault) = self.overspent()
            {
                return self.stop(fault.message);
            }
            // A trial that stops the campaign says so before it gives up its turn.
            if self.halt.is_cancelled() {
                return;
            }
            let this = self.clone();
            tasks.spawn(async move {
                this.run_trial(at, turn).await;
                drop(waiting);
            });
            reap(tasks);
        }
    }

    /// Grades the runs that were stored already.
    async fn grade_all(self: &Arc<Self>, order: &[usize]) {
        let mut tasks = JoinSet::new();
        for &at in order {
            let permit = acquire(&self.graders).await;
            if !self.may_grade() {
                break;
            }
            let this = self.clone();
            tasks.spawn(async move { this.grade_stored(at, permit).await });
            reap(&mut tasks);
        }
        tasks.join_all().await;
    }
}

pub(super) async fn acquire(semaphore: &Arc<Semaphore>) -> OwnedSemaphorePermit {
    semaphore
        .clone()
        .acquire_owned()
        .await
        .expect("no semaphore here is ever closed")
}

/// Frees the tasks that have ended, and passes on a panic.
fn reap(tasks: &mut JoinSet<()>) {
    while let Some(ended) = tasks.try_join_next() {
        ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
    }
}
