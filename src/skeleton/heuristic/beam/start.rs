//! How a run of the beam begins.

use std::cmp::Reverse;
use std::sync::Arc;

use super::shortlist::{Move, Shortlist};
use super::tree::Tree;
use super::{Beam, Level, Merit, Node, Record, Style};
use crate::random::Rng;
use crate::skeleton::heuristic::anchor::Anchor;
use crate::skeleton::heuristic::board::Board;
use crate::skeleton::heuristic::islands::Islands;
use crate::skeleton::heuristic::model::{Model, Standing};
use crate::skeleton::heuristic::space::Space;
use crate::skeleton::placement::{Cell, Placement};
use crate::vector::Instructions;

/// Little is known about a first word, so chance has this many corners' say in choosing it.
const FIRST_WORD_LUCK: f32 = 3.55;

impl Beam {
    /// A beam with no run under way.
    pub(in crate::skeleton::heuristic) fn new(
        model: Arc<Model>,
        instructions: Instructions,
    ) -> Self {
        let size = model.instance.size;

        Self {
            instructions,
            style: Style::default(),
            board: Board::new(size, &model.lexicon),
            space: Space::new(size),
            islands: Islands::new(),
            merits: Vec::new(),
            weights: model.prices.weights.clone(),
            earliness: 0.0,
            free: 0.0,
            tree: Tree::default(),
            parents: Level::default(),
            children: Level::default(),
            moves: Vec::new(),
            moves_made: 0,
            shortlist: Shortlist::default(),
            fronts: Vec::new(),
            record: Record {
                standing: nothing(&model),
                adrift: u64::MAX,
                added: Vec::new(),
            },
            goal: 0,
            shelves_seen: 0,
            batch_steps: 0,
            layouts_tried: 0,
            model,
        }
    }

    /// Begins a run that adds words to `kept`, which must include the pins. `biases` has a bonus
    /// for each word, in corners.
    pub(in crate::skeleton::heuristic) fn start(
        &mut self,
        kept: &[Placement],
        style: Style,
        biases: &[f32],
        width: usize,
        rng: &mut Rng,
    ) {
        let model = Arc::clone(&self.model);
        self.style = style;
        self.merits.clear();
        self.merits.extend(
            model
                .prices
                .words
                .iter()
                .zip(biases)
                .map(|(price, bias)| Merit {
                    value: price.value + bias,
                    early: price.early,
                }),
        );
        self.free = self.free_corners(kept);
        let board = &self.board;
        let is_anchor = |cell| Anchor::survey(board, &model.lexicon, cell, style.touches).is_some();
        self.islands.chart(&model, kept, |&cell| {
            board.is_stray(cell) || style.focus.contains(cell) && is_anchor(cell)
        });
        self.record = Record {
            standing: nothing(&model),
            adrift: u64::MAX,
            added: Vec::new(),
        };
        let origin = style.sweep.origin;
        let at_origin = self.islands.at(origin) | self.islands.at(origin.turned());
        self.goal = if style.is_linking { at_origin } else { 0 };
        self.begin_level(width);

        let mut root = Node {
            standing: nothing(&model),
            value: 0.0,
            early: 0.0,
            adrift: self.islands.set(),
            anchors: 0..0,
        };
        if kept.is_empty() {
            self.try_first_words(&model, rng);
        } else {
            self.set_out_from_largest_island(&model, &mut root);
        }
        self.children.nodes.push(root);
        self.begin_level(width);
    }

    pub(super) fn lay_out(&mut self, placements: &[Placement]) {
        self.tree.clear();
        self.shortlist.open(1);
        self.moves.clear();
        self.moves_made = 0;
        self.board.clear();
        for &placement in placements {
            self.board.toggle(&self.model.lexicon, placement);
        }
    }

    fn set_out_from_largest_island(&mut self, model: &Model, root: &mut Node) {
        let mut gathering = self.begin_gathering();
        self.join(model, 1, root, &mut gathering);
        if let (false, Some(verdict)) = (gathering.is_doomed, self.appraise(root, &gathering)) {
            if verdict.stray.is_none() {
                (self.record.standing, self.record.adrift) = (root.standing, root.adrift);
            }
            self.expand(model, root, verdict);
        }
    }

    /// Shortlists each word in each direction, over or next to the origin of the sweep.
    fn try_first_words(&mut self, model: &Model, rng: &mut Rng) {
        let (size, origin) = (model.instance.size, self.style.sweep.origin);
        let directions = [
            (origin, size.rows(), size.cols()),
            (origin.turned(), size.cols(), size.rows()),
        ];
        for (word, merit) in (0..).zip(&self.merits) {
            let len = model.entry(word).letters.len();
            for (origin, lines, positions) in directions {
                let Some(last_start) = positions.checked_sub(len) else {
                    continue;
                };
                let line = (usize::from(origin.line) + rng.below(3))
                    .saturating_sub(1)
                    .min(lines - 1) as u8;
                let pos = usize::from(origin.pos)
                    .saturating_sub(rng.below(len))
                    .min(last_start) as u8;
                let placement = Placement {
                    word,
                    start: Cell {
                        line,
                        pos,
                        ..origin
                    },
                    len: len as u8,
                };
                let promise = merit.value + self.earliness * merit.early - 2.0 * len as f32
                    + FIRST_WORD_LUCK * rng.unit();
                self.shortlist.push(Move {
                    promise,
                    parent: 0,
                    placement,
                    passed: 0,
                });
            }
        }
    }
}

/// The standing of the empty layout.
fn nothing(model: &Model) -> Standing {
    Standing {
        missing: Reverse(model.required),
        points: 0,
    }
}
