//! Arms that learn, from the run profile to the result.

use serde_json::json;

use crate::support::{
    project::Project,
    provider::{Provider, Reply},
    sidecar::{Prompt, obedient},
};

/// The agent says how many guidelines it was given, and each case teaches one.
fn counting() -> Provider {
    Provider::start(|request| match Prompt::of(request) {
        Some(_) => obedient(request),
        None => Reply::text(format!("rules {}", request.text().matches("\n- ").count())),
    })
}

#[test]
fn each_pass_learns_from_the_given_memory_which_stays_as_it_is() {
    let provider = counting();
    let project = Project::probes(&provider, &[]);
    for id in ["a", "b", "c"] {
        project.probe(id, &format!("teach <<Lesson{id}.>>"), "rules [23]");
    }
    project.write("configs/run_profiles/start.md", "- Given.");
    project.profile(
        "execution_policy: {run_repetitions: 2, max_concurrency: 4}\narms:\n- arm_id: online\n  guidelines: \
         {learn: scope, memory: start.md, quality_frequency: 1, model: {model_id: l, requested_model: mock/learner}}",
    );
    let run = project.campaign("run-eval").exits(0);

    let requests = provider.requests();
    let (learner, agent): (Vec<_>, Vec<_>) = requests
        .iter()
        .partition(|request| request.model() == "mock/learner");
    let mut given: Vec<_> = agent
        .iter()
        .map(|request| request.text().matches("\n- ").count())
        .collect();
    given.sort_unstable();
    assert_eq!((given, learner.len()), (vec![1, 1, 2, 2, 3, 3], 12));
    let costs = run.column("usage");
    let cost: f64 = costs
        .as_array()
        .unwrap()
        .iter()
        .map(|usage| usage["cost_usd"].as_f64().unwrap())
        .sum();
    assert_eq!(json!((cost * 1e3).round()), json!(18.0), "{}", run.stdout);
    assert_eq!(
        std::fs::read(project.path("configs/run_profiles/start.md")).unwrap(),
        b"- Given."
    );
    assert!(project.find(".", "global_rules.json").is_empty());
}

#[test]
fn a_mistake_in_an_arms_guidelines_starts_nothing() {
    let provider = counting();
    let project = Project::probes(&provider, &["a"]);
    project.write("configs/run_profiles/empty.md", "# Nothing yet\n");
    for (guidelines, expected) in [
        (
            "{learn: scope, memory: empty.md}",
            "empty.md:1: the file holds no rule",
        ),
        (
            "{learn: scope, agent_name: x}",
            "`agent_name` goes with `url` only",
        ),
        ("{learn: scope, best_of: 99}", "at most 16"),
        (
            "{learn: scope, model: {model_id: l, endpoint: scripted}}",
            "cannot be a learner",
        ),
    ] {
        project.profile(&format!(
            "arms: [{{arm_id: online, guidelines: {guidelines}}}]"
        ));
        project.campaign("run-eval").exits(2).says(expected);
    }
    assert_eq!(provider.count(), 0);
}
