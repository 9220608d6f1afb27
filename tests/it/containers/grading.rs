//! `command` checks, in a real container.

use clawlab::grade::FaultSource;

use crate::grading::Bench;

const IMAGE: &str = "localhost/openclaw:2026.9.6";

#[tokio::test]
async fn hidden_tests_run_over_the_snapshot_in_clean_containers() {
    let mut bench = Bench::new(
        r#"deterministic_checks:
  - check_id: fixed
    declarative: {kind: command, run: "python3 test.py; rm sum.py", files: {test.py: "from sum import two; assert two == 2"}}
  - check_id: clean
    guard: true
    declarative:
      kind: command
      run: test -f sum.py; test ! -e __pycache__; test "$(wc -l < /proc/net/route)" -le 1
  - {check_id: wrong, declarative: {kind: command, run: "echo 3 is not 2 >&2; (exit 4); true"}}
  - {check_id: endless, declarative: {kind: command, run: sleep 999, timeout_seconds: 1}}"#,
        "",
    );
    bench.image = Some(IMAGE);
    bench.leave("sum.py", "two = 1 + 1");
    bench.leave("test.py", "raise SystemExit('the agent wrote this one')");
    bench.leave("__pycache__/sum.pyc", "stale");
    let result = bench.grade().await.result;
    assert_eq!(result.score, Some(0.33333), "{result:?}");
    let found: Vec<_> = result
        .failed_checks()
        .map(|check| {
            check
                .message
                .as_ref()
                .unwrap()
                .split_once("found ")
                .unwrap()
                .1
        })
        .collect();
    assert_eq!(
        found,
        [
            r#"status 4, with the output "3 is not 2""#,
            r#"it still running after 1 s, with the output """#
        ]
    );
}

#[tokio::test]
async fn a_container_that_cannot_start_is_a_fault_and_not_a_failed_check() {
    let bench = Bench::new(
        "deterministic_checks: [{check_id: t, declarative: {kind: command, run: 'true'}}]",
        "",
    );
    let result = bench.grade().await.result;
    assert_eq!(
        (result.score, result.fault.unwrap().source),
        (None, FaultSource::Engine)
    );
}
