//! Lays a worksheet or a key out on pages, from left to right; the caller mirrors them if need be.

use super::columns::{self, LINE_HEIGHT, List, Row};
use super::content::{Content, Grid, GridCell};
use super::page::{Anchor, BLACK, FAINT, Page, Panel, Rule, Square, Text};
use super::paragraph::Paragraph;
use super::sizes::{Scale, Sizes};

/// 16 mm, which any office printer can reach.
pub const MARGIN: f32 = 45.0;
const COLUMN_GAP: f32 = 20.0;
const BLOCK_GAP: f32 = 18.0;
const MAX_WORD_COLUMNS: usize = 5;
const MAX_CLUE_COLUMNS: usize = 4;
/// Clues are short for a column if this share of them fits on one line of it.
const SHORT_SHARE: f32 = 0.8;
/// The side of the spot in a gap, as a fraction of a cell's.
const SPOT: f32 = 0.4;

/// Pages being filled from the top down.
pub struct Sheet {
    pub pages: Vec<Page>,
    /// The side of a cell as drawn.
    pub cell: f32,
    /// How far down the last page is used.
    pub y: f32,
    width: f32,
    height: f32,
    sizes: &'static Sizes,
}

impl Sheet {
    /// Sets `content` on one page if it can be done legibly, and else on as many as it takes.
    pub fn fit(content: &Content, width: f32, height: f32) -> Self {
        let scales = content.sizes.one_page.iter();
        let scales = scales.flat_map(|&scale| with_more_columns(content, width, scale));
        let mut attempts = scales.map(|scale| Self::at_scale(content, width, height, scale));
        attempts
            .find(|sheet| sheet.pages.len() == 1)
            .unwrap_or_else(|| {
                let scale = with_more_columns(content, width, content.sizes.roomy).last();
                Self::at_scale(content, width, height, scale.unwrap_or(content.sizes.roomy))
            })
    }

    pub fn roomy(content: &Content, width: f32, height: f32) -> Self {
        Self::at_scale(content, width, height, content.sizes.roomy)
    }

    fn at_scale(content: &Content, width: f32, height: f32, scale: Scale) -> Self {
        let mut sheet = Self {
            pages: Vec::new(),
            cell: scale.cell,
            y: MARGIN,
            width,
            height,
            sizes: content.sizes,
        };
        sheet.new_page();
        sheet.blanks(&content.blanks);
        sheet.title(content);
        sheet.grid(&content.grid);
        let rows = columns::rows(
            &content.numbered,
            sheet.column_width(scale.clue_columns),
            scale.text,
        );
        sheet.flow(&rows, scale.clue_columns, BLOCK_GAP);
        sheet.words(&content.words, scale.text);
        sheet
    }

    fn inner_width(&self) -> f32 {
        self.width - 2.0 * MARGIN
    }

    fn column_width(&self, count: usize) -> f32 {
        column_width(self.width, count)
    }

    fn room(&self) -> f32 {
        self.height - MARGIN - self.y
    }

    fn page(&mut self) -> &mut Page {
        self.pages.last_mut().expect("a sheet starts with a page")
    }

    fn new_page(&mut self) {
        self.pages.push(Page {
            width: self.width,
            height: self.height,
            ..Page::default()
        });
        self.y = MARGIN;
    }

    /// "Name ________  Date ____": the first blank gets twice the room of any other.
    fn blanks(&mut self, labels: &[Paragraph]) {
        let share = (self.inner_width() + COLUMN_GAP) / (labels.len() + 1) as f32;
        let (mut left, baseline) = (MARGIN, self.y + self.sizes.blank);
        for (place, label) in labels.iter().enumerate() {
            let width = share * if place == 0 { 2.0 } else { 1.0 } - COLUMN_GAP;
            let size = self.sizes.blank.min(width * 0.6 / label.width());
            if !label.text().is_empty() {
                let page = self.page();
                page.texts.push(Text {
                    line: label.clone(),
                    x: left,
                    anchor: Anchor::Left,
                    baseline,
                    size,
                    grey: FAINT,
                });
                page.rules.push(Rule {
                    left: left + (label.width() + 0.5) * size,
                    right: left + width,
                    y: baseline + 1.0,
                });
                self.y = baseline + BLOCK_GAP;
            }
            left += width + COLUMN_GAP;
        }
    }

    fn title(&mut self, content: &Content) {
        let is_long = content
            .title
            .wrap(self.inner_width() / self.sizes.title)
            .len()
            > 2;
        self.centred(
            &content.title,
            if is_long {
                self.sizes.long_title
            } else {
                self.sizes.title
            },
            BLACK,
        );
        for subtitle in &content.subtitles {
            self.centred(subtitle, self.sizes.subtitle, FAINT);
        }
        if self.y > MARGIN {
            self.y += BLOCK_GAP / 2.0;
        }
    }

