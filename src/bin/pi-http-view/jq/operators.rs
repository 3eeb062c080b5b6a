//! jq's arithmetic, on every type that has any.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
use std::rc::Rc;

use super::number::Number;
use super::value::{Error, Map, Outcome, Value};

impl Add for Value {
    type Output = Outcome;

    fn add(self, other: Self) -> Outcome {
        Ok(match (self, other) {
            (Self::Null, value) | (value, Self::Null) => value,
            (Self::Number(left), Self::Number(right)) => Self::Number(left.combine(&right, i64::checked_add, f64::add)),
            (Self::String(left), Self::String(right)) => (left.into_string() + &right).into(),
            (Self::Array(mut left), Self::Array(right)) => {
                Rc::make_mut(&mut left).extend_from_slice(&right);
                Self::Array(left)
            }
            (Self::Object(mut left), Self::Object(right)) => {
                Rc::make_mut(&mut left).extend(Rc::unwrap_or_clone(right));
                Self::Object(left)
            }
            (left, right) => return Err(cannot_be("added", &left, &right)),
        })
    }
}

impl Sub for Value {
    type Output = Outcome;

    fn sub(self, other: Self) -> Outcome {
        Ok(match (&self, &other) {
            (Self::Number(left), Self::Number(right)) => Self::Number(left.combine(right, i64::checked_sub, f64::sub)),
            (Self::Array(left), Self::Array(right)) => {
                let mut unwanted: Vec<_> = right.iter().collect();
                unwanted.sort_unstable();
                left.iter().filter(|item| unwanted.binary_search(item).is_err()).cloned().collect()
            }
            _ => return Err(cannot_be("subtracted", &self, &other)),
        })
    }
}

impl Mul for Value {
    type Output = Outcome;

    fn mul(self, other: Self) -> Outcome {
        Ok(match (self, other) {
            (Self::Number(left), Self::Number(right)) => Self::Number(left.combine(&right, i64::checked_mul, f64::mul)),
            (Self::String(text), Self::Number(times)) | (Self::Number(times), Self::String(text)) => {
                // A size past `usize` would panic; any size near it ends at the memory limit, which says why.
                let times = usize::try_from(times.truncated()).map(|times| times.min(u32::MAX as usize));
                times.map_or(Self::Null, |times| text.repeat(times).into())
            }
            (Self::Object(mut left), Self::Object(right)) => {
                merge(Rc::make_mut(&mut left), &right);
                Self::Object(left)
            }
            (left, right) => return Err(cannot_be("multiplied", &left, &right)),
        })
    }
}

fn merge(target: &mut Map, source: &Map) {
    for (key, value) in source {
        match (target.entry(key.clone()).or_default(), value) {
            (Value::Object(target), Value::Object(source)) => merge(Rc::make_mut(target), source),
            (target, _) => *target = value.clone(),
        }
    }
}

impl Div for Value {
    type Output = Outcome;

    fn div(self, other: Self) -> Outcome {
        let whole = |left: i64, right| (left.checked_rem(right)? == 0).then(|| left / right);
        Ok(match (&self, &other) {
            (Self::Number(_), Self::Number(right)) if right.to_f64() == 0.0 => return Err(by_zero(&self, &other)),
            (Self::Number(left), Self::Number(right)) => Self::Number(left.combine(right, whole, f64::div)),
            (Self::String(text), Self::String(separator)) if text.is_empty() || separator.is_empty() => {
                text.chars().map(|char| char.to_string().into()).collect()
            }
            (Self::String(text), Self::String(separator)) => text.split(&**separator).map(Self::from).collect(),
            _ => return Err(cannot_be("divided", &self, &other)),
        })
    }
}

impl Rem for Value {
    type Output = Outcome;

    fn rem(self, other: Self) -> Outcome {
        match (&self, &other) {
            (Self::Number(_), Self::Number(right)) if right.truncated() == 0 => Err(by_zero(&self, &other)),
            (Self::Number(left), Self::Number(right)) => {
                Ok(Self::Number(Number::Int(left.truncated().wrapping_rem(right.truncated()))))
            }
            _ => Err(cannot_be("divided", &self, &other)),
        }
    }
}

impl Neg for Value {
    type Output = Outcome;

    fn neg(self) -> Outcome {
        if let Self::Number(number) = self {
            Ok(Self::Number(number.negated()))
        } else {
            Err(self.fault("cannot be negated"))
        }
    }
}

fn by_zero(left: &Value, right: &Value) -> Error {
    cannot_be("divided because the divisor is zero", left, right)
}

fn cannot_be(what: &str, left: &Value, right: &Value) -> Error {
    Error::str(format_args!("{left} and {right} cannot be {what}"))
}
