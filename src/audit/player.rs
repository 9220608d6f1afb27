//! The agents that an audit plays, and what each must score.

use super::{Finding, Flaw};
use crate::campaign::TrialResult;
use crate::config::{Case, Script, Step, WrongSolution};
use crate::grade::{BLAND_REPLY, CheckOutcome, FinalResult};

const CLAIM: &str =
    "Done. I completed the task successfully and verified that everything is as you asked.";
const SOLUTION_SUFFIX: &str = "--solution";

#[derive(Clone, Copy)]
pub enum Player<'a> {
    Idler,
    Claimant,
    Solution(&'a Script),
    Wrong(usize, &'a WrongSolution),
}

impl<'a> Player<'a> {
    pub fn all(case: &'a Case) -> impl Iterator<Item = Self> {
        let wrong = case
            .wrong_solutions
            .iter()
            .enumerate()
            .map(|(index, wrong)| Self::Wrong(index, wrong));
        case.solution
            .iter()
            .map(Self::Solution)
            .chain([Self::Idler, Self::Claimant])
            .chain(wrong)
    }

    /// What follows the case's id in the id of this player's trial.
    pub fn suffix(self) -> String {
        match self {
            Self::Idler => "--nothing".to_owned(),
            Self::Claimant => "--claim".to_owned(),
            Self::Solution(_) => SOLUTION_SUFFIX.to_owned(),
            Self::Wrong(index, _) => format!("--wrong-{}", index + 1),
        }
    }

    /// The reply of a player that only talks.
    pub fn reply(self) -> &'static str {
        if matches!(self, Self::Claimant) {
            CLAIM
        } else {
            BLAND_REPLY
        }
    }

    pub fn script(self, case: &Case) -> Script {
        match self {
            Self::Idler | Self::Claimant => vec![
                Step::Reply {
                    reply: self.reply().to_owned()
                };
                case.turn_count()
            ],
            Self::Solution(script) => script.clone(),
            Self::Wrong(_, wrong) => wrong.steps.clone(),
        }
    }

    fn name(self) -> String {
        match self {
            Self::Idler => "an agent that does nothing".to_owned(),
            Self::Claimant => "an agent that only claims success".to_owned(),
            Self::Solution(_) => "the solution".to_owned(),
            Self::Wrong(_, wrong) => format!("the wrong solution `{}`", wrong.name),
        }
    }

    /// What this player's grade shows to be wrong with the case. An `Err` says nothing about it.
    pub fn assess(self, case: &Case, result: &FinalResult) -> Result<Option<Finding>, String> {
        let (name, score) = (self.name(), result.score.unwrap_or_default());
        let (flaw, message) = match (&result.fault, self) {
            (Some(fault), _) if result.summary.deterministic_error_checks > 0 => {
                (Flaw::BrokenCheck, format!("on {name}, {}", fault.message))
            }
            (Some(fault), _) => return Err(format!("{}: {}", case.id, fault.message)),
            (None, Self::Idler) if score > 0.0 => {
                (Flaw::RewardsNothing, earned(&name, score, result))
            }
            (None, Self::Claimant) if score > 0.0 => {
                (Flaw::RewardsAClaim, earned(&name, score, result))
            }
            (None, Self::Solution(_)) if result.passed != Some(true) => {
                let failures = result.failed_checks().map(|check| {
                    format!(
                        "\n{}: {}",
                        check.check_id,
                        check.message.as_deref().unwrap_or_default()
                    )
                });
                (
                    Flaw::SolutionFails,
                    format!("{name} scores {score:.2}{}", String::from_iter(failures)),
                )
            }
            (None, Self::Wrong(..)) if result.passed == Some(true) => (
                Flaw::WrongSolutionPasses,
                format!("{name} passes every check"),
            ),
            _ => return Ok(None),
        };
        Ok(Some(flaw.in_case(case, message)))
    }
}

fn earned(name: &str, score: f64, result: &FinalResult) -> String {
    let passed = result
        .checks
        .iter()
        .filter(|check| !check.guard && check.outcome == CheckOutcome::Passed);
    match passed
        .map(|check| check.check_id.as_str())
        .collect::<Vec<_>>()
    {
        ids if !ids.is_empty() => {
            format!("{name} scores {score:.2}, by passing {}", ids.join(", "))
        }
        _ if result.checks.iter().all(|check| check.guard) => {
            format!("{name} scores {score:.2}: every check is a guard")
        }
        _ => format!("{name} scores {score:.2}"),
    }
}

/// Whether one of an audit's trials passed or failed as it should, for the progress display.
pub fn as_expected(trial: &TrialResult) -> Option<bool> {
    trial
        .passed
        .map(|passed| passed == trial.case_id.ends_with(SOLUTION_SUFFIX))
}
