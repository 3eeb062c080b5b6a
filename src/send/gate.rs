//! Applies the guards to each hop, asks the person where a list refuses, and picks the route.

use std::sync::Arc;

use http::header::HOST;
use url::Url;

use super::redirect::Chain;
use crate::call::{Approval, Call, Question};
use crate::error::{Code, Error, Result};
use crate::policy::addresses::{Zone, zone_of};
use crate::policy::hosts::{Destination, HostList};
use crate::policy::reach::Reach;
use crate::request::Hop;
use crate::runtime;
use crate::transport::wire::Head;
use crate::transport::{self, Route, Tls, Via};

pub struct Gate<'a> {
    call: &'a Arc<Call>,
    insecure: bool,
    file_list: Option<Arc<HostList>>,
    approved: Vec<Destination>,
    /// Stays set, so that a permitted private host is no step to the others.
    after_public: bool,
}

impl<'a> Gate<'a> {
    pub fn new(call: &'a Arc<Call>, insecure: bool) -> Result<Self> {
        transport::check_files(&call.settings)?;
        let file_list = call.settings.allowlist_file.current()?;
        Ok(Self { call, insecure, file_list, approved: Vec::new(), after_public: false })
    }

    pub async fn admit(&mut self, chain: &Chain, notes: &mut Vec<String>) -> Result<Route> {
        let hop = &chain.hop;
        let to = Destination::of(&hop.url);
        let came_from = chain.redirects.last().map(|redirect| &redirect.url);
        let via = self.way_to(&to, &hop.url, came_from)?;
        if came_from.is_some() {
            self.check_secrets(hop)?;
        }
        self.check_lists(&to, hop, came_from, notes).await?;

        let needs_tls = hop.url.scheme() == "https" || matches!(&via, Via::Proxy(proxy) if proxy.scheme() == "https");
        let tls = needs_tls.then(|| Tls::for_hop(&to, self.insecure, &self.call.settings)).transpose()?;
        Ok(Route { via, http1_only: needs_tls && hop.headers.contains_key(HOST), tls })
    }

    pub fn note_answer(&mut self, route: &Route, url: &Url, head: &Head) {
        let zone = match route.via {
            Via::Direct(_) => head.peer.map(zone_of),
            // Behind a proxy only names are known, and a name may be anywhere.
            Via::Proxy(_) => Destination::of(url).host.zone(),
            Via::Socket(_) => Some(Zone::Loopback),
        };
        self.after_public |= zone.is_none_or(|zone| zone == Zone::Public);
    }

    fn way_to(&self, to: &Destination, url: &Url, came_from: Option<&Url>) -> Result<Via> {
        let settings = &self.call.settings;
        if let Some((host, path)) = settings.config.sockets.iter().find(|(host, _)| host.matches(to)) {
            if came_from.is_some_and(|from| !host.matches(&Destination::of(from))) {
                return Err(
                    Code::Blocked.because(format!("{host} is a local socket, and another host redirected to it"))
                );
            }
            return Ok(Via::Socket(path.clone()));
        }
        let reach = Reach::of(to, self.after_public, settings.config.allow.as_ref());
        if let Some(zone) = to.host.zone() {
            reach.check(zone, to)?;
        }
        Ok(settings
            .proxies
            .for_hop(to, url.scheme() == "https")?
            .map_or(Via::Direct(reach), |proxy| Via::Proxy(proxy.clone())))
    }

    /// A server can put a secret that it was sent into the next hop's URL. The first hop was checked as it was planned.
    fn check_secrets(&self, hop: &Hop) -> Result<()> {
        let settings = &self.call.settings;
        let Some(secrets) = &settings.secrets else { return Ok(()) };
        let values = hop.headers.values().filter(|value| value.is_sensitive()).map(|value| value.as_bytes());
        for text in values.chain([hop.url.as_str().as_bytes()]) {
            for stand_in in settings.mask.stand_ins_for(text) {
                secrets.check_carried(stand_in, &hop.url, self.insecure)?;
            }
        }
        Ok(())
    }

    async fn check_lists(
        &mut self,
        to: &Destination,
        hop: &Hop,
        came_from: Option<&Url>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let settings = &self.call.settings;
        let lists = [settings.config.allow.as_ref(), self.file_list.as_deref()];
        if lists.iter().any(Option::is_some) && hop.headers.contains_key(HOST) {
            return Err(
                Code::Blocked.because("a Host header is refused under an allowlist, since it can reach another site")
            );
        }
        let [by_config, by_file] = lists.map(|list| list.is_some_and(|list| !list.allows(to)));
        if !(by_config || by_file) || self.approved.contains(to) {
            return Ok(());
        }
        let question = Question {
            host: to.to_string(),
            url: settings.mask.text(hop.url.as_str()).into(),
            redirected_from: came_from.map(|url| settings.mask.text(url.as_str()).into()),
            by_config,
            file: by_file.then(|| settings.allowlist_file.path.clone()),
        };
        if !settings.agent.can_approve {
            return Err(self.refusal(&question));
        }
        match self.call.clock.paused(self.call.caller.ask(question)).await.unwrap_or(Approval::No) {
            Approval::No => {
                return Err(
                    Code::Blocked.because(format!("the user did not approve {to}, which is not on the allowlist"))
                );
            }
            Approval::Always if by_file => {
                let (settings, to) = (settings.clone(), to.clone());
                let added = runtime::blocking(move || settings.allowlist_file.add(&to)).await;
                notes.extend(added.err().map(|error| error.message));
            }
            Approval::Always | Approval::Once => {}
        }
        self.approved.push(to.clone());
        Ok(())
    }

    fn refusal(&self, Question { host, by_config, file, .. }: &Question) -> Error {
        let config = by_config.then(|| self.call.settings.agent.config_source());
        let places: Vec<String> =
            config.into_iter().chain(file.iter().map(|path| path.display().to_string())).collect();
        Code::Blocked.because(format!("{host} is not on the allowlist")).and(format!(
            "Only the user can permit it, by adding \"{host}\" to \"allow\" of {}",
            places.join(" and of ")
        ))
    }
}
