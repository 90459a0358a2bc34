//! A beam search for every word, whose layouts have no place on the board until the end.
//!
//! A sweep starts in a corner, where a tight layout looks like any other. Here a layout starts
//! with any word and grows on all sides, within a [`Frame`] no larger than the board. So the beam
//! finds the densest cluster first, which chance explains least, and builds the rest around it.

use std::ops::Range;
use std::sync::Arc;

use super::frame::Frame;
use super::shortlist::{Move, Shortlist};
use super::tree::Tree;
use crate::random::Rng;
use crate::search::Pace;
use crate::skeleton::Size;
use crate::skeleton::bits::{ones, scramble};
use crate::skeleton::heuristic::board::{Board, Gap};
use crate::skeleton::heuristic::builder::{NOISE, TOUCHES};
use crate::skeleton::heuristic::difficulty::Difficulties;
use crate::skeleton::heuristic::hooks::HookSet;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::placement::{Cell, Placement};
use crate::vector::Instructions;

/// What a crossing is worth, in corners, and how much less for each factor e in the other uses of
/// its letter.
const CROSSING: f32 = 4.5;
const COMMONNESS: f32 = 0.5;
/// For each pair of letters side by side, which will bring a crossing.
const PAIR: f32 = 1.5;
/// For each cell of the frame.
const AREA: f32 = 0.1;
/// For each anchor on which a word fits without touching another.
const CLEAR_ANCHOR: f32 = 0.25;
/// Long words and words of rare letters go first.
const LETTER: f32 = 0.7;
const EASE: f32 = 3.0;
/// The work of a layout and of each of its anchors, in nanoseconds.
const LAYOUT_WORK: usize = 300;
const ANCHOR_WORK: usize = 60;
/// The layouts between two pauses.
const BATCH: usize = 32;

#[derive(Clone)]
struct Node {
    worth: f32,
    points: u64,
    frame: Frame,
    anchors: Range<usize>,
}

#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    anchors: Vec<Cell>,
}

/// The words of one page of the lexicon that fit in a gap.
#[derive(Clone, Copy)]
struct Fit {
    gap: Gap,
    page: usize,
    hooks: HookSet,
}

pub(in crate::skeleton::heuristic) struct FloatingBeam {
    model: Arc<Model>,
    instructions: Instructions,
    /// Twice as long as the real board, so that a layout can grow any way from its middle.
    board: Board,
    /// For each letter.
    crossing_worths: Vec<f32>,
    /// For each word.
    merits: Vec<f32>,
    difficulties: Difficulties,
    tree: Tree,
    parents: Level,
    children: Level,
    shortlist: Shortlist,
    /// The signatures of some layouts on the shortlist. Each order of its words leads to a layout.
    shortlisted: Vec<u64>,
    /// Those of the layout on the board.
    fits: Vec<Fit>,
    /// The points and the words of the best legal layout of this run.
    record: (u64, Vec<Placement>),
}

impl FloatingBeam {
    /// Whether the board is tight, no pin gives the layout a place, and twice the board fits a
    /// bitboard.
    pub(in crate::skeleton::heuristic) fn suits(model: &Model) -> bool {
        !model.is_roomy()
            && model.instance.pins.is_empty()
            && 2 * model.instance.size.longer_side() <= Size::MAX_SIDE
    }

    pub(in crate::skeleton::heuristic) fn new(
        model: Arc<Model>,
        instructions: Instructions,
    ) -> Self {
        let instance = &model.instance;
        let side = 2 * instance.size.longer_side();
        let worth = |letter| {
            let uses = model.lexicon.words_with(letter as _).count();
            CROSSING - COMMONNESS * (uses.max(2) as f32 - 1.0).ln()
        };
        Self {
            instructions,
            board: Board::new(Size::clamped(side, side), &model.lexicon),
            crossing_worths: (0..instance.alphabet).map(worth).collect(),
            merits: Vec::new(),
            difficulties: Difficulties::new(instance.entries.len()),
            tree: Tree::default(),
            parents: Level::default(),
            children: Level::default(),
            shortlist: Shortlist::default(),
            shortlisted: Vec::new(),
            fits: Vec::new(),
            record: (0, Vec::new()),
            model: Arc::clone(&model),
        }
    }