    fn centred(&mut self, text: &Paragraph, size: f32, grey: u8) {
        for line in text.wrap(self.inner_width() / size) {
            if self.room() < size * LINE_HEIGHT {
                self.new_page();
            }
            let (x, baseline) = (self.width / 2.0, self.y + size);
            self.page().texts.push(Text {
                line,
                x,
                anchor: Anchor::Centre,
                baseline,
                size,
                grey,
            });
            self.y += size * LINE_HEIGHT;
        }
    }

    fn grid(&mut self, grid: &Grid) {
        if self.room() < self.height / 3.0 {
            self.new_page();
        }
        let side = self
            .cell
            .min(self.inner_width() / grid.cols as f32)
            .min(self.room() / grid.rows as f32);

        let (width, height) = (side * grid.cols as f32, side * grid.rows as f32);
        let (left, top) = ((self.width - width) / 2.0, self.y);
        let spot = |&(row, col): &(usize, usize)| Panel {
            left: left + side * (col as f32 + (1.0 - SPOT) / 2.0),
            top: top + side * (row as f32 + (1.0 - SPOT) / 2.0),
            width: side * SPOT,
            height: side * SPOT,
        };
        if grid.is_shaded {
            self.page().panels.push(Panel {
                left,
                top,
                width,
                height,
            });
        } else {
            self.page().panels.extend(grid.holes.iter().map(spot));
        }
        for cell in &grid.cells {
            let square = Square {
                left: left + side * cell.col as f32,
                top: top + side * cell.row as f32,
                side,
            };
            let sizes = self.sizes;
            draw_cell(self.page(), cell, square, sizes);
        }
        self.cell = side;
        self.y += height;
    }

    fn words(&mut self, lists: &[List], size: f32) {
        let widest = (columns::widest(lists) * size).ceil();
        let count = (2..=MAX_WORD_COLUMNS)
            .rfind(|&count| self.column_width(count) > widest)
            .unwrap_or(2);
        let width = self.column_width(count);
        let [only] = lists else {
            return self.flow(&columns::rows(lists, width, size), count, BLOCK_GAP);
        };
        let [heading, words] = columns::rows_under_heading(only, self.inner_width(), width, size);
        if self.room() < 2.0 * BLOCK_GAP + columns::height(&heading) + size * LINE_HEIGHT {
            self.new_page();
        }
        self.flow(&heading, 1, BLOCK_GAP);
        self.flow(&words, count, BLOCK_GAP / 4.0);
    }

    /// Sets `rows` in `count` columns, starting `gap` lower and taking new pages as needed.
    fn flow(&mut self, mut rows: &[Row], count: usize, gap: f32) {
        let width = self.column_width(count);
        while !rows.is_empty() {
            if self.y > MARGIN {
                self.y += gap;
            }
            let top = self.y;
            for (place, column) in columns::share_out(rows, count, self.room())
                .into_iter()
                .enumerate()
            {
                let left = MARGIN + (width + COLUMN_GAP) * place as f32;
                columns::draw(self.page(), column, left, top, width);
                self.y = self.y.max(top + columns::height(column));
                rows = &rows[column.len()..];
            }
            if !rows.is_empty() {
                self.new_page();
            }
        }
    }
}

fn column_width(page_width: f32, count: usize) -> f32 {
    (page_width - 2.0 * MARGIN + COLUMN_GAP) / count as f32 - COLUMN_GAP
}

/// `scale`, and then the same with each further column that the clues are short enough for.
fn with_more_columns(content: &Content, width: f32, scale: Scale) -> impl Iterator<Item = Scale> {
    let are_short = move |&count: &usize| {
        let ems = column_width(width, count) / scale.text;
        columns::share_on_one_line(&content.numbered, ems) >= SHORT_SHARE
    };
    let more = (scale.clue_columns + 1..=MAX_CLUE_COLUMNS).take_while(are_short);
    let counts = [scale.clue_columns].into_iter().chain(more);
    counts.map(move |clue_columns| Scale {
        clue_columns,
        ..scale
    })
}

/// Lengths here are fractions of the cell's side. The letter sits low, to stay clear of the number.
fn draw_cell(page: &mut Page, cell: &GridCell, square: Square, sizes: &Sizes) {
    let Square { left, top, side } = square;
    page.squares.push(square);
    let mut write = |line: &Paragraph, anchor, (x, baseline): (f32, f32), size: f32| {
        let (x, baseline, size) = (left + x * side, top + baseline * side, size * side);
        page.texts.push(Text {
            line: line.clone(),
            x,
            anchor,
            baseline,
            size,
            grey: BLACK,
        });
    };
    if let Some(number) = &cell.number {
        let size = if cell.letter.is_some() {
            0.25
        } else {
            sizes.cell_number
        };
        write(number, Anchor::Left, (0.06, size), size);
    }
    if let Some(letter) = &cell.letter {
        write(
            letter,
            Anchor::Centre,
            (0.5, 0.76),
            f32::min(0.52, 0.86 / letter.width()),
        );
    }
}
