//! Walks the tree, and renders its blocks.

use std::mem::replace;

use foldhash::HashMap;

use super::kind::Kind;
use super::navigation::Region;
use super::target::Location;
use super::tree::Node;
use super::writer::{Fragment, Gap, Writer};
use super::{code, forms, navigation, table, target};

/// Once there is this much text, the content has begun, even without its title.
const MASTHEAD_BYTES: usize = 300;

#[derive(Default)]
pub struct Renderer<'t> {
    pub out: Writer,
    pub location: Location<'t>,
    keeps_navigation: bool,
    /// Whether the page has an `h1`, and whether one has been rendered.
    expects_title: bool,
    pub has_title: bool,
    /// Where the last link with each label led.
    pub last_targets: HashMap<String, String>,
    pub context: Context<'t>,
}

/// What a node inherits from the elements around it.
#[derive(Clone, Copy, Default)]
pub struct Context<'t> {
    pub is_styled: bool,
    pub in_code: bool,
    /// In a link or a button, where an image stands for its text.
    pub in_label: bool,
    pub in_layout: bool,
    /// The page that the list item around this leads to.
    listed_page: Option<&'t str>,
    /// The item's `href`, if the item above it already leads to that page.
    pub known_href: Option<&'t str>,
    region: Region,
    language: Option<&'t str>,
}

impl<'t> Renderer<'t> {
    pub fn new(page: Node<'t>, url: &'t str, keeps_navigation: bool) -> Self {
        let base = page.descendants().find(|node| node.kind() == Kind::Unseen && node.name() == "base");
        Self {
            location: Location { url, base: base.and_then(|base| base.stated("href")) },
            keeps_navigation,
            expects_title: page.descendants().any(navigation::is_title),
            context: Context { region: Region::of_page(page), ..Context::default() },
            ..Self::default()
        }
    }

    pub fn children(&mut self, parent: Node<'t>) {
        parent.children().for_each(|child| self.node(child));
    }

    pub fn node(&mut self, node: Node<'t>) {
        if node.kind() == Kind::Text {
            return self.out.prose(node.own_text());
        }
        let outer = self.context;
        if node.kind().is_block() {
            let region = Region::of(node, outer.region);
            let is_above_title =
                self.expects_title && !self.has_title && !self.out.is_one_line() && self.out.len() < MASTHEAD_BYTES;
            let is_aside = region == Region::Surroundings || region == Region::Unknown && is_above_title;
            if !self.keeps_navigation && navigation::is_navigation(node, is_aside) {
                self.out.gap(Gap::Paragraph);
                navigation::next_page(node).into_iter().for_each(|link| self.link(link));
                return self.out.gap(Gap::Paragraph);
            }
            self.has_title |= navigation::is_title(node);
            self.context.region = region;
            self.context.language = code::language(node).or(outer.language);
        }
        self.element(node);
        self.context = outer;
    }

    fn element(&mut self, node: Node<'t>) {
        match node.kind() {
            Kind::Text | Kind::Unseen => {}
            // A template is inert, unless it is a component's own content.
            Kind::Template if node.attribute("shadowrootmode").is_none() => {}
            // KaTeX draws each formula a second time, glyph by glyph.
            Kind::Inline if node.attribute("class") == Some("katex-html") => {}
            Kind::Inline | Kind::Template => self.children(node),
            Kind::Pre => self.code_block(node),
            Kind::Block if code::is_block(node) => self.code_block(node),
            Kind::Block | Kind::Cell | Kind::Definition => self.block(node, Gap::Line),
            Kind::Paragraph => self.block(node, Gap::Paragraph),
            Kind::Heading => self.heading(node),
            Kind::Term => self.term(node),
            Kind::List => self.list(node),
            Kind::Item => self.item(node, "- ".into()),
            Kind::Quote => self.quote(node),
            Kind::Rule => self.out.gap(Gap::Paragraph),
            Kind::Table if !self.out.is_one_line() && table::holds_data(node) => self.data_table(node),
            Kind::Table => {
                self.context.in_layout = table::is_layout(node);
                self.block(node, Gap::Paragraph);
            }
            Kind::Row => self.loose_row(node),
            Kind::Break => self.out.line_break(),
            Kind::Code if !self.context.in_code && code::has_lines(node) => self.code_block(node),
            Kind::Code => self.inline_code(node),
            Kind::Strong => self.styled(node, "**"),
            Kind::Emphasis => self.styled(node, "*"),
            Kind::Struck => self.styled(node, "~~"),
            Kind::Superscript => self.raised_or_lowered(node, '^'),
            Kind::Subscript => self.raised_or_lowered(node, '_'),
            Kind::Link => self.link(node),
            Kind::Image => self.image(node),
            Kind::Media => self.media(node),
            Kind::Svg => self.svg(node),
            Kind::Math => self.math(node),
            Kind::Form => self.form(node),
            Kind::Input => self.control(forms::field(node).or(forms::task_box(node).map(Into::into))),
            Kind::Select => self.control(Some(forms::select(node))),
            Kind::Button => {
                self.context.in_label = true;
                self.control(node.stated("name").and_then(|_| forms::field(node)));
                self.spaced(node);
            }
            Kind::Choice => self.spaced(node),
        }
    }

