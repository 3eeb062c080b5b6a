//! Turns a reply into the text that a model reads and the details that a program does.

mod charset;
mod declaration;
mod details;
mod head;
pub mod helper;
mod minify;
mod quiet;
mod raw;
mod readable;
mod room;
mod short_lines;
mod shown;
mod sniff;

use std::sync::Arc;
use std::time::Instant;

use self::details::Report;
use self::head::Preamble;
use self::room::Room;
use self::shown::Shown;
use crate::call::Call;
use crate::error::Result;
use crate::policy::mask::Mask;
use crate::request::Showing;
use crate::response::media::Media;
use crate::response::{Content, End, Held, Reply};
use crate::runtime::{self, INLINE_BYTES};
use crate::settings::Format;

pub struct Output {
    pub text: String,
    /// The details, and what else an agent asked for, as JSON.
    pub report: String,
}

/// The job needs a file, the helper or much time, and so another thread.
struct WouldBlock;

struct Job {
    call: Arc<Call>,
    reply: Reply,
    showing: Showing,
    started: Instant,
    may_block: bool,
}

pub async fn render(call: &Arc<Call>, reply: Reply, showing: Showing, started: Instant) -> Result<Output> {
    let mut job = Job { call: call.clone(), reply, showing, started, may_block: false };
    if let Ok(output) = job.run() {
        return Ok(output);
    }
    job.may_block = true;
    let run = move || Ok(job.run().unwrap_or_else(|WouldBlock| unreachable!("this thread may block")));
    call.unless_aborted(runtime::blocking(run)).await
}

impl Job {
    fn run(&self) -> std::result::Result<Output, WouldBlock> {
        let Self { reply, showing, .. } = self;
        let settings = &self.call.settings;
        if matches!(&reply.content, Content::Held(held) if held.bytes.len() > INLINE_BYTES) {
            self.block()?;
        }
        let mut report = Report::of(reply, &settings.mask);
        let preamble = Preamble::new(reply, &report.details, showing.format, settings);
        let room = Room::beside(&preamble, showing.format, settings.agent.text_limit);

        let body;
        let shown = match &reply.content {
            Content::Downloaded { path, bytes } => Shown::file(path.clone(), *bytes),
            Content::Held(held) => {
                let (media, was_masked);
                (media, (body, was_masked)) = (Media::of(&reply.head), masked(held, &settings.mask));
                let mut shown = match showing.format {
                    Format::Raw => raw::show(&body, &media, showing.max_bytes, room, &settings.mask),
                    Format::Readable => readable::show(self, &body, &media, room.at_most(showing.max_bytes))?,
                };
                shown.notes.extend(was_masked.then(|| "a secret in the body is masked".into()));
                shown
            }
        };
        let text = preamble.join(&shown);
        report.complete(shown, self.started.elapsed(), settings.agent.wants_data);
        Ok(Output { text, report: serde_json::to_string(&report).expect("a report has only string keys") })
    }

    fn block(&self) -> std::result::Result<(), WouldBlock> {
        if self.may_block { Ok(()) } else { Err(WouldBlock) }
    }
}

/// The body as everything after this sees it, and whether it held a secret.
fn masked(held: &Held, mask: &Mask) -> (Held, bool) {
    let Held { bytes, end, saved_at } = held;
    let length = match end {
        _ if saved_at.is_some() => return (held.clone(), false),
        End::Limit(limit) => *limit,
        // The unfinished line may end in half a secret.
        End::Deadline if !mask.is_empty() => memchr::memrchr(b'\n', bytes).map_or(0, |last| last + 1),
        End::Deadline | End::Complete => bytes.len(),
    };
    let replaced = mask.replace(bytes, length);
    let was_masked = replaced.is_some();
    (Held { bytes: replaced.map_or_else(|| bytes.slice(..length), Into::into), end: *end, saved_at: None }, was_masked)
}
