//! The values that a body gives to a filter.

use std::borrow::Cow;
use std::convert::identity;
use std::iter;

use super::events;
use super::value::Value;
use crate::failure::Failure;
use crate::json::Reader;

pub struct Inputs {
    pub values: Box<dyn Iterator<Item = Result<Value, Failure>>>,
    /// Events whose data is not JSON, other than the customary `[DONE]`.
    pub skipped: usize,
}

/// One value, or several in a row. In a `partial` body, a value that the cut may have shortened is left out.
pub fn of_json(body: &'static str, partial: bool) -> Inputs {
    let mut reader = Reader::new(body);
    let values = iter::from_fn(move || {
        let value = reader.has_value().then(|| Value::read(&mut reader, identity))?;
        let may_be_cut = matches!(value, Ok(Value::Number(_)) | Err(Failure::NotJson(_)));
        let is_on_last_line = || !reader.rest().contains(&b'\n');
        (!(partial && may_be_cut && is_on_last_line())).then_some(value)
    });
    Inputs { values: Box::new(values.fuse()), skipped: 0 }
}

pub fn of_events(body: &'static str, partial: bool) -> Result<Inputs, Failure> {
    let (mut values, mut skipped) = (Vec::new(), 0);
    for data in events::data(body, partial) {
        let data: &'static str = match data {
            Cow::Borrowed(data) => data,
            Cow::Owned(data) => data.leak(),
        };
        match of_json(data, false).values.collect::<Result<Vec<_>, _>>() {
            Ok(found) => values.extend(found),
            Err(Failure::NotJson(_)) => skipped += usize::from(data != "[DONE]"),
            Err(failure) => return Err(failure),
        }
    }
    if values.is_empty() && skipped > 0 {
        return Err(Failure::NotJson("no event has JSON as its data".into()));
    }
    Ok(Inputs { values: Box::new(values.into_iter().map(Ok)), skipped })
}
