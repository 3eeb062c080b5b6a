//! The lines above the body.

use std::fmt::Write;

use url::Position;

use super::details::{Details, header_text};
use super::quiet;
use super::shown::Shown;
use crate::policy::mask::Mask;
use crate::response::{Redirect, Reply};
use crate::settings::{Format, Settings};
use crate::wording::{clip, one_line};

/// Enough of a long URL to know it again.
const REPEATED_URL_BYTES: usize = 200;

/// The lines that are known before the body is looked at, and so decide how much room it has.
pub struct Preamble {
    status: String,
    trail: String,
    headers: String,
}

impl Preamble {
    pub fn new(reply: &Reply, details: &Details, format: Format, settings: &Settings) -> Self {
        let is_shown = |name: &str| quiet::is_shown(name, reply, format, &settings.config);
        let limit = settings.agent.text_limit;
        // A signed URL costs hundreds of tokens, so one that the model wrote or is shown elsewhere is cut.
        let repeated_bytes = if format == Format::Raw { usize::MAX } else { REPEATED_URL_BYTES };
        let url = clip(&details.url, if reply.redirects.is_empty() { repeated_bytes } else { usize::MAX });
        let status_line = format!("HTTP {} {}", details.status, one_line(&details.status_text));
        let mut status = [status_line.trim_end(), "\nURL: ", &url, "\n"].concat();

        let mut trail = String::new();
        for hop in &reply.redirects {
            write_redirect(&mut trail, hop, is_shown("set-cookie"), repeated_bytes, &settings.mask);
        }
        write_notes(&mut trail, &details.notes);

        let mut headers = String::with_capacity(512);
        let mut left_out = details.headers.len();
        for header in details
            .headers
            .iter()
            .filter(|header| is_shown(&header.name))
            .take(limit.map_or(usize::MAX, |limit| limit.lines / 10))
        {
            headers.extend([&header.name, ": ", &one_line(&header.value), "\n"]);
            left_out -= 1;
        }
        if let Some(limit) = limit {
            // Together these leave the body half.
            for (lines, share) in [(&mut status, 12), (&mut trail, 6), (&mut headers, 4)] {
                shorten(lines, limit.bytes / share);
            }
        }
        if left_out > 0 {
            _ = writeln!(headers, "({left_out} more not shown)");
        }
        Self { status, trail, headers }
    }

    pub fn parts(&self) -> [&str; 3] {
        [&self.status, &self.trail, &self.headers]
    }

    pub fn join(&self, shown: &Shown) -> String {
        let body = &shown.body;
        let mut text = String::with_capacity(self.parts().map(str::len).iter().sum::<usize>() + shown.text.len() + 512);
        text.push_str(&self.status);
        _ = write!(
            text,
            "Body: encoding={} bytes={} truncated={}",
            <&str>::from(body.encoding),
            body.bytes,
            body.truncated
        );
        for (key, value) in [("charset", body.charset.as_deref()), ("view", body.view)] {
            text.extend(value.into_iter().flat_map(|value| [" ", key, "=", value]));
        }
        for (key, path) in [("path", &body.path), ("viewPath", &body.view_path)] {
            if let Some(path) = path {
                text.extend([" ", key, "=", &one_line(&path.to_string_lossy())]);
            }
        }
        text.extend(["\n", &self.trail]);
        write_notes(&mut text, &shown.notes);
        text.extend(["Headers:\n", &self.headers, "\n", &shown.text]);
        text
    }
}

fn write_notes(text: &mut String, notes: &[String]) {
    for note in notes {
        text.extend(["Note: ", &one_line(note), "\n"]);
    }
}

fn write_redirect(text: &mut String, hop: &Redirect, shows_cookies: bool, location_bytes: usize, mask: &Mask) {
    let start = if hop.url.origin() == hop.location.origin() { Position::BeforePath } else { Position::BeforeScheme };
    let (from, to) = (mask.text(hop.url.as_str()), mask.text(&hop.location[start..]));
    let to = clip(&to, location_bytes);
    _ = write!(text, "Redirect: {} {} {from} -> {} {to}", hop.status.as_u16(), hop.method, hop.next_method);
    for cookie in hop.cookies.iter().filter(|_| shows_cookies) {
        text.extend(["; set-cookie: ", &one_line(header_text(cookie, mask).split(';').next().unwrap_or_default())]);
    }
    text.push('\n');
}

/// Cuts the longest lines first, until all of them fit.
fn shorten(lines: &mut String, bytes: usize) {
    let mut longest = bytes;
    while lines.len() > bytes && longest > 8 {
        longest = longest * 3 / 4;
        *lines = lines.lines().map(|line| format!("{}\n", clip(line, longest))).collect();
    }
}
