//! How a run of the beam begins.

use std::sync::Arc;

use super::shortlist::{Cutoff, Move, Shortlist};
use super::stage::Stage;
use super::tree::Tree;
use super::{Beam, Level, Merit, Node, Record, Style};
use crate::random::Rng;
use crate::skeleton::Size;
use crate::skeleton::heuristic::anchor::Survey;
use crate::skeleton::heuristic::board::Board;
use crate::skeleton::heuristic::islands::Islands;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::space::Space;
use crate::skeleton::placement::{Cell, Placement};
use crate::vector::Instructions;

/// Little is known about a first word, so chance has this many corners' say in choosing it.
const FIRST_WORD_LUCK: f32 = 3.55;
/// A first word comes within so many cells of the sweep's origin.
const NEAR_ORIGIN: usize = 2;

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
            stage: Stage::new(&model),
            free: 0.0,
            unused: 0,
            tree: Tree::default(),
            parents: Level::default(),
            children: Level::default(),
            moves: Vec::new(),
            moves_made: 0,
            cutoff: Cutoff::new(f32::MIN),
            shortlist: Shortlist::default(),
            fronts: Vec::new(),
            record: Record {
                standing: model.empty_standing(),
                adrift: u64::MAX,
                added: Vec::new(),
            },
            goal: 0,
            shelves_seen: 0,
            batch_steps: 0,
            layouts_tried: 0,
            #[cfg(test)]
            journal: None,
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
                .zip(&model.instance.entries)
                .map(|((price, bias), entry)| Merit {
                    value: price.value + bias,
                    early: price.early,
                    anchors: price.ease * entry.letters.len() as f32,
                }),
        );
        self.free = self.free_corners(kept);
        self.unused = self.merits.len() - kept.len();
        let (board, space) = (&self.board, &self.space);
        let is_anchor =
            |cell| Survey::of(board, space, &model.lexicon, cell, style.touches).is_some();
        self.islands.chart(&model, kept, |&cell| {
            board.is_stray(cell) || style.focus.contains(cell) && is_anchor(cell)
        });
        self.record = Record {
            standing: model.empty_standing(),
            adrift: u64::MAX,
            added: Vec::new(),
        };
        let origin = style.sweep.origin;
        let at_origin = self.islands.at(origin) | self.islands.at(origin.turned());
        self.goal = if style.is_linking { at_origin } else { 0 };
        self.begin_level(width);

        let mut root = Node {
            standing: model.empty_standing(),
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
            self.expand(model, root, &verdict);
        }
    }

    /// Shortlists each word at each place near the origin of the sweep.
    fn try_first_words(&mut self, model: &Model, rng: &mut Rng) {
        let (size, origin) = (model.instance.size, self.style.sweep.origin);
        let mut starts_by_length = vec![None; size.longer_side() + 1];
        for (word, merit) in self.merits.iter().enumerate() {
            let len = model.entry(word as u16).letters.len();
            let promise = merit.value + self.stage.earliness * merit.early - 2.0 * len as f32;
            if promise + FIRST_WORD_LUCK <= self.shortlist.bar {
                continue;
            }
            let starts =
                starts_by_length[len].get_or_insert_with(|| starts_near(origin, len, size));
            for &(start, away) in starts.iter() {
                let promise = promise - 2.0 * away as f32 + FIRST_WORD_LUCK * rng.unit();
                if promise > self.shortlist.bar {
                    self.shortlist.push(Move {
                        promise,
                        parent: 0,
                        placement: Placement::new(word, start, len),
                        passed: 0,
                    });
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
