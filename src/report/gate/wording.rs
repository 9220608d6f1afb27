//! The gate in words, the same in the terminal, Markdown and HTML. Nothing here is escaped.

use super::{Gate, Regression, Status};
use crate::report::format::{self, some_of};

/// A broken skill can fail hundreds of cases; `--output json` lists them all.
const LISTED: usize = 30;

impl Gate {
    pub fn claim(&self) -> &'static str {
        match self.status {
            Status::Passed => "The gate passed",
            Status::Failed => "The gate failed",
            Status::Incomplete => "The gate is incomplete",
        }
    }

    /// Its findings as labelled lines, the gravest first.
    pub fn notes(&self) -> Vec<(&'static str, String)> {
        let mut notes = Vec::new();
        let kinds = [
            ("Regressed", &self.regressions, ""),
            ("Suspect", &self.suspects, ", not confirmed by fresh trials"),
            ("Flaky", &self.flaky, ", but it passed a fresh trial"),
        ];
        for (label, cases, remark) in kinds {
            notes.extend(
                cases
                    .iter()
                    .take(LISTED)
                    .map(|case| (label, describe(case) + remark)),
            );
            notes.extend(
                (cases.len() > LISTED)
                    .then(|| (label, format!("and {} more", cases.len() - LISTED))),
            );
        }
        for short in &self.shortfalls {
            let (model, arm, score, floor) =
                (&short.model_id, &short.arm_id, short.score, short.floor);
            notes.push((
                "Too low",
                format!("{model} / {arm} scores {score:.3}, under {floor}"),
            ));
        }
        notes.extend(
            self.comparisons
                .iter()
                .map(|comparison| ("Verdict", comparison.sentence())),
        );
        let lists = [
            ("Unscored", &self.unscored, ""),
            (
                "Removed",
                &self.removed,
                "; if that is intended, save a new baseline",
            ),
            ("Changed", &self.changed, ""),
            ("Added", &self.added, ""),
        ];
        for (label, names, remark) in lists {
            notes.extend((!names.is_empty()).then(|| (label, some_of(names) + remark)));
        }
        notes
    }
}

fn describe(case: &Regression) -> String {
    let [old, new] = [case.baseline_score, case.score].map(|score| format::score(Some(score)));
    format!(
        "{} ({} / {}): {old} → {new}",
        case.case_id, case.model_id, case.arm_id
    )
}
