//! Writes pages as a PDF, with the used part of each font embedded.

use krilla::Document;
use krilla::color::luma;
use krilla::geom::{PathBuilder, Point, Rect};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::{Fill, Stroke};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};

use super::fonts::FontStack;
use super::page::{FAINT, Page, Rule, SHADED, Text, WHITE};
use super::paragraph::Cluster;
use crate::export::Error;

pub fn write(pages: &[Page], title: &str, stack: &FontStack) -> Result<Vec<u8>, Error> {
    let fonts = stack
        .files
        .iter()
        .map(|file| Font::new(file.bytes.clone().into(), file.index));
    let fonts: Vec<Font> = fonts.collect::<Option<_>>().ok_or(Error::UnreadableFont)?;

    let mut document = Document::new();
    document.set_metadata(
        Metadata::new()
            .title(title.to_owned())
            .creator("klique".to_owned()),
    );
    for page in pages {
        let settings = PageSettings::from_wh(page.width, page.height).expect("paper has an area");
        draw_page(
            &mut document.start_page_with(settings).surface(),
            page,
            &fonts,
        );
    }
    document
        .finish()
        .map_err(|error| Error::Pdf(error.to_string()))
}

fn draw_page(surface: &mut Surface<'_>, page: &Page, fonts: &[Font]) {
    for panel in &page.panels {
        draw_rect(
            surface,
            Rect::from_xywh(panel.left, panel.top, panel.width, panel.height),
            SHADED,
        );
    }
    for square in &page.squares {
        surface.set_stroke(Some(Stroke {
            width: square.outline_width(),
            ..Stroke::default()
        }));
        draw_rect(
            surface,
            Rect::from_xywh(square.left, square.top, square.side, square.side),
            WHITE,
        );
    }
    surface.set_stroke(None);
    for rule in &page.rules {
        draw_rect(
            surface,
            Rect::from_ltrb(rule.left, rule.y, rule.right, rule.y + Rule::THICKNESS),
            FAINT,
        );
    }
    for text in &page.texts {
        draw_text(surface, text, fonts);
    }
}

fn draw_rect(surface: &mut Surface<'_>, rect: Option<Rect>, grey: u8) {
    let mut builder = PathBuilder::new();
    if let Some(rect) = rect {
        builder.push_rect(rect);
    }
    if let Some(path) = builder.finish() {
        set_grey(surface, grey);
        surface.draw_path(&path);
    }
}

fn draw_text(surface: &mut Surface<'_>, text: &Text, fonts: &[Font]) {
    set_grey(surface, text.grey);
    let mut x = text.left();
    let clusters = text.line.left_to_right();
    for run in clusters.chunk_by(|left, right| left.font == right.font && left.level == right.level)
    {
        let glyphs: Vec<KrillaGlyph> = run.iter().copied().flat_map(glyphs_of).collect();
        let (start, font) = (Point::from_xy(x, text.baseline), fonts[run[0].font].clone());
        surface.draw_glyphs(start, &glyphs, font, text.line.source(), text.size, false);
        x += text.size * run.iter().map(|cluster| cluster.advance()).sum::<f32>();
    }
}

/// Each glyph keeps the range of its text, so that the PDF can be searched and copied from.
fn glyphs_of(cluster: &Cluster) -> impl Iterator<Item = KrillaGlyph> {
    cluster.glyphs.iter().map(|glyph| {
        let (x_offset, y_offset) = glyph.offset;
        KrillaGlyph::new(
            GlyphId::new(glyph.id),
            glyph.advance,
            x_offset,
            y_offset,
            0.0,
            cluster.range.clone(),
            None,
        )
    })
}

fn set_grey(surface: &mut Surface<'_>, grey: u8) {
    surface.set_fill(Some(Fill {
        paint: luma::Color::new(grey).into(),
        ..Fill::default()
    }));
}
