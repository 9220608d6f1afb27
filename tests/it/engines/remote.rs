//! Podman, and Docker over TLS, SSH and contexts: `eval "$(scripts/engines)"`.

use std::{
    fs,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{
    conformance::conformance,
    site::{IMAGE, Site, variable},
};
use crate::support::{
    project::{Project, Run, wait_until},
    provider::{Provider, Reply},
};

conformance!(
    tls,
    #[ignore = "scripts/test --engines"]
    Site::new("docker", Way::Tls.variables())
);
conformance!(
    ssh,
    #[ignore = "scripts/test --engines"]
    Site::new("docker", Way::Ssh.variables())
);

/// One of the paths that `scripts/lib/remote.sh` lists.
fn remote(path: &str) -> String {
    format!("{}/{path}", variable("CLAWLAB_TEST_REMOTE"))
}

fn remote_text(path: &str) -> String {
    fs::read_to_string(remote(path)).unwrap().trim().to_owned()
}

/// A way to an engine.
#[derive(Clone, Copy)]
enum Way {
    Podman,
    PodmanOverSsh,
    Tls,
    Context,
    Ssh,
    SshToSocket,
}

impl Way {
    fn engine(self) -> &'static str {
        match self {
            Self::Podman | Self::PodmanOverSsh => "podman",
            _ => "docker",
        }
    }

    /// The same engine on its own socket, to see what it really holds.
    fn direct(self) -> String {
        match self.engine() {
            "podman" => variable("CONTAINER_HOST"),
            _ => format!("unix://{}", remote_text("socket")),
        }
    }

    fn variables(self) -> Vec<(&'static str, String)> {
        let over_ssh = |name, socket: &str| {
            vec![
                (name, remote_text("ssh/host") + socket),
                ("PATH", remote("ssh/bin:") + &variable("PATH")),
                // Where the client keeps the sockets of its shared connections.
                ("XDG_STATE_HOME", remote("ssh/state")),
            ]
        };
        let socket = || self.direct().replace("unix://", "");
        match self {
            Self::Podman => vec![("CONTAINER_HOST", self.direct())],
            Self::PodmanOverSsh => over_ssh("CONTAINER_HOST", &socket()),
            Self::Tls => vec![
                ("DOCKER_HOST", remote_text("tls/host")),
                ("DOCKER_TLS_VERIFY", "1".into()),
                ("DOCKER_CERT_PATH", remote("tls/client")),
            ],
            Self::Context => vec![
                ("DOCKER_HOST", String::new()),
                ("DOCKER_CONFIG", remote("tls/config")),
            ],
            Self::Ssh => over_ssh("DOCKER_HOST", ""),
            Self::SshToSocket => over_ssh("DOCKER_HOST", &socket()),
        }
    }

    fn project(self, provider: &Provider) -> Project {
        let mut project = Project::probes(provider, &[]);
        for (name, value) in self.variables() {
            project.set(name, &value);
        }
        project
    }

    fn docker(self, arguments: &[&str]) -> String {
        let mut docker = Command::new("docker");
        docker.args(["--host", &self.direct()]).args(arguments);
        Run::from(docker.output().unwrap()).exits(0).stdout
    }

    fn containers_of(self, process: u32) -> Vec<String> {
        let owner = format!("label=dev.clawlab.owner={process}");
        let ids = self.docker(&["ps", "--all", "--quiet", "--filter", &owner]);
        ids.lines().map(str::to_owned).collect()
    }
}

fn write_shell_cases(project: &Project, count: usize) {
    for number in 0..count {
        project.case(
            &format!("c{number}"),
            "runner: {type: llm_probe}
input: {messages: [{role: user, content: Go}], context: {llm_probe: {tools: [exec_shell]}}}",
        );
    }
}

/// What a container can tell of the promises of `engine/docker/container.rs`.
const SURVEY: &str = r#"
id -u; hostname; ls /sys/class/net
grep -E 'CapBnd|NoNewPrivs' /proc/self/status | cut -f2
stat -c '%u:%g' /work /tmp /home/node; df -BM --output=size /work /tmp /home/node | sed '1d; s/M//'
cd /sys/fs/cgroup; cat memory.max memory/memory.limit_in_bytes pids.max pids/pids.max 2>/dev/null
for folder in $(cut -d' ' -f2 /proc/mounts) /var/tmp /run/lock; do
  [ -d $folder ] && [ -w $folder ] && echo $folder
done | sort -u
cp /bin/true /tmp/program && /tmp/program && ls -A /home/node && echo ran"#;
const SURVEYED: &str = "1000 openclaw lo 0000000000000000 1 1000:1000 1000:1000 1000:1000 \
    1280 768 512 5368709120 512 /dev/mqueue /dev/shm /home/node /tmp /work ran";

