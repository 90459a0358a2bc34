//! Every run of the floating beam against the checker.

use std::sync::Arc;

use super::cluster;
use super::frame::Frame;
use super::judge::{Beam, Floater};
use super::worths::Worths;
use crate::random::Rng;
use crate::skeleton::Size;
use crate::skeleton::heuristic::tests::random_model_of;
use crate::skeleton::placement::groups;
use crate::vector::Instructions;

#[test]
fn every_instruction_set_grows_and_regrows_the_same_legal_layouts() {
    let mut rng = Rng::new(1);
    let shapes = [(5, 4, 4), (9, 12, 7), (32, 32, 32), (32, 3, 20), (1, 9, 9)];
    for shape in shapes.repeat(8) {
        let model = random_model_of(shape, &mut rng);
        let bonuses = vec![0.0; model.instance.entries.len()];
        let (size, mut kept) = (model.instance.size, Vec::new());
        let doubled = Size::clamped(2 * size.longer_side(), 2 * size.longer_side());
        let mut beams: Vec<Beam> = Instructions::available()
            .map(|instructions| Beam::new(Arc::clone(&model), doubled, instructions))
            .collect();
        for _ in 0..3 {
            let seed = rng.next_u64();
            let mut drafts = beams.iter_mut().map(|beam| {
                let worths = Worths::draw(&model, &bonuses, &mut Rng::new(seed));
                let mut judge = Floater::start(&model, beam, &kept, worths);
                while beam.advance(&mut judge, 4).is_some() {}
                let mut best = beam.record.clone();
                Frame::move_into_corner(&mut best.placements, size);
                best
            });
            let draft = drafts.next().unwrap();
            assert!(drafts.all(|other| other.placements == draft.placements));
            let layout = model.instance.layout(draft.placements.iter().copied());
            assert_eq!(layout.unwrap().score(), draft.worth.points());

            kept = cluster(&draft.placements, &mut rng);
            assert!((1..=kept.len()).all(|count| groups(&kept[..count]).len() == 1));
        }
    }
}
