//! Walks a parsed filter to give assignments jq's meaning, and to notice a use of `inputs` that skips a value.
//!
//! jq finds all paths first and then updates them. jaq updates as it goes, which cannot assign to `first(…)` or
//! `(…)?`, and would create the parents of a path that a `select` goes on to reject.

use std::mem::take;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::path::Part;

use super::builtins::MODIFY;

type Syntax<'a> = Term<&'a str>;

/// Holds the right side of an assignment. No filter can spell it.
const ASSIGNED: &str = "$!assigned";

pub fn assignments(term: &mut Syntax) {
    children(term).into_iter().for_each(assignments);
    let Term::BinOp(target, operator, source) = term else { return };
    let assigned = || Box::new(Term::Var(ASSIGNED));
    let update = match operator {
        BinaryOp::Update => return *term = Term::Call(MODIFY, vec![take(target), take(source)]),
        BinaryOp::Assign => *assigned(),
        BinaryOp::UpdateAlt => Term::BinOp(Term::Id.into(), BinaryOp::Alt, assigned()),
        BinaryOp::UpdateMath(math) => Term::BinOp(Term::Id.into(), BinaryOp::Math(*math), assigned()),
        _ => return,
    };
    let modify = Term::Call(MODIFY, vec![take(target), update]);
    *term = Term::BinOp(take(source), BinaryOp::Pipe(Some(Pattern::Var(ASSIGNED))), modify.into());
}

/// Whether the filter calls `inputs` other than as `., inputs`: the habit of `jq -n`, which here loses the first value.
pub fn skips_first_input(term: &mut Syntax) -> bool {
    match term {
        Term::Call("inputs", arguments) if arguments.is_empty() => true,
        Term::BinOp(first, BinaryOp::Comma, _) if matches!(**first, Term::Id) => false,
        _ => children(term).into_iter().any(skips_first_input),
    }
}

fn children<'t, 'a>(term: &'t mut Syntax<'a>) -> Vec<&'t mut Syntax<'a>> {
    let mut found: Vec<&mut Syntax> = Vec::new();
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => {}
        Term::Neg(inner) | Term::Label(_, inner) => found.push(inner),
        Term::Arr(items) => found.extend(items.as_deref_mut()),
        Term::Obj(fields) => {
            found.extend(fields.iter_mut().flat_map(|(key, value)| [Some(key), value.as_mut()]).flatten())
        }
        Term::BinOp(left, _, right) => found.extend([&mut **left, right]),
        Term::Fold(_, source, _, steps) => found.extend(steps.iter_mut().chain([&mut **source])),
        Term::TryCatch(body, handler) => found.extend([&mut **body].into_iter().chain(handler.as_deref_mut())),
        Term::IfThenElse(branches, otherwise) => {
            found.extend(branches.iter_mut().flat_map(|(test, then)| [test, then]).chain(otherwise.as_deref_mut()));
        }
        Term::Def(defs, body) => found.extend(defs.iter_mut().map(|def| &mut def.body).chain([&mut **body])),
        Term::Call(_, arguments) => found.extend(arguments),
        Term::Str(_, parts) => {
            found.extend(
                parts.iter_mut().filter_map(|part| if let StrPart::Term(term) = part { Some(term) } else { None }),
            );
        }
        Term::Path(parent, path) => {
            found.push(parent);
            for (step, _) in &mut path.0 {
                match step {
                    Part::Index(index) => found.push(index),
                    Part::Range(start, end) => found.extend(start.iter_mut().chain(end)),
                }
            }
        }
    }
    found
}
