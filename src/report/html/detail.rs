//! One trial as the page shows it, read from the store and cut to its share of the file.

use serde::Serialize;
use serde_json::Value;

use crate::{
    campaign::{Outcome, TrialResult},
    evidence::{Role, ToolStatus},
    grade::{CheckOutcome, CheckResult},
    report::{
        conversation::{self, Call, text_of},
        format,
    },
    store::{GradeSlot, StoredGrade, Transcript},
    terminal::printable,
};

/// About how much of the trials' text the file holds, which keeps it quick to open.
const FILE_CHARACTERS: usize = 16_000_000;

/// The most that one trial gets, however few there are.
const TRIAL_CHARACTERS: usize = 400_000;

/// A trial that did not pass is the likelier to be read, and gets this many shares.
const FAILED_SHARES: usize = 4;

/// A text is never cut shorter than this. A trial that cannot afford so much loses its middle steps.
const LEAST_CHARACTERS: usize = 100;

/// The steps kept at each end of such a trial, at least.
const LEAST_STEPS: usize = 3;

#[derive(Default, Serialize)]
pub struct Detail {
    result: &'static str,
    /// Score, latency, tokens and cost, in words.
    figures: Vec<String>,
    problems: Vec<String>,
    checks: Vec<Check>,
    judge: Option<Judge>,
    steps: Vec<Step>,
    diff: String,
    rules: Vec<String>,
    /// Where the whole record is, given only if some of it was left out.
    whole: Option<String>,
}

#[derive(Serialize)]
struct Check {
    id: String,
    outcome: CheckOutcome,
    lines: Vec<String>,
}

#[derive(Serialize)]
struct Judge {
    score: f64,
    dimensions: Value,
    lines: Vec<String>,
}

#[derive(Serialize)]
struct Step {
    role: Role,
    text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    calls: Vec<ToolUse>,
}

#[derive(Serialize)]
struct ToolUse {
    tool: String,
    input: String,
    output: String,
    status: Option<ToolStatus>,
}

pub struct Allowance<'a> {
    outcome: &'a Outcome,
    share: usize,
}

impl<'a> Allowance<'a> {
    pub fn new(outcome: &'a Outcome) -> Self {
        let shares: usize = outcome.trials.iter().map(shares).sum();
        Self {
            outcome,
            share: FILE_CHARACTERS / shares.max(1),
        }
    }

    pub fn detail(&self, trial: &TrialResult) -> Detail {
        let mut detail = Detail::new(trial);
        let grade = trial
            .grade_path
            .as_ref()
            .and_then(|path| GradeSlot::of(&self.outcome.root.join(path)));
        let loaded = [
            self.outcome
                .transcript(trial)
                .map(|transcript| detail.add_transcript(transcript)),
            grade.map_or(Ok(()), |slot| {
                slot.load().map(|grade| detail.add_grade(grade, trial))
            }),
        ];
        detail.problems.extend(
            loaded
                .into_iter()
                .filter_map(Result::err)
                .map(|error| error.to_string()),
        );
        if detail.fit((self.share * shares(trial)).min(TRIAL_CHARACTERS)) {
            detail.whole = trial
                .run_path
                .as_ref()
                .map(|path| path.display().to_string());
        }
        detail
    }
}

fn shares(trial: &TrialResult) -> usize {
    if trial.passed == Some(true) {
        1
    } else {
        FAILED_SHARES
    }
}

impl Detail {
    fn new(trial: &TrialResult) -> Self {
        let usage = trial.run_usage + trial.learner_usage;
        let mut figures = Vec::from_iter(trial.score.map(|score| format!("score {score:.2}")));
        if trial.status.is_some() {
            let tokens = format!("{} tokens", format::tokens(usage.total_tokens));
            figures.extend([
                format::seconds(trial.latency_seconds),
                tokens,
                format!("cost {}", format::cost(usage.cost_usd)),
            ]);
        }
        Self {
            result: match (trial.passed, &trial.fault) {
                (Some(true), _) => "pass",
                (Some(false), _) => "fail",
                (None, Some(_)) => "fault",
                (None, None) => trial.status.map_or("missing", |status| status.as_str()),
            },
            figures,
            problems: trial
                .fault
                .iter()
                .map(|fault| &fault.message)
                .chain(&trial.warnings)
                .cloned()
                .collect(),
            ..Self::default()
        }
    }

    fn add_transcript(&mut self, transcript: Transcript) {
        let step = |step: conversation::Step| Step {
            role: step.role,
            text: step.text,
            calls: step
                .calls
                .into_iter()
                .map(|call| ToolUse::new(call, step.origin))
                .collect(),
        };
        self.steps = conversation::steps(&transcript.trace)
            .into_iter()
            .map(step)
            .collect();
        (self.diff, self.rules) = (transcript.diff, transcript.guidelines);
    }

