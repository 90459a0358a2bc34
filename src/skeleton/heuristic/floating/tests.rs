//! Every run of the floating beam against the checker.

use std::sync::Arc;

use super::beam::FloatingBeam;
use super::cluster;
use super::worths::Worths;
use crate::random::Rng;
use crate::search::Pace;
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
        let mut beams: Vec<FloatingBeam> = Instructions::available()
            .map(|instructions| FloatingBeam::new(Arc::clone(&model), instructions))
            .collect();
        let mut kept = Vec::new();
        for _ in 0..3 {
            let worths = Worths::draw(&model, &bonuses, &mut rng);
            let mut drafts = beams
                .iter_mut()
                .map(|beam| Pace::run(async |pace| beam.run(&kept, &worths, 4, pace).await.0).0);
            let draft = drafts.next().unwrap();
            assert!(drafts.all(|other| other.placements == draft.placements));
            let layout = model.instance.layout(draft.placements.iter().copied());
            assert_eq!(layout.unwrap().score(), draft.standing.points);

            kept = cluster(&draft.placements, &mut rng);
            assert!((1..=kept.len()).all(|count| groups(&kept[..count]).len() == 1));
        }
    }
}
