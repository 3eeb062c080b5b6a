//! The raw format: the body's start, as text or base64.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::charset::Charset;
use super::room::Room;
use super::shown::{BodyEncoding, Shown};
use super::sniff;
use crate::policy::mask::Mask;
use crate::response::media::Media;
use crate::response::{End, Held};

pub fn show<'a>(body: &'a Held, media: &Media, max_bytes: usize, room: Room, mask: &Mask) -> Shown<'a> {
    let bytes = &body.bytes[..];
    let is_cut_at = |length: usize| length < bytes.len() || body.end != End::Complete;
    let budget = bytes.len().min(max_bytes);
    let charset = Charset::of(bytes, media);

    let mut shown = if bytes.is_empty() || (media.is_text() && !sniff::has_nul(bytes, &charset)) {
        let decode = |length: usize| charset.decode(&bytes[..length], is_cut_at(length), mask);
        let mut text = decode(budget);
        if !room.fits(&text.text) {
            text = decode(longest_below(budget, |length| room.fits(&decode(length).text)));
        }
        let mut shown = Shown::default();
        charset.describe(&text, media, mask, &mut shown);
        (shown.text, shown.body.bytes) = (text.text, text.used as u64);
        shown
    } else {
        base64(&bytes[..budget.min(room.before_base64())])
    };
    shown.body.truncated = is_cut_at(shown.body.bytes as usize);
    shown
}

pub fn base64(bytes: &[u8]) -> Shown<'static> {
    let mut shown = Shown { text: BASE64_STANDARD.encode(bytes).into(), ..Shown::default() };
    (shown.body.encoding, shown.body.bytes) = (BodyEncoding::Base64, bytes.len() as u64);
    shown
}

/// A search, because bytes and the text that they decode to differ in length.
fn longest_below(mut too_long: usize, fits: impl Fn(usize) -> bool) -> usize {
    let mut fitting = 0;
    while too_long - fitting > 1 {
        let middle = fitting.midpoint(too_long);
        if fits(middle) { fitting = middle } else { too_long = middle }
    }
    fitting
}
