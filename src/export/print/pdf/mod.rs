//! Writes pages as a PDF. Its coordinates run upwards from the bottom left, unlike ours.

mod subset;
mod text;

use std::io::Read;

use flate2::Compression;
use flate2::bufread::ZlibEncoder;
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Stream, TextStr};

use super::fonts::FontStack;
use super::page::{FAINT, Page, Rule, SHADED, WHITE};
use crate::export::{Crossword, Error};
use subset::Subset;

pub fn write(pages: &[Page], puzzle: &Crossword, fonts: &FontStack) -> Result<Vec<u8>, Error> {
    let mut document = Document {
        pdf: Pdf::new(),
        next_id: Ref::new(1),
    };
    let mut subsets: Vec<Subset<'_>> = fonts.files.iter().map(Subset::new).collect();
    let contents: Vec<Content> = pages.iter().map(|page| draw(page, &mut subsets)).collect();

    let mut embedded = Vec::new();
    for (font, subset) in subsets.iter().enumerate() {
        if subset.is_used() {
            embedded.push((font_name(font), subset.embed(&mut document)?));
        }
    }
    let tree = document.new_id();
    let mut page_ids = Vec::new();
    for (page, content) in pages.iter().zip(contents) {
        let (id, content_id) = (document.new_id(), document.new_id());
        document.stream(content_id, &content.finish(), |_| {});
        let fonts = embedded
            .iter()
            .map(|(name, id)| (Name(name.as_bytes()), id));
        document
            .pdf
            .page(id)
            .parent(tree)
            .media_box(Rect::new(0.0, 0.0, page.width, page.height))
            .contents(content_id)
            .resources()
            .fonts()
            .pairs(fonts);
        page_ids.push(id);
    }
    let count = pages.len() as i32;
    document.pdf.pages(tree).kids(page_ids).count(count);
    document.describe(puzzle, tree);
    Ok(document.pdf.finish())
}

struct Document {
    pdf: Pdf,
    next_id: Ref,
}

impl Document {
    fn new_id(&mut self) -> Ref {
        self.next_id.bump()
    }

    /// Writes a compressed stream, to whose dictionary `describe` may add.
    fn stream(&mut self, id: Ref, bytes: &[u8], describe: impl FnOnce(&mut Stream<'_>)) {
        let mut compressed = Vec::new();
        ZlibEncoder::new(bytes, Compression::default())
            .read_to_end(&mut compressed)
            .expect("reading from memory cannot fail");
        describe(self.pdf.stream(id, &compressed).filter(Filter::FlateDecode));
    }

    fn describe(&mut self, puzzle: &Crossword, page_tree: Ref) {
        let (catalog_id, info_id) = (self.new_id(), self.new_id());
        let mut catalog = self.pdf.catalog(catalog_id);
        catalog.pages(page_tree);
        if let Some(tag) = puzzle.language() {
            catalog.lang(TextStr(tag));
        }
        drop(catalog);

        let mut info = self.pdf.document_info(info_id);
        info.title(TextStr(puzzle.title()))
            .creator(TextStr("klique"));
        if let Some(author) = puzzle.author() {
            info.author(TextStr(author));
        }
    }
}

/// What the pages call the font at this place in the stack.
fn font_name(font: usize) -> String {
    format!("F{font}")
}

fn draw(page: &Page, subsets: &mut [Subset<'_>]) -> Content {
    let mut content = Content::new();
    let bottom = |top: f32, height: f32| page.height - top - height;
    set_grey(&mut content, SHADED);
    for panel in &page.panels {
        let bottom = bottom(panel.top, panel.height);
        content
            .rect(panel.left, bottom, panel.width, panel.height)
            .fill_nonzero();
    }
    set_grey(&mut content, WHITE);
    for square in &page.squares {
        let side = square.side;
        content
            .set_line_width(square.outline_width())
            .rect(square.left, bottom(square.top, side), side, side)
            .fill_nonzero_and_stroke();
    }
    set_grey(&mut content, FAINT);
    for rule in &page.rules {
        let bottom = bottom(rule.y, Rule::THICKNESS);
        content
            .rect(rule.left, bottom, rule.right - rule.left, Rule::THICKNESS)
            .fill_nonzero();
    }
    for text in &page.texts {
        set_grey(&mut content, text.grey);
        text::draw(&mut content, text, page.height - text.baseline, subsets);
    }
    content
}

fn set_grey(content: &mut Content, grey: u8) {
    content.set_fill_gray(f32::from(grey) / f32::from(WHITE));
}
