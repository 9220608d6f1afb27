//! Sends each check to where it runs (this process, a container or Python) and records its result.

use serde_json::Map;

use super::checks::{self, Miss, Scene};
use super::contained::Container;
use super::hook::{self, HookError};
use super::{CheckOutcome, CheckResult, GradeFault, Grader, Trial};
use crate::config::check::{Check, Declarative, Method};
use crate::evidence::Evidence;

impl Grader {
    pub(super) fn container<'a>(&'a self, trial: &Trial<'a>, scene: &Scene<'a>) -> Container<'a> {
        Container {
            engine: &self.engine,
            image: trial.image,
            workspace: scene.after(),
        }
    }

    pub(super) async fn check(
        &self,
        check: &Check,
        trial: &Trial<'_>,
        scene: &Scene<'_>,
        idle: &Evidence,
    ) -> Result<CheckResult, GradeFault> {
        let mut result = CheckResult {
            check_id: check.check_id.to_string(),
            kind: check.kind(),
            description: check.description.clone(),
            outcome: CheckOutcome::Passed,
            guard: check.guard,
            message: None,
            feedback: check.feedback.clone(),
            dimensions: check.dimensions.clone(),
            metadata: Map::new(),
            outputs: Map::new(),
        };
        let finding = match &check.method {
            Method::Declarative(Declarative::Command {
                run,
                files,
                timeout_seconds,
            }) => {
                self.container(trial, scene)
                    .command(run, files, *timeout_seconds)
                    .await?
            }
            Method::Declarative(declarative) => {
                result.guard = checks::apply(
                    declarative,
                    &Scene {
                        evidence: idle,
                        ..*scene
                    },
                )
                .is_ok();
                checks::apply(declarative, scene)
            }
            Method::PythonHook(hook) => {
                let answer = match &self.profile {
                    Some(profile) if profile.security.allow_local_python_hooks => {
                        hook::run(hook, check, trial.case, trial.record).await
                    }
                    _ => Err(HookError::Forbidden),
                };
                answer
                    .map_err(|error| Miss::Error(error.to_string()))
                    .and_then(|answer| answer.fill(&mut result))
            }
        };
        match finding {
            Ok(()) => {}
            Err(Miss::Failed(message)) => {
                (result.outcome, result.message) = (CheckOutcome::Failed, Some(message))
            }
            Err(Miss::Error(message)) => {
                (result.outcome, result.message) = (CheckOutcome::Error, Some(message))
            }
        }
        result.message = result
            .message
            .map(|message| self.secrets.text(&message).into_owned());
        Ok(result)
    }
}
