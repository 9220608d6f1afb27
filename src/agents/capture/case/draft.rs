//! Writes some turns of a conversation as a case, and says what the user must still look at.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{
    Conversation, Correction, History, Span, Turn, correction,
    files::{self, Roots},
};
use crate::{
    agents::{AgentError, Result, capture::provider, create},
    config::{ConfigError, Project},
    id::Id,
    redact::MASK,
    report::format::{clip, some_of},
    runner::WORKSPACE,
    workspace::Tree,
};

const GITIGNORE: &str = "# This case was captured from a real conversation, and may hold private text.\n# Delete this file to let git track it.\n*\n";
const HEADER: &str = "# A draft, captured from a real conversation. Reword each expectation so that it stands alone,\n# then add checks and a solution.\n";

pub struct Request<'a> {
    pub id: &'a Id,
    /// Made if there is none of this name.
    pub suite: &'a Id,
    pub turns: Option<Span>,
    pub correction: Correction,
    /// Expectations in the user's own words.
    pub expect: &'a [String],
}

pub struct Drafted {
    pub folder: PathBuf,
    /// The turns that the case sends, counted from 0.
    pub sent: Range<usize>,
    pub correction: Option<usize>,
    pub files: Vec<String>,
    /// The files in which a secret was masked.
    pub masked: Vec<String>,
    /// How the case may differ from what happened, a line each.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// The suite's file, if it had to be made.
    pub suite: Option<String>,
}

