//! What the template shows: everything but the trials themselves.

use serde::Serialize;

use super::script_json;
use crate::{
    campaign::GuidelinesKind,
    report::{
        Summary,
        comparison::Comparison,
        format,
        gate::Status,
        summary::{CaseResult, CurvePoint, ModelSummary},
        table::{self, Table},
    },
    stats::{MARGIN, Verdict},
    terminal::printable_line,
};

const REASON_CHARACTERS: usize = 160;

type Notes = Vec<(&'static str, String)>;

#[derive(Serialize)]
pub struct Page<'a> {
    suite: &'a str,
    facts: Notes,
    notices: Vec<String>,
    gate: Option<GateCard>,
    verdicts: Vec<VerdictCard>,
    /// Stands in for a verdict where there is nothing to compare.
    headline: String,
    /// JSON for the script.
    grid: String,
    models: Table,
    chart: Option<String>,
    curves: Vec<Curve>,
    rules: Vec<Rules>,
}

#[derive(Serialize)]
struct GateCard {
    status: Status,
    claim: &'static str,
    notes: Notes,
}

#[derive(Serialize)]
struct VerdictCard {
    verdict: Verdict,
    claim: String,
    grounds: String,
    notes: Notes,
    plot: Option<Plot>,
}

/// Places on an axis of differences, in percent of its width. Zero is in the middle.
#[derive(Serialize)]
struct Plot {
    mean: f64,
    low: f64,
    high: f64,
    bounded: bool,
    margin: [f64; 2],
    label: String,
    ends: [String; 2],
}

#[derive(Serialize)]
struct Curve {
    label: String,
    /// Both from 0 to 1, with the point in words.
    points: Vec<(f64, f64, String)>,
}

#[derive(Serialize)]
pub struct Rules {
    title: String,
    source: String,
    rules: Vec<String>,
}

#[derive(Serialize)]
struct Grid<'a> {
    arms: Vec<&'a str>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    family: &'a str,
    model: &'a str,
    cells: Vec<Cell>,
    reason: String,
}

#[derive(Serialize)]
struct Cell {
    result: &'static str,
    score: Option<f64>,
    passed: usize,
    trials: usize,
}

impl<'a> Page<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        let gate = summary.gate.as_ref();
        let passed = summary
            .case_results
            .iter()
            .filter(|case| case.passed == Some(true))
            .count();
        let cases = format::count(summary.case_results.len(), "case");
        let grid = Grid {
            arms: summary.arms.iter().map(|arm| arm.arm_id.as_str()).collect(),
            rows: summary.rows().into_iter().map(Row::new).collect(),
        };
        let curve = |row: &ModelSummary| {
            Curve::new(summary.label(row.model_id, row.arm_id), &row.learning_curve)
        };
        Self {
            suite: summary.suite_id,
            facts: plain_notes(summary.facts()),
            notices: plain(&summary.notices()),
            gate: gate.map(|gate| GateCard {
                status: gate.status,
                claim: gate.claim(),
                notes: plain_notes(gate.notes()),
            }),
            verdicts: summary.comparisons.iter().map(VerdictCard::new).collect(),
            headline: match summary.outcome.graded {
                true => format!("{passed} of {cases} passed"),
                false => format!("{cases}, not graded"),
            },
            grid: script_json(&grid),
            models: table::models(summary),
            chart: summary.chart(&[]).map(|chart| chart.svg().to_owned()),
            curves: summary.model_summaries.iter().filter_map(curve).collect(),
            rules: written_rules(summary),
        }
    }
}

fn plain(lines: &[String]) -> Vec<String> {
    lines
        .iter()
        .map(|line| printable_line(line).into_owned())
        .collect()
}

fn plain_notes(notes: Notes) -> Notes {
    notes
        .into_iter()
        .map(|(label, text)| (label, printable_line(&text).into_owned()))
        .collect()
}

