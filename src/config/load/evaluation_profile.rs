//! An evaluation profile's file, its judge prompt and pae's fingerprint of both.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Source, endpoints::Endpoints, without_nulls};
use crate::{
    config::{
        Aggregation, Anchor, DEFAULT_PASS_THRESHOLD, EvaluationProfile, Folder, JudgeRun, Mapping,
        Model, SecurityPolicy, Version, suggest,
        yaml::{Document, Findings},
    },
    digest::Digest,
    id::Id,
};

const DEFAULT_PROMPT: &str = "prompts/judge_system_default.md";
/// They are all made at once.
const MAX_REPETITIONS: u32 = 100;

/// Who judges, how often, and what grading may do.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EvaluationProfileFile {
    #[serde(rename = "schema_version")]
    _version: Version,
    evaluation_profile_id: Id,
    title: String,
    /// Without any, only the checks grade.
    #[serde(default)]
    #[schemars(with = "Vec<WrittenJudge>")]
    judges: Vec<Mapping>,
    #[serde(default)]
    judge_runs: Vec<WrittenRun>,
    #[serde(default)]
    aggregation: WrittenAggregation,
    #[serde(default)]
    anchors: Anchors,
    #[serde(default)]
    security_policy: SecurityPolicy,
    judge_system_prompt: Option<String>,
    /// Relative to this profile.
    judge_system_prompt_path: Option<String>,
    #[serde(default, rename = "metadata")]
    _metadata: Mapping,
}

