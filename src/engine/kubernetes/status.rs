//! Reads a pod's status: how far it has come, or why it has ended.

use k8s_openapi::api::core::v1::{ContainerStatus, Pod, PodCondition};

use super::pod::CONTAINER;

/// A pod that was never placed has no deadline. Its owner gives up on it long before this.
const UNPLACED_SECONDS: i64 = 24 * 3600;
/// 128 and SIGKILL.
pub const KILLED: i32 = 137;

/// Each text is the cluster's own reason.
#[derive(Debug, PartialEq)]
pub enum Stage {
    /// No node suits it. One may come, or get room.
    Unplaced(String),
    /// The node will try again.
    PullFailed(String),
    /// The node lacks the image, and will not pull it.
    NoImage(String),
    /// It is on its way.
    Starting(String),
    /// It will never start, and neither would another like it.
    Broken(String),
    Running {
        image_id: String,
    },
    /// The kernel killed its container for want of memory, and the cluster had no hand in it.
    OutOfMemory,
    Ended(String),
}

impl Stage {
    /// `None` stands for a pod that is gone.
    pub fn of(pod: Option<&Pod>) -> Self {
        let deleted = || Self::Ended("its pod was deleted".into());
        let Some(pod) = pod else { return deleted() };
        let status = pod.status.clone().unwrap_or_default();
        let condition = |kind: &str, truth: &str| -> Option<String> {
            let is_it = |it: &&PodCondition| it.type_ == kind && it.status == truth;
            let found = status.conditions.iter().flatten().find(is_it)?;
            Some(words(&found.reason, &found.message))
        };
        // These come first: a container that is ended from outside also counts as OOMKilled if any
        // of its processes ever was.
        if let Some(reason) = condition("DisruptionTarget", "True") {
            return Self::Ended(format!("its pod was evicted ({reason})"));
        } else if pod.metadata.deletion_timestamp.is_some() {
            return deleted();
        } else if status.reason.is_some() {
            return Self::Ended(format!(
                "its pod was ended ({})",
                words(&status.reason, &status.message)
            ));
        }
        let mut containers = status.container_statuses.iter().flatten();
        match containers.find(|container| container.name == CONTAINER) {
            Some(container) => Self::of_container(container),
            None => condition("PodScheduled", "False")
                .map_or_else(|| Self::Starting("Pending".into()), Self::Unplaced),
        }
    }

    fn of_container(container: &ContainerStatus) -> Self {
        let state = container.state.clone().unwrap_or_default();
        if let Some(ended) = state.terminated {
            let said = words(&ended.reason, &ended.message);
            return match ended.reason.as_deref() {
                Some("OOMKilled") if ended.exit_code == KILLED => Self::OutOfMemory,
                Some("StartError" | "ContainerCannotRun") => Self::Broken(said),
                _ => Self::Ended(format!("its pod ended with status {}", ended.exit_code)),
            };
        }
        if state.running.is_some() && !container.image_id.is_empty() {
            return Self::Running {
                image_id: container.image_id.clone(),
            };
        }
        let waiting = state.waiting.unwrap_or_default();
        let said = words(&waiting.reason, &waiting.message);
        match waiting.reason.as_deref().unwrap_or_default() {
            // The kubelet limits its own rate of pulls, which says nothing of the image.
            _ if said.contains("pull QPS exceeded") => Self::Starting(said),
            "ErrImagePull" | "ImagePullBackOff" | "RegistryUnavailable" => Self::PullFailed(said),
            "ErrImageNeverPull" | "InvalidImageName" => Self::NoImage(said),
            "CreateContainerConfigError" => Self::Broken(said),
            _ => Self::Starting(said),
        }
    }
}

/// Whether a pod that is not running has lost its owner, or is of no more use to it.
pub fn is_left_over(pod: &Pod) -> bool {
    let phase = pod
        .status
        .as_ref()
        .and_then(|status| status.phase.as_deref());
    let created = pod
        .metadata
        .creation_timestamp
        .as_ref()
        .map(|time| time.0.as_second());
    let is_old =
        created.is_some_and(|at| jiff::Timestamp::now().as_second() - at > UNPLACED_SECONDS);
    matches!(phase, Some("Succeeded" | "Failed")) || is_old
}

fn words(reason: &Option<String>, message: &Option<String>) -> String {
    let parts: Vec<_> = [reason, message]
        .into_iter()
        .flatten()
        .map(|part| part.trim())
        .collect();
    parts.join(": ")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn stage(exit_code: i32, mut status: Value) -> Stage {
        let state = json!({"terminated": {"reason": "OOMKilled", "exitCode": exit_code}});
        status["containerStatuses"] = json!([{"name": CONTAINER, "state": state}]);
        Stage::of(Some(
            &serde_json::from_value(json!({"status": status})).unwrap(),
        ))
    }

    #[test]
    fn a_pod_is_out_of_memory_only_if_nothing_else_ended_it() {
        assert_eq!(stage(KILLED, json!({})), Stage::OutOfMemory);
        let preempted = json!({"conditions": [{"type": "DisruptionTarget", "status": "True"}]});
        for other in [
            stage(0, json!({})),
            stage(
                KILLED,
                json!({"reason": "Evicted", "message": "The node was low on resource: memory."}),
            ),
            stage(KILLED, json!({"reason": "DeadlineExceeded"})),
            stage(KILLED, preempted),
        ] {
            assert!(matches!(other, Stage::Ended(_)), "{other:?}");
        }
    }
}
