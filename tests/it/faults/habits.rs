//! A suite from which either learner learns three rules, with a mock for agent and learner.

use serde_json::{Value, json};

use crate::support::{
    project::{CAMPAIGN, Project},
    provider::{Provider, Reply, Request},
};

pub const LEARNER: &str = "mock/learner";
pub const RULES: [&str; 3] = [
    "Begin with a wave.",
    "Close each answer by a salute.",
    "Whenever helped, give one curtsy.",
];
/// For each rule: the word by which the agent knows it, what it then says, and the user's feedback.
const HABITS: [[&str; 3]; 3] = [
    ["wave", "ciao", "Greetings matter here."],
    ["salute", "ahoy", "Where was my goodbye?"],
    ["curtsy", "merci", "Show some gratitude."],
];

pub fn command(learner: &str) -> String {
    format!("evolve --learner {learner} --learner-model {LEARNER} {CAMPAIGN} --output json")
}

pub fn answer(request: &Request) -> Reply {
    let text = request.text();
    if request.model() != LEARNER {
        let kept = HABITS.iter().filter(|[word, ..]| text.contains(word));
        return Reply::text(kept.fold("done".to_owned(), |all, [_, said, _]| all + " " + said));
    }
    if text.contains("is_duplicate") {
        return Reply::text(
            json!({"is_duplicate": false, "scope": "strategic", "confidence": 0.95}),
        );
    }
    let missed = HABITS.iter().position(|[.., said]| text.contains(said));
    let rule = missed.map_or("", |at| RULES[at]);
    Reply::text(json!({"rule": rule, "update_text": rule, "confidence": "high"}))
}

/// Two training cases and a validation case for each habit.
pub fn project(provider: &Provider) -> Project {
    let project = Project::probes(provider, &[]);
    project.profile("execution_policy: {max_concurrency: 3}");
    for (habit, [_, said, feedback]) in HABITS.iter().enumerate() {
        for (number, tag) in ["train", "train", "validation"].iter().enumerate() {
            let id = format!("job{habit}{number}");
            let check = format!("{{kind: reply_matches, pattern: {said}}}");
            project.case(&id, &format!(
                "runner: {{type: llm_probe}}\ntags: [{tag}]\ninput: {{messages: [{{role: user, content: Do {id}}}]}}
deterministic_checks: [{{check_id: habit, feedback: '{feedback}', declarative: {check}}}]"
            ));
        }
    }
    project
}

/// The rules of an evolution, sorted.
pub fn learned(evolution: &Value) -> Vec<&str> {
    let rules = evolution["rules"].as_array().unwrap().iter();
    let mut texts: Vec<_> = rules.map(|rule| rule["text"].as_str().unwrap()).collect();
    texts.sort();
    texts
}
