//! Captures from a container: the user's own, or a new one in which OpenClaw sets itself up.

use std::{io, time::Duration};

use bytes::Bytes;
use tokio::{runtime::Handle, task::block_in_place};

use super::{Captured, Machine, Options, capture, machine::Container};
use crate::{
    agents::{AgentError, Result, create},
    config::{Network, Project},
    engine::Engine,
    id::Id,
    runner::sandbox::Sandbox,
    workspace::Tree,
};

/// Onboarding without a provider, a channel or a service. Both supported releases take these flags.
const ONBOARD: &str = "openclaw onboard --non-interactive --accept-risk --auth-choice skip --skip-channels --skip-skills --skip-health --skip-ui --no-install-daemon";
/// 2026.4.15 takes a minute of a busy processor.
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Captures from the running container `name`.
pub fn from_container(
    project: &Project,
    id: &Id,
    engine: &dyn Engine,
    name: &str,
    options: Options,
) -> Result<Captured> {
    capture(project, id, &running(engine, name)?, options)
}

/// The files of the running container `name`.
pub fn running(engine: &dyn Engine, name: &str) -> Result<impl Machine> {
    Container::new(move |argv: &[&str]| wait(engine.exec(name, argv)).map_err(io::Error::other))
}

/// Captures the agent that a new user of the OpenClaw in `image` starts with.
pub fn by_onboarding(
    project: &Project,
    id: &Id,
    engine: &dyn Engine,
    image: &str,
) -> Result<Captured> {
    create::free_folder(project, id)?;
    let failed = |error: String| {
        AgentError::capture(
            format!("OpenClaw could not be set up in `{image}`: {error}"),
            "name an image with `openclaw` on its path",
        )
    };
    let found = wait(engine.image(image))?;
    tracing::info!("setting up OpenClaw in {image}");
    let sandbox = wait(Sandbox::start(
        engine,
        &found,
        Network::None,
        &Tree::default(),
    ))
    .map_err(|error| failed(error.to_string()))?;
    let run = |argv: &[&str]| {
        let finished =
            wait(sandbox.exec(argv, Bytes::new(), TIME_LIMIT)).map_err(io::Error::other)?;
        match finished.code {
            Some(0) => Ok(finished.stdout.into()),
            _ if finished.timed_out => Err(io::ErrorKind::TimedOut.into()),
            _ => Err(io::Error::other(finished.stderr.trim())),
        }
    };
    run(&Vec::from_iter(ONBOARD.split(' '))).map_err(|error| failed(error.to_string()))?;
    capture(
        project,
        id,
        &Container::new(run)?,
        Options {
            image: Some(image),
            ..Options::default()
        },
    )
}

/// A capture is one step after another, so it is written without `async`, for a thread of a runtime.
fn wait<T>(work: impl Future<Output = T>) -> T {
    block_in_place(|| Handle::current().block_on(work))
}
