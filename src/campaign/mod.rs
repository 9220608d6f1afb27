//! A campaign: all trials of one command, from the plan to the outcome.
//!
//! [`Campaign`] checks what the trials need before any money is spent. `execute` then runs and
//! grades them, and tells one observer what happens.

mod describe;
mod event;
mod execute;
mod guides;
mod manifests;
mod outcome;
mod preview;
mod runners;
mod tapes;
mod trial;
mod unmet;

use std::{collections::BTreeSet, num::NonZeroUsize, path::PathBuf, time::Duration};

use jiff::Timestamp;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

pub use self::{
    event::{Event, Observer},
    outcome::{
        Action, ArmInfo, Ending, FailedCheck, Fault, GuidelinesInfo, GuidelinesKind, ModelInfo,
        Outcome, TrialResult,
    },
    preview::{Preview, Step},
};
use self::{guides::Guides, tapes::Tapes};
pub use crate::grade::FaultSource;
use crate::{
    config::{DEFAULT_IMAGE, Network, Project, Selection},
    engine::{EngineError, Image, LazyEngine},
    grade::{self, Grader},
    guidelines::SetupError,
    model::{self, Budget, Client, recording::Recording},
    plan::{self, Design, Plan, Purpose, needs_container},
    redact::Redactor,
    store::{Store, StoreError},
};

/// How long an engine may take to name an image's id before the remembered one is used.
const ENGINE_PATIENCE: Duration = Duration::from_secs(10);

/// A store of their own keeps replayed trials from standing in for live ones, or displacing them.
const REPLAY_OUTPUTS: &str = "outputs/replay";

