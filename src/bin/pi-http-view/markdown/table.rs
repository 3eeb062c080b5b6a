//! Tables of data. A table that only lays out a page is rendered as the blocks in it.

use super::code;
use super::kind::Kind;
use super::render::Renderer;
use super::tree::Node;
use super::writer::Gap;

/// Spans count only up to this column, so that a hostile table cannot multiply its size.
const SPANNED_COLUMNS: usize = 128;
/// A cell that spans rows is repeated in each, unless it is longer than this.
const REPEATED_BYTES: usize = 60;

/// Whether each cell fits on one line, and there is a grid to speak of.
pub fn holds_data(table: Node) -> bool {
    let needs_lines = |node: Node| match node.kind() {
        Kind::Table => true,
        Kind::Heading => node.name() < "h4",
        _ => code::is_block(node) && (node.descendants().any(code::is_gutter) || code::text(node).contains('\n')),
    };
    let rows = || parts(table, Kind::Row).into_iter();
    !is_layout(table)
        && rows().count() > 1
        && rows().any(|row| parts(row, Kind::Cell).len() > 1)
        && !table.descendants().any(needs_lines)
}

/// Whether the table says that it only aligns things, as Doxygen's do with the parts of a signature.
pub fn is_layout(table: Node) -> bool {
    matches!(table.attribute("role"), Some("presentation" | "none"))
        || matches!(table.attribute("class"), Some("memname" | "memberdecls"))
}

/// The rows of a table or the cells of a row, also those that a `form` or the like is wrapped around.
fn parts(parent: Node, kind: Kind) -> Vec<Node> {
    let found = parent.children().flat_map(|child| if child.kind() == kind { vec![child] } else { parts(child, kind) });
    found.collect()
}

/// A cell that reaches into later rows.
#[derive(Clone, Default)]
struct Spanning {
    text: String,
    rows_left: usize,
}

impl<'t> Renderer<'t> {
    pub fn data_table(&mut self, table: Node<'t>) {
        self.outside_cells(table);
        let mut spanning = Vec::new();
        let mut rows: Vec<_> = parts(table, Kind::Row).into_iter().map(|row| self.row(row, &mut spanning)).collect();
        rows.retain(|cells| cells.iter().any(|cell| !cell.is_empty()));
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        self.out.gap(Gap::Paragraph);
        for (index, cells) in rows.iter_mut().enumerate() {
            if index == 0 {
                cells.resize(width, String::new());
            }
            self.out.line(&format!("| {} |", cells.join(" | ")).replace("|  |", "| |"));
            if index == 0 {
                self.out.line(&format!("|{}", "---|".repeat(width)));
            }
        }
        self.out.gap(Gap::Paragraph);
    }

    /// The caption, and whatever is misplaced between cells, go above the table, as in a browser.
    fn outside_cells(&mut self, parent: Node<'t>) {
        for child in parent.children().filter(|child| child.kind() != Kind::Cell) {
            if child.holds(|kind| kind == Kind::Cell) { self.outside_cells(child) } else { self.node(child) }
        }
    }

    fn row(&mut self, row: Node<'t>, spanning: &mut Vec<Spanning>) -> Vec<String> {
        let mut own = parts(row, Kind::Cell).into_iter();
        let mut cells = Vec::new();
        loop {
            let column = cells.len();
            if let Some(above) = spanning.get_mut(column).filter(|above| above.rows_left > 0) {
                above.rows_left -= 1;
                cells.push(above.text.clone());
            } else if let Some(cell) = own.next() {
                let text = self.one_line("<br>", |renderer| renderer.children(cell)).text.replace('|', r"\|");
                let span = |name| cell.attribute(name).and_then(|span| span.parse::<usize>().ok());
                let end = column + span("colspan").unwrap_or(1).min(SPANNED_COLUMNS.saturating_sub(column)).max(1);
                // Zero means all the rows that follow.
                let rows_left = span("rowspan").unwrap_or(1).wrapping_sub(1);
                if rows_left > 0 && end <= SPANNED_COLUMNS {
                    spanning.resize(spanning.len().max(end), Spanning::default());
                    spanning[column..end].fill(Spanning { text: String::new(), rows_left });
                    spanning[column].text =
                        if text.len() <= REPEATED_BYTES { text.clone() } else { "(as above)".into() };
                }
                cells.push(text);
                cells.resize(end, String::new());
            } else if spanning.iter().skip(column).any(|above| above.rows_left > 0) {
                cells.push(String::new());
            } else {
                return cells;
            }
        }
    }

    /// A row of a table that is not rendered as a grid.
    pub fn loose_row(&mut self, row: Node<'t>) {
        self.out.gap(Gap::Line);
        let mut is_first = true;
        for child in row.children().filter(|child| !code::is_gutter(*child)) {
            if child.kind() != Kind::Cell {
                self.node(child);
            } else if child.holds(Kind::is_block) {
                self.block(child, Gap::Line);
                is_first = true;
            } else {
                let cell = self.one_line(" ", |renderer| renderer.children(child)).text;
                if !cell.is_empty() && !std::mem::take(&mut is_first) {
                    self.out.prose(if self.context.in_layout { " " } else { " | " });
                }
                self.out.markup(&cell);
            }
        }
        self.out.gap(Gap::Line);
    }
}
