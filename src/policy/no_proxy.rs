//! `NO_PROXY`, in every form that curl or undici accepts.

use ipnet::IpNet;

use super::hosts::{Destination, Host};

enum Exemption {
    All,
    Network(IpNet),
    /// Covers subdomains too, with or without a leading `.` or `*.`.
    Host(Host, Option<u16>),
}

pub struct NoProxy(Vec<Exemption>);

impl NoProxy {
    /// Skips an entry that it cannot read, as curl does: that host then uses the proxy.
    pub fn parse(list: &str) -> Self {
        let entry = |text: &str| match text.replace(['[', ']'], "").parse() {
            _ if text == "*" => Some(Exemption::All),
            Ok(network) => Some(Exemption::Network(network)),
            Err(_) => Host::parse_with_port(text.trim_start_matches(['*', '.']))
                .map(|(host, port)| Exemption::Host(host, port)),
        };
        Self(list.split(|c: char| c == ',' || c.is_whitespace()).filter_map(entry).collect())
    }

    pub fn exempts(&self, to: &Destination) -> bool {
        self.0.iter().any(|exemption| match exemption {
            Exemption::All => true,
            Exemption::Network(network) => matches!(&to.host, Host::Address(address) if network.contains(address)),
            Exemption::Host(host, port) => {
                port.is_none_or(|port| port == to.port) && (to.host == *host || to.host.is_under(host))
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::hosts::tests::to;
    use super::*;
    use crate::seeded;

    #[test]
    fn reads_the_forms_of_curl_and_undici() {
        for (list, url, exempt) in [
            ("*", "http://a.test", true),
            ("", "http://a.test", false),
            ("a.test", "http://b.a.test:81", true),
            ("a.test", "http://ba.test", false),
            (".a.test", "http://a.test", true),
            ("*.A.test.", "http://b.a.test.", true),
            ("x.test, y.test a.test", "http://a.test", true),
            ("a.test:443", "https://a.test", true),
            ("a.test:443", "http://a.test", false),
            ("10.0.0.0/8", "http://10.1.2.3", true),
            ("10.0.0.0/8", "http://11.1.2.3", false),
            ("2.3", "http://10.1.2.3", false),
            ("2001:db8::/32", "http://[2001:db8::5]", true),
            ("2001:db8::5", "http://[2001:db8::5]:81", true),
            ("[2001:db8::5]:81", "http://[2001:db8::5]:81", true),
            ("<local>,a.test", "http://a.test", true),
        ] {
            assert_eq!(NoProxy::parse(list).exempts(&to(url)), exempt, "{list} {url}");
        }
    }

    #[test]
    fn other_entries_neither_add_nor_spoil_an_exemption() {
        seeded::check(5000, |rng| {
            let noise = seeded::jumble(rng, &["b", ".", ",", " ", ":", "/", "8", "[", "]", "é", "*.", "\0"], 10);
            assert!(!NoProxy::parse(&noise).exempts(&to("http://a.test")), "{noise}");
            assert!(NoProxy::parse(&format!("{noise},a.test")).exempts(&to("http://a.test")), "{noise}");
        });
    }
}
