//! `case capture` on what real OpenClaw stores, read from its container while it runs.

use std::{fs, process::Command, time::Duration};

use serde_json::json;

use super::lab::{Lab, call, containers_of, docker, on_both};
use crate::{
    cli::case::{drafted, sent},
    support::{
        project::wait_until,
        provider::{Provider, Reply},
    },
};

on_both!(
    #[ignore = "slow: scripts/test --all"]
    a_real_conversation_is_captured
);

fn a_real_conversation_is_captured(version: &'static str) {
    let provider = Provider::start(|request| match request.tool_results().len() {
        // The last turn is never answered, which keeps the conversation live.
        _ if request.text().contains("Hold the line.") => {
            Reply::text("Late.").after(Duration::from_secs(3600))
        }
        0 => call(request, "read", json!({"path": "sales.csv"})),
        1 => call(request, "exec", json!({"command": "cat note.txt"})),
        2 => call(request, "read", json!({"path": "long.log"})),
        3 => call(request, "read", json!({"path": "absent.txt"})),
        4 => call(
            request,
            "write",
            json!({"path": "sales.csv", "content": "gone"}),
        ),
        _ => Reply::text("Done."),
    });
    let lab = Lab::new(&provider, version);
    // Long enough for 2026.9.6 to store it compressed.
    let sales = "Montag,café,20\n".repeat(400);
    lab.write("configs/agents/a/workspace/sales.csv", &sales);
    lab.write("configs/agents/a/workspace/note.txt", "A note.\n");
    lab.write(
        "configs/agents/a/workspace/long.log",
        "a line of the log\n".repeat(9000),
    );
    let turns = [
        "Sum up the sales.",
        "You should have kept a backup.",
        "Hold the line.",
    ]
    .map(|text| json!({"role": "user", "content": text}));
    let check = "{check_id: replies, declarative: {kind: final_response_present}}";
    lab.case(
        "talk",
        &format!(
            "runner: {{type: openclaw}}\ninput: {}\ndeterministic_checks: [{check}]",
            json!({"turns": turns})
        ),
    );
    let mut command = lab.start("run-eval");
    // Six calls in the first turn, and one in each of the others.
    wait_until(|| provider.count() >= 8);

    let container = &containers_of(command.id())[0];
    // A trial keeps its settings beside the state folder, and a user in it.
    docker(&[
        "exec",
        container,
        "cp",
        "/work/openclaw.json",
        "/work/state",
    ]);
    let listed = lab.run(&format!(
        "case conversations --container {container} --from-dir /work/state"
    ));
    let captured = lab.run(&format!(
        "case capture real --container {container} --from-dir /work/state"
    ));
    Command::new("kill")
        .args(["-INT", &command.id().to_string()])
        .status()
        .unwrap();
    command.wait().unwrap();

    listed.exits(0).prints("Sum up the sales.");
    captured
        .exits(0)
        .prints("Turn 2 is taken as the correction")
        .prints("Files, as the agent read them: note.txt, sales.csv.")
        .prints("long.log: the agent read only a part");
    // The label is clawlab's own, as the user of this conversation.
    assert_eq!(
        sent(&drafted(&lab, "real")),
        ["[user_turn] user\nSum up the sales."]
    );
    let file = |name| {
        fs::read_to_string(lab.path("suites/captured/cases/real/workspace").join(name)).unwrap()
    };
    assert_eq!(
        [file("sales.csv"), file("note.txt")],
        [sales, "A note.\n".to_owned()]
    );
}
