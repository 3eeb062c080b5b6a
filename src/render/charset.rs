//! Bytes to text, by the label that the response gives.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::declaration::declared_in;
use super::shown::Shown;
use crate::policy::mask::Mask;
use crate::response::media::Media;
use crate::wording::{clip, one_line};

pub struct Charset {
    encoding: &'static Encoding,
    bom_length: usize,
}

pub struct Text<'a> {
    pub text: Cow<'a, str>,
    /// How many bytes it was made from.
    pub used: usize,
    pub is_lossy: bool,
}

impl Charset {
    pub fn of(bytes: &[u8], media: &Media) -> Self {
        let is_document = media.is_html() || media.is_xml() || media.essence.is_empty();
        let labelled = || media.declared_encoding().or_else(|| is_document.then(|| declared_in(bytes))?);
        let (encoding, bom_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (labelled().unwrap_or(UTF_8), 0));
        Self { encoding, bom_length }
    }

    pub fn is_utf16(&self) -> bool {
        self.encoding == UTF_16LE || self.encoding == UTF_16BE
    }

    /// If the bytes were cut, a character that the cut split is left out.
    pub fn decode<'a>(&self, bytes: &'a [u8], is_cut: bool, mask: &Mask) -> Text<'a> {
        let decode = |used: usize| {
            let (text, is_lossy) = self.encoding.decode_without_bom_handling(&bytes[self.bom_length.min(used)..used]);
            // A secret that is not ASCII has other bytes in other charsets.
            Text { text: if self.encoding == UTF_8 { text } else { mask.text(text) }, used, is_lossy }
        };
        let mut ends = (bytes.len().saturating_sub(3)..=bytes.len()).rev();
        match (is_cut, self.encoding == UTF_8) {
            (false, _) => decode(bytes.len()),
            (true, true) => {
                let is_split_at = |end: &usize| {
                    str::from_utf8(&bytes[*end..]).is_err_and(|e| e.valid_up_to() == 0 && e.error_len().is_none())
                };
                decode(ends.find(is_split_at).unwrap_or(bytes.len()))
            }
            (true, false) => {
                ends.map(decode).find(|start| !start.text.ends_with('\u{fffd}')).unwrap_or_else(|| decode(bytes.len()))
            }
        }
    }

    pub fn describe(&self, text: &Text, media: &Media, mask: &Mask, shown: &mut Shown) {
        shown.body.charset = (self.encoding != UTF_8).then(|| self.encoding.name().to_ascii_lowercase());
        if let Some(label) = media.charset.as_ref().filter(|_| media.declared_encoding().is_none()) {
            let label = mask.text(label);
            shown.notes.push(format!(
                "the charset {} is unknown; read as {}",
                one_line(&clip(&label, 20)),
                self.encoding.name()
            ));
        }
        if text.is_lossy {
            shown.notes.push(format!("some bytes do not decode as {} and show as \u{fffd}", self.encoding.name()));
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::GBK;

    use super::*;
    use crate::seeded;

    #[test]
    fn a_cut_splits_no_character() {
        seeded::check(500, |rng| {
            let text = seeded::jumble(rng, &["a", "é", "語", "😀"], 6);
            let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let gb18030 = encoding_rs::GB18030.encode(&text).0;
            for (encoding, bytes) in [(UTF_8, text.as_bytes()), (UTF_16LE, &utf16), (GBK, &gb18030)] {
                let cut = rng.usize(..=bytes.len());
                let start = Charset { encoding, bom_length: 0 }.decode(&bytes[..cut], true, &Mask::default());
                assert!(text.starts_with(&*start.text) && !start.is_lossy && cut - start.used < 4, "{text} {cut}");
            }
        });
    }
}
