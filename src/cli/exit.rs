//! How a command ends: the exit codes, and the one place that prints an error.

use std::{error::Error, process::ExitCode};

use crate::terminal::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Every trial ran and was graded, whatever it scored.
    Success = 0,
    /// A gate that the user asked for failed.
    GateFailed = 1,
    /// Bad usage or configuration; nothing ran.
    Usage = 2,
    /// An infrastructure error, the budget or a stale recording left work undone.
    Incomplete = 3,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// What a command returns.
pub type Result<T = Exit> = std::result::Result<T, Failure>;

/// An error that ends a command. `?` turns any error into one that exits with [`Exit::Usage`].
#[derive(Debug)]
pub struct Failure {
    exit: Exit,
    error: Box<dyn Error + Send + Sync>,
}

impl Failure {
    /// The user's command or files are at fault.
    pub fn usage(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self {
            exit: Exit::Usage,
            error: error.into(),
        }
    }

    /// The machine, the engine or a provider is at fault.
    pub fn incomplete(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self {
            exit: Exit::Incomplete,
            error: error.into(),
        }
    }

    pub fn interrupted(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self {
            exit: Exit::Interrupted,
            error: error.into(),
        }
    }

    /// Prints the error of a step that the command can do without.
    pub(super) fn warn(self) {
        super::note(format_args!(
            "warning: {}",
            printable(&self.error.to_string())
        ));
    }

    /// Prints the error, and each cause that its message does not already give.
    pub(super) fn report(self) -> Exit {
        let mut message = self.error.to_string();
        for cause in std::iter::successors(self.error.source(), |&cause| cause.source()) {
            let cause = cause.to_string();
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        super::note(format_args!("error: {}", printable(&message)));
        self.exit
    }
}

impl<E: Error + Send + Sync + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::usage(error)
    }
}