    /// Returns the best layout that it met, on the real board, and the steps that it took.
    pub(in crate::skeleton::heuristic) async fn run(
        &mut self,
        width: usize,
        rng: &mut Rng,
        pace: &mut Pace,
    ) -> (Vec<Placement>, u64) {
        let model = Arc::clone(&self.model);
        let (mut moves, mut total_work) = (self.start(rng), 0);
        while !moves.is_empty() {
            self.shortlist.open(width);
            self.shortlisted.clear();
            self.shortlisted.resize((8 * width).next_power_of_two(), 0);
            for batch in moves.chunks(BATCH) {
                let mut work = 0;
                self.instructions.run_narrow(
                    #[inline(always)]
                    || {
                        for &chosen in batch {
                            work += self.make(&model, chosen);
                        }
                    },
                );
                total_work += work as u64;
                pace.work(work).await;
            }
            self.tree.descend();
            self.parents = std::mem::take(&mut self.children);
            self.shortlist.close(&mut moves);
        }
        let (_, words) = std::mem::take(&mut self.record);
        self.difficulties.learn(&words);
        (Frame::moor(words, model.instance.size), total_work / 1000)
    }

    /// Returns the first moves: each word, across the middle.
    fn start(&mut self, rng: &mut Rng) -> Vec<Move> {
        let instance = &self.model.instance;
        let middle = instance.size.longer_side();
        self.tree.clear();
        self.board.clear();
        self.parents.nodes = vec![Node {
            worth: 0.0,
            points: 0,
            frame: Frame::EMPTY,
            anchors: 0..0,
        }];
        self.merits.clear();
        let first_move = |(word, len): (usize, usize)| {
            let hardness = LETTER * len as f32 - EASE * self.model.prices.words[word].ease;
            self.merits
                .push(hardness + self.difficulties.bonuses[word] + NOISE * rng.unit());
            Move {
                promise: 0.0,
                parent: 0,
                placement: Placement::new(word, Cell::new(0, middle, middle - len / 2), len),
                passed: 0,
            }
        };
        let lengths = instance.entries.iter().map(|entry| entry.letters.len());
        lengths.enumerate().map(first_move).collect()
    }

    /// Makes a move, and shortlists those that follow it. Returns the work.
    #[inline(always)]
    fn make(&mut self, model: &Model, chosen: Move) -> usize {
        let (lexicon, placement) = (&model.lexicon, chosen.placement);
        self.tree.visit(chosen.parent, &mut self.board, lexicon);
        let parent = &self.parents.nodes[chosen.parent as usize];
        let (inherited, first) = (parent.anchors.clone(), self.children.anchors.len());
        let mut node = Node {
            worth: parent.worth + self.gain(placement),
            points: parent.points + u64::from(model.entry(placement.word).points),
            frame: parent.frame.with(placement),
            anchors: first..first,
        };
        self.board.toggle(lexicon, placement);
        self.board.confine(node.frame.reach(model.instance.size));

        let uncrossed = placement.mask() & !self.board.cover.crossed(placement);
        let anchors = &mut self.children.anchors;
        anchors.extend(&self.parents.anchors[inherited]);
        anchors.extend(ones(uncrossed).map(|pos| placement.start.at(pos).turned()));
        let work = LAYOUT_WORK + ANCHOR_WORK * (anchors.len() - first);

        let mut leads_on = false;
        if let Some(outlook) = self.survey(model, first) {
            if outlook.stray.is_none() && node.points >= self.record.0 {
                self.record.0 = node.points;
                self.record.1.clear();
                self.record.1.extend(self.tree.path());
                self.record.1.push(placement);
            }
            for index in 0..self.fits.len() {
                let fit = self.fits[index];
                if outlook.stray.is_none_or(|stray| stray == fit.gap.cell) {
                    leads_on |= self.try_words(model, (&node, placement), outlook.worth, &fit);
                }
            }
        }
        if leads_on {
            node.anchors.end = self.children.anchors.len();
            self.children.nodes.push(node);
            self.tree.grow(placement);
        } else {
            self.children.anchors.truncate(first);
        }
        self.board.toggle(lexicon, placement);
        work
    }

