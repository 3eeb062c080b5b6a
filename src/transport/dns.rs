//! Looks names up, and lets only permitted addresses through, so that what is checked is what is connected to.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use super::trace::{Phase, while_connecting};
use crate::error::{Code, Result};
use crate::policy::addresses::{Zone, zone_of, zone_of_name};
use crate::policy::hosts::without_final_dot;
use crate::policy::reach::Reach;

pub struct Resolver(pub Reach);

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let reach = self.0;
        Box::pin(async move {
            let addresses = permitted(look_up(name.as_str()).await?, reach, name.as_str())?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

async fn look_up(name: &str) -> Result<Vec<SocketAddr>> {
    // These names are exempt from proxies and may get secrets in the clear, so DNS has no say in them.
    if zone_of_name(without_final_dot(name)) == Some(Zone::Loopback) {
        return Ok(vec![(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()]);
    }
    while_connecting(|facts| facts.phase = Phase::Dns);
    let failed = |error| Code::Request.because(format!("cannot resolve {name}: {error}")).transient();
    let addresses = tokio::net::lookup_host((name, 0)).await.map_err(failed)?.collect();
    while_connecting(|facts| facts.phase = Phase::Connecting);
    Ok(addresses)
}

fn permitted(mut addresses: Vec<SocketAddr>, reach: Reach, name: &str) -> Result<Vec<SocketAddr>> {
    let mut refusal = None;
    addresses.retain(|address| {
        let verdict = reach.check(zone_of(address.ip()), format_args!("{name} ({})", address.ip()));
        verdict.map_err(|error| refusal = Some(error)).is_ok()
    });
    refusal.filter(|_| addresses.is_empty()).map_or(Ok(addresses), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refused_addresses_are_dropped_and_none_left_is_a_refusal() {
        let [public, private, metadata] =
            ["192.0.2.1:0", "10.0.0.1:0", "169.254.169.254:0"].map(|text| text.parse().unwrap());
        assert_eq!(permitted(vec![metadata, private, public], Reach::AllButMetadata, "a").unwrap(), [private, public]);
        assert_eq!(permitted(vec![metadata, private, public], Reach::PublicOnly, "a").unwrap(), [public]);
        assert_eq!(permitted(vec![metadata], Reach::AllButMetadata, "a").unwrap_err().code, Code::Blocked);
    }
}
