//! A parsed page: its nodes in document order, and all their text in one string.

use std::iter;
use std::ops::Range;

use super::kind::Kind;

pub type Span = Range<u32>;

pub struct Tree {
    pub strings: String,
    pub entries: Vec<Entry>,
    pub attributes: Vec<Attribute>,
}

pub struct Entry {
    pub kind: Kind,
    /// In `strings`: an element's name, or a text node's text.
    pub string: Span,
    pub attributes: Span,
    /// The index past the last descendant.
    pub end: u32,
}

pub struct Attribute {
    pub name: Span,
    pub value: Span,
}

pub fn indexes(span: &Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    index: usize,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
}

impl<'t> Node<'t> {
    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    /// Empty for a text node.
    pub fn name(self) -> &'t str {
        if self.kind() == Kind::Text { "" } else { self.string(&self.entry().string) }
    }

    /// Empty for an element.
    pub fn own_text(self) -> &'t str {
        if self.kind() == Kind::Text { self.string(&self.entry().string) } else { "" }
    }

    pub fn attribute(self, name: &str) -> Option<&'t str> {
        let attributes = &self.tree.attributes[indexes(&self.entry().attributes)];
        let found = attributes.iter().find(|attribute| self.string(&attribute.name) == name)?;
        Some(self.string(&found.value).trim_ascii())
    }

    /// The attribute, if it says anything.
    pub fn stated(self, name: &str) -> Option<&'t str> {
        self.attribute(name).filter(|value| !value.is_empty())
    }

    /// The words of an attribute such as `class` or `rel`.
    pub fn words(self, name: &str) -> impl Iterator<Item = &'t str> + use<'t> {
        self.attribute(name).unwrap_or_default().split_ascii_whitespace()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.end()).then_some(Self { index, ..self });
        iter::successors(within(self.index + 1), move |child| within(child.end()))
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.end()).map(move |index| Self { index, ..self })
    }

    pub fn holds(self, test: impl Fn(Kind) -> bool) -> bool {
        self.descendants().any(|node| test(node.kind()))
    }

    pub fn text(self) -> String {
        self.descendants().map(Self::own_text).collect()
    }

    /// How much text there is, in bytes and without the white space around each piece.
    pub fn weight(self) -> usize {
        iter::once(self).chain(self.descendants()).map(|node| node.own_text().trim_ascii().len()).sum()
    }

    fn end(self) -> usize {
        self.entry().end as usize
    }

    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index]
    }

    fn string(self, span: &Span) -> &'t str {
        &self.tree.strings[indexes(span)]
    }
}
