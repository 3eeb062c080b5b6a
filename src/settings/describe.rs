//! The settings in force and where each comes from, for a person to read. No secret's value is among them.

use super::{Backoff, Format, Settings};
use crate::error::Result;
use crate::policy::proxy::{Proxy, without_credentials};
use crate::transport;
use crate::wording::one_line;

impl Settings {
    pub fn describe(&self) -> Result<String> {
        transport::check_files(self)?;
        let Self { config, proxies, .. } = self;
        let file = self.allowlist_file.current()?;
        let secrets = self.secrets.iter().flat_map(|secrets| &secrets.0);
        let secrets = secrets.map(|secret| {
            format!("{} for {}{}", secret.name, secret.hosts, if secret.value.is_none() { " (unset)" } else { "" })
        });
        let env_roots = self.env_roots.iter().map(|(variable, path)| format!("{} (from {variable})", path.display()));
        let roots = config.ca.iter().map(|path| format!("{} (from ca)", path.display())).chain(env_roots);
        let backoff = match config.retry_backoff {
            Backoff::Exponential => "exponential",
            Backoff::Fixed => "fixed",
        };

        let lines = [
            format!("Settings are read from {}; those not set there show their defaults.", self.agent.config_source()),
            format!("allow: {}", listed(&config.allow, "no list")),
            format!("{}: {}", self.allowlist_file.path.display(), listed(file, "no such file")),
            format!("secrets: {}", listed(secrets, "none")),
            format!("proxy for http: {}", listed(proxies.http.as_ref().map(proxy), "none")),
            format!("proxy for https: {}", listed(proxies.https.as_ref().map(proxy), "none")),
            format!(
                "never proxied: loopback{}",
                listed(proxies.exempt_list.iter().map(|(name, list)| format!("; {list} (from {name})")), "")
            ),
            format!("trust: {}", listed(["the system's roots".to_owned()].into_iter().chain(roots), "")),
            format!(
                "clientCerts: {}",
                listed(
                    config.client_certs.iter().map(|(host, paths)| format!("{} for {host}", paths.cert.display())),
                    "none"
                )
            ),
            format!(
                "sockets: {}",
                listed(config.sockets.iter().map(|(host, path)| format!("{} for {host}", path.display())), "none")
            ),
            format!("format: {}", if config.format == Format::Raw { "raw" } else { "readable" }),
            format!(
                "showHeaders: {}",
                listed(
                    config.show_headers.as_ref().map(|names| format!("[{}]", names.join(", "))),
                    "as the format decides"
                )
            ),
            format!("maxRedirects: {}", config.max_redirects),
            format!("retryDelayMs: {}, retryBackoff: {backoff}", config.retry_delay.as_millis()),
            format!("rateLimitMs: {}", config.rate_limit.as_millis()),
        ];
        Ok(lines.map(|line| one_line(&self.mask.text(line)).into_owned()).join("\n"))
    }
}

fn listed(items: impl IntoIterator<Item = impl ToString>, if_none: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { if_none.into() } else { items.join("; ") }
}

fn proxy(Proxy { source, url }: &Proxy) -> String {
    format!("{} (from {source})", url.as_ref().map_or_else(|fault| format!("invalid: {fault}"), without_credentials))
}
