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

/// Every worksheet, and then every key.
pub fn pdf(puzzles: &[Crossword]) -> Result<Rendered, Error> {
    let first = puzzles.first().ok_or(Error::NoWords)?;
    let (fonts, sizes) = (
        fonts_of(puzzles, &first.document.options().fonts),
        sizes_of(first),
    );
    let left_out = symbols::check_missing(puzzles, &fonts)?;
    let sheets = lay_out(
        puzzles,
        &mut Shaper::new(&fonts, first.language()).omitting_missing(),
    );
    let cramped = sheets.iter().any(|sheet| sheet.cell < sizes.least_cell);
    let pages: Vec<Page> = sheets.into_iter().flat_map(|sheet| sheet.pages).collect();
    let mut file = Rendered::new(pdf::write(&pages, first, &fonts)?);
    if let Some(notice) = left_out {
        file.note(notice, Some(Setting::Font));
    }
    if cramped {
        file.note(sizes.small_cell_notice, None);
    }
    Ok(file)
}

fn lay_out(puzzles: &[Crossword], shaper: &mut Shaper<'_>) -> Vec<Sheet> {
    let (mut worksheets, mut keys) = (Vec::new(), Vec::new());
    for puzzle in puzzles {
        let (width, height) = puzzle.look().paper.points();
        let facing = |mut sheet: Sheet| {
            if puzzle.right_to_left {
                sheet.pages.iter_mut().for_each(Page::mirror);
            }
            sheet
        };
        if puzzle.look().sheets != Sheets::Key {
            let mut worksheet = Sheet::fit(&Content::worksheet(puzzle, shaper), width, height);
            number_pages(&mut worksheet.pages, puzzle, shaper);
            worksheets.push(facing(worksheet));
        }
        if puzzle.look().sheets != Sheets::Worksheet {
            keys.push(facing(key_sheet(
                Content::key(puzzle, shaper),
                width,
                height,
            )));
        }
    }
    worksheets.extend(keys);
    worksheets
}

/// One picture, as tall as it needs to be. The viewer's fonts draw it; ours only measure.
pub fn svg(puzzle: &Crossword) -> Rendered {
    let fonts = fonts_of(std::slice::from_ref(puzzle), &[]);
    let shaper = &mut Shaper::new(&fonts, puzzle.language());
    let content = match puzzle.look().sheets {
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

fn fonts_of(puzzles: &[Crossword], added: &[FontFile]) -> FontStack {
    let answers = puzzles.iter().flat_map(|puzzle| &puzzle.answers);
    let texts = answers.flat_map(|answer| {
        let entry = &answer.entry;
        let cells = entry.cells().iter().map(String::as_str);
        cells.chain([entry.spelling()]).chain(entry.clue())
    });
    let mut options = puzzles.iter().map(|puzzle| puzzle.document.options());
    FontStack::for_texts(
        texts.chain(options.clone().flat_map(|options| options.look.texts())),
        added,
        options.all(|options| !options.no_system_fonts),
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

/// Tells the solver that there is more than the page in hand, and which version it belongs to.
fn number_pages(pages: &mut [Page], puzzle: &Crossword, shaper: &mut Shaper<'_>) {
    let (count, size) = (pages.len(), sizes_of(puzzle).page_number);
    let mark = puzzle
        .look()
        .mark()
        .map_or(String::new(), |mark| mark + " · ");
    for (place, page) in pages.iter_mut().enumerate().filter(|_| count > 1) {
        page.texts.push(Text {
            line: shaper.shape(&format!("{mark}{} / {count}", place + 1), Weight::Regular),
            x: page.width / 2.0,
            anchor: Anchor::Centre,
            baseline: page.height - MARGIN / 2.0 - size / 2.0,
            size,
            grey: FAINT,
        });
    }
}
