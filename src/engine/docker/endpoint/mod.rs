//! Which engine the user means, by the rules of the `docker` and `podman` commands. There is always
//! exactly one answer: settings that cannot be followed are an error, never a reason to try another.

use std::{
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use reqwest::Url;
use serde_json::Value;

use crate::{config::Env, digest::Digest, engine::EngineError, files::read_text};

const DOCKER_SOCKET: &str = "/var/run/docker.sock";
const DEFAULT_CONTEXT: &str = "default";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brand {
    Docker,
    Podman,
}

#[derive(Debug, PartialEq)]
pub struct Endpoint {
    pub brand: Brand,
    pub route: Route,
    /// The setting that chose it, for messages.
    pub source: String,
}

#[derive(Debug, PartialEq)]
pub enum Route {
    Socket(String),
    /// `host:port`, without encryption.
    Tcp(String),
    Tls {
        address: String,
        /// Holds `ca.pem`, and `cert.pem` and `key.pem` if the engine asks for them.
        folder: PathBuf,
    },
    /// To whichever engine `docker` means for that user on that host.
    Ssh(String),
    /// To a socket on another host.
    Tunnel {
        login: String,
        socket: String,
        key: Option<String>,
    },
}

impl Endpoint {
    pub fn find(brand: Brand, env: &Env) -> Result<Self, EngineError> {
        match brand {
            Brand::Docker => docker(env),
            Brand::Podman => podman(env, user()),
        }
    }

    /// `tls` is the folder of certificates, if TCP is to be encrypted.
    fn at(
        brand: Brand,
        host: &str,
        tls: Option<PathBuf>,
        source: String,
    ) -> Result<Self, EngineError> {
        const FORMS: &str =
            "write unix:///PATH, tcp://HOST:PORT or ssh://USER@HOST[:PORT][/SOCKET]";
        let route = Route::parse(host, tls).map_err(|cause| unusable(&source, cause, FORMS))?;
        if brand == Brand::Podman && matches!(route, Route::Ssh(_)) {
            let fix = "end it with the path that `podman system connection list` shows";
            return Err(unusable(&source, "it names no socket on that host", fix));
        }
        Ok(Self {
            brand,
            route,
            source,
        })
    }
}

impl Route {
    /// The errors never repeat `host`, which may hold a password.
    fn parse(host: &str, tls: Option<PathBuf>) -> Result<Self, String> {
        let (scheme, rest) = host.split_once("://").unwrap_or(("tcp", host));
        match (scheme, rest) {
            ("unix", "") => return Ok(Self::Socket(DOCKER_SOCKET.into())),
            ("unix", path) => return Ok(Self::Socket(path.into())),
            ("tcp" | "ssh", _) => {}
            _ => return Err(format!("`{scheme}://` is not supported")),
        }
        let unnamed = scheme == "tcp" && (rest.is_empty() || rest.starts_with(':'));
        let local = if unnamed { "localhost" } else { "" };
        let url = Url::parse(&format!("{scheme}://{local}{rest}"))
            .map_err(|error| format!("it is no address ({error})"))?;
        // `ssh` would take such a name for an option.
        let name = url.host_str().filter(|name| !name.starts_with('-'));
        let name = name.ok_or("it names no host")?;
        if url.password().is_some() {
            return Err("it holds a password, which no engine takes".into());
        }
        let path = Some(url.path()).filter(|path| !matches!(*path, "" | "/"));
        let login = format!("ssh://{}", url.authority());
        let address = |port| format!("{name}:{}", url.port().unwrap_or(port));
        match (scheme, path, tls) {
            ("ssh", None, _) => Ok(Self::Ssh(login)),
            ("ssh", Some(socket), _) => Ok(Self::Tunnel {
                login,
                socket: socket.into(),
                key: None,
            }),
            (_, Some(_), _) => Err("a path after a TCP address is not supported".into()),
            (_, None, None) => Ok(Self::Tcp(address(2375))),
            (_, None, Some(folder)) => Ok(Self::Tls {
                address: address(2376),
                folder,
            }),
        }
    }
}

fn docker(env: &Env) -> Result<Endpoint, EngineError> {
    let home = || Path::new(env.get("HOME").unwrap_or("~")).join(".docker");
    let folder = env.get("DOCKER_CONFIG").map_or_else(home, PathBuf::from);
    let host = env.get("DOCKER_HOST");
    let context = match (env.get("DOCKER_CONTEXT"), host) {
        (Some(name), _) => Some(name.to_owned()),
        (None, Some(_)) => None,
        (None, None) => read_json(&folder.join("config.json"))?
            .and_then(|config| Some(config["currentContext"].as_str()?.to_owned())),
    };
    if let Some(name) = context.filter(|name| !name.is_empty() && name != DEFAULT_CONTEXT) {
        if host.is_some() {
            // Docker's manual has this order, but its command the other.
            tracing::warn!(
                "DOCKER_CONTEXT and DOCKER_HOST are both set, and clawlab uses the context `{name}`; unset one, so that `docker` agrees"
            );
        }
        return from_context(&folder, &name);
    }
    // Any value turns these on, even `0`.
    let tls = env.get("DOCKER_TLS_VERIFY").or(env.get("DOCKER_TLS"));
    let tls = tls.map(|_| env.get("DOCKER_CERT_PATH").map_or(folder, PathBuf::from));
    let (host, source) = match (host, &tls) {
        (Some(host), _) => (host, "DOCKER_HOST"),
        (None, Some(_)) => ("tcp://", "Docker's default with TLS"),
        (None, None) => ("unix://", "Docker's default"),
    };
    Endpoint::at(Brand::Docker, host, tls, source.into())
}

/// A context has its own certificates, and the variables for TLS do not apply to it.
fn from_context(folder: &Path, name: &str) -> Result<Endpoint, EngineError> {
    let (source, id) = (format!("the Docker context `{name}`"), Digest::of(name));
    let meta = read_json(&folder.join(format!("contexts/meta/{id}/meta.json")))?;
    let settings = &meta.unwrap_or_default()["Endpoints"]["docker"];
    let Some(host) = settings["Host"].as_str() else {
        let cause = format!("{} has no such context", folder.display());
        return Err(unusable(
            &source,
            cause,
            "name one that `docker context ls` lists",
        ));
    };
    let tls = folder.join(format!("contexts/tls/{id}/docker"));
    // A folder that cannot be looked at must not turn into plain TCP.
    let encrypted = settings["SkipTLSVerify"] == true || tls.try_exists().unwrap_or(true);
    Endpoint::at(Brand::Docker, host, encrypted.then_some(tls), source)
}

/// The id of this process's user, on a system that has `/proc`.
pub fn user() -> Option<u32> {
    Some(fs::metadata("/proc/self").ok()?.uid())
}

fn podman(env: &Env, user: Option<u32>) -> Result<Endpoint, EngineError> {
    const NAME_IT: &str = "set CONTAINER_HOST instead, to the URI that `podman system connection list` shows, and CONTAINER_SSHKEY to its identity";
    if env.get("CONTAINER_CONNECTION").is_some() {
        let cause = "clawlab does not read Podman's named connections";
        return Err(unusable("CONTAINER_CONNECTION", cause, NAME_IT));
    }
    let socket = |folder: &str| format!("unix://{folder}/podman/podman.sock");
    let (host, source) = match (env.get("CONTAINER_HOST"), user) {
        (Some(host), _) => (host.to_owned(), "CONTAINER_HOST"),
        (None, Some(0)) => (socket("/run"), "Podman's default for root"),
        (None, Some(user)) => {
            let own = format!("/run/user/{user}");
            let folder = env.get("XDG_RUNTIME_DIR").unwrap_or(&own);
            (socket(folder), "rootless Podman's default")
        }
        (None, None) => {
            let cause = "on this system Podman runs in a virtual machine";
            return Err(unusable("Podman's default", cause, NAME_IT));
        }
    };
    let mut endpoint = Endpoint::at(Brand::Podman, &host, None, source.into())?;
    if let Route::Tunnel { key, .. } = &mut endpoint.route {
        *key = env.get("CONTAINER_SSHKEY").map(str::to_owned);
    }
    Ok(endpoint)
}

/// `None` if there is no such file, or it is empty.
fn read_json(path: &Path) -> Result<Option<Value>, EngineError> {
    let parse = |text: String| match text.trim() {
        "" => Ok(None),
        text => Ok(Some(serde_json::from_str(text)?)),
    };
    match read_text(path).and_then(parse) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map_err(|error| {
            let fix = "repair the file, or name the engine in DOCKER_HOST";
            unusable(&path.display().to_string(), error.to_string(), fix)
        }),
    }
}

fn unusable(source: &str, cause: impl Into<String>, fix: &str) -> EngineError {
    EngineError::Unreachable {
        tried: format!("the address in {source}"),
        cause: cause.into(),
        fix: fix.into(),
    }
}

#[cfg(test)]
mod tests;
