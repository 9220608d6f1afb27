//! `network: public`. A container never has a route out: the host opens its connections for it,
//! and only to public addresses.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    time::Duration,
};

use tokio::{
    io::{AsyncWriteExt, DuplexStream, copy_bidirectional},
    net::{TcpStream, lookup_host},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// The ranges of IANA's special-purpose registry that are not globally reachable, multicast, and
/// the one address outside them at which a cloud serves a machine its own secrets (Azure's).
const NOT_PUBLIC_V4: &[([u8; 4], u32)] = &[
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([168, 63, 129, 16], 32),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !NOT_PUBLIC_V4.iter().any(|&(start, bits)| {
            (address.to_bits() ^ Ipv4Addr::from(start).to_bits()).leading_zeros() >= bits
        }),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

/// Global unicast, less the ranges that wrap an IPv4 address or are kept for documentation.
fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        [0x2001, ..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, ..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

/// Only an address of this machine can be bound.
fn is_this_host(address: IpAddr) -> bool {
    UdpSocket::bind((address.to_canonical(), 0)).is_ok()
}

/// The addresses are checked after the look-up and used as they are, so a name cannot be
/// pointed elsewhere in between.
async fn public_addresses(target: &str) -> io::Result<Vec<SocketAddr>> {
    let allowed = |address: &SocketAddr| is_public(address.ip()) && !is_this_host(address.ip());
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

    #[test]
    fn only_globally_reachable_addresses_are_public() {
        let public = "1.1.1.1 9.255.255.255 11.0.0.0 100.128.0.0 172.32.0.0 223.255.255.255 \
                      2606:4700::1 2001:4860::1 ::ffff:1.1.1.1";
        let other = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.169.254 168.63.129.16 172.16.0.1 \
                     172.31.255.255 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 \
                     fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 2001:db8::1";
        for (addresses, expected) in [(public, true), (other, false)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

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
