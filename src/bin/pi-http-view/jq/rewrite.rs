//! Gives assignments jq's meaning.
//!
//! jq finds all paths first and then updates them. jaq updates as it goes, which cannot assign to `first(…)` or
//! `(…)?`, and would create the parents of a path that a `select` goes on to reject.

use std::mem::take;

use jaq_core::load::parse::{BinaryOp, Pattern, Term};

use super::builtins::MODIFY;
use super::syntax::{Syntax, children};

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
