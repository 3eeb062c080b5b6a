//! Tells a site's navigation from its content. In doubt, it is content.

use super::kind::Kind;
use super::tree::Node;

/// More text than this outside links is prose, whatever the markup says.
const PROSE_BYTES: usize = 1000;

pub fn is_navigation(node: Node, in_article: bool) -> bool {
    let role = node.attribute("role").unwrap_or_default();
    let is_declared = matches!(node.name(), "nav" | "search") || matches!(role, "navigation" | "menubar" | "search");
    let is_site_wide = matches!(node.name(), "header" | "footer" | "aside") || matches!(role, "banner" | "contentinfo");
    let is_suspect = is_site_wide && !in_article || node.words("class").chain(node.words("id")).any(names_navigation);
    if !is_declared && !is_suspect {
        return node.kind() == Kind::List && is_table_of_contents(node);
    }
    if node.descendants().any(|inner| is_article(inner) || inner.kind() == Kind::Pre) {
        return false;
    }
    let linked: usize = links(node).map(Node::weight).sum();
    let unlinked = node.weight().saturating_sub(linked);
    if is_declared {
        unlinked <= PROSE_BYTES.max(linked)
    } else {
        linked > unlinked && !node.descendants().any(|inner| inner.name() == "h1")
    }
}

pub fn is_article(node: Node) -> bool {
    matches!(node.name(), "main" | "article") || node.kind() == Kind::Block && node.attribute("role") == Some("main")
}

/// The way to the rest of the content, which stays when the navigation around it goes.
pub fn next_page(navigation: Node) -> Option<Node> {
    links(navigation).find(|link| link.words("rel").any(|relation| relation.eq_ignore_ascii_case("next")))
}

fn links(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.descendants().filter(|inner| inner.kind() == Kind::Link && inner.attribute("href").is_some())
}

/// `site-nav` and `navbar` do; `nav-open` and `has-sidebar` describe a page that has some.
fn names_navigation(name: &str) -> bool {
    const ENDINGS: [&str; 11] = [
        "nav",
        "navbar",
        "navigation",
        "navheader",
        "navfooter",
        "menu",
        "sidebar",
        "breadcrumb",
        "breadcrumbs",
        "page-header",
        "footer",
    ];
    let ends_with = |ending: &&str| {
        let start = name.len().checked_sub(ending.len());
        start.is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    ENDINGS.iter().any(ends_with) && !["has-", "with-", "no-"].iter().any(|start| name.starts_with(start))
}

/// A list of nothing but links into this page, which only repeats its headings.
fn is_table_of_contents(list: Node) -> bool {
    let is_local = |link: Node| link.attribute("href").is_some_and(|href| href.len() > 1 && href.starts_with('#'));
    links(list).all(is_local)
        && links(list).count() >= 3
        && links(list).map(Node::weight).sum::<usize>() == list.weight()
}
