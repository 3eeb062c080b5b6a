//! Makes views of response bodies, in a process of its own, so that no page or filter can harm the host.
//!
//! It reads an order and a body from stdin, and writes the outcome and the view to stdout, one after another. It ends
//! with stdin, or after a view that passed a limit or took much memory.

mod clip;
mod failure;
#[path = "../../frames.rs"]
mod frames;
mod jq;
mod json;
mod limits;
mod markdown;
mod outline;
#[cfg(test)]
#[path = "../../seeded.rs"]
mod seeded;

use std::{env, io, process};

use serde::Deserialize;

use crate::clip::clip;
use crate::failure::Failure;

const MESSAGE_CHARS: usize = 300;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    Check(jq::Options),
    Jq(jq::Options),
    Outline(outline::Options),
    Markdown(markdown::Options),
}

#[derive(Default)]
struct View {
    text: Vec<u8>,
    note: String,
}

fn main() {
    // A folder that a process is in cannot be unmounted.
    env::set_current_dir("/").ok();
    limits::watch(|clock| {
        while let Ok((order, body)) = frames::read(&mut io::stdin().lock()) {
            let outcome = clock.time(|| make(order, body));
            answer(outcome, limits::has_grown());
        }
        process::exit(0)
    })
}

fn make(order: Order, body: String) -> Result<View, Failure> {
    let view = match order {
        Order::Check(options) => jq::check(&options),
        // Kept until exit, so that values can borrow from it.
        Order::Jq(options) => jq::view(body.leak(), &options),
        Order::Outline(options) => outline::view(&body, &options),
        Order::Markdown(options) => markdown::view(&body, &options),
    }?;
    if view.text.len() > limits::OUTPUT_BYTES { Err(Failure::too_long()) } else { Ok(view) }
}

fn answer(outcome: Result<View, Failure>, is_last: bool) {
    let (verdict, message, text) = match &outcome {
        Ok(view) => ("made", &*view.note, &*view.text),
        Err(failure) => (failure.verdict(), failure.cause(), &[][..]),
    };
    let message = clip(message, MESSAGE_CHARS).replace(char::is_control, " ");
    if frames::write(&mut io::stdout().lock(), &(verdict, message, is_last), text).is_err() || is_last {
        process::exit(0);
    }
}

/// Ends the view that is being made, and the process with it.
fn give_up(cause: &str) -> ! {
    answer(Err(Failure::Failed(cause.into())), true);
    unreachable!("the last answer exits")
}
