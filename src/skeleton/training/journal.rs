//! A record of all that a run on an empty board saw, for fitting the network.

use std::ops::Range;

use crate::skeleton::heuristic::beam::{Judge, Move};
use crate::skeleton::heuristic::front::anchor::{Anchor, Survey};
use crate::skeleton::heuristic::front::expand::{Room, opening_terms};
use crate::skeleton::heuristic::front::judge::Verdict;
use crate::skeleton::heuristic::front::network::{
    Context, GLANCE_TERMS, Inputs, OPENING_TERMS, dot,
};
use crate::skeleton::heuristic::front::{Beam, Front, Notes};
use crate::skeleton::heuristic::hooks::Hook;
use crate::skeleton::heuristic::model::Model;

/// The features of an anchor, each the number of a row of weights.
pub(super) type Features = [u8; 15];

/// A judge that does as its [`Front`] does, and takes notes.
pub(super) struct Journal {
    pub(super) front: Front,
    pub(super) levels: Vec<Level>,
}

#[derive(Default)]
pub(super) struct Level {
    pub(super) context: Context,
    pub(super) trials: Vec<Trial>,
    pub(super) anchors: Vec<Features>,
    /// For each layout that went on, its trial and its verdict.
    nodes: Vec<(usize, Verdict)>,
}

/// A move that was made.
pub(super) struct Trial {
    /// A trial of the level before, unless this is a first word.
    pub(super) parent: Option<usize>,
    pub(super) estimate: f32,
    /// The part of the estimate that came from these terms.
    pub(super) glance: f32,
    pub(super) terms: [f32; GLANCE_TERMS],
    pub(super) judged: Option<Judged>,
}

pub(super) struct Judged {
    pub(super) promise: f32,
    /// The part of the promise that came from the network.
    pub(super) correction: f32,
    pub(super) inputs: Inputs,
    pub(super) anchors: Range<usize>,
    /// `None` if the layout has strays.
    pub(super) points: Option<u64>,
}

impl Judge for Journal {
    type Notes = Notes;
    type Anchor = Anchor;

    fn begin_level(&mut self, beam: &Beam) {
        self.front.begin_level(beam);
        self.levels.push(Level {
            context: self.front.stage.context,
            ..Level::default()
        });
    }

    #[inline(always)]
    fn take(&mut self, model: &Model, beam: &mut Beam, chosen: Move, notes: &mut Notes) -> bool {
        let front = &mut self.front;
        let (level, earlier) = self.levels.split_last_mut().expect("a level has begun");
        let parent = earlier.last().map(|before| {
            let (trial, verdict) = &before.nodes[chosen.parent as usize];
            let judged = before.trials[*trial].judged.as_ref().expect("it went on");
            (*trial, verdict, &before.anchors[judged.anchors.clone()])
        });
        let terms = parent.map_or([0.0; _], |(_, verdict, _)| {
            glance_terms(front, model, beam, chosen, verdict)
        });
        let (evaluator, (opening, moving)) =
            (&front.stage.evaluator, terms.split_at(OPENING_TERMS));
        let mut trial = Trial {
            parent: parent.map(|(trial, ..)| trial),
            estimate: chosen.promise,
            glance: dot(
                &evaluator.opening,
                opening.try_into().expect("it is so long"),
            ) + dot(&evaluator.moving, moving.try_into().expect("it is so long")),
            terms,
            judged: None,
        };
        let mut goes_on = false;
        if let Some(verdict) = front.judge(model, beam, chosen, notes) {
            let (first, inherited) = (level.anchors.len(), parent.map_or(&[][..], |(.., all)| all));
            let old = || beam.old_anchors[beam.anchors_before(chosen)].iter();
            for anchor in &beam.anchors[verdict.first..] {
                let kept = old().zip(inherited).find(|(old, _)| {
                    old.cell == anchor.cell && !old.is_disturbed_by(chosen.placement)
                });
                level.anchors.push(match kept {
                    Some((_, &features)) => features,
                    None => features(front, model, beam, anchor),
                });
            }
            trial.judged = Some(Judged {
                promise: verdict.promise(),
                correction: verdict.correction,
                inputs: verdict.inputs,
                anchors: first..level.anchors.len(),
                points: (!verdict.has_strays).then_some(notes.worth.points()),
            });
            goes_on =
                front.admits(beam, chosen, &verdict) && front.expand(model, beam, notes, &verdict);
            if goes_on {
                level.nodes.push((level.trials.len(), verdict));
            }
        }
        level.trials.push(trial);
        goes_on
    }
}

#[inline(always)]
fn features(front: &Front, model: &Model, beam: &Beam, anchor: &Anchor) -> Features {
    let (board, touches) = (&beam.board, front.style.touches);
    let survey = Survey::of(board, &model.lexicon, anchor.cell, touches, &mut 0);
    let (mut features, mut count) = ([0; _], 0);
    let note = |feature| {
        features[count] = feature as u8;
        count += 1;
    };
    survey
        .expect("a word fits on an anchor")
        .describe(board, &front.space, note);
    features
}

/// What was seen of `chosen` from its parent, on which that was the `verdict`.
#[inline(always)]
fn glance_terms(
    front: &Front,
    model: &Model,
    beam: &mut Beam,
    chosen: Move,
    verdict: &Verdict,
) -> [f32; GLANCE_TERMS] {
    let (placement, anchors) = (chosen.placement, beam.anchors_before(chosen));
    let (passed, rest) = beam.old_anchors[anchors].split_at(chosen.passed.into());
    let is_used = |anchor: &&Anchor| anchor.is_stray || !verdict.has_strays;
    let anchor = rest.iter().find(is_used).expect("a move has an anchor");
    beam.board.toggle(&model.lexicon, placement);
    let gap = beam.board.gap(anchor.cell, front.style.touches);
    let room = Room::around(&gap.expect("the word fits"), &beam.board, &front.space);
    beam.board.toggle(&model.lexicon, placement);

    let before = usize::from(anchor.cell.pos - placement.start.pos);
    let taken = room.taken_by(&Hook::new(placement.word, before, placement.len.into()));
    let mut terms = (opening_terms(verdict, passed, anchor).into_iter())
        .chain(taken.map(|count| count as f32))
        .chain(front.merits[usize::from(placement.word)].terms);
    std::array::from_fn(|_| terms.next().expect("there are so many terms"))
}
