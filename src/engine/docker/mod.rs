//! Docker, and Podman through the same API. Only fields of API 1.41 are used.

mod container;

use std::{collections::HashMap, mem, sync::Mutex};

use bollard::{
    container::LogOutput,
    errors::Error,
    exec::StartExecResults,
    models::ExecConfig,
    query_parameters::{CreateImageOptions, InspectImageOptions, ListContainersOptions},
};
use futures_util::{FutureExt, TryStreamExt, future::BoxFuture};
use tokio::sync::oneshot;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use self::container::{launch, remove};
use super::{Attached, Capacity, Engine, EngineError, Image, OWNER_LABEL, Spec};

/// A container that has not started this long after its creation has lost its owner.
const START_GRACE_SECONDS: i64 = 120;

pub struct Docker {
    api: bollard::Docker,
    /// Releases every container started since the last shutdown.
    closing: Mutex<CancellationToken>,
    /// One task for each container, from its creation to its removal.
    keepers: TaskTracker,
}

impl Docker {
    pub async fn connect(podman: bool) -> Result<Self, EngineError> {
        let unreachable = |error: Error| EngineError::Unreachable(error.to_string());
        let api = match podman {
            #[cfg(unix)]
            true => bollard::Docker::connect_with_podman_defaults(),
            _ => bollard::Docker::connect_with_defaults(),
        };
        let api = api
            .map_err(unreachable)?
            .negotiate_version()
            .await
            .map_err(unreachable)?;
        Ok(Self {
            api,
            closing: Mutex::default(),
            keepers: TaskTracker::new(),
        })
    }
}

