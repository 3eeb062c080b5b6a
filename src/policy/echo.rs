//! The spellings in which a server may echo a secret. Built as syntax trees, since the parser of regular expressions
//! would bring its Unicode tables, which slow the addon's load.

use base64::prelude::{BASE64_STANDARD, Engine};
use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Hir, Repetition};

/// No spelling here takes more bytes than this for one byte of a secret.
pub const WIDEST_SPELLING: usize = 10;
/// Fewer would turn up by chance.
const FEWEST_BASE64_DIGITS: usize = 7;

pub struct Echo {
    pub pattern: Hir,
    /// A base64 digit just before a match holds bits of the secret too. In the pattern it would let a match start
    /// almost anywhere, and the search could not skip ahead.
    pub shares_a_digit: bool,
}

impl From<Hir> for Echo {
    fn from(pattern: Hir) -> Self {
        Self { pattern, shares_a_digit: false }
    }
}

/// All but UTF-16.
pub fn echoes(value: &str) -> impl Iterator<Item = Echo> {
    // Host names, header names and labels lose their case on the way to us.
    let folded = literal(&value.to_lowercase());
    [Hir::concat(value.chars().map(spellings).collect()).into(), folded.into()].into_iter().chain(in_base64(value))
}

pub fn is_base64_digit(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/".contains(byte)
}

/// ASCII as it reads inside UTF-16 of either byte order.
pub fn widened(text: &str) -> String {
    text.chars().map(String::from).collect::<Vec<_>>().join("\0")
}

pub fn literal(text: &str) -> Hir {
    Hir::literal(text.as_bytes())
}

/// `value` inside longer base64, such as Basic credentials, at each of its alignments.
fn in_base64(value: &str) -> impl Iterator<Item = Echo> {
    (0..3).filter_map(move |offset| {
        let (first_bit, end_bit) = (offset * 8_usize, (offset + value.len()) * 8);
        let encoded = BASE64_STANDARD.encode([&"  "[..offset], value].concat());
        let digits =
            encoded.get(first_bit.div_ceil(6)..end_bit / 6).filter(|digits| digits.len() >= FEWEST_BASE64_DIGITS)?;
        let digit = |c: char| if c.is_ascii_alphanumeric() { one_of([c as u8]) } else { spellings(c) };
        // A digit at either end may hold a few bits of the value and a few of its neighbour's.
        let last = (!end_bit.is_multiple_of(6)).then(|| repeated(one_of((0..128).filter(is_base64_digit)), 0, 1));
        let pattern = Hir::concat(digits.chars().map(digit).chain(last).collect());
        Some(Echo { pattern, shares_a_digit: !first_bit.is_multiple_of(6) })
    })
}

/// One character: percent-encoded or JSON-escaped (each also twice), as an HTML entity, or as it is.
fn spellings(c: char) -> Hir {
    let (code, utf8) = (u32::from(c), c.to_string());
    // Spelt out, since the search for a match's first bytes stops at a repetition.
    let escaped = |most, text: &str| {
        Hir::alternation((1..=most).rev().map(|count| literal(&("\\".repeat(count) + text))).collect())
    };
    let percent = |byte| [literal("%"), repeated(literal("25"), 0, 1), any_case(&format!("{byte:02x}"))];
    let json = |unit: &u16| [escaped(2, ""), any_case(&format!("u{unit:04x}"))];
    let entity = |start, digits: String| {
        Hir::concat(vec![any_case(start), repeated(literal("0"), 0, 2), any_case(&digits), literal(";")])
    };
    let mut all = vec![
        Hir::concat(utf8.bytes().flat_map(percent).collect()),
        Hir::concat(c.encode_utf16(&mut [0; 2]).iter().flat_map(json).collect()),
        entity("&#", format!("{code}")),
        entity("&#x", format!("{code:x}")),
    ];
    all.extend(match c {
        '/' => vec![escaped(3, "/")],
        '"' => vec![escaped(3, "\""), literal("&quot;")],
        '\\' => vec![escaped(3, "\\")],
        '\n' => vec![escaped(2, "n")],
        '\r' => vec![escaped(2, "r")],
        '\t' => vec![escaped(2, "t")],
        ' ' => vec![literal("+")],
        '&' => vec![literal("&amp;")],
        '<' => vec![literal("&lt;")],
        '>' => vec![literal("&gt;")],
        '\'' => vec![literal("&apos;")],
        // As a header carries it.
        '\u{80}'..='\u{ff}' => vec![one_of([code as u8])],
        _ => Vec::new(),
    });
    all.push(literal(&utf8));
    Hir::alternation(all)
}

fn any_case(ascii: &str) -> Hir {
    Hir::concat(ascii.bytes().map(|byte| one_of([byte, byte.to_ascii_uppercase()])).collect())
}

fn one_of(bytes: impl IntoIterator<Item = u8>) -> Hir {
    Hir::class(Class::Bytes(ClassBytes::new(bytes.into_iter().map(|byte| ClassBytesRange::new(byte, byte)))))
}

fn repeated(pattern: Hir, min: u32, max: u32) -> Hir {
    Hir::repetition(Repetition { min, max: Some(max), greedy: true, sub: Box::new(pattern) })
}
