//! What a pod is given, which image it runs, and when a cluster is refused.

use std::{fs, process::Command, sync::Arc};

use clawlab::{
    config::{EngineKind, EngineSettings},
    engine::{self, Engine, Output, Spec},
};
use futures_util::TryStreamExt;
use serde_json::json;
use tokio::io::AsyncWriteExt;

use super::Namespace;
use crate::{
    engines::site::{IMAGE, Site, shell},
    support::{
        project::{CAMPAIGN, read_json},
        provider::{Provider, Reply},
    },
};

const OTHER_IMAGE: &str = "localhost/openclaw:2026.4.15";

fn node_images(arguments: &str) -> String {
    let arguments =
        format!("--address /run/clawlab-cluster/containerd.sock -n k8s.io images {arguments}");
    let output = Command::new("ctr")
        .args(arguments.split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_pod_has_the_profiles_settings_and_an_empty_log() {
    let site = Site::kubernetes();
    let stuck = site.stuck(
        "kubernetes:
  pull_secrets: [registry]
  node_selector: {kubernetes.io/os: linux}
  tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
  labels: {team: evals}
  annotations: {example.com/note: true}
  cpu: 0.1
  memory: 1Gi
  deadline_seconds: 600",
    );
    let pod = site.namespace().json(&format!("get {}", stuck.container));
    assert_eq!(
        site.namespace()
            .kubectl(&format!("logs {}", stuck.container)),
        ""
    );
    stuck.signal("-INT");
    site.finish(stuck.command).exits(130);

    let resources = json!({"requests": {"cpu": "100m", "memory": "1073741824"}, "limits": {"cpu": "2", "memory": "5368709120"}});
    for (path, expected) in [
        ("/metadata/labels/team", json!("evals")),
        ("/metadata/annotations/example.com~1note", json!("true")),
        ("/spec/imagePullSecrets", json!([{"name": "registry"}])),
        ("/spec/nodeSelector", json!({"kubernetes.io/os": "linux"})),
        ("/spec/tolerations/0/tolerationSeconds", json!(5)),
        ("/spec/activeDeadlineSeconds", json!(600)),
        ("/spec/automountServiceAccountToken", json!(false)),
        ("/spec/securityContext/runAsNonRoot", json!(true)),
        ("/spec/containers/0/resources", resources),
    ] {
        assert_eq!(pod.pointer(path), Some(&expected), "{path}");
    }
}

#[test]
#[ignore = "scripts/test --engines"]
fn results_carry_over_from_docker_and_are_read_without_a_cluster() {
    let (docker, cluster) = (Site::docker(), Site::kubernetes());
    let provider = Provider::saying("ok");
    let mut project = docker.shells(&provider, &["a"]);
    docker.run(&project).exits(0);

    // Only the cluster can now say which image this is.
    fs::remove_file(project.path("outputs/images.json")).unwrap();
    cluster.serve(&mut project);
    project.profile("execution_policy: {max_concurrency: 1}\nengine: kubernetes");
    let flags = format!("--image {IMAGE} --network none");
    let run = cluster
        .finish(project.start(&format!("run-eval {flags}")))
        .exits(0);
    assert_eq!(run.column("run_action"), json!(["reused"]));

    project.set("KUBECONFIG", "absent");
    for command in ["report", "run-eval"] {
        let run = project.run(&format!("{command} {CAMPAIGN} {flags} --output json"));
        assert_eq!(run.exits(0).column("score"), json!([1.0]));
    }
    assert_eq!(provider.count(), 1);
    project
        .campaign(&format!("run-eval {flags} --rerun"))
        .exits(3)
        .says("kubeconfig");
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_tag_that_moves_never_mixes_two_images_in_one_campaign() {
    let site = Site::kubernetes();
    let moving = format!("localhost/{}:1", site.namespace().name);
    let tag = moving.clone();
    let point_at = move |image: &str| node_images(&format!("tag --force {image} {tag}"));
    point_at(IMAGE);
    let provider = Provider::start(move |_| {
        point_at(OTHER_IMAGE);
        Reply::text("ok")
    });
    let project = site.shells(&provider, &["a", "b"]);
    let run = || {
        site.finish(project.start(&format!(
            "run-eval --engine kubernetes --network none --image {moving}"
        )))
    };
    let first = run().exits(3).says("when this command began");
    assert_eq!(first.column("score"), json!([1.0, null]));
    assert_eq!(
        run().exits(0).column("run_action"),
        json!(["executed", "executed"])
    );
}

#[test]
#[ignore = "scripts/test --engines"]
fn an_image_from_a_registry_is_held_by_its_digest() {
    let site = Site::within(Namespace::alone());
    let listed = node_images(&format!("list name=={OTHER_IMAGE}"));
    let digest = listed
        .split(' ')
        .find(|word| word.starts_with("sha256:"))
        .unwrap();
    // These two names are what a pull leaves on a node.
    let (tag, names) = (
        "localhost/pulled:1",
        format!("localhost/pulled:1 localhost/pulled@{digest}"),
    );
    node_images(&format!("tag --force {OTHER_IMAGE} {names}"));
    let provider = Provider::start(move |request| match request.tool_results().first() {
        None => shell(
            "grep -c '\"version\": \"2026.4.15' $(dirname $(realpath $(which openclaw)))/package.json",
        ),
        Some(result) => {
            node_images(&format!("tag --force {IMAGE} {tag}"));
            Reply::text(if result.contains(r#""1\n""#) {
                "ok"
            } else {
                "Another."
            })
        }
    });
    let project = site.shells(&provider, &["a", "b"]);
    let run = site.finish(project.start(&format!(
        "run-eval --engine kubernetes --network none --image {tag}"
    )));
    node_images(&format!("remove {names}"));
    assert_eq!(run.exits(0).column("score"), json!([1.0, 1.0]));
    assert_eq!(
        read_json(&project.path("outputs/images.json"))["images"][tag],
        digest
    );
}

#[test]
#[ignore = "scripts/test --engines"]
fn nothing_runs_where_a_pod_cannot_leave_the_network() {
    let site = Site::kubernetes();
    let provider = Provider::playing([
        shell("unshare --user true || echo refused; tail -n +2 /proc/net/route"),
        Reply::text("ok"),
    ]);
    let project = site.shells(&provider, &["a"]);
    let under = |rules| {
        let folder = "/var/lib/clawlab-cluster/node/kubelet/seccomp";
        let file = format!("{}.json", uuid::Uuid::new_v4());
        let profile = json!({"defaultAction": "SCMP_ACT_ALLOW", "syscalls": rules});
        fs::create_dir_all(folder).unwrap();
        fs::write(format!("{folder}/{file}"), profile.to_string()).unwrap();
        project.profile(&format!("kubernetes: {{seccomp_profile: {file}}}"));
        site.run(&project)
    };
    site.namespace().enforce("restricted");
    site.run(&project)
        .exits(3)
        .says("violates PodSecurity")
        .says("`baseline`");
    under(json!([{"names": ["unshare"], "action": "SCMP_ACT_ERRNO"}]))
        .exits(3)
        .says("cannot be taken off the network")
        .says("user namespace is not allowed");
    assert_eq!(provider.count(), 0);

    under(json!([])).exits(0);
    assert!(provider.requests()[1].tool_results()[0].contains(r#""stdout":"refused\n""#));
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_user_without_the_role_is_told_of_it() {
    let site = Site::kubernetes();
    let project = site.shells(&Provider::saying("unused"), &["a"]);
    project.profile("kubernetes: {namespace: default}");
    site.run(&project)
        .exits(3)
        .says("cannot list resource")
        .says("deploy/kubernetes.yaml");
    project.profile("kubernetes: {context: absent}");
    site.run(&project).exits(3).says("absent");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "scripts/test --engines"]
async fn much_data_goes_both_ways_at_once_and_another_program_can_be_run() {
    const BYTES: usize = 64 << 20;
    let namespace = Namespace::new();
    let (engine, spec) = prepare(&namespace, &["cat"]).await;
    let mut cat = engine.start(spec).await.unwrap();
    let read = async {
        let mut left = BYTES;
        while left > 0 {
            if let Output::Stdout(bytes) = cat.output.try_next().await.unwrap().unwrap() {
                left -= bytes.len();
            }
        }
    };
    let data = vec![7; BYTES];
    tokio::join!(cat.stdin.write_all(&data), read).0.unwrap();

    assert_eq!(
        engine
            .exec(&cat.name, &["printenv", "PRICE"])
            .await
            .unwrap(),
        b"$$5 $(HOME)\n"
    );
    let failure = engine
        .exec(&cat.name, &["ls", "/absent"])
        .await
        .unwrap_err();
    assert!(failure.to_string().contains("No such file"), "{failure}");
    engine.shutdown().await;
    assert_eq!(namespace.kubectl("get pods -o name"), "");
}

/// The limit is on a user's processes, and all pods have the same user.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "scripts/test --engines"]
async fn each_pod_has_a_limit_on_processes_of_its_own() {
    let namespace = Namespace::new();
    let fill = "$| = 1; $n = 1; while ($n < 99 && defined($child = fork)) { $child or sleep; $n++ } print $n; sleep";
    let (engine, spec) = prepare(&namespace, &["perl", "-e", fill]).await;
    let mut pods = [
        engine.start(spec.clone()).await.unwrap(),
        engine.start(spec).await.unwrap(),
    ];
    for pod in &mut pods {
        let count = loop {
            match pod.output.try_next().await.unwrap().unwrap() {
                Output::Stdout(bytes) if !bytes.is_empty() => break bytes,
                _ => {}
            }
        };
        assert_eq!(count, "16");
    }
    engine.shutdown().await;
}

async fn prepare(namespace: &Namespace, command: &[&str]) -> (Arc<dyn Engine>, Spec) {
    let mut settings = EngineSettings::from(EngineKind::Kubernetes);
    settings.kubernetes.namespace = Some(namespace.name.clone());
    let engine = engine::connect(&settings).await.unwrap();
    let spec = Spec {
        image_id: engine.image(IMAGE).await.unwrap().id,
        command: command.iter().map(ToString::to_string).collect(),
        env: vec!["PRICE=$$5 $(HOME)".into()],
        scratch: &[],
        memory_bytes: 256 << 20,
        processes: 16,
    };
    (engine, spec)
}
