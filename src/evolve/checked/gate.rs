//! Decides which edits to keep.
//!
//! They are tried together, and then taken out one by one. A small model applies a lone rule to
//! every task, so each edit by itself can do harm where all of them together help.

use super::{Effect, Run, draft::Edit};
use crate::{
    evolve::{Decision, Part, Result, lab::Scores},
    id::Id,
    stats::TIE,
};

/// The most training cases on which an edit must help before it is validated.
const REHEARSED: usize = 3;

impl Run<'_> {
    /// The edits that help the cases that they are meant to mend. That is cheap to find out.
    pub(super) async fn rehearse(&mut self, mut edits: Vec<Edit>) -> Result<Vec<Edit>> {
        let cases: Vec<Id> = edits.iter().flat_map(rehearsed).cloned().collect();
        let validation = self.lab.plan.baseline.split.size(Part::Validation);
        if edits.is_empty() || (edits.len() == 1 && validation <= 2 * cases.len()) {
            return Ok(edits);
        }
        let after = self.lab.sample(&cases, &self.with(&edits)).await?;
        edits.retain(|edit| {
            let mut own: Scores = after.clone();
            own.retain(|case, _| rehearsed(edit).contains(case));
            let gain = Effect::between(&self.at_start, &own).gain;
            if gain <= TIE {
                self.record(&edit.rule, Decision::Ineffective { gain });
            }
            gain > TIE
        });
        Ok(edits)
    }

    /// Rejects each edit that the validation cases do better without, and keeps the others if
    /// together they raise the validation score. Gives the clusters that they mend.
    pub(super) async fn validate(&mut self, mut edits: Vec<Edit>) -> Result<Vec<usize>> {
        for at in (0..edits.len()).rev() {
            let mut others = edits.clone();
            let edit = others.remove(at);
            let Effect { gain, up, down } = self.on_validation(&others, &edits).await?;
            if gain < -TIE {
                self.record(&edit.rule, Decision::Rejected { gain });
                edits = others;
            } else {
                (edits[at].rule.helpful, edits[at].rule.harmful) = (up, down);
            }
        }
        let gain = self.on_validation(&[], &edits).await?.gain;
        let mut mended = Vec::new();
        for edit in edits {
            if gain > TIE {
                mended.push(edit.cluster);
                self.keep(edit, gain);
            } else {
                self.record(&edit.rule, Decision::Rejected { gain });
            }
        }
        Ok(mended)
    }

    async fn on_validation(&mut self, from: &[Edit], to: &[Edit]) -> Result<Effect> {
        let (from, to) = (self.with(from), self.with(to));
        self.effect(&[Part::Validation], &from, &to).await
    }

    /// The present rules after `edits`.
    fn with(&self, edits: &[Edit]) -> Vec<String> {
        let mut texts = self.evolution.texts();
        for Edit { rule, target, .. } in edits {
            match *target {
                Some(at) => texts[at].clone_from(&rule.text),
                None => texts.push(rule.text.clone()),
            }
        }
        texts
    }

    fn keep(
        &mut self,
        Edit {
            mut rule, target, ..
        }: Edit,
        gain: f64,
    ) {
        let replaces = target.map(|at| self.evolution.rules[at].text.clone());
        self.record(&rule, Decision::Kept { gain, replaces });
        let Some(at) = target else {
            return self.evolution.rules.push(rule);
        };
        let old = &mut self.evolution.rules[at];
        rule.helpful += old.helpful;
        rule.cases.append(&mut old.cases);
        rule.cases.sort();
        rule.cases.dedup();
        *old = rule;
    }
}

fn rehearsed(edit: &Edit) -> &[Id] {
    &edit.rule.cases[..edit.rule.cases.len().min(REHEARSED)]
}
