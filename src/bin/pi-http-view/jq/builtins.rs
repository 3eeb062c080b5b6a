//! The builtins that depend on how values are stored, or that are too slow when written in jq.

use jaq_core::box_iter::box_once;
use jaq_core::native::{Filter, bome, unary, v};
use jaq_core::{Bind, Cv, RunPtr, ValT, ValX};

use super::interpreter::Jq;
use super::number::Number;
use super::text::Text;
use super::value::{Error, Outcome, Value};
use crate::json::Reader;

/// The name of `paths |= update`. No filter can spell it.
pub const MODIFY: &str = "!modify";

pub fn all() -> Vec<Filter<RunPtr<Jq>>> {
    vec![
        (MODIFY, [Bind::Fun(()), Bind::Fun(())].into(), |cv| box_once(modify(cv))),
        ("null", v(0), |_| bome(Ok(Value::Null))),
        ("true", v(0), |_| bome(Ok(true.into()))),
        ("false", v(0), |_| bome(Ok(false.into()))),
        ("nan", v(0), |_| bome(Ok(f64::NAN.into()))),
        ("infinite", v(0), |_| bome(Ok(f64::INFINITY.into()))),
        ("type", v(0), |cv| bome(Ok(Value::String(Text::Static(cv.1.kind()))))),
        ("length", v(0), |cv| bome(length(&cv.1))),
        ("reverse", v(0), |cv| bome(reverse(&cv.1))),
        ("tojson", v(0), |cv| bome(Ok(cv.1.to_json().into()))),
        ("fromjson", v(0), |cv| bome(from_json(&cv.1))),
        ("tonumber", v(0), |cv| bome(to_number(cv.1))),
        ("@csv", v(0), |cv| bome(row(&cv.1, ",", |text| format!("\"{}\"", text.replace('"', "\"\""))))),
        ("@tsv", v(0), |cv| bome(row(&cv.1, "\t", escape_tsv))),
        ("join", v(1), |cv| unary(cv, |items, separator| join(items, &separator))),
        ("has", v(1), |cv| unary(cv, |parent, step| has(&parent, &step))),
        ("contains", v(1), |cv| unary(cv, |whole, part| contains(&whole, &part))),
        ("indices", v(1), |cv| unary(cv, indices)),
        ("bsearch", v(1), |cv| unary(cv, |items, wanted| bsearch(&items, &wanted))),
        ("delpaths", v(1), |cv| unary(cv, |value, paths| delete(value, &paths))),
    ]
}

fn modify<'a>((mut arguments, value): Cv<'a, Jq>) -> ValX<'a, Value> {
    let (update, update_scope) = arguments.pop_fun();
    let (target, target_scope) = arguments.pop_fun();
    let mut paths = Vec::new();
    for found in target.paths((target_scope, (value.clone(), Default::default()))) {
        let mut path: Vec<_> = found?.1.iter().cloned().collect();
        path.reverse();
        paths.push(path);
    }
    value.modify(paths.iter().map(Vec::as_slice), |old| update.run((update_scope.clone(), old)))
}

fn delete(value: Value, paths: &Value) -> Outcome {
    value.without(&paths.as_array()?.iter().map(Value::as_array).collect::<Outcome<Vec<_>>>()?)
}

fn length(value: &Value) -> Outcome {
    Ok(match value {
        Value::Null => 0usize.into(),
        Value::Bool(_) => return Err(value.fault("has no length")),
        Value::Number(number) => Value::Number(if number.to_f64() < 0.0 { number.negated() } else { number.clone() }),
        Value::String(text) => text.chars().count().into(),
        Value::Array(items) => items.len().into(),
        Value::Object(fields) => fields.len().into(),
    })
}

fn reverse(value: &Value) -> Outcome {
    let items = if let Value::Null = value { &[] } else { value.as_array()? };
    Ok(items.iter().rev().cloned().collect())
}

fn from_json(json: &Value) -> Outcome {
    let mut reader = Reader::new(json.as_str()?);
    match Value::read(&mut reader, |text| text.into_owned().into()) {
        Ok(value) if !reader.has_value() => Ok(value),
        _ => Err(json.fault("is not JSON")),
    }
}

fn to_number(value: Value) -> Outcome {
    match &value {
        Value::Number(_) => Ok(value),
        Value::String(text) => Value::from_num(text.trim_ascii()),
        _ => Err(value.fault("cannot be parsed as a number")),
    }
}

fn row(cells: &Value, separator: &str, escape: fn(&str) -> String) -> Outcome {
    joined(cells.as_array()?.iter().cloned().map(Ok), separator, escape)
}

fn escape_tsv(text: &str) -> String {
    text.replace('\\', r"\\").replace('\t', r"\t").replace('\r', r"\r").replace('\n', r"\n")
}

fn join(items: Value, separator: &Value) -> Outcome {
    joined(items.values(), if let Value::Null = separator { "" } else { separator.as_str()? }, str::to_owned)
}

fn joined(items: impl Iterator<Item = Outcome>, separator: &str, escape: fn(&str) -> String) -> Outcome {
    let texts = items.map(|item| match item? {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(escape(&text)),
        scalar @ (Value::Bool(_) | Value::Number(_)) => Ok(scalar.to_json()),
        container => Err(container.fault("cannot be joined into a row or string")),
    });
    Ok(texts.collect::<Outcome<Vec<_>>>()?.join(separator).into())
}

fn has(parent: &Value, step: &Value) -> Outcome {
    Ok(Value::Bool(match (parent, step) {
        (Value::Null, _) => false,
        (Value::Object(fields), Value::String(key)) => fields.contains_key(key),
        (Value::Array(items), Value::Number(index)) => (0..items.len() as i64).contains(&index.truncated()),
        _ => return Err(Error::str(format_args!("Cannot check whether {} has a {} key", parent.kind(), step.kind()))),
    }))
}

fn contains(whole: &Value, part: &Value) -> Outcome {
    fn holds(whole: &Value, part: &Value) -> bool {
        match (whole, part) {
            (Value::String(whole), Value::String(part)) => whole.contains(&**part),
            (Value::Array(whole), Value::Array(part)) => {
                part.iter().all(|wanted| whole.iter().any(|item| holds(item, wanted)))
            }
            (Value::Object(whole), Value::Object(part)) => {
                part.iter().all(|(key, wanted)| whole.get(key).is_some_and(|value| holds(value, wanted)))
            }
            _ => whole == part,
        }
    }
    if whole.kind() != part.kind() {
        return Err(whole.fault(&format!("and {part} cannot have their containment checked")));
    }
    Ok(holds(whole, part).into())
}

fn indices(whole: Value, part: Value) -> Outcome {
    match (&whole, &part) {
        (Value::String(text), Value::String(part)) => {
            let starts = text.char_indices().enumerate();
            let starts = starts.filter(|(_, (byte, _))| !part.is_empty() && text[*byte..].starts_with(&**part));
            Ok(starts.map(|(start, _)| start.into()).collect())
        }
        (Value::Array(_), Value::Array(_)) => whole.child(&part),
        (Value::Array(_), _) => whole.child(&Value::from_iter([part])),
        _ => whole.child(&part),
    }
}

fn bsearch(items: &Value, wanted: &Value) -> Outcome {
    let index = items.as_array()?.binary_search(wanted).map_or_else(|gap| -1 - gap as i64, |index| index as i64);
    Ok(Value::Number(Number::Int(index)))
}
