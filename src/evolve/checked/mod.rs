//! The `checked` learner: one small edit for each kind of failure, kept only if validation
//! improves.
//!
//! The model only words a rule. Which failures belong together, which rule to rewrite and what to
//! keep are decided here, so that a weak model can waste trials but cannot lower the validation
//! score. The gate is GEPA's (arXiv 2507.19457); small edits and counts are ACE's (2510.04618).

mod cluster;
mod details;
mod draft;
mod example;
mod gate;
mod propose;
mod prune;
mod question;

use self::cluster::Cluster;
use super::{
    Attempt, Author, Decision, Evolution, Lab, LearnedRule, Part, Result,
    lab::{BOTH, Scores},
};
use crate::{
    report::format::count,
    stats::{TIE, mean},
};

/// Each edit costs a run of the validation cases.
const EDITS_PER_ROUND: usize = 12;

pub(super) async fn learn(lab: &mut Lab, evolution: &mut Evolution) -> Result<()> {
    // One campaign for both parts saves a boot.
    lab.scores(&BOTH, &[]).await?;
    let mut run = Run {
        lab,
        evolution,
        at_start: Scores::new(),
    };
    let mut earlier = Vec::new();
    for round in 1..=run.lab.plan.rounds {
        run.evolution.rounds = round;
        run.recount(&earlier).await?;
        run.prune().await?;
        earlier = run.evolution.texts();
        let lessons = run.lab.lessons(&earlier).await?;
        let mut clusters = cluster::of(&lessons);
        let kinds = count(clusters.len(), "kind");
        run.at_start = run.lab.scores(&[Part::Train], &earlier).await?;
        run.lab
            .say(&format!("checked, round {round}: {kinds} of failure"));
        // Kinds that were tried and failed must not keep new ones waiting.
        clusters.sort_by_cached_key(|cluster| run.tried(cluster).len());
        let attempts = run.evolution.attempts.len();
        clusters.truncate(EDITS_PER_ROUND);
        run.mend(&clusters).await?;
        if run.evolution.attempts.len() == attempts {
            break;
        }
    }
    Ok(())
}

struct Run<'a> {
    lab: &'a mut Lab,
    evolution: &'a mut Evolution,
    /// The training cases' scores when this round began.
    at_start: Scores,
}

impl Run<'_> {
    /// Tries the model's wordings and, where those fail, the user's own.
    async fn mend(&mut self, clusters: &[Cluster<'_>]) -> Result<()> {
        let mut open = Vec::from_iter(0..clusters.len());
        let scripted = self.lab.plan.model.is_scripted();
        for author in [Author::Model, Author::User]
            .into_iter()
            .skip(scripted.into())
        {
            let edits = self.draft(clusters, &open, author).await?;
            let edits = self.rehearse(edits).await?;
            let mended = self.validate(edits).await?;
            open.retain(|at| !mended.contains(at));
        }
        Ok(())
    }

    async fn effect(&mut self, parts: &[Part], from: &[String], to: &[String]) -> Result<Effect> {
        let before = self.lab.scores(parts, from).await?;
        Ok(Effect::between(&before, &self.lab.scores(parts, to).await?))
    }

    fn record(&mut self, rule: &LearnedRule, decision: Decision) {
        let attempt = Attempt {
            round: self.evolution.rounds,
            rule: rule.text.clone(),
            cases: rule.cases.clone(),
            decision,
        };
        self.lab.say(&attempt.to_string());
        self.evolution.attempts.push(attempt);
    }
}

/// The change in the mean score, and how many cases rose and fell.
struct Effect {
    gain: f64,
    up: usize,
    down: usize,
}

impl Effect {
    fn between(before: &Scores, after: &Scores) -> Self {
        let changes = before
            .iter()
            .filter_map(|(case, old)| Some(after.get(case)? - old));
        Self {
            up: changes.clone().filter(|&change| change > TIE).count(),
            down: changes.clone().filter(|&change| change < -TIE).count(),
            gain: mean(changes).unwrap_or_default(),
        }
    }
}
