//! Real OpenClaw does the same on every engine.

use std::collections::BTreeMap;

use clawlab::config::{self, Request};
use serde_json::{Value, json};

use super::site::{IMAGE, Site};
use crate::support::{project::Project, provider::Provider};

#[test]
#[ignore = "scripts/test --engines"]
fn the_smoke_cases_get_the_same_grades_and_diffs_in_both_arms() {
    let request = Request {
        suite: "everyday",
        run_profile: None,
        evaluation_profile: None,
        cases: &[],
    };
    let everyday = config::Project::for_suite("everyday")
        .unwrap()
        .select(&request)
        .unwrap();
    let smoke = everyday
        .cases
        .iter()
        .filter(|it| it.case.tags.contains(&"smoke".to_owned()));
    let cases: Vec<_> = smoke.map(|it| format!("--case {}", it.case.id)).collect();

    let [docker, podman, cluster] = [Site::docker, Site::podman, Site::kubernetes]
        .map(|site| results(&site(), &cases.join(" ")));
    assert_eq!(docker.grades[0].as_array().unwrap().len(), 2 * cases.len());
    assert_eq!(docker.diffs.len(), 2 * cases.len());
    assert!(
        docker
            .diffs
            .values()
            .filter(|diff| !diff.is_empty())
            .count()
            >= cases.len()
    );
    assert_eq!(docker.grades[2], json!(vec![true; 2 * cases.len()]));
    assert_eq!(podman, docker);
    assert_eq!(cluster, docker);
}

#[derive(Debug, PartialEq)]
struct Results {
    grades: [Value; 5],
    /// By path, so the folders must agree too.
    diffs: BTreeMap<String, String>,
}

fn results(site: &Site, cases: &str) -> Results {
    let mut project = Project::new(&Provider::saying("unused"));
    site.serve(&mut project);
    let campaign = format!(
        "run-eval --suite everyday --run-profile demo {cases} --jobs 1 --output json --no-chart"
    );
    let mut command = project.command(&format!(
        "{campaign} --engine {} --image {IMAGE}",
        site.engine
    ));
    let run = site.finish(command.spawn().unwrap()).exits(0);
    let diffs = project
        .find("outputs/runs", "workspace.diff")
        .into_iter()
        .map(|path| {
            let name = path
                .strip_prefix(project.path(""))
                .unwrap()
                .display()
                .to_string();
            (name, std::fs::read_to_string(path).unwrap())
        });
    Results {
        grades: ["case_id", "arm_id", "passed", "score", "run_status"]
            .map(|field| run.column(field)),
        diffs: diffs.collect(),
    }
}
