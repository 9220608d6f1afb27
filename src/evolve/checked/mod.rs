//! The `checked` learner: one small edit for each kind of failure, kept only if validation improves.
//!
//! The model only words a rule. Which failures belong together, which rule to rewrite and what to
//! keep are decided here, so that a weak model can waste trials but cannot lower the validation
//! score. The gate is GEPA's (arXiv 2507.19457); small edits and counts are ACE's (2510.04618).

mod cluster;
mod details;
mod example;
mod propose;
mod question;

use self::cluster::{Cluster, alike, likeness};
use super::{
    Attempt, Author, Decision, Evolution, Lab, LearnedRule, Part, Result,
    lab::{BOTH, Scores},
};
use crate::{
    guidelines::rule::folded,
    report::format::count,
    stats::{TIE, mean},
};

/// Each edit costs a run of the validation cases.
const EDITS_PER_ROUND: usize = 12;
/// The most training cases on which an edit must help before it is validated.
const REHEARSED: usize = 3;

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
        for cluster in clusters.iter().take(EDITS_PER_ROUND) {
            run.mend(cluster).await?;
        }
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
    /// Tries the model's wording and, failing that, the user's own.
    async fn mend(&mut self, cluster: &Cluster<'_>) -> Result<()> {
        if !self.lab.plan.model.is_scripted() {
            let target = self.culprit(cluster).await?;
            let old = target.map(|at| example::bare(&self.evolution.rules[at].text));
            let prompt = propose::prompt(cluster, old, &self.tried(cluster));
            if let Some(text) = propose::ask(self.lab, prompt).await?
                && self
                    .attempt(cluster, example::bare(&text), Author::Model, target)
                    .await?
            {
                return Ok(());
            }
        }
        if let Some(feedback) = cluster.feedback {
            self.attempt(cluster, feedback, Author::User, None).await?;
        }
        Ok(())
    }

    /// The rule to rewrite: one that was meant to mend this failure, or else, if the cases did
    /// better without rules, the one nearest to the complaint.
    async fn culprit(&mut self, cluster: &Cluster<'_>) -> Result<Option<usize>> {
        let Some(feedback) = cluster.feedback else {
            return Ok(None);
        };
        let rules = &self.evolution.rules;
        let meant = |rule: &LearnedRule| {
            rule.feedback
                .as_deref()
                .is_some_and(|it| alike(it, feedback))
        };
        if let Some(at) = rules.iter().position(meant) {
            return Ok(Some(at));
        }
        let at_first = self.lab.lessons(&[]).await?;
        let cases = cluster.cases();
        let is_new = at_first
            .iter()
            .all(|it| it.passed || !cases.contains(&it.case));
        let near = rules
            .iter()
            .map(|rule| likeness(&rule.text, feedback))
            .enumerate();
        let nearest = near
            .filter(|it| is_new && it.1 > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        Ok(nearest.map(|it| it.0))
    }

    /// The wordings that have failed for these cases.
    fn tried(&self, cluster: &Cluster) -> Vec<&str> {
        let cases = cluster.cases();
        let attempts = self.evolution.attempts.iter().filter(|attempt| {
            !matches!(attempt.decision, Decision::Kept { .. })
                && attempt.cases.iter().any(|case| cases.contains(case))
        });
        attempts.map(|attempt| attempt.rule.as_str()).collect()
    }

    /// Adds `text`, or puts it in place of the rule at `target`. Returns whether it was kept.
    async fn attempt(
        &mut self,
        cluster: &Cluster<'_>,
        text: &str,
        author: Author,
        target: Option<usize>,
    ) -> Result<bool> {
        let text = &self.illustrated(cluster, text).await?;
        let screen = self.lab.advisor.screen();
        let mut rule = LearnedRule {
            text: screen.redact(text).into_owned(),
            author,
            cases: cluster.cases(),
            feedback: cluster.feedback.map(|it| screen.redact(it).into_owned()),
            helpful: 0,
            harmful: 0,
        };
        let attempted = self.evolution.attempts.iter().map(|attempt| &attempt.rule);
        if attempted
            .chain(&self.evolution.given)
            .any(|old| folded(old) == folded(&rule.text))
        {
            return Ok(false);
        }
        rule.text = match details::admit(text, cluster, screen) {
            Ok(text) => text,
            Err(reason) => {
                self.record(&rule, Decision::Dropped { reason });
                return Ok(false);
            }
        };

        let present = self.evolution.texts();
        let mut edited = present.clone();
        let replaces = target.map(|at| edited.remove(at));
        edited.insert(target.unwrap_or(present.len()), rule.text.clone());
        if let Some(gain) = self
            .rehearse(cluster, &edited)
            .await?
            .filter(|&it| it <= TIE)
        {
            self.record(&rule, Decision::Ineffective { gain });
            return Ok(false);
        }
        let Effect { gain, up, down } = self.effect(&[Part::Validation], &present, &edited).await?;
        if gain <= TIE {
            self.record(&rule, Decision::Rejected { gain });
            return Ok(false);
        }
        self.record(&rule, Decision::Kept { gain, replaces });
        (rule.helpful, rule.harmful) = (up, down);
        if let Some(at) = target {
            let old = self.evolution.rules.remove(at);
            rule.helpful += old.helpful;
            rule.cases.extend(old.cases);
            rule.cases.sort();
            rule.cases.dedup();
        }
        self.evolution
            .rules
            .insert(target.unwrap_or(present.len()), rule);
        Ok(true)
    }

    /// `text` with an example, if it is a rule that may be tried and stays one.
    async fn illustrated(&mut self, cluster: &Cluster<'_>, text: &str) -> Result<String> {
        let admits =
            |lab: &Lab, text: &str| details::admit(text, cluster, lab.advisor.screen()).is_ok();
        if !self.lab.plan.model.is_scripted()
            && admits(self.lab, text)
            && let Some(longer) = example::illustrate(self.lab, text).await?
            && admits(self.lab, &longer)
        {
            return Ok(longer);
        }
        Ok(text.to_owned())
    }

    /// What `rules` gain on a few of the cases that they are meant to mend. `None` if validation
    /// is hardly dearer than finding that out.
    async fn rehearse(&mut self, cluster: &Cluster<'_>, rules: &[String]) -> Result<Option<f64>> {
        let mut cases = cluster.cases();
        cases.truncate(REHEARSED);
        if self.lab.plan.baseline.split.size(Part::Validation) <= 2 * cases.len() {
            return Ok(None);
        }
        let after = self.lab.sample(&cases, rules).await?;
        Ok(Some(Effect::between(&self.at_start, &after).gain))
    }

    /// Counts what the last round's rules did to the training cases. A gain goes to the rule that
    /// the case taught. A loss could be any new rule's, so each is charged until `prune` clears it.
    async fn recount(&mut self, earlier: &[String]) -> Result<()> {
        let before = self.lab.scores(&[Part::Train], earlier).await?;
        let after = self
            .lab
            .scores(&[Part::Train], &self.evolution.texts())
            .await?;
        let losses = Effect::between(&before, &after).down;
        let is_new = |rule: &&mut LearnedRule| !earlier.contains(&rule.text);
        for rule in self.evolution.rules.iter_mut().filter(is_new) {
            let gained = rule
                .cases
                .iter()
                .filter(|case| after.get(*case) > before.get(*case));
            rule.helpful += gained.count();
            rule.harmful += losses;
        }
        Ok(())
    }

    /// Takes out each rule that seems to harm as often as it helps, if all cases together do as
    /// well without it. A rule that stays gets the counts that this measured.
    async fn prune(&mut self) -> Result<()> {
        for at in (0..self.evolution.rules.len()).rev() {
            let rule = &self.evolution.rules[at];
            if rule.harmful < rule.helpful {
                continue;
            }
            let present = self.evolution.texts();
            let mut without = present.clone();
            without.remove(at);
            let Effect { gain, up, down } = self.effect(&BOTH, &present, &without).await?;
            if gain > -TIE {
                let rule = self.evolution.rules.remove(at);
                self.record(&rule, Decision::Pruned { gain });
            } else {
                let rule = &mut self.evolution.rules[at];
                (rule.helpful, rule.harmful) = (down, up);
            }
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
