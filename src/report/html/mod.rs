//! The HTML report: one file that opens from disk and loads nothing.
//!
//! The template lays out what is small. The grid and the trials travel as JSON, which the page's
//! script turns into text nodes as they are needed, so ten thousand trials open as fast as ten.

mod detail;
mod page;

use std::{io, path::Path};

use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest as _, Sha256};

use self::{detail::Allowance, page::Page};
use super::{Summary, stamp, template};
use crate::digest::Digest;

const TEMPLATE: &str = include_str!("report.html.j2");
const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

#[derive(Serialize)]
struct Context<'a> {
    stamp: &'a str,
    style: &'a str,
    script: &'a str,
    /// The page's policy lets only this script run.
    script_hash: String,
    page: &'a Page<'a>,
    learned_rules: Vec<page::Rules>,
}

/// Writes the report, unless `path` already holds the one of these results.
pub fn write(summary: &Summary, path: &Path) -> io::Result<()> {
    let page = Page::new(summary);
    let trials = summary.outcome.trials.iter();
    let sources: Vec<_> = trials
        .map(|t| (&t.run_id, &t.grade_path, t.case_digest, t.score))
        .collect();
    let inputs = serde_json::to_vec(&(&page, sources, [TEMPLATE, STYLE, SCRIPT]))?;

    stamp::write_if_stale(path, Digest::of(inputs), |stamp| {
        let context = Context {
            stamp,
            style: STYLE,
            script: SCRIPT,
            script_hash: BASE64_STANDARD.encode(Sha256::digest(SCRIPT)),
            page: &page,
            learned_rules: page::learned_rules(summary),
        };
        let mut html = template::render(TEMPLATE, &context);
        html.extend(case_blocks(summary));
        Ok((html + "\n</body>\n</html>\n").into_bytes())
    })
}

/// For each row of the grid, its trials by arm and repetition.
fn case_blocks(summary: &Summary) -> Vec<String> {
    let allowance = Allowance::new(summary.outcome);
    let block = |(index, row): (usize, &&[super::summary::CaseResult])| {
        let arms = row.iter().map(|case| {
            case.trials
                .iter()
                .map(|trial| allowance.detail(trial))
                .collect()
        });
        let arms: Vec<Vec<_>> = arms.collect();
        format!(
            "\n<script type=\"application/json\" id=\"case-{index}\">{}</script>",
            script_json(&arms)
        )
    };
    summary.rows().par_iter().enumerate().map(block).collect()
}

/// JSON that cannot end the `<script>` element that holds it.
fn script_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the page's data has only string keys");
    json.replace('<', "\\u003c")
}
