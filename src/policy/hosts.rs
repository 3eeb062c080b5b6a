//! Destinations, and the patterns that people write for them.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};

use url::Url;

use super::addresses::{Zone, zone_of, zone_of_name};
use crate::wording::quoted;

/// A host in the one spelling that all its others reduce to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Host {
    Name(String),
    Address(IpAddr),
}

impl Host {
    fn new(host: url::Host<impl AsRef<str>>) -> Self {
        match host {
            url::Host::Domain(name) => Self::Name(without_final_dot(name.as_ref()).into()),
            url::Host::Ipv4(address) => Self::Address(address.into()),
            url::Host::Ipv6(address) => Self::Address(address.to_canonical()),
        }
    }

    /// Reads `host`, `host:port`, `[v6]:port` or a bare IPv6 address.
    pub fn parse_with_port(text: &str) -> Option<(Self, Option<u16>)> {
        if let Ok(address) = text.parse::<Ipv6Addr>() {
            return Some((Self::Address(address.to_canonical()), None));
        }
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !text.ends_with(']') => (host, Some(port.parse().ok()?)),
            _ => (text, None),
        };
        let host = Self::new(url::Host::parse(host).ok()?);
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        (!matches!(&host, Self::Name(name) if !name.split('.').all(is_label))).then_some((host, port))
    }

    /// `None` when only a look-up can tell.
    pub fn zone(&self) -> Option<Zone> {
        match self {
            Self::Name(name) => zone_of_name(name),
            Self::Address(address) => Some(zone_of(*address)),
        }
    }

    pub fn is_loopback(&self) -> bool {
        self.zone() == Some(Zone::Loopback)
    }

    pub fn is_under(&self, parent: &Self) -> bool {
        let (Self::Name(name), Self::Name(parent)) = (self, parent) else { return false };
        name.strip_suffix(parent).is_some_and(|labels| labels.ends_with('.'))
    }
}

