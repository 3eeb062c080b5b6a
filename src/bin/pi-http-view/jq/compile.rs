//! Compiles a filter against jaq's library and ours.

use foldhash::HashSet;
use jaq_core::load::lex::Token;
use jaq_core::load::parse::{Def, Term};
use jaq_core::load::{self, Arena, File, Lexer, Loader, Parser};
use jaq_core::native::{self, Fun};
use jaq_core::{Compiler, Filter};

use super::interpreter::Jq;
use super::{builtins, explain, regex, rewrite, syntax};
use crate::failure::Failure;

pub struct Program {
    pub filter: Filter<Jq>,
    pub skips_first_input: bool,
}

pub fn compile(source: &str) -> Result<Program, Failure> {
    let mut body = parse(source)?;
    let skips_first_input = syntax::skips_first_input(&mut body);
    rewrite::as_in_jq(&mut body);

    // jaq loads only text, so the rewritten filter goes in as the last definition, and the text calls it.
    let main = Def { name: "_filter", args: Vec::new(), body };
    let file = File { code: main.name, path: () };
    let (natives, defs) = library();
    let arena = Arena::default();
    let Ok(modules) = Loader::new(with_dependencies(main, defs)).load(&arena, file) else {
        unreachable!("a bare name always loads")
    };
    let filter = Compiler::default().with_funs(natives).compile(modules).map_err(|errors| {
        let (name, undefined) = &errors[0].1[0];
        explain::undefined(source, name, undefined)
    })?;
    Ok(Program { filter, skips_first_input })
}

fn parse(source: &str) -> Result<Term<&str>, Failure> {
    let tokens = Lexer::new(source).lex().map_err(|errors| {
        let (expected, rest) = &errors[0];
        explain::syntax(source, rest, expected.as_str())
    })?;
    if tokens.is_empty() {
        return Ok(Term::Id);
    }
    Parser::new(&tokens).parse(Parser::term).map_err(|errors| {
        let (expected, found) = &errors[0];
        explain::syntax(source, Token::opt_as_str(*found, source), expected.as_str())
    })
}

/// `main` after those of `defs` that it needs. Compiling them all would take longer than starting the process.
fn with_dependencies<'a>(mut main: Def<&'a str>, defs: Vec<Def<&'a str>>) -> impl Iterator<Item = Def<&'a str>> {
    let mut called = HashSet::default();
    syntax::calls(&mut main.body, &mut called);
    let mut needed = vec![main];
    for mut def in defs.into_iter().rev() {
        if called.contains(def.name) {
            syntax::calls(&mut def.body, &mut called);
            needed.push(def);
        }
    }
    needed.into_iter().rev()
}

/// A definition hides a native of its name, and an earlier native a later one. So ours go last and first.
fn library<'a>() -> (Vec<Fun<Jq>>, Vec<Def<&'a str>>) {
    let mut natives: Vec<_> = builtins::all().into_iter().chain(regex::all()).map(native::run::<Jq>).collect();
    let ours: HashSet<_> = natives.iter().map(|(name, arguments, _)| (*name, arguments.len())).collect();
    natives.extend(jaq_core::funs());
    natives.extend(jaq_std::funs().filter_map(|(name, arguments, native)| match name {
        "env" => None,
        "strptime" => Some(("_strptime", arguments, native)),
        _ => Some((name, arguments, native)),
    }));
    natives.extend(jaq_std::input::funs::<Jq>().into_iter().map(native::run::<Jq>));

    let theirs = jaq_core::defs().chain(jaq_std::defs()).filter(|def| !ours.contains(&(def.name, def.args.len())));
    let prelude = load::parse(include_str!("prelude.jq"), |parser| parser.defs()).expect("the prelude parses");
    (natives, theirs.chain(prelude).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_definition_compiles() {
        for Def { name, args, .. } in library().1 {
            let call =
                if args.is_empty() { name.into() } else { format!("{name}({})", vec!["."; args.len()].join(";")) };
            assert_eq!(compile(&call).err(), None, "{call}");
        }
    }

    #[test]
    fn any_text_compiles_or_is_explained() {
        let pieces = [
            ".", "a", "é", "$", "@", "(", ")", "[", "]", "{", "}", "\"", "\\", "|", "=", ":", "?", "1", " ", "#",
            " as ",
        ];
        crate::seeded::check(2000, |rng| {
            let source = crate::seeded::jumble(rng, &pieces, 8);
            if let Err(failure) = compile(&source) {
                assert!(matches!(&failure, Failure::BadFilter(cause) if cause.len() < 150), "{source}: {failure:?}");
            }
        });
    }

    #[test]
    fn a_call_is_found_wherever_it_stands() {
        for filter in [r#"@uri "\(.)""#, ". as [{(first): $a}] | $a", "reduce . as {(first): $a} (0; 0)", ".[first:]"] {
            assert_eq!(compile(filter).err(), None, "{filter}");
        }
    }
}
