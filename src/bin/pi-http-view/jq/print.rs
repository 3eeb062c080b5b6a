//! Values as text: compact JSON, and a short form for errors.

use std::fmt;
use std::io::{self, Write};

use super::value::Value;
use crate::clip::clip;

impl Value {
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let comma = |index: usize| &b","[..index.min(1)];
        match self {
            Self::Null => out.write_all(b"null"),
            Self::Bool(bool) => write!(out, "{bool}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::String(text) => Ok(serde_json::to_writer(out, &**text)?),
            Self::Array(items) => {
                out.write_all(b"[")?;
                for (index, item) in items.iter().enumerate() {
                    out.write_all(comma(index))?;
                    item.write_json(out)?;
                }
                out.write_all(b"]")
            }
            Self::Object(fields) => {
                out.write_all(b"{")?;
                for (index, (key, value)) in fields.iter().enumerate() {
                    out.write_all(comma(index))?;
                    serde_json::to_writer(&mut *out, &**key)?;
                    out.write_all(b":")?;
                    value.write_json(out)?;
                }
                out.write_all(b"}")
            }
        }
    }

    /// A string as it is, anything else as JSON.
    pub fn write_bare(&self, out: &mut impl Write) -> io::Result<()> {
        if let Self::String(text) = self { out.write_all(text.as_bytes()) } else { self.write_json(out) }
    }

    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json).expect("a Vec takes every write");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

/// For errors alone, jaq's included: the type and the start of the value, as in `array ([1,2,…)`.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const CHARS: usize = 30;
        if let Self::Null = self {
            return out.write_str("null");
        }
        // Writing stops at the end of the buffer, so a large value costs no more than a small one.
        let mut start = io::Cursor::new([0; CHARS * 4 + 4]);
        self.write_json(&mut start).ok();
        let start = String::from_utf8_lossy(&start.get_ref()[..start.position() as usize]);
        write!(out, "{} ({})", self.kind(), clip(&start, CHARS))
    }
}
