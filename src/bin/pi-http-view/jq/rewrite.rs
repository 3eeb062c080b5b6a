//! Rewrites the forms that jaq evaluates differently from jq into forms on which they agree.

use std::mem::take;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::ops::Math;

use super::builtins::MODIFY;
use super::syntax::{Syntax, children};

/// Holds the right side of an operator. No filter can spell it.
const RIGHT: &str = "$!right";

pub fn as_in_jq(term: &mut Syntax) {
    children(term).into_iter().for_each(as_in_jq);
    *term = match take(term) {
        Term::BinOp(left, operator, right) => operation(*left, operator, *right),
        Term::Str(format, parts) if parts.iter().filter(|part| matches!(part, StrPart::Term(_))).count() > 1 => {
            let parts = parts.into_iter().map(|part| Term::Str(format, vec![part]));
            parts.reduce(|start, part| operation(start, BinaryOp::Math(Math::Add), part)).unwrap_or_default()
        }
        Term::Fold(name, source, pattern, steps) => Term::Fold(name, source, pattern, fold_steps(name, steps)),
        other => other,
    };
}

/// jq finds all the paths of an assignment before it updates any. jaq updates as it goes, so it cannot assign to
/// `first(…)`, and creates the parents of a path that a `select` goes on to reject.
///
/// Where both sides of an operator have several outputs, jq loops over the right side first, and jaq over the left.
fn operation<'a>(left: Syntax<'a>, operator: BinaryOp<&'a str>, right: Syntax<'a>) -> Syntax<'a> {
    let bound = Term::Var(RIGHT);
    let with_right_bound = match operator {
        BinaryOp::Update => return Term::Call(MODIFY, vec![left, right]),
        BinaryOp::Assign => Term::Call(MODIFY, vec![left, bound]),
        BinaryOp::UpdateAlt => Term::Call(MODIFY, vec![left, binary(Term::Id, BinaryOp::Alt, bound)]),
        BinaryOp::UpdateMath(math) => Term::Call(MODIFY, vec![left, binary(Term::Id, BinaryOp::Math(math), bound)]),
        BinaryOp::Math(_) | BinaryOp::Cmp(_) if !has_one_output(&left) && !has_one_output(&right) => {
            binary(left, operator, bound)
        }
        _ => return binary(left, operator, right),
    };
    binary(right, BinaryOp::Pipe(Some(Pattern::Var(RIGHT))), with_right_bound)
}

/// jq goes on from the last output of a step, or from `null`. jaq goes on from each output, so none ends the fold.
fn fold_steps<'a>(name: &str, mut steps: Vec<Syntax<'a>>) -> Vec<Syntax<'a>> {
    let call = |name, arguments| Term::Call(name, arguments);
    let pipe = |first, then| binary(first, BinaryOp::Pipe(None), then);
    let collect = |outputs| Term::Arr(Some(Box::new(outputs)));
    match (name, &mut steps[..]) {
        ("reduce", [start, step]) => vec![take(start), call("_last_or_null", vec![take(step)])],
        // The state is the array of the last step's outputs.
        ("foreach", [start, step, extract @ ..]) if extract.len() < 2 => vec![
            pipe(take(start), collect(Term::Id)),
            collect(pipe(call("_last_item", vec![]), take(step))),
            pipe(call("_items", vec![]), extract.first_mut().map(take).unwrap_or_default()),
        ],
        _ => steps,
    }
}

fn has_one_output(term: &Syntax) -> bool {
    match term {
        Term::Id | Term::Num(_) | Term::Var(_) | Term::Arr(_) => true,
        Term::Str(_, parts) => !parts.iter().any(|part| matches!(part, StrPart::Term(_))),
        _ => false,
    }
}

fn binary<'a>(left: Syntax<'a>, operator: BinaryOp<&'a str>, right: Syntax<'a>) -> Syntax<'a> {
    Term::BinOp(left.into(), operator, right.into())
}
