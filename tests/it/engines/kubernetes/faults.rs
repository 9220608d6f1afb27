//! What the cluster does to a pod costs a retry. What the agent does to it costs the score.

use std::{
    io,
    net::{Shutdown, TcpListener, TcpStream},
    process::Command,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::json;

use super::Namespace;
use crate::{
    containers::lab::{Lab, NEW, container},
    engines::site::{Site, shell},
    support::{
        project::{read_json, wait_until},
        provider::{Provider, Reply},
    },
};

#[test]
#[ignore = "scripts/test --engines"]
fn an_evicted_pod_costs_a_retry() {
    let site = Site::kubernetes();
    let (stuck, namespace) = (site.stuck(""), site.namespace());
    let pod = stuck.container.trim_start_matches("pod/");
    // The finalizer keeps the pod's status to be read, however slow this machine is.
    let finalize = |list| {
        namespace.kubectl(&format!(
            r#"patch pod {pod} --type merge -p {{"metadata":{{"finalizers":{list}}}}}"#
        ))
    };
    finalize(r#"["example.com/test"]"#);
    let eviction =
        json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}});
    let path = format!("/api/v1/namespaces/{}/pods/{pod}/eviction", namespace.name);
    namespace.feed(&format!("create --raw {path} -f -"), &eviction.to_string());
    wait_until(|| site.containers(stuck.command.id(), true).is_empty());
    finalize("null");
    stuck.recovers(&site, "its pod was evicted (EvictionByEvictionAPI");
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_restarted_api_server_costs_a_retry() {
    let site = Site::within(Namespace::alone());
    let stuck = site.stuck("");
    let mut restart = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/cluster"));
    let mut restart = restart.arg("restart-api").spawn().unwrap();
    // The retry begins while the server is away.
    let ready = || {
        Command::new("kubectl")
            .args(["get", "--raw", "/readyz"])
            .output()
            .unwrap()
    };
    wait_until(|| !ready().status.success());
    stuck.recovers(&site, "the stream from the cluster broke");
    assert!(restart.wait().unwrap().success());
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_broken_stream_costs_a_retry() {
    let site = Site::kubernetes();
    let connections = interpose(site.namespace());
    let stuck = site.stuck("");
    for connection in connections.lock().unwrap().drain(..) {
        drop(connection.shutdown(Shutdown::Both));
    }
    stuck.recovers(&site, "the stream from the cluster broke");
}

/// Sends the user's connections through this process, and gives them.
fn interpose(namespace: &Namespace) -> Arc<Mutex<Vec<TcpStream>>> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut config = read_json(&namespace.kubeconfig());
    let server = &mut config["clusters"][0]["cluster"]["server"];
    let target = server.as_str().unwrap().replace("https://", "");
    *server = json!(format!("https://{}", listener.local_addr().unwrap()));
    std::fs::write(namespace.kubeconfig(), config.to_string()).unwrap();

    let connections = Arc::<Mutex<Vec<_>>>::default();
    let noted = connections.clone();
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let far = TcpStream::connect(&target).unwrap();
            for (from, to) in [(&near, &far), (&far, &near)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
            }
            noted.lock().unwrap().push(near);
        }
    });
    connections
}

/// On cgroup v2 the kernel kills all of a pod's processes at once. On v1 it does so only if it
/// picks process 1, which these programs arrange by being small and less favoured.
#[test]
#[ignore = "scripts/test --engines"]
fn a_pod_that_dies_of_the_agents_memory_scores_zero() {
    let site = Site::within(Namespace::alone());
    let hog = r#"sleep 0.5; echo 1000 > /proc/1/oom_score_adj; echo 980 > /proc/self/oom_score_adj
        perl -e 'for (1 .. 120) { next if fork; $x = "x"; $x x= 50 << 20; sleep 300; exit }' >/dev/null 2>&1 &"#;
    let provider = Provider::playing([shell(hog), shell("sleep 10")]);
    let project = site.shells(&provider, &["a"]);
    assert_eq!(site.run(&project).exits(0).column("score"), json!([0.0]));
    let record = read_json(&project.find("outputs/runs", "run_1.json")[0]);
    assert_eq!(record["error"]["code"], "out_of_memory");
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_runtime_is_replaced_before_its_deadline() {
    let site = Site::kubernetes();
    let provider = Provider::playing([
        Reply::text("Done.").after(Duration::from_secs(121)),
        Reply::text("Done."),
    ]);
    let mut lab = Lab::new(&provider, NEW);
    site.serve(&mut lab.project);
    lab.settings(
        "timeout_seconds: 300",
        "kubernetes: {deadline_seconds: 240}",
    );
    lab.script("a", "Go.", &[]);
    lab.script("b", "Go on.", &[]);
    let run = site.run(&lab).exits(0);
    assert_eq!(
        (run.column("score"), provider.count()),
        (json!([1.0, 1.0]), 2)
    );
    assert_eq!(run.json()["runtimes"]["retired"], json!({"aged": 1}));
    assert_ne!(container(&lab.record("a")), container(&lab.record("b")));
}
