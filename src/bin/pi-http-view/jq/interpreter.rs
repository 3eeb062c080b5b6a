//! What jaq's interpreter and standard library need to know about our values.

use std::rc::Rc;
use std::slice;

use jaq_core::box_iter::{BoxIter, box_once};
use jaq_core::data::HasLut;
use jaq_core::path::Opt;
use jaq_core::val::Range;
use jaq_core::{DataT, Exn, Lut, ValT, ValX};
use jaq_std::input::{HasInputs, Inputs};

use super::number::Number;
use super::value::{Error, Map, Outcome, Value};

pub struct Jq;

impl DataT for Jq {
    type V<'a> = Value;
    type Data<'a> = Globals<'a>;
}

#[derive(Clone)]
pub struct Globals<'a> {
    pub filters: &'a Lut<Jq>,
    pub inputs: Inputs<'a, Value>,
}

impl<'a> HasLut<'a, Jq> for Globals<'a> {
    fn lut(&self) -> &'a Lut<Jq> {
        self.filters
    }
}

impl<'a> HasInputs<'a, Value> for Globals<'a> {
    fn inputs(&self) -> Inputs<'a, Value> {
        self.inputs
    }
}

impl ValT for Value {
    fn from_num(text: &str) -> Outcome {
        Number::parse(text).map(Self::Number).ok_or_else(|| Self::from(text).fault("cannot be parsed as a number"))
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(fields: I) -> Outcome {
        let fields = fields.into_iter().map(|(key, value)| match key {
            Self::String(key) => Ok((key, value)),
            key => Err(key.fault("cannot be an object key")),
        });
        Ok(Self::Object(Rc::new(fields.collect::<Outcome<Map>>()?)))
    }

    fn key_values(self) -> BoxIter<'static, Outcome<(Self, Self)>> {
        match self {
            Self::Array(items) => Box::new((0..items.len()).map(move |at| Ok((at.into(), items[at].clone())))),
            Self::Object(fields) => Box::new((0..fields.len()).filter_map(move |at| {
                fields.get_index(at).map(|(key, value)| Ok((Self::String(key.clone()), value.clone())))
            })),
            scalar => box_once(Err(cannot_iterate(&scalar))),
        }
    }

    fn values(self) -> BoxIter<'static, Outcome> {
        match self {
            Self::Array(items) => Box::new((0..items.len()).map(move |at| Ok(items[at].clone()))),
            Self::Object(fields) => Box::new((0..fields.len()).map(move |at| Ok(fields[at].clone()))),
            scalar => box_once(Err(cannot_iterate(&scalar))),
        }
    }

    fn index(self, step: &Self) -> Outcome {
        self.child(step)
    }

    fn range(self, range: Range<&Self>) -> Outcome {
        self.child(&slice_step(range))
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        match self {
            Self::Array(items) => Rc::unwrap_or_clone(items).into_iter().flat_map(update).collect(),
            Self::Object(fields) => {
                let fields = Rc::unwrap_or_clone(fields).into_iter();
                let fields = fields.filter_map(|(key, value)| Some(update(value).next()?.map(|value| (key, value))));
                Ok(Self::Object(Rc::new(fields.collect::<Result<Map, _>>()?)))
            }
            scalar => opt.fail(scalar, |scalar| cannot_iterate(&scalar).into()),
        }
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        step: &Self,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        match self.child(step) {
            Ok(_) => self.modify([slice::from_ref(step)], update),
            Err(error) => opt.fail(self, |_| error.into()),
        }
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        range: Range<&Self>,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        self.map_index(&slice_step(range), opt, update)
    }

    fn as_bool(&self) -> bool {
        !matches!(self, Self::Null | Self::Bool(false))
    }

    fn into_string(self) -> Self {
        if let Self::String(_) = self { self } else { self.to_json().into() }
    }
}

impl Value {
    /// jq's `|=`: each path takes the first output of `update`, and is deleted if there is none.
    pub fn modify<'a, 'p, I: Iterator<Item = ValX<'a, Self>>>(
        mut self,
        paths: impl IntoIterator<Item = &'p [Self]>,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        let mut emptied = Vec::new();
        for path in paths {
            self.change::<Exn<Self>>(path, |old| {
                update(old).next().unwrap_or_else(|| {
                    emptied.push(path);
                    Ok(Self::Null)
                })
            })?;
        }
        Ok(if emptied.is_empty() { self } else { self.without(&emptied)? })
    }
}

impl jaq_std::ValT for Value {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        if let Self::Array(items) = self { Ok(Rc::unwrap_or_clone(items).into_iter().collect()) } else { Err(self) }
    }

    fn is_int(&self) -> bool {
        matches!(self, Self::Number(number) if number.is_integer())
    }

    fn as_isize(&self) -> Option<isize> {
        match self {
            Self::Number(number @ (Number::Int(_) | Number::Float(_))) if number.is_integer() => {
                number.truncated().try_into().ok()
            }
            _ => None,
        }
    }

    fn as_f64(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number.to_f64()) } else { None }
    }

    fn is_utf8_str(&self) -> bool {
        matches!(self, Self::String(_))
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::String(text) = self { Some(text.as_bytes()) } else { None }
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        String::from_utf8_lossy(part).into_owned().into()
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        String::from_utf8_lossy(bytes.as_ref()).into_owned().into()
    }
}

fn slice_step(range: Range<&Value>) -> Value {
    (range.start.cloned()..range.end.cloned()).into()
}

fn cannot_iterate(scalar: &Value) -> Error {
    Error::str(format_args!("Cannot iterate over {scalar}"))
}
