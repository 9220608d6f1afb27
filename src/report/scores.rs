//! The scores of one campaign, apart from its store: what `compare` and the gate work on.
//!
//! They are read from an `--output json` summary, clawlab's or pae's, or from a baseline, which is
//! a summary with nothing but its scores.

use std::{
    collections::{BTreeMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    comparison::{Between, Comparison, Gap, Sample, Side, Withheld},
    summary::{Arm, Coverage, FORMAT_VERSION, Period, Summary},
};
use crate::{digest::Digest, evidence::Usage, files::read_text, id::Id, plan::Shard};

#[derive(Debug, thiserror::Error)]
pub enum ScoresError {
    #[error("cannot read {path}: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error("{path}: {cause}\nhelp: give a file made with `--output json` or `--save-baseline`")]
    Malformed { path: PathBuf, cause: String },
    #[error(
        "{path} has format version {version}\nhelp: read it with the newer clawlab that wrote it"
    )]
    TooNew { path: PathBuf, version: u32 },
    #[error(
        "{baseline} and {candidate} have no case in common for any model and arm\n\
         help: compare results of one suite; where the first file has several models or arms, their ids must match"
    )]
    Disjoint { baseline: String, candidate: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scores {
    #[serde(skip)]
    pub name: String,
    /// pae writes none.
    format_version: Option<u32>,
    suite_id: Option<String>,
    run_profile_id: Option<String>,
    evaluation_profile_id: Option<String>,
    #[serde(default)]
    simulation: bool,
    #[serde(skip_serializing)]
    shard: Option<Shard>,
    period: Option<Period>,
    #[serde(default)]
    models: BTreeMap<String, String>,
    #[serde(default)]
    arms: Vec<Arm>,
    pub case_results: Vec<Row>,
}

/// One case, for one model and arm.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub case_id: Id,
    pub model_id: String,
    #[serde(default = "only_arm")]
    pub arm_id: String,
    score: Option<f64>,
    pub passed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    final_score: Option<f64>,
    pub coverage: Option<Coverage>,
    family: Option<Id>,
    pub case_digest: Option<Digest>,
    // A baseline leaves out the rest, which would change with every run.
    #[serde(skip_serializing)]
    run_status: Option<String>,
    #[serde(skip_serializing)]
    evaluation_status: Option<String>,
    #[serde(skip_serializing)]
    run_latency_seconds: Option<f64>,
    #[serde(skip_serializing)]
    run_usage: Option<Usage>,
    #[serde(default, skip_serializing)]
    learner_usage: Usage,
}

fn only_arm() -> String {
    "static".into()
}

/// Which figure is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// `score`, or in its absence the judge's.
    Score,
    /// The judge's `final_score` / 10, the only figure that pae has.
    Judge,
}

impl Scores {
    pub fn load(path: &Path) -> Result<Self, ScoresError> {
        let text = read_text(path).map_err(|source| ScoresError::Read {
            path: path.into(),
            source,
        })?;
        let malformed = |cause: String| ScoresError::Malformed {
            path: path.into(),
            cause,
        };
        let mut scores: Self =
            serde_json::from_str(&text).map_err(|error| malformed(error.to_string()))?;
        if let Some(version) = scores
            .format_version
            .filter(|&version| version > FORMAT_VERSION)
        {
            return Err(ScoresError::TooNew {
                path: path.into(),
                version,
            });
        }
        scores.check().map_err(malformed)?;
        scores.name = path.display().to_string();
        Ok(scores)
    }

    /// The scores of a campaign at hand, exactly as they would be read from its summary.
    pub fn of(summary: &Summary) -> Self {
        let json = serde_json::to_vec(summary).expect("a summary has only string keys");
        let scores = serde_json::from_slice(&json).expect("a summary holds its scores");
        Self {
            name: "this run".into(),
            ..scores
        }
    }

    /// As a baseline file. Each case is one line, so that a diff shows just the cases that moved.
    pub fn baseline(mut self) -> String {
        let rows = std::mem::take(&mut self.case_results);
        let lines: Vec<String> = rows
            .iter()
            .map(|row| format!("\n    {}", json!(row)))
            .collect();
        // `case_results` is the last field, so its brackets are the last to open.
        let head = format!("{:#}", json!(self));
        let (head, tail) = head.rsplit_once('[').expect("the case results are a list");
        format!("{head}[{}\n  {tail}\n", lines.join(","))
    }

    fn check(&self) -> Result<(), String> {
        let mut seen = HashSet::new();
        for row in &self.case_results {
            let figures = [row.score, row.judged()];
            if figures
                .iter()
                .flatten()
                .any(|figure| !(0.0..=1.0).contains(figure))
            {
                return Err(format!("the score of `{}` is out of range", row.case_id));
            }
            if !seen.insert(row.key()) {
                return Err(format!(
                    "`{}` is listed twice for one model and arm",
                    row.case_id
                ));
            }
        }
        match self
            .case_results
            .iter()
            .any(|row| row.score.or(row.final_score).is_some())
        {
            true => Ok(()),
            false => Err("no case has a score; `run` grades nothing, `run-eval` does".into()),
        }
    }

    /// The one figure that both have.
    pub fn metric(&self, other: &Self) -> Metric {
        let has = |scores: &Self, figure: fn(&Row) -> Option<f64>| {
            scores.case_results.iter().any(|row| figure(row).is_some())
        };
        let both = |figure| has(self, figure) && has(other, figure);
        if !both(|row| row.score) && both(Row::judged) {
            Metric::Judge
        } else {
            Metric::Score
        }
    }

