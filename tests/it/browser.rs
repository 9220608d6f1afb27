//! The HTML report in headless Chromium. The assertions are in `tests/browser/report.mjs`.

use std::process::Command;

use clawlab::report::{Summary, html};

use crate::support::sample;

#[test]
#[ignore = "slow: scripts/test --all"]
fn the_report_works_in_chromium() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = sample::outcome(folder.path(), 12);
    sample::store(&outcome);
    let report = folder.path().join("a réport.html");
    html::write(&Summary::new(&outcome), &report).unwrap();

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/report.mjs");
    let status = Command::new("node").arg(script).arg(report).status();
    assert!(
        status
            .expect("this test needs Node.js 20 and Chromium")
            .success()
    );
}
