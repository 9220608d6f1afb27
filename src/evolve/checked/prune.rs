//! Counts the cases that each rule helps and harms, and takes out the rules that do not earn their
//! place.

use super::{Effect, Run};
use crate::{
    evolve::{Decision, LearnedRule, Part, Result, lab::BOTH},
    stats::TIE,
};

impl Run<'_> {
    /// Counts what the last round's rules did to the training cases. A gain goes to the rule that
    /// the case taught. A loss could be any new rule's, so each is charged until `prune` clears it.
    pub(super) async fn recount(&mut self, earlier: &[String]) -> Result<()> {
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
    pub(super) async fn prune(&mut self) -> Result<()> {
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
}
