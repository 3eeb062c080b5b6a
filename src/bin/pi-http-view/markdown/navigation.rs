//! Tells a site's navigation from its content. In doubt, it is content.

use super::kind::Kind;
use super::tree::Node;

/// More text than this outside links is prose, whatever the markup says.
const PROSE_BYTES: usize = 1000;
/// Fewer links than this are not a menu.
const MENU_LINKS: usize = 3;

const SURE_NAMES: [&str; 5] = ["navbar", "navheader", "navfooter", "breadcrumb", "breadcrumbs"];
const LIKELY_NAMES: [&str; 5] = ["nav", "navigation", "menu", "sidebar", "footer"];

/// The part of a page that a node is in.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Region {
    #[default]
    Unknown,
    /// The site's header, footer and sidebars, and all that is outside a `main`.
    Surroundings,
    Content,
}

impl Region {
    pub fn of_page(page: Node) -> Self {
        if page.descendants().any(is_main) { Self::Surroundings } else { Self::Unknown }
    }

    pub fn of(block: Node, outer: Self) -> Self {
        let is_site_wide = matches!(block.name(), "header" | "footer" | "aside")
            || matches!(block.attribute("role"), Some("banner" | "contentinfo"));
        match outer {
            _ if is_content(block) => Self::Content,
            Self::Unknown if is_site_wide => Self::Surroundings,
            _ => outer,
        }
    }
}

/// `is_aside` says that the block is where a site keeps its menus: in the surroundings, or above the page's title.
pub fn is_navigation(block: Node, is_aside: bool) -> bool {
    let is_declared = matches!(block.name(), "nav" | "search")
        || matches!(block.attribute("role"), Some("navigation" | "menubar" | "search"))
        || is_named(block, &SURE_NAMES);
    let is_likely = is_named(block, &LIKELY_NAMES) || is_aside && links(block).nth(MENU_LINKS - 1).is_some();
    if !is_declared && !is_likely {
        return block.kind() == Kind::List && is_table_of_contents(block);
    }
    if block.descendants().any(|inner| is_content(inner) || inner.kind() == Kind::Pre) {
        return false;
    }
    let linked = linked_weight(block);
    let unlinked = block.weight().saturating_sub(linked);
    if is_declared {
        unlinked <= PROSE_BYTES.max(linked)
    } else {
        linked > 2 * unlinked && !block.descendants().any(is_title)
    }
}

pub fn is_title(node: Node) -> bool {
    node.kind() == Kind::Heading && node.name() == "h1"
}

/// The way to the rest of the content, which stays when the navigation around it goes.
pub fn next_page(navigation: Node) -> Option<Node> {
    links(navigation).find(|link| link.words("rel").any(|relation| relation.eq_ignore_ascii_case("next")))
}

/// Where a list item leads if, as in a table of contents, it is nothing but a link and the lists below it.
pub fn entry_href(item: Node<'_>) -> Option<&str> {
    let mut parts = item.children().filter(|part| part.kind() != Kind::List && part.weight() > 0);
    let part = parts.next().filter(|_| parts.next().is_none())?;
    let link = if part.kind() == Kind::Link { part } else { links(part).next()? };
    link.attribute("href").filter(|_| link.weight() == part.weight())
}

fn is_main(node: Node) -> bool {
    node.kind() == Kind::Block && (node.name() == "main" || node.attribute("role") == Some("main"))
}

fn is_content(node: Node) -> bool {
    is_main(node) || node.kind() == Kind::Block && node.name() == "article"
}

fn links(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.descendants().filter(|inner| inner.kind() == Kind::Link && inner.attribute("href").is_some())
}

fn linked_weight(node: Node) -> usize {
    links(node).map(Node::weight).sum()
}

/// By the end of its id or a class: `site-nav` names a part, where `nav-open` and `has-sidebar` describe a page.
fn is_named(block: Node, endings: &[&str]) -> bool {
    let has_ending = |name: &str| {
        let ends_with = |ending: &&str| {
            let start = name.len().checked_sub(ending.len());
            start.is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
        };
        endings.iter().any(ends_with) && !["has-", "with-", "no-"].iter().any(|start| name.contains(start))
    };
    block.words("class").chain(block.words("id")).any(has_ending)
}

/// A list of nothing but links into this page, which only repeats its headings.
fn is_table_of_contents(list: Node) -> bool {
    let is_local = |link: Node| link.attribute("href").is_some_and(|href| href.len() > 1 && href.starts_with('#'));
    links(list).all(is_local) && links(list).count() >= MENU_LINKS && linked_weight(list) == list.weight()
}