/// Why a campaign could not start, or could not keep its results.
#[derive(Debug, thiserror::Error)]
pub enum CampaignError {
    #[error(transparent)]
    Guidelines(#[from] SetupError),
    #[error(transparent)]
    Key(#[from] model::Fault),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("no selected case can run: {}", .0.join("; "))]
    Unmet(Vec<String>),
    #[error("interrupted before any trial ran")]
    Interrupted,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where results are stored, unless in the project's `outputs/`.
    pub outputs: Option<PathBuf>,
    /// Only run the trials, and grade none.
    pub skip_grading: bool,
    /// Reuse no stored run.
    pub rerun: bool,
    /// How many trials run at once, over the run profile's `max_concurrency`.
    pub jobs: Option<NonZeroUsize>,
    /// Replaces the baseline's image, in every arm that has that image.
    pub image: Option<String>,
    pub network: Option<Network>,
    /// Campaigns made from clones of these options share it.
    pub budget: Option<Budget>,
    /// Every trial runs, and its replies are written here or played from here.
    pub recording: Option<Recording>,
}

pub struct Campaign {
    project: Project,
    design: Design,
    options: Options,
    store: Store,
    guides: Guides,
    tapes: Tapes,
    client: Client,
    engine: LazyEngine,
    grader: Grader,
    secrets: Redactor,
    started_at: Timestamp,
    not_run: unmet::NotRun,
}

impl Campaign {
    /// Reads no result and reaches no engine or provider.
    pub fn new(
        project: &Project,
        mut selection: Selection,
        options: Options,
    ) -> Result<Self, CampaignError> {
        let profile = &mut selection.run_profile;
        if let (Some(settings), Some(network)) = (&mut profile.openclaw, options.network) {
            settings.network = network;
        }
        if options.image.is_some() {
            let baseline = profile.arms[0].image.clone();
            let arms = profile.arms.iter_mut().filter(|arm| arm.image == baseline);
            arms.for_each(|arm| arm.image.clone_from(&options.image));
        }
        let engine = LazyEngine::new(
            profile
                .openclaw
                .as_ref()
                .map_or("docker", |it| &it.docker_cli),
        );
        let not_run = unmet::set_aside(&mut selection)?;
        let client = Client::new(project.env().clone()).with_budget(options.budget.clone());
        let secrets = secrets(project, &selection);
        let evaluation = selection.evaluation_profile.as_ref();
        let grader = Grader::new(evaluation, client.clone(), secrets.clone(), engine.clone());
        let tapes = Tapes::new(options.recording.as_ref(), &secrets);
        let guides = Guides::new(&selection, project.env(), |key| {
            tapes.learner(&client, &selection, key)
        })?;

        let contained = selection
            .cases
            .iter()
            .any(|selected| needs_container(&selected.case));
        let mut design = Design::new(selection);
        design.network_flag = options.network;
        for (at, arm) in design.arms.iter_mut().enumerate() {
            arm.guidelines = guides.digests(at);
            let reference = design.selection.run_profile.arms[at].image.as_deref();
            let reference = reference.unwrap_or(DEFAULT_IMAGE).to_owned();
            arm.image = contained.then(|| Image {
                reference,
                id: String::new(),
            });
        }
        let outputs = if tapes.replay() {
            REPLAY_OUTPUTS
        } else {
            "outputs"
        };
        let store = Store::new(
            project
                .root()
                .join(options.outputs.as_deref().unwrap_or(outputs.as_ref())),
        );
        let started_at = Timestamp::now();
        Ok(Self {
            project: project.clone(),
            design,
            options,
            store,
            guides,
            tapes,
            client,
            engine,
            grader,
            secrets,
            started_at,
            not_run,
        })
    }

    /// What the store holds. This needs no engine, key or lock.
    pub fn read(mut self) -> Result<Outcome, CampaignError> {
        self.recall_images()?;
        let Options { image, network, .. } = &self.options;
        let plan = self.plan(Purpose::Read {
            image: image.as_deref(),
            network: *network,
        })?;
        Ok(self.describe_stored(&plan)?)
    }

    /// What [`Self::run`] would do. This changes nothing, and pulls no image.
    pub async fn preview(mut self) -> Result<Preview, CampaignError> {
        self.find_images().await?;
        Ok(preview::preview(&self, &self.plan_run()?)?)
    }

    /// Runs and grades what the store lacks. After `cancel` it keeps what has finished, and returns
    /// once its containers are gone.
    pub async fn run(
        mut self,
        observer: Observer,
        cancel: CancellationToken,
    ) -> Result<Outcome, CampaignError> {
        let _lock = self.store.lock()?;
        self.options
            .recording
            .iter()
            .try_for_each(Recording::prepare)?;
        if self.tapes.replay() && self.options.outputs.is_none() {
            // A replay can always be made again.
            self.store.prune(true)?;
        }
        let prepared = cancel.run_until_cancelled(self.prepare()).await;
        let mut plan = prepared.ok_or(CampaignError::Interrupted)??;
        manifests::write_for_arms(&self, &plan)?;
        self.restore(&mut plan)?;
        execute::execute(self, plan, observer, cancel).await
    }

    /// Plans, and makes sure of every key and image that the plan needs.
    async fn prepare(&mut self) -> Result<Plan, CampaignError> {
        self.find_images().await?;
        let mut plan = self.plan_run()?;
        self.require_keys(&plan)?;
        let mut pulled = false;
        for reference in self.needed_images(&plan) {
            let image = self.engine.get().await?.image(&reference).await?;
            pulled |= self.set_image(&image);
        }
        if pulled {
            plan = self.plan_run()?;
            self.require_keys(&plan)?;
        }
        let known = self.design.arms.iter().filter_map(|arm| arm.image.clone());
        let mut images = self.store.images()?;
        images.extend(
            known
                .filter(|it| !it.id.is_empty())
                .map(|it| (it.reference, it.id)),
        );
        self.store.remember_images(&images)?;
        Ok(plan)
    }

    fn plan_run(&self) -> Result<Plan, StoreError> {
        self.plan(if self.options.rerun || self.options.recording.is_some() {
            Purpose::Rerun
        } else {
            Purpose::Run
        })
    }

    fn plan(&self, purpose: Purpose) -> Result<Plan, StoreError> {
        let grader = &self.grader;
        let fingerprint = |case, run_id: &str| grader.fingerprint(case, run_id);
        let grades = self
            .grades()
            .then_some(&fingerprint as plan::GradeFingerprint);
        plan::plan(self.design.clone(), &self.store, purpose, grades)
    }

    fn grades(&self) -> bool {
        !self.options.skip_grading
    }

    /// Gives each image the id that it last had.
    fn recall_images(&mut self) -> Result<(), StoreError> {
        for (reference, id) in self.store.images()? {
            self.set_image(&Image { reference, id });
        }
        Ok(())
    }

    /// Gives each image the id that the engine has for it or, failing that, the one it last had.
    async fn find_images(&mut self) -> Result<(), StoreError> {
        self.recall_images()?;
        let images = self.design.arms.iter().filter_map(|arm| arm.image.clone());
        for reference in images.map(|image| image.reference).collect::<BTreeSet<_>>() {
            let find = async { self.engine.get().await?.find_image(&reference).await };
            // An engine that fails or hangs is an error only if a trial must run.
            if let Ok(Ok(Some(image))) = tokio::time::timeout(ENGINE_PATIENCE, find).await {
                self.set_image(&image);
            }
        }
        Ok(())
    }

    /// Returns whether the id is news.
    fn set_image(&mut self, image: &Image) -> bool {
        let images = self
            .design
            .arms
            .iter_mut()
            .filter_map(|arm| arm.image.as_mut());
        let outdated = images.filter(|old| old.reference == image.reference && old.id != image.id);
        outdated.map(|old| old.id.clone_from(&image.id)).count() > 0
    }

    fn require_keys(&self, plan: &Plan) -> Result<(), model::Fault> {
        if self.tapes.replay() {
            return Ok(());
        }
        let due = plan.trials.iter().filter(|trial| trial.due.is_some());
        for key in due.map(|trial| trial.key) {
            self.client.require(plan.design.model(key))?;
            plan.design
                .arm(key)
                .learner_model()
                .map_or(Ok(()), |it| self.client.require(it))?;
        }
        if self.grades() && plan.trials.iter().any(|trial| trial.needs_grade()) {
            let profile = plan.design.selection.evaluation_profile.iter();
            for run in profile.flat_map(|profile| &profile.judge_runs) {
                self.client.require(&run.judge)?;
            }
        }
        Ok(())
    }

    fn needed_images(&self, plan: &Plan) -> BTreeSet<String> {
        let needy = plan.trials.iter().filter(|trial| {
            let case = plan.design.case(trial.key);
            (trial.due.is_some() && needs_container(case))
                || (self.grades() && trial.needs_grade() && grade::needs_container(case))
        });
        let references: BTreeSet<_> = needy
            .map(|trial| image_reference(&plan.design, trial.key))
            .collect();
        references.into_iter().map(str::to_owned).collect()
    }

    /// Brings each result that is reused from the history or another folder to its own place.
    fn restore(&self, plan: &mut Plan) -> Result<(), StoreError> {
        let (store, design) = (&self.store, &plan.design);
        plan.trials
            .par_iter_mut()
            .filter(|trial| trial.due.is_none())
            .try_for_each(|trial| {
                let address = design.address(trial.key);
                let home = store.run_slot(address);
                if let Some(run) = trial.run.as_mut().filter(|run| run.slot != home) {
                    store.restore_run(&run.slot, &home, &mut run.index)?;
                    run.slot = home;
                }
                let home = store.grade_slot(address, &design.evaluation);
                if let Some(grade) = trial.grade.as_mut().filter(|grade| grade.slot != home) {
                    store.restore(&grade.slot, &home)?;
                    grade.slot = home;
                }
                Ok(())
            })
    }
}

fn image_reference(design: &Design, key: plan::Key) -> &str {
    design.arm(key).image.as_deref().unwrap_or(DEFAULT_IMAGE)
}

/// Masks the keys that this campaign handles. Other variables never reach a provider or container,
/// and one that holds an ordinary word must not damage the evidence.
fn secrets(project: &Project, selection: &Selection) -> Redactor {
    let profile = selection.evaluation_profile.as_ref();
    let keys = selection
        .models()
        .filter_map(|model| model.endpoint.key_variable.as_ref());
    let tools = selection
        .run_profile
        .openclaw
        .iter()
        .flat_map(|settings| &settings.env);
    let values = keys
        .chain(tools)
        .filter_map(|name| project.env().get(name))
        .map(str::to_owned);
    match profile.is_none_or(|profile| profile.security.redact_secrets) {
        true => Redactor::new(values),
        false => Redactor::known_only(values),
    }
}