    /// Sets each model and arm of `candidate` against its counterpart here. Where there is only
    /// one model here, or only one arm, that is the counterpart whatever it is called.
    pub fn compare(&self, candidate: &Self) -> Result<Vec<Comparison>, ScoresError> {
        let metric = self.metric(candidate);
        let (baselines, mut candidates) = (self.sides(metric), candidate.sides(metric));
        let models: IndexSet<&str> = baselines.keys().map(|key| key.0).collect();
        let arms: IndexSet<&str> = baselines.keys().map(|key| key.1).collect();

        let mut comparisons = Vec::new();
        for (&(model, arm), baseline) in &baselines {
            let is_counterpart = |key: &(&str, &str), _: &mut Side| {
                (models.len() == 1 || key.0 == model) && (arms.len() == 1 || key.1 == arm)
            };
            let sides: Vec<Side> = candidates
                .extract_if(.., is_counterpart)
                .map(|(_, side)| side)
                .collect();
            comparisons.extend(Comparison::all(Between::Summaries, baseline, &sides));
        }
        let cases: HashSet<&Id> = self.case_results.iter().map(|row| &row.case_id).collect();
        if comparisons.is_empty()
            || !candidate
                .case_results
                .iter()
                .any(|row| cases.contains(&row.case_id))
        {
            return Err(ScoresError::Disjoint {
                baseline: self.name.clone(),
                candidate: candidate.name.clone(),
            });
        }
        if self.shard.or(candidate.shard).is_some() {
            for comparison in &mut comparisons {
                comparison.withhold(Withheld::Shard);
            }
        }
        Ok(comparisons)
    }

    /// By model and arm.
    pub(super) fn sides(&self, metric: Metric) -> IndexMap<(&str, &str), Side> {
        let mut samples: IndexMap<(&str, &str), Vec<Sample>> = IndexMap::new();
        for row in &self.case_results {
            samples
                .entry((&row.model_id, &row.arm_id))
                .or_default()
                .push(row.sample(metric));
        }
        let is_alone = samples.len() == 1;
        let side = |((model_id, arm_id), samples): ((&str, &str), _)| {
            let arm = self.arms.iter().find(|arm| *arm.arm_id == *arm_id);
            let mut settings = arm.map(|arm| arm.settings.clone()).unwrap_or_default();
            let others = [
                ("model", Some(model_id)),
                (
                    "provider's model",
                    self.models.get(model_id).map(String::as_str),
                ),
                ("run profile", self.run_profile_id.as_deref()),
                (
                    "evaluation profile",
                    Some(self.evaluation_profile_id.as_deref().unwrap_or("none")),
                ),
            ];
            settings.extend(
                others
                    .into_iter()
                    .filter_map(|(name, value)| Some((name.into(), value?.into()))),
            );
            Side {
                label: if is_alone {
                    self.name.clone()
                } else {
                    format!("{} ({model_id} / {arm_id})", self.name)
                },
                model_id: model_id.into(),
                settings,
                learning: arm.map(|arm| arm.learning).unwrap_or_default(),
                simulation: self.simulation,
                period: self.period,
                samples,
            }
        };
        samples
            .into_iter()
            .map(|entry| (entry.0, side(entry)))
            .collect()
    }
}

impl Row {
    pub fn key(&self) -> (&str, &str, &Id) {
        (&self.model_id, &self.arm_id, &self.case_id)
    }

    fn judged(&self) -> Option<f64> {
        self.final_score.map(|score| score / 10.0)
    }

    /// The score, or why there is none that can be trusted.
    pub fn figure(&self, metric: Metric) -> Result<f64, Gap> {
        let statuses = [&self.run_status, &self.evaluation_status].map(Option::as_deref);
        let figure = self
            .score
            .filter(|_| metric == Metric::Score)
            .or(self.judged());
        match (self.coverage, statuses) {
            (Some(coverage), _) if coverage.unfinished > 0 => Err(Gap::Unfinished),
            (Some(coverage), _) if coverage.faulted == 0 => figure.ok_or(Gap::Absent),
            // pae has its judge score a provider's failure as if it were an answer.
            (None, [Some(status @ "provider_error"), _]) => Err(Gap::Fault(status.into())),
            (None, [Some("missing"), _] | [_, Some("missing")]) => figure.ok_or(Gap::Unfinished),
            _ => figure.ok_or_else(|| Gap::Fault("unscored".into())),
        }
    }

    /// The case's mean stands for its repetitions: those of two campaigns have nothing in common.
    fn sample(&self, metric: Metric) -> Sample {
        let trials = self.coverage.map_or(1, |coverage| coverage.trials.max(1)) as f64;
        let usage = self.run_usage.map(|usage| usage + self.learner_usage);
        Sample {
            case: self.case_id.clone(),
            family: self.family.as_ref().unwrap_or(&self.case_id).clone(),
            repetition: 0,
            case_digest: self.case_digest,
            score: self.figure(metric),
            cost_usd: usage.and_then(|usage| Some(usage.cost_usd? / trials)),
            tokens: usage.map(|usage| usage.total_tokens as f64 / trials),
            latency_seconds: self.run_latency_seconds,
        }
    }
}
