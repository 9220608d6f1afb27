//! Finds the containers that killed commands left. A running one normally ends by itself, when its
//! standard input closes; one that was only created does not.

use std::{collections::HashMap, fs, path::Path};

use bollard::{
    errors::Error,
    query_parameters::{ListContainersOptions, PruneContainersOptions},
};

use super::container::remove;
use crate::engine::OWNER_LABEL;

/// Says where the process in [`OWNER_LABEL`] runs, since an engine may serve many machines.
const MACHINE_LABEL: &str = "dev.clawlab.machine";
/// A container that has not started this long after its creation has lost its owner. The engine
/// takes it on its own clock.
const START_GRACE: &str = "120s";

/// The labels of a container that this process owns.
pub fn labels() -> HashMap<String, String> {
    let owner = (OWNER_LABEL.to_owned(), std::process::id().to_string());
    let machine = machine().map(|machine| (MACHINE_LABEL.to_owned(), machine));
    [owner].into_iter().chain(machine).collect()
}

/// Equal for two processes only if each can see the other's id. Only Linux tells.
fn machine() -> Option<String> {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let namespace = fs::read_link("/proc/self/ns/pid").ok()?;
    // `/proc` may hide other users' processes.
    let user = super::endpoint::user()?;
    Some(format!("{} {} {user}", boot.trim(), namespace.display()))
}

pub async fn remove_all(api: &bollard::Docker) -> Result<usize, Error> {
    Ok(remove_orphans(api).await? + prune(api).await?)
}

/// Those whose owner is a process of this machine that has ended.
async fn remove_orphans(api: &bollard::Docker) -> Result<usize, Error> {
    let Some(machine) = machine() else {
        return Ok(0);
    };
    let options = ListContainersOptions {
        all: true,
        filters: filters([
            ("label", &[&format!("{MACHINE_LABEL}={machine}")]),
            // Podman has more states, whose names the client cannot read.
            ("status", &["created", "running", "exited"]),
        ]),
        ..Default::default()
    };
    let mut removed = 0;
    for container in api.list_containers(Some(options)).await? {
        let labels = container.labels.unwrap_or_default();
        if let (Some(id), Some(owner)) = (container.id, labels.get(OWNER_LABEL))
            && !Path::new("/proc").join(owner).exists()
        {
            remove(api, &id).await;
            removed += 1;
        }
    }
    Ok(removed)
}

/// Those of any machine that are not running and are past their grace.
async fn prune(api: &bollard::Docker) -> Result<usize, Error> {
    let filters = filters([("label", &[OWNER_LABEL]), ("until", &[START_GRACE])]);
    match api
        .prune_containers(Some(PruneContainersOptions { filters }))
        .await
    {
        Ok(pruned) => Ok(pruned.containers_deleted.unwrap_or_default().len()),
        // Docker prunes for one client at a time.
        Err(Error::DockerResponseServerError {
            status_code: 409, ..
        }) => Ok(0),
        Err(error) => Err(error),
    }
}

fn filters(pairs: [(&str, &[&str]); 2]) -> Option<HashMap<String, Vec<String>>> {
    let owned = |values: &[&str]| values.iter().map(ToString::to_string).collect();
    let pairs = pairs.map(|(name, values)| (name.to_owned(), owned(values)));
    Some(pairs.into())
}
