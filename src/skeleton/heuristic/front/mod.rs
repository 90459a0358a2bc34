//! The judge of layouts that grow behind a front.
//!
//! The front sweeps the board. Each layout hangs its next word on one of the first few anchors that
//! the front meets, and gives up the anchors before that one. A word may run beside a parallel
//! word; the pairs of letters that this makes are then covered before anything else.

pub(crate) mod anchor;
mod best_gains;
pub(crate) mod expand;
pub(super) mod islands;
pub(crate) mod judge;
pub(crate) mod network;
pub(crate) mod space;
mod stage;
mod start;
pub(crate) mod sweep;

use self::anchor::Anchor;
use self::best_gains::BestGains;
use self::islands::{Islands, MAX_ISLANDS};
use self::judge::Verdict;
use self::space::Space;
use self::stage::Stage;
use self::sweep::Sweep;
use super::beam::{self, Judge, Move};
use super::board::Disc;
use super::model::{Draft, Model};
use crate::skeleton::bits::ones;
use crate::skeleton::demands::Worth;

pub(crate) type Beam = beam::Beam<Notes, Anchor>;

/// How one run of the beam goes about it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub(super) sweep: Sweep,
    /// Where the words that the run starts with have anchors.
    pub(super) focus: Disc,
    /// Along how many cells on each side of its anchor a word may touch parallel words.
    pub(crate) touches: u32,
    /// Whether words that lie side by side are sought.
    pub(super) is_solid: bool,
    /// The corners that are expected to stay free, from which the beam tells how far it has come.
    pub(super) left_free: f32,
    /// Whether the run only heads for the island at the sweep's origin, and ends there.
    pub(super) is_linking: bool,
}

impl Style {
    /// The usual way over the whole board.
    pub(crate) fn new(sweep: Sweep, left_free: f32) -> Self {
        Self {
            sweep,
            focus: Disc::EVERYWHERE,
            touches: super::board::TOUCHES,
            left_free,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notes {
    pub(crate) worth: Worth,
    crossings: u32,
    /// The sums of its words' [`Merit`]s.
    value: f32,
    early: f32,
    /// The islands that it has not reached. Their words do not count yet.
    adrift: u64,
}

/// What a word adds to a layout in this run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Merit {
    worth: Worth,
    value: f32,
    early: f32,
    /// Its length, and how many common letters it brings.
    pub(crate) terms: [f32; 2],
}

pub(crate) struct Front {
    pub(crate) style: Style,
    pub(crate) space: Space,
    islands: Islands,
    pub(crate) merits: Vec<Merit>,
    pub(crate) stage: Stage,
    /// The free corners of a layout of this level, smoothed.
    free: f32,
    /// The words that a layout of this level has not used.
    unused: usize,
    /// By how much the promises of this level have exceeded their estimates, and how many they are.
    excess: (f32, f32),
    /// The signature and promise of some layouts of this level, by signature.
    seen: Vec<(u32, f32)>,
    /// The islands that the beam's record has not reached.
    record_adrift: u64,
    /// The island that a linking run heads for, as a set.
    goal: u64,
    best_gains: BestGains,
}

impl Front {
    pub(crate) fn new(model: &Model) -> Self {
        Self {
            style: Style::default(),
            space: Space::new(model.instance.size),
            islands: Islands::new(),
            merits: Vec::new(),
            stage: Stage::new(model),
            free: 0.0,
            unused: 0,
            excess: (0.0, 0.0),
            seen: Vec::new(),
            record_adrift: u64::MAX,
            goal: 0,
            best_gains: BestGains::new(),
        }
    }

    /// A guess at the number of levels to come.
    pub(super) fn words_left(&self) -> f32 {
        if self.style.is_solid {
            return self.unused as f32;
        }
        self.room_in_words(self.free)
    }

    /// How many more words a layout with `free` corners is likely to take.
    #[inline(always)]
    fn room_in_words(&self, free: f32) -> f32 {
        (free - self.style.left_free).max(0.0) / self.stage.word_size
    }

    pub(super) fn has_reached_goal(&self) -> bool {
        self.goal & !self.record_adrift != 0
    }

    /// The best layout of this run so far.
    pub(crate) fn best(&self, beam: &Beam) -> Draft {
        let mut best = beam.record.clone();
        for island in ones(self.islands.set() & !self.record_adrift) {
            best.placements.extend(&self.islands.all[island].placements);
        }
        best
    }

    /// Only then can islands be taken for joined when they are not.
    pub(super) fn has_lumped_islands(&self) -> bool {
        self.islands.all.len() == MAX_ISLANDS
    }

    /// Tells the moves that would have made the shortlist if their true promise had been known.
    /// The others are not worth the look at their own moves.
    #[inline(always)]
    pub(crate) fn admits(&mut self, beam: &Beam, chosen: Move, verdict: &Verdict) -> bool {
        /// So many moves pass before their mean excess is trusted.
        const SAMPLE: f32 = 16.0;
        let (excess, count) = self.excess;
        let (excess, count) = (excess + verdict.promise() - chosen.promise, count + 1.0);
        self.excess = (excess, count);
        count < SAMPLE || verdict.promise() > beam.last_bar + excess / count
    }

    fn enter_level(&mut self, breadth: usize) {
        self.excess = (0.0, 0.0);
        self.best_gains.clear();
        self.seen.clear();
        self.seen
            .resize((2 * breadth).next_power_of_two(), (0, f32::MIN));
        let (words_left, is_solid) = (self.words_left(), self.style.is_solid);
        self.stage.enter(words_left, self.unused, is_solid);
        self.stage.price_words(&self.merits);
    }
}

impl Judge for Front {
    type Notes = Notes;
    type Anchor = Anchor;

    fn begin_level(&mut self, beam: &Beam) {
        self.enter_level(beam.breadth());
        self.unused = self.unused.saturating_sub(1);
    }

    #[inline(always)]
    fn take(&mut self, model: &Model, beam: &mut Beam, chosen: Move, notes: &mut Notes) -> bool {
        let Some(verdict) = self.judge(model, beam, chosen, notes) else {
            return false;
        };
        self.admits(beam, chosen, &verdict) && self.expand(model, beam, notes, &verdict)
    }
}
