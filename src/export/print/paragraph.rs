//! Shaped text, and its breaking into lines. Lengths are in ems, so one shaping serves every size.

use std::ops::Range;
use std::rc::Rc;

use rustybuzz::ttf_parser::GlyphId;
use unicode_bidi::{BidiInfo, Level};

use super::shape::Weight;
use crate::export::lists::split_lengths;

#[derive(Clone, Copy)]
pub struct Glyph {
    pub id: GlyphId,
    pub advance: f32,
    pub offset: (f32, f32),
}

/// The glyphs, from left to right, of a piece of text that cannot be split.
pub struct Cluster {
    pub range: Range<usize>,
    pub font: usize,
    pub level: Level,
    pub glyphs: Vec<Glyph>,
}

impl Cluster {
    pub fn advance(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.advance).sum()
    }
}

struct Shaped {
    text: String,
    /// In reading order.
    clusters: Vec<Cluster>,
    /// The offsets in `text` at which a line may start, ascending.
    breaks: Vec<usize>,
    weight: Weight,
    right_to_left: bool,
}

/// A whole paragraph, or the part of one that makes a line. Cheap to clone.
#[derive(Clone)]
pub struct Paragraph {
    shaped: Rc<Shaped>,
    span: Range<usize>,
}

impl Paragraph {
    pub fn new(text: &str, clusters: Vec<Cluster>, weight: Weight, right_to_left: bool) -> Self {
        // A length such as (9) stays with the clue's last word.
        let (words, _) = split_lengths(text);
        let breaks = unicode_linebreak::linebreaks(text)
            .map(|(offset, _)| offset)
            .filter(|&offset| offset < words.len())
            .collect();
        let span = 0..clusters.len();
        let shaped = Shaped {
            text: text.to_owned(),
            clusters,
            breaks,
            weight,
            right_to_left,
        };
        Self {
            shaped: Rc::new(shaped),
            span,
        }
    }

    pub fn is_bold(&self) -> bool {
        self.shaped.weight == Weight::Bold
    }

    pub fn is_right_to_left(&self) -> bool {
        self.shaped.right_to_left
    }

    /// The text that the ranges of the clusters point into.
    pub fn source(&self) -> &str {
        &self.shaped.text
    }

    /// The text of this line, with the space at which it was broken.
    pub fn text(&self) -> &str {
        match &self.shaped.clusters[self.span.clone()] {
            [] => "",
            [only] => &self.source()[only.range.clone()],
            [first, .., last] => &self.source()[first.range.start..last.range.end],
        }
    }

    pub fn width(&self) -> f32 {
        self.inked().iter().map(Cluster::advance).sum()
    }

    /// The clusters in the order in which they are drawn.
    pub fn left_to_right(&self) -> Vec<&Cluster> {
        let clusters = self.inked();
        let levels: Vec<Level> = clusters.iter().map(|cluster| cluster.level).collect();
        BidiInfo::reorder_visual(&levels)
            .into_iter()
            .map(|place| &clusters[place])
            .collect()
    }

    /// Breaks the text into lines of at most `width`. A word that is wider than that is split.
    pub fn wrap(&self, width: f32) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut start = self.span.start;
        while start < self.span.end {
            let end = self.line_end(start, width);
            lines.push(Self {
                shaped: Rc::clone(&self.shaped),
                span: start..end,
            });
            start = end;
        }
        lines
    }

    fn line_end(&self, start: usize, width: f32) -> usize {
        let mut used = self.shaped.clusters[start].advance();
        let mut last_break = None;
        for place in start + 1..self.span.end {
            let cluster = &self.shaped.clusters[place];
            if self
                .shaped
                .breaks
                .binary_search(&cluster.range.start)
                .is_ok()
            {
                last_break = Some(place);
            }
            used += cluster.advance();
            if used > width && !self.is_space(cluster) {
                return last_break.unwrap_or(place);
            }
        }
        self.span.end
    }

    /// The clusters without the spaces at the end, which hang in the margin.
    fn inked(&self) -> &[Cluster] {
        let clusters = &self.shaped.clusters[self.span.clone()];
        let last = clusters.iter().rposition(|cluster| !self.is_space(cluster));
        &clusters[..last.map_or(0, |last| last + 1)]
    }

    fn is_space(&self, cluster: &Cluster) -> bool {
        self.source()[cluster.range.clone()].trim().is_empty()
    }
}
