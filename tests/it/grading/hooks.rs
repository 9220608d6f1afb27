//! Python hooks: pae's calling convention, and the limits that clawlab adds.

use clawlab::grade::{CheckOutcome, FinalResult};
use serde_json::json;

use super::Bench;

const ALLOWED: &str = "security_policy: {allow_local_python_hooks: true}";

async fn graded(code: &str) -> FinalResult {
    let mut bench = Bench::new(
        "deterministic_checks: [{check_id: h, python_hook: {path: h.py, callable_name: f}}]",
        ALLOWED,
    );
    bench.write("configs/cases/c/h.py", code);
    bench.record = json!({
        "status": "success",
        "timing": {"started_at": "2027-01-02T03:04:05.123456789Z"},
        "usage": {"normalized": {"total_tokens": 7}},
        "trace": [
            {"event_type": "tool_call", "tool_name": "exec", "parsed_arguments": {"command": "ls"}},
            {"event_type": "final_output", "content": "café"},
        ],
    });
    bench.grade().await.result
}

#[tokio::test]
async fn a_hook_gets_as_many_arguments_as_it_takes() {
    for (code, score) in [
        ("def f(): print('noise'); return True", 1.0),
        (
            "def f(run): return run.usage.normalized.total_tokens == 8",
            0.0,
        ),
        (
            "def f(run, context, *, x=1): return context.check_id == 'h' and 'test.yaml' in context.case_source_path",
            1.0,
        ),
    ] {
        let result = graded(code).await;
        assert_eq!(result.score, Some(score), "{code}: {:?}", result.fault);
    }
}

#[tokio::test]
async fn a_hook_can_import_paes_classes() {
    let code = "
import personal_agent_eval.artifacts.run_artifact as records
from personal_agent_eval.artifacts import RunArtifact, RunStatus
from personal_agent_eval.deterministic import HookCheckResult

def f(run: RunArtifact) -> HookCheckResult:
    assert isinstance(run, RunArtifact) and run.status is RunStatus.SUCCESS and run.status == 'success'
    assert run.timing.started_at.year == 2027 and run.trace[0].parsed_arguments['command'] == 'ls'
    said = [event.content for event in run.trace if isinstance(event, records.FinalOutputTraceEvent)]
    return HookCheckResult(passed=False, message='too short', outputs={'said': said})
";
    let check = graded(code).await.checks.remove(0);
    assert_eq!(
        (check.outcome, check.message.as_deref()),
        (CheckOutcome::Failed, Some("too short"))
    );
    assert_eq!(check.outputs["said"], json!(["café"]));
}

#[tokio::test]
async fn a_broken_hook_is_a_fault_and_not_a_score() {
    for (code, cause) in [
        ("def f():\n  return {}['x']", "KeyError: 'x'"),
        ("def g(): return True", "no attribute 'f'"),
        ("def f(): return 'yes'", "must return a boolean"),
        ("import os\ndef f(): os._exit(0)", "without an answer"),
    ] {
        let result = graded(code).await;
        assert_eq!(
            (result.score, result.checks[0].outcome),
            (None, CheckOutcome::Error)
        );
        let message = result.fault.unwrap().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[tokio::test]
async fn neither_form_runs_unless_the_profile_allows_it() {
    for hook in [
        "path: h.py, callable_name: f",
        "import_path: sys, callable_name: is_finalizing",
    ] {
        let bench = Bench::new(
            &format!("deterministic_checks: [{{check_id: h, python_hook: {{{hook}}}}}]"),
            "",
        );
        bench.write("configs/cases/c/h.py", "f = lambda: False");
        assert!(
            bench
                .grade()
                .await
                .result
                .fault
                .unwrap()
                .message
                .contains("allow_local_python_hooks")
        );
        bench.set_profile(ALLOWED);
        assert_eq!(bench.grade().await.result.score, Some(0.0));
    }
}
