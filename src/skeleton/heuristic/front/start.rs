//! How a run of the beam begins.

use super::anchor::Survey;
use super::judge::Gathering;
use super::{Beam, Front, Merit, Notes, Style};
use crate::random::Rng;
use crate::skeleton::Size;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::placement::{Cell, Placement};

/// Little is known about a first word, so chance has this many corners' say in choosing it.
const FIRST_WORD_LUCK: f32 = 3.55;
/// A first word comes within so many cells of the sweep's origin.
const NEAR_ORIGIN: usize = 2;

impl Front {
    /// Prepares a run that adds words to `kept`, which must include the pins. `biases` has a bonus
    /// for each word, in corners.
    pub(crate) fn start(
        &mut self,
        model: &Model,
        beam: &mut Beam,
        kept: &[Placement],
        style: Style,
        biases: &[f32],
    ) {
        let words = model.instance.entries.iter().zip(&model.prices.words);
        self.merits.clear();
        for ((entry, price), bias) in words.zip(biases) {
            let length = entry.letters.len() as f32;
            self.merits.push(Merit {
                worth: entry.worth(),
                value: price.value + bias,
                early: price.early,
                terms: [length, price.ease * length],
            });
        }
        self.style = style;
        self.free = self.free_corners(beam, kept);
        self.unused = self.merits.len() - kept.len();
        let (board, lexicon) = (&beam.board, &model.lexicon);
        let is_anchor = |cell| Survey::of(board, lexicon, cell, style.touches, &mut 0).is_some();
        self.islands.chart(model, kept, |&cell| {
            board.is_stray(cell) || style.focus.contains(cell) && is_anchor(cell)
        });
        let origin = style.sweep.origin;
        let at_origin = self.islands.at(origin) | self.islands.at(origin.turned());
        self.goal = if style.is_linking { at_origin } else { 0 };
        self.record_adrift = u64::MAX;
    }

    /// Shortlists up to `width` first moves of the run, from its largest island if it has one.
    pub(crate) fn open(&mut self, model: &Model, beam: &mut Beam, width: usize, rng: &mut Rng) {
        beam.shortlist.open(width);
        self.enter_level(0);
        let mut root = Notes {
            adrift: self.islands.set(),
            ..Notes::default()
        };
        if root.adrift == 0 {
            self.try_first_words(model, beam, rng);
        } else {
            let mut gathering = Gathering::default();
            self.join(model, beam, 1, &mut root, &mut gathering);
            if let Some((verdict, _)) = self.appraise(beam, &root, &gathering) {
                if !verdict.has_strays {
                    (beam.record.worth, self.record_adrift) = (root.worth, root.adrift);
                }
                self.expand(model, beam, &root, &verdict);
            }
        }
        beam.set_out(root);
    }

    /// Ends the run, and counts the corners that `placements` leave free.
    pub(crate) fn free_corners(&mut self, beam: &mut Beam, placements: &[Placement]) -> f32 {
        beam.lay_out(placements, 1);
        self.space.census(&beam.board)[0][0]
    }

    /// Shortlists each word at each place near the origin of the sweep.
    fn try_first_words(&self, model: &Model, beam: &mut Beam, rng: &mut Rng) {
        let (size, origin) = (model.instance.size, self.style.sweep.origin);
        let mut starts_by_length = vec![None; size.longer_side() + 1];
        for (word, merit) in self.merits.iter().enumerate() {
            let len = model.entry(word as u16).letters.len();
            let promise = merit.value + self.stage.earliness * merit.early - 2.0 * len as f32;
            if promise + FIRST_WORD_LUCK <= beam.shortlist.bar {
                continue;
            }
            let starts =
                starts_by_length[len].get_or_insert_with(|| starts_near(origin, len, size));
            for &(start, away) in starts.iter() {
                let promise = promise - 2.0 * away as f32 + FIRST_WORD_LUCK * rng.unit();
                if promise > beam.shortlist.bar {
                    beam.propose(Placement::new(word, start, len), promise, 0);
                }
            }
        }
    }
}

/// Where a word of `len` letters can start so as to pass near `origin`, and how near.
fn starts_near(origin: Cell, len: usize, size: Size) -> Vec<(Cell, usize)> {
    let mut starts = Vec::new();
    for (origin, lines, positions) in [
        (origin, size.rows(), size.cols()),
        (origin.turned(), size.cols(), size.rows()),
    ] {
        let (dir, origin_line, origin_pos) = origin.indices();
        for line in
            origin_line.saturating_sub(NEAR_ORIGIN)..lines.min(origin_line + NEAR_ORIGIN + 1)
        {
            for pos in 0..(positions + 1).saturating_sub(len) {
                let nearest = origin_pos.clamp(pos, pos + len - 1);
                let away = line.abs_diff(origin_line) + nearest.abs_diff(origin_pos);
                if away <= NEAR_ORIGIN {
                    starts.push((Cell::new(dir, line, pos), away));
                }
            }
        }
    }
    starts
}
