//! The judge of layouts that grow on all sides, within a [`Frame`] no larger than the board.

use super::frame::Frame;
use super::signature::Signature;
use super::worths::Worths;
use crate::skeleton::bits::ones;
use crate::skeleton::demands::Worth;
use crate::skeleton::heuristic::beam::{self, Judge, Move};
use crate::skeleton::heuristic::board::{Board, Gap, TOUCHES};
use crate::skeleton::heuristic::hooks::HookSet;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::placement::{Cell, Placement};

/// The corners for each pair of letters side by side, which will bring a crossing.
const PAIR: f32 = 1.5;
/// For each anchor on which a word fits without touching another.
const CLEAR_ANCHOR: f32 = 0.25;

/// Its board is twice as long as the real one, so that a layout can grow any way from the middle.
pub(super) type Beam = beam::Beam<Notes, Cell>;

#[derive(Clone, Copy)]
pub(super) struct Notes {
    /// The sum of its words' and its crossings' [`Worths`].
    value: f32,
    worth: Worth,
    crossings: u32,
    frame: Frame,
    signature: Signature,
}

/// The words of one page of the lexicon that fit in a gap.
#[derive(Clone, Copy)]
struct Fit {
    gap: Gap,
    page: usize,
    hooks: HookSet,
}

/// What the anchors of a layout promise.
struct Outlook {
    value: f32,
    /// A letter in a pair that no word covers, which the next word must.
    stray: Option<Cell>,
}

pub(super) struct Floater {
    worths: Worths,
    /// The words that the run begins with, one a level.
    kept: Vec<Placement>,
    /// The signatures of some layouts on the shortlist. Each order of its words leads to a layout.
    shortlisted: Vec<u32>,
    /// Those of the layout on the board.
    fits: Vec<Fit>,
}

impl Floater {
    /// Begins a run that adds words to `kept`, of which each crosses one before it.
    pub(super) fn start(
        model: &Model,
        beam: &mut Beam,
        kept: &[Placement],
        worths: Worths,
    ) -> Self {
        let (entries, middle) = (&model.instance.entries, model.instance.size.longer_side());
        let kept: Vec<Placement> = centred(kept, middle as u8).collect();
        beam.lay_out(&[], entries.len());
        if let Some(&first) = kept.first() {
            beam.propose(first, 0.0, 0);
        } else {
            for (word, entry) in entries.iter().enumerate() {
                let len = entry.letters.len();
                let start = Cell::new(0, middle, middle - len / 2);
                beam.propose(Placement::new(word, start, len), 0.0, 0);
            }
        }
        beam.set_out(Notes {
            value: 0.0,
            worth: Worth::default(),
            crossings: 0,
            frame: Frame::EMPTY,
            signature: Signature::default(),
        });
        Self {
            worths,
            kept,
            shortlisted: Vec::new(),
            fits: Vec::new(),
        }
    }

    /// The value of a word and of its crossings.
    #[inline(always)]
    fn gain(&self, board: &Board, placement: Placement) -> f32 {
        let mut gain = self.worths.words[usize::from(placement.word)];
        for pos in ones(board.cover.crossed(placement)) {
            gain += self.worths.crossings[board.letter(placement.start.at(pos)) as usize];
        }
        gain
    }

    /// Finds the fits of the anchors from `first` on, and drops those with none. `None` if one of
    /// those is a stray.
    #[inline(always)]
    fn survey(&mut self, model: &Model, beam: &mut Beam, first: usize) -> Option<Outlook> {
        let (lexicon, anchors, board) = (&model.lexicon, &mut beam.anchors, &beam.board);
        let (mut kept, mut strays, mut stray, mut clear) = (first, 0_u16, None, 0_u16);
        self.fits.clear();
        beam.looks += anchors.len() - first;
        for index in first..anchors.len() {
            let (cell, fits_before) = (anchors[index], self.fits.len());
            if let Some(gap) = board.gap(cell, TOUCHES) {
                for shelf in lexicon.shelves(board.letter(cell)) {
                    let (page, hooks) = (shelf.page, board.fitting(lexicon, &gap, shelf));
                    if !hooks.is_empty() {
                        self.fits.push(Fit { gap, page, hooks });
                        let untouching = hooks & lexicon.pages[page].within(gap.clear);
                        clear += u16::from(!untouching.is_empty());
                    }
                }
            }
            let has_fits = self.fits.len() > fits_before;
            if board.is_stray(cell) {
                if !has_fits {
                    return None;
                }
                stray = stray.or(Some(cell));
                strays += 1;
            }
            anchors[kept] = cell;
            kept += usize::from(has_fits);
        }
        anchors.truncate(kept);
        let later_pairs = f32::from(strays.saturating_sub(2)) / 2.0;
        Some(Outlook {
            value: CLEAR_ANCHOR * f32::from(clear) + PAIR * later_pairs,
            stray,
        })
    }

