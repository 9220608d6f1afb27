//! The problems that a load has found, and the places at which more may turn up.

use std::path::{Path, PathBuf};

use crate::config::{ConfigError, Problem};

/// The errors and warnings of a load so far.
#[derive(Debug, Default)]
pub struct Findings {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Findings {
    pub fn absorb(&mut self, other: &Self) {
        self.errors.extend_from_slice(&other.errors);
        self.warnings.extend_from_slice(&other.warnings);
    }

    /// The value of `result`, after noting its problem if it has one.
    pub fn ok<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.errors.push(problem)).ok()
    }

    /// Orders the problems by file and line, each once.
    pub fn tidy(&mut self) {
        for problems in [&mut self.errors, &mut self.warnings] {
            problems.sort();
            problems.dedup();
        }
    }

    /// A loader's value with the warnings, or else the errors, which explain any missing value.
    pub fn conclude<T>(mut self, value: Option<T>) -> Result<(T, Vec<Problem>), ConfigError> {
        self.tidy();
        match value {
            Some(value) if self.errors.is_empty() => Ok((value, self.warnings)),
            _ => Err(ConfigError {
                problems: self.errors,
            }),
        }
    }
}

/// A key in a file, remembered for a problem that only another file reveals.
#[derive(Clone, Debug, Default)]
pub struct Place(pub(super) Problem);

impl Place {
    pub fn file(file: PathBuf) -> Self {
        Self(Problem::default().in_file(file))
    }

    pub fn path(&self) -> &Path {
        self.0.file.as_deref().unwrap_or(Path::new(""))
    }

    pub fn problem(&self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem {
            message: message.into(),
            help: help.into(),
            ..self.0.clone()
        }
    }
}
