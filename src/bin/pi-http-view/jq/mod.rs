//! Runs a jq filter over a body, on jaq's interpreter and with jq's results.

mod builtins;
mod compile;
mod events;
mod explain;
mod inputs;
mod interpreter;
mod number;
mod operators;
mod paths;
mod print;
mod regex;
mod rewrite;
mod syntax;
mod text;
mod value;

use std::cell::{Cell, OnceCell};

use jaq_core::{Ctx, Filter, Vars};
use jaq_std::input::RcIter;
use serde::Deserialize;

use self::interpreter::{Globals, Jq};
use self::value::{Error, Value};
use crate::View;
use crate::failure::Failure;
use crate::limits::OUTPUT_BYTES;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Options {
    filter: String,
    /// The body is an event stream, and the inputs are its events' data.
    events: bool,
    /// The body was cut.
    partial: bool,
}

pub fn check(options: &Options) -> Result<View, Failure> {
    compile::compile(&options.filter).map(|_| View::default())
}

pub fn view(body: &'static str, options: &Options) -> Result<View, Failure> {
    let program = compile::compile(&options.filter)?;
    let inputs = match options.events {
        true => inputs::of_events(body, options.partial)?,
        false => inputs::of_json(body, options.partial),
    };

    // A bad input ends the stream and is kept aside, where no `try input` can swallow it.
    let (read, bad_input) = (Cell::new(0), OnceCell::new());
    let values = inputs.values.map_while(|value| value.map_err(|failure| bad_input.set(failure)).ok()).fuse();
    let outcome = run(&program.filter, values.inspect(|_| read.set(read.get() + 1)));
    if let Some(failure) = bad_input.into_inner() {
        return Err(failure);
    }
    let text = outcome.map_err(|cause| match read.get() {
        1 => Failure::Failed(cause),
        number => Failure::Failed(format!("on value {number}: {cause}")),
    })?;
    if read.get() == 0 && !options.partial && !options.events {
        return Err(Failure::NotJson("it is empty".into()));
    }

    let mut notes = Vec::new();
    if inputs.skipped > 0 {
        notes.push(format!("jq skipped events whose data is not JSON: {}.", inputs.skipped));
    }
    if program.skips_first_input {
        notes.push("`inputs` starts at the second value; `[.,inputs]` has them all.".into());
    }
    Ok(View { text, note: notes.join(" ") })
}

/// The outputs, a line each, or the first error.
fn run(filter: &Filter<Jq>, values: impl Iterator<Item = Value>) -> Result<Vec<u8>, String> {
    let values = RcIter::new(values.map(Ok));
    let context = Ctx::<Jq>::new(Globals { filters: &filter.lut, inputs: &values }, Vars::new([]));
    let mut lines = Vec::new();
    for output in (&values).flatten().flat_map(|value| filter.id.run((context.clone(), value))) {
        match output.map_err(|exception| exception.get_err()) {
            Ok(value) => value.write_bare(&mut lines).map_err(|error| error.to_string())?,
            Err(Ok(error)) => return Err(message(error)),
            Err(Err(_halt)) => break,
        }
        lines.push(b'\n');
        if lines.len() > OUTPUT_BYTES {
            return Err(Failure::too_long().cause().into());
        }
    }
    Ok(lines)
}

fn message(error: Error) -> String {
    match error.into_val() {
        Value::String(text) => text.into_string(),
        value => format!("error({})", value.to_json()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jq(filter: &str, body: &'static str) -> Result<String, Failure> {
        jq_with(Options { filter: filter.into(), ..Options::default() }, body)
    }

    fn jq_with(options: Options, body: &'static str) -> Result<String, Failure> {
        view(body, &options).map(|view| String::from_utf8(view.text).unwrap())
    }

    #[test]
    fn assignments_touch_only_the_paths_found() {
        assert_eq!(jq("(.[].a.b | values) += 1", r#"[{},{"a":{"b":1}}]"#).unwrap(), "[{},{\"a\":{\"b\":2}}]\n");
        assert_eq!(jq("del(.[0,2], .[-1])", "[0,1,2,3,4]").unwrap(), "[1,3]\n");
        assert_eq!(jq(".a.b[1] = 1", "null").unwrap(), "{\"a\":{\"b\":[null,1]}}\n");
    }

    #[test]
    fn a_cut_loses_only_the_value_that_it_may_have_shortened() {
        let cut = |body| jq_with(Options { partial: true, ..Options::default() }, body);
        for body in ["1\n{\"a\":", "1\n23", "1\ntru", "1\n\"a\\u00", "1\n{\n  \"a\": 1,\n", "1\n"] {
            assert_eq!(cut(body).unwrap(), "1\n", "{body}");
        }
        assert_eq!(cut("1\n{}").unwrap(), "1\n{}\n");
        assert!(matches!(cut("1\noops\n2\n"), Err(Failure::NotJson(_))));
    }

    #[test]
    fn a_bad_input_cannot_be_caught() {
        assert!(matches!(jq("try [inputs] catch 0", "1 2 oops"), Err(Failure::NotJson(_))));
    }

    #[test]
    fn an_error_quotes_little_of_a_large_value() {
        let body = format!("[{}0]", "0,".repeat(10_000)).leak();
        for filter in [". + 1", "ascii_downcase", "floor", "{(.): 1}", "test(\"a\")", "strftime(\"%Y\") | path(1)"] {
            let Err(Failure::Failed(cause)) = jq(filter, body) else { panic!("{filter} did not fail") };
            assert!(cause.len() < 100, "{cause}");
        }
    }
}
