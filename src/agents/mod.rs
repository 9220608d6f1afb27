//! Making agents, and telling what changed in one. `config` loads them.

pub mod capture;
mod changes;
mod create;
mod cuts;

use std::{io, path::PathBuf};

pub use self::{
    changes::{Change, LastRun},
    create::{Created, copy, from_scratch},
    cuts::{cuts, cuts_in},
};
use crate::{config::ConfigError, engine::EngineError};

#[derive(Debug, thiserror::Error)]
pub enum AgentError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("{} exists already\n  help: choose another id, or remove that folder first", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {source}\n  help: make room or allow writing there", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("{problem}\n  help: {help}")]
    Capture { problem: String, help: String },
}

impl AgentError {
    fn capture(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Capture {
            problem: problem.into(),
            help: help.into(),
        }
    }

    fn write(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Write {
            path: path.into(),
            source,
        }
    }

    fn read(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Read {
            path: path.into(),
            source,
        }
    }
}

type Result<T> = std::result::Result<T, AgentError>;
