//! Words for one shape.

use super::shape::{Objects, Shape, Sizes, Strings};
use crate::clip::clip;
use crate::json::quote;

const SAMPLE_CHARS: usize = 24;
/// A value that occurs once, such as a message or a cursor, gets more room than one of many.
const SOLE_SAMPLE_CHARS: usize = 80;
const KEY_CHARS: usize = 60;
const SAMPLE_KEYS: usize = 8;
const SAMPLE_KEYS_BYTES: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Samples,
    Types,
}

/// `array(3) of object|null`. The keys of an object are left to a line of its own.
pub fn value(shape: &Shape, detail: Detail) -> String {
    kinds(shape, detail).join("|")
}

fn kinds(shape: &Shape, detail: Detail) -> Vec<String> {
    let sample = |sample: String, kind: &str| if detail == Detail::Samples { sample } else { kind.into() };
    let mut kinds = Vec::new();
    kinds.extend(shape.objects.as_ref().map(|objects| if objects.sizes.most == 0 { "{}" } else { "object" }.into()));
    kinds.extend((shape.strings.count > 0).then(|| sample(strings(&shape.strings), "string")));
    kinds.extend(shape.number.map(|text| sample(clip(text, SAMPLE_CHARS).into(), "number")));
    match shape.booleans {
        [false, false] => {}
        [true, true] => kinds.push("boolean".into()),
        [_, bool] => kinds.push(bool.to_string()),
    }
    kinds.extend(shape.null.then(|| "null".into()));
    kinds.extend(shape.arrays.as_ref().map(|arrays| match &self::kinds(&arrays.item, detail)[..] {
        [] => "[]".into(),
        [item] => format!("array({}) of {item}", sizes(arrays.lengths)),
        items => format!("array({}) of ({})", sizes(arrays.lengths), items.join("|")),
    }));
    kinds
}

fn strings(strings: &Strings) -> String {
    let all = &strings.distinct;
    let example = all.iter().find(|text| !text.is_empty()).unwrap_or(&all[0]);
    if strings.count == 1 {
        quote(&clip(example, SOLE_SAMPLE_CHARS))
    } else if example.starts_with("https://") || example.starts_with("http://") {
        // The start of a URL costs many tokens and tells nothing.
        "url".into()
    } else if strings.are_choices() && all.iter().all(|text| text.len() <= SAMPLE_CHARS) {
        all.iter().map(|text| quote(text)).collect::<Vec<_>>().join("|")
    } else {
        quote(&clip(example, SAMPLE_CHARS))
    }
}

fn sizes(sizes: Sizes) -> String {
    if sizes.least == sizes.most { sizes.most.to_string() } else { format!("{}-{}", sizes.least, sizes.most) }
}

/// `{id: 1, name?: "Ann"}`, with as many fields as fit in `room` bytes, but for the count of the rest.
pub fn fields(objects: &Objects, detail: Detail, room: usize) -> String {
    if objects.is_dictionary() {
        let keys = objects.fields.keys().map(|key| quote(&clip(key, KEY_CHARS))).take(SAMPLE_KEYS);
        let keys = fitting(keys, SAMPLE_KEYS_BYTES.min(room)).join(", ");
        return format!("{} keys such as {keys}; each {}", sizes(objects.sizes), value(&objects.entry, detail));
    }
    let described = objects.fields.iter().map(|(name, shape)| {
        let optional = if shape.count < objects.sizes.count { "?" } else { "" };
        format!("{}{optional}: {}", key(name), value(shape, detail))
    });
    let mut shown = fitting(described, room);
    if shown.len() < objects.fields.len() {
        shown.push(format!("… {} more keys", objects.fields.len() - shown.len()));
    }
    format!("{{{}}}", shown.join(", "))
}

fn fitting(parts: impl Iterator<Item = String>, room: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |part: &String| {
        used += part.len() + ", ".len();
        used <= room
    };
    parts.take_while(fits).collect()
}

/// A key as jq takes it after a dot.
pub fn key(name: &str) -> String {
    let is_plain = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.len() <= KEY_CHARS
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain { name.into() } else { quote(&clip(name, KEY_CHARS)) }
}
