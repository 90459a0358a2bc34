//! One pass over a page's tags and text, which keeps what belongs to the game.
//!
//! Only tables, their cells, images and a few phrases count. Whatever a browser or a user's script
//! has put between them is passed over, and end tags other than `</table>` are not needed.

use html5gum::{StartTag, Token};

use super::script::Script;
use super::{Cells, Error, Symbol};
use crate::gamefile::MAX_SHAPES;
use crate::html;
use crate::shapeshifter::{Position, Shape};

/// The real game's shapes are at most 5 by 5. The limit keeps a sparse table from growing large.
const LONGEST_SHAPE_SIDE: usize = 32;
/// Far deeper than any layout.
const DEEPEST_TABLE: usize = 256;
/// Enough for the longest phrase that is looked for.
const RECENT_TEXT_BYTES: usize = 16;

/// What a page shows of the game.
#[derive(Default)]
pub(super) struct Page {
    pub(super) scripts: Vec<Script>,
    pub(super) board_images: Cells,
    pub(super) cycle: Cycle,
    pub(super) shapes: Vec<Shape>,
    /// The offset of the words "You Won!".
    pub(super) won_at: Option<usize>,
    /// Nothing shows that the last shape has come.
    pub(super) is_cut_off: bool,
}

/// The symbols in the gray-bordered table, with the first repeated at the end.
#[derive(Default)]
pub(super) struct Cycle {
    pub(super) symbols: Vec<Symbol>,
    /// An index into `symbols`.
    pub(super) goal: Option<usize>,
}

impl Page {
    pub(super) fn scan(html: &str) -> Result<Self, Error> {
        let mut scanner = Scanner::default();
        for token in html::tokens(html) {
            scanner
                .take(token)
                .map_err(|error| error.at(html, scanner.offset))?;
        }
        let in_shapes =
            scanner.awaiting_shape || scanner.tables.iter().any(|table| table.may_be_shape);
        scanner.page.is_cut_off = in_shapes || !scanner.shapes_ended;
        Ok(scanner.page)
    }
}

/// A table whose end has not been reached.
#[derive(Default)]
struct Table {
    /// It has a gray border, or is inside a table that has.
    may_be_cycle: bool,
    /// It comes after the words ACTIVE SHAPE.
    may_be_shape: bool,
    /// The cells so far, true where they hold a square.
    rows: Vec<Vec<bool>>,
    /// How many symbols the cycle had when the current cell began.
    symbols_before_cell: usize,
    cell_says_goal: bool,
}

/// What the text after the latest tag is.
#[derive(Default)]
enum Text {
    #[default]
    Shown,
    Script,
    Hidden,
}

#[derive(Default)]
struct Scanner {
    page: Page,
    /// Where the latest tag or text began.
    offset: usize,
    /// Innermost last.
    tables: Vec<Table>,
    text: Text,
    /// The end of the text shown so far, without white space, so that markup may split a phrase.
    recent_text: Vec<u8>,
    cycle_is_complete: bool,
    among_shapes: bool,
    /// A heading has promised a shape that has not come yet.
    awaiting_shape: bool,
    /// The heading of the further shapes, and whether it says that they are several.
    next_shapes: Option<bool>,
    /// Something has come that follows the last shape: the page's links, or the end of what holds them.
    shapes_ended: bool,
    /// The words ACTIVE SHAPE have come again, so a shape after them is another game's.
    second_heading: bool,
}