impl History<'_> {
    pub fn draft(
        &self,
        project: &Project,
        conversation: &Conversation,
        request: &Request,
    ) -> Result<Drafted> {
        let existing = project
            .place_for_case(request.suite, request.id)
            .map_err(ConfigError::from)?;
        let new_suite = format!("suites/{}", request.suite);
        let folder = (existing.clone())
            .unwrap_or_else(|| project.root().join(&new_suite).join("cases"))
            .join(request.id.as_str());
        if folder.symlink_metadata().is_ok() {
            return Err(AgentError::Exists(folder));
        }
        let turns = &conversation.turns;
        let (sent, corrected) = correction::choose(turns, request.turns, request.correction)?;
        let roots = Roots(
            conversation
                .cwd
                .iter()
                .map(PathBuf::from)
                .chain([self.live.workspace.clone()])
                .collect(),
        );

        // The mishap may be that the agent read a file only once it was corrected.
        let seen = sent.start..corrected.map_or(sent.end, |index| index + 1);
        let mut notes = Vec::new();
        let mut workspace = files::rebuild(&turns[seen], &roots, &mut notes);
        let screen = self.screen.with_credentials_in(&workspace);
        screen.leave_out(&mut workspace, &mut notes);
        let mut masked = screen.mask(&mut workspace, &mut notes);
        notes.extend(
            sent.clone()
                .filter(|index| turns[*index].media)
                .map(|index| format!("turn {}: its attachment is not captured", index + 1)),
        );
        if sent.start > 0 && !turns[sent.start].after_reset {
            notes.push(format!(
                "the agent also knew the turns before turn {}",
                sent.start + 1
            ));
        }

        let reword = |text: &str| relocate(&screen.text(text, true), &roots);
        let said = corrected.map(|index| reword(&turns[index].text));
        let expect: Vec<_> = request.expect.iter().map(|text| reword(text)).collect();
        let expectations = said.iter().map(|said| {
            format!("The agent's work gives the user no cause for this correction, which an earlier attempt drew: {said}")
        });
        let expectations: Vec<_> = expectations
            .chain(expect.clone())
            .map(|text| json!({"text": text}))
            .collect();
        let mut case = case(request.id, &turns[sent.clone()], reword);
        case["metadata"] = json!({"captured": {
            "conversation": conversation.id,
            "turns": format!("{}-{}", sent.start + 1, sent.end),
            "at": turns[sent.start].at,
        }});
        if !workspace.is_empty() {
            case["input"]["workspace"] = "workspace".into();
        }
        let mut warnings = Vec::new();
        if expectations.is_empty() {
            warnings.push("no turn was taken as a correction, so the case expects nothing but a reply; name one with --correction, or use --expect".to_owned());
            case["deterministic_checks"] =
                json!([{"check_id": "replies", "declarative": {"kind": "final_response_present"}}]);
        } else {
            case["expectations"] = json!({"hard_expectations": expectations});
        }
        let lesson = Vec::from_iter(said.into_iter().chain(expect)).join("\n");
        warnings.extend(self.remembered(project, &lesson, &workspace));
        let calls = corrected.iter().flat_map(|index| &turns[*index].calls);
        let mut noted: Vec<_> = calls
            .flat_map(|call| roots.written_by(call))
            .filter(|path| correction::is_memory(path))
            .collect();
        noted.sort();
        noted.dedup();
        if !noted.is_empty() {
            warnings.push(format!("the agent wrote to {} when it was corrected, so its memory may hold the correction in other words", some_of(&noted)));
        }

        let text = create::yaml(&case);
        masked.extend(text.contains(MASK).then(|| "test.yaml".to_owned()));
        let mut tree = Tree::default();
        tree.insert_file(".gitignore", GITIGNORE);
        tree.insert_file("test.yaml", format!("{HEADER}{text}"));
        if !workspace.is_empty() {
            tree.overlay("workspace", &workspace);
        }
        create::write_folder(&folder, &tree).map_err(AgentError::write(&folder))?;
        let suite = match existing {
            Some(_) => None,
            None => self.add_suite(project, request.suite, &new_suite, &mut notes)?,
        };
        Ok(Drafted {
            folder,
            sent,
            correction: corrected,
            files: workspace.files().map(|(path, _)| path.to_owned()).collect(),
            masked,
            notes,
            warnings,
            suite,
        })
    }

    /// A warning for each set of notes that would give the lesson away in a trial.
    fn remembered(&self, project: &Project, lesson: &str, own: &Tree) -> Vec<String> {
        let mut places = vec![
            (
                "the live agent's memory".to_owned(),
                correction::held_in(&self.workspace, lesson),
            ),
            (
                "the case's workspace".to_owned(),
                correction::held_in(own, lesson),
            ),
        ];
        for folder in fs::read_dir(project.root().join("configs/agents"))
            .into_iter()
            .flatten()
            .flatten()
        {
            // An agent that does not load is for `validate` to report.
            if let Ok((agent, _)) = project.agent(&folder.file_name().to_string_lossy()) {
                let place = format!("the agent `{}`", folder.file_name().display());
                places.push((place, correction::held_in(&agent.workspace, lesson)));
            }
        }
        places.retain(|(_, lines)| !lines.is_empty());
        let warn = |(place, lines): &(String, Vec<String>)| {
            format!(
                "{place} already holds the correction ({}); with that note, a pass shows only that the agent follows it",
                some_of(lines)
            )
        };
        places.iter().map(warn).collect()
    }

    /// A suite on the live agent's model, where clawlab can call that.
    fn add_suite(
        &self,
        project: &Project,
        id: &Id,
        folder: &str,
        notes: &mut Vec<String>,
    ) -> Result<Option<String>> {
        let model = match provider::adopt(project, id, &self.live, &self.screen, &mut Vec::new())? {
            Some(model) => model.entry,
            None => {
                notes.push(format!(
                    "the live agent's model does not carry over: name one in {folder}/suite.yaml"
                ));
                json!({"model_id": "scripted", "endpoint": "scripted"})
            }
        };
        let suite = json!({"schema_version": 1, "suite_id": id, "title": "Cases from real conversations", "models": [model]});
        create::add_file(project, &format!("{folder}/suite"), &suite)
    }
}

fn case(id: &Id, turns: &[Turn], reword: impl Fn(&str) -> String) -> Value {
    let mut messages = Vec::new();
    for (index, turn) in turns.iter().enumerate() {
        let message = messages.push_mut(json!({"role": "user", "content": reword(&turn.text)}));
        if index > 0 && turn.after_reset {
            message["new_conversation"] = true.into();
        }
    }
    let opening = reword(&turns[0].text);
    json!({
        "schema_version": 1,
        "case_id": id,
        "title": clip(opening.lines().next().unwrap_or_default(), 70),
        "tags": ["captured"],
        "runner": {"type": "openclaw"},
        "input": {"turns": messages},
    })
}

/// Points the paths of the live workspace at a trial's.
fn relocate(text: &str, roots: &Roots) -> String {
    let absolute = roots
        .0
        .iter()
        .filter(|root| root.is_absolute() && *root != Path::new("/"));
    let roots = Vec::from_iter(absolute.map(|root| regex::escape(&root.to_string_lossy())));
    match regex::Regex::new(&format!(r"\B(?:{})/", roots.join("|"))) {
        Ok(paths) if !roots.is_empty() => paths
            .replace_all(text, format!("{WORKSPACE}/"))
            .into_owned(),
        _ => text.to_owned(),
    }
}
