//! Runs the view helper, a process of its own so that no page or filter can crash, hang or exhaust the host.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::call::Call;
use crate::error::{Code, Result};
use crate::request::MAX_BODY_BYTES;
use crate::runtime;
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

/// Refuses a filter that does not compile, before anything is sent.
pub async fn check_filter(call: &Arc<Call>, filter: &str) -> Result<()> {
    let (call, options) = (call.clone(), json!({ "filter": filter }));
    match runtime::blocking(move || run(&call, "check", &options, "")).await {
        Err(Failure::BadFilter(fault)) => {
            Err(Code::InvalidParams.because(format!("the jq filter does not compile: {fault}")))
        }
        // Any other failure will happen again, and the response is then shown with a note.
        _ => Ok(()),
    }
}

/// Blocks.
pub fn run(call: &Arc<Call>, mode: &str, options: &Value, input: &str) -> std::result::Result<View, Failure> {
    let watched = call.clone();
    let backstop = tokio::spawn(async move {
        tokio::time::sleep(BACKSTOP).await;
        watched.litter.change(|pile| Ok(pile.child.as_mut().map(|child| child.kill())))
    });
    let outcome = converse(call, mode, options, input);
    backstop.abort();

    let helper = call.settings.helper.display();
    let (code, output, message) = outcome.map_err(|error| {
        Failure::Other(format!("cannot run the helper {helper} ({error}); reinstall pi-http-native"))
    })?;
    // A view may unescape a secret in a way that the body's mask did not foresee.
    let mask = &call.settings.mask;
    let message: String = clip(&one_line(mask.text(message).trim()), LONGEST_MESSAGE).into();
    match code {
        Some(0) => Ok(View { text: mask.text(output).into(), note: Some(message).filter(|note| !note.is_empty()) }),
        Some(2) => Err(Failure::BadFilter(message)),
        Some(3) => Err(Failure::NotJson(message)),
        _ if message.is_empty() => {
            Err(Failure::Other("the helper was stopped, perhaps at its limit of time or memory".into()))
        }
        _ => Err(Failure::Other(message)),
    }
}

fn converse(call: &Call, mode: &str, options: &Value, input: &str) -> io::Result<(Option<i32>, String, String)> {
    let mut command = Command::new(&call.settings.helper);
    command.arg(mode).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let started = call.litter.change(|pile| {
        let child = command.spawn().map(|child| pile.child.insert(child));
        Ok(child.map(|child| (child.stdin.take(), child.stdout.take(), child.stderr.take())))
    });
    let (Some(mut stdin), Some(stdout), Some(stderr)) = started.map_err(io::Error::other)?? else {
        unreachable!("all three are piped")
    };

    // The helper reads all of its input first. If it ends early, its exit code says why.
    _ = stdin.write_all(format!("{options}\n").as_bytes()).and_then(|()| stdin.write_all(input.as_bytes()));
    drop(stdin);
    let output = io::read_to_string(stdout.take(MAX_BODY_BYTES as u64 + 1))?;
    let message = io::read_to_string(stderr.take(1 << 16))?;
    let child = call.litter.change(|pile| Ok(pile.child.take())).map_err(io::Error::other)?;
    Ok((child.expect("only a sweep takes the child").wait()?.code(), output, message))
}
