//! What kind of place an address or a name is.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Public,
    Private,
    Loopback,
    /// A cloud's instance service, which hands out credentials to whoever asks.
    Metadata,
}

const METADATA_V4: [[u8; 4]; 8] = [
    [169, 254, 169, 254], // most clouds
    [169, 254, 170, 2],   // AWS ECS
    [169, 254, 170, 23],  // AWS EKS
    [169, 254, 0, 23],    // Tencent
    [169, 254, 42, 42],   // Scaleway
    [100, 100, 100, 200], // Alibaba
    [168, 63, 129, 16],   // Azure
    [192, 0, 0, 192],     // Oracle
];

const METADATA_V6: [[u16; 8]; 7] = [
    [0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254],      // AWS
    [0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x23],       // AWS EKS
    [0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254],       // Google
    [0xfd00, 0x42, 0, 0, 0, 0, 0, 0x42],        // Scaleway
    [0xfd00, 0xa9fe, 0xa9fe, 0, 0, 0, 0, 1],    // Akamai
    [0xfd00, 0xc1, 0, 0, 0, 0, 0xa9fe, 0xa9fe], // Oracle
    [0xfe80, 0, 0, 0, 0, 0, 0xa9fe, 0xa9fe],    // OpenStack
];

const METADATA_NAMES: [&str; 5] = [
    "metadata.google.internal",
    "metadata.goog",
    "metadata.tencentyun.com",
    "instance-data",
    "instance-data.ec2.internal",
];

/// The zone of a lower-case name without a final dot, where that needs no look-up.
pub fn zone_of_name(name: &str) -> Option<Zone> {
    if name == "localhost" || name.ends_with(".localhost") {
        Some(Zone::Loopback)
    } else {
        METADATA_NAMES.contains(&name).then_some(Zone::Metadata)
    }
}

pub fn zone_of(address: IpAddr) -> Zone {
    match address.to_canonical() {
        // Connecting to the unspecified address reaches this machine.
        address if address.is_loopback() || address.is_unspecified() => Zone::Loopback,
        IpAddr::V4(address) => zone_of_v4(address),
        IpAddr::V6(address) => zone_of_v6(address),
    }
}

fn zone_of_v4(address: Ipv4Addr) -> Zone {
    match address.octets() {
        octets if METADATA_V4.contains(&octets) => Zone::Metadata,
        // 198.18.0.0/15 is left public: VPN clients hand it out for every name.
        [0 | 10 | 127 | 224..=255, ..]
        | [100, 64..=127, ..]
        | [169, 254, ..]
        | [172, 16..=31, ..]
        | [192, 168, ..]
        | [192, 0, 0, _] => Zone::Private,
        _ => Zone::Public,
    }
}

fn zone_of_v6(address: Ipv6Addr) -> Zone {
    match address.segments() {
        segments if METADATA_V6.contains(&segments) => Zone::Metadata,
        // The forms that a gateway turns into IPv4: compatible, translated, NAT64 and 6to4.
        [0, 0, 0, 0, 0 | 0xffff, 0, high, low] | [0x64, 0xff9b, .., high, low] | [0x2002, high, low, ..] => {
            zone_of_v4((u32::from(high) << 16 | u32::from(low)).into())
        }
        [0xfc00..=0xffff, ..] => Zone::Private,
        _ => Zone::Public,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded;

    #[test]
    fn ranges_end_where_they_should() {
        let table = [
            (Zone::Loopback, "127.0.0.1 127.255.255.255 0.0.0.0 ::1 :: ::ffff:127.0.0.1"),
            (Zone::Metadata, "169.254.169.254 100.100.100.200 fd00:ec2::254 ::ffff:a9fe:a9fe 64:ff9b::a9fe:a9fe"),
            (Zone::Private, "10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255 192.168.0.1 169.254.0.1 0.1.2.3"),
            (
                Zone::Private,
                "100.64.0.0 100.127.255.255 224.0.0.1 255.255.255.255 fc00::1 fe80::1 ff02::1 2002:7f00:1::",
            ),
            (Zone::Public, "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 192.169.0.0 100.63.255.255 100.128.0.0"),
            (Zone::Public, "198.18.0.0 198.19.255.255 2001:db8::1 64:ff9b::808:808"),
        ];
        for (zone, addresses) in table {
            for address in addresses.split(' ') {
                assert_eq!(zone_of(address.parse().unwrap()), zone, "{address}");
            }
        }
    }

    #[test]
    fn wrapping_in_ipv6_never_makes_an_address_public() {
        seeded::check(5000, |rng| {
            let v4 = Ipv4Addr::from(rng.u32(..));
            let is_public = zone_of(v4.into()) == Zone::Public;
            for wrapper in ["::ffff:", "::ffff:0:", "::", "64:ff9b::"] {
                assert_eq!(zone_of(format!("{wrapper}{v4}").parse().unwrap()) == Zone::Public, is_public, "{v4}");
            }
        });
    }
}