    /// Shortlists words of `fit` for the layout on the board. Says whether there were any.
    #[inline(always)]
    fn try_words(
        &mut self,
        model: &Model,
        beam: &mut Beam,
        notes: &Notes,
        outlook: f32,
        fit: &Fit,
    ) -> bool {
        let (lexicon, mut any) = (&model.lexicon, false);
        for slot in fit.hooks.slots() {
            let placement = lexicon.pages[fit.page].hooks[slot].on(fit.gap.cell);
            let frame = notes.frame.with(placement);
            let pairs = (placement.mask() & fit.gap.touching).count_ones();
            let promise =
                notes.value + outlook + self.gain(&beam.board, placement) + PAIR * pairs as f32
                    - self.worths.cell_cost * frame.area() as f32;
            if promise > beam.shortlist.bar
                && frame.fits(model.instance.size)
                && self.is_new(notes.signature.with(placement).within(frame))
                && beam.board.is_viable(lexicon, placement, &fit.gap, TOUCHES)
            {
                beam.propose(placement, promise, 0);
                any = true;
            }
        }
        any
    }

    #[inline(always)]
    fn is_new(&mut self, signature: u32) -> bool {
        let slot = signature as usize & (self.shortlisted.len() - 1);
        std::mem::replace(&mut self.shortlisted[slot], signature) != signature
    }
}

impl Judge for Floater {
    type Notes = Notes;
    type Anchor = Cell;

    fn begin_level(&mut self, beam: &Beam) {
        self.shortlisted.clear();
        let slots = 8 * beam.shortlist.width;
        self.shortlisted.resize(slots.next_power_of_two(), 0);
    }

    #[inline(always)]
    fn take(&mut self, model: &Model, beam: &mut Beam, chosen: Move, notes: &mut Notes) -> bool {
        let (placement, first) = (chosen.placement, beam.anchors.len());
        let crossed = beam.board.cover.crossed(placement);
        notes.value += self.gain(&beam.board, placement);
        notes.worth = notes.worth + model.entry(placement.word).worth();
        notes.crossings += crossed.count_ones();
        notes.signature = notes.signature.with(placement);
        notes.frame = notes.frame.with(placement);
        beam.board.confine(notes.frame.reach(model.instance.size));

        let inherited = beam.anchors_before(chosen);
        beam.anchors.extend(&beam.old_anchors[inherited]);
        let uncrossed = ones(placement.mask() & !crossed);
        beam.anchors
            .extend(uncrossed.map(|pos| placement.start.at(pos).turned()));
        let Some(outlook) = self.survey(model, beam, first) else {
            return false;
        };
        if outlook.stray.is_none() {
            beam.note_legal(notes.worth, notes.crossings, placement);
        }
        if let Some(&next) = self.kept.get(beam.path().len() + 1) {
            beam.propose(next, 0.0, 0);
            return true;
        }
        let mut any = false;
        for index in 0..self.fits.len() {
            let fit = self.fits[index];
            if outlook.stray.is_none_or(|stray| stray == fit.gap.cell) {
                any |= self.try_words(model, beam, notes, outlook.value, &fit);
            }
        }
        any
    }
}

/// `words`, moved so that the first starts in row and column `middle`.
fn centred(words: &[Placement], middle: u8) -> impl Iterator<Item = Placement> {
    words.iter().map(move |&word| {
        let first = words[0].start;
        let origin = if first.dir == word.start.dir {
            first
        } else {
            first.turned()
        };
        let start = Cell {
            line: word.start.line + middle - origin.line,
            pos: word.start.pos + middle - origin.pos,
            ..word.start
        };
        Placement { start, ..word }
    })
}
