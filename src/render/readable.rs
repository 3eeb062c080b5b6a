//! The readable format: few tokens, nothing lost, and no request sent twice.

use std::borrow::Cow;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::charset::Charset;
use super::helper::{self, Failure, Ordered, View};
use super::minify::minified;
use super::room::Room;
use super::short_lines::wrapped;
use super::shown::{BodyEncoding, Data, Shown};
use super::{Job, WouldBlock, raw, sniff};
use crate::request::MAX_BODY_BYTES;
use crate::response::media::Media;
use crate::response::saved::{self, Origin};
use crate::response::{End, Held};
use crate::wording::{clip, one_line, prefix};

const LARGEST_PLAIN_HTML: usize = 8 << 10;
const LARGEST_BASE64: usize = 1 << 10;
const GLIMPSE_BYTES: usize = 200;
const IMAGES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

type Step<T = ()> = Result<T, WouldBlock>;

pub(super) fn show<'a>(job: &Job, body: &'a Held, media: &Media, room: Room) -> Step<Shown<'a>> {
    let mut viewer = Viewer { job, body, media, room, extension: media.extension(), shown: Shown::default() };
    let charset = Charset::of(&body.bytes, media);
    if sniff::is_binary(&body.bytes, media, &charset) {
        viewer.binary()?;
    } else {
        viewer.text(&charset)?;
    }
    viewer.mark_early_end()?;
    viewer.shown.body.bytes = body.bytes.len() as u64;
    Ok(viewer.shown)
}

struct Viewer<'a, 'j> {
    job: &'j Job,
    body: &'a Held,
    media: &'j Media,
    room: Room,
    /// Of the original, should it be saved.
    extension: &'static str,
    shown: Shown<'a>,
}

