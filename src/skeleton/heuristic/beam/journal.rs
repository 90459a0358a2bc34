//! A record of all that a run on an empty board saw, for fitting the network.

use std::ops::Range;

use super::expand::{move_terms, opening_terms};
use super::judge::Verdict;
use super::shortlist::Move;
use super::{Beam, Node};
use crate::skeleton::heuristic::network::{
    Context, Features, GLANCE_TERMS, Inputs, OPENING_TERMS, dot,
};

#[derive(Default)]
pub(in crate::skeleton::heuristic) struct Journal {
    pub(in crate::skeleton::heuristic) levels: Vec<Level>,
}

#[derive(Default)]
pub(in crate::skeleton::heuristic) struct Level {
    pub(in crate::skeleton::heuristic) context: Context,
    pub(in crate::skeleton::heuristic) trials: Vec<Trial>,
    pub(in crate::skeleton::heuristic) anchors: Vec<Features>,
    /// For each layout that went on, its trial and its verdict.
    nodes: Vec<(usize, Verdict)>,
}

/// A move that was made.
pub(in crate::skeleton::heuristic) struct Trial {
    /// A trial of the level before, unless this is a first word.
    pub(in crate::skeleton::heuristic) parent: Option<usize>,
    pub(in crate::skeleton::heuristic) estimate: f32,
    /// The part of the estimate that came from these terms.
    pub(in crate::skeleton::heuristic) glance: f32,
    pub(in crate::skeleton::heuristic) terms: [f32; GLANCE_TERMS],
    pub(in crate::skeleton::heuristic) judged: Option<Judged>,
}

pub(in crate::skeleton::heuristic) struct Judged {
    pub(in crate::skeleton::heuristic) promise: f32,
    /// The part of the promise that came from the network.
    pub(in crate::skeleton::heuristic) correction: f32,
    pub(in crate::skeleton::heuristic) inputs: Inputs,
    pub(in crate::skeleton::heuristic) anchors: Range<usize>,
    /// `None` if the layout has strays.
    pub(in crate::skeleton::heuristic) points: Option<u64>,
}

impl Journal {
    pub(super) fn begin_level(&mut self, context: Context) {
        self.levels.push(Level {
            context,
            ..Level::default()
        });
    }
}

impl Beam {
    /// While the board holds the parent of `chosen`.
    pub(super) fn note_move(&mut self, chosen: Move) {
        let Some([.., before, level]) =
            self.journal.as_mut().map(|journal| &mut journal.levels[..])
        else {
            return;
        };
        let parent = before.nodes.get(chosen.parent as usize);
        let mut trial = Trial {
            parent: parent.map(|&(trial, _)| trial),
            estimate: chosen.promise,
            glance: 0.0,
            terms: [0.0; _],
            judged: None,
        };
        if let Some((_, verdict)) = parent {
            let range = &self.parents.nodes[chosen.parent as usize].anchors;
            let anchors = &self.parents.anchors[range.start as usize..range.end as usize];
            let (passed, rest) = anchors.split_at(chosen.passed.into());
            let is_used = |cell| verdict.stray.is_none_or(|stray| stray == cell);
            let anchor = *rest.iter().find(|anchor| is_used(anchor.cell)).unwrap();
            let gap = self.board.gap(anchor.cell, self.style.touches).unwrap();
            let free = self.space.free_around(&self.board, anchor.cell);
            let merit = self.merits[usize::from(chosen.placement.word)];
            let opening = opening_terms(verdict, passed, anchor);
            let moving = move_terms(chosen.placement, merit, &gap, &free);
            let evaluator = &self.stage.evaluator;
            trial.glance = dot(&evaluator.opening, &opening) + dot(&evaluator.moving, &moving);
            trial.terms[..OPENING_TERMS].copy_from_slice(&opening);
            trial.terms[OPENING_TERMS..].copy_from_slice(&moving);
        }
        level.trials.push(trial);
    }

    pub(super) fn note_verdict(&mut self, judged: Option<&(Node, Verdict)>) {
        let level = self
            .journal
            .as_mut()
            .and_then(|journal| journal.levels.last_mut());
        let (Some(level), Some((node, verdict))) = (level, judged) else {
            return;
        };
        let (first, trial) = (level.anchors.len(), level.trials.len() - 1);
        let anchors = &self.children.anchors[node.anchors.start as usize..];
        level
            .anchors
            .extend(anchors.iter().map(|anchor| anchor.features));
        level.trials[trial].judged = Some(Judged {
            promise: verdict.promise(),
            correction: verdict.correction,
            inputs: verdict.inputs,
            anchors: first..level.anchors.len(),
            points: verdict.stray.is_none().then_some(node.standing.points),
        });
        // The one before may not have gone on.
        level.nodes.truncate(self.children.nodes.len());
        level.nodes.push((trial, *verdict));
    }
}
