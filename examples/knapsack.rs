//! The pool on a problem that is not ours: pack the most value into a knapsack.
//!
//! Random greedy packings give good answers at once, while an exact search, at a lower priority,
//! prunes with whatever they have found and ends the run with a proof.
//!
//!     cargo run --release --example knapsack

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use klique::search::{self, Budget, CurrentSlice, Outcome, Pace, Slice, Solution, Step, paced};

const CAPACITY: u64 = 10_000;

#[derive(Clone, Copy)]
struct Item {
    weight: u64,
    value: u64,
}

#[derive(Clone, Default)]
struct Packing {
    items: Vec<usize>,
    weight: u64,
    value: u64,
}

impl Packing {
    fn with(&self, index: usize, item: Item) -> Option<Self> {
        (self.weight + item.weight <= CAPACITY).then(|| Self {
            items: [&self.items[..], &[index]].concat(),
            weight: self.weight + item.weight,
            value: self.value + item.value,
        })
    }
}

// The pool needs to know only how solutions compare.
impl Solution for Packing {
    type Score = u64;

    fn score(&self) -> u64 {
        self.value
    }
}

/// Packs the densest items first, passing over a few at random, again and again.
async fn greedy(items: Arc<[Item]>, mut pace: Pace, slice: CurrentSlice<Packing>) -> Step {
    let mut rng = fastrand::Rng::with_seed(slice.with(|slice| slice.seed()));
    loop {
        let chosen = items.iter().enumerate().filter(|_| rng.u8(..4) > 0);
        slice.offer(chosen.fold(Packing::default(), |packing, (index, &item)| {
            packing.with(index, item).unwrap_or(packing)
        }));
        // The pool may end the slice at this point, and come back to it later.
        pace.spend(0.02 * items.len() as f64).await;
    }
}

/// Branch and bound.
async fn exact(items: Arc<[Item]>, mut pace: Pace, slice: CurrentSlice<Packing>) -> Step {
    // Packings still to extend, each with the next item to decide on.
    let mut stack = vec![(Packing::default(), 0)];
    while let Some((packing, next)) = stack.pop() {
        pace.spend(0.1).await;
        let Some(&item) = items.get(next) else {
            slice.offer(packing);
            continue;
        };
        // No later item is denser than this one.
        let at_most = packing.value + (CAPACITY - packing.weight) * item.value / item.weight;
        if slice.best_score() < Some(at_most) {
            let fuller = packing.with(next, item);
            stack.push((packing, next + 1));
            stack.extend(fuller.map(|fuller| (fuller, next + 1)));
        }
    }
    Step::Proved
}

#[tokio::main]
async fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut items: Vec<_> = (0..60)
        .map(|_| Item {
            weight: rng.u64(100..1000),
            value: rng.u64(100..1000),
        })
        .collect();
    items.sort_by(|a, b| (b.value * a.weight).cmp(&(a.value * b.weight)));
    let items: Arc<[Item]> = items.into();

    // The root only starts the others. One level lower means half the share of the time.
    let root = move |slice: &mut Slice<'_, Packing>| {
        slice.spawn(paced("greedy", |pace, slice| {
            greedy(items.clone(), pace, slice)
        }));
        slice.spawn_lower(
            1,
            paced("exact", |pace, slice| exact(items.clone(), pace, slice)),
        );
        Step::Done
    };

    let mut packings = search::start(Budget::time(Duration::from_secs(2)), root);
    while let Some(packing) = packings.next().await {
        println!("value {} from {} items", packing.value, packing.items.len());
    }
    match packings.finish().await.into_outcome() {
        Outcome::Optimal(best) => println!("{} is proved best: {:?}", best.value, best.items),
        Outcome::BestSoFar(best) => println!("{} is the best found in the time", best.value),
        Outcome::Impossible | Outcome::NothingYet => println!("no packing was found"),
    }
}
