//! Each input past its limit in `docs/security.md`, through the real binary under a cap on memory
//! and CPU time.

mod checks;
mod files;
mod peers;

use std::{fs, process::Command};

use crate::support::{
    project::{Project, Run},
    provider::Provider,
};

/// A refusal that needs more ends by a signal, and so fails its test.
const CAPS: &str = "ulimit -d 1048576 && ulimit -t 30";

/// As [`Project::command`], with 1 GiB of memory and 30 s of CPU time.
fn capped_command(project: &Project, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!(r#"{CAPS} && exec "$@""#),
        "sh",
        env!("CARGO_BIN_EXE_clawlab"),
    ]);
    project.enter(command.args(arguments.split_whitespace()));
    // Each thread's stack counts, so the cap would otherwise depend on the number of cores.
    command
        .env("RAYON_NUM_THREADS", "2")
        .env("TOKIO_WORKER_THREADS", "2");
    command
}

fn capped(project: &Project, arguments: &str) -> Run {
    capped_command(project, arguments).output().unwrap().into()
}

/// A valid project with the case `a`.
fn project() -> Project {
    Project::probes(&Provider::saying("unused"), &["a"])
}

/// Asserts that `validate` refuses the project, briefly.
#[track_caller]
fn refused(project: &Project, message: &str) {
    let run = capped(project, "validate").exits(2).says(message);
    assert!(run.stderr.len() < 20_000, "{} bytes", run.stderr.len());
}

/// A file of zeros that takes no room.
fn sparse(project: &Project, path: &str, bytes: u64) {
    project.write(path, "");
    let file = fs::File::options().write(true).open(project.path(path));
    file.unwrap().set_len(bytes).unwrap();
}
