//! The default refusals: cloud metadata, and a redirect from a public address to a private one.

use std::fmt::Display;

use super::addresses::Zone;
use super::hosts::{Destination, HostList};
use crate::error::{Code, Result};

/// The zones that one hop may connect to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    PublicOnly,
    AllButMetadata,
    All,
}

impl Reach {
    pub fn of(to: &Destination, after_public: bool, allow: Option<&HostList>) -> Self {
        // A listed name that merely resolves to a metadata address stays refused: its owner controls its DNS.
        if to.host.zone() == Some(Zone::Metadata) && allow.is_some_and(|list| list.names_exactly(to)) {
            Self::All
        } else if after_public && !allow.is_some_and(|list| list.names(to)) {
            Self::PublicOnly
        } else {
            Self::AllButMetadata
        }
    }

    pub fn check(self, zone: Zone, host: impl Display) -> Result<()> {
        let fault = match (self, zone) {
            (Self::All, _) | (_, Zone::Public) | (Self::AllButMetadata, Zone::Private | Zone::Loopback) => {
                return Ok(());
            }
            (_, Zone::Metadata) => "is a cloud metadata address",
            (Self::PublicOnly, _) => "is a private address, and a public one redirected to it",
        };
        Err(Code::Blocked
            .because(format!("{host} {fault}. Only the user can permit that, by naming it in the allow setting")))
    }
}

#[cfg(test)]
mod tests {
    use super::super::hosts::tests::to;
    use super::*;

    #[test]
    fn only_a_name_in_the_list_lifts_a_refusal() {
        use Zone::*;
        let table: [(&str, Zone, bool, &[&str], bool); 14] = [
            ("http://10.0.0.1", Private, false, &[], true),
            ("http://10.0.0.1", Private, true, &[], false),
            ("http://localhost:3000", Loopback, true, &["*"], false),
            ("http://localhost:3000", Loopback, true, &["*", "localhost"], true),
            ("http://sso.corp", Private, true, &["*", "sso.corp"], true),
            ("http://sso.corp", Private, true, &["*.corp"], true),
            ("http://wiki.corp", Private, true, &["*", "sso.corp"], false),
            ("http://example.com", Public, true, &[], true),
            ("http://0xA9FEA9FE", Metadata, false, &[], false),
            ("http://169.254.169.254", Metadata, false, &["*"], false),
            ("http://2852039166", Metadata, true, &["169.254.169.254"], true),
            ("http://rebound.example", Metadata, false, &["rebound.example"], false),
            ("http://metadata.google.internal.", Metadata, false, &["*.internal"], false),
            ("http://metadata.google.internal", Metadata, false, &["metadata.google.internal"], true),
        ];
        for (url, zone, after_public, allow, permitted) in table {
            let list = HostList::parse(allow).unwrap();
            let reach = Reach::of(&to(url), after_public, Some(&list).filter(|_| !allow.is_empty()));
            assert_eq!(reach.check(zone, url).is_ok(), permitted, "{url} {allow:?}");
        }
    }
}
