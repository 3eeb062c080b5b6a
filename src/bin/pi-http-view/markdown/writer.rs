//! Writes Markdown. Spaces, line breaks and list markers wait for the next word, so empty elements leave no trace.

use std::mem::take;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

#[derive(Default)]
pub struct Writer {
    text: String,
    gap: Gap,
    /// The gap before the first word, which the writer of the surrounding text must honour.
    leading_gap: Gap,
    /// Set where everything goes on one line, to what stands for a line break there.
    line_break: Option<&'static str>,
    indents: Vec<Indent>,
    /// How many indents have had their first line.
    begun: usize,
}

struct Indent {
    marker: String,
    is_quote: bool,
}

/// One line of Markdown, and the gaps around it.
pub struct Fragment {
    pub before: Gap,
    pub text: String,
    pub after: Gap,
}

impl Writer {
    pub fn one_line(line_break: &'static str) -> Self {
        Self { line_break: Some(line_break), ..Self::default() }
    }

    pub fn is_one_line(&self) -> bool {
        self.line_break.is_some()
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn finish(self) -> Fragment {
        Fragment { before: self.leading_gap, text: self.text, after: self.gap }
    }

    /// The widest gap asked for between two words wins.
    pub fn gap(&mut self, gap: Gap) {
        // A block that opens a list item starts on the marker's line.
        if self.begun == self.indents.len() {
            self.gap = self.gap.max(gap);
        }
    }

    /// Takes back the empty line that a block asked for, to keep a list tight.
    pub fn tighten(&mut self) {
        self.gap = self.gap.min(Gap::Line);
    }

    pub fn line_break(&mut self) {
        self.gap(if self.gap >= Gap::Line { Gap::Paragraph } else { Gap::Line });
    }

    /// Text of the page, with its white space collapsed.
    pub fn prose(&mut self, mut text: &str) {
        while !text.is_empty() {
            let from_word = text.trim_start_matches(is_space);
            if from_word.len() < text.len() {
                self.gap(Gap::Space);
            }
            let words = evenly_spaced_start(from_word);
            if (self.gap >= Gap::Line || self.text.is_empty()) && !self.is_one_line() && opens_a_block(words) {
                self.markup("\\");
            }
            self.markup(words);
            text = &from_word[words.len()..];
        }
    }

    /// Text that is Markdown already, and has no line break.
    pub fn markup(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let gap = take(&mut self.gap);
        if self.text.is_empty() {
            self.leading_gap = gap;
            self.write_indents(self.indents.len());
        } else if gap == Gap::Space {
            self.text.push(' ');
        } else if gap > Gap::Space {
            self.new_line(gap);
        }
        self.text.push_str(text);
    }

    pub fn fragment(&mut self, fragment: &Fragment) {
        self.gap(fragment.before);
        self.markup(&fragment.text);
        self.gap(fragment.after);
    }

    /// A line of a code block or a table, which may be empty.
    pub fn line(&mut self, line: &str) {
        self.gap(Gap::Line);
        if line.is_empty() { self.empty_line() } else { self.markup(line) }
    }

    /// Starts a list item, or with `> ` a quote.
    pub fn indent(&mut self, marker: String) {
        self.gap(Gap::Line);
        self.indents.push(Indent { is_quote: marker == "> ", marker });
    }

    pub fn outdent(&mut self) {
        self.indents.pop();
        self.begun = self.begun.min(self.indents.len());
        self.gap(Gap::Line);
    }

    pub fn is_in_item(&self) -> bool {
        self.indents.last().is_some_and(|indent| !indent.is_quote)
    }

    fn new_line(&mut self, gap: Gap) {
        if gap == Gap::Paragraph && !self.is_one_line() {
            self.empty_line();
        }
        self.text.push_str(self.line_break.unwrap_or("\n"));
        self.write_indents(self.indents.len());
    }

    fn empty_line(&mut self) {
        self.text.push('\n');
        let quoted = self.indents[..self.begun].iter().rposition(|indent| indent.is_quote);
        self.write_indents(quoted.map_or(0, |last| last + 1));
        self.text.truncate(self.text.trim_end_matches(' ').len());
    }

    fn write_indents(&mut self, count: usize) {
        for (depth, indent) in self.indents[..count].iter().enumerate() {
            if indent.is_quote || depth >= self.begun {
                self.text.push_str(&indent.marker);
            } else {
                self.text.extend(std::iter::repeat_n(' ', indent.marker.len()));
            }
        }
        self.begun = self.begun.max(count);
    }
}

fn is_space(char: char) -> bool {
    char.is_ascii_whitespace() || char == '\u{a0}'
}

/// The first words, as far as single spaces part them. They need no collapsing, and so are copied at once.
fn evenly_spaced_start(text: &str) -> &str {
    // `&` and `|`, since a branch at every space would be mispredicted.
    let is_uneven = |pair: &[u8]| {
        let may_be = (pair[0] < b' ') | (pair[0] == 0xc2) | (pair[0] == b' ') & (pair[1] <= b' ');
        may_be && (pair[0].is_ascii_whitespace() || pair == "\u{a0}".as_bytes())
    };
    text[..text.as_bytes().windows(2).position(is_uneven).unwrap_or(text.len())].trim_ascii_end()
}

/// Whether these words at the start of a line would turn what follows into a heading or code.
fn opens_a_block(words: &str) -> bool {
    let after_hashes = words.trim_start_matches('#');
    words.starts_with("```")
        || words.starts_with("~~~")
        || after_hashes.len() < words.len() && (after_hashes.is_empty() || after_hashes.starts_with(' '))
}