impl VerdictCard {
    fn new(comparison: &Comparison) -> Self {
        let interval = comparison.analysis.interval;
        let plot = |mean: f64| {
            let furthest = interval.low.abs().max(interval.high.abs());
            let reach = [0.1, 0.25, 0.5]
                .into_iter()
                .find(|&reach| furthest <= reach)
                .unwrap_or(1.0);
            let place =
                |value: f64| (500.0 + 500.0 * (value / reach).clamp(-1.0, 1.0)).round() / 10.0;
            Plot {
                mean: place(mean),
                low: place(interval.low),
                high: place(interval.high),
                bounded: interval.is_bounded(),
                margin: [-MARGIN, MARGIN].map(place),
                label: format::difference(mean),
                ends: [-reach, reach].map(format::difference),
            }
        };
        Self {
            verdict: comparison.analysis.verdict,
            claim: comparison.claim(),
            grounds: comparison.grounds(),
            notes: plain_notes(comparison.notes()),
            plot: comparison
                .analysis
                .mean_difference
                .filter(|_| comparison.withheld.is_none())
                .map(plot),
        }
    }
}

impl Curve {
    fn new(label: String, curve: &[CurvePoint]) -> Option<Self> {
        let length = f64::from(curve.last()?.last);
        let point = |point: &CurvePoint| {
            let (score, rules) = (point.score?, point.rules?);
            let words = format!(
                "cases {} to {}: score {score:.2}, rules {rules:.1}",
                point.first, point.last
            );
            Some((
                f64::from(point.first + point.last - 1) / 2.0 / length,
                score,
                words,
            ))
        };
        Some(Self {
            label,
            points: curve.iter().filter_map(point).collect(),
        })
    }
}

impl<'a> Row<'a> {
    fn new(cases: &[CaseResult<'a>]) -> Self {
        let cell = |case: &CaseResult| Cell {
            result: case.result(),
            score: case.score,
            passed: case.coverage.passed,
            trials: case.coverage.trials,
        };
        // The last arm is the one on trial, so its failure is the one to explain.
        let reason = cases.iter().rev().find_map(|case| {
            let reason = case
                .trials
                .iter()
                .find_map(|trial| trial.reasons().into_iter().next())?;
            Some(if cases.len() > 1 {
                format!("{}: {reason}", case.arm_id)
            } else {
                reason
            })
        });
        Self {
            name: cases[0].case_id,
            family: cases[0].family,
            model: cases[0].model_id,
            cells: cases.iter().map(cell).collect(),
            reason: printable_line(&format::clip(
                &reason.unwrap_or_default(),
                REASON_CHARACTERS,
            ))
            .into_owned(),
        }
    }
}

fn written_rules(summary: &Summary) -> Vec<Rules> {
    let arms = summary.outcome.arms.iter();
    let guided = arms.filter_map(|arm| Some((arm, arm.guidelines.as_ref()?)));
    guided
        .filter(|(_, guidelines)| guidelines.kind == GuidelinesKind::File)
        .map(|(arm, guidelines)| Rules {
            title: arm.id.to_string(),
            source: printable_line(&guidelines.source).into_owned(),
            rules: plain(&guidelines.rules),
        })
        .collect()
}

/// Where rules change from trial to trial, those that the last one got.
pub fn learned_rules(summary: &Summary) -> Vec<Rules> {
    let rules = |row: &ModelSummary| {
        let arm = summary
            .outcome
            .arms
            .iter()
            .find(|arm| arm.id == *row.arm_id)?;
        arm.guidelines
            .as_ref()
            .filter(|guidelines| guidelines.kind != GuidelinesKind::File)?;
        let trials = summary.outcome.trials.iter();
        let trials = trials
            .filter(|t| t.model_id == *row.model_id && t.arm_id == arm.id && t.score.is_some());
        let last = trials.max_by_key(|trial| (trial.repetition, trial.position))?;
        Some(Rules {
            title: summary.label(row.model_id, row.arm_id),
            source: "as they stood in the last trial".into(),
            rules: plain(&summary.outcome.transcript(last).ok()?.guidelines),
        })
    };
    summary.model_summaries.iter().filter_map(rules).collect()
}
