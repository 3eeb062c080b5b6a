//! The values that filters work on.
//!
//! jaq's own JSON type differs from jq where it shows: it prints `4 / 2` as `2.0`, reorders keys on `del`, cannot
//! assign below a missing key, and quotes a whole body in an error. This one follows jq.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use indexmap::IndexMap;

use super::number::Number;
use super::text::Text;
use crate::failure::Failure;
use crate::json::{Reader, Token};

pub type Map = IndexMap<Text, Value, foldhash::fast::RandomState>;
pub type Error = jaq_core::Error<Value>;
pub type Outcome<T = Value> = Result<T, Error>;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    Array(Rc<Vec<Value>>),
    Object(Rc<Map>),
}

/// Turns a slice of the text being read into a string that can outlive the reader.
pub type Keep<'a> = fn(Cow<'a, str>) -> Cow<'static, str>;

impl Value {
    pub fn read<'a>(reader: &mut Reader<'a>, keep: Keep<'a>) -> Result<Self, Failure> {
        Self::read_with(reader, keep, &mut Vec::new(), &mut Vec::new())
    }

    /// Children gather on two shared stacks, so that each container is allocated once, at its size.
    fn read_with<'a>(
        reader: &mut Reader<'a>,
        keep: Keep<'a>,
        keys: &mut Vec<Text>,
        values: &mut Vec<Self>,
    ) -> Result<Self, Failure> {
        let (first_key, first_value) = (keys.len(), values.len());
        Ok(match reader.token()? {
            Token::Null => Self::Null,
            Token::Bool(bool) => Self::Bool(bool),
            Token::Number(text) => Self::Number(Number::from_json(keep(text.into()))),
            Token::String(text) => Self::String(keep(text).into()),
            Token::Array => {
                reader.items(|reader| Self::read_with(reader, keep, keys, values).map(|item| values.push(item)))?;
                values.drain(first_value..).collect()
            }
            Token::Object => {
                reader.fields(|reader, key| {
                    keys.push(keep(key).into());
                    Self::read_with(reader, keep, keys, values).map(|value| values.push(value))
                })?;
                Self::Object(Rc::new(keys.drain(first_key..).zip(values.drain(first_value..)).collect()))
            }
        })
    }

    pub fn record<const N: usize>(fields: [(&'static str, Self); N]) -> Self {
        Self::Object(Rc::new(fields.into_iter().map(|(key, value)| (Text::Static(key), value)).collect()))
    }

    pub fn kind(&self) -> &'static str {
        ["null", "boolean", "number", "string", "array", "object"][self.rank()]
    }

    /// An error about this value, such as `number (1) has no keys`.
    pub fn fault(&self, predicate: &str) -> Error {
        Error::str(format_args!("{self} {predicate}"))
    }

    pub fn as_str(&self) -> Outcome<&str> {
        if let Self::String(text) = self { Ok(text) } else { Err(self.fault("is not a string")) }
    }

    pub fn as_array(&self) -> Outcome<&[Self]> {
        if let Self::Array(items) = self { Ok(items) } else { Err(self.fault("is not an array")) }
    }

    fn rank(&self) -> usize {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Number(_) => 2,
            Self::String(_) => 3,
            Self::Array(_) => 4,
            Self::Object(_) => 5,
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Number(left), Self::Number(right)) => left.compare(right),
            (Self::String(left), Self::String(right)) => left.cmp(right),
            (Self::Array(left), Self::Array(right)) => left.cmp(right),
            (Self::Object(left), Self::Object(right)) => {
                let keys = sorted_keys(left);
                let values = |map| keys.iter().map(move |key| Map::get(map, *key));
                keys.cmp(&sorted_keys(right)).then_with(|| values(left).cmp(values(right)))
            }
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

fn sorted_keys(map: &Map) -> Vec<&Text> {
    let mut keys: Vec<_> = map.keys().collect();
    keys.sort_unstable();
    keys
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(Number::Float(float)), _) if float.is_nan() => false,
            (Self::Object(left), Self::Object(right)) => left == right,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}

impl From<bool> for Value {
    fn from(bool: bool) -> Self {
        Self::Bool(bool)
    }
}

impl From<isize> for Value {
    fn from(int: isize) -> Self {
        Self::Number(Number::Int(int as i64))
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(Number::Int(count as i64))
    }
}

impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Self::Number(Number::Float(float))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// A slice, as a step of a path.
impl From<jaq_core::val::Range<Value>> for Value {
    fn from(range: jaq_core::val::Range<Value>) -> Self {
        Self::record([("start", range.start.unwrap_or_default()), ("end", range.end.unwrap_or_default())])
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::Array(Rc::new(items.into_iter().collect()))
    }
}