/// Starts `count` containers that all live at once, surveys them, and kills clawlab.
fn keeps_its_promises(way: Way, count: usize) {
    let killed = Arc::new(AtomicBool::new(false));
    let is_killed = killed.clone();
    let provider = Provider::start(move |request| {
        if !request.tool_results().is_empty() {
            while !is_killed.load(Ordering::SeqCst) {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
        }
        Reply::tool("exec_shell", json!({"command": SURVEY}))
    });
    let project = way.project(&provider);
    write_shell_cases(&project, count);
    let engine = way.engine();
    let flags = format!("--engine {engine} --image {IMAGE} --network none --jobs {count}");
    let clawlab = std::cell::RefCell::new(project.start(&format!("run {flags}")));
    let has_ended = || clawlab.borrow_mut().try_wait().unwrap().is_some();
    wait_until(|| provider.count() == 2 * count || has_ended());

    let mut clawlab = clawlab.into_inner();
    let process = clawlab.id();
    let containers = way.containers_of(process);
    let log = |id: &String| way.docker(&["inspect", "-f", "{{.HostConfig.LogConfig.Type}}", id]);
    let log = containers.first().map(log);
    clawlab.kill().unwrap();
    killed.store(true, Ordering::SeqCst);
    let run = Run::from(clawlab.wait_with_output().unwrap());
    assert_eq!(containers.len(), count, "{run:#?}");
    assert_eq!(log.unwrap().trim(), "none");
    for result in provider.requests().iter().flat_map(|it| it.tool_results()) {
        let result: Value = serde_json::from_str(&result).unwrap();
        let words = result["output"]["stdout"].as_str().unwrap();
        assert_eq!(Vec::from_iter(words.split_whitespace()).join(" "), SURVEYED);
    }
    wait_until(|| way.containers_of(process).is_empty());
}

#[test]
#[ignore = "scripts/test --engines"]
fn podman_keeps_every_promise() {
    keeps_its_promises(Way::Podman, 2);
    keeps_its_promises(Way::PodmanOverSsh, 2);
}

#[test]
#[ignore = "scripts/test --engines"]
fn tls_keeps_every_promise() {
    keeps_its_promises(Way::Tls, 2);
    keeps_its_promises(Way::Context, 1);
}

/// An sshd allows ten sessions on a connection, and ten connections that are not yet logged in.
#[test]
#[ignore = "scripts/test --engines"]
fn ssh_keeps_every_promise_for_more_containers_than_sshd_allows_sessions() {
    keeps_its_promises(Way::Ssh, 16);
    keeps_its_promises(Way::SshToSocket, 16);
}

#[test]
#[ignore = "scripts/test --engines"]
fn an_engine_that_cannot_be_trusted_or_entered_is_named_with_the_fix() {
    let provider = Provider::saying("unused");
    let refusal = |way: Way, name: &str, value: &str| {
        let mut project = way.project(&provider);
        project.set(name, value);
        let command = format!("clean --containers --engine {}", way.engine());
        project.run(&command).exits(3)
    };
    let folder = tempfile::tempdir().unwrap();
    let (folder, tls) = (folder.path(), remote_text("tls/host"));
    let keys = |folder: &str| {
        refusal(Way::Tls, "DOCKER_CERT_PATH", folder)
            .says(&format!("{tls} with TLS, from DOCKER_HOST"))
            .says(&format!("{folder} holds its ca.pem"))
    };
    keys(&remote("tls/stranger")).says("invalid peer certificate");
    keys(folder.to_str().unwrap()).says("Cannot open/read certificate");
    fs::copy(remote("tls/client/ca.pem"), folder.join("ca.pem")).unwrap();
    keys(folder.to_str().unwrap());
    refusal(Way::Tls, "DOCKER_TLS_VERIFY", "").says("set DOCKER_TLS_VERIFY=1");
    refusal(Way::Context, "DOCKER_CONTEXT", "gone").says("`gone`");

    // The test's known_hosts has the server's address, and not its name.
    let known = fs::read(remote("ssh/known_hosts")).unwrap();
    let unknown = remote_text("ssh/host").replace("127.0.0.1", "localhost");
    for host in [unknown.clone(), format!("{unknown}/engine.sock")] {
        refusal(Way::Ssh, "DOCKER_HOST", &host)
            .says("Host key verification failed")
            .says(&format!("make `ssh {unknown} "));
    }
    assert_eq!(fs::read(remote("ssh/known_hosts")).unwrap(), known);

    // Docker answers here, and is not taken instead.
    let absent = format!("{}/absent.sock", folder.display());
    let mut project = Way::Tls.project(&provider);
    project.set("CONTAINER_HOST", &format!("unix://{absent}"));
    let run = project.run("clean --containers --engine podman");
    run.exits(3).says(&absent).says("start podman.socket");
    let far = remote_text("ssh/host") + &absent;
    refusal(Way::PodmanOverSsh, "CONTAINER_HOST", &far).says(&format!("test -w {absent}"));
}

#[test]
#[ignore = "scripts/test --engines"]
fn a_pull_brings_the_login_of_its_own_registry() {
    // Docker speaks plain HTTP to a registry on loopback.
    let registry = Provider::start(|request| match request.headers.get("authorization") {
        None => Reply::status(401, "log in").header("www-authenticate", "Basic realm=\"test\""),
        Some(_) => Reply::status(404, "no such image"),
    });
    let host = registry.url().replace("http://", "").replace("/v1", "");
    let provider = Provider::saying("unused");
    let mut project = Way::Tls.project(&provider);
    write_shell_cases(&project, 1);
    project.set("DOCKER_CONFIG", project.path("").to_str().unwrap());
    let login = BASE64_STANDARD.encode("me:pass word");
    let pull = |stored_for: &str| {
        let config = json!({"auths": {stored_for: {"auth": login}}});
        project.write("config.json", config.to_string());
        let run = project.campaign(&format!("run --network none --image {host}/private"));
        let requests = registry.requests().into_iter();
        let sent = requests.filter_map(|it| it.headers.get("authorization").cloned());
        (run.exits(3), Vec::from_iter(sent))
    };
    let (run, sent) = pull("127.0.0.1:1");
    run.says("no login is stored for its registry");
    assert!(sent.is_empty());
    let (run, sent) = pull(&host);
    assert_eq!(sent[0], format!("Basic {login}"));
    assert!(!run.stderr.contains(&login) && !run.stderr.contains("no login"));
}
