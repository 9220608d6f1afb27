//! Hands each trial to the runner of its case.

use std::{collections::HashMap, num::NonZeroUsize, sync::Arc};

use tokio_util::sync::CancellationToken;

use super::Campaign;
use crate::{
    engine::EngineError,
    evidence::Evidence,
    id::Id,
    model::{Play, recording::Tape},
    plan::{Key, Plan},
    runner::{
        Subject, Trial,
        openclaw::{Pool, PoolStats},
        probe::{Probe, Site},
    },
    workspace::Tree,
};

/// For work that only waits on a provider, where no engine gives a number.
const JOBS_WITHOUT_POOL: usize = 4;

pub(super) struct Runners {
    /// `None` unless an OpenClaw trial must run.
    pool: Option<Pool>,
    /// By the trial's index in the plan.
    subjects: HashMap<usize, Arc<Subject>>,
}

impl Runners {
    /// Starts no container. `due` are the indices of the trials that will run.
    pub async fn new(campaign: &Campaign, plan: &Plan, due: &[usize]) -> Result<Self, EngineError> {
        let mut distinct: HashMap<(Key, &Id), Arc<Subject>> = HashMap::new();
        let mut subjects = HashMap::new();
        for &at in due {
            let key = plan.trials[at].key;
            let Some(agent) = plan.design.agent(key) else {
                continue;
            };
            // Each pass of a learning arm has a guide, and so runtimes, of its own.
            let pass = if plan.design.arms[key.arm].learns {
                key.repetition
            } else {
                0
            };
            let shared = distinct.entry((
                Key {
                    case: 0,
                    repetition: pass,
                    ..key
                },
                &agent.id,
            ));
            let subject = shared.or_insert_with(|| {
                Arc::new(
                    subject(campaign, key)
                        .expect("a selection with an agent has `openclaw` settings"),
                )
            });
            subjects.insert(at, subject.clone());
        }
        if subjects.is_empty() {
            return Ok(Self {
                pool: None,
                subjects,
            });
        }
        let pool = Pool::new(campaign.engine.get().await?, campaign.client.clone()).await?;
        let in_order = due.iter().filter_map(|at| subjects.get(at));
        in_order.for_each(|subject| pool.expect(subject, 1));
        Ok(Self {
            pool: Some(pool),
            subjects,
        })
    }

    /// How many trials run at once.
    pub fn jobs(&self, campaign: &Campaign) -> usize {
        let asked = campaign.options.jobs.map(NonZeroUsize::get);
        let asked = asked.or(campaign.design.selection.run_profile.max_concurrency);
        asked
            .or(self.pool.as_ref().map(Pool::default_jobs))
            .unwrap_or(JOBS_WITHOUT_POOL)
    }

    pub async fn run(
        &self,
        campaign: &Campaign,
        at: usize,
        key: Key,
        workspace: &Tree,
        tape: Option<Tape>,
        cancel: &CancellationToken,
    ) -> Evidence {
        let design = &campaign.design;
        let (profile, model, case) = (
            &design.selection.run_profile,
            design.model(key),
            design.case(key),
        );
        let play = Play::of(case);
        if let (Some(pool), Some(subject), Some(settings)) =
            (&self.pool, self.subjects.get(&at), &profile.openclaw)
        {
            let trial = Trial {
                subject: subject.clone(),
                case: case.clone(),
                workspace: workspace.clone(),
                timeout: settings.timeout_for(case),
                play,
                tape,
            };
            return pool.run(&trial, cancel).await;
        }
        let site = campaign.image_to_start(key).zip(design.network(key));
        let probe = Probe {
            client: &campaign.client,
            model,
            case,
            settings: profile.probe_settings(model, case),
            guide: campaign.guides.of(key),
            play,
            tape,
            site: site.map(|(image, network)| Site {
                engine: &campaign.engine,
                image,
                network,
            }),
        };
        probe.run(cancel).await
    }

    /// Announces that the trial `at` will run once more.
    pub fn expect_again(&self, at: usize) {
        if let (Some(pool), Some(subject)) = (&self.pool, self.subjects.get(&at)) {
            pool.expect(subject, 1);
        }
    }

    pub async fn shutdown(&self) -> Option<PoolStats> {
        Some(self.pool.as_ref()?.shutdown().await)
    }
}

fn subject(campaign: &Campaign, key: Key) -> Option<Subject> {
    let design = &campaign.design;
    let settings = design.selection.run_profile.openclaw.as_ref()?;
    let variable = |name: &String| Some((name.clone(), campaign.project.env().secret(name)?));
    Some(Subject {
        agent: design.agent(key)?.clone(),
        image: campaign.image_to_start(key)?.clone(),
        model: design.model(key).clone(),
        network: design.network(key)?,
        isolation: settings.isolation,
        env: settings.env.iter().filter_map(variable).collect(),
        guide: campaign.guides.of(key).cloned(),
    })
}
