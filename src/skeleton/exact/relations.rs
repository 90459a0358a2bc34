//! Which placements can share a board, and which cross.
//!
//! All the rules but two concern one pair of words at a time, so each placement has a set of
//! those that it rules out. The two are that the words connect, and that letters which touch side
//! by side get a word across them; [`Tree`](super::Tree) sees to both.

use super::bits;
use super::catalogue::{Candidate, Catalogue, widen};
use super::prospects::Prospects;

/// The memory for remembered rows, before it is rounded up. It holds all those of 5,700 placements.
const CACHE_BYTES: usize = 8 << 20;
/// The work of comparing two placements, and of each pair of letters that they lay side by side, in
/// nanoseconds.
const PAIR_WORK: u64 = 10;
const BIGRAM_WORK: u64 = 15;

/// What one placement means for the others.
pub(super) struct Row<'a> {
    pub(super) clashes: &'a [u64],
    pub(super) crosses: &'a [u64],
}

impl Row<'_> {
    /// Changes `prospects` as putting down the placement does.
    pub(super) fn place(&self, prospects: &mut Prospects) {
        for (open, clashes) in prospects.open.iter_mut().zip(self.clashes) {
            *open &= !clashes;
        }
        for (touched, crosses) in prospects.touched.iter_mut().zip(self.crosses) {
            *touched |= crosses;
        }
    }
}

/// The rows of a catalogue, each worked out when it is first wanted.
pub(super) struct Relations {
    blocks: usize,
    /// Each placement has one slot, which it may have to share. There is a power of two of them.
    slots: Vec<Slot>,
}

#[derive(Clone, Default)]
struct Slot {
    holds: Option<usize>,
    sets: Vec<u64>,
}

impl Relations {
    pub(super) fn new(catalogue: &Catalogue) -> Self {
        let blocks = catalogue.blocks();
        let affordable = CACHE_BYTES / (2 * size_of::<u64>() * blocks.max(1));
        let slots = catalogue
            .placements
            .len()
            .min(affordable)
            .next_power_of_two();
        Self {
            blocks,
            slots: vec![Slot::default(); slots],
        }
    }

    /// Adds what it costs to `work`.
    #[inline]
    pub(super) fn of(&mut self, catalogue: &Catalogue, index: usize, work: &mut u64) -> Row<'_> {
        let slot = index & (self.slots.len() - 1);
        let slot = &mut self.slots[slot];
        if slot.holds != Some(index) {
            slot.holds = Some(index);
            slot.sets.clear();
            slot.sets.resize(2 * self.blocks, 0);
            *work += compare_with_all(catalogue, index, &mut slot.sets);
        }
        let (clashes, crosses) = slot.sets.split_at(self.blocks);
        Row { clashes, crosses }
    }
}

/// Fills in a row, and returns the work.
#[cold]
fn compare_with_all(catalogue: &Catalogue, index: usize, sets: &mut [u64]) -> u64 {
    let (clashes, crosses) = sets.split_at_mut(catalogue.blocks());
    let this = &catalogue.placements[index];
    let line = usize::from(this.line);
    let (parallel, crossing) = catalogue.sides(line);
    let beside = catalogue.on(widen(line..line + 1, parallel));
    let mut bigrams = 0;
    for other in beside.clone() {
        if !can_run_parallel(catalogue, this, &catalogue.placements[other], &mut bigrams) {
            bits::insert(clashes, other);
        }
    }
    let athwart = catalogue.on(widen(catalogue.crossed_lines(this).0, crossing));
    for other in athwart.clone() {
        match meet(catalogue, this, &catalogue.placements[other]) {
            Meeting::Apart => {}
            Meeting::Cross => bits::insert(crosses, other),
            Meeting::Clash => bits::insert(clashes, other),
        }
    }
    for line in 0..catalogue.lines() {
        let on_line = catalogue.on(line..line + 1);
        let placements = &catalogue.placements[on_line.clone()];
        let from = placements.partition_point(|other| other.word_key() < this.word_key());
        let to = placements.partition_point(|other| other.word_key() <= this.word_key());
        for same_word in on_line.start + from..on_line.start + to {
            bits::insert(clashes, same_word);
        }
    }
    bits::remove(clashes, index);
    PAIR_WORK * (beside.len() + athwart.len() + catalogue.blocks()) as u64 + BIGRAM_WORK * bigrams
}

/// For placements on the same line or on neighbouring lines. Counts the bigrams `looked_up`.
fn can_run_parallel(
    catalogue: &Catalogue,
    one: &Candidate,
    other: &Candidate,
    looked_up: &mut u64,
) -> bool {
    let (upper, lower) = if one.line <= other.line {
        (one, other)
    } else {
        (other, one)
    };
    let (upper_span, lower_span) = (upper.span(), lower.span());
    let mut overlap = upper_span.start.max(lower_span.start)..upper_span.end.min(lower_span.end);
    if upper.line == lower.line {
        return overlap.start > overlap.end;
    }
    let (parallel, _) = catalogue.sides(upper.line.into());
    let room_before = upper.line - parallel.start as u8;
    let room_after = parallel.end as u8 - lower.line - 1;
    overlap.all(|position| {
        *looked_up += 1;
        let first = catalogue.letters(upper)[position - upper_span.start];
        let second = catalogue.letters(lower)[position - lower_span.start];
        let bigrams = catalogue
            .bigrams
            .get(first as usize)
            .map_or(&[][..], Vec::as_slice);
        bigrams[bigrams.partition_point(|bigram| bigram.second < second)..]
            .iter()
            .take_while(|bigram| bigram.second == second)
            .filter(|bigram| {
                bigram.entry != upper.placement.word && bigram.entry != lower.placement.word
            })
            .any(|bigram| bigram.before <= room_before && bigram.after <= room_after)
    })
}

enum Meeting {
    Apart,
    Cross,
    Clash,
}

/// For placements at right angles.
fn meet(catalogue: &Catalogue, one: &Candidate, other: &Candidate) -> Meeting {
    // Where the lines meet, counted from the blank before the word.
    let offset = |of: &Candidate, against: &Candidate| {
        (catalogue.crossed_lines(against).1 + 1).wrapping_sub(of.span().start)
    };
    let (in_one, in_other) = (offset(one, other), offset(other, one));
    if in_one > one.span().len() + 1 || in_other > other.span().len() + 1 {
        return Meeting::Apart;
    }
    let letter = |of, offset: usize| catalogue.letters(of).get(offset.wrapping_sub(1));
    match (letter(one, in_one), letter(other, in_other)) {
        (None, None) => Meeting::Apart,
        (mine, theirs) if mine == theirs => Meeting::Cross,
        _ => Meeting::Clash,
    }
}
