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

use serde::Deserialize;

use self::render::Renderer;
use self::tree::Node;
use self::writer::Writer;
use crate::View;
use crate::failure::Failure;

/// A page with less Markdown than this has next to no content.
const SCANT_BYTES: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The page's own URL, by which links into the page are known.
    url: String,
}

pub fn view(html: &str, options: &Options) -> Result<View, Failure> {
    let tree = parse::parse(html)?;
    let page = tree.root();
    let mut text = render(page, &options.url, false);
    if text.len() < SCANT_BYTES {
        // On a page of nothing else, such as an index, the navigation is the content.
        text = render(page, &options.url, true);
    }
    let is_scripted = text.len() < SCANT_BYTES && page.descendants().any(|node| node.name() == "script");
    let note = if is_scripted { "The page has little text; scripts, which are not run, may fill it." } else { "" };
    Ok(View { text: text.into(), note: note.into() })
}

fn render(page: Node, url: &str, keeps_navigation: bool) -> String {
    let mut renderer = Renderer::new(page, url, keeps_navigation);
    renderer.children(page);
    let redirect = refresh_target(page).and_then(|url| renderer.target(url)).map(|url| format!("[Redirect]({url})"));
    let body = renderer.out.finish().text;

    let title = page.children().find(|node| node.name() == "title").map(|title| one_line(&title.text()));
    let has_heading = |title: &str| renderer.has_title || body.contains(&format!("# {title}\n"));
    let title = title.filter(|title| !title.is_empty() && !has_heading(title)).map(|title| format!("# {title}"));
    let parts = [title, redirect, Some(body)].into_iter().flatten().filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn refresh_target(page: Node<'_>) -> Option<&str> {
    let is_refresh =
        |meta: &Node| meta.attribute("http-equiv").is_some_and(|name| name.eq_ignore_ascii_case("refresh"));
    let (_delay, url) = page.children().find(is_refresh)?.attribute("content")?.split_once('=')?;
    Some(url.trim_matches([' ', '\'', '"']))
}

fn one_line(text: &str) -> String {
    let mut line = Writer::one_line(" ");
    line.prose(text);
    line.finish().text
}
