//! A jq number, which keeps its digits until arithmetic makes a new one.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use hifijson::SliceLexer;
use hifijson::num::Lex;

use super::text::Text;

#[derive(Clone)]
pub enum Number {
    Int(i64),
    Float(f64),
    /// Valid JSON that neither of the others would print back: `1.00`, `1e3`, `-0`, twenty digits.
    Literal(Text),
}

impl Number {
    /// From a number that [`crate::json::Reader`] has accepted.
    pub fn from_json(text: Cow<'static, str>) -> Self {
        match text.parse() {
            Ok(int) if text != "-0" => Self::Int(int),
            _ if text.ends_with(|last: char| last.is_ascii_digit()) => Self::Literal(text.into()),
            _ => Self::Float(text.parse().unwrap_or(f64::NAN)),
        }
    }

    /// Also takes what JSON does not: `+1`, `007`, `.5`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut lexer = SliceLexer::new(text.as_bytes());
        if lexer.num_ignore().validate().is_ok() && lexer.as_slice().is_empty() {
            return Some(Self::from_json(text.to_owned().into()));
        }
        text.parse().map(Self::Int).ok().or_else(|| text.parse().map(Self::Float).ok())
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Int(int) => *int as f64,
            Self::Float(float) => *float,
            Self::Literal(text) => text.parse().unwrap_or(f64::NAN),
        }
    }

    /// Without its fraction, as jq takes an index or an operand of `%`.
    pub fn truncated(&self) -> i64 {
        if let Self::Int(int) = self { *int } else { self.to_f64() as i64 }
    }

    /// Whether it prints as digits alone.
    pub fn is_integer(&self) -> bool {
        match self {
            Self::Int(_) => true,
            Self::Float(float) => float.fract() == 0.0 && float.abs() < 1e15,
            Self::Literal(text) => !text.contains(['.', 'e', 'E']),
        }
    }

    /// Exact while integers stay within 64 bits.
    pub fn combine(&self, other: &Self, exact: fn(i64, i64) -> Option<i64>, rounded: fn(f64, f64) -> f64) -> Self {
        let int = if let (Self::Int(left), Self::Int(right)) = (self, other) { exact(*left, *right) } else { None };
        int.map_or_else(|| Self::Float(rounded(self.to_f64(), other.to_f64())), Self::Int)
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Float(float) => Self::Float(-float),
            Self::Int(int) if *int != i64::MIN => Self::Int(-int),
            written => {
                let text = written.to_string();
                Self::from_json(text.strip_prefix('-').map_or_else(|| format!("-{text}"), Into::into).into())
            }
        }
    }

    /// NaN sorts first. Long integers that round to the same float are still told apart.
    pub fn compare(&self, other: &Self) -> Ordering {
        if let (Self::Int(left), Self::Int(right)) = (self, other) {
            return left.cmp(right);
        }
        let (left, right) = (self.to_f64(), other.to_f64());
        match left.partial_cmp(&right) {
            None => right.is_nan().cmp(&left.is_nan()),
            Some(Ordering::Equal) if left.abs() >= 1e15 && self.is_integer() && other.is_integer() => {
                let (ours, theirs) = (self.to_string(), other.to_string());
                let by_size = (ours.len(), ours).cmp(&(theirs.len(), theirs));
                if left < 0.0 { by_size.reverse() } else { by_size }
            }
            Some(order) => order,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(out),
            Self::Literal(text) => out.write_str(text),
            Self::Float(float) if float.is_nan() => out.write_str("null"),
            Self::Float(float) => write_float(float.clamp(f64::MIN, f64::MAX), out),
        }
    }
}

/// As jq does: `2` for a whole number, and an exponent only instead of a long run of zeros.
fn write_float(float: f64, out: &mut fmt::Formatter) -> fmt::Result {
    let scientific = format!("{float:e}");
    let (mantissa, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
    let exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    if (-4..digits + 15).contains(&exponent) {
        write!(out, "{float}")
    } else {
        write!(out, "{mantissa}e{exponent:+03}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn literals_print_as_written() {
        for text in ["1.00", "-0", "1E+400", "1736184243098437392", "-123456789012345678901234567890", "0.10"] {
            assert_eq!(number(text).to_string(), text);
            assert_eq!(number(text).negated().negated().to_string(), text.replace("-0", "0"));
        }
    }

    #[test]
    fn floats_print_as_in_jq() {
        let cases = [(2.0, "2"), (0.0001, "0.0001"), (0.00001, "1e-05"), (1e15, "1000000000000000"), (1e16, "1e+16")];
        for (float, text) in cases.into_iter().chain([(f64::NAN, "null"), (f64::INFINITY, "1.7976931348623157e+308")]) {
            assert_eq!(Number::Float(float).to_string(), text);
        }
    }

    #[test]
    fn long_integers_compare_exactly() {
        let rising = ["-18446744073709551617", "-18446744073709551616", "0.5", "9223372036854775807"];
        let rising = rising.into_iter().chain(["9223372036854775808", "99999999999999999999", "100000000000000000000"]);
        let rising: Vec<_> = rising.map(number).collect();
        assert!(rising.windows(2).all(|pair| pair[0].compare(&pair[1]).is_lt()));
        assert!(number("1.00").compare(&number("1")).is_eq());
    }
}