impl Engine for Docker {
    fn find_image<'a>(
        &'a self,
        reference: &'a str,
    ) -> BoxFuture<'a, Result<Option<Image>, EngineError>> {
        async move {
            match self
                .api
                .inspect_image(reference, None::<InspectImageOptions>)
                .await
            {
                Ok(found) => Ok(found.id.map(|id| Image {
                    reference: reference.to_owned(),
                    id,
                })),
                Err(Error::DockerResponseServerError {
                    status_code: 404, ..
                }) => Ok(None),
                Err(error) => Err(failed("look up the image")(error)),
            }
        }
        .boxed()
    }

    fn image<'a>(&'a self, reference: &'a str) -> BoxFuture<'a, Result<Image, EngineError>> {
        async move {
            if let Some(image) = self.find_image(reference).await? {
                return Ok(image);
            }
            tracing::info!("pulling {reference}");
            // Without a tag the engine would pull every tag.
            let tagged = reference
                .rsplit('/')
                .next()
                .is_some_and(|name| name.contains(':'));
            let options = CreateImageOptions {
                from_image: Some(reference.to_owned()),
                tag: (!tagged).then(|| "latest".to_owned()),
                ..Default::default()
            };
            let missing = |cause| EngineError::NoImage {
                reference: reference.to_owned(),
                cause,
            };
            let mut pull = self.api.create_image(Some(options), None, None);
            while pull
                .try_next()
                .await
                .map_err(|error| missing(cause(error)))?
                .is_some()
            {}
            self.find_image(reference)
                .await?
                .ok_or_else(|| missing("the pull left no image".into()))
        }
        .boxed()
    }

    fn capacity(&self) -> BoxFuture<'_, Result<Option<Capacity>, EngineError>> {
        async {
            let info = self.api.info().await.map_err(failed("describe itself"))?;
            Ok(Some(Capacity {
                cores: info.ncpu.unwrap_or(1) as usize,
                memory_bytes: info.mem_total.unwrap_or_default() as u64,
            }))
        }
        .boxed()
    }

    fn start(&self, spec: Spec) -> BoxFuture<'_, Result<Attached, EngineError>> {
        let (api, released) = (self.api.clone(), self.closing.lock().unwrap().child_token());
        let (started, attached) = oneshot::channel();
        // A task of its own, so that a caller who gives up halfway leaves no container behind.
        self.keepers.spawn(async move {
            let name = format!(
                "clawlab-{}",
                &uuid::Uuid::new_v4().simple().to_string()[..12]
            );
            drop(started.send(launch(&api, &name, spec, released.clone()).await));
            released.cancelled().await;
            remove(&api, &name).await;
        });
        async {
            let attached = attached.await.expect("the keeper answers before it ends");
            attached.map_err(failed("start a container"))
        }
        .boxed()
    }

    fn shutdown(&self) -> BoxFuture<'_, ()> {
        mem::take(&mut *self.closing.lock().unwrap()).cancel();
        self.keepers.close();
        self.keepers.wait().boxed()
    }

    fn exec<'a>(
        &'a self,
        container: &'a str,
        argv: &'a [&'a str],
    ) -> BoxFuture<'a, Result<Vec<u8>, EngineError>> {
        const ACTION: &str = "read from the container";
        /// Well past what a workspace may hold.
        const MAX_OUTPUT_BYTES: usize = 1 << 30;
        async move {
            let refused = |cause: String| EngineError::Failed {
                action: ACTION,
                cause,
            };
            let cmd = Some(argv.iter().map(ToString::to_string).collect());
            let config = ExecConfig {
                cmd,
                attach_stdout: Some(true),
                attach_stderr: Some(true),
                ..Default::default()
            };
            let id = self
                .api
                .create_exec(container, config)
                .await
                .map_err(failed(ACTION))?
                .id;
            let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
            if let StartExecResults::Attached { mut output, .. } = self
                .api
                .start_exec(&id, None)
                .await
                .map_err(failed(ACTION))?
            {
                while let Some(chunk) = output.try_next().await.map_err(failed(ACTION))? {
                    match chunk {
                        LogOutput::StdErr { message } => stderr.extend_from_slice(&message),
                        other => stdout.extend_from_slice(&other.into_bytes()),
                    }
                    if stdout.len() + stderr.len() > MAX_OUTPUT_BYTES {
                        return Err(refused("there is more than 1 GiB".to_owned()));
                    }
                }
            }
            match self
                .api
                .inspect_exec(&id)
                .await
                .map_err(failed(ACTION))?
                .exit_code
            {
                Some(0) => Ok(stdout),
                _ => Err(refused(format!(
                    "`{}` failed: {}",
                    argv[0],
                    String::from_utf8_lossy(&stderr).trim()
                ))),
            }
        }
        .boxed()
    }

    fn remove_leftovers(&self) -> BoxFuture<'_, Result<usize, EngineError>> {
        async {
            // A running container has a live owner: it ends when its standard input closes.
            let filters = HashMap::from([
                ("label".to_owned(), vec![OWNER_LABEL.to_owned()]),
                (
                    "status".to_owned(),
                    vec!["created".to_owned(), "exited".to_owned()],
                ),
            ]);
            let options = ListContainersOptions {
                all: true,
                filters: Some(filters),
                ..Default::default()
            };
            let found = self
                .api
                .list_containers(Some(options))
                .await
                .map_err(failed("list containers"))?;
            let before = jiff::Timestamp::now().as_second() - START_GRACE_SECONDS;
            let old = found
                .into_iter()
                .filter(|container| container.created < Some(before));
            let ids: Vec<_> = old.filter_map(|container| container.id).collect();
            for id in &ids {
                remove(&self.api, id).await;
            }
            Ok(ids.len())
        }
        .boxed()
    }
}

fn cause(error: Error) -> String {
    match error {
        Error::DockerResponseServerError { message, .. }
        | Error::DockerStreamError { error: message } => message,
        other => other.to_string(),
    }
}

fn failed(action: &'static str) -> impl Fn(Error) -> EngineError {
    move |error| EngineError::Failed {
        action,
        cause: cause(error),
    }
}
