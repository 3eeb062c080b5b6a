//! What flows within a line: emphasis, code, links, images and formulas.

use super::code;
use super::kind::Kind;
use super::render::Renderer;
use super::tree::Node;
use super::writer::Gap;

impl<'t> Renderer<'t> {
    pub fn styled(&mut self, node: Node<'t>, marker: &str) {
        // Markers cannot span lines, and add nothing where the text stands out already.
        let is_redundant = self.context.is_styled && node.kind() != Kind::Struck;
        if is_redundant || self.context.in_code || node.holds(|kind| kind.is_block() || kind == Kind::Break) {
            return self.children(node);
        }
        self.wrapped(node, |text| [marker, text, marker].concat());
    }

    /// Without a marker, 2<sup>53</sup> would read as 253.
    pub fn raised_or_lowered(&mut self, node: Node<'t>, marker: char) {
        self.wrapped(node, |text| match text {
            "st" | "nd" | "rd" | "th" | "®" | "™" => text.into(),
            _ if text.starts_with('[') => text.into(),
            _ if text.chars().all(char::is_alphanumeric) => format!("{marker}{text}"),
            _ => format!("{marker}({text})"),
        });
    }

    pub fn inline_code(&mut self, node: Node<'t>) {
        if self.context.in_code || node.holds(Kind::is_block) {
            return self.children(node);
        }
        let mut code = self.one_line(" ", |renderer| {
            renderer.context.in_code = true;
            renderer.children(node);
        });
        if !code.text.is_empty() {
            code.text = code::span(&code.text);
            // Code cannot hold a link, but a link can hold code.
            if let Some(link) =
                node.children().find(|child| child.kind() == Kind::Link && child.weight() == node.weight())
            {
                code.text = self.linked(code.text, link);
            }
        }
        self.out.fragment(&code);
    }

    pub fn link(&mut self, node: Node<'t>) {
        let href = node.attribute("href").unwrap_or_default();
        // rustdoc's "Run" link holds the whole example again, percent-encoded.
        if self.location.is_anchor(href) && is_page_furniture(&node.text())
            || node.attribute("class") == Some("test-arrow")
        {
            return;
        }
        if self.context.in_code || self.context.known_href == Some(href) || self.target(href).is_none() {
            return self.children(node);
        }
        if node.holds(|kind| matches!(kind, Kind::Pre | Kind::Table | Kind::List)) {
            self.children(node);
            self.out.gap(Gap::Space);
            let link = self.linked("link".into(), node);
            return self.out.markup(&link);
        }
        let mut label = self.one_line(" ", |renderer| {
            (renderer.context.is_styled, renderer.context.in_label) = (true, true);
            renderer.children(node);
            if renderer.out.is_empty() {
                renderer.out.prose(node.stated("aria-label").or(node.stated("title")).unwrap_or_default());
            }
        });
        if !label.text.is_empty() {
            label.text = self.linked(label.text, node);
        }
        self.out.fragment(&label);
    }

    /// A link that the page has already shown, with this very label, is given by its label alone.
    fn linked(&mut self, label: String, link: Node<'t>) -> String {
        let Some(target) = link.attribute("href").and_then(|href| self.target(href)) else { return label };
        if label == target && target.contains("://") {
            return label;
        }
        let is_balanced = label.matches('[').count() == label.matches(']').count();
        let escaped =
            if is_balanced || label.contains('`') { &label } else { &label.replace('[', r"\[").replace(']', r"\]") };
        let markdown = ["[", escaped, "](", &target, ")"].concat();
        match self.last_targets.insert(label.clone(), target.clone()) {
            Some(last) if last == target => label,
            _ => markdown,
        }
    }

    pub fn image(&mut self, node: Node<'t>) {
        let alt = node.attribute("alt");
        let source = ["src", "data-src"].iter().find_map(|name| self.target(node.attribute(name)?));
        match source.filter(|_| alt != Some("") && !self.context.in_code && !(self.context.in_label && alt.is_some())) {
            Some(source) => self.out.prose(&format!("![{}]({source})", alt.unwrap_or_default())),
            None => self.out.prose(alt.unwrap_or_default()),
        }
    }

    pub fn media(&mut self, node: Node<'t>) {
        if let Some(source) = node.attribute("src").and_then(|source| self.target(source)) {
            self.out.prose(&format!(" [{}]({source}) ", node.stated("title").unwrap_or(node.name())));
        }
        self.children(node);
    }

    /// The labels of a diagram. An icon has none.
    pub fn svg(&mut self, parent: Node<'t>) {
        for node in parent.children() {
            if matches!(node.name(), "text" | "foreignobject") || node.kind().is_block() {
                self.spaced(node);
            } else {
                self.svg(node);
            }
        }
    }

    pub fn math(&mut self, node: Node<'t>) {
        let tex = || node.descendants().find(|inner| inner.attribute("encoding") == Some("application/x-tex"));
        match node.stated("alttext").map(str::to_owned).or_else(|| tex().map(Node::text)) {
            Some(formula) => self.out.prose(&format!("${}$", formula.trim())),
            None => node.descendants().for_each(|inner| self.out.prose(&format!("{} ", inner.own_text()))),
        }
    }

    pub fn target(&self, reference: &str) -> Option<String> {
        self.location.resolve(reference)
    }

    fn wrapped(&mut self, node: Node<'t>, wrap: impl Fn(&str) -> String) {
        let mut inner = self.one_line(" ", |renderer| {
            renderer.context.is_styled = true;
            renderer.children(node);
        });
        if !inner.text.is_empty() {
            inner.text = wrap(&inner.text);
        }
        self.out.fragment(&inner);
    }
}

/// The text of a permalink, or of a link that only scrolls.
fn is_page_furniture(text: &str) -> bool {
    let is_icon_font = |char| matches!(char, '\u{e000}'..='\u{f8ff}');
    let is_glyph = |char| "¶§#🔗⚓◆↩↑\u{200b}\u{fe0e}".contains(char) || is_icon_font(char);
    let text = text.trim();
    !text.is_empty() && text.chars().all(is_glyph) || text.starts_with("Skip to ")
}
