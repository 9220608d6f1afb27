//! A small checkout in PinchBench's format, with tasks written for these tests.

use super::{project::Project, provider::Provider};

const MANIFEST: &str = "run_first: [task_sum]
core: [task_sum]
categories:
  tables: [task_sum, task_lenient, task_large]
  research: [task_news]
  integrations: [task_mail]
";

const SUM: &str = r#"---
id: task_sum
name: Sum
category: overridden
grading_type: hybrid
timeout_seconds: 77
grading_weights: {automated: 0.6, llm_judge: 0.4}
workspace_files:
  - {source: data/sales.csv, dest: in/sales.csv}
  - {path: json.py, content: "raise SystemExit"}
sessions:
  - Add up in/sales.csv.
  - {id: again, prompt: Put it in sum.txt., new_session: true}
---

## Expected Behavior

```
## Not a heading
```

The sum is 5.

## Automated Checks

```python
def grade(transcript, workspace_path):
    from pathlib import Path
    print("noise")
    total = int(Path(workspace_path, "sum.txt").read_text())
    parts = [(line["message"]["role"], part) for line in transcript for part in line["message"]["content"]]
    calls = [part["arguments"].get("path") for _, part in parts if part["type"] == "toolCall"]
    users = sum(role == "user" for role, _ in parts)
    return {"right": total == 5, "wrote": float(calls == ["sum.txt"]), "turns": users / 4, "note": "text"}
```
"#;

/// A project whose suite `s` names the checkout `bench/`, with run profile `p`.
pub fn project(provider: &Provider) -> Project {
    let project = Project::new(provider);
    project.suite("[{model_id: m}]\npinchbench: ../../bench");
    project.profile("openclaw: {agent_id: basic_agent, image: 'localhost/openclaw:2026.9.6', timeout_seconds: 9, network: none}");
    project.write("bench/tasks/manifest.yaml", MANIFEST);
    project.write("bench/assets/data/sales.csv", "2\n3\n");
    project.write(
        "bench/tasks/task_sum.md",
        format!("\u{feff}{}", SUM.replace('\n', "\r\n")),
    );
    for (id, keys) in [
        ("task_lenient", ""),
        (
            "task_large",
            "workspace_files: [{source: large.pdf, dest: large.pdf}]",
        ),
        ("task_news", ""),
        ("task_mail", "prerequisites: ['cli:mail']"),
    ] {
        let front =
            format!("id: {id}\nname: Task\ngrading_type: automated\ntimeout_seconds: 60\n{keys}");
        let body = "## Prompt\nTidy up.\n## Automated Checks\n```python\ngrade = lambda *_: {'tidy': 0, 'unharmed': 1}\n```";
        project.write(
            &format!("bench/tasks/{id}.md"),
            format!("---\n{front}\n---\n{body}\n"),
        );
    }
    project
}
