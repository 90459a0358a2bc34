//! The two formats that we typeset ourselves, PDF and SVG.
//!
//! `fonts` finds fonts for the text, `shape` turns it into glyphs, `sheet` and `columns` arrange it
//! on `page`s, and `pdf` and `svg` write those out.

mod columns;
mod content;
mod fonts;
mod page;
mod paragraph;
mod pdf;
mod shape;
mod sheet;
mod sizes;
mod svg;
mod symbols;
#[cfg(test)]
mod tests;

use content::{Content, sizes_of};
pub use fonts::FontFile;
use fonts::FontStack;
use page::{Anchor, FAINT, Page, Text};
use shape::{Shaper, Weight};
use sheet::{MARGIN, Sheet};

use super::{Crossword, Error, Paper, Rendered, Setting, Sheets};

pub fn pdf(puzzle: &Crossword) -> Result<Rendered, Error> {
    let (fonts, sizes) = (fonts_of(puzzle, &puzzle.options.fonts), sizes_of(puzzle));
    let left_out = symbols::check_missing(puzzle, &fonts)?;
    let sheets = lay_out(
        puzzle,
        &mut Shaper::new(&fonts, puzzle.language()).omitting_missing(),
    );
    let cramped = sheets.iter().any(|sheet| sheet.cell < sizes.least_cell);
    let pages: Vec<Page> = sheets.into_iter().flat_map(|sheet| sheet.pages).collect();
    let mut file = Rendered::new(pdf::write(&pages, puzzle, &fonts)?);
    if let Some(notice) = left_out {
        file.note(notice, Some(Setting::Font));
    }
    if cramped {
        file.note(sizes.small_cell_notice, None);
    }
    Ok(file)
}

fn lay_out(puzzle: &Crossword, shaper: &mut Shaper<'_>) -> Vec<Sheet> {
    let (width, height) = puzzle.options.paper.points();

    let mut sheets = Vec::new();
    if puzzle.options.sheets != Sheets::Key {
        let mut worksheet = Sheet::fit(&Content::worksheet(puzzle, shaper), width, height);
        number_pages(&mut worksheet.pages, sizes_of(puzzle).page_number, shaper);
        sheets.push(worksheet);
    }
    if puzzle.options.sheets != Sheets::Worksheet {
        sheets.push(key_sheet(Content::key(puzzle, shaper), width, height));
    }
    if puzzle.right_to_left {
        sheets
            .iter_mut()
            .flat_map(|sheet| &mut sheet.pages)
            .for_each(Page::mirror);
    }
    sheets
}

/// One picture, as tall as it needs to be. The viewer's fonts draw it; ours only measure.
pub fn svg(puzzle: &Crossword) -> Rendered {
    let fonts = fonts_of(puzzle, &[]);
    let shaper = &mut Shaper::new(&fonts, puzzle.language());
    let content = match puzzle.options.sheets {
        Sheets::Key => Content::key(puzzle, shaper),
        Sheets::Both | Sheets::Worksheet => Content::worksheet(puzzle, shaper),
    };
    let width = f32::max(
        Paper::A4.points().0,
        content.sizes.svg_cell * content.grid.cols as f32 + 2.0 * MARGIN,
    );
    let mut sheet = Sheet::roomy(&content, width, f32::INFINITY);
    let mut page = Page {
        height: sheet.y + MARGIN,
        ..sheet.pages.remove(0)
    };
    if puzzle.right_to_left {
        page.mirror();
    }
    Rendered::new(svg::write(&page, puzzle))
}

fn fonts_of(puzzle: &Crossword, added: &[FontFile]) -> FontStack {
    let texts = puzzle.answers.iter().flat_map(|answer| {
        let entry = &answer.entry;
        let cells = entry.cells().iter().map(String::as_str);
        cells.chain([entry.spelling()]).chain(entry.clue())
    });
    let options = &puzzle.options;
    FontStack::for_texts(
        texts.chain(options.texts()),
        added,
        !options.no_system_fonts,
    )
}

/// The grid is the key; the list of answers joins it only if the page has room for both.
fn key_sheet(key: Content, width: f32, height: f32) -> Sheet {
    let with_answers = Sheet::fit(&key, width, height);
    if with_answers.pages.len() == 1 {
        return with_answers;
    }
    Sheet::fit(
        &Content {
            numbered: Vec::new(),
            ..key
        },
        width,
        height,
    )
}

/// Tells the solver that there is more than the page in hand.
fn number_pages(pages: &mut [Page], size: f32, shaper: &mut Shaper<'_>) {
    let count = pages.len();
    for (place, page) in pages.iter_mut().enumerate().filter(|_| count > 1) {
        page.texts.push(Text {
            line: shaper.shape(&format!("{} / {count}", place + 1), Weight::Regular),
            x: page.width / 2.0,
            anchor: Anchor::Centre,
            baseline: page.height - MARGIN / 2.0 - size / 2.0,
            size,
            grey: FAINT,
        });
    }
}
