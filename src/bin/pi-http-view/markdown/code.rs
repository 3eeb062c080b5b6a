//! Code, inline and in blocks.

use super::kind::Kind;
use super::tree::Node;

/// `text` between enough backticks that none of its own ends it.
pub fn span(text: &str) -> String {
    match longest_backticks(text) {
        0 => ["`", text, "`"].concat(),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

pub fn fence(code: &str) -> String {
    "`".repeat(longest_backticks(code).max(2) + 1)
}

fn longest_backticks(text: &str) -> usize {
    if text.contains('`') { text.split(|char| char != '`').map(str::len).max().unwrap_or(0) } else { 0 }
}

/// Doxygen sets its code in a `div` a line.
pub fn is_block(node: Node) -> bool {
    node.kind() == Kind::Pre
        || node.attribute("class") == Some("fragment")
            && node.children().any(|child| child.attribute("class") == Some("line"))
}

/// Whether a `code` element outside any `pre` is set on several lines all the same.
pub fn has_lines(code: Node) -> bool {
    let is_preformatted =
        language(code).is_some() || code.attribute("style").is_some_and(|style| style.contains("pre"));
    (is_preformatted || code.holds(|kind| matches!(kind, Kind::Break | Kind::Block)))
        && !code.holds(|kind| kind.is_block() && kind != Kind::Block)
        && text(code).contains('\n')
}

/// The text of a block as it would be copied: without line numbers and buttons, or empty lines at either end.
pub fn text(block: Node) -> String {
    fn append(parent: Node, keeps_newlines: bool, code: &mut String) {
        for node in parent.children() {
            match node.kind() {
                // Where tags make the lines, the source's own line breaks are only its layout.
                Kind::Text if !keeps_newlines && node.own_text().contains('\n') => {
                    let text = node.own_text();
                    let text = if is_at_line_start(code) { text.trim_ascii_start() } else { text };
                    code.push_str(&text.replace('\n', " "));
                }
                // Doxygen pads its line numbers with this.
                Kind::Text if parent.attribute("class") == Some("line") && is_at_line_start(code) => {
                    code.push_str(node.own_text().strip_prefix('\u{a0}').unwrap_or(node.own_text()));
                }
                Kind::Text => code.push_str(node.own_text()),
                Kind::Break => code.push('\n'),
                Kind::Unseen | Kind::Button | Kind::Svg | Kind::Template => {}
                _ if is_gutter(node) || node.attribute("class") == Some("ttc") => {}
                kind => {
                    // Alternatives, such as the same example in two languages, are sibling `code` elements.
                    let is_line = kind.is_block() && kind != Kind::Cell || language(node).is_some();
                    if is_line && !is_at_line_start(code) {
                        code.push('\n');
                    }
                    let start = code.len();
                    append(node, keeps_newlines, code);
                    if kind.is_block() && is_line && !code[start..].ends_with('\n') {
                        code.push('\n');
                    }
                }
            }
        }
    }
    let mut code = String::new();
    let marks_its_lines = || block.holds(|kind| matches!(kind, Kind::Break | Kind::Block));
    append(block, block.kind() == Kind::Pre || !marks_its_lines(), &mut code);
    code.trim_start_matches('\n').trim_end().replace('\u{a0}', " ")
}

fn is_at_line_start(code: &str) -> bool {
    code.is_empty() || code.ends_with('\n')
}

/// The line numbers that highlighters put beside code.
pub fn is_gutter(node: Node) -> bool {
    node.words("class").any(|class| matches!(class, "linenos" | "lineno" | "linenodiv" | "gutter" | "ln" | "lnt"))
        && !node.descendants().any(|inner| inner.own_text().contains(char::is_alphabetic))
}

/// The language that this element's class or `data-lang` names.
pub fn language(node: Node<'_>) -> Option<&str> {
    const PREFIXES: [&str; 4] = ["language-", "lang-", "highlight-source-", "highlight-"];
    if !matches!(node.kind(), Kind::Block | Kind::Pre | Kind::Code) {
        return None;
    }
    let named = node.words("class").find_map(|class| PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix)));
    let is_name = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte));
    named.or(node.stated("data-lang")).filter(is_name).filter(|name| !matches!(*name, "default" | "none" | "text"))
}
