//! Compile errors, with the remedy for the usual mistakes.

use jaq_core::compile::Undefined;
use jaq_core::load::span;

use crate::clip::clip;
use crate::failure::Failure;

const QUOTE_THE_KEY: &str = r#"quote a key that is not a plain name: .["a-b"]"#;
const FILTER_ALONE: &str = "give the filter alone, without jq, its options or shell quotes";
const NO_OUTSIDE: &str = "a filter cannot read the environment, arguments or files";

/// `found` is the part of `source` where `expected` should have been.
pub fn syntax(source: &str, found: &str, expected: &str) -> Failure {
    let (before, rest) = source.split_at(span(source, found).start);
    let place = if rest.is_empty() { "at the end".into() } else { format!("at `{}`", clip(rest, 20)) };
    let problem = match expected {
        "token" | "nothing" => format!("syntax error {place}"),
        word if word.len() < 3 => format!("syntax error {place}: expected `{word}`"),
        _ => format!("syntax error {place}: expected {expected}"),
    };
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| rest.starts_with(prefix));
    let remedy = match () {
        _ if is_command_line(source) => Some(FILTER_ALONE),
        _ if source.starts_with("import ") || source.starts_with("include ") => Some(NO_OUTSIDE),
        _ if starts(&["'"]) => Some("strings take double quotes"),
        _ if starts(&["&&", "||", "!"]) => Some("write `and`, `or` and `| not`"),
        _ if starts(&["?//"]) => Some("`?//` is not supported"),
        _ if expected == "string escape sequence" => Some(r"double a regex's backslashes: \\d"),
        _ if expected == "identifier" && before.ends_with('$') => Some("this is jq, not JSONPath: start with a dot"),
        _ if before.ends_with('.') && rest.starts_with(|first: char| first.is_ascii_digit()) => {
            Some(r#"write 0.5 for a number, .[5] for an index and .["5"] for a key"#)
        }
        _ if before.ends_with('.') && !rest.is_empty() => Some(QUOTE_THE_KEY),
        _ => None,
    };
    with_remedy(problem, remedy)
}

pub fn undefined(source: &str, name: &str, what: &Undefined) -> Failure {
    let problem = match what {
        Undefined::Filter(arity) => format!("{name}/{arity} is not defined"),
        _ => format!("{name} is not defined"),
    };
    let remedy = match name {
        _ if is_command_line(source) => Some(FILTER_ALONE),
        "env" | "$ENV" | "$ARGS" | "input_filename" => Some(NO_OUTSIDE),
        _ if source.contains(&format!("-{name}")) => Some(QUOTE_THE_KEY),
        _ if source.starts_with(name) && matches!(what, Undefined::Filter(0)) => Some("a key starts with a dot"),
        _ => None,
    };
    with_remedy(problem, remedy)
}

fn is_command_line(source: &str) -> bool {
    ["jq ", "'", "--", "-r ", "-c ", "-s ", "-n "].iter().any(|start| source.trim_start().starts_with(start))
}

fn with_remedy(problem: String, remedy: Option<&str>) -> Failure {
    Failure::BadFilter(remedy.map_or(problem.clone(), |remedy| format!("{problem}; {remedy}")))
}
