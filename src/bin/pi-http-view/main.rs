//! Makes one view of one response body, in a process of its own, so that no page or filter can harm the host.
//!
//! `pi-http-view check|jq|outline|markdown` reads a line of JSON options and then the body from stdin, and writes the
//! view to stdout. stderr gets one line: the cause of a failure, or a note for the reader of the view.

mod clip;
mod failure;
mod jq;
mod json;
mod limits;
mod markdown;
mod outline;
#[cfg(test)]
#[path = "../../seeded.rs"]
mod seeded;

use std::io::{self, Read, Write};
use std::{env, process};

use serde::de::DeserializeOwned;

use crate::clip::clip;
use crate::failure::Failure;

const MESSAGE_CHARS: usize = 300;

#[derive(Default)]
struct View {
    text: Vec<u8>,
    note: String,
}

fn main() {
    let command = env::args().nth(1).unwrap_or_default();
    let outcome = limits::within(move || {
        let view = make(&command, read_input()?)?;
        if view.text.len() > limits::OUTPUT_BYTES { Err(Failure::too_long()) } else { Ok(view) }
    });
    let (message, exit_code) = match outcome.and_then(write) {
        Ok(note) => (note, 0),
        Err(failure) => (failure.cause().to_owned(), failure.exit_code()),
    };
    io::stderr().write_all(clip(&message, MESSAGE_CHARS).replace(char::is_control, " ").as_bytes()).ok();
    process::exit(exit_code);
}

fn make(command: &str, input: &'static str) -> Result<View, Failure> {
    let (options, body) = input.split_once('\n').unwrap_or((input, ""));
    match command {
        "check" => jq::check(&parse(options)?),
        "jq" => jq::view(body, &parse(options)?),
        "outline" => outline::view(body, &parse(options)?),
        "markdown" => markdown::view(body, &parse(options)?),
        _ => Err(Failure::Failed("usage: pi-http-view check|jq|outline|markdown".into())),
    }
}

/// Kept until exit, so that values can borrow from it.
fn read_input() -> Result<&'static str, Failure> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).map_err(|error| Failure::Failed(format!("unreadable input: {error}")))?;
    Ok(input.leak())
}

fn parse<T: DeserializeOwned>(options: &str) -> Result<T, Failure> {
    serde_json::from_str(options).map_err(|error| Failure::Failed(format!("bad options: {error}")))
}

/// Returns the note.
fn write(view: View) -> Result<String, Failure> {
    let mut stdout = io::stdout();
    let written = stdout.write_all(&view.text).and_then(|()| stdout.flush());
    written.map(|()| view.note).map_err(|error| Failure::Failed(format!("unwritable output: {error}")))
}
