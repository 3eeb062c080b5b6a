//! Turns an HTML page into Markdown for a model to read: all of the content, in few tokens.

mod code;
mod forms;
mod inline;
mod kind;
mod navigation;
mod nesting;
mod parse;
mod render;
mod table;
mod target;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

use self::kind::Kind;
use self::render::Renderer;
use self::tree::Node;
use self::writer::Writer;
use crate::View;
use crate::failure::Failure;

/// A page with less Markdown than this has next to no content.
const SCANT_BYTES: usize = 200;

pub fn view(html: &str) -> Result<View, Failure> {
    let tree = parse::parse(html)?;
    let page = tree.root();
    let mut text = render(page, false);
    if text.len() < SCANT_BYTES {
        // On a page of nothing else, such as an index, the navigation is the content.
        text = render(page, true);
    }
    let is_scripted = text.len() < SCANT_BYTES && in_head(page, "script").next().is_some();
    let note = if is_scripted { "The page has little text; scripts, which are not run, may fill it." } else { "" };
    Ok(View { text: text.into(), note: note.into() })
}

fn render(page: Node, keeps_navigation: bool) -> String {
    let base = in_head(page, "base").find_map(|base| base.stated("href"));
    let mut renderer = Renderer { base, keeps_navigation, ..Renderer::default() };
    renderer.children(page);

    let title = page.children().find(|node| node.name() == "title").filter(|_| !renderer.has_top_heading);
    let title = title.map(|title| one_line(&title.text())).filter(|title| !title.is_empty());
    let is_refresh =
        |meta: &Node| meta.attribute("http-equiv").is_some_and(|name| name.eq_ignore_ascii_case("refresh"));
    let refresh = page.children().filter(is_refresh).find_map(|meta| {
        let (_delay, url) = meta.attribute("content")?.split_once('=')?;
        renderer.target(url.trim_matches([' ', '\'', '"']))
    });
    let body = Some(renderer.out.finish().text).filter(|body| !body.is_empty());
    let parts = [title.map(|title| format!("# {title}")), refresh.map(|url| format!("[Redirect]({url})")), body];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n") + "\n"
}

/// Elements of this name that belong in the head, wherever they are.
fn in_head<'t>(page: Node<'t>, name: &str) -> impl Iterator<Item = Node<'t>> {
    page.descendants().filter(move |node| node.kind() == Kind::Unseen && node.name() == name)
}

fn one_line(text: &str) -> String {
    let mut line = Writer::one_line(" ");
    line.prose(text);
    line.finish().text
}
