//! Reads a JSON object key by key, so that an error names the key and never repeats its value, which may be a secret.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::{Code, Result};
use crate::wording::quoted;

pub struct Fields<'a> {
    unread: BTreeMap<String, &'a RawValue>,
    known: Vec<&'static str>,
    code: Code,
}

impl<'a> Fields<'a> {
    pub fn parse(json: &'a str, what: &str, code: Code) -> Result<Self> {
        let unread = serde_json::from_str(json).map_err(|_| code.because(format!("{what} must be an object")))?;
        Ok(Self { unread, known: Vec::with_capacity(20), code })
    }

    pub fn take<T: Deserialize<'a>>(&mut self, key: &'static str, expected: &str) -> Result<Option<T>> {
        self.take_if(key, |_| true, || expected.into())
    }

    /// Keeps the order of the keys.
    pub fn take_strings(&mut self, key: &'static str) -> Result<Option<IndexMap<String, String>>> {
        let written: Option<IndexMap<String, &RawValue>> = self.take(key, "an object whose values are strings")?;
        let entry = |(name, raw): (String, &RawValue)| match serde_json::from_str(raw.get()) {
            Ok(value) => Ok((name, value)),
            Err(_) => Err(self.code.because(format!("{key}: the value of {} must be a string", quoted(&name)))),
        };
        written.map(|written| written.into_iter().map(entry).collect()).transpose()
    }

    pub fn take_number(&mut self, key: &'static str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        let expected = || format!("a whole number from {} to {}", range.start(), range.end());
        self.take_if(key, |number| range.contains(number), expected)
    }

    fn take_if<T: Deserialize<'a>>(
        &mut self,
        key: &'static str,
        is_valid: impl Fn(&T) -> bool,
        expected: impl Fn() -> String,
    ) -> Result<Option<T>> {
        self.known.push(key);
        let Some(raw) = self.unread.remove(key) else { return Ok(None) };
        match serde_json::from_str(raw.get()) {
            Ok(value) if is_valid(&value) => Ok(Some(value)),
            _ => Err(self.code.because(format!("{key} must be {}", expected()))),
        }
    }

    /// Refuses any key that was not taken.
    pub fn finish(self) -> Result<()> {
        let Some(key) = self.unread.keys().next() else { return Ok(()) };
        Err(self.code.because(format!("unknown key {}; the keys are {}", quoted(key), self.known.join(", "))))
    }
}
