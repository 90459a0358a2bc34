//! Finds a font for every letter: the caller's fonts, then the built-in one, then the system's.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, LazyLock};

use rustybuzz::ttf_parser::Face;
use unicode_segmentation::UnicodeSegmentation;

use crate::export::Error;

/// Listing the installed fonts opens every one of them, so it is done once, and only on demand.
static INSTALLED: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    database
});

/// The bytes of a font that is known to parse. Of a collection, `index` picks one face.
#[derive(Clone)]
pub struct FontFile {
    pub bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    pub index: u32,
}

impl FontFile {
    pub fn new(bytes: Vec<u8>) -> Result<Self, Error> {
        if !Face::parse(&bytes, 0).is_ok_and(|face| has_outlines(&face)) {
            return Err(Error::UnreadableFont);
        }
        Ok(Self {
            bytes: Arc::new(bytes),
            index: 0,
        })
    }

    fn built_in(bytes: &'static [u8]) -> Self {
        Self {
            bytes: Arc::new(bytes),
            index: 0,
        }
    }

    pub fn face(&self) -> Face<'_> {
        Face::parse((*self.bytes).as_ref(), self.index).expect("the font parsed when it was loaded")
    }
}

impl fmt::Debug for FontFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FontFile({} bytes)", (*self.bytes).as_ref().len())
    }
}

/// The fonts of one document, in order of preference.
pub struct FontStack {
    pub files: Vec<FontFile>,
    /// The place in `files` of the bold face, which only bold text may use.
    pub bold: usize,
    /// The graphemes that none of the fonts has.
    pub missing: BTreeSet<String>,
}

impl FontStack {
    /// Takes the `chosen` fonts and the built-in ones, and as many of the system's as `texts` need.
    pub fn for_texts<'a>(
        texts: impl Iterator<Item = &'a str>,
        chosen: &[FontFile],
        use_system: bool,
    ) -> Self {
        let mut files = chosen.to_vec();
        let bold = files.len();
        files.extend([dejavu::sans::bold(), dejavu::sans::regular()].map(FontFile::built_in));

        let graphemes: BTreeSet<&str> = texts.flat_map(|text| text.graphemes(true)).collect();
        let mut missing: BTreeSet<String> = graphemes.into_iter().map(str::to_owned).collect();
        for (_, file) in files.iter().enumerate().filter(|&(place, _)| place != bold) {
            remove_covered(&mut missing, file);
        }
        while use_system
            && !missing.is_empty()
            && let Some(file) = best_installed(&missing)
            && remove_covered(&mut missing, &file)
        {
            files.push(file);
        }
        Self {
            files,
            bold,
            missing,
        }
    }

    /// `text` without the graphemes that no font has, or the spaces that set them off.
    pub fn drawable<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let is_missing = |grapheme: &str| self.missing.contains(grapheme);
        if self.missing.is_empty() || !text.graphemes(true).any(is_missing) {
            return text.into();
        }
        let kept: String = text.graphemes(true).filter(|g| !is_missing(g)).collect();
        let words: Vec<&str> = kept.split(' ').filter(|word| !word.is_empty()).collect();
        words.join(" ").into()
    }
}

/// Whether `face` can draw all of `text`.
pub fn covers(face: &Face<'_>, text: &str) -> bool {
    // A glyph in colour is drawn by its plain outline, which not every colour font has.
    let is_blank = |glyph| face.is_color_glyph(glyph) && face.glyph_bounding_box(glyph).is_none();
    let has = |letter| {
        let glyph = face.glyph_index(letter);
        glyph.is_some_and(|glyph| glyph.0 != 0 && !is_blank(glyph))
    };
    text.chars()
        .all(|letter| is_invisible(letter) || has(letter))
}

/// Joiners, direction marks, variation selectors and the like, which the shaper hides.
fn is_invisible(letter: char) -> bool {
    matches!(letter,
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180B}'..='\u{180E}' | '\u{200B}'..='\u{200F}'
        | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}'
        | '\u{E0000}'..='\u{E0FFF}')
}

/// Bitmap fonts, as most colour emoji fonts are, would be embedded as blanks.
fn has_outlines(face: &Face<'_>) -> bool {
    let tables = face.tables();
    let outlines = tables.glyf.is_some() || tables.cff.is_some() || tables.cff2.is_some();
    outlines && tables.sbix.is_none() && tables.cbdt.is_none()
}

/// Removes what `file` can draw from `missing`, and tells whether that was anything.
fn remove_covered(missing: &mut BTreeSet<String>, file: &FontFile) -> bool {
    let (face, before) = (file.face(), missing.len());
    missing.retain(|grapheme| !covers(&face, grapheme));
    missing.len() < before
}

/// The installed font with the most of the `missing` graphemes, so that a script gets one font.
fn best_installed(missing: &BTreeSet<String>) -> Option<FontFile> {
    let coverage = |bytes: &[u8], index| {
        let face = Face::parse(bytes, index).ok().filter(has_outlines)?;
        Some(
            missing
                .iter()
                .filter(|grapheme| covers(&face, grapheme))
                .count(),
        )
    };
    let (_, best) = INSTALLED
        .faces()
        // This font claims every letter, and draws each as a box.
        .filter(|info| !info.post_script_name.contains("LastResort"))
        .filter_map(|info| Some((INSTALLED.with_face_data(info.id, coverage)??, info)))
        .filter(|&(covered, _)| covered > 0)
        .min_by_key(|&(covered, info)| (missing.len() - covered, unlikeness(info)))?;
    INSTALLED.with_face_data(best.id, |bytes, index| {
        Face::parse(bytes, index).ok()?;
        Some(FontFile {
            bytes: Arc::new(bytes.to_vec()),
            index,
        })
    })?
}

/// Sorts first the faces that look most like the built-in one: upright, regular and sans-serif.
fn unlikeness(info: &fontdb::FaceInfo) -> impl Ord {
    (
        info.style != fontdb::Style::Normal,
        info.weight.0.abs_diff(fontdb::Weight::NORMAL.0),
        info.stretch != fontdb::Stretch::Normal,
        !info.post_script_name.contains("Sans"),
        info.post_script_name.contains("Mono"),
        info.index,
        &info.post_script_name,
    )
}
