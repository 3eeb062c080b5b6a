//! Reads JSON a token at a time, borrowing from the text. Numbers stay as they were written.

use std::borrow::Cow;

use hifijson::escape::Lex as _;
use hifijson::num::Lex as _;
use hifijson::token::Lex as _;
use hifijson::{Read, SliceLexer};

use crate::failure::Failure;
use crate::limits::NESTING;

pub enum Token<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(Cow<'a, str>),
    /// To be followed by [`Reader::items`].
    Array,
    /// To be followed by [`Reader::fields`].
    Object,
}

pub struct Reader<'a> {
    text: &'a str,
    lexer: SliceLexer<'a>,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = SliceLexer::new(text.as_bytes());
        lexer.strip_prefix("\u{feff}".as_bytes());
        // Gerrit and some Google APIs send this first, so that no page can run their JSON as a script.
        lexer.strip_prefix(b")]}'");
        Self { text, lexer, depth: 0 }
    }

    /// Whether another top-level value follows, as in NDJSON or a JSON text sequence.
    pub fn has_value(&mut self) -> bool {
        self.lexer.skip_until(|byte| !is_separator(byte));
        !self.rest().is_empty()
    }

    pub fn rest(&self) -> &'a [u8] {
        self.lexer.as_slice()
    }

    pub fn token(&mut self) -> Result<Token<'a>, Failure> {
        let token = match self.lexer.ws_peek() {
            Some(b'"') => return self.string().map(Token::String),
            Some(b'[') => return Ok(Token::Array),
            Some(b'{') => return Ok(Token::Object),
            _ if self.lexer.strip_prefix(b"null") => Token::Null,
            _ if self.lexer.strip_prefix(b"true") => Token::Bool(true),
            _ if self.lexer.strip_prefix(b"false") => Token::Bool(false),
            _ => Token::Number(self.number()?),
        };
        // Otherwise `2024-01-02` would read as a row of numbers.
        if self.depth == 0 && self.lexer.peek_next().is_some_and(|byte| !is_separator(byte)) {
            return Err(self.unexpected());
        }
        Ok(token)
    }

    /// Calls `item` to read each item of the array that starts here.
    pub fn items(&mut self, item: impl FnMut(&mut Self) -> Result<(), Failure>) -> Result<(), Failure> {
        self.sequence(b']', item)
    }

    /// Calls `field` with each key of the object that starts here, to read its value.
    pub fn fields(
        &mut self,
        mut field: impl FnMut(&mut Self, Cow<'a, str>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.sequence(b'}', |reader| {
            if reader.lexer.ws_peek() != Some(b'"') {
                return Err(reader.unexpected());
            }
            let key = reader.string()?;
            if reader.take(b':') { field(reader, key) } else { Err(reader.unexpected()) }
        })
    }

    fn sequence(&mut self, close: u8, mut each: impl FnMut(&mut Self) -> Result<(), Failure>) -> Result<(), Failure> {
        if self.depth == NESTING {
            return Err(Failure::too_deep());
        }
        self.depth += 1;
        self.lexer.take_next();
        let mut first = true;
        while !self.take(close) {
            if !std::mem::take(&mut first) && !self.take(b',') {
                return Err(self.unexpected());
            }
            each(self)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn number(&mut self) -> Result<&'a str, Failure> {
        let start = self.offset();
        // Python writes these, and jq reads them.
        let is_special = ["NaN", "Infinity", "-Infinity"].iter().any(|word| self.lexer.strip_prefix(word.as_bytes()));
        if !is_special && self.lexer.num_ignore().validate().is_err() {
            return Err(self.unexpected());
        }
        Ok(&self.text[start..self.offset()])
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Failure> {
        self.lexer.take_next();
        let mut string = Cow::Borrowed(self.unescaped_run());
        while !self.lexer.strip_prefix(b"\"") {
            let escaped = self.escape().ok_or_else(|| self.unexpected())?;
            string.to_mut().push(escaped);
            string.to_mut().push_str(self.unescaped_run());
        }
        Ok(string)
    }

    fn unescaped_run(&mut self) -> &'a str {
        let (start, rest) = (self.offset(), self.rest());
        let length = memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
        self.lexer = SliceLexer::new(&rest[length..]);
        &self.text[start..start + length]
    }

    fn escape(&mut self) -> Option<char> {
        let start = self.rest();
        let kind = self.lexer.strip_prefix(b"\\").then(|| self.lexer.take_next())??;
        self.lexer.escape(kind).ok().or_else(|| {
            // Half a surrogate pair, which JavaScript writes for a string that was cut inside an emoji.
            self.lexer = SliceLexer::new(&start[2..]);
            (kind == b'u' && self.lexer.hex::<u16>().is_ok()).then_some(char::REPLACEMENT_CHARACTER)
        })
    }

    fn take(&mut self, byte: u8) -> bool {
        self.lexer.eat_whitespace();
        self.lexer.strip_prefix(&[byte])
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    #[cold]
    fn unexpected(&self) -> Failure {
        let offset = self.offset();
        Failure::NotJson(match self.text.get(offset..).map(|rest| rest.chars().next()) {
            Some(None) => "it ends in the middle of a value".into(),
            Some(Some(found)) => format!("unexpected {found:?} at byte {offset}"),
            None => format!("unexpected character before byte {offset}"),
        })
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | 0x1e)
}

/// A string as JSON writes it.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("a string always serializes")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skip(reader: &mut Reader) -> Result<(), Failure> {
        match reader.token()? {
            Token::Array => reader.items(skip),
            Token::Object => reader.fields(|reader, _| skip(reader)),
            _ => Ok(()),
        }
    }

    fn count(text: &str) -> Result<usize, Failure> {
        let (mut reader, mut values) = (Reader::new(text), 0);
        while reader.has_value() {
            skip(&mut reader)?;
            values += 1;
        }
        Ok(values)
    }

    #[test]
    fn reads_values_in_a_row() {
        assert_eq!(count("\u{feff}{}\r\n[1, {\"a\": null}]{}\u{1e}1 \"x\" NaN\n"), Ok(6));
        assert_eq!(count(")]}'\n[]"), Ok(1));
    }

    #[test]
    fn refuses_what_is_not_json() {
        let texts =
            ["[1,]", "[,1]", "[1 2]", "{a:1}", "{\"a\" 1}", "{\"a\":1,}", "01", "1.", "-", "nullx", "2024-01-02"];
        for text in texts.into_iter().chain(["\"\\x\"", "\"\\é\"", "\"\\u12é\"", "\"a\nb\"", "\"a", "\"\\", "<p>"]) {
            assert!(matches!(count(text), Err(Failure::NotJson(_))), "{text}");
        }
    }

    #[test]
    fn replaces_half_a_surrogate_pair() {
        let Ok(Token::String(text)) = Reader::new(r#""\ud83d\ude00 \ud83d\u0041 \ude00\n""#).token() else { panic!() };
        assert_eq!(text, "😀 \u{fffd}A \u{fffd}\n");
    }

    #[test]
    fn stops_past_the_nesting_limit() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert_eq!(count(&nested(512)), Ok(1));
        assert_eq!(count(&nested(513)), Err(Failure::too_deep()));
    }
}
