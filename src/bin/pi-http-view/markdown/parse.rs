//! Feeds html5gum's tokens to the tree builder.

use html5gum::{Emitter, State, Tokenizer};

use super::nesting::Builder;
use super::tree::{Attribute, Tree};
use crate::failure::Failure;

pub fn parse(html: &str) -> Result<Tree, Failure> {
    let mut builder = Builder::new(html.len());
    let tokens = Tokens { builder: &mut builder, tag: Tag::default(), raw_text_of: Vec::new(), failure: None };
    let failure = Tokenizer::new_with_emitter(html.trim_start_matches('\u{feff}'), tokens).flatten().next();
    failure.map_or_else(|| Ok(builder.finish()), Err)
}

struct Tokens<'b> {
    builder: &'b mut Builder,
    tag: Tag,
    /// The element, such as `script`, whose end tag is the only markup until it comes.
    raw_text_of: Vec<u8>,
    failure: Option<Failure>,
}

#[derive(Default)]
struct Tag {
    name: Vec<u8>,
    first_attribute: u32,
    is_end: bool,
    self_closing: bool,
}

impl Tokens<'_> {
    fn init_tag(&mut self, is_end: bool) {
        self.tag.name.clear();
        self.tag.first_attribute = self.builder.attributes.len() as u32;
        (self.tag.is_end, self.tag.self_closing) = (is_end, false);
    }
}

impl Emitter for Tokens<'_> {
    /// All else goes straight to the builder.
    type Token = Failure;

    fn pop_token(&mut self) -> Option<Failure> {
        self.failure.take()
    }

    fn emit_string(&mut self, text: &[u8]) {
        // The tokenizer passes on each NUL by itself, for the tree builder to drop.
        if text != b"\0" {
            self.builder.text(text);
        }
    }

    fn init_start_tag(&mut self) {
        self.init_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.init_tag(true);
    }

    fn push_tag_name(&mut self, part: &[u8]) {
        self.tag.name.extend_from_slice(part);
    }

    fn set_self_closing(&mut self) {
        self.tag.self_closing = true;
    }

    fn init_attribute(&mut self) {
        let empty = self.builder.store(b"");
        self.builder.attributes.push(Attribute { name: empty.clone(), value: empty });
    }

    fn push_attribute_name(&mut self, part: &[u8]) {
        let end = self.builder.store(part).end;
        if let Some(attribute) = self.builder.attributes.last_mut() {
            (attribute.name.end, attribute.value) = (end, end..end);
        }
    }

    fn push_attribute_value(&mut self, part: &[u8]) {
        let end = self.builder.store(part).end;
        if let Some(attribute) = self.builder.attributes.last_mut() {
            attribute.value.end = end;
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        let Tag { name, first_attribute, is_end, self_closing } = &self.tag;
        if *is_end {
            self.builder.end_tag(name);
            return None;
        }
        let attributes = *first_attribute..self.builder.attributes.len() as u32;
        if let Err(failure) = self.builder.start_tag(name, attributes, *self_closing) {
            self.failure = Some(failure);
        }
        // No script runs here, so `noscript` holds markup.
        let state = html5gum::naive_next_state(name).filter(|_| !self_closing && name != b"noscript")?;
        self.raw_text_of.clone_from(name);
        Some(state)
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag.is_end && self.tag.name == self.raw_text_of
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.builder.is_in_foreign_content()
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    // Comments, doctypes, processing instructions and syntax errors show nothing.
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn emit_eof(&mut self) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
