//! Everything about a call that is not a parameter: configuration, environment, and the needs of the agent.

mod config;
mod describe;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;

pub use self::config::{Backoff, ClientCert, Config, Format};
use crate::error::{Code, Error, Result};
use crate::paths;
use crate::policy::allowlist::AllowlistFile;
use crate::policy::mask::Mask;
use crate::policy::proxy::Proxies;
use crate::policy::secrets::Secrets;

/// The variables that the host's JavaScript sees, which under Bun are not the process's.
pub type Environment = HashMap<String, String>;

#[derive(Clone, Copy, Deserialize)]
pub struct TextLimit {
    pub bytes: usize,
    pub lines: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Agent {
    pub text_limit: Option<TextLimit>,
    pub settings_path: Option<PathBuf>,
    pub protected_paths: Vec<PathBuf>,
    pub wants_data: bool,
    pub can_approve: bool,
}

impl Agent {
    /// Where a person would edit the configuration.
    pub fn config_source(&self) -> String {
        self.settings_path.as_ref().map_or("options.config".into(), |path| format!("\"http\" in {}", path.display()))
    }
}

#[derive(Deserialize)]
struct Context<'a> {
    cwd: PathBuf,
    helper: PathBuf,
    #[serde(borrow)]
    config: &'a RawValue,
    env: Environment,
    agent: Agent,
}

pub struct Settings {
    pub cwd: PathBuf,
    /// The executable that makes views.
    pub helper: PathBuf,
    pub agent: Agent,
    pub config: Config,
    pub allowlist_file: AllowlistFile,
    pub proxies: Proxies,
    /// `None` leaves `${NAME}` as text.
    pub secrets: Option<Secrets>,
    pub mask: Mask,
    /// Extra roots, by the variable that names them.
    pub env_roots: Vec<(&'static str, PathBuf)>,
}

impl Settings {
    pub fn parse(json: &str) -> Result<Self> {
        let Context { cwd, helper, config, env, agent } = serde_json::from_str(json)
            .map_err(|error| Code::InvalidParams.because(format!("the options are invalid: {error}")))?;
        let base = agent.settings_path.as_deref().and_then(Path::parent).unwrap_or(&cwd);
        let config = Config::parse(config.get(), |path| paths::resolve(path, base))
            .map_err(|error| Error { message: format!("{}: {}", agent.config_source(), error.message), ..error })?;

        let proxies = Proxies::new(config.proxy.clone(), &env);
        let secrets = config.secrets.as_ref().map(|bindings| Secrets::new(bindings, &env));
        let mask = Mask::new(secrets.iter().flat_map(Secrets::to_hide).chain(proxies.to_hide()))?;
        let env_roots = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"]
            .into_iter()
            .filter_map(|name| Some((name, cwd.join(env.get(name).filter(|path| !path.is_empty())?))))
            .collect();
        let allowlist_file = AllowlistFile::in_folder(&cwd);
        Ok(Self { cwd, helper, agent, config, allowlist_file, proxies, secrets, mask, env_roots })
    }

    pub fn resolve(&self, path: &str) -> PathBuf {
        paths::resolve(path, &self.cwd)
    }
}