    /// The worth of a word that is not on the board yet, and of its crossings.
    #[inline(always)]
    fn gain(&self, placement: Placement) -> f32 {
        let mut gain = self.merits[usize::from(placement.word)];
        for pos in ones(self.board.cover.crossed(placement)) {
            gain += self.crossing_worths[self.board.letter(placement.start.at(pos)) as usize];
        }
        gain
    }

    /// Finds the fits of the anchors from `first` on, and drops those with none. `None` if one of
    /// those is a stray.
    #[inline(always)]
    fn survey(&mut self, model: &Model, first: usize) -> Option<Outlook> {
        let (lexicon, anchors) = (&model.lexicon, &mut self.children.anchors);
        let (mut kept, mut strays, mut stray, mut clear) = (first, 0_u16, None, 0_u16);
        self.fits.clear();
        for index in first..anchors.len() {
            let (cell, fits_before) = (anchors[index], self.fits.len());
            if let Some(gap) = self.board.gap(cell, TOUCHES) {
                for shelf in lexicon.shelves(self.board.letter(cell)) {
                    let (page, hooks) = (shelf.page, self.board.fitting(lexicon, &gap, shelf));
                    if !hooks.is_empty() {
                        self.fits.push(Fit { gap, page, hooks });
                        let untouching = hooks & lexicon.pages[page].within(gap.clear);
                        clear += u16::from(!untouching.is_empty());
                    }
                }
            }
            let has_fits = self.fits.len() > fits_before;
            if self.board.is_stray(cell) {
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
            worth: CLEAR_ANCHOR * f32::from(clear) + PAIR * later_pairs,
            stray,
        })
    }

    /// Shortlists words of `fit` for a node, given with its last word. Says whether there were any.
    #[inline(always)]
    fn try_words(
        &mut self,
        model: &Model,
        (node, last): (&Node, Placement),
        outlook: f32,
        fit: &Fit,
    ) -> bool {
        let (lexicon, mut any) = (&model.lexicon, false);
        for slot in fit.hooks.slots() {
            let placement = lexicon.pages[fit.page].hooks[slot].on(fit.gap.cell);
            let frame = node.frame.with(placement);
            let pairs = (placement.mask() & fit.gap.touching).count_ones();
            let promise = node.worth + outlook + self.gain(placement) + PAIR * pairs as f32
                - AREA * frame.area() as f32;
            if promise > self.shortlist.bar
                && frame.fits(model.instance.size)
                && self.board.is_viable(lexicon, placement, &fit.gap, TOUCHES)
                && self.is_new(frame, [last, placement])
            {
                self.shortlist.push(Move {
                    promise,
                    parent: self.children.nodes.len() as u32,
                    placement,
                    passed: 0,
                });
                any = true;
            }
        }
        any
    }

    /// Notes the layout of the current leaf with two more words. Its signature is the same wherever
    /// it lies, and for its mirror image.
    #[inline(always)]
    fn is_new(&mut self, frame: Frame, last_words: [Placement; 2]) -> bool {
        let mut signature = 0;
        for &word in self.tree.path().iter().chain(&last_words) {
            let Cell { line, pos, .. } = frame.relative(word.start);
            signature ^=
                scramble(u64::from(word.word) << 16 | u64::from(line) << 8 | u64::from(pos));
        }
        let slot = signature as usize & (self.shortlisted.len() - 1);
        std::mem::replace(&mut self.shortlisted[slot], signature) != signature
    }
}

/// What the anchors of a layout promise.
struct Outlook {
    worth: f32,
    /// A letter in a pair that no word covers, which the next word must.
    stray: Option<Cell>,
}
