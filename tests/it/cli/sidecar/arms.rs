//! Arms that learn, from the run profile to the result.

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
