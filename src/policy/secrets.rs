//! `${NAME}`: environment variables that may be sent, and where to.

use indexmap::IndexMap;
use url::Url;

use super::hosts::{Destination, HostList};
use super::mask::Hidden;
use crate::error::{Code, Result};
use crate::settings::Environment;

pub struct Secret {
    pub name: String,
    pub hosts: HostList,
    /// `None` when the variable is unset or empty.
    pub value: Option<String>,
}

impl Secret {
    pub fn placeholder(&self) -> String {
        format!("${{{}}}", self.name)
    }

    pub fn check_destination(&self, url: &Url, insecure: bool) -> Result<()> {
        let to = Destination::of(url);
        let fault = if !self.hosts.allows(&to) {
            format!("is bound to {}, not to {to}", self.hosts)
        } else if (url.scheme() != "https" || insecure) && !to.host.is_loopback() {
            "travels only over verified https or to loopback".into()
        } else {
            return Ok(());
        };
        Err(Code::Blocked.because(format!("the secret {} {fault}", self.name)))
    }
}

pub struct Secrets(pub Vec<Secret>);

impl Secrets {
    pub fn new(bindings: &IndexMap<String, HostList>, env: &Environment) -> Self {
        let secret = |(name, hosts): (&String, &HostList)| {
            let value = env.get(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
            Secret { name: name.clone(), hosts: hosts.clone(), value }
        };
        Self(bindings.iter().map(secret).collect())
    }

    pub fn to_hide(&self) -> impl Iterator<Item = Hidden> {
        self.0.iter().filter_map(|secret| Some(Hidden { value: secret.value.clone()?, stand_in: secret.placeholder() }))
    }

    /// Replaces each `${NAME}` with what `write` makes of it. `None` when there is none. Values are not scanned again.
    pub fn expand(&self, text: &str, mut write: impl FnMut(&Secret, &str) -> Result<String>) -> Result<Option<String>> {
        let mut pieces = text.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        let mut found = false;
        for piece in pieces {
            match piece.split_once('}').filter(|(name, _)| is_name(name)) {
                Some((name, rest)) => {
                    let (secret, value) = self.find(name)?;
                    expanded.extend([&write(secret, value)?, rest]);
                    found = true;
                }
                None => expanded.extend(["${", piece]),
            }
        }
        Ok(found.then_some(expanded))
    }

    /// Checks a value that is already in a request. Two names may share it, and either one's hosts will do.
    pub fn check_carried(&self, placeholder: &str, url: &Url, insecure: bool) -> Result<()> {
        let Some(found) = self.0.iter().find(|secret| secret.placeholder() == placeholder) else { return Ok(()) };
        let verdicts = self.0.iter().filter(|secret| secret.value == found.value);
        verdicts.map(|secret| secret.check_destination(url, insecure)).reduce(Result::or).unwrap_or(Ok(()))
    }

    fn find(&self, name: &str) -> Result<(&Secret, &str)> {
        let Some(secret) = self.0.iter().find(|secret| secret.name == name) else {
            let remedy = format!("The user can bind it to a host in the secrets setting: {{\"{name}\": [\"host\"]}}");
            return Err(Code::Blocked.because(format!("${{{name}}} is not a bound secret")).and(remedy));
        };
        let unset =
            || Code::Blocked.because(format!("the secret {name} is bound, but that environment variable is unset"));
        Ok((secret, secret.value.as_deref().ok_or_else(unset)?))
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets() -> Secrets {
        let hosts = HostList::parse(&["api.test", "localhost"]).unwrap();
        Secrets(vec![Secret { name: "A".into(), hosts, value: Some("${A}".into()) }])
    }

    #[test]
    fn only_whole_names_expand_and_only_once() {
        let expand = |text| secrets().expand(text, |_, value| Ok(format!("<{value}>")));
        assert_eq!(expand("${${A}} $A ${} ${1} ${A").unwrap().unwrap(), "${<${A}>} $A ${} ${1} ${A");
        assert_eq!(expand("${a b}").unwrap(), None);
        assert_eq!(expand("${B}").unwrap_err().code, Code::Blocked);
    }

    #[test]
    fn a_secret_needs_its_host_and_a_safe_channel() {
        for (url, insecure, permitted) in [
            ("https://api.test", false, true),
            ("https://api.test", true, false),
            ("https://api.test:8443", false, false),
            ("http://api.test", false, false),
            ("https://other.test", false, false),
            ("http://localhost:3000", false, true),
        ] {
            assert_eq!(secrets().0[0].check_destination(&url.parse().unwrap(), insecure).is_ok(), permitted, "{url}");
        }
    }
}
