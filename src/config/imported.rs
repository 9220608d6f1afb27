//! What a task from another benchmark has that a case of clawlab's own has not.

use std::{collections::BTreeMap, fmt, time::Duration};

use serde::Serialize;

/// A PinchBench task's own rules. It serializes to those that grade it.
#[derive(Clone, Debug, Serialize)]
pub struct Imported {
    /// Python that defines `grade(transcript, workspace_path)`.
    pub grader: Option<String>,
    /// The text of each file that the grader finds through a global of that name.
    pub private_files: BTreeMap<String, String>,
    /// The judge's part of the score, from 0 to 1.
    pub judge_weight: f64,
    /// Replaces the run profile's.
    #[serde(skip)]
    pub timeout: Duration,
    #[serde(skip)]
    pub need: Option<Need>,
}

/// What a task cannot be done without.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    Web,
    /// A service or file that clawlab cannot give it.
    Missing(String),
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Web => f.write_str("needs the web (`network: public`)"),
            Self::Missing(what) => write!(f, "needs {what}"),
        }
    }
}
