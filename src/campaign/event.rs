//! What a running campaign tells its observer.

use std::sync::Arc;

use super::TrialResult;
use crate::evidence::Usage;

/// Called from any thread. It must not block for long.
pub type Observer = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The work begins. The three counts add up to all trials.
    Planned {
        to_run: usize,
        to_grade: usize,
        reused: usize,
        jobs: usize,
    },
    /// Something that the user should know before the results come.
    Notice(&'a str),
    /// All that this command does for a trial is done and stored. `spent` is the total so far.
    Finished {
        trial: &'a TrialResult,
        spent: Usage,
    },
}
