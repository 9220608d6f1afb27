//! Times `compare` on 10,000 cases, and the HTML report of 10,000 trials from writing to use.
//!
//! Run it with `cargo bench --bench report`. It needs `node` and `chromium`. Each time is given as a
//! share of its budget, and a share above 1 fails.

#[path = "../tests/it/support/sample.rs"]
mod sample;

use std::{
    fs,
    process::{Command, ExitCode},
    time::Instant,
};

use clawlab::report::{Summary, html};

const RUNS: usize = 3;

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();

    let outcome = sample::outcome(root, 10_000);
    let summaries = outcome.arms.iter().map(|arm| {
        let mut half = outcome.clone();
        half.arms.retain(|other| other.id == arm.id);
        half.trials.retain(|trial| trial.arm_id == arm.id);
        let path = root.join(format!("{}.json", arm.id));
        fs::write(
            &path,
            serde_json::to_vec_pretty(&Summary::new(&half)).unwrap(),
        )
        .unwrap();
        path
    });
    let summaries: Vec<_> = summaries.collect();
    let compare = median(|| {
        timed(|| {
            output(
                Command::new(env!("CARGO_BIN_EXE_clawlab"))
                    .arg("compare")
                    .args(&summaries),
            )
        })
    });

    let outcome = sample::outcome(root, 5_000);
    sample::store(&outcome);
    let report = root.join("report.html");
    let write = median(|| {
        // An unchanged report would not be written again.
        fs::write(&report, "").unwrap();
        timed(|| html::write(&Summary::new(&outcome), &report).unwrap())
    });
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/open_report.mjs");
    let open = median(|| {
        output(Command::new("node").arg(script).arg(&report))
            .trim()
            .parse()
            .unwrap()
    });

    let results = [
        ("compare, 10,000 cases", compare, 2.0),
        ("write the report, 10,000 trials", write, 5.0),
        ("open it and a case in Chromium", open, 2.0),
    ];
    for (name, seconds, budget) in results {
        println!(
            "{name:32} {seconds:5.2} s, {:.2} of {budget} s",
            seconds / budget
        );
    }
    println!(
        "the report has {:.1} MB",
        fs::metadata(report).unwrap().len() as f64 / 1e6
    );
    ExitCode::from(u8::from(
        results.iter().any(|(_, seconds, budget)| seconds > budget),
    ))
}

fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(seconds: impl FnMut() -> f64) -> f64 {
    let mut runs: Vec<f64> = std::iter::repeat_with(seconds).take(RUNS).collect();
    runs.sort_by(f64::total_cmp);
    runs[RUNS / 2]
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
