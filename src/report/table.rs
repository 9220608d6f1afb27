//! The tables of a summary as plain cells, for each format to draw in its own way.

use serde::Serialize;

use super::{
    format::{self, ABSENT},
    summary::{CaseResult, ModelSummary, Summary},
};
use crate::campaign::Action;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Table {
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Column {
    pub title: String,
    /// Figures line up on the right.
    pub is_figure: bool,
    pub cells: Vec<String>,
}

impl Table {
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        let height = self.columns.first().map_or(0, |column| column.cells.len());
        (0..height).map(|row| self.columns.iter().map(move |column| &*column.cells[row]))
    }
}

/// Builds a table column by column, leaving out those that hold nothing.
struct Builder<'a, Row> {
    rows: &'a [Row],
    table: Table,
}

impl<'a, Row> Builder<'a, Row> {
    fn new(rows: &'a [Row]) -> Self {
        Self {
            rows,
            table: Table::default(),
        }
    }

    fn add(&mut self, title: &str, is_figure: bool, cell: impl Fn(&Row) -> String) {
        let cells: Vec<String> = self.rows.iter().map(cell).collect();
        if cells.iter().any(|cell| cell != ABSENT) {
            self.table.columns.push(Column {
                title: title.into(),
                is_figure,
                cells,
            });
        }
    }

    fn text(&mut self, title: &str, cell: impl Fn(&Row) -> String) {
        self.add(title, false, cell);
    }

    fn figure(&mut self, title: &str, cell: impl Fn(&Row) -> String) {
        self.add(title, true, cell);
    }
}

fn or_absent(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| ABSENT.into())
}

/// One row for each model and arm.
pub fn models(summary: &Summary) -> Table {
    let mut table = Builder::<ModelSummary>::new(&summary.model_summaries);
    table.text("Model", |row| row.model_id.to_string());
    if summary.arms.len() > 1 {
        table.text("Arm", |row| row.arm_id.to_string());
    }
    table.figure("Score", |row| format::score(row.average_score));
    if summary.outcome.graded {
        table.figure("Scored", |row| {
            format!("{}/{}", row.coverage.scored, row.coverage.trials)
        });
    }
    table.figure("Passed (95%)", |row| {
        let rate = row.pass_rate;
        let (low, high) = (
            rate.interval.low * 100.0,
            format::percent(rate.interval.high),
        );
        or_absent(
            (rate.units > 0).then(|| format!("{}/{} ({low:.0}–{high})", rate.passed, rate.units)),
        )
    });
    let k = summary.outcome.repetitions as usize;
    if k > 1 {
        let share = |share: Option<&f64>| or_absent(share.copied().map(format::percent));
        table.figure(&format!("pass@{k}"), |row| share(row.pass_at_k.get(&k)));
        table.figure(&format!("pass^{k}"), |row| share(row.pass_all_k.get(&k)));
    }
    table.figure("Judge", |row| format::score(row.average_final_score));
    table.figure("Latency", |row| {
        format::seconds(row.average_latency_seconds)
    });
    table.figure("Tokens", |row| format::tokens(row.arm_usage.total_tokens));
    table.figure("Cost", |row| format::cost(row.arm_usage.cost_usd));
    table.figure("Per pass", |row| {
        or_absent(
            row.cost_per_passed_case_usd
                .map(|usd| format::cost(Some(usd))),
        )
    });
    table.table
}

/// One row for each model and case: its figures, or with several arms a column for each.
pub fn cases(summary: &Summary) -> Table {
    let rows = summary.rows();
    let mut table = Builder::new(&rows);
    if summary.outcome.models.len() > 1 {
        table.text("Model", |row| row[0].model_id.to_string());
    }
    table.text("Case", |row| row[0].case_id.to_string());

    if summary.arms.len() > 1 {
        for arm in &summary.arms {
            table.text(&arm.arm_id, |row| {
                let case = row.iter().find(|case| *case.arm_id == arm.arm_id);
                or_absent(case.map(|case| match case.score {
                    Some(score) => format!("{} {score:.2}{}", case.result(), passes(case)),
                    None => case.result().into(),
                }))
            });
        }
        return table.table;
    }

    table.text("Result", |row| {
        format!("{}{}", row[0].result(), passes(&row[0]))
    });
    table.figure("Score", |row| format::score(row[0].score));
    table.figure("Judge", |row| format::score(row[0].final_score));
    table.figure("Latency", |row| format::seconds(row[0].run_latency_seconds));
    // As in the table of models, grading is left out.
    let usage = |row: &[CaseResult]| row[0].run_usage + row[0].learner_usage;
    table.figure("In", |row| format::tokens(usage(row).input_tokens));
    table.figure("Out", |row| format::tokens(usage(row).output_tokens));
    table.figure("Cost", |row| format::cost(usage(row).cost_usd));
    table.text("Run", |row| {
        let action = match (row[0].run_action, row[0].evaluation_action) {
            (Action::Executed, _) => "executed",
            (Action::Reused, Action::Executed) => "regraded",
            (Action::Reused, _) => "reused",
            (Action::Skipped, _) => ABSENT,
        };
        action.into()
    });
    table.table
}

/// How many repetitions passed, unless all or none did.
fn passes(case: &CaseResult) -> String {
    match (1..case.coverage.trials).contains(&case.coverage.passed) {
        true => format!(" ({}/{} pass)", case.coverage.passed, case.coverage.trials),
        false => String::new(),
    }
}
