//! What each HTML element means to the conversion.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    /// Shows only its content, like any unknown element.
    Inline,
    Block,
    Paragraph,
    Heading,
    List,
    Item,
    Term,
    Definition,
    Quote,
    Pre,
    Rule,
    Table,
    Row,
    Cell,
    Form,
    Break,
    Code,
    Strong,
    Emphasis,
    Struck,
    Superscript,
    Subscript,
    Link,
    Image,
    Media,
    Svg,
    Math,
    Input,
    Button,
    Select,
    Choice,
    Template,
    /// Not for reading: scripts, styles, and what the head says about the page.
    Unseen,
}

impl Kind {
    pub fn of(name: &[u8]) -> Self {
        match name {
            b"address" | b"article" | b"aside" | b"caption" | b"center" | b"details" | b"dialog" | b"div" | b"dl"
            | b"fieldset" | b"figcaption" | b"figure" | b"footer" | b"header" | b"hgroup" | b"legend" | b"main"
            | b"nav" | b"search" | b"section" | b"summary" => Self::Block,
            b"p" => Self::Paragraph,
            [b'h', b'1'..=b'6'] => Self::Heading,
            b"ul" | b"ol" | b"menu" | b"dir" => Self::List,
            b"li" => Self::Item,
            b"dt" => Self::Term,
            b"dd" => Self::Definition,
            b"blockquote" => Self::Quote,
            b"pre" | b"listing" | b"xmp" | b"plaintext" | b"textarea" => Self::Pre,
            b"hr" => Self::Rule,
            b"table" => Self::Table,
            b"tr" => Self::Row,
            b"td" | b"th" => Self::Cell,
            b"form" => Self::Form,
            b"br" => Self::Break,
            b"code" | b"kbd" | b"samp" | b"tt" => Self::Code,
            b"b" | b"strong" => Self::Strong,
            b"i" | b"em" => Self::Emphasis,
            b"del" | b"s" | b"strike" => Self::Struck,
            b"sup" => Self::Superscript,
            b"sub" => Self::Subscript,
            b"a" => Self::Link,
            b"img" => Self::Image,
            b"audio" | b"embed" | b"frame" | b"iframe" | b"source" | b"video" => Self::Media,
            b"svg" => Self::Svg,
            b"math" => Self::Math,
            b"input" => Self::Input,
            b"button" => Self::Button,
            b"select" => Self::Select,
            b"option" => Self::Choice,
            b"template" => Self::Template,
            b"annotation" | b"annotation-xml" | b"base" | b"datalist" | b"meta" | b"script" | b"style" | b"title" => {
                Self::Unseen
            }
            _ => Self::Inline,
        }
    }

    pub fn is_block(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Block
                | Paragraph
                | Heading
                | List
                | Item
                | Term
                | Definition
                | Quote
                | Pre
                | Rule
                | Table
                | Row
                | Cell
                | Form
        )
    }
}

pub fn is_void(name: &[u8]) -> bool {
    matches!(
        name,
        b"area"
            | b"base"
            | b"br"
            | b"col"
            | b"embed"
            | b"frame"
            | b"hr"
            | b"img"
            | b"input"
            | b"link"
            | b"meta"
            | b"param"
            | b"source"
            | b"track"
            | b"wbr"
    )
}