    fn add_grade(&mut self, mut grade: StoredGrade, trial: &TrialResult) {
        // pae's grades have no checks.
        let checks: Vec<CheckResult> =
            serde_json::from_value(grade.result["checks"].take()).unwrap_or_default();
        let check = |check: CheckResult| {
            let feedback = check
                .feedback
                .filter(|_| check.outcome == CheckOutcome::Failed);
            let lines = [
                check.description,
                check.message,
                feedback.map(|text| format!("The user would say: {text}")),
            ];
            Check {
                id: check.check_id,
                outcome: check.outcome,
                lines: lines.into_iter().flatten().collect(),
            }
        };
        self.checks = checks.into_iter().map(check).collect();
        self.checks
            .sort_by_key(|check| check.outcome == CheckOutcome::Passed);

        let record = grade.judge.unwrap_or_default();
        let texts =
            |list: &Value| Vec::from_iter(list.as_array().into_iter().flatten().map(text_of));
        let mut lines = Vec::from_iter(record["summary"].as_str().map(str::to_owned));
        lines.extend(texts(&record["overall_evidence"]));
        for (dimension, evidence) in record["evidence"].as_object().into_iter().flatten() {
            lines.extend(
                texts(evidence)
                    .iter()
                    .map(|fact| format!("{dimension}: {fact}")),
            );
        }
        self.judge = trial.final_score.map(|score| Judge {
            score,
            dimensions: serde_json::json!(trial.dimensions),
            lines,
        });
    }

    /// Every text of the trial that may be long.
    fn texts(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.diff];
        texts.extend(self.problems.iter_mut().chain(&mut self.rules));
        texts.extend(self.checks.iter_mut().flat_map(|check| &mut check.lines));
        texts.extend(self.judge.iter_mut().flat_map(|judge| &mut judge.lines));
        for step in &mut self.steps {
            texts.push(&mut step.text);
            texts.extend(
                step.calls
                    .iter_mut()
                    .flat_map(|call| [&mut call.tool, &mut call.input, &mut call.output]),
            );
        }
        texts
    }

    /// Cuts the longest texts until all fit in `budget`, and makes them printable. True if it cut.
    fn fit(&mut self, budget: usize) -> bool {
        let kept = (budget / LEAST_CHARACTERS / 4).max(LEAST_STEPS);
        let left_out = self.steps.len().saturating_sub(2 * kept);
        let mut is_cut = left_out > 1;
        if is_cut {
            let gap = Step {
                role: Role::System,
                text: format!("{left_out} steps left out"),
                calls: Vec::new(),
            };
            self.steps.splice(kept..kept + left_out, [gap]);
        }

        let mut texts = self.texts();
        texts.sort_by_key(|text| text.len());
        let (mut budget, count) = (budget, texts.len());
        for (index, text) in texts.into_iter().enumerate() {
            let clipped = format::clip(text, (budget / (count - index)).max(LEAST_CHARACTERS));
            is_cut |= clipped != **text;
            *text = printable(&clipped).into_owned();
            budget = budget.saturating_sub(text.len());
        }
        is_cut
    }
}

impl ToolUse {
    fn new(call: Call, origin: Option<&str>) -> Self {
        // A line for each argument reads better than JSON, whose strings hide their line breaks.
        let input = match call.arguments {
            Value::Object(fields) => Vec::from_iter(
                fields
                    .iter()
                    .map(|(name, value)| format!("{name}: {}", text_of(value))),
            )
            .join("\n"),
            raw => text_of(raw),
        };
        let (status, output) = call.result.unzip();
        let tool = origin.map_or(call.tool.into(), |origin| {
            format!("{} ({origin})", call.tool)
        });
        Self {
            tool,
            input,
            output: output.unwrap_or_default(),
            status,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(texts: &[String]) -> Detail {
        let step = |text: &String| Step {
            role: Role::User,
            text: text.clone(),
            calls: Vec::new(),
        };
        Detail {
            steps: texts.iter().map(step).collect(),
            ..Detail::default()
        }
    }

    #[test]
    fn only_the_longest_texts_are_cut() {
        let mut detail = said(&["é".repeat(5000), "b".repeat(300)]);
        assert!(!detail.fit(20_000));
        assert!(detail.fit(1000));
        assert_eq!(detail.steps[0].text, "é".repeat(700) + "…");
        assert_eq!(detail.steps[1].text.len(), 300);
    }

    #[test]
    fn a_loop_loses_its_middle() {
        let mut detail = said(&Vec::from_iter((0..1000).map(|step| step.to_string())));
        assert!(detail.fit(1000));
        let texts: Vec<_> = detail.steps.iter().map(|step| &*step.text).collect();
        assert_eq!(
            texts,
            ["0", "1", "2", "994 steps left out", "997", "998", "999"]
        );
    }
}
