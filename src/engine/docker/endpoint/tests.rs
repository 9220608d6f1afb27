//! These only read settings, and connect to nothing.

use super::*;
use crate::files::write_atomic;

/// `settings` are `NAME=value`, apart by spaces.
fn env(settings: &str) -> Env {
    Env::from_pairs(settings.split(' ').filter_map(|it| it.split_once('=')))
}

fn route(settings: &str) -> Route {
    docker(&env(&format!("HOME=/nobody {settings}")))
        .unwrap()
        .route
}

fn socket(path: &str) -> Route {
    Route::Socket(path.into())
}

fn tls(address: &str, folder: impl Into<PathBuf>) -> Route {
    Route::Tls {
        address: address.into(),
        folder: folder.into(),
    }
}

#[test]
fn docker_host_and_the_variables_for_tls_mean_what_they_do_to_docker() {
    let tcp = |address: &str| Route::Tcp(address.into());
    let table = [
        ("", socket(DOCKER_SOCKET)),
        ("DOCKER_HOST=", socket(DOCKER_SOCKET)),
        ("DOCKER_HOST=unix:///s DOCKER_TLS_VERIFY=1", socket("/s")),
        ("DOCKER_HOST=tcp://h", tcp("h:2375")),
        ("DOCKER_HOST=h:1", tcp("h:1")),
        ("DOCKER_HOST=tcp://:1/", tcp("localhost:1")),
        ("DOCKER_HOST=tcp://[::1]:1", tcp("[::1]:1")),
        ("DOCKER_HOST=h:1 DOCKER_TLS_VERIFY=", tcp("h:1")),
        ("DOCKER_HOST=h:1 DOCKER_CERT_PATH=/c", tcp("h:1")),
        (
            "DOCKER_HOST=h DOCKER_TLS_VERIFY=0",
            tls("h:2376", "/nobody/.docker"),
        ),
        (
            "DOCKER_HOST=h:1 DOCKER_TLS=1 DOCKER_CONFIG=/d",
            tls("h:1", "/d"),
        ),
        (
            "DOCKER_TLS_VERIFY=1 DOCKER_CONFIG=/d DOCKER_CERT_PATH=/c",
            tls("localhost:2376", "/c"),
        ),
        (
            "DOCKER_HOST=ssh://me@h:1/ DOCKER_TLS_VERIFY=1",
            Route::Ssh("ssh://me@h:1".into()),
        ),
    ];
    for (settings, expected) in table {
        assert_eq!(route(settings), expected, "{settings}");
    }
}

#[test]
fn an_address_that_cannot_be_followed_is_refused_without_its_password() {
    for host in [
        "https://h",
        "npipe:////./pipe/docker",
        "/run/docker.sock",
        "tcp://h:port",
        "tcp://h:1/prefix",
        "ssh://",
        "ssh://-oOption",
        "ssh://me:hunter2@h",
        "ssh://me:hunter2@h:port",
    ] {
        let error = docker(&env(&format!("DOCKER_HOST={host}"))).unwrap_err();
        let error = error.to_string();
        assert!(
            error.contains("DOCKER_HOST") && !error.contains("hunter2"),
            "{error}"
        );
    }
}

#[test]
fn a_context_is_chosen_in_the_order_of_dockers_manual_and_brings_its_own_tls() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| write_atomic(&folder.path().join(path), text).unwrap();
    let contexts = [("plain", false), ("keyed", false), ("unchecked", true)];
    for (name, skip) in contexts {
        let docker = serde_json::json!({"Host": format!("tcp://{name}:1"), "SkipTLSVerify": skip});
        let meta = format!(r#"{{"Name": "{name}", "Endpoints": {{"docker": {docker}}}}}"#);
        write(
            &format!("contexts/meta/{}/meta.json", Digest::of(name)),
            &meta,
        );
    }
    let keys = |name| format!("contexts/tls/{}/docker", Digest::of(name));
    write(&format!("{}/ca.pem", keys("keyed")), "");
    write("config.json", "\u{feff}{\"currentContext\": \"keyed\"}\r\n");
    let with = |settings| format!("DOCKER_CONFIG={} {settings}", folder.path().display());
    let encrypted = |name| tls(&format!("{name}:1"), folder.path().join(keys(name)));

    let plain = || Route::Tcp("plain:1".into());
    let table = [
        ("", encrypted("keyed")),
        ("DOCKER_CERT_PATH=/c", encrypted("keyed")),
        ("DOCKER_CONTEXT=unchecked", encrypted("unchecked")),
        ("DOCKER_CONTEXT=plain DOCKER_TLS_VERIFY=1", plain()),
        ("DOCKER_CONTEXT=plain DOCKER_HOST=unix:///s", plain()),
        ("DOCKER_HOST=unix:///s", socket("/s")),
        ("DOCKER_CONTEXT=default DOCKER_HOST=unix:///s", socket("/s")),
        ("DOCKER_CONTEXT=default", socket(DOCKER_SOCKET)),
    ];
    for (settings, expected) in table {
        assert_eq!(route(&with(settings)), expected, "{settings}");
    }

    let error = |settings| docker(&env(&with(settings))).unwrap_err().to_string();
    assert!(error("DOCKER_CONTEXT=gone").contains("has no such context"));
    write("config.json", "{\"currentContext\": ");
    assert!(error("").contains("config.json"));
}

#[test]
fn podman_is_the_users_own_and_never_dockers() {
    let found = |settings: &str, user| podman(&env(settings), user).map(|it| it.route);
    let table = [
        ("XDG_RUNTIME_DIR=/x", 0, "/run/podman/podman.sock"),
        ("XDG_RUNTIME_DIR=/x", 7, "/x/podman/podman.sock"),
        ("DOCKER_HOST=unix:///d", 7, "/run/user/7/podman/podman.sock"),
        ("CONTAINER_HOST=unix:///p DOCKER_HOST=unix:///d", 0, "/p"),
    ];
    for (settings, user, path) in table {
        assert_eq!(found(settings, Some(user)).unwrap(), socket(path));
    }
    assert_eq!(
        found("CONTAINER_HOST=ssh://me@h:1/p CONTAINER_SSHKEY=k", None).unwrap(),
        Route::Tunnel {
            login: "ssh://me@h:1".into(),
            socket: "/p".into(),
            key: Some("k".into()),
        }
    );
    assert!(found("", None).is_err());
    assert!(found("CONTAINER_HOST=ssh://me@h", Some(0)).is_err());
    assert!(found("CONTAINER_CONNECTION=far", Some(0)).is_err());
}