impl<'a> Viewer<'a, '_> {
    fn binary(&mut self) -> Step {
        let bytes = &self.body.bytes;
        let kind = sniff::signature(bytes);
        let image = kind.map(|kind| kind.mime_type()).filter(|media_type| IMAGES.contains(media_type));
        if image.is_none() && bytes.len() <= LARGEST_BASE64.min(self.room.before_base64()) {
            self.shown = raw::base64(bytes);
        } else {
            self.extension = kind.map_or("bin", |kind| kind.extension());
            self.keep_original()?;
            self.shown.body.encoding = BodyEncoding::File;
            self.shown.image = image.filter(|_| self.shown.body.path.is_some());
            self.note(format!(
                "{} bytes of {}, not shown as text",
                bytes.len(),
                kind.map_or("binary data", |kind| kind.mime_type())
            ));
        }
        self.offer_data(&self.shown.text.clone());
        if self.job.showing.jq.is_some() {
            self.skip_filter("the body is not JSON");
        }
        Ok(())
    }

    fn text(&mut self, charset: &Charset) -> Step {
        let mask = &self.job.call.settings.mask;
        let decoded = charset.decode(&self.body.bytes, self.is_partial(), mask);
        charset.describe(&decoded, self.media, mask, &mut self.shown);
        if decoded.is_lossy {
            self.keep_original()?;
        }
        let text = decoded.text;
        let is_html = sniff::is_html(&text, self.media);
        if self.media.essence.starts_with("image/") && !self.media.is_text() && !text.is_empty() {
            let label = one_line(&clip(&mask.text(&self.media.essence), 30)).into_owned();
            self.note(format!("labelled {label}, but the body is {}", if is_html { "HTML" } else { "text" }));
        }
        self.offer_data(&text);

        let has_views = !self.is_partial() && !self.job.call.settings.agent.wants_data;
        let is_shown = self.filtered(&text)?
            || (has_views && !self.room.fits(&text) && sniff::may_be_json(&text) && self.large_json(&text)?)
            || (has_views && is_html && self.body.bytes.len() > LARGEST_PLAIN_HTML && self.markdown(&text)?);
        if is_shown { Ok(()) } else { self.present(text, "txt") }
    }

    fn filtered(&mut self, text: &str) -> Step<bool> {
        let Some(filter) = &self.job.showing.jq else { return Ok(false) };
        if !self.job.reply.head.status.is_success() {
            // No failure of the filter's: a script must get to see the status and the error.
            self.note("jq was not applied: the status is not 2xx");
            return Ok(false);
        }
        if self.body.end == End::Limit(MAX_BODY_BYTES) {
            self.keep_original()?;
            self.skip_filter("the body is past 64 MiB");
            return Ok(false);
        }
        let options = json!({ "filter": filter, "events": self.media.is_events(), "partial": self.is_partial() });
        match self.view(&json!({ "jq": options }), text)? {
            Ok(view) => {
                if self.is_partial() {
                    self.note("jq saw partial input: only the complete lines so far");
                } else if self.body.saved_at.is_none() {
                    self.note("jq output; use path as url to filter again with no new request");
                }
                // Most often a wrong guess at the shape, or an error that came with a 200.
                if view.text.lines().all(|line| line == "null") {
                    let start: Vec<&str> = prefix(text, 4 * GLIMPSE_BYTES).split_whitespace().collect();
                    let output = if view.text.is_empty() { "no output" } else { "only null" };
                    self.note(format!(
                        "jq gave {output}; the body starts: {}",
                        clip(&one_line(&start.join(" ")), GLIMPSE_BYTES)
                    ));
                }
                self.offer_data(&view.text);
                self.present_view("jq", view, "txt")?;
                return Ok(true);
            }
            Err(Failure::NotJson(fault)) => self.skip_filter(&format!("the body is not JSON ({fault})")),
            Err(Failure::BadFilter(fault) | Failure::Other(fault)) => self.skip_filter(&format!("it failed: {fault}")),
        }
        Ok(false)
    }

    fn skip_filter(&mut self, why: &str) {
        let note = format!("jq was not applied: {why}");
        if let Some(data) = self.shown.data.as_mut().filter(|_| self.job.reply.head.status.is_success()) {
            data.filter_error = Some(note.clone());
        }
        self.note(note);
    }

    fn large_json(&mut self, text: &str) -> Step<bool> {
        self.job.block()?;
        if let Some(compact) = minified(text, self.room.bytes) {
            self.keep_original()?;
            self.note("JSON shown whole, without its indentation");
            self.shown.text = compact.into();
            return Ok(true);
        }
        match self.view(&json!({ "outline": { "maxBytes": self.room.bytes } }), text)? {
            Ok(view) => {
                self.note(
                    "outline of large JSON, with sample values; use path as url with a jq filter (no new request)",
                );
                self.shown.body.truncated = true;
                self.present_view("outline", view, "txt")?;
                return Ok(true);
            }
            Err(Failure::NotJson(_)) => {}
            Err(Failure::BadFilter(fault) | Failure::Other(fault)) => self.note(format!("no outline: {fault}")),
        }
        Ok(false)
    }

    fn markdown(&mut self, text: &str) -> Step<bool> {
        if sniff::may_be_json(text) && minified(text, usize::MAX).is_some() {
            return Ok(false);
        }
        match self.view(&json!({ "markdown": { "url": self.job.reply.url.as_str() } }), text)? {
            Ok(view) => {
                self.note("HTML shown as Markdown; the original is at path");
                self.present_view("markdown", view, "md").map(|()| true)
            }
            Err(Failure::BadFilter(fault) | Failure::NotJson(fault) | Failure::Other(fault)) => {
                self.note(format!("no Markdown: {fault}"));
                Ok(false)
            }
        }
    }

    /// Saves the original while the helper works.
    fn view(&mut self, order: &Value, text: &str) -> Step<Result<View, Failure>> {
        self.job.block()?;
        let ordered = helper::order(&self.job.call, order, text);
        self.keep_original()?;
        Ok(ordered.and_then(Ordered::collect))
    }

    fn present_view(&mut self, name: &'static str, view: View, extension: &str) -> Step {
        self.shown.body.view = Some(name);
        self.shown.notes.extend(view.note);
        self.present(view.text.into(), extension)
    }

    /// Shows `text`, or its start and where to find all of it.
    fn present(&mut self, text: Cow<'a, str>, extension: &str) -> Step {
        let start = self.room.cut(&text);
        if start.len() == text.len() {
            self.shown.text = text;
            return Ok(());
        }
        (self.shown.text, self.shown.body.truncated) = (start.to_owned().into(), true);
        // A script never sees the text. If its data was cut too, the original has the rest.
        if let Some(data) = &self.shown.data {
            return if data.truncated { self.keep_original() } else { Ok(()) };
        }
        self.keep_original()?;
        let whole = wrapped(&text);
        self.shown.body.view_path = match &self.shown.body.path {
            Some(original) if whole.as_bytes() == self.body.bytes => Some(original.clone()),
            _ => self.save(whole.as_bytes(), extension, None)?,
        };
        let (line, lines) = (wrapped(start).lines().count().max(1), whole.lines().count());
        let rest = self
            .shown
            .body
            .view_path
            .as_ref()
            .map(|_| format!("; read or grep viewPath for the rest (from line {line} of {lines})"));
        self.note(format!("showing {} of {} bytes{}", start.len(), text.len(), rest.unwrap_or_default()));
        Ok(())
    }

    fn mark_early_end(&mut self) -> Step {
        self.note(match self.body.end {
            End::Complete => return Ok(()),
            End::Deadline => "the stream was still open at the deadline; this is what had arrived",
            End::Limit(MAX_BODY_BYTES) => "only the first 64 MiB were read; downloadPath saves a whole body",
            End::Limit(_) => "the stream was still open at maxBytes; this is what had arrived",
        });
        self.shown.body.truncated = true;
        if self.media.is_stream() || self.body.end == End::Deadline {
            self.shown.body.view.get_or_insert("stream");
        }
        self.keep_original()
    }

    fn keep_original(&mut self) -> Step {
        if self.shown.body.path.is_none() {
            let origin =
                Origin { head: self.job.reply.head.detached(), url: self.job.reply.url.clone(), end: self.body.end };
            self.shown.body.path = match &self.body.saved_at {
                Some(path) => Some(path.clone()),
                None => self.save(&self.body.bytes, self.extension, Some(origin))?,
            };
        }
        Ok(())
    }

    fn save(&mut self, bytes: &[u8], extension: &str, origin: Option<Origin>) -> Step<Option<PathBuf>> {
        self.job.block()?;
        // Through the litter, so that nothing is saved once an exit has cleaned up.
        let saved = self.job.call.litter.change(|_| Ok(saved::save(bytes, extension, origin)));
        Ok(match saved {
            Ok(Err(error)) => {
                self.note(format!("no copy could be saved ({}); downloadPath saves a whole body", error.kind()));
                None
            }
            saved => saved.ok().and_then(Result::ok),
        })
    }

    fn offer_data(&mut self, whole: &str) {
        self.shown.data = self.job.call.settings.agent.wants_data.then(|| Data::new(whole, self.is_partial()));
    }

    fn is_partial(&self) -> bool {
        self.body.end != End::Complete
    }

    fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.shown.notes.contains(&note) {
            self.shown.notes.push(note);
        }
    }
}
