//! Draws shaped lines so that they can also be searched and copied from.

use pdf_writer::{Content, Name, Str, TextStr};
use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};

use super::font_name;
use super::subset::Subset;
use crate::export::print::page::Text;
use crate::export::print::paragraph::Cluster;

/// In points. A glyph this close to where the last one ended needs no move of its own.
const TOLERANCE: f32 = 0.01;

type Point = (f32, f32);

/// Draws `text` with its baseline at the height `y`. The built-in fonts are among the `subsets`.
pub fn draw(content: &mut Content, text: &Text, y: f32, subsets: &mut [Subset<'_>]) {
    let mut line = Line {
        content,
        subsets,
        size: text.size,
        font: None,
        pen: None,
    };
    let mut unembedded = Vec::new();
    let mut x = text.left();
    line.content.begin_text();
    for cluster in text.line.left_to_right() {
        let source = &text.line.source()[cluster.range.clone()];
        let glyphs = place_glyphs(cluster, (x, y), text.size);
        if line.subsets[cluster.font].can_be_embedded() {
            line.show(cluster.font, &glyphs, source);
        } else {
            line.show_blank((x, y), cluster.advance(), source);
            unembedded.extend(glyphs.into_iter().map(|glyph| (cluster.font, glyph)));
        }
        x += cluster.advance() * text.size;
    }
    line.content.end_text();
    for (font, (glyph, origin)) in unembedded {
        line.fill_outline(font, glyph, origin);
    }
}

/// Each glyph of `cluster`, with its origin.
fn place_glyphs(cluster: &Cluster, (mut x, y): Point, size: f32) -> Vec<(GlyphId, Point)> {
    let glyphs = cluster.glyphs.iter().map(|glyph| {
        let origin = (x + glyph.offset.0 * size, y + glyph.offset.1 * size);
        x += glyph.advance * size;
        (glyph.id, origin)
    });
    glyphs.collect()
}

/// A line being drawn, and the state that the viewer will have reached.
struct Line<'a, 'font> {
    content: &'a mut Content,
    subsets: &'a mut [Subset<'font>],
    size: f32,
    font: Option<usize>,
    pen: Option<Point>,
}

impl Line<'_, '_> {
    fn show(&mut self, font: usize, glyphs: &[(GlyphId, Point)], source: &str) {
        let subset = &mut self.subsets[font];
        if let &[(glyph, origin)] = glyphs
            && subset.map_to_text(glyph, source)
        {
            return self.show_glyph(font, glyph, origin);
        }
        // For viewers that do not read `ActualText`.
        for (start, letter) in source.char_indices() {
            let own = subset.face.glyph_index(letter);
            if let Some(&(glyph, _)) = glyphs.iter().find(|&&(glyph, _)| Some(glyph) == own) {
                subset.map_to_text(glyph, &source[start..start + letter.len_utf8()]);
            }
        }
        self.begin_span(source);
        for &(glyph, origin) in glyphs {
            self.show_glyph(font, glyph, origin);
        }
        self.content.end_marked_content();
    }

    /// A space stretched to `width` ems, to stand for text that is drawn as outlines.
    fn show_blank(&mut self, (x, y): Point, width: f32, source: &str) {
        let mut fonts = self.subsets.iter().enumerate();
        let (font, space) = fonts
            .find_map(|(font, subset)| {
                let space = subset.face.glyph_index(' ')?;
                (subset.can_be_embedded() && subset.advance(space) > 0.0).then_some((font, space))
            })
            .expect("the built-in font has a space");
        let stretch = width / self.subsets[font].advance(space);
        self.subsets[font].map_to_text(space, " ");
        self.begin_span(source);
        self.content.set_text_matrix([stretch, 0.0, 0.0, 1.0, x, y]);
        self.pen = Some((x, y));
        self.show_glyph(font, space, (x, y));
        self.pen = None;
        self.content.end_marked_content();
    }

    fn begin_span(&mut self, source: &str) {
        self.content
            .begin_marked_content_with_properties(Name(b"Span"))
            .properties()
            .actual_text(TextStr(source));
    }

    fn show_glyph(&mut self, font: usize, glyph: GlyphId, (x, y): Point) {
        if self.font.replace(font) != Some(font) {
            let name = font_name(font);
            self.content.set_font(Name(name.as_bytes()), self.size);
        }
        let is_there = |pen: &Point| (pen.0 - x).abs() + (pen.1 - y).abs() < TOLERANCE;
        let (x, y) = self.pen.filter(is_there).unwrap_or_else(|| {
            self.content.set_text_matrix([1.0, 0.0, 0.0, 1.0, x, y]);
            (x, y)
        });
        let subset = &mut self.subsets[font];
        self.content.show(Str(&subset.code(glyph).to_be_bytes()));
        self.pen = Some((x + subset.advance(glyph) * self.size, y));
    }

    fn fill_outline(&mut self, font: usize, glyph: GlyphId, (x, y): Point) {
        let face = &self.subsets[font].face;
        let scale = self.size / f32::from(face.units_per_em());
        self.content
            .save_state()
            .transform([scale, 0.0, 0.0, scale, x, y]);
        let before = self.content.len();
        face.outline_glyph(glyph, &mut CubicPath(self.content));
        if self.content.len() > before {
            self.content.fill_nonzero();
        }
        self.content.restore_state();
    }
}

struct CubicPath<'a>(&'a mut Content);

impl OutlineBuilder for CubicPath<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, _: f32, _: f32, _: f32, _: f32) {
        unreachable!("only TrueType has quadratic curves, and such fonts are embedded");
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
