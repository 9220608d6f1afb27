//! One trial as text: how it ended, its grade, the conversation and what it changed.

use std::path::Path;

use serde_json::Value;

use super::{
    conversation::{self, Step, text_of},
    format::{self, clip},
};
use crate::{
    evidence::{Blame, ToolStatus},
    store::{StoredGrade, StoredRun},
    terminal::printable,
};

#[derive(Clone, Copy, Debug)]
pub enum Detail {
    /// Long texts are cut short.
    Brief,
    Full,
}

impl Detail {
    fn limit(self, brief: usize) -> usize {
        match self {
            Self::Brief => brief,
            Self::Full => usize::MAX,
        }
    }
}

pub fn render(path: &Path, run: &StoredRun, grade: Option<&StoredGrade>, detail: Detail) -> String {
    let evidence = &run.evidence;
    let steps = conversation::steps(&evidence.trace);
    let diff = clip(run.diff.trim_end(), detail.limit(4000));
    let sections = [
        ("Trial", facts(path, run, grade.map(|grade| &grade.result))),
        (
            "Checks",
            grade.map(|grade| checks(&grade.result)).unwrap_or_default(),
        ),
        ("Judge", grade.map(judgement).unwrap_or_default()),
        (
            "Guidelines",
            evidence
                .guidelines
                .iter()
                .map(|rule| format!("- {rule}"))
                .collect(),
        ),
        (
            "Conversation",
            steps.iter().flat_map(|step| said(step, detail)).collect(),
        ),
        (
            "Changes",
            Vec::from_iter((!diff.is_empty()).then(|| diff.into_owned())),
        ),
        ("Left out of the snapshot", evidence.omissions.clone()),
    ];
    let sections = sections.iter().filter(|(_, lines)| !lines.is_empty());
    let sections = sections
        .map(|(title, lines)| format!("{title}\n  {}", lines.join("\n").replace('\n', "\n  ")));
    printable(&Vec::from_iter(sections).join("\n\n")).into_owned()
}

fn facts(path: &Path, run: &StoredRun, result: Option<&Value>) -> Vec<String> {
    let (evidence, record) = (&run.evidence, &run.record);
    let status = evidence.status().as_str();
    let ending = match &evidence.error {
        None => status.to_owned(),
        Some(error) if error.blame == Blame::Agent => format!("{status}: {}", error.message),
        Some(error) => format!("{status}, through no fault of the agent: {}", error.message),
    };
    let text = |pointer| {
        record
            .pointer(pointer)
            .and_then(Value::as_str)
            .map(str::to_owned)
    };
    let spent = format!(
        "{}, {} tokens, {}",
        format::seconds(Some(evidence.duration.as_secs_f64())),
        format::tokens(evidence.usage.total_tokens),
        format::cost(evidence.usage.cost_usd),
    );
    let facts = [
        ("Case", text("/identity/case_id")),
        ("Arm", text("/identity/arm_id")),
        ("Model", text("/request/requested_model")),
        ("Agent", text("/runner_metadata/openclaw/agent_id")),
        ("Image", text("/runner_metadata/openclaw/container_image")),
        ("Ended", Some(format!("{:.0}", evidence.completed_at))),
        ("Status", Some(ending)),
        ("Score", Some(result.map_or("not graded".to_owned(), score))),
        ("Took", Some(spent)),
        ("File", Some(path.display().to_string())),
    ];
    facts
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name:<7} {}", value?)))
        .collect()
}

fn score(result: &Value) -> String {
    let score = format::score(result["score"].as_f64());
    match (
        result["passed"].as_bool(),
        result["fault"]["message"].as_str(),
    ) {
        (Some(true), _) => format!("{score}, passed"),
        (Some(false), _) => format!("{score}, failed"),
        (None, Some(fault)) => format!("none, since grading failed: {fault}"),
        (None, None) => score,
    }
}

fn checks(result: &Value) -> Vec<String> {
    let line = |check: &Value| {
        let message = check["message"]
            .as_str()
            .map(|text| format!(": {text}"))
            .unwrap_or_default();
        format!(
            "{:<7} {}{message}",
            text_of(&check["outcome"]),
            text_of(&check["check_id"])
        )
    };
    result["checks"]
        .as_array()
        .into_iter()
        .flatten()
        .map(line)
        .collect()
}

fn judgement(grade: &StoredGrade) -> Vec<String> {
    let Some(score) = grade.result["final_score"].as_f64() else {
        return Vec::new();
    };
    let summary = grade
        .judge
        .as_ref()
        .and_then(|judge| judge["summary"].as_str())
        .unwrap_or_default();
    let evidence = grade.result["judge_overall"]["evidence"]
        .as_array()
        .into_iter()
        .flatten();
    let evidence = evidence.map(|fact| format!("- {}", text_of(fact)));
    [format!("{score}/10  {summary}")]
        .into_iter()
        .chain(evidence)
        .collect()
}

fn said(step: &Step, detail: Detail) -> Vec<String> {
    let entry = |label: &str, text: &str, brief| {
        let text = clip(text.trim(), detail.limit(brief));
        format!("{label:>9}  {}", text.replace('\n', "\n           "))
    };
    let origin = step
        .origin
        .map(|origin| format!("({origin}) "))
        .unwrap_or_default();
    let mut lines = Vec::new();
    if !step.text.trim().is_empty() {
        lines.push(entry(
            step.role.as_str(),
            &format!("{origin}{}", step.text),
            2000,
        ));
    }
    for call in &step.calls {
        lines.push(entry(
            "calls",
            &format!("{origin}{} {}", call.tool, text_of(call.arguments)),
            600,
        ));
        lines.extend(call.result.as_ref().map(|(status, output)| match status {
            ToolStatus::Success => entry("gets", output, 600),
            ToolStatus::Error => entry("error", output, 600),
        }));
    }
    lines
}