pub fn without_final_dot(name: &str) -> &str {
    name.strip_suffix('.').unwrap_or(name)
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Address(IpAddr::V4(address)) => write!(f, "{address}"),
            Self::Address(IpAddr::V6(address)) => write!(f, "[{address}]"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub host: Host,
    pub port: u16,
}

impl Destination {
    pub fn of(url: &Url) -> Self {
        let host = url.host().map_or(Host::Name(String::new()), Host::new);
        Self { host, port: url.port_or_known_default().unwrap_or_default() }
    }

    fn has_web_port(&self) -> bool {
        matches!(self.port, 80 | 443)
    }
}

/// Writes the list entry that would allow it.
impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_web_port() { write!(f, "{}", self.host) } else { write!(f, "{}:{}", self.host, self.port) }
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Hosts {
    All,
    Under(Host),
    Exactly(Host),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    hosts: Hosts,
    port: Option<u16>,
}

impl Pattern {
    pub fn parse(written: &str) -> Result<Self, String> {
        let text = written.trim();
        if text == "*" {
            return Ok(Self { hosts: Hosts::All, port: None });
        }
        let parent = text.strip_prefix("*.");
        match (Host::parse_with_port(parent.unwrap_or(text)), parent) {
            (Some((host, port)), None) => Ok(Self { hosts: Hosts::Exactly(host), port }),
            (Some((host @ Host::Name(_), port)), Some(_)) => Ok(Self { hosts: Hosts::Under(host), port }),
            _ => Err(format!(
                "{} is not a host pattern; write it like api.example.com, *.example.com or host:8443, with no scheme or path",
                quoted(written)
            )),
        }
    }

    pub fn is_one_host(&self) -> bool {
        matches!(self.hosts, Hosts::Exactly(_))
    }

    /// Whether the host matches, and the port too if the pattern has one.
    pub fn matches(&self, to: &Destination) -> bool {
        self.port.is_none_or(|port| port == to.port)
            && match &self.hosts {
                Hosts::All => true,
                Hosts::Under(parent) => to.host.is_under(parent),
                Hosts::Exactly(host) => *host == to.host,
            }
    }

    /// As `matches`, but an unusual port needs an entry of its own.
    fn allows(&self, to: &Destination) -> bool {
        self.matches(to)
            && (self.hosts == Hosts::All || self.port.is_some() || to.has_web_port() || to.host.is_loopback())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hosts {
            Hosts::All => f.write_str("*"),
            Hosts::Under(parent) => write!(f, "*.{parent}"),
            Hosts::Exactly(host) => write!(f, "{host}"),
        }?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[derive(Clone, Debug)]
pub struct HostList(Vec<Pattern>);

impl HostList {
    pub fn parse(entries: &[impl AsRef<str>]) -> Result<Self, String> {
        entries.iter().map(|entry| Pattern::parse(entry.as_ref())).collect::<Result<_, _>>().map(Self)
    }

    pub fn allows(&self, to: &Destination) -> bool {
        self.0.iter().any(|pattern| pattern.allows(to))
    }

    /// Allowed by something more particular than `*`.
    pub fn names(&self, to: &Destination) -> bool {
        self.0.iter().any(|pattern| pattern.hosts != Hosts::All && pattern.allows(to))
    }

    pub fn names_exactly(&self, to: &Destination) -> bool {
        self.0.iter().any(|pattern| pattern.is_one_host() && pattern.allows(to))
    }
}

impl fmt::Display for HostList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<String> = self.0.iter().map(Pattern::to_string).collect();
        f.write_str(&if entries.is_empty() { "no host".into() } else { entries.join(", ") })
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::seeded;

    pub fn to(url: &str) -> Destination {
        Destination::of(&Url::parse(url).unwrap())
    }

    #[test]
    fn patterns_cover_what_they_say_and_no_more() {
        for (pattern, url, allowed) in [
            ("api.example.com", "https://API.Example.COM./x", true),
            (" API.example.com. ", "http://api.example.com", true),
            ("api.example.com", "https://api.example.com:8443", false),
            ("api.example.com:8443", "https://api.example.com:8443", true),
            ("api.example.com:8443", "https://api.example.com", false),
            ("example.com", "https://api.example.com", false),
            ("example.com", "https://example.com.evil.test", false),
            ("*.example.com", "https://a.b.example.com", true),
            ("*.example.com", "https://example.com", false),
            ("*.example.com", "https://notexample.com", false),
            ("*.example.com:8443", "https://a.example.com:8443", true),
            ("bücher.example", "https://xn--bcher-kva.example", true),
            ("*.xn--bcher-kva.example", "https://a.BÜCHER.example", true),
            ("example.com", "https://exаmple.com", false),
            ("localhost", "http://localhost:3000", true),
            ("localhost:3000", "http://localhost:3001", false),
            ("localhost", "http://127.0.0.1", false),
            ("::1", "http://[::1]:3000", true),
            ("[2001:db8::1]:81", "http://[2001:DB8:0::1]:81", true),
            ("10.0.0.1", "http://10.0.0.1:81", false),
            ("*", "http://10.0.0.1:81", true),
        ] {
            assert_eq!(HostList::parse(&[pattern]).unwrap().allows(&to(url)), allowed, "{pattern} {url}");
        }
    }

    #[test]
    fn what_is_no_pattern_is_refused() {
        for text in
            ["", ".", "https://a.com", "a.com/x", "a.*.com", "*a.com", "*.", "*.10.0.0.1", "a:x", "a,b", ".a.com"]
        {
            assert!(Pattern::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn every_spelling_of_an_address_is_one_host() {
        seeded::check(1000, |rng| {
            let number = rng.u32(..);
            let [a, b, c, d] = number.to_be_bytes();
            for spelling in [
                format!("{a}.{b}.{c}.{d}."),
                format!("{number}"),
                format!("0x{number:X}"),
                format!("0{a:o}.0x{b:x}.{c}.0{d:o}"),
                format!("{a}.{}", number & 0xff_ffff),
                format!("[::ffff:{a}.{b}.{c}.{d}]"),
                format!("[::ffff:{:x}:{:x}]", number >> 16, number & 0xffff),
            ] {
                assert_eq!(to(&format!("http://{spelling}/")).host, Host::Address([a, b, c, d].into()), "{spelling}");
            }
        });
    }

    #[test]
    fn a_pattern_reads_back_as_itself() {
        let pieces = ["*", "*.", ".", "a", "B", "é", "-", ":", "80", "[", "]", "::1", " ", "/", "0x7f", "%41"];
        seeded::check(20_000, |rng| {
            if let Ok(pattern) = Pattern::parse(&seeded::jumble(rng, &pieces, 6)) {
                assert_eq!(Pattern::parse(&pattern.to_string()), Ok(pattern));
            }
        });
    }
}
