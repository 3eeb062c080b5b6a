//! Nests tags into a tree, closing what HTML lets an author leave open.
//!
//! These are the standard's rules for implied end tags and scopes. Its rules that move nodes about are left out: they
//! change where misnested text is styled, never whether it is there.

use super::kind::{Kind, is_void};
use super::tree::{Attribute, Entry, Span, Tree, indexes};
use crate::failure::Failure;
use crate::limits::NESTING;

pub struct Builder {
    pub strings: Vec<u8>,
    pub attributes: Vec<Attribute>,
    entries: Vec<Entry>,
    /// The open elements, outermost first, without the root.
    open: Vec<usize>,
    /// Whether the last entry is text that more text may join.
    in_text: bool,
}

impl Builder {
    pub fn new(html_bytes: usize) -> Self {
        let root = Entry { kind: Kind::Block, string: 0..0, attributes: 0..0, end: 0 };
        let (strings, mut entries) = (Vec::with_capacity(html_bytes), Vec::with_capacity(html_bytes / 16));
        entries.push(root);
        Self { strings, attributes: Vec::with_capacity(html_bytes / 32), entries, open: Vec::new(), in_text: false }
    }

    pub fn finish(mut self) -> Tree {
        self.close_from(0);
        self.entries[0].end = self.entries.len() as u32;
        let strings = String::from_utf8(self.strings).expect("the tokenizer passes UTF-8 through");
        Tree { strings, entries: self.entries, attributes: self.attributes }
    }

    pub fn store(&mut self, bytes: &[u8]) -> Span {
        let start = self.strings.len() as u32;
        self.strings.extend_from_slice(bytes);
        start..self.strings.len() as u32
    }

    pub fn text(&mut self, text: &[u8]) {
        if self.open.last().is_some_and(|parent| matches!(self.name(*parent), b"script" | b"style" | b"iframe")) {
            return;
        }
        let span = self.store(text);
        match self.entries.last_mut() {
            Some(last) if self.in_text && last.string.end == span.start => last.string.end = span.end,
            _ => self.push(Kind::Text, span, 0..0),
        }
        self.in_text = true;
    }

    pub fn start_tag(&mut self, name: &[u8], attributes: Span, self_closing: bool) -> Result<(), Failure> {
        let kind = Kind::of(name);
        match name {
            b"html" | b"head" | b"body" => return Ok(()),
            b"thead" | b"tbody" | b"tfoot" | b"colgroup" => {
                self.close_inside(|open| open == Kind::Table);
                return Ok(());
            }
            _ => self.close_implied(kind, name),
        }
        if kind == Kind::Cell && self.current() == Some(Kind::Table) {
            self.start_tag(b"tr", 0..0, false)?;
        }
        let span = self.store(name);
        self.push(kind, span, attributes);
        // XHTML and SVG mean `<x/>`. A link is the one element where HTML authors write it and do not.
        if !(is_void(name) || self_closing && kind != Kind::Link) {
            self.open.push(self.entries.len() - 1);
        }
        if self.open.len() > NESTING { Err(Failure::too_deep()) } else { Ok(()) }
    }

    pub fn end_tag(&mut self, name: &[u8]) {
        let kind = Kind::of(name);
        let is_formatting = matches!(kind, Kind::Link | Kind::Strong | Kind::Emphasis | Kind::Code) || name == b"font";
        let stops_at = |open: Kind| match kind {
            Kind::Template => false,
            Kind::Table | Kind::Row | Kind::Cell => matches!(open, Kind::Table | Kind::Template),
            Kind::Item => open == Kind::List || is_scope(open),
            Kind::Inline | Kind::Superscript | Kind::Subscript if !is_formatting => open.is_block(),
            _ => is_scope(open) || is_formatting && open == Kind::Pre,
        };
        let is_match = |index: usize| match kind {
            Kind::Heading => self.entries[index].kind == kind,
            _ => self.name(index) == name,
        };
        match self.find(is_match, stops_at) {
            Some(depth) => self.close_from(depth),
            // A stray `</p>` or `</br>` still breaks the line.
            None if matches!(kind, Kind::Paragraph | Kind::Break) => self.push(kind, 0..0, 0..0),
            None => {}
        }
    }

    pub fn is_in_foreign_content(&self) -> bool {
        self.open.iter().any(|index| matches!(self.entries[*index].kind, Kind::Svg | Kind::Math))
    }

    fn close_implied(&mut self, kind: Kind, name: &[u8]) {
        use Kind::*;
        match kind {
            Item => self.close(|open| open == Item, |open| open == List || is_scope(open)),
            Term | Definition => {
                let is_match = |index: usize| matches!(self.entries[index].kind, Term | Definition);
                let list = self.open.iter().rposition(|index| self.name(*index) == b"dl");
                if let Some(depth) = self.find(is_match, is_scope).filter(|depth| Some(*depth) > list) {
                    self.close_from(depth);
                }
            }
            Row => self.close_inside(|open| open == Table),
            Cell => self.close_inside(|open| matches!(open, Row | Table)),
            Table => self.close(|open| open == Table, is_scope),
            Link | Button | Choice => self.close(|open| open == kind, is_scope),
            Heading if self.current() == Some(Heading) => self.close_from(self.open.len() - 1),
            Inline if matches!(name, b"rt" | b"rp" | b"optgroup" | b"nobr") => self.end_tag(name),
            _ => {}
        }
        if kind.is_block() && name != b"textarea" {
            self.close(|open| open == Paragraph, |open| open.is_block() || open == Button || is_scope(open));
        }
    }

    fn close(&mut self, wanted: impl Fn(Kind) -> bool, stops_at: impl Fn(Kind) -> bool) {
        if let Some(depth) = self.find(|index| wanted(self.entries[index].kind), stops_at) {
            self.close_from(depth);
        }
    }

    fn close_inside(&mut self, parent: impl Fn(Kind) -> bool) {
        if let Some(depth) = self.find(|index| parent(self.entries[index].kind), |open| open == Kind::Template) {
            self.close_from(depth + 1);
        }
    }

    /// The depth of the innermost open element that matches, unless another stops the search first.
    fn find(&self, is_match: impl Fn(usize) -> bool, stops_at: impl Fn(Kind) -> bool) -> Option<usize> {
        let depth = self.open.iter().rposition(|index| is_match(*index) || stops_at(self.entries[*index].kind))?;
        is_match(self.open[depth]).then_some(depth)
    }

    fn close_from(&mut self, depth: usize) {
        let end = self.entries.len() as u32;
        for index in self.open.drain(depth..) {
            self.entries[index].end = end;
            self.in_text = false;
        }
    }

    fn push(&mut self, kind: Kind, string: Span, attributes: Span) {
        self.entries.push(Entry { kind, string, attributes, end: self.entries.len() as u32 + 1 });
        self.in_text = false;
    }

    fn current(&self) -> Option<Kind> {
        self.open.last().map(|index| self.entries[*index].kind)
    }

    fn name(&self, index: usize) -> &[u8] {
        &self.strings[indexes(&self.entries[index].string)]
    }
}

/// No tag inside one of these closes an element outside it, but for a table's own.
fn is_scope(kind: Kind) -> bool {
    matches!(kind, Kind::Table | Kind::Cell | Kind::Template)
}
