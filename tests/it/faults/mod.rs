//! What goes wrong around clawlab, and that nothing is lost, leaked or wrongly scored for it.
//! `docs/reliability.md` lists the outcomes.

mod commands;
mod containers;
mod damage;
mod disk;
mod habits;
mod kills;
mod secrets;
mod spending;
mod witness;

use std::process::{Child, Command};

use crate::support::project::Run;

const JUDGED: &str = "run-eval --evaluation-profile e";

/// Sends a signal such as `INT` to a command that a test started.
fn signal(command: &Child, name: &str) {
    let kill = format!("kill -{name} {}", command.id());
    let status = Command::new("sh").args(["-c", &kill]).status();
    assert!(status.unwrap().success());
}

fn wait(command: Child) -> Run {
    command.wait_with_output().unwrap().into()
}
