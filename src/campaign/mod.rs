//! A campaign: all trials of one command, from the plan to the outcome.

mod outcome;

pub use outcome::{
    Action, ArmInfo, Ending, FailedCheck, Fault, FaultSource, GuidelinesInfo, GuidelinesKind,
    ModelInfo, Outcome, TrialResult,
};
