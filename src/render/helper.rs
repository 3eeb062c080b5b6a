//! Orders views from the helper, a process of its own so that no page or filter can crash, hang or exhaust the host.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::call::Call;
use crate::error::{Code, Result};
use crate::frames;
use crate::helper_process::{self, Pipes};
use crate::runtime::{self, Alarm};
use crate::wording::{clip, one_line};

/// The helper ends itself after 10 s. This is for one that cannot.
const BACKSTOP: Duration = Duration::from_secs(11);
const LONGEST_MESSAGE: usize = 300;

pub struct View {
    pub text: String,
    pub note: Option<String>,
}

pub enum Failure {
    BadFilter(String),
    NotJson(String),
    Other(String),
}

impl Failure {
    fn stopped() -> Self {
        Self::Other("the helper was stopped, perhaps at its limit of time or memory".into())
    }
}

/// Mirrored in the helper's `failure.rs`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Verdict {
    Made,
    BadFilter,
    NotJson,
    Failed,
}

/// Refuses a filter that does not compile, before anything is sent.
pub async fn check_filter(call: &Arc<Call>, filter: &str) -> Result<()> {
    let (call, check) = (call.clone(), json!({ "check": { "filter": filter } }));
    match runtime::blocking(move || order(&call, &check, "")?.collect()).await {
        Err(Failure::BadFilter(fault)) => {
            Err(Code::InvalidParams.because(format!("the jq filter does not compile: {fault}")))
        }
        // Any other failure will happen again, and the response is then shown with a note.
        _ => Ok(()),
    }
}

/// A view that the helper is making. Meanwhile the process is in the call's litter, so that an abort ends it.
pub struct Ordered<'a> {
    call: &'a Call,
    pipes: Pipes,
    _backstop: Alarm,
}

/// Blocks.
pub fn order<'a>(call: &'a Arc<Call>, order: &Value, body: &str) -> std::result::Result<Ordered<'a>, Failure> {
    let program = &call.settings.helper;
    let hired = call.litter.change(|pile| {
        Ok(helper_process::hire(program).map(|(process, pipes)| {
            pile.helper = Some(process);
            pipes
        }))
    });
    let mut pipes = hired.map_err(|_| Failure::stopped())?.map_err(|error| {
        Failure::Other(format!("cannot run the helper {} ({error}); reinstall pi-http-native", program.display()))
    })?;
    let watched = call.clone();
    let backstop = Alarm::after(BACKSTOP, move || _ = watched.litter.change(|pile| Ok(pile.helper.take())));
    // The helper reads all of this first. If it ends early, its answer says why.
    _ = frames::write(&mut pipes.orders, order, body.as_bytes());
    Ok(Ordered { call, pipes, _backstop: backstop })
}

impl Ordered<'_> {
    /// Blocks.
    pub fn collect(mut self) -> std::result::Result<View, Failure> {
        let settings = &self.call.settings;
        let answer = frames::read::<(Verdict, String, bool)>(&mut self.pipes.answers);
        let process = self.call.litter.change(|pile| Ok(pile.helper.take())).ok().flatten();
        let ((verdict, message, is_last), text) = answer.map_err(|_| Failure::stopped())?;
        match process {
            Some(process) if !is_last => helper_process::keep(&settings.helper, process, self.pipes),
            // Giving back a large heap takes milliseconds.
            spent => drop(runtime::Background::start(|| drop(spent))),
        }
        // A view may unescape a secret in a way that the body's mask did not foresee.
        let message: String = clip(&one_line(settings.mask.text(message).trim()), LONGEST_MESSAGE).into();
        match verdict {
            Verdict::Made => {
                Ok(View { text: settings.mask.text(text).into(), note: Some(message).filter(|note| !note.is_empty()) })
            }
            Verdict::BadFilter => Err(Failure::BadFilter(message)),
            Verdict::NotJson => Err(Failure::NotJson(message)),
            Verdict::Failed => Err(Failure::Other(message)),
        }
    }
}
