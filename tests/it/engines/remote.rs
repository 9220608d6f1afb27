//! Podman, and Docker over TLS, SSH and contexts: `eval "$(scripts/engines)"`.

use std::{
    cell::RefCell,
    fs,
    sync::{Arc, RwLock},
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::json;

use super::{
    conformance::conformance,
    site::{Site, shell, variable},
};
use crate::support::{
    project::{Run, wait_until},
    provider::{Provider, Reply},
};

/// One of the paths that `scripts/lib/remote.sh` lists.
fn remote(path: &str) -> String {
    format!("{}/{path}", variable("CLAWLAB_TEST_REMOTE"))
}

fn remote_text(path: &str) -> String {
    fs::read_to_string(remote(path)).unwrap().trim().to_owned()
}

fn tls() -> Site {
    let variables = [
        ("DOCKER_HOST", remote_text("tls/host")),
        ("DOCKER_TLS_VERIFY", "1".into()),
        ("DOCKER_CERT_PATH", remote("tls/client")),
    ];
    Site::new("docker", variables)
}

/// The same listener, with the certificates that `docker context create` stored.
fn context() -> Site {
    Site::new("docker", [("DOCKER_CONFIG", remote("tls/config"))])
}

fn over_ssh(engine: &'static str, name: &'static str, socket: &str) -> Site {
    let variables = [
        (name, remote_text("ssh/host") + socket),
        ("PATH", remote("ssh/bin:") + &variable("PATH")),
        // What a killed clawlab leaves of its connections goes with the listeners.
        ("XDG_STATE_HOME", remote("ssh/state")),
        ("TMPDIR", remote("ssh")),
    ];
    Site::new(engine, variables)
}

fn ssh() -> Site {
    over_ssh("docker", "DOCKER_HOST", "")
}

fn ssh_to_socket() -> Site {
    over_ssh("docker", "DOCKER_HOST", &remote_text("socket"))
}

fn ssh_to_podman() -> Site {
    let socket = variable("CONTAINER_HOST").replace("unix://", "");
    over_ssh("podman", "CONTAINER_HOST", &socket)
}

conformance!(
    by_tls,
    #[ignore = "scripts/test --engines"]
    tls()
);
conformance!(
    by_context,
    #[ignore = "scripts/test --engines"]
    context()
);
conformance!(
    by_ssh,
    #[ignore = "scripts/test --engines"]
    ssh()
);
conformance!(
    by_ssh_to_podman,
    #[ignore = "scripts/test --engines"]
    ssh_to_podman()
);

/// Starts `count` containers that all live at once, and kills clawlab.
fn crowd(site: Site, count: usize) {
    let gate = Arc::new(RwLock::new(()));
    let (theirs, closed) = (gate.clone(), gate.write().unwrap());
    let provider = Provider::start(move |request| {
        if !request.tool_results().is_empty() {
            drop(theirs.read());
        }
        shell("echo alive")
    });
    let cases = Vec::from_iter((0..count).map(|number| format!("c{number}")));
    let project = site.shells(&provider, &Vec::from_iter(cases.iter().map(String::as_str)));
    let clawlab = RefCell::new(site.start(&project, &format!("run --jobs {count}")));
    let has_ended = || clawlab.borrow_mut().try_wait().unwrap().is_some();
    wait_until(|| provider.count() == 2 * count || has_ended());

    let mut clawlab = clawlab.into_inner();
    let process = clawlab.id();
    let containers = site.containers(process, true);
    let log =
        |id: &String| site.docker_cli(&["inspect", "-f", "{{.HostConfig.LogConfig.Type}}", id]);
    let log = containers.first().map(log);
    clawlab.kill().unwrap();
    drop(closed);
    let run = Run::from(clawlab.wait_with_output().unwrap());
    assert_eq!(containers.len(), count, "{run:#?}");
    assert_eq!(log.unwrap().trim(), "none");
    let results = provider
        .requests()
        .into_iter()
        .flat_map(|it| it.tool_results());
    assert_eq!(
        results.filter(|it| it.contains(r#""alive\n""#)).count(),
        count
    );
    wait_until(|| site.containers(process, false).is_empty());
}

/// An sshd allows ten sessions on a connection, and ten connections that are not yet logged in.
#[test]
#[ignore = "scripts/test --engines"]
fn many_containers_keep_no_log_and_are_removed_by_the_engine_after_a_kill() {
    crowd(Site::podman(), 3);
    crowd(tls(), 3);
    crowd(ssh(), 16);
    crowd(ssh_to_socket(), 16);
}

#[test]
#[ignore = "scripts/test --engines"]
fn an_engine_that_cannot_be_trusted_or_entered_is_named_with_the_fix() {
    let provider = Provider::saying("unused");
    let refusal = |site: Site, name: &str, value: &str| {
        let mut project = site.shells(&provider, &[]);
        project.set(name, value);
        let command = format!("clean --containers --engine {}", site.engine);
        project.run(&command).exits(3)
    };
    let folder = tempfile::tempdir().unwrap();
    let (folder, listener) = (folder.path(), remote_text("tls/host"));
    let keys = |folder: &str| {
        refusal(tls(), "DOCKER_CERT_PATH", folder)
            .says(&format!("{listener} with TLS, from DOCKER_HOST"))
            .says(&format!("{folder} holds its ca.pem"))
    };
    keys(&remote("tls/stranger")).says("invalid peer certificate");
    keys(folder.to_str().unwrap()).says("Cannot open/read certificate");
    fs::copy(remote("tls/client/ca.pem"), folder.join("ca.pem")).unwrap();
    keys(folder.to_str().unwrap());
    refusal(tls(), "DOCKER_TLS_VERIFY", "").says("set DOCKER_TLS_VERIFY=1");
    refusal(context(), "DOCKER_CONTEXT", "gone").says("`gone`");

    // The test's known_hosts has the server's address, and not its name.
    let known = fs::read(remote("ssh/known_hosts")).unwrap();
    let unknown = remote_text("ssh/host").replace("127.0.0.1", "localhost");
    for host in [unknown.clone(), format!("{unknown}/engine.sock")] {
        refusal(ssh(), "DOCKER_HOST", &host)
            .says("Host key verification failed")
            .says(&format!("make `ssh {unknown} "));
    }
    assert_eq!(fs::read(remote("ssh/known_hosts")).unwrap(), known);

    // Docker answers here, and is not taken instead.
    let absent = format!("{}/absent.sock", folder.display());
    let mut project = tls().shells(&provider, &[]);
    project.set("CONTAINER_HOST", &format!("unix://{absent}"));
    let run = project.run("clean --containers --engine podman");
    run.exits(3).says(&absent).says("start podman.socket");
    let far = remote_text("ssh/host") + &absent;
    refusal(ssh_to_podman(), "CONTAINER_HOST", &far).says(&format!("test -w {absent}"));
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
    let mut project = tls().shells(&provider, &["a"]);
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
