//! The command line as such.

use assert_cmd::cargo::cargo_bin_cmd;

#[test]
fn no_command_prints_help() {
    let run = cargo_bin_cmd!()
        .args(["--log-level", "WARNING"])
        .assert()
        .success();
    assert!(String::from_utf8_lossy(&run.get_output().stdout).contains("Usage: clawlab"));
}

#[test]
fn bad_usage_exits_2() {
    cargo_bin_cmd!().arg("--no-such-flag").assert().code(2);
}
