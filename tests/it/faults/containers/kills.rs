//! `kill -9` at seeded moments of a campaign with containers, beside another that must not notice.

use std::{
    sync::{Mutex, mpsc},
    time::Duration,
};

use serde_json::json;

use super::{RUN, exists, finish, project, shell_case};
use crate::{
    containers::lab::containers_of,
    faults::witness::{Moments, Witness},
    support::{
        project::{CAMPAIGN, wait_until},
        provider::{Provider, Reply, Request},
    },
};

/// Makes the file `made`, in two calls, and says so in a third.
pub fn maker(request: &Request) -> Reply {
    match ["touch half", "mv half made"].get(request.tool_results().len()) {
        Some(command) => Reply::tool("exec_shell", json!({"command": command})),
        None => Reply::text("Done."),
    }
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn a_killed_campaigns_containers_go_and_anothers_stay() {
    let (resume, resumed) = mpsc::channel();
    let resumed = Mutex::new(resumed);
    let patient = Provider::start(move |request| {
        if request.index == 1 {
            let () = resumed.lock().unwrap().recv().unwrap();
        }
        maker(request)
    });
    let mut other = project(&patient);
    other.set("CLAWLAB_STALL_SECONDS", "3600");
    shell_case(&other, "a", &[], &[exists("made")]);
    let bystander = other.start(RUN);
    wait_until(|| patient.count() == 2);
    let standing = containers_of(bystander.id());

    let provider = Provider::start(maker);
    let project = project(&provider);
    let command = format!("{RUN} {CAMPAIGN} --jobs 2 --output json --no-chart");
    let mut witness = Witness::new(&project, &provider, 2);
    // The pause is about as long as a container takes to start.
    let (mut moments, mut cases) = (Moments::new(12, 5, Duration::from_millis(400)), 0);
    while moments.kills < 50 {
        while cases < project.find("outputs/runs", "/run_1.json").len() + 4 {
            shell_case(&project, &format!("job{cases}"), &[], &[exists("made")]);
            cases += 1;
        }
        witness.kill(&command, &mut moments);
    }
    shell_case(&project, &format!("job{cases}"), &[], &[exists("made")]);
    let passed = witness.finish(&command).column("passed");
    assert_eq!(passed, json!(vec![true; cases + 1]));
    for &pid in &witness.pids {
        assert_eq!(containers_of(pid), [""; 0]);
    }

    project.run("clean --containers").exits(0);
    assert!(standing.len() == 1 && containers_of(bystander.id()) == standing);
    resume.send(()).unwrap();
    assert_eq!(finish(bystander).exits(0).column("passed"), json!([true]));
    assert_eq!(patient.count(), 3);
}
