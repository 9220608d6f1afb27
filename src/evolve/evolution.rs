//! What one learner arrived at and how, as a record and as a guideline file.

use std::{fmt, path::PathBuf};

use serde::Serialize;
use serde_json::json;

use super::{Lab, Result, Split, journal::write};
use crate::{
    config::Learner,
    evidence::Usage,
    guidelines::file::item,
    id::Id,
    report::format::{difference, some_of},
};

#[derive(Clone, Debug, Serialize)]
pub struct Evolution {
    format_version: u32,
    pub learner: Learner,
    /// What the provider calls the learner's model.
    pub learner_model: String,
    /// The agent or the learner was scripted.
    pub simulation: bool,
    pub finished: bool,
    pub suite_id: Id,
    pub split: Split,
    pub rounds: u32,
    /// The baseline's own rules, which no learner changes.
    pub given: Vec<String>,
    pub rules: Vec<LearnedRule>,
    /// Every edit that `checked` considered, in order.
    pub attempts: Vec<Attempt>,
    pub learner_usage: Usage,
    pub file: PathBuf,
}

#[derive(Clone, Debug, Serialize)]
pub struct LearnedRule {
    pub text: String,
    pub author: Author,
    /// The training cases that taught it.
    pub cases: Vec<Id>,
    /// What the user said about them.
    pub feedback: Option<String>,
    /// How many cases gained and lost by it. `scope` does not measure this.
    pub helpful: usize,
    pub harmful: usize,
}

/// Who worded a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    Model,
    /// It restates the feedback.
    User,
}

#[derive(Clone, Debug, Serialize)]
pub struct Attempt {
    pub round: u32,
    pub rule: String,
    pub cases: Vec<Id>,
    #[serde(flatten)]
    pub decision: Decision,
}

/// `gain` is the change in the mean score that the edit brought.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub enum Decision {
    Kept {
        gain: f64,
        replaces: Option<String>,
    },
    Rejected {
        gain: f64,
    },
    /// Refused without a trial.
    Dropped {
        reason: String,
    },
    Pruned {
        gain: f64,
    },
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.decision {
            Decision::Kept { gain, .. } => write!(f, "kept (validation {})", difference(*gain)),
            Decision::Rejected { gain } => write!(f, "rejected (validation {})", difference(*gain)),
            Decision::Dropped { reason } => write!(f, "dropped ({reason})"),
            Decision::Pruned { gain } => write!(f, "pruned ({} without it)", difference(*gain)),
        }?;
        write!(f, ": {}", self.rule)
    }
}

impl LearnedRule {
    /// Where it came from, on one line.
    pub fn source(&self) -> String {
        let mut source = match self.cases.as_slice() {
            [] => "merged from other rules".to_owned(),
            cases => format!("from {}", some_of(cases)),
        };
        if self.author == Author::User {
            source += ", in the user's words";
        }
        if self.helpful + self.harmful > 0 {
            source += &format!("; helpful {}, harmful {}", self.helpful, self.harmful);
        }
        source
    }
}

impl Evolution {
    pub(super) fn new(lab: &Lab, learner: Learner) -> Self {
        let (plan, baseline) = (&lab.plan, &lab.plan.baseline);
        let suite = &baseline.selection.suite;
        let mut evolution = Self {
            format_version: 1,
            learner,
            learner_model: plan.model.name.clone(),
            simulation: plan.model.is_scripted() || suite.models[0].is_scripted(),
            finished: false,
            suite_id: suite.id.clone(),
            split: baseline.split.clone(),
            rounds: 0,
            given: baseline.given.clone(),
            rules: Vec::new(),
            attempts: Vec::new(),
            learner_usage: Usage::default(),
            file: plan.folder(),
        };
        let (profile, seed) = (&baseline.selection.run_profile.id, baseline.split.seed);
        let name = format!("{profile}_{}_seed{seed}.md", evolution.name());
        evolution.file.push(name);
        evolution
    }

    /// The learner's name, which is also its arm's.
    pub fn name(&self) -> String {
        json!(self.learner).as_str().unwrap_or_default().to_owned()
    }

    pub(super) fn texts(&self) -> Vec<String> {
        self.rules.iter().map(|rule| rule.text.clone()).collect()
    }

    /// The guideline file. Sources are comments, which no model is shown.
    pub fn markdown(&self) -> String {
        let comment = |text: &str| format!("<!-- {} -->\n", text.replace(['>', '\n'], " "));
        let mut text = format!("# Guidelines learned from {}\n\n", self.suite_id);
        let (name, model) = (self.name(), &self.learner_model);
        text += &comment(&format!("Learner: {name}, with {model}. {}", self.split));
        if self.simulation {
            text += &comment("A simulation with the scripted model: no evidence of learning.");
        }
        if !self.finished {
            text += &comment("Learning was stopped. These are the rules so far.");
        }
        for rule in &self.given {
            text += &format!(
                "\n{}\n  {}",
                item(rule),
                comment("given by the run profile")
            );
        }
        for rule in &self.rules {
            text += &format!("\n{}\n  {}", item(&rule.text), comment(&rule.source()));
            if let (Author::Model, Some(feedback)) = (rule.author, &rule.feedback) {
                text += &format!("  {}", comment(&format!("the user said: {feedback}")));
            }
        }
        text
    }

    pub(super) fn save(&self) -> Result<()> {
        let record =
            serde_json::to_string_pretty(self).map_err(|error| super::EvolveError::Write {
                path: self.file.clone(),
                cause: error.into(),
            })?;
        write(self.file.clone(), self.markdown())?;
        write(self.file.with_extension("json"), record)
    }
}
