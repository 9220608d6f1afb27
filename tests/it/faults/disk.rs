//! A disk that is full, read-only or loses power. The tests mount their own, which needs root.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::json;
use tempfile::TempDir;

use super::JUDGED;
use crate::support::{
    project::{JUDGE, Project, agreeable, asked, read_json, verdict},
    provider::{COST, Provider, Reply},
    sidecar::{Sidecar, obedient},
};

/// A file system on the folder `disk`, in a mount namespace that ends with this value.
struct Disk {
    shell: Child,
    folder: TempDir,
}

impl Disk {
    fn mount(command: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut shell = Command::new("unshare");
        shell.args(["--mount", "sh", "-e"]).current_dir(&folder);
        let shell = shell.stdin(Stdio::piped()).stdout(Stdio::piped());
        let shell = shell.spawn().unwrap();
        let mut disk = Self { shell, folder };
        disk.sh(&format!("mkdir disk; {command}"));
        disk
    }

    fn small() -> Self {
        Self::mount("mount -t tmpfs -o size=8m small disk")
    }

    fn sh(&mut self, command: &str) {
        writeln!(self.shell.stdin.as_mut().unwrap(), "{command}; echo done").unwrap();
        let said = BufReader::new(self.shell.stdout.as_mut().unwrap())
            .lines()
            .next();
        assert_eq!(
            said.transpose().unwrap().as_deref(),
            Some("done"),
            "{command}"
        );
    }

    /// How any process reaches a file on it.
    fn path(&self, name: &str) -> PathBuf {
        let (pid, folder) = (self.shell.id(), self.folder.path().display());
        format!("/proc/{pid}/root{folder}/disk/{name}").into()
    }

    fn hold_outputs_of(&self, project: &Project) {
        fs::create_dir(self.path("outputs")).unwrap();
        symlink(self.path("outputs"), project.path("outputs")).unwrap();
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        // Waiting closes the shell's input, which ends it.
        let _ = self.shell.wait();
    }
}

fn fill(filler: &Path) {
    let file = File::options().create(true).append(true).open(filler);
    let error = io::copy(&mut io::repeat(0), &mut file.unwrap()).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::StorageFull);
}

#[test]
#[ignore = "needs root: scripts/test --all"]
fn a_disk_that_fills_up_stops_the_spending_and_keeps_what_was_paid_for() {
    for (jobs, full_at) in [(1, 1), (1, 6), (3, 4), (3, 11)] {
        let disk = Disk::small();
        let (filler, filled) = (disk.path("filler"), disk.path("filler"));
        let provider = Provider::start(move |request| {
            if request.index == full_at {
                fill(&filled);
            }
            match request.model() {
                JUDGE => verdict(8.0),
                _ => Reply::text("ok"),
            }
        });
        let ids = Vec::from_iter((0..30).map(|number| format!("c{number}")));
        let project = Project::probes(&provider, &Vec::from_iter(ids.iter().map(String::as_str)));
        project.judge();
        disk.hold_outputs_of(&project);
        let command = format!("{JUDGED} --jobs {jobs}");

        project.campaign(&command).exits(3).says("No space left");
        let (calls, runs) = (provider.count(), asked(&provider, 0).len());
        let stored = |name| project.find("outputs", name).len();
        assert!(runs < ids.len(), "it went on paying");
        assert_eq!(stored("/run_1.json"), runs);
        assert_eq!(stored("/final_result_1.json"), calls - runs);

        fill(&filler);
        project.campaign(&command).exits(3).says("No space left");
        assert_eq!(provider.count(), calls);
        let report = project.campaign("report --evaluation-profile e").exits(3);
        assert_eq!(report.json()["coverage"]["scored"], calls - runs);
        fs::write(project.path("outputs/.lock"), "").unwrap();
        fill(&filler);
        project.run("clean --history").exits(0);

        fs::remove_file(filler).unwrap();
        let summary = project.campaign(&command).exits(0).json();
        assert_eq!(provider.count(), 60);
        assert_eq!(summary["suite_spent_usd"], 60.0 * COST);
    }
}

#[tokio::test]
#[ignore = "needs root: scripts/test --all"]
async fn a_sidecar_on_a_full_disk_says_so_and_keeps_its_rules() {
    let (disk, model) = (Disk::small(), Provider::start(obedient));
    let data = disk.path("data");
    let sidecar = Sidecar::learning(&model, &[("EVOLVECLAW_SCOPE_DATA", data.to_str().unwrap())]);
    sidecar.teach("t", "Old.").await;
    fill(&disk.path("filler"));
    let reason = sidecar.teach("t", "Lost.").await;
    assert!(reason.contains("No space left"), "{reason}");
    fs::remove_file(disk.path("filler")).unwrap();
    assert_eq!(sidecar.teach("t", "New.").await, "strategic");
    assert_eq!(sidecar.restarted().rules().await, ["Old.", "New."]);
}

#[test]
#[ignore = "needs root: scripts/test --all"]
fn read_only_outputs_can_be_read_and_cost_nothing() {
    for folder in ["outputs", "outputs/runs", "outputs/evaluations"] {
        let (mut disk, provider) = (Disk::small(), agreeable());
        let project = Project::probes(&provider, &["a"]);
        project.judge();
        disk.hold_outputs_of(&project);
        project.campaign(JUDGED).exits(0);
        disk.sh(&format!("mount --bind -o ro disk/{folder} disk/{folder}"));
        let report = project.campaign("report --evaluation-profile e").exits(0);
        assert_eq!(report.column("score"), json!([0.8]));

        project.probe("b", "case b", "ok");
        project
            .campaign(JUDGED)
            .exits(3)
            .says("Read-only file system");
        let runs = project.find("outputs", "/run_1.json").len();
        assert_eq!(provider.count(), 1 + runs, "{folder}");
    }
}

#[test]
fn outputs_that_cannot_be_written_cost_nothing() {
    let provider = agreeable();
    let project = Project::probes(&provider, &["a"]);
    project.write("outputs/runs", "a file where a folder must be");
    project.campaign("run-eval").exits(3).says("cannot write");
    assert_eq!(provider.count(), 0);
}

/// The image of a mounted file system lacks what is still in memory, as its disk would.
#[tokio::test]
#[ignore = "needs root: scripts/test --all"]
async fn a_power_cut_costs_no_rule_or_baseline_and_blocks_nothing() {
    let mut disk =
        Disk::mount("truncate -s 64m image; mkfs.ext4 -q image; mount -o loop image disk");
    let (provider, model) = (agreeable(), Provider::start(obedient));
    let project = Project::probes(&provider, &["a", "b", "c"]);
    disk.hold_outputs_of(&project);
    let data = disk.path("data");
    let sidecar = Sidecar::learning(&model, &[("EVOLVECLAW_SCOPE_DATA", data.to_str().unwrap())]);
    project
        .campaign("run-eval --save-baseline outputs/baseline.json")
        .exits(0);
    assert_eq!(sidecar.teach("t", "Kept.").await, "strategic");
    disk.sh("cp image cut; mount -o loop cut disk");

    let files = project.find("outputs/runs", "");
    let is_empty = |path: &PathBuf| fs::metadata(path).unwrap().len() == 0;
    assert!(files.iter().any(is_empty), "the cut damaged nothing");
    assert_eq!(sidecar.restarted().rules().await, ["Kept."]);
    assert_eq!(
        read_json(&project.path("outputs/baseline.json"))["format_version"],
        1
    );
    let run = project.campaign("run-eval --baseline outputs/baseline.json");
    assert_eq!(run.exits(0).column("score"), json!([1.0, 1.0, 1.0]));
}
