//! A short summary in GitHub's Markdown, for a pull request or a job summary.
//!
//! Whatever an agent or a provider wrote goes in a code span, the one place where GitHub makes no
//! link, mention or markup of it.

use super::{
    Summary,
    format::{self, count},
    summary::SIMULATION,
    table::{self, Table},
};
use crate::terminal::printable_line;

// Together these keep the summary within the 65,536 characters of a comment.
const LISTED: usize = 30;
const REASONS: usize = 3;
const MESSAGE_CHARACTERS: usize = 300;

pub fn render(summary: &Summary) -> String {
    let mut blocks = vec![format!("## clawlab: {}", text(summary.suite_id))];
    blocks.extend(
        summary
            .notices()
            .iter()
            .map(|notice| match notice.as_str() {
                SIMULATION => format!("> {notice}"),
                _ => format!("> {}", code(notice)),
            }),
    );
    if let Some(gate) = &summary.gate {
        blocks.extend([format!("**{}**", gate.claim()), labelled(&gate.notes())]);
    }
    for comparison in &summary.comparisons {
        blocks.push(format!(
            "**{}**: {}.",
            text(&comparison.claim()),
            text(&comparison.grounds())
        ));
        blocks.push(labelled(&comparison.notes()));
    }
    blocks.extend([
        draw(&table::models(summary)),
        failures(summary),
        labelled(&summary.facts()),
    ]);
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn labelled(lines: &[(&str, String)]) -> String {
    let lines: Vec<_> = lines
        .iter()
        .map(|(label, line)| format!("- {label}: {}", text(line)))
        .collect();
    lines.join("\n")
}

fn draw(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let columns = || table.columns.iter();
    let mut lines = vec![
        line(columns().map(|column| text(&column.title)).collect()),
        line(
            columns()
                .map(|column| if column.is_figure { "--:" } else { "---" }.into())
                .collect(),
        ),
    ];
    lines.extend(table.rows().map(|row| line(row.map(text).collect())));
    lines.join("\n")
}

fn failures(summary: &Summary) -> String {
    let failed = summary.failed_cases();
    let mut lines = Vec::new();
    for case in failed.iter().take(LISTED) {
        lines.push(format!("- **{}**", text(&summary.title(case))));
        lines.extend(
            case.reasons()
                .iter()
                .take(REASONS)
                .map(|reason| format!("  - {}", code(reason))),
        );
    }
    lines.extend((failed.len() > LISTED).then(|| format!("- and {} more", failed.len() - LISTED)));
    for fault in summary.faults.iter().take(LISTED) {
        let trials = count(fault.count, "trial");
        lines.push(format!(
            "- {trials} of {} not scored: {}",
            text(fault.arm_id),
            code(fault.message)
        ));
    }
    match lines.is_empty() {
        true => String::new(),
        false => format!("### What went wrong\n\n{}", lines.join("\n")),
    }
}

/// clawlab's own words and the user's names, with nothing in them taken for markup.
fn text(words: &str) -> String {
    let words: Vec<char> = printable_line(words).chars().collect();
    let is_letter = |index: usize| words.get(index).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (index, &c) in words.iter().enumerate() {
        let is_inside_word = is_letter(index.wrapping_sub(1)) && is_letter(index + 1);
        if "\\`*[]<>|~&$".contains(c) || (c == '_' && !is_inside_word) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn code(message: &str) -> String {
    let message = format::clip(message, MESSAGE_CHARACTERS);
    let longest_run = message.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    format!("{fence} {} {fence}", printable_line(&message))
}
