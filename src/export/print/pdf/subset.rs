//! The glyphs that a PDF uses of one font, and their embedding as a CID font.

use std::collections::BTreeMap;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Name, Rect, Ref, Str};
use rustybuzz::ttf_parser::{Face, GlyphId, RawFace, Tag, name_id};
use subsetter::GlyphRemapper;

use super::Document;
use crate::export::Error;
use crate::export::fingerprint::fingerprint;
use crate::export::print::fonts::FontFile;

const IDENTITY: SystemInfo<'_> = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};
/// PDF measures fonts in thousandths of an em.
const UNITS_PER_EM: f32 = 1000.0;
/// Required, though only a viewer that cannot read the embedded font has a use for it.
const STEM_WIDTH: f32 = 90.0;

pub struct Subset<'a> {
    file: &'a FontFile,
    pub face: Face<'a>,
    /// Numbers the glyphs in the order of their first use. The pages refer to them by these codes.
    codes: GlyphRemapper,
    /// The text that each code stands for, when the PDF is searched or copied from.
    texts: BTreeMap<u16, String>,
    used: bool,
}

impl<'a> Subset<'a> {
    pub fn new(file: &'a FontFile) -> Self {
        Self {
            file,
            face: file.face(),
            codes: GlyphRemapper::new(),
            texts: BTreeMap::new(),
            used: false,
        }
    }

    pub fn is_used(&self) -> bool {
        self.used
    }

    /// PDF has no place for the CFF2 outlines of variable OpenType fonts.
    pub fn can_be_embedded(&self) -> bool {
        self.face.tables().glyf.is_some() || self.face.tables().cff.is_some()
    }

    pub fn code(&mut self, glyph: GlyphId) -> u16 {
        self.used = true;
        self.codes.remap(glyph.0)
    }

    /// Lets `glyph` stand for `text`, unless it already stands for another, and tells which it was.
    pub fn map_to_text(&mut self, glyph: GlyphId, text: &str) -> bool {
        let code = self.code(glyph);
        // The shaper also draws direction marks and joiners as spaces.
        let is_space = self.face.glyph_index(' ') == Some(glyph);
        let meaning = if is_space { " " } else { text };
        self.texts.entry(code).or_insert_with(|| meaning.to_owned()) == text
    }

    /// How far a viewer moves on after `glyph`, in ems.
    pub fn advance(&self, glyph: GlyphId) -> f32 {
        let advance = self.face.glyph_hor_advance(glyph).unwrap_or(0);
        f32::from(advance) / f32::from(self.face.units_per_em())
    }

    /// Writes the font, and returns its dictionary.
    pub fn embed(&self, document: &mut Document) -> Result<Ref, Error> {
        let subset = subsetter::subset((*self.file.bytes).as_ref(), self.file.index, &self.codes)
            .map_err(|cause| Error::Pdf(format!("{}: {cause}", self.name())))?;
        let cff = RawFace::parse(&subset, 0)
            .ok()
            .and_then(|tables| tables.table(Tag::from_bytes(b"CFF ")));
        let name = format!("{}+{}", subset_tag(&subset), self.name());
        let name = Name(name.as_bytes());
        let [font, cid_font, descriptor, outlines, to_unicode] =
            [(); 5].map(|()| document.new_id());

        document.stream(to_unicode, &self.to_unicode(), |_| {});
        document.stream(outlines, cff.unwrap_or(&subset), |stream| {
            if cff.is_some() {
                stream.pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
            } else {
                stream.pair(Name(b"Length1"), subset.len() as i32);
            }
        });
        document
            .pdf
            .type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(cid_font)
            .to_unicode(to_unicode);

        let glyphs = self.codes.remapped_gids().map(GlyphId);
        let widths = glyphs.map(|glyph| self.advance(glyph) * UNITS_PER_EM);
        let mut writer = document.pdf.cid_font(cid_font);
        writer
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .widths()
            .consecutive(0, widths);
        if cff.is_some() {
            writer.subtype(CidFontType::Type0);
        } else {
            writer
                .subtype(CidFontType::Type2)
                .cid_to_gid_map_predefined(Name(b"Identity"));
        }
        drop(writer);

        let face = &self.face;
        let scaled = |units: i16| f32::from(units) * UNITS_PER_EM / f32::from(face.units_per_em());
        let bounds = face.global_bounding_box();
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(scaled);
        let mut writer = document.pdf.font_descriptor(descriptor);
        writer
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(face.italic_angle())
            .ascent(scaled(face.ascender()))
            .descent(scaled(face.descender()))
            .cap_height(scaled(face.capital_height().unwrap_or(face.ascender())))
            .stem_v(STEM_WIDTH);
        if cff.is_some() {
            writer.font_file3(outlines);
        } else {
            writer.font_file2(outlines);
        }
        Ok(font)
    }

    fn name(&self) -> String {
        let names = self.face.names().into_iter();
        names
            .filter(|name| name.name_id == name_id::POST_SCRIPT_NAME)
            .find_map(|name| name.to_string())
            .unwrap_or_else(|| "Unnamed".to_owned())
    }

    fn to_unicode(&self) -> Vec<u8> {
        let mut map = UnicodeCmap::new(Name(b"ToUnicode"), IDENTITY);
        for (&code, text) in &self.texts {
            map.pair_with_multiple(code, text.chars());
        }
        map.finish().into_vec()
    }
}

/// Six capitals that tell this subset from others of the font, as when PDFs are joined.
fn subset_tag(subset: &[u8]) -> String {
    let bytes = fingerprint(subset).to_be_bytes();
    bytes[..6]
        .iter()
        .map(|byte| char::from(b'A' + byte % 26))
        .collect()
}