#[derive(Deserialize, JsonSchema)]
struct WrittenJudge {
    judge_id: Id,
    /// Any text, by custom `llm_probe`.
    #[serde(rename = "type")]
    _type: String,
    /// What the provider calls it, such as `openai/gpt-5.4-mini`.
    model: Option<String>,
    judge_model: Option<String>,
    model_id: Option<String>,
    /// An entry of `configs/endpoints.yaml`; `openrouter` unless set.
    endpoint: Option<String>,
    /// Added to each request, such as `temperature` or `max_tokens`.
    request_options: Option<Mapping>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenRun {
    judge_run_id: Id,
    judge_id: Id,
    /// 1 unless set.
    repetitions: Option<NonZeroU32>,
    /// Has no effect.
    sample_size: Option<NonZeroU32>,
}

impl WrittenRun {
    fn repetitions(&self) -> u32 {
        self.repetitions.map_or(1, u32::from)
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct WrittenAggregation {
    method: Aggregation,
    /// The share of the judge's full score that passes; 0.7 unless set.
    pass_threshold: Option<f64>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Anchors {
    enabled: bool,
    references: Vec<Anchor>,
}

pub fn load(
    source: &Source,
    endpoints: &Endpoints,
    findings: &mut Findings,
) -> Option<EvaluationProfile> {
    let mut doc = source.parse(findings)?;
    let file = doc.read::<EvaluationProfileFile>()?;
    let judge_runs = judge_runs(&mut doc, &file, endpoints);
    let pass_threshold = file
        .aggregation
        .pass_threshold
        .unwrap_or(DEFAULT_PASS_THRESHOLD);
    if !(0.0..=1.0).contains(&pass_threshold) {
        doc.error(
            "aggregation.pass_threshold",
            "this is not between 0 and 1",
            "give a share, such as 0.7 for 7 out of 10",
        );
    }
    let anchors = &file.anchors;
    doc.reject_duplicates(
        "anchors.references",
        "anchor_id",
        anchors
            .references
            .iter()
            .map(|anchor| anchor.anchor_id.as_str()),
    );
    if !anchors.enabled && !anchors.references.is_empty() {
        doc.warn(
            "anchors.references",
            "these have no effect",
            "add `enabled: true` beside them",
        );
    }
    let (system_prompt, system_prompt_source) = prompt(&mut doc, &file, &source.folder)?;
    let fingerprint_input = fingerprint_input(&file, &system_prompt, &system_prompt_source);
    Some(EvaluationProfile {
        id: file.evaluation_profile_id,
        title: file.title,
        file: source.path(),
        judge_runs: judge_runs?,
        aggregation: file.aggregation.method,
        pass_threshold,
        anchors: if file.anchors.enabled {
            file.anchors.references
        } else {
            Vec::new()
        },
        security: file.security_policy,
        system_prompt,
        system_prompt_source,
        fingerprint: Digest::of_json(&fingerprint_input),
        fingerprint_input,
    })
}

fn judge_runs(
    doc: &mut Document,
    file: &EvaluationProfileFile,
    endpoints: &Endpoints,
) -> Option<Vec<JudgeRun>> {
    doc.reject_duplicates(
        "judge_runs",
        "judge_run_id",
        file.judge_runs.iter().map(|run| run.judge_run_id.as_str()),
    );
    let judges: Vec<_> = (0..file.judges.len())
        .map(|index| judge(doc, &format!("judges[{index}]"), endpoints))
        .collect();
    let judges: Vec<Model> = judges.into_iter().collect::<Option<_>>()?;
    doc.reject_duplicates(
        "judges",
        "judge_id",
        judges.iter().map(|judge| judge.id.as_str()),
    );

    let mut runs = Vec::new();
    for (index, run) in file.judge_runs.iter().enumerate() {
        if run.repetitions() > MAX_REPETITIONS {
            doc.error(
                &format!("judge_runs[{index}].repetitions"),
                "this is too many",
                format!("give at most {MAX_REPETITIONS}"),
            );
        }
        if run.sample_size.is_some() {
            doc.warn(
                &format!("judge_runs[{index}].sample_size"),
                "this key has no effect: every trial is judged",
                "remove it",
            );
        }
        match judges.iter().find(|judge| judge.id == run.judge_id) {
            Some(judge) => runs.push(JudgeRun {
                id: run.judge_run_id.clone(),
                judge: judge.clone(),
                repetitions: run.repetitions(),
            }),
            None => doc.error(
                &format!("judge_runs[{index}].judge_id"),
                format!("there is no judge `{}`", run.judge_id),
                suggest(&run.judge_id, judges.iter().map(|judge| judge.id.as_str())),
            ),
        }
    }
    if let ([judge, ..], []) = (&judges[..], &file.judge_runs[..]) {
        doc.error(
            "judge_runs",
            "no judge is ever asked",
            format!(
                "add `judge_runs: [{{judge_run_id: once, judge_id: {}}}]`",
                judge.id
            ),
        );
    } else if runs.len() == file.judge_runs.len() {
        for (index, _) in judges
            .iter()
            .enumerate()
            .filter(|(_, judge)| runs.iter().all(|run| run.judge.id != judge.id))
        {
            doc.warn(
                &format!("judges[{index}]"),
                "this judge has no effect",
                "name it in `judge_runs`",
            );
        }
    }
    Some(runs)
}

fn judge(doc: &mut Document, key: &str, endpoints: &Endpoints) -> Option<Model> {
    let written: WrittenJudge = doc.read_open(key, &[])?;
    let key = format!("{key}.endpoint");
    let name = [written.model, written.judge_model, written.model_id]
        .into_iter()
        .flatten()
        .find(|name| !name.trim().is_empty());
    let judge = Model {
        name: name.map_or_else(
            || written.judge_id.to_string(),
            |name| name.trim().to_owned(),
        ),
        id: written.judge_id,
        label: None,
        endpoint: endpoints.at(doc, &key, written.endpoint.as_deref())?,
        params: written.request_options.unwrap_or_default(),
    };
    if judge.is_scripted() {
        doc.error(
            &key,
            "the scripted model cannot judge",
            "name a real model, or remove the judges so that only the checks grade",
        );
    }
    Some(judge)
}

/// The judge's system prompt, and pae's name for where it came from.
fn prompt(
    doc: &mut Document,
    file: &EvaluationProfileFile,
    folder: &Folder,
) -> Option<(String, String)> {
    const KEY: &str = "judge_system_prompt_path";
    let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
    let (path, source) = match (
        given(&file.judge_system_prompt),
        given(&file.judge_system_prompt_path),
    ) {
        (Some(_), Some(_)) => {
            doc.error(KEY, "`judge_system_prompt` is set too", "keep one of them");
            return None;
        }
        (Some(inline), None) => return Some((on_one_line(&inline), "inline".to_owned())),
        (None, Some(path)) => (path.trim().to_owned(), format!("path:{path}")),
        (None, None) => (
            DEFAULT_PROMPT.to_owned(),
            format!("default:{DEFAULT_PROMPT}"),
        ),
    };
    let text = match path == DEFAULT_PROMPT && !folder.has_file(&path) {
        true => Folder::built_in()
            .child("configs/evaluation_profiles")
            .text(&path),
        false => folder.text(&path),
    };
    let text = doc.ok(KEY, text)?;
    if text.trim().is_empty() {
        doc.error(
            KEY,
            format!("`{path}` is empty"),
            "write the judge's instructions in it",
        );
    }
    Some((
        if path.to_lowercase().ends_with(".md") {
            text.trim().to_owned()
        } else {
            on_one_line(&text)
        },
        source,
    ))
}

fn on_one_line(text: &str) -> String {
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn fingerprint_input(file: &EvaluationProfileFile, prompt: &str, source: &str) -> Value {
    let describe = |judge: &Mapping| {
        let mut settings = judge.clone();
        let (id, kind) = (settings.remove("judge_id"), settings.remove("type"));
        json!({"judge_id": id, "type": kind, "settings": without_nulls(settings.into())})
    };
    let mut judges: Vec<_> = file.judges.iter().map(describe).collect();
    judges.sort_by(|a, b| a["judge_id"].as_str().cmp(&b["judge_id"].as_str()));
    let mut runs: Vec<_> = file
        .judge_runs
        .iter()
        .map(|run| (&run.judge_id, run.repetitions(), run.sample_size))
        .collect();
    runs.sort();
    let mut anchors = file.anchors.clone();
    anchors
        .references
        .sort_by(|a, b| a.anchor_id.cmp(&b.anchor_id));
    json!({
        "judges": judges,
        "judge_runs": Value::from_iter(runs.iter().map(|(id, repetitions, size)| json!({"judge_id": id, "repetitions": repetitions, "sample_size": size}))),
        "judge_aggregation": without_nulls(json!(file.aggregation)),
        "anchors": anchors,
        "security_policy": file.security_policy,
        "judge_system_prompt": {"sha256": Digest::of(prompt), "source": source},
    })
}