    pub fn block(&mut self, node: Node<'t>, gap: Gap) {
        self.out.gap(gap);
        self.children(node);
        self.out.gap(gap);
    }

    pub fn spaced(&mut self, node: Node<'t>) {
        self.block(node, Gap::Space);
    }

    /// Renders apart from the main text and on one line, where `line_break` stands between blocks.
    pub fn one_line(&mut self, line_break: &'static str, render: impl FnOnce(&mut Self)) -> Fragment {
        let (out, context) = (replace(&mut self.out, Writer::one_line(line_break)), self.context);
        render(self);
        self.context = context;
        replace(&mut self.out, out).finish()
    }

    fn heading(&mut self, node: Node<'t>) {
        // A heading that was never closed holds the rest of the page.
        if self.out.is_one_line() || node.holds(|kind| matches!(kind, Kind::Pre | Kind::Table | Kind::List)) {
            return self.block(node, Gap::Paragraph);
        }
        self.context.is_styled = true;
        let title = self.one_line(" ", |renderer| renderer.children(node)).text;
        self.out.gap(Gap::Paragraph);
        if !title.is_empty() {
            let level = usize::from(node.name().as_bytes()[1] - b'0');
            self.out.markup(&format!("{} {title}", "#".repeat(level)));
            self.out.gap(Gap::Paragraph);
        }
    }

    /// Mostly a signature, where emphasis on each parameter would read as an operator.
    fn term(&mut self, node: Node<'t>) {
        self.context.is_styled = true;
        self.block(node, Gap::Line);
    }

    fn list(&mut self, list: Node<'t>) {
        let integer = |node: Node, name| node.attribute(name).and_then(|text| text.parse::<i32>().ok());
        let gap = if self.out.is_in_item() { Gap::Line } else { Gap::Paragraph };
        let (mut number, mut is_first) = (integer(list, "start").unwrap_or(1), true);
        self.out.gap(gap);
        for child in list.children() {
            // An item with a heading is a section, and indenting it would only cost tokens.
            let is_section =
                child.kind() == Kind::Item && list.name() != "ol" && child.holds(|kind| kind == Kind::Heading);
            if is_section {
                self.block(child, Gap::Paragraph);
                is_first = true;
                continue;
            }
            if child.kind() != Kind::Item {
                self.node(child);
                continue;
            }
            if !std::mem::take(&mut is_first) || gap == Gap::Line {
                self.out.tighten();
            }
            number = integer(child, "value").unwrap_or(number);
            self.item(child, if list.name() == "ol" { format!("{number}. ") } else { "- ".into() });
            number = number.saturating_add(1);
        }
        self.out.gap(gap);
    }

    fn item(&mut self, item: Node<'t>, marker: String) {
        let (outer, href) = (self.context, navigation::entry_href(item));
        self.context.listed_page = href.map(target::page_of);
        self.context.known_href = href.filter(|_| self.context.listed_page == outer.listed_page);
        self.indented(item, marker);
        self.context = outer;
    }

    fn quote(&mut self, node: Node<'t>) {
        self.out.gap(Gap::Paragraph);
        self.indented(node, "> ".into());
        self.out.gap(Gap::Paragraph);
    }

    fn indented(&mut self, node: Node<'t>, marker: String) {
        self.out.indent(marker);
        self.children(node);
        self.out.outdent();
    }

    fn code_block(&mut self, node: Node<'t>) {
        if node.name() == "textarea" {
            self.control(forms::field(node));
        }
        let text = code::text(node);
        if text.is_empty() {
            return;
        }
        if self.out.is_one_line() {
            return text.lines().filter(|line| !line.is_empty()).for_each(|line| self.block_line(&code::span(line)));
        }
        let language =
            node.children().chain([node]).find_map(code::language).or(self.context.language).unwrap_or_default();
        let fence = code::fence(&text);
        self.out.gap(Gap::Paragraph);
        self.out.markup(&format!("{fence}{language}"));
        text.lines().chain([&*fence]).for_each(|line| self.out.line(line));
        self.out.gap(Gap::Paragraph);
    }

    fn form(&mut self, form: Node<'t>) {
        if form.descendants().any(|node| node.attribute("name").is_some()) {
            self.block_line(&forms::heading(form, form.attribute("action").and_then(|action| self.target(action))));
        }
        self.block(form, Gap::Line);
    }

    fn block_line(&mut self, line: &str) {
        self.out.line(line);
        self.out.gap(Gap::Line);
    }

    fn control(&mut self, description: Option<String>) {
        self.out.prose(&format!(" {} ", description.unwrap_or_default()));
    }
}
