//! Reads, changes and deletes the parts of a value that keys, indexes and slices name.

use std::collections::{BTreeMap, HashSet};
use std::mem::take;
use std::ops::Range;
use std::rc::Rc;

use super::number::Number;
use super::value::{Error, Map, Outcome, Value};

impl Value {
    /// `.[step]`
    pub fn child(&self, step: &Self) -> Outcome {
        Ok(match (self, step) {
            (Self::Object(fields), Self::String(key)) => fields.get(key).cloned().unwrap_or_default(),
            (Self::Array(items), Self::Number(index)) => {
                position(index, items.len()).and_then(|index| items.get(index)).cloned().unwrap_or_default()
            }
            (Self::Null, Self::String(_) | Self::Number(_) | Self::Object(_)) => Self::Null,
            (Self::Array(items), Self::Object(slice)) => items[span(slice, items.len())?].iter().cloned().collect(),
            (Self::String(text), Self::Object(slice)) => {
                let span = span(slice, text.chars().count())?;
                text.chars().skip(span.start).take(span.len()).collect::<String>().into()
            }
            (Self::Array(items), Self::Array(run)) => {
                let starts = (0..items.len()).filter(|start| !run.is_empty() && items[*start..].starts_with(run));
                starts.map(Self::from).collect()
            }
            _ => return Err(cannot_index(self, step)),
        })
    }

    /// Replaces what `path` leads to, creating what is missing on the way. It copies nothing that has no other owner.
    pub fn change<E: From<Error>>(
        &mut self,
        path: &[Self],
        change: impl FnOnce(Self) -> Result<Self, E>,
    ) -> Result<(), E> {
        let Some((step, rest)) = path.split_first() else {
            *self = change(take(self))?;
            return Ok(());
        };
        if let Self::Null = self {
            *self = if let Self::String(_) = step { Self::Object(Rc::default()) } else { Self::Array(Rc::default()) };
        }
        match (self, step) {
            (Self::Object(fields), Self::String(key)) => {
                Rc::make_mut(fields).entry(key.clone()).or_default().change(rest, change)
            }
            (Self::Array(items), Self::Number(index)) => {
                let index = position(index, items.len()).filter(|index| *index < 1 << 29);
                let index = index.ok_or_else(|| step.fault("is out of bounds as an index"))?;
                let items = Rc::make_mut(items);
                items.resize(items.len().max(index + 1), Self::Null);
                items[index].change(rest, change)
            }
            (Self::Array(items), Self::Object(slice)) => {
                let span = span(slice, items.len())?;
                let mut part: Self = items[span.clone()].iter().cloned().collect();
                part.change(rest, change)?;
                Rc::make_mut(items).splice(span, part.as_array()?.iter().cloned());
                Ok(())
            }
            (parent, _) => Err(cannot_index(parent, step).into()),
        }
    }

    /// Deletes all `paths` at once, so that no deletion shifts the index of another.
    pub fn without(mut self, paths: &[&[Self]]) -> Outcome {
        if matches!(self, Self::Null) || paths.iter().any(|path| path.is_empty()) {
            return Ok(Self::Null);
        }
        let mut below: BTreeMap<&Self, Vec<&[Self]>> = BTreeMap::new();
        let (mut keys, mut indexes) = (HashSet::new(), HashSet::new());
        for path in paths {
            match (&self, path) {
                (_, [step, rest @ ..]) if !rest.is_empty() => below.entry(step).or_default().push(rest),
                (Self::Object(_), [Self::String(key)]) => keys.extend([key]),
                (Self::Array(items), [Self::Number(index)]) => indexes.extend(position(index, items.len())),
                (Self::Array(items), [Self::Object(slice)]) => indexes.extend(span(slice, items.len())?),
                _ => return Err(cannot_index(&self, &path[0])),
            }
        }
        for (step, paths) in below {
            if self.child(step)? != Self::Null {
                self.change(std::slice::from_ref(step), |child| child.without(&paths))?;
            }
        }
        match &mut self {
            Self::Object(fields) if !keys.is_empty() => Rc::make_mut(fields).retain(|key, _| !keys.contains(key)),
            Self::Array(items) if !indexes.is_empty() => {
                let mut index = 0..;
                Rc::make_mut(items).retain(|_| index.next().is_some_and(|index| !indexes.contains(&index)));
            }
            _ => {}
        }
        Ok(self)
    }
}

/// A negative index counts from the end.
fn position(index: &Number, length: usize) -> Option<usize> {
    let index = (!index.to_f64().is_nan()).then(|| index.truncated())?;
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok()
}

fn span(slice: &Map, length: usize) -> Outcome<Range<usize>> {
    let bound = |name: &str, open, round: fn(f64) -> f64| match slice.get(name) {
        Some(Value::Null) => Ok(open),
        Some(Value::Number(bound)) => {
            let bound = bound.to_f64();
            Ok((round(if bound < 0.0 { bound + length as f64 } else { bound }) as usize).min(length))
        }
        _ => Err(Error::str("The start and end of a slice must be numbers")),
    };
    let start = bound("start", 0, f64::floor)?;
    Ok(start..bound("end", length, f64::ceil)?.max(start))
}

fn cannot_index(parent: &Value, step: &Value) -> Error {
    Error::str(format_args!("Cannot index {} with {step}", parent.kind()))
}
