//! A beam search whose layouts grow on all sides, within a [`Frame`] no larger than the board.

use std::ops::Range;
use std::sync::Arc;

use super::frame::Frame;
use super::worths::Worths;
use crate::search::Pace;
use crate::skeleton::Size;
use crate::skeleton::bits::{ones, scramble};
use crate::skeleton::heuristic::beam::{Move, Shortlist, Tree};
use crate::skeleton::heuristic::board::{Board, Gap};
use crate::skeleton::heuristic::builder::TOUCHES;
use crate::skeleton::heuristic::hooks::HookSet;
use crate::skeleton::heuristic::model::{Draft, Model, Standing};
use crate::skeleton::placement::{Cell, Placement};
use crate::vector::Instructions;

/// The corners for each pair of letters side by side, which will bring a crossing.
const PAIR: f32 = 1.5;
/// For each anchor on which a word fits without touching another.
const CLEAR_ANCHOR: f32 = 0.25;
/// The work of a layout and of each of its anchors, in nanoseconds.
const LAYOUT_WORK: usize = 300;
const ANCHOR_WORK: usize = 60;
/// The layouts between two pauses.
const BATCH: usize = 32;

#[derive(Clone)]
struct Node {
    worth: f32,
    standing: Standing,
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

/// What the anchors of a layout promise.
struct Outlook {
    worth: f32,
    /// A letter in a pair that no word covers, which the next word must.
    stray: Option<Cell>,
}

pub(super) struct FloatingBeam {
    model: Arc<Model>,
    instructions: Instructions,
    /// Twice as long as the real board, so that a layout can grow any way from its middle.
    board: Board,
    tree: Tree,
    parents: Level,
    children: Level,
    shortlist: Shortlist,
    /// The signatures of some layouts on the shortlist. Each order of its words leads to a layout.
    shortlisted: Vec<u64>,
    /// Those of the layout on the board.
    fits: Vec<Fit>,
    /// The best legal layout of this run.
    record: Draft,
}

impl FloatingBeam {
    pub(super) fn new(model: Arc<Model>, instructions: Instructions) -> Self {
        let side = 2 * model.instance.size.longer_side();
        Self {
            instructions,
            board: Board::new(Size::clamped(side, side), &model.lexicon),
            tree: Tree::default(),
            parents: Level::default(),
            children: Level::default(),
            shortlist: Shortlist::default(),
            shortlisted: Vec::new(),
            fits: Vec::new(),
            record: model.draft(Vec::new()),
            model,
        }
    }

    /// Adds words to `kept`, of which each crosses one before it. Returns the best layout that it
    /// met, on the real board, and the steps that it took.
    pub(super) async fn run(
        &mut self,
        kept: &[Placement],
        worths: &Worths,
        width: usize,
        pace: &mut Pace,
    ) -> (Draft, u64) {
        let model = Arc::clone(&self.model);
        let mut kept = centred(kept, model.instance.size.longer_side() as u8);
        let (mut moves, mut total_work) = (self.start(), 0);
        while !moves.is_empty() {
            if let Some(word) = kept.next() {
                moves = vec![move_from_first_layout(word)];
            }
            self.shortlist.open(width);
            self.shortlisted.clear();
            self.shortlisted.resize((8 * width).next_power_of_two(), 0);
            for batch in moves.chunks(BATCH) {
                let mut work = 0;
                self.instructions.run_narrow(
                    #[inline(always)]
                    || {
                        for &chosen in batch {
                            work += self.make(&model, worths, chosen);
                        }
                    },
                );
                total_work += work as u64;
                pace.spend(crate::search::steps_in(work)).await;
            }
            self.tree.descend();
            self.parents = std::mem::take(&mut self.children);
            self.shortlist.close(&mut moves);
        }
        let mut best = self.record.clone();
        Frame::move_into_corner(&mut best.placements, model.instance.size);
        (best, total_work.div_ceil(1000))
    }

    /// Returns the first moves: each word, across the middle.
    fn start(&mut self) -> Vec<Move> {
        self.tree.clear();
        self.board.clear();
        self.record = self.model.draft(Vec::new());
        self.parents.nodes = vec![Node {
            worth: 0.0,
            standing: self.record.standing,
            frame: Frame::EMPTY,
            anchors: 0..0,
        }];
        let middle = self.model.instance.size.longer_side();
        let across_the_middle =
            |(word, len)| Placement::new(word, Cell::new(0, middle, middle - len / 2), len);
        let entries = self.model.instance.entries.iter();
        let lengths = entries.map(|entry| entry.letters.len()).enumerate();
        lengths
            .map(across_the_middle)
            .map(move_from_first_layout)
            .collect()
    }

    /// Makes a move, and shortlists those that follow it. Returns the work.
    #[inline(always)]
    fn make(&mut self, model: &Model, worths: &Worths, chosen: Move) -> usize {
        let (lexicon, placement) = (&model.lexicon, chosen.placement);
        self.tree.visit(chosen.parent, &mut self.board, lexicon);
        let parent = &self.parents.nodes[chosen.parent as usize];
        let (inherited, first) = (parent.anchors.clone(), self.children.anchors.len());
        let mut node = Node {
            worth: parent.worth + self.gain(worths, placement),
            standing: parent.standing.with(model.entry(placement.word)),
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
            if outlook.stray.is_none() && node.standing >= self.record.standing {
                self.record.standing = node.standing;
                self.record.placements.clear();
                self.record.placements.extend(self.tree.path());
                self.record.placements.push(placement);
            }
            for index in 0..self.fits.len() {
                let fit = self.fits[index];
                if outlook.stray.is_none_or(|stray| stray == fit.gap.cell) {
                    leads_on |=
                        self.try_words(model, worths, (&node, placement), outlook.worth, &fit);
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
    fn gain(&self, worths: &Worths, placement: Placement) -> f32 {
        let mut gain = worths.words[usize::from(placement.word)];
        for pos in ones(self.board.cover.crossed(placement)) {
            gain += worths.crossings[self.board.letter(placement.start.at(pos)) as usize];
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
        worths: &Worths,
        (node, last): (&Node, Placement),
        outlook: f32,
        fit: &Fit,
    ) -> bool {
        let (lexicon, mut any) = (&model.lexicon, false);
        for slot in fit.hooks.slots() {
            let placement = lexicon.pages[fit.page].hooks[slot].on(fit.gap.cell);
            let frame = node.frame.with(placement);
            let pairs = (placement.mask() & fit.gap.touching).count_ones();
            let promise = node.worth + outlook + self.gain(worths, placement) + PAIR * pairs as f32
                - worths.cell_cost * frame.area() as f32;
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

fn move_from_first_layout(placement: Placement) -> Move {
    Move {
        promise: 0.0,
        parent: 0,
        placement,
        passed: 0,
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
