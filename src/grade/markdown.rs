//! A grade for a person to read: pae's `evaluation_result_summary_N.md`.

use std::fmt::Display;

use super::Grade;
use crate::config::check::Dimension;

impl Grade {
    pub fn markdown(&self) -> String {
        let result = &self.result;
        let mut lines = vec![
            format!("# {}\n", result.case_id),
            format!("- Run: `{}`", result.run_id),
            format!("- Score (0 to 1): {}", or_dash(result.score)),
            format!(
                "- Passed: {}",
                or_dash(
                    result
                        .passed
                        .map(|passed| if passed { "yes" } else { "no" })
                )
            ),
            format!("- Judge's score (0 to 10): {}", or_dash(result.final_score)),
        ];
        lines.extend(
            result
                .fault
                .iter()
                .map(|fault| format!("- Not graded: {}", plain(&fault.message))),
        );
        lines.extend(
            result
                .warnings
                .iter()
                .map(|warning| format!("- Warning: {}", plain(warning))),
        );
        if !result.checks.is_empty() {
            lines.push("\n## Checks\n\n| Check | Outcome | Detail |\n|---|---|---|".to_owned());
            lines.extend(result.checks.iter().map(|check| {
                let guard = if check.guard { " (guard)" } else { "" };
                let detail = plain(check.message.as_deref().unwrap_or_default());
                format!(
                    "| `{}`{guard} | {} | {detail} |",
                    check.check_id,
                    check.outcome.as_str()
                )
            }));
        }
        if let (Some(judge), Some(overall)) = (&self.judge, &result.judge_overall) {
            lines.push(format!(
                "\n## Judge\n\n{}\n",
                plain(judge.summary().unwrap_or_default())
            ));
            lines.extend(
                overall
                    .evidence
                    .iter()
                    .map(|fact| format!("- {}", plain(fact))),
            );
            lines.push("\n| Dimension | Judge | Checks |\n|---|---|---|".to_owned());
            lines.extend(Dimension::ALL.map(|dimension| {
                let [judged, checked] =
                    [&result.judge_dimensions, &result.deterministic_dimensions]
                        .map(|scores| or_dash(scores.get(&dimension).copied().flatten()));
                format!("| {} | {judged} | {checked} |", dimension.as_str())
            }));
        }
        lines.join("\n") + "\n"
    }
}

fn or_dash(value: Option<impl Display>) -> String {
    value.map_or("–".to_owned(), |value| value.to_string())
}

/// An agent's or judge's text, which must not become a link, an image, HTML or another cell.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_[]<>|#&".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
