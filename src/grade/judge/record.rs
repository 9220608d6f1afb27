//! Combines the judges' verdicts, and writes them as pae's `judge_N.json`.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::verdict::Verdict;
use crate::config::check::Dimension;
use crate::config::{Aggregation, EvaluationProfile, JudgeRun};
use crate::grade::result::{Assessment, Dimensions, GradeFault};
use crate::grade::score::{aggregate, by_dimension};
use crate::model::ChatReply;

/// One request to a judge.
#[derive(Clone, Debug)]
pub(super) struct Attempt {
    pub reply: Option<ChatReply>,
    pub error: Option<String>,
}

/// The attempts to get one verdict.
#[derive(Clone, Debug)]
pub(super) struct Repetition {
    pub attempts: Vec<Attempt>,
    pub outcome: Result<Verdict, GradeFault>,
}

/// All that the judges said about one trial.
#[derive(Clone, Debug)]
pub struct JudgeRecord {
    method: Aggregation,
    runs: Vec<(JudgeRun, Vec<Repetition>)>,
}

impl JudgeRecord {
    pub(super) fn new(profile: &EvaluationProfile, runs: Vec<Vec<Repetition>>) -> Self {
        Self {
            method: profile.aggregation,
            runs: profile.judge_runs.iter().cloned().zip(runs).collect(),
        }
    }

    /// Why there is no judgement. A median or mean can spare a repetition, as in pae; a vote
    /// cannot, and no method can spare a whole judge run.
    pub fn fault(&self) -> Option<&GradeFault> {
        let voting = matches!(
            self.method,
            Aggregation::MajorityVote | Aggregation::AllPass
        );
        let decisive = self.runs.iter().flat_map(|(_, repetitions)| {
            let none_left = repetitions
                .iter()
                .all(|repetition| repetition.outcome.is_err());
            let faults = repetitions
                .iter()
                .filter_map(|repetition| repetition.outcome.as_ref().err());
            faults.filter(move |fault| voting || none_left || fault.fatal)
        });
        decisive.max_by_key(|fault| fault.fatal)
    }

    pub fn overall(&self) -> Option<Assessment> {
        let score = self.combine(|verdict| verdict.overall.score)?;
        Some(Assessment {
            evidence: self.typical()?.overall.evidence.clone(),
            score,
        })
    }

    pub fn dimensions(&self) -> Dimensions {
        by_dimension(|dimension| self.combine(|verdict| verdict.on(dimension).score))
    }

    pub fn summary(&self) -> Option<&str> {
        self.typical().map(|verdict| verdict.summary.as_str())
    }

    pub fn verdict_count(&self) -> usize {
        self.outcomes().flatten().count()
    }

    /// One line for each repetition that gave no verdict.
    pub fn warnings(&self) -> Vec<String> {
        let faults = self.outcomes().filter_map(Result::err);
        faults
            .map(|fault| format!("a repetition was left out: {}", fault.message))
            .collect()
    }

    fn outcomes(&self) -> impl Iterator<Item = Result<&Verdict, &GradeFault>> {
        self.runs
            .iter()
            .flat_map(|(_, repetitions)| repetitions)
            .map(|repetition| repetition.outcome.as_ref())
    }

    /// Within each judge run and then across them, so that a run counts once however often it
    /// is repeated.
    fn combine(&self, score: impl Fn(&Verdict) -> f64) -> Option<f64> {
        if self.fault().is_some() {
            return None;
        }
        let runs = self.runs.iter().filter_map(|(_, repetitions)| {
            aggregate(
                self.method,
                repetitions
                    .iter()
                    .flat_map(|repetition| &repetition.outcome)
                    .map(&score),
            )
        });
        aggregate(self.method, runs)
    }

    /// The verdict nearest to the combined score, whose reasons stand for all.
    fn typical(&self) -> Option<&Verdict> {
        let combined = self.combine(|verdict| verdict.overall.score)?;
        let distance = |verdict: &Verdict| (verdict.overall.score - combined).abs();
        self.outcomes()
            .flatten()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Serialize for JudgeRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut iterations, mut raw) = (Vec::new(), Vec::new());
        for (run, repetitions) in &self.runs {
            for (index, repetition) in repetitions.iter().enumerate() {
                let attempts = repetition.attempts.iter().enumerate();
                raw.extend(
                    attempts.map(|(number, attempt)| raw_result(run, index, number, attempt)),
                );
                iterations.push(iteration(run, index, repetition, raw.last()));
            }
        }
        let names = |name: fn(&JudgeRun) -> &str| {
            self.runs
                .iter()
                .map(|(run, _)| name(run))
                .collect::<Vec<_>>()
                .join("+")
        };
        let overall = self.overall();
        let record = json!({
            "format_version": 1,
            "schema_version": 1,
            "judge_name": names(|run| &run.judge.id),
            "judge_model": names(|run| &run.judge.name),
            "aggregation_method": self.method,
            "configured_repetitions": iterations.len(),
            "successful_iterations": self.verdict_count(),
            "failed_iterations": iterations.len() - self.verdict_count(),
            "warnings": self.warnings(),
            "dimensions": overall.as_ref().map(|_| self.dimensions()),
            "summary": self.summary(),
            "evidence": self.typical().map(evidence),
            "overall_score": overall.as_ref().map(|overall| overall.score),
            "overall_evidence": overall.map_or(Vec::new(), |overall| overall.evidence),
            "iteration_results": iterations,
            "raw_results": raw,
        });
        record.serialize(serializer)
    }
}

fn iteration(run: &JudgeRun, index: usize, repetition: &Repetition, last: Option<&Value>) -> Value {
    let verdict = repetition.outcome.as_ref().ok();
    json!({
        "judge_name": run.judge.id,
        "judge_model": run.judge.name,
        "repetition_index": index,
        "status": last.map(|raw| &raw["status"]),
        "dimensions": verdict.map(|verdict| by_dimension(|dimension| Some(verdict.on(dimension).score))),
        "summary": verdict.map(|verdict| &verdict.summary),
        "evidence": verdict.map(evidence),
        "overall_score": verdict.map(|verdict| verdict.overall.score),
        "overall_evidence": verdict.map_or(&[][..], |verdict| &verdict.overall.evidence),
        "raw_result_ref": last.map(|raw| &raw["raw_result_ref"]),
    })
}

fn raw_result(
    run: &JudgeRun,
    index: usize,
    number: usize,
    Attempt { reply, error }: &Attempt,
) -> Value {
    let status = match (reply, error) {
        (None, _) => "provider_error",
        (_, Some(_)) => "invalid_output",
        _ => "success",
    };
    json!({
        "raw_result_ref": format!("{}:{index}:{number}", run.id),
        "judge_name": run.judge.id,
        "judge_model": run.judge.name,
        "repetition_index": index,
        "attempt_index": number,
        "status": status,
        "response_content": reply.as_ref().map(|reply| &reply.text),
        "finish_reason": reply.as_ref().map(|reply| &reply.finish_reason),
        "usage": reply.as_ref().map_or(json!({}), |reply| json!(reply.usage)),
        "error_message": error,
    })
}

fn evidence(verdict: &Verdict) -> Value {
    Value::from_iter(
        Dimension::ALL.map(|dimension| (dimension.as_str(), json!(verdict.on(dimension).evidence))),
    )
}
