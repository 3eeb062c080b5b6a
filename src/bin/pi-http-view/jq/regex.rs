//! jq's regular expressions. jaq's own lack look-around and Unicode classes, and compile anew for every value.

use std::cell::RefCell;
use std::rc::Rc;

use fancy_regex::{Captures, Match, Regex, RegexBuilder};
use foldhash::HashMap;
use jaq_core::native::{Filter, bome, v};
use jaq_core::{Cv, RunPtr};

use super::interpreter::Jq;
use super::value::{Error, Outcome, Value};

const CACHED_PATTERNS: usize = 256;
/// In jq these cover all scripts, where fancy-regex would match ASCII alone.
const UNICODE_CLASSES: [(&str, &str); 4] =
    [("[:alpha:]", r"\p{L}"), ("[:alnum:]", r"\p{L}\d"), ("[:upper:]", r"\p{Lu}"), ("[:lower:]", r"\p{Ll}")];

pub fn all() -> Vec<Filter<RunPtr<Jq>>> {
    vec![
        ("test", v(2), |cv| bome(search(cv, test))),
        ("_matches", v(2), |cv| bome(search(cv, matches))),
        ("_between_matches", v(2), |cv| bome(search(cv, between_matches))),
    ]
}

struct Pattern {
    regex: Regex,
    global: bool,
    skips_empty: bool,
}

fn search((mut arguments, text): Cv<Jq>, report: fn(&Pattern, &str) -> Outcome) -> Outcome {
    let (flags, source) = (arguments.pop_var(), arguments.pop_var());
    let Value::String(text) = &text else { return Err(text.fault("cannot be matched, as it is not a string")) };
    let flags = if let Value::Null = flags { "" } else { flags.as_str()? };
    let source = source.as_str()?;
    // In jq, `$` also matches before a final newline.
    let pattern = match source.strip_suffix('$') {
        Some(start) if text.ends_with('\n') && !start.ends_with('\\') => {
            cached(&format!(r"{start}(?:$|(?=\n\z))"), flags)
        }
        _ => cached(source, flags),
    };
    report(&*pattern?, text)
}

fn cached(source: &str, flags: &str) -> Outcome<Rc<Pattern>> {
    thread_local!(static PATTERNS: RefCell<HashMap<(String, String), Rc<Pattern>>> = RefCell::default());
    PATTERNS.with_borrow_mut(|patterns| {
        let key = (source.to_owned(), flags.to_owned());
        if let Some(pattern) = patterns.get(&key) {
            return Ok(pattern.clone());
        }
        if patterns.len() == CACHED_PATTERNS {
            patterns.clear();
        }
        Ok(patterns.entry(key).or_insert(Rc::new(compile(source, flags)?)).clone())
    })
}

fn compile(source: &str, flags: &str) -> Outcome<Pattern> {
    if !flags.chars().all(|flag| "gixnmps".contains(flag)) {
        return Err(Value::from(flags).fault("has a flag other than g, i, x, n, m, p and s"));
    }
    let source = &UNICODE_CLASSES.iter().fold(source.to_owned(), |source, (posix, class)| source.replace(posix, class));
    let regex = RegexBuilder::new(source)
        .oniguruma_mode(true)
        .case_insensitive(flags.contains('i'))
        .ignore_whitespace(flags.contains('x'))
        .dot_matches_new_line(flags.contains(['m', 'p']))
        .build()
        .map_err(|error| Value::from(&**source).fault(&format!("is not a valid regex: {error}")))?;
    Ok(Pattern { regex, global: flags.contains('g'), skips_empty: flags.contains('n') })
}

impl Pattern {
    /// Each match, with its groups.
    fn find<'t>(&self, text: &'t str) -> Outcome<Vec<(Match<'t>, Captures<'t, str>)>> {
        let (mut found, mut start) = (Vec::new(), 0);
        // Unlike the library's iterator, jq allows an empty match right after another match.
        while start <= text.len() && (self.global || found.is_empty()) {
            let Some(groups) = self.regex.captures_from_pos(text, start).map_err(Error::str)? else { break };
            let whole = groups.get(0).expect("group 0 is the match");
            let is_empty = whole.as_str().is_empty();
            start =
                whole.end() + if is_empty { text[whole.end()..].chars().next().map_or(1, char::len_utf8) } else { 0 };
            if !(is_empty && self.skips_empty) {
                found.push((whole, groups));
            }
        }
        Ok(found)
    }
}

fn test(pattern: &Pattern, text: &str) -> Outcome {
    if pattern.skips_empty {
        return Ok((!pattern.find(text)?.is_empty()).into());
    }
    pattern.regex.is_match(text).map(Value::from).map_err(Error::str)
}

fn matches(pattern: &Pattern, text: &str) -> Outcome {
    // Offsets count characters. Counting on from the last one keeps a long text linear.
    let (mut byte, mut offset) = (0, 0);
    let mut describe = |found: Option<Match>, (last_key, last_value)| {
        let Some(found) = found else {
            let (offset, length) = (Value::from(-1isize), Value::from(0usize));
            return Value::record([
                ("offset", offset),
                ("string", Value::Null),
                ("length", length),
                (last_key, last_value),
            ]);
        };
        let passed = text[byte.min(found.start())..byte.max(found.start())].chars().count();
        (byte, offset) = (found.start(), if found.start() < byte { offset - passed } else { offset + passed });
        let (string, length) = (found.as_str().into(), found.as_str().chars().count().into());
        Value::record([("offset", offset.into()), ("length", length), ("string", string), (last_key, last_value)])
    };
    let names: Vec<_> = pattern.regex.capture_names().map(|name| name.map_or(Value::Null, Value::from)).collect();
    let described = pattern.find(text)?.into_iter().map(|(whole, groups)| {
        let groups = groups.iter().zip(&names).skip(1).map(|(group, name)| describe(group, ("name", name.clone())));
        let captures = groups.collect();
        describe(Some(whole), ("captures", captures))
    });
    Ok(described.collect())
}

fn between_matches(pattern: &Pattern, text: &str) -> Outcome {
    let mut start = 0;
    let mut pieces = Vec::new();
    for (whole, _) in pattern.find(text)? {
        pieces.push(&text[start..whole.start()]);
        start = whole.end();
    }
    Ok(pieces.into_iter().chain([&text[start..]]).map(Value::from).collect())
}
