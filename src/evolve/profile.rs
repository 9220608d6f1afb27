//! A run profile's arms with `learn: checked`. Their rules are learned and frozen before the
//! campaign, which then runs on the test families alone.

use super::{Baseline, Evolution, Part, Plan, ROUNDS, Result, SEED, Split};
use crate::{
    campaign::Options,
    config::{Guidelines, Learner, Project, Selection},
    guidelines::file::list,
};

/// How each such arm learns, after its place among the arms.
pub fn checked_arms(
    project: &Project,
    selection: &Selection,
    options: &Options,
) -> Result<Vec<(usize, Plan)>> {
    let (mut plans, profile) = (Vec::new(), &selection.run_profile);
    for (at, arm) in profile.arms.iter().enumerate() {
        let Some(Guidelines::Learn {
            learner: Learner::Checked,
            memory,
            model,
            ..
        }) = &arm.guidelines
        else {
            continue;
        };
        let mut alone = selection.clone();
        alone.run_profile.arms.swap(0, at);
        let with_agents = alone.cases.iter_mut().filter(|it| !it.agents.is_empty());
        with_agents.for_each(|case| case.agents.swap(0, at));
        alone.run_profile.arms[0].guidelines = (!memory.is_empty()).then(|| Guidelines::File {
            path: "memory.md".into(),
            text: list(memory.values().flatten().map(|rule| &rule.text)),
        });
        let shares_image = arm.image == profile.arms[0].image;
        let plan = Plan {
            project: project.clone(),
            name: format!("{}_{}", profile.id, arm.id),
            baseline: Baseline::new(alone, SEED)?,
            options: Options {
                image: options.image.clone().filter(|_| shares_image),
                skip_grading: false,
                ..options.clone()
            },
            model: Clone::clone(model.as_deref().unwrap_or(&selection.suite.models[0])),
            rounds: ROUNDS.get(),
        };
        plans.push((at, plan));
    }
    Ok(plans)
}

/// Gives the arm `at` what it has learned, and takes the cases that it learned from out of all arms.
pub fn freeze(selection: &mut Selection, at: usize, evolution: &Evolution, split: &Split) {
    let has_rules = !(evolution.rules.is_empty() && evolution.given.is_empty());
    selection.run_profile.arms[at].guidelines = has_rules.then(|| Guidelines::File {
        path: evolution.file.clone(),
        text: evolution.markdown(),
    });
    selection
        .cases
        .retain(|it| split.part_of(&it.case) == Part::Test);
}
