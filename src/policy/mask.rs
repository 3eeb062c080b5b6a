//! Hides secrets in what comes back, in any mix of the escapes that an echo may use.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use regex_automata::MatchKind;
use regex_automata::meta::Regex;
use regex_automata::util::prefilter::Prefilter;
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::Extractor;

use super::echo::{self, Echo, WIDEST_SPELLING, is_base64_digit, widened};
use crate::error::{Code, Result};

pub struct Hidden {
    pub value: String,
    pub stand_in: String,
}

impl Hidden {
    /// Each pattern that an echo may match, with what replaces it.
    fn echoes(&self) -> impl Iterator<Item = (Hir, Replacement)> {
        let Self { value, stand_in } = self;
        let wide = (echo::literal(&widened(value)).into(), widened(stand_in));
        let all = echo::echoes(value).map(|echo| (echo, stand_in.clone())).chain([wide]);
        all.map(|(Echo { pattern, shares_a_digit }, stand_in)| (pattern, Replacement { stand_in, shares_a_digit }))
    }
}

struct Replacement {
    stand_in: String,
    shares_a_digit: bool,
}

#[derive(Default)]
pub struct Mask {
    regex: Option<Regex>,
    /// By pattern.
    replacements: Vec<Replacement>,
    longest_echo: usize,
}

impl Mask {
    pub fn new(hidden: impl Iterator<Item = Hidden>) -> Result<Self> {
        let mut hidden: Vec<Hidden> = hidden.collect();
        // Where one secret starts with another, the longer must match.
        hidden.sort_by_key(|hidden| Reverse(hidden.value.len()));
        let Some(longest) = hidden.first() else { return Ok(Self::default()) };
        let longest_echo = longest.value.len() * WIDEST_SPELLING;

        let (patterns, replacements): (Vec<_>, Vec<_>) = hidden.iter().flat_map(Hidden::echoes).unzip();
        let config = Regex::config().utf8_empty(false).nfa_size_limit(Some(256 << 20));
        let regex = Regex::builder()
            .configure(config.auto_prefilter(false).prefilter(starts_of(&patterns)))
            .build_many_from_hir(&patterns)
            .map_err(|_| Code::Config.because("the secrets are too long to mask"))?;
        Ok(Self { regex: Some(regex), replacements, longest_echo })
    }

    pub fn is_empty(&self) -> bool {
        self.regex.is_none()
    }

    /// How far past a cut one must read to see a secret that lies across it.
    pub fn lookahead(&self) -> usize {
        self.longest_echo
    }

    /// The first `end` bytes, masked. A secret that starts before `end` is masked whole. `None` if there is none.
    pub fn replace(&self, bytes: &[u8], end: usize) -> Option<Vec<u8>> {
        let mut masked = Vec::new();
        let mut copied = 0;
        for found in self.regex.as_ref()?.find_iter(bytes) {
            let Replacement { stand_in, shares_a_digit } = &self.replacements[found.pattern()];
            let takes_digit = *shares_a_digit && bytes[copied..found.start()].last().is_some_and(is_base64_digit);
            let start = found.start() - usize::from(takes_digit);
            if start >= end {
                break;
            }
            masked.extend_from_slice(&bytes[copied..start]);
            masked.extend_from_slice(stand_in.as_bytes());
            copied = found.end();
        }
        (copied > 0).then(|| {
            masked.extend_from_slice(&bytes[copied.min(end)..end]);
            masked
        })
    }

    /// What stands in for each secret that `bytes` holds.
    pub fn stand_ins_for<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = &'a str> {
        self.regex
            .iter()
            .flat_map(move |regex| regex.find_iter(bytes))
            .map(|found| self.replacements[found.pattern()].stand_in.as_str())
    }

    pub fn bytes<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        self.replace(bytes, bytes.len()).map_or(bytes.into(), Cow::Owned)
    }

    pub fn text<'a>(&self, text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
        let text = text.into();
        self.replace(text.as_bytes(), text.len())
            .map_or(text, |masked| String::from_utf8_lossy(&masked).into_owned().into())
    }
}

/// Skips to where a match could start, for up to about three secrets. The library's own choice takes too many
/// spellings for its fast search.
fn starts_of(patterns: &[Hir]) -> Option<Prefilter> {
    let mut starts = BTreeSet::new();
    for pattern in patterns {
        let found = Extractor::new().limit_literal_len(3).limit_total(2000).extract(pattern);
        starts.extend(found.literals()?.iter().map(|start| start.as_bytes().to_vec()));
    }
    Prefilter::new(MatchKind::LeftmostFirst, &Vec::from_iter(starts)).filter(Prefilter::is_fast)
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;
    use crate::seeded;

    fn mask(values: &[&str]) -> Mask {
        Mask::new(values.iter().map(|value| Hidden { value: value.to_string(), stand_in: "${S}".into() })).unwrap()
    }

    #[test]
    fn masks_any_mix_of_escapes_wherever_it_is_cut() {
        seeded::check(150, |rng| {
            let secret = format!(
                "k{}z",
                seeded::jumble(rng, &["a", "Q", "7", "/", "+", "=", "\"", "\\", "%", "&", "é", "😀"], 8)
            );
            let spell = |c: char| match rng.u8(..4) {
                0 => c.to_string(),
                1 => c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
                2 => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
                _ => format!("&#{};", u32::from(c)),
            };
            let echo: String = secret.chars().map(spell).collect();
            // With many others, the search goes another way.
            let others = &["one-1234", "two-1234", "Six-1234", "far-1234", "big-1234"][..rng.usize(..=5)];
            let (mask, body) = (mask(&[others, &[&secret]].concat()), format!("<{echo}>"));
            let padded = |text: &str| format!("{0}{text}{0}", ".".repeat(100));
            assert_eq!(mask.text(padded(&body)), padded("<${S}>"), "{secret} as {echo}");
            assert!(echo.len() <= mask.lookahead());
            assert_eq!(mask.text(&body), "<${S}>", "{secret} as {echo}");
            assert_eq!(mask.replace(body.as_bytes(), rng.usize(2..body.len())).unwrap(), b"<${S}");
        });
    }

    #[test]
    fn the_longer_of_two_secrets_wins_and_case_matters() {
        assert_eq!(mask(&["abc", "abcdef"]).text("abcdef ABC"), "${S} ABC");
    }

    #[test]
    fn masks_basic_credentials_whatever_the_length_of_the_user_name() {
        for user in ["a", "an", "ann"] {
            let masked =
                mask(&["s3cr?t>pass"]).text(BASE64_STANDARD.encode(format!("{user}:s3cr?t>pass"))).into_owned();
            let (before, after) = masked.split_once("${S}").unwrap();
            assert!(before.len() == (user.len() + 1) * 8 / 6 && after.trim_end_matches('=').is_empty(), "{masked}");
        }
    }

    #[test]
    fn masks_utf_16() {
        for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
            let wide = |text: &str| text.encode_utf16().flat_map(bytes_of).collect::<Vec<u8>>();
            assert_eq!(mask(&["token"]).bytes(&wide("a token.")), wide("a ${S}."));
        }
    }
}
