//! `clawlab serve`, `guidelines` and `plugin`, and the guides of a campaign.

mod api;
mod arms;
mod guide;
mod install;
mod learning;
mod manage;
mod memory;

use std::path::Path;

use crate::support::sidecar::clawlab_in;

/// The exit code, and stdout followed by stderr.
fn run(home: &Path, args: &[&str]) -> (i32, String) {
    let output = clawlab_in(home).args(args).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

fn succeed(home: &Path, args: &[&str]) -> String {
    let (code, text) = run(home, args);
    assert_eq!(code, 0, "{text}");
    text
}
