//! `kill -9` at seeded moments of a campaign, of learning and of the sidecar.

use std::{collections::BTreeMap, fs, os::unix::fs::MetadataExt, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::{
    JUDGED, habits,
    witness::{Moments, Witness, assert_paid, key, requests_of},
};
use crate::support::{
    project::{CAMPAIGN, Project, agreeable, read_json},
    provider::Provider,
    sidecar::{Sidecar, failed_step, obedient},
};

const PAUSE: Duration = Duration::from_millis(8);

/// Makes a quick test and a thorough one out of each function of the number of kills.
macro_rules! killed {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn after_6_kills() {
                super::$test(6);
            }

            #[test]
            #[ignore = "slow: scripts/test --all"]
            fn after_50_kills() {
                super::$test(50);
            }
        }
    )*};
}
killed!(
    a_campaign_loses_no_trial_and_pays_for_none_twice,
    evolve_arrives_at_the_same_rules_and_asks_nothing_twice,
    serve_loses_no_rule_that_it_acknowledged
);

/// Kills land in running, storing, archiving, restoring and grading, as edits are made and undone.
fn a_campaign_loses_no_trial_and_pays_for_none_twice(kills: usize) {
    let provider = agreeable();
    let project = Project::probes(&provider, &[]);
    project.profile("execution_policy: {max_concurrency: 3}");
    project.judge();
    let edit = |version: usize| {
        for case in 0..10 {
            project.probe(&format!("c{case}"), &format!("Do job{version}{case}"), "ok");
        }
    };
    let command = format!("{JUDGED} {CAMPAIGN} --output json --no-chart");

    // Three runs and three grades.
    let mut witness = Witness::new(&project, &provider, 6);
    let (mut moments, mut version) = (Moments::new(9, 8, PAUSE), 1);
    while moments.kills < kills {
        let is_undone = witness.pids.len() % 3 == 2;
        edit(version - usize::from(is_undone));
        version += usize::from(witness.kill(&command, &mut moments) && !is_undone);
    }
    for version in [version, 0] {
        edit(version);
        let scores = witness.finish(&command).column("score");
        assert_eq!(scores, json!(vec![0.8; 10]));
    }
}

fn evolve_arrives_at_the_same_rules_and_asks_nothing_twice(kills: usize) {
    let mut moments = Moments::new(10, 6, PAUSE);
    for learner in ["checked", "scope"].into_iter().cycle() {
        if moments.kills >= kills {
            return;
        }
        let provider = Provider::start(habits::answer);
        let (project, command) = (habits::project(&provider), habits::command(learner));
        let (mut witness, mut answers) = (Witness::new(&project, &provider, 3), BTreeMap::new());
        let mut ended = false;
        while !ended {
            ended = witness.kill(&command, &mut moments);
            // An answer that was asked for again would be a new file.
            for path in project.find("outputs/evolve/s/journal", ".json") {
                let file = fs::metadata(&path).unwrap().ino();
                assert_eq!(*answers.entry(path).or_insert(file), file);
            }
        }
        let calls = provider.count();
        let evolution = witness.finish(&command).json();
        assert_eq!(habits::learned(&evolution), habits::RULES, "{learner}");
        assert_eq!(provider.count(), calls);
        assert!(answers.len() >= 3);
    }
}

#[test]
fn learning_that_is_stopped_leaves_the_last_finished_rules_in_place() {
    let provider = Provider::start(habits::answer);
    let (project, command) = (habits::project(&provider), habits::command("checked"));
    let file = project.run(&command).exits(0).json()["file"].clone();
    let rules = || fs::read_to_string(file.as_str().unwrap()).unwrap();
    let learned = rules();
    let stopped = project.run(&format!("{command} --rerun --max-cost 0.002"));
    stopped.exits(3).says("--max-cost");
    assert_eq!(rules(), learned);
}

#[tokio::main]
async fn serve_loses_no_rule_that_it_acknowledged(kills: usize) {
    const AGENTS: usize = 4;
    let (model, home) = (Provider::start(obedient), tempfile::tempdir().unwrap());
    let (home, mut moments) = (Arc::new(home), Moments::new(11, 12, PAUSE));
    let (mut acknowledged, mut paid) = (Vec::new(), vec![0.0]);
    for round in 0..kills {
        let variables = [
            ("EVOLVECLAW_SCOPE_BASE_URL", model.url()),
            ("EVOLVECLAW_SCOPE_API_KEY", key(round)),
            ("EVOLVECLAW_MAX_STRATEGIC_PER_DOMAIN", "9999".into()),
            ("CLAWLAB_DAILY_CALLS", "99999".into()),
        ];
        let variables = variables.map(|(name, value)| (name.to_owned(), value));
        let mut sidecar = Sidecar::start_in(home.clone(), variables.into());
        assert_eq!(sidecar.get("/health").await["warnings"], Value::Null);
        let teaching = tokio::spawn(teach(&sidecar, round, AGENTS));
        moments.kill(&mut sidecar.process, || requests_of(&model, round).len());
        acknowledged.extend(teaching.await.unwrap());

        let stored = |name: &str| {
            let path = home.path().join("scope_data").join(name);
            match path.exists() {
                true => read_json(&path),
                false => Value::Null,
            }
        };
        let rules = stored("strategic_memory/global_rules.json").to_string();
        for rule in &acknowledged {
            assert_eq!(rules.matches(&format!("{rule:?}")).count(), 1, "{rule}");
        }
        paid.push(
            stored("learner_usage.json")["cost_usd"]
                .as_f64()
                .unwrap_or(0.0),
        );
    }
    assert!(moments.kills == kills && !acknowledged.is_empty());
    for (round, pair) in paid.windows(2).enumerate() {
        assert_paid(pair[1] - pair[0], requests_of(&model, round).len(), AGENTS);
    }
}

/// Teaches `agents` at once until the sidecar is gone, and gives the rules that it said it stored.
fn teach(
    sidecar: &Sidecar,
    round: usize,
    agents: usize,
) -> impl Future<Output = Vec<String>> + use<> {
    let (http, url) = (sidecar.http.clone(), format!("{}/step", sidecar.url));
    let post = move |n: usize| {
        let mut step = failed_step(&n.to_string(), &format!("R{round}x{n}."));
        step["agent_name"] = format!("agent{}", n % agents).into();
        let request = http.post(&url).json(&step);
        async move { request.send().await?.json::<Value>().await }
    };
    let mut replies = stream::iter(0..).map(post).buffer_unordered(agents);
    async move {
        let mut rules = Vec::new();
        while let Some(Ok(reply)) = replies.next().await {
            assert_eq!(reply["guideline_type"], "strategic", "{reply}");
            rules.push(reply["guideline"].as_str().unwrap().to_owned());
        }
        rules
    }
}
