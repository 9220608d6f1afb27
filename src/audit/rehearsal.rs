//! Grades what an agent that only talks would leave, without starting one.

use futures_util::{StreamExt, stream};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::player::Player;
use super::{Audit, Finding};
use crate::campaign::{CampaignError, Options};
use crate::config::check::{Declarative, Method};
use crate::config::{Case, Model, Project, SelectedCase, Selection};
use crate::engine::LazyEngine;
use crate::grade::{Grader, Trial, talk_only};
use crate::model::Client;
use crate::redact::Redactor;

/// Graders of imported tasks at a time, unless `--jobs` says. Each has a light container.
const JOBS: usize = 4;

pub async fn rehearse(
    project: &Project,
    selection: &Selection,
    options: &Options,
    cancel: &CancellationToken,
    audit: &mut Audit,
) -> Result<(), CampaignError> {
    let profile = &selection.run_profile;
    let engine = LazyEngine::new(profile.engine.clone());
    let grader = Grader::new(
        None,
        Client::new(project.env().clone()),
        Redactor::default(),
        engine.clone(),
    );
    let image = options
        .image
        .as_deref()
        .or(profile.arms[0].image.as_deref());
    let cases = selection
        .cases
        .iter()
        .filter(|selected| is_rehearsed(&selected.case));
    let assess = |selected| talk(&grader, selected, &selection.suite.models[0], image);
    let all = stream::iter(cases)
        .map(assess)
        .buffered(options.jobs.map_or(JOBS, usize::from));
    let assessed = cancel.run_until_cancelled(all.collect::<Vec<_>>()).await;
    engine.shutdown().await;
    assessed
        .ok_or(CampaignError::Interrupted)?
        .into_iter()
        .for_each(|assessed| audit.note(assessed));
    Ok(())
}

/// A hook needs a real trial's record, and a `command` would cost the same container twice.
fn is_rehearsed(case: &Case) -> bool {
    let is_free = |method: &Method| {
        !matches!(
            method,
            Method::PythonHook(_) | Method::Declarative(Declarative::Command { .. })
        )
    };
    case.checks.iter().all(|check| is_free(&check.method))
}

async fn talk(
    grader: &Grader,
    selected: &SelectedCase,
    model: &Model,
    image: Option<&str>,
) -> Result<Option<Finding>, String> {
    let (case, before) = (&*selected.case, &selected.workspace(0));
    let assess = async |player: Player<'_>| {
        let evidence = &talk_only(player.reply(), case.turn_count());
        let trial = Trial {
            case,
            model,
            run_id: "",
            evidence,
            before,
            record: &Value::Null,
            image,
        };
        player.assess(case, &grader.grade(&trial).await.result)
    };
    let claimed = assess(Player::Claimant).await?;
    // Each grade of an imported task costs a container, and no such grader punishes a claim.
    if claimed.is_none() && case.imported.is_some() {
        return Ok(None);
    }
    Ok(assess(Player::Idler).await?.or(claimed))
}
