//! Files as a power cut leaves them: missing, empty, short or full of zeros.

use std::{fs, path::Path};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::{JUDGED, habits};
use crate::support::{
    project::{Project, agreeable, asked, read_json},
    provider::Provider,
};

#[derive(Clone, Copy)]
pub enum Damage {
    Gone,
    Empty,
    Short,
    Zeros,
    /// Zeros in the middle, which no look at a file's size or end finds.
    Hole,
}

impl Damage {
    pub fn to(self, path: &Path) {
        let mut bytes = fs::read(path).unwrap();
        let third = bytes.len() / 3;
        match self {
            Self::Gone => return fs::remove_file(path).unwrap(),
            Self::Empty => bytes.clear(),
            Self::Short => bytes.truncate(third),
            Self::Zeros => bytes.fill(0),
            Self::Hole => bytes[third..2 * third].fill(0),
        }
        fs::write(path, bytes).unwrap();
    }
}

/// Damages a quarter of the files in `outputs/`, each in one of these ways.
fn cut_power(project: &Project, random: &mut ChaCha8Rng, ways: &[Damage]) {
    for path in project.find("outputs", "") {
        if random.random_range(0..4) == 0 {
            ways[random.random_range(0..ways.len())].to(&path);
        }
    }
}

#[test]
fn only_the_damaged_results_are_made_again() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["a", "b", "c", "d"]);
    project.campaign("run-eval").exits(0);
    let file = |ending| project.find("outputs", ending).remove(0);
    let whole = fs::read(file("d/manifest.json")).unwrap();
    Damage::Zeros.to(&file("a/run_1.json"));
    Damage::Empty.to(&file("b/run_1.fingerprint_input.json"));
    Damage::Short.to(&file("c/raw_outputs/final_result_1.json"));
    Damage::Short.to(&file("d/manifest.json"));
    let scores = |command, code| project.campaign(command).exits(code).column("score");
    assert_eq!(scores("report", 3), json!([null, null, null, 1.0]));
    assert_eq!(scores("run-eval", 0), json!([1.0, 1.0, 1.0, 1.0]));
    assert_eq!(asked(&provider, 4), ["a", "b"]);
    assert_eq!(fs::read(file("d/manifest.json")).unwrap(), whole);
}

/// The edits bring damaged results back from the history, and have damaged runs graded again.
#[test]
fn no_damage_blocks_the_next_campaign_or_changes_its_scores() {
    use Damage::*;
    let provider = agreeable();
    let project = Project::probes(&provider, &[]);
    project.judge();
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for round in 0..12 {
        let passes = round % 3 > 0;
        for id in ["a", "b", "c", "d"] {
            let pattern = if passes { "ok" } else { "never" };
            project.probe(id, &format!("case {id} {}", round % 2), pattern);
        }
        let scores = project.campaign(JUDGED).exits(0).column("score");
        assert_eq!(scores, json!(vec![if passes { 0.8 } else { 0.0 }; 4]));
        for record in project.find("outputs/runs", "/run_1.json") {
            assert_eq!(read_json(&record)["status"], "success");
        }
        cut_power(&project, &mut random, &[Gone, Empty, Short, Zeros, Hole]);
    }
}

#[test]
fn no_damage_blocks_learning_or_changes_its_rules() {
    use Damage::*;
    let provider = Provider::start(habits::answer);
    let project = habits::project(&provider);
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for learner in ["checked", "scope", "checked", "scope"] {
        let evolution = project.run(&habits::command(learner)).exits(0).json();
        assert_eq!(habits::learned(&evolution), habits::RULES);
        cut_power(&project, &mut random, &[Gone, Empty, Short, Zeros]);
    }
}

#[test]
fn a_snapshot_that_the_user_unpacked_in_place_blocks_no_rerun() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["a"]);
    project.campaign("run").exits(0);
    let record = project.find("outputs/runs", "/run_1.json").remove(0);
    let unpacked = record.with_extension("artifacts").join("workspace");
    fs::create_dir_all(&unpacked).unwrap();
    project.campaign("run --rerun").exits(0);
    assert!(unpacked.exists());
}
