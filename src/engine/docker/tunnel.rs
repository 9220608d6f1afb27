//! Brings a socket on another host to this one, through the user's `ssh`. One connection then
//! carries every container, and that host needs no `docker` command.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    process::Stdio,
};

use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::{Child, Command},
};

const OPTIONS: [&str; 5] = [
    "BatchMode=yes",
    "ControlPath=none",
    "ExitOnForwardFailure=yes",
    "RequestTTY=no",
    "ServerAliveInterval=15",
];

/// Dropping it ends the connection.
pub struct Tunnel {
    folder: TempDir,
    _ssh: Child,
}

impl Tunnel {
    pub async fn open(login: &str, socket: &str, key: Option<&str>) -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?;
        let log = folder.path().join("log");
        let mut ssh = Command::new("ssh")
            .args(OPTIONS.into_iter().flat_map(|option| ["-o", option]))
            .args(key.into_iter().flat_map(|key| ["-i", key]))
            .args(["-L", &format!("{}:{socket}", near_end(&folder))])
            // `cat` ends with its input, and so with clawlab, however that ends.
            .args(["--", login, "cat"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(&log)?)
            // After Ctrl-C the containers still have to be removed.
            .process_group(0)
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot run ssh: {error}")))?;
        let (input, output) = (ssh.stdin.as_mut(), ssh.stdout.as_mut());
        let (input, output) = input.zip(output).expect("both are piped");
        // `ssh` listens before it runs the command, so an echo means that the socket is there.
        if input.write_all(b"\n").await.is_err() || output.read_u8().await.is_err() {
            ssh.wait().await?;
            let said = fs::read(log)?;
            return Err(io::Error::other(String::from_utf8_lossy(&said).trim()));
        }
        Ok(Self { folder, _ssh: ssh })
    }

    pub fn socket(&self) -> String {
        near_end(&self.folder)
    }
}

fn near_end(folder: &TempDir) -> String {
    folder.path().join("socket").display().to_string()
}