impl Scanner {
    fn take(&mut self, token: Token<usize>) -> Result<(), Error> {
        match token {
            Token::StartTag(tag) => {
                self.offset = tag.span.start;
                self.start_tag(&tag)?;
            }
            Token::EndTag(tag) => {
                self.text = Text::Shown;
                match tag.name.as_slice() {
                    b"table" => self.end_table()?,
                    b"body" | b"html" => self.shapes_ended = true,
                    _ => {}
                }
            }
            Token::String(text) => {
                self.offset = text.span.start;
                match self.text {
                    Text::Shown => self.shown_text(&text)?,
                    Text::Script => {
                        let text = String::from_utf8_lossy(&text).into_owned();
                        self.page.scripts.push(Script {
                            text,
                            offset: self.offset,
                        });
                    }
                    Text::Hidden => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn start_tag(&mut self, tag: &StartTag<usize>) -> Result<(), Error> {
        match (tag.name.as_slice(), self.tables.last_mut()) {
            (b"script", _) => self.text = Text::Script,
            (name, _) if html5gum::naive_next_state(name).is_some() => self.text = Text::Hidden,
            (b"table", _) => self.start_table(tag)?,
            (b"tr", Some(table)) if table.may_be_shape => table.rows.push(Vec::new()),
            (b"td" | b"th", Some(table)) => table.start_cell(self.page.cycle.symbols.len()),
            (b"img", _) => self.image(tag)?,
            (b"a" | b"form", table) if !self.page.shapes.is_empty() => {
                self.shapes_ended |= table.is_none_or(|table| !table.may_be_shape);
            }
            _ => {}
        }
        Ok(())
    }

    fn start_table(&mut self, tag: &StartTag<usize>) -> Result<(), Error> {
        if self.tables.len() == DEEPEST_TABLE {
            return Err(Error::new(format_args!(
                "tables are nested more than {DEEPEST_TABLE} deep"
            )));
        }
        let is_gray = matches!(
            attribute(tag, "bordercolor").trim(),
            "gray" | "grey" | "#808080"
        );
        self.tables.push(Table {
            may_be_cycle: self.in_cycle() || is_gray && !self.cycle_is_complete,
            may_be_shape: self.among_shapes,
            ..Table::default()
        });
        Ok(())
    }

    fn end_table(&mut self) -> Result<(), Error> {
        let Some(table) = self.tables.pop() else {
            return Ok(());
        };
        self.cycle_is_complete = !self.in_cycle() && !self.page.cycle.symbols.is_empty();
        self.shapes_ended |= self.among_shapes && !table.may_be_shape;
        if table.rows.iter().flatten().any(|&covered| covered) {
            if self.second_heading {
                return Err(Error::two_games());
            }
            if self.page.shapes.len() == MAX_SHAPES {
                return Err(Error::too_many_shapes());
            }
            self.page.shapes.push(table.shape()?);
            self.awaiting_shape = false;
            // Several further shapes share one table, and end with it.
            let is_inside = self.tables.last().is_some_and(|outer| outer.may_be_shape);
            self.shapes_ended = self
                .next_shapes
                .is_some_and(|several| is_inside || !several);
        }

        Ok(())
    }

    fn in_cycle(&self) -> bool {
        self.tables.last().is_some_and(|table| table.may_be_cycle)
    }

    fn image(&mut self, tag: &StartTag<usize>) -> Result<(), Error> {
        let source = attribute(tag, "src");
        // Firefox adds a word of its own to the name of each file that it saves: `swo_0_Xy3z.gif`.
        let mut words = file_stem(&source).split('_');
        let (name, variant) = (words.next().unwrap_or_default(), words.next());
        if name == "square" {
            let table = self.tables.last_mut().filter(|table| table.may_be_shape);
            if let Some(cell) = table.and_then(|table| table.rows.last_mut()?.last_mut()) {
                *cell = true;
            }
        } else if matches!(variant, Some("0" | "1")) {
            let symbol = Symbol {
                name: name.to_owned(),
                offset: self.offset,
            };
            if let Some(at) = board_position(&attribute(tag, "name")) {
                let board = &mut self.page.board_images;
                board.rows = board.rows.max(at.row.saturating_add(1));
                board.cols = board.cols.max(at.col.saturating_add(1));
                let earlier = board.symbols.insert(at, symbol);
                if earlier.is_some_and(|earlier| self.among_shapes || earlier.name != name) {
                    return Err(Error::two_games());
                }
            } else if self.in_cycle() {
                self.page.cycle.symbols.push(symbol);
                self.note_goal();
            }
        }
        Ok(())
    }

    fn shown_text(&mut self, text: &[u8]) -> Result<(), Error> {
        for &byte in text.iter().filter(|byte| byte.is_ascii_graphic()) {
            if self.recent_text.len() == RECENT_TEXT_BYTES {
                self.recent_text.remove(0);
            }
            self.recent_text.push(byte);
            let says = |phrase: &str| self.recent_text.ends_with(phrase.as_bytes());
            if says("YouWon!") {
                self.page.won_at = Some(self.offset);
            } else if says("\"modulus\":") || says("Shapes:0") || says("Shapes:1") {
                return Err(Error::two_games());
            } else if says("ACTIVESHAPE") && self.among_shapes && self.shapes_ended {
                self.second_heading = true;
            } else if says("ACTIVESHAPE") && !self.among_shapes {
                (self.among_shapes, self.awaiting_shape) = (true, true);
            } else if says("NEXTSHAPE") && self.page.shapes.len() == 1 {
                (self.next_shapes, self.awaiting_shape) = (Some(false), true);
            } else if says("NEXTSHAPES") && self.awaiting_shape {
                self.next_shapes = Some(true);
            } else if says("GOAL")
                && let Some(table) = self.tables.last_mut().filter(|table| table.may_be_cycle)
            {
                table.cell_says_goal = true;
                self.note_goal();
            }
        }
        Ok(())
    }

    /// The word and the symbol may come in either order within their cell.
    fn note_goal(&mut self) {
        if let Some(table) = self.tables.last()
            && table.cell_says_goal
            && self.page.cycle.symbols.len() == table.symbols_before_cell + 1
        {
            self.page.cycle.goal = Some(table.symbols_before_cell);
        }
    }
}

impl Table {
    fn start_cell(&mut self, symbols_so_far: usize) {
        match self.rows.last_mut() {
            Some(row) => row.push(false),
            None => self.rows.push(vec![false]),
        }
        self.symbols_before_cell = symbols_so_far;
        self.cell_says_goal = false;
    }

    /// As a browser draws it: a short row is empty on the right, and a row without cells is nothing.
    fn shape(mut self) -> Result<Shape, Error> {
        self.rows.retain(|row| !row.is_empty());
        let width = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        if width.max(self.rows.len()) > LONGEST_SHAPE_SIDE {
            return Err(Error::new(format_args!(
                "a shape is more than {LONGEST_SHAPE_SIDE} cells long"
            )));
        }
        let text = |row: &Vec<bool>| -> String {
            (0..width)
                .map(|col| {
                    if row.get(col) == Some(&true) {
                        '1'
                    } else {
                        '0'
                    }
                })
                .collect()
        };
        Shape::from_rows(self.rows.iter().map(text)).map_err(Error::new)
    }
}

/// In lower case, and empty if the tag has none.
fn attribute(tag: &StartTag<usize>, name: &str) -> String {
    let value = tag.attributes.get(name.as_bytes());
    value.map_or_else(String::new, |value| {
        String::from_utf8_lossy(value).to_ascii_lowercase()
    })
}

/// `swo_0` for `//host/swo_0.gif?v=2`, and for a browser's copy, `Game_files/swo_0(1).gif`.
fn file_stem(address: &str) -> &str {
    let path = address
        .split('?')
        .next()
        .unwrap_or(address)
        .trim_end_matches('/');
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.split(['.', '(']).next().unwrap_or(file).trim()
}

/// The board's images are named `i<column>_<row>`.
fn board_position(name: &str) -> Option<Position> {
    let (col, row) = name.strip_prefix('i')?.split_once('_')?;
    Some(Position {
        row: row.parse().ok()?,
        col: col.parse().ok()?,
    })
}
