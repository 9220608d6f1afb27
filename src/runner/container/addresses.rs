//! The addresses that `network: public` lets an agent reach.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, UdpSocket},
};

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
    match address {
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

/// What this machine's network stack says of an address.
#[derive(Clone, Copy, Debug)]
enum Place {
    /// It is one of this machine's own, or that could not be ruled out.
    Here,
    /// This machine would reach it from `source`.
    Elsewhere { source: IpAddr },
}

impl Place {
    /// Sends nothing: binding and connecting a UDP socket only consult the kernel's tables.
    fn of(address: IpAddr) -> Self {
        let any = match address {
            IpAddr::V4(_) => IpAddr::from(Ipv4Addr::UNSPECIFIED),
            IpAddr::V6(_) => IpAddr::from(Ipv6Addr::UNSPECIFIED),
        };
        let source = || {
            let socket = UdpSocket::bind((any, 0))?;
            socket.connect((address, 9))?;
            socket.local_addr()
        };
        // Only an address of this machine can be bound.
        match UdpSocket::bind((address, 0)).map_err(|error| error.kind()) {
            Err(io::ErrorKind::AddrNotAvailable) => {
                source().map_or(Self::Here, |from| Self::Elsewhere { source: from.ip() })
            }
            _ => Self::Here,
        }
    }
}

pub fn may_reach(address: IpAddr) -> bool {
    is_allowed(address, Place::of)
}

/// `place` is asked only about a public address.
fn is_allowed(address: IpAddr, place: impl FnOnce(IpAddr) -> Place) -> bool {
    let address = address.to_canonical();
    is_public(address)
        && match (address, place(address)) {
            (_, Place::Here) => false,
            // With IPv6, the router and the printer at home have global addresses, in one /64.
            (
                IpAddr::V6(to),
                Place::Elsewhere {
                    source: IpAddr::V6(from),
                },
            ) => to.segments()[..4] != from.segments()[..4],
            _ => true,
        }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The rules on a host that has 11.0.0.1 and 2a00:1:2:3::1.
    fn allowed(address: impl Into<IpAddr>) -> bool {
        let own: [IpAddr; 2] = ["11.0.0.1", "2a00:1:2:3::1"].map(|it| it.parse().unwrap());
        is_allowed(address.into(), |address| match own.contains(&address) {
            true => Place::Here,
            false => Place::Elsewhere {
                source: own[usize::from(address.is_ipv6())],
            },
        })
    }

    #[test]
    fn only_globally_reachable_addresses_of_other_networks_are_allowed() {
        let edges = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 169.253.255.255 169.255.0.0 \
                     172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 223.255.255.255";
        for (kind, expected, addresses) in [
            (
                "public",
                true,
                "1.1.1.1 11.0.0.2 2606:4700::1 2001:4860::1 2a00:1:2:4::1",
            ),
            ("next to a private range", true, edges),
            ("public, IPv4-mapped", true, "::ffff:1.1.1.1"),
            (
                "loopback",
                false,
                "0.0.0.0 0.1.2.3 127.0.0.1 127.255.0.9 :: ::1",
            ),
            (
                "private",
                false,
                "10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 fd00::1 fec0::1",
            ),
            (
                "carrier-grade NAT",
                false,
                "100.64.0.0 100.100.100.200 100.127.255.255",
            ),
            ("link-local", false, "169.254.0.1 169.254.169.254 fe80::1"),
            ("Azure's own", false, "168.63.129.16"),
            (
                "IPv4-mapped",
                false,
                "::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:169.254.0.1",
            ),
            ("IPv4-compatible", false, "::10.0.0.1 ::ffff:0:10.0.0.1"),
            (
                "NAT64",
                false,
                "64:ff9b::10.0.0.1 64:ff9b::127.0.0.1 64:ff9b:1::1",
            ),
            ("6to4 and Teredo", false, "2002:a00:1:: 192.88.99.1 2001::1"),
            (
                "reserved",
                false,
                "192.0.0.8 192.0.2.1 198.19.0.1 240.0.0.1 2001:db8::1 3fff::1",
            ),
            ("multicast", false, "224.0.0.1 255.255.255.255 ff02::1"),
            (
                "the host's own",
                false,
                "11.0.0.1 ::ffff:11.0.0.1 2a00:1:2:3::1",
            ),
            ("the host's neighbour", false, "2a00:1:2:3:ffff::7"),
        ] {
            for address in addresses.split_whitespace() {
                let parsed: IpAddr = address.parse().unwrap();
                assert_eq!(allowed(parsed), expected, "{address} ({kind})");
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4096,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_wrapping_lets_a_refused_address_through(bits: u32) {
            let plain = Ipv4Addr::from_bits(bits);
            prop_assert_eq!(allowed(plain.to_ipv6_mapped()), allowed(plain));
            let local = plain.is_private() || plain.is_loopback() || plain.is_link_local();
            prop_assert!(!(local && allowed(plain)));
            let bits = u128::from(bits);
            for wrapped in [bits, 0x0064_ff9b << 96 | bits, 0x2002 << 112 | bits << 80] {
                prop_assert!(!allowed(Ipv6Addr::from_bits(wrapped)));
            }
        }
    }
}
