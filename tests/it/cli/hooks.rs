//! A Python hook on a real stored trial.

use serde_json::json;

use crate::support::{project::Project, provider::Provider};

#[test]
fn the_manuals_hook_reads_a_real_record_and_inherits_no_key() {
    let provider = Provider::saying("ok");
    let project = Project::probes(&provider, &[]);
    let manual = include_str!("../../../docs/grading.md");
    let example = manual
        .split("```python\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let more = "def more(run):\n import os\n return (run.identity.case_id, run.trace[-1].content, \
                run.usage.normalized.output_tokens, os.getenv('OPENROUTER_API_KEY')) == ('c', 'ok', 10, None)";
    project.write("configs/cases/c/hooks.py", format!("{example}\n{more}"));
    project.case(
        "c",
        "runner: {type: llm_probe}
input: {messages: [{role: user, content: Hi}]}
deterministic_checks:
  - {check_id: a, python_hook: {path: hooks.py, callable_name: check}}
  - {check_id: b, python_hook: {path: hooks.py, callable_name: more}}",
    );
    project
        .campaign("run-eval")
        .exits(3)
        .says("allow_local_python_hooks");

    let profile = "schema_version: 1\nevaluation_profile_id: e\ntitle: E\nsecurity_policy: {allow_local_python_hooks: true}";
    project.write("configs/evaluation_profiles/e.yaml", profile);
    assert_eq!(
        project
            .campaign("run-eval --evaluation-profile e")
            .exits(0)
            .says("cannot be enforced")
            .column("score"),
        json!([1.0])
    );
    assert_eq!(provider.count(), 1);
}
