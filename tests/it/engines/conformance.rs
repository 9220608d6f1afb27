//! What every engine must do. A probe's shell stands in for an agent, so nothing boots OpenClaw.

use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::site::{IMAGE, Site, shell, shell_case};
use crate::support::{
    project::wait_until,
    provider::{Provider, Reply},
};

/// Makes the module `$name`, with each test below for the engine that `$site` gives.
macro_rules! conformance {
    ($name:ident, #[$attribute:meta] $site:expr) => {
        crate::engines::conformance::conformance!(@each $name, $attribute, $site,
            a_container_is_confined
            large_files_arrive_whole_and_are_graded_in_a_container
            a_lost_container_costs_a_retry
            a_container_that_is_always_lost_is_no_score
            ctrl_c_leaves_no_container
            a_killed_command_takes_its_containers_along
            an_image_that_cannot_be_pulled_stops_all
        );
    };
    ($name:ident, $site:expr) => {
        crate::engines::conformance::conformance!($name, #[cfg(test)] $site);
    };
    (@each $name:ident, $attribute:meta, $site:expr, $($test:ident)*) => {
        mod $name {
            use super::*;
            $(
                #[test]
                #[$attribute]
                fn $test() {
                    crate::engines::conformance::$test(&$site);
                }
            )*
        }
    };
}
pub(crate) use conformance;

/// Each command, and what it prints.
const PROMISES: [(&str, &str); 10] = [
    ("id -u; id -g; hostname", "1000 1000 openclaw"),
    (
        "awk '/^(CapEff|CapBnd|NoNewPrivs|Seccomp):/ {print $2 + 0}' /proc/self/status",
        "0 0 1 2",
    ),
    // Loopback is up, and there is no route to anything else.
    (
        "tail -n +2 /proc/net/route; awk '{print $6}' /proc/net/if_inet6 | grep -v '^lo$'; grep -m1 -o 127.0.0.1 /proc/net/fib_trie",
        "127.0.0.1",
    ),
    (
        "find / \\( -path /proc -o -path /usr -o -path /app -o -path /opt \\) -prune -o -writable \\( -type d -o -type f \\) -print -prune | sort",
        "/dev/mqueue /dev/shm /home/node /tmp /work",
    ),
    (
        "df -m --output=size /work /tmp /home/node | tail -n +2",
        "1280 768 512",
    ),
    ("cp /bin/echo . && ./echo runs", "runs"),
    (
        "cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes",
        "5368709120",
    ),
    (
        "env | grep -iE 'kube|clawlab|key'; ls -A /run/secrets /var/run/secrets | grep -v :",
        "",
    ),
    // Process 1 reaps orphans, and cannot be ended from inside.
    (
        "(true &); kill -TERM 1; kill -USR1 1; sleep 0.3; ps -e -o stat= | grep -c Z",
        "0",
    ),
    (
        "(ulimit -u; cat /sys/fs/cgroup/pids.max /sys/fs/cgroup/pids/pids.max) | grep -m1 -x 512",
        "512",
    ),
];

pub fn a_container_is_confined(site: &Site) {
    let replies = PROMISES.iter().map(|(command, _)| shell(command));
    let provider = Provider::playing(Vec::from_iter(replies.chain([Reply::text("ok")])));
    site.run(&site.shells(&provider, &["a"])).exits(0);

    let results = provider.requests().pop().unwrap().tool_results();
    assert_eq!(results.len(), PROMISES.len());
    for ((command, expected), result) in PROMISES.iter().zip(results) {
        let result: Value = serde_json::from_str(&result).unwrap();
        let words = result["output"]["stdout"]
            .as_str()
            .unwrap()
            .split_whitespace();
        assert_eq!(
            Vec::from_iter(words).join(" "),
            *expected,
            "{command}\n{result}"
        );
    }
}

pub fn large_files_arrive_whole_and_are_graded_in_a_container(site: &Site) {
    let provider = Provider::playing([shell("cp given.bin copy.bin"), Reply::text("ok")]);
    let project = site.shells(&provider, &[]);
    let mut bytes = vec![0; 1 << 20];
    rand_chacha::ChaCha8Rng::seed_from_u64(1).fill_bytes(&mut bytes);
    project.write("configs/cases/a/files/given.bin", &bytes);
    let digest = clawlab::digest::Digest::of(&bytes);
    let check = format!(
        "{{check_id: same, declarative: {{kind: command, run: 'sha256sum copy.bin | grep {digest}'}}}}"
    );
    shell_case(&project, "a", "workspace: files", &check);
    assert_eq!(site.run(&project).exits(0).column("passed"), json!([true]));
}

pub fn a_lost_container_costs_a_retry(site: &Site) {
    let stuck = site.stuck("");
    site.remove(&stuck.container);
    wait_until(|| site.containers(stuck.command.id(), true).is_empty());
    stuck.recovers(site, "the container ended");
}

pub fn a_container_that_is_always_lost_is_no_score(site: &Site) {
    let provider = Provider::playing([shell("kill -9 $PPID")]);
    let run = site.run(&site.shells(&provider, &["a"])).exits(3);
    assert_eq!((run.column("score"), provider.count()), (json!([null]), 3));
}

pub fn ctrl_c_leaves_no_container(site: &Site) {
    let stuck = site.stuck("");
    stuck.signal("-INT");
    site.finish(stuck.command).exits(130);
}

pub fn a_killed_command_takes_its_containers_along(site: &Site) {
    let mut stuck = site.stuck("");
    stuck.signal("-KILL");
    stuck.command.wait().unwrap();
    let left = |only_running| site.containers(stuck.command.id(), only_running);
    wait_until(|| left(true).is_empty());
    stuck
        .project
        .run(&format!("clean --containers --engine {}", site.engine))
        .exits(0);
    wait_until(|| left(false).is_empty());
}

pub fn an_image_that_cannot_be_pulled_stops_all(site: &Site) {
    let registry = Provider::playing([Reply::status(404, "no such image")]);
    let image = registry.url().replace("http://", "");
    let provider = Provider::saying("unused");
    let project = site.shells(&provider, &["a"]);
    let command = project.start(&format!(
        "run-eval --engine {} --image {image}",
        site.engine
    ));
    site.finish(command)
        .exits(3)
        .says("cannot pull")
        .says(&image);
    assert_eq!(provider.count(), 0);

    let doctor = project.run(&format!("doctor --engine {} --image {image}", site.engine));
    doctor.exits(0).prints("is not here");
    let doctor = project.run(&format!("doctor --engine {} --image {IMAGE}", site.engine));
    doctor.exits(0).prints("runs OpenClaw 2026.9.6");
}
