//! One container, from its settings to its removal.

use std::{
    collections::HashMap,
    io,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use backon::{ConstantBuilder, Retryable};
use bollard::{
    container::LogOutput,
    errors::Error,
    models::{ContainerCreateBody, HealthConfig, HostConfig, HostConfigLogConfig},
    query_parameters::{
        AttachContainerOptions, CreateContainerOptions, RemoveContainerOptions,
        WaitContainerOptions,
    },
};
use futures_util::{StreamExt, TryStreamExt};
use tokio::io::BufWriter;
use tokio_util::sync::CancellationToken;

use super::{connection::cause, endpoint::Brand, leftovers};
use crate::engine::{Attached, Output, Spec};

pub async fn launch(
    api: &bollard::Docker,
    brand: Brand,
    name: &str,
    spec: Spec,
    released: CancellationToken,
) -> Result<Attached, Error> {
    let lease = released.drop_guard();
    let options = CreateContainerOptions {
        name: Some(name.to_owned()),
        ..Default::default()
    };
    api.create_container(Some(options), describe(spec, brand))
        .await?;
    warn_once_if_unlimited(api, name).await;
    let options = AttachContainerOptions {
        stream: true,
        stdin: true,
        stdout: true,
        stderr: true,
        ..Default::default()
    };
    let streams = api.attach_container(name, Some(options)).await?;
    api.start_container(name, None).await?;
    let output = streams
        .output
        .map_err(io::Error::other)
        .map_ok(|chunk| match chunk {
            LogOutput::StdErr { message } => Output::Stderr(message),
            other => Output::Stdout(other.into_bytes()),
        });
    Ok(Attached {
        name: name.to_owned(),
        // Over TCP, a frame's body would otherwise wait for its header to be acknowledged.
        stdin: Box::pin(BufWriter::new(streams.input)),
        output: output.boxed(),
        lease,
    })
}

/// An engine drops the limits that it cannot enforce. Rootless Podman claims them all the same, so
/// only the container's own record tells.
async fn warn_once_if_unlimited(api: &bollard::Docker, name: &str) {
    static LOOKED: AtomicBool = AtomicBool::new(false);
    if LOOKED.swap(true, Ordering::Relaxed) {
        return;
    }
    let record = api.inspect_container(name, None).await;
    if let Some(kept) = record.ok().and_then(|record| record.host_config)
        && kept.memory.min(kept.pids_limit) <= Some(0)
    {
        tracing::warn!(
            "the engine does not limit a container's memory or processes, so an agent can exhaust its host; a rootless engine needs cgroup v2 for that"
        );
    }
}

/// Mount options by folder.
fn scratch(spec: &Spec, brand: Brand) -> HashMap<String, String> {
    let (owned, sealed): (_, &[&str]) = match brand {
        Brand::Docker => ("uid=1000,gid=1000", &[]),
        // Podman 4 refuses `uid`, and fills a new folder from the image unless told not to. Beside
        // a read-only root it adds writable folders of its own, which no reset would look at.
        Brand::Podman => ("U,notmpcopyup", &["/run", "/tmp", "/var/tmp"]),
    };
    let sealed = sealed
        .iter()
        .map(|folder| (folder.to_string(), "ro,notmpcopyup".to_owned()));
    let writable = spec.scratch.iter().map(|(folder, size)| {
        (
            folder.to_string(),
            format!("exec,{owned},mode=0755,size={size}"),
        )
    });
    // Of two entries for one folder, the later holds.
    sealed.chain(writable).collect()
}

fn describe(spec: Spec, brand: Brand) -> ContainerCreateBody {
    let scratch = scratch(&spec, brand);
    ContainerCreateBody {
        image: Some(spec.image_id),
        entrypoint: Some(spec.command),
        env: Some(spec.env),
        user: Some("1000:1000".into()),
        working_dir: Some("/".into()),
        // The host name is in the system prompt: a fixed one keeps the prompt cacheable.
        hostname: Some("openclaw".into()),
        labels: Some(leftovers::labels()),
        // The official image's health check would start processes in the middle of trials.
        healthcheck: Some(HealthConfig {
            test: Some(vec!["NONE".into()]),
            ..Default::default()
        }),
        // With `stdin_once` and `auto_remove`, even a killed clawlab takes its containers along.
        open_stdin: Some(true),
        stdin_once: Some(true),
        attach_stdin: Some(true),
        host_config: Some(HostConfig {
            auto_remove: Some(true),
            network_mode: Some("none".into()),
            readonly_rootfs: Some(true),
            tmpfs: Some(scratch),
            cap_drop: Some(vec!["ALL".into()]),
            security_opt: Some(vec!["no-new-privileges".into()]),
            memory: Some(spec.memory_bytes as i64),
            memory_swap: Some(spec.memory_bytes as i64),
            pids_limit: Some(spec.processes.into()),
            // The streams carry whole conversations, which must not reach the engine's log.
            log_config: Some(HostConfigLogConfig {
                typ: Some("none".into()),
                config: None,
            }),
            ..Default::default()
        }),
        ..Default::default()
    }
}

pub async fn remove(api: &bollard::Docker, name: &str) {
    let options = RemoveContainerOptions {
        force: true,
        v: true,
        link: false,
    };
    // Podman fails to kill a container that ends by itself at that moment.
    let raced = |error: &Error| {
        matches!(
            error,
            Error::DockerResponseServerError {
                status_code: 500,
                ..
            }
        )
    };
    let removal = (|| api.remove_container(name, Some(options.clone())))
        .retry(ConstantBuilder::new().with_delay(Duration::from_millis(250)))
        .when(raced);
    match removal.await {
        Ok(())
        | Err(Error::DockerResponseServerError {
            status_code: 404, ..
        }) => {}
        // The container ended first, and the engine is already removing it.
        Err(Error::DockerResponseServerError {
            status_code: 409, ..
        }) => {
            let removed = WaitContainerOptions {
                condition: "removed".into(),
            };
            api.wait_container(name, Some(removed)).next().await;
        }
        Err(error) => tracing::warn!("could not remove the container {name}: {}", cause(error)),
    }
}
