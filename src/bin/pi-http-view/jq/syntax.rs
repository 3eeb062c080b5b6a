//! Walks a parsed filter.

use foldhash::HashSet;
use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::path::Part;

pub type Syntax<'a> = Term<&'a str>;

/// Whether the filter calls `inputs` other than as `., inputs`: the habit of `jq -n`, which here loses the first value.
pub fn skips_first_input(term: &mut Syntax) -> bool {
    match term {
        Term::Call("inputs", arguments) if arguments.is_empty() => true,
        Term::BinOp(first, BinaryOp::Comma, _) if matches!(**first, Term::Id) => false,
        _ => children(term).into_iter().any(skips_first_input),
    }
}

/// Adds the name of each filter that `term` calls.
pub fn calls<'a>(term: &mut Syntax<'a>, names: &mut HashSet<&'a str>) {
    if let Term::Call(name, _) | Term::Str(Some(name), _) = term {
        names.insert(name);
    }
    children(term).into_iter().for_each(|child| calls(child, names));
}

pub fn children<'t, 'a>(term: &'t mut Syntax<'a>) -> Vec<&'t mut Syntax<'a>> {
    let mut found: Vec<&mut Syntax> = Vec::new();
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => {}
        Term::Neg(inner) | Term::Label(_, inner) => found.push(inner),
        Term::Arr(items) => found.extend(items.as_deref_mut()),
        Term::Obj(fields) => {
            found.extend(fields.iter_mut().flat_map(|(key, value)| [Some(key), value.as_mut()]).flatten())
        }
        Term::BinOp(left, operator, right) => {
            found.extend([&mut **left, right]);
            if let BinaryOp::Pipe(Some(pattern)) = operator {
                keys(pattern, &mut found);
            }
        }
        Term::Fold(_, source, pattern, steps) => {
            found.extend(steps.iter_mut().chain([&mut **source]));
            keys(pattern, &mut found);
        }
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

fn keys<'t, 'a>(pattern: &'t mut Pattern<&'a str>, found: &mut Vec<&'t mut Syntax<'a>>) {
    match pattern {
        Pattern::Var(_) => {}
        Pattern::Arr(items) => items.iter_mut().for_each(|item| keys(item, found)),
        Pattern::Obj(fields) => {
            for (key, value) in fields {
                found.push(key);
                keys(value, found);
            }
        }
    }
}
