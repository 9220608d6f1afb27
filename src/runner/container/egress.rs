//! `network: public`. A container never has a route out: the host opens its connections for it,
//! and only to public addresses.

use std::{io, net::SocketAddr, time::Duration};

use tokio::{
    io::{AsyncWriteExt, DuplexStream, copy_bidirectional},
    net::{TcpStream, lookup_host},
};

use super::addresses::may_reach;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// The addresses are checked after the look-up and used as they are, so a name cannot be
/// pointed elsewhere in between.
async fn public_addresses(target: &str) -> io::Result<Vec<SocketAddr>> {
    let allowed = |address: &SocketAddr| may_reach(address.ip());
    Ok(lookup_host(target).await?.filter(allowed).collect())
}

/// Joins `stream` to `target`, a `host:port`. A refusal closes the stream.
pub async fn connect(target: String, mut stream: DuplexStream) -> io::Result<()> {
    let addresses = public_addresses(&target).await?;
    let mut remote =
        tokio::time::timeout(CONNECT_TIMEOUT, TcpStream::connect(&*addresses)).await??;
    copy_bidirectional(&mut stream, &mut remote).await.map(drop)
}

/// Writes the public addresses of `host`, one a line.
pub async fn resolve(host: String, mut stream: DuplexStream) -> io::Result<()> {
    for address in public_addresses(&format!("{host}:0")).await? {
        stream
            .write_all(format!("{}\n", address.ip()).as_bytes())
            .await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use tokio::{io::AsyncReadExt, net::TcpListener};

    use super::*;

    #[tokio::test]
    async fn a_server_on_the_host_is_out_of_reach() {
        let server = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (mut ours, theirs) = tokio::io::duplex(64);
        let target = format!("localhost:{}", server.local_addr().unwrap().port());
        assert!(connect(target, theirs).await.is_err());
        assert_eq!(ours.read(&mut [0]).await.unwrap(), 0);
        assert!(server.into_std().unwrap().accept().is_err());
    }
}
