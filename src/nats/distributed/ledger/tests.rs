//! The ledger, against workers that are only counters of work.

use std::num::NonZero;

use super::*;
use crate::nats::distributed::protocol::Division;
use crate::random::Rng;
use crate::search::Piece;

const TICK: Duration = Duration::from_millis(2);
const DIVISION: Division = Division {
    code: 0,
    fingerprint: 0,
};

fn report(proved: Vec<PieceId>) -> Proving {
    Proving {
        division: DIVISION,
        at_once: NonZero::<u16>::MIN,
        proved,
        given_up: Vec::new(),
    }
}

/// How many ticks one-thread workers take over branches that cost so many ticks each.
fn ticks_to_prove(costs: &[f64], workers: usize) -> f64 {
    let cost = |id: PieceId| -> f64 {
        let branches = id.piece().branches(costs.len() as u64);
        branches.map(|branch| costs[branch as usize]).sum()
    };
    let (mut now, mut ticks) = (Instant::now(), 0.0);
    let mut ledger = Ledger::new(now);
    let mut states = vec![(Vec::new(), None::<(PieceId, f64)>); workers];
    let mut searched = vec![false; costs.len()];
    while !ledger.has_proof() {
        for (worker, (proved, running)) in states.iter_mut().enumerate() {
            let report = report(std::mem::take(proved));
            ledger.record(worker, &report).unwrap();
            let mut time = 1.0;
            for id in ledger.lease(worker, &report, now, now + 9 * TICK).pieces {
                let begun = running.take().filter(|&(begun, _)| begun == id);
                time -= begun.map_or_else(|| cost(id), |(_, left)| left);
                if time < 0.0 {
                    *running = Some((id, -time));
                    break;
                }
                proved.push(id);
                let branches = id.piece().branches(costs.len() as u64);
                branches.for_each(|branch| searched[branch as usize] = true);
            }
        }
        (now, ticks) = (now + TICK, ticks + 1.0);
    }
    assert!(searched.iter().all(|&is_searched| is_searched));
    ticks
}

#[test]
fn ids_name_the_pieces_that_splitting_gives() {
    for ways in [1, 2, 8, 128] {
        let ids = PieceId::WHOLE.split(4).flat_map(|id| id.split(ways));
        let pieces = Piece::all(4).flat_map(|piece| piece.split(ways as usize));
        assert!(ids.map(PieceId::piece).eq(pieces));
    }
    for id in PieceId::WHOLE.split(16) {
        assert!(id.split(2).all(|half| half.parent() == Some(id)));
    }
    assert_eq!(PieceId::WHOLE.parent(), None);
}

#[test]
fn there_is_a_proof_exactly_when_every_branch_is_covered() {
    const BRANCHES: u64 = 1024;
    let mut chance = Rng::new(1);
    for _ in 0..5 {
        let mut ledger = Ledger::new(Instant::now());
        let mut uncovered = BTreeSet::from_iter(0..BRANCHES);
        while !uncovered.is_empty() {
            assert!(!ledger.has_proof());
            let count = FIRST_COUNT << chance.below(4);
            let id = PieceId::WHOLE
                .split(count)
                .nth(chance.below(count as usize));
            ledger.record(0, &report(Vec::from_iter(id))).unwrap();
            let branches = id.unwrap().piece().branches(BRANCHES);
            branches.for_each(|branch| _ = uncovered.remove(&branch));
        }
        assert!(ledger.has_proof());
    }
}

#[test]
fn far_more_than_128_workers_share_the_work() {
    let (workers, costs) = (256, vec![0.25; 65_536]);
    let ideal = costs.iter().sum::<f64>() / workers as f64;
    // The first to come take large pieces, before the others are known.
    assert!(ticks_to_prove(&costs, workers) < 1.3 * ideal);
}

#[test]
fn a_piece_that_holds_half_of_the_work_is_shared() {
    for (heavy, workers) in [(0, 2), (127, 2), (0, 8), (127, 8)] {
        let cost = |branch| if branch % 128 == heavy { 12.7 } else { 0.1 };
        let costs: Vec<f64> = (0..32_768).map(cost).collect();
        let ideal = costs.iter().sum::<f64>() / workers as f64;
        let ratio = ticks_to_prove(&costs, workers) / ideal;
        assert!(ratio < 1.3, "piece {heavy}, {workers} workers: {ratio}");
    }
}

#[test]
fn a_branch_that_cannot_be_divided_still_ends() {
    let mut costs = vec![1.0; 4096];
    costs[4095] = 2000.0;
    assert!(ticks_to_prove(&costs, 2) < 1.1 * (2048.0 + 2000.0));
}
