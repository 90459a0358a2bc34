//! Turns text into glyphs, a run of one font, script and direction at a time.

use std::collections::HashMap;
use std::ops::Range;

use rustybuzz::ttf_parser::{GlyphId, Tag};
use rustybuzz::{Direction, Face, Language, ShapePlan, UnicodeBuffer};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::{FontStack, covers};
use super::paragraph::{Cluster, Glyph, Paragraph};

/// The width in ems allowed for a letter that we have no font for, and that an SVG viewer may have.
const UNKNOWN_ADVANCE: f32 = 1.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    Regular,
    Bold,
}

/// What must stay the same throughout a run that is shaped in one go.
#[derive(Clone, Copy, PartialEq)]
struct RunKind {
    font: usize,
    script: Script,
    level: Level,
}

pub struct Shaper<'a> {
    faces: Vec<Face<'a>>,
    fonts: &'a FontStack,
    /// Picks among the forms of a letter, as for Serbian or for Chinese and Japanese.
    language: Option<Language>,
    omits_missing: bool,
    /// Making a plan costs far more than shaping a clue with it.
    plans: HashMap<(usize, Script, Direction), ShapePlan>,
}

impl<'a> Shaper<'a> {
    pub fn new(fonts: &'a FontStack, language: Option<&str>) -> Self {
        let faces = fonts
            .files
            .iter()
            .map(|file| Face::from_face(file.face()))
            .collect();
        Self {
            faces,
            fonts,
            language: language.and_then(|tag| tag.parse().ok()),
            omits_missing: false,
            plans: HashMap::new(),
        }
    }

    /// A shaper that leaves out what no font has, and keeps no room for it.
    pub fn omitting_missing(self) -> Self {
        Self {
            omits_missing: true,
            ..self
        }
    }

    /// Shapes `text` as one paragraph, whose first strong letter sets its direction.
    pub fn shape(&mut self, text: &str, weight: Weight) -> Paragraph {
        let text: &str = &if self.omits_missing {
            self.fonts.drawable(text)
        } else {
            text.into()
        };
        let bidi = ParagraphBidiInfo::new(text, None);
        let mut clusters = Vec::new();
        for (range, kind) in self.runs(text, &bidi.levels, weight) {
            clusters.extend(self.shape_run(text, range, kind));
        }
        Paragraph::new(text, clusters, weight, bidi.paragraph_level.is_rtl())
    }

    fn runs(&self, text: &str, levels: &[Level], weight: Weight) -> Vec<(Range<usize>, RunKind)> {
        let mut runs: Vec<(Range<usize>, RunKind)> = Vec::new();
        let mut script = script_of(text).unwrap_or(Script::Common);
        for (word_start, word) in text.split_word_bound_indices() {
            // Letters join only within a font, so one font for the whole word comes first.
            let word_font = self.font_for(word, weight);
            for (offset, grapheme) in word.grapheme_indices(true) {
                let range = word_start + offset..word_start + offset + grapheme.len();
                let font = word_font.or_else(|| self.font_for(grapheme, weight));
                script = script_of(grapheme).unwrap_or(script);
                let kind = RunKind {
                    font: font.unwrap_or(self.fonts.bold),
                    script,
                    level: levels[range.start],
                };
                match runs.last_mut() {
                    Some((run, run_kind)) if *run_kind == kind => run.end = range.end,
                    _ => runs.push((range, kind)),
                }
            }
        }
        runs
    }

    fn font_for(&self, text: &str, weight: Weight) -> Option<usize> {
        (0..self.faces.len())
            .filter(|&font| weight == Weight::Bold || font != self.fonts.bold)
            .find(|&font| covers(&self.faces[font], text))
    }

    /// The clusters of `text[run]`, in reading order.
    fn shape_run(&mut self, text: &str, run: Range<usize>, kind: RunKind) -> Vec<Cluster> {
        let shaped = self.glyphs(&text[run.clone()], kind);
        let mut clusters: Vec<Cluster> = shaped
            .chunk_by(|(first, _), (second, _)| first == second)
            .map(|glyphs| Cluster {
                range: run.start + glyphs[0].0..run.end,
                font: kind.font,
                level: kind.level,
                glyphs: glyphs.iter().map(|&(_, glyph)| glyph).collect(),
            })
            .collect();
        if kind.level.is_rtl() {
            clusters.reverse();
        }
        for next in 1..clusters.len() {
            clusters[next - 1].range.end = clusters[next].range.start;
        }
        clusters
    }

    /// Glyphs from left to right, each with the offset in `text` of its cluster.
    fn glyphs(&mut self, text: &str, kind: RunKind) -> Vec<(usize, Glyph)> {
        let face = &self.faces[kind.font];
        let direction = if kind.level.is_rtl() {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        };
        let tag = Tag::from_bytes_lossy(kind.script.short_name().as_bytes());
        let script =
            rustybuzz::Script::from_iso15924_tag(tag).unwrap_or(rustybuzz::script::UNKNOWN);
        let plan = self
            .plans
            .entry((kind.font, kind.script, direction))
            .or_insert_with(|| {
                let language = self.language.as_ref();
                ShapePlan::new(
                    face,
                    direction,
                    Some(script),
                    language,
                    &without_ligatures(),
                )
            });

        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.set_script(script);
        let shaped = rustybuzz::shape_with_plan(face, plan, buffer);

        let ems = |units: i32| units as f32 / face.units_per_em() as f32;
        let placed = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
        placed
            .map(|(info, position)| {
                let advance = if info.glyph_id == 0 {
                    UNKNOWN_ADVANCE
                } else {
                    ems(position.x_advance)
                };
                let offset = (ems(position.x_offset), ems(position.y_offset));
                (
                    info.cluster as usize,
                    Glyph {
                        id: GlyphId(info.glyph_id as u16),
                        advance,
                        offset,
                    },
                )
            })
            .collect()
    }
}

/// An "fi" drawn as one glyph misleads a child who counts the letters of a word.
fn without_ligatures() -> [rustybuzz::Feature; 1] {
    [rustybuzz::Feature::new(Tag::from_bytes(b"liga"), 0, ..)]
}

/// The script of the first letter that has one of its own, as spaces and digits have not.
fn script_of(text: &str) -> Option<Script> {
    text.chars()
        .map(|letter| letter.script())
        .find(|script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown))
}
