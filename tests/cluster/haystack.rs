//! A problem that only the pieces can solve, so that a lost piece gives a wrong answer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use klique::nats::Portable;
use klique::search::{Divisible, Piece, PieceSource, Prover, Slice, Solution, Step, Task};
use serde::{Deserialize, Serialize};

/// The pieces that a search begins as.
pub const PIECES: usize = 128;

/// What the pool has done for each haystack, by its name. All machines share this process.
static LOG: Mutex<BTreeMap<String, Log>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Default)]
pub struct Log {
    pub pieces_begun: Vec<Piece>,
    pub island_seeds: Vec<u64>,
    /// The best straw that each island has heard of, by its seed.
    pub heard: BTreeMap<u64, u64>,
    pub islands_ended: usize,
}

impl Log {
    /// Those of the first [`PIECES`] of which at least a part was begun.
    pub fn reached(&self) -> BTreeSet<usize> {
        let pieces = self.pieces_begun.iter();
        pieces.map(|piece| piece.index() % PIECES).collect()
    }
}

/// Find the longest straw. Islands know only the first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Haystack {
    pub name: String,
    pub straws: Vec<u64>,
    /// For each of the first [`PIECES`].
    pub piece_time: Duration,
    /// How long the last of those, and a part of it, takes on top of that.
    pub last_piece_time: Duration,
    /// Makes the islands claim a straw that is not there.
    pub islands_lie: bool,
    /// Makes every task end at once, with no proof.
    pub gives_up: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Straw(pub u64);

impl Solution for Straw {
    type Score = u64;

    fn score(&self) -> u64 {
        self.0
    }
}

impl Haystack {
    /// Straws 1 to `longest`, shuffled but for the first.
    pub fn new(name: &str, longest: u64, piece_millis: u64) -> Self {
        let mut straws: Vec<u64> = (1..=longest).collect();
        fastrand::Rng::with_seed(longest).shuffle(straws.get_mut(1..).unwrap_or_default());
        Self {
            name: name.to_owned(),
            straws,
            piece_time: Duration::from_millis(piece_millis),
            ..Self::default()
        }
    }

    pub fn log(&self) -> Log {
        note(&self.name, |log| log.clone())
    }
}

fn note<T>(name: &str, entry: impl FnOnce(&mut Log) -> T) -> T {
    entry(LOG.lock().unwrap().entry(name.to_owned()).or_default())
}

/// Passes a slice without using a core.
fn idle(slice: &mut Slice<'_, Straw>) -> Step {
    std::thread::sleep(Duration::from_millis(1));
    slice.spend(1000);
    Step::Again
}

struct Island {
    name: String,
    find: Option<u64>,
}

impl Task<Straw> for Island {
    fn run(&mut self, slice: &mut Slice<'_, Straw>) -> Step {
        if let Some(straw) = self.find.take() {
            slice.offer(Straw(straw));
            note(&self.name, |log| log.island_seeds.push(slice.seed()));
        }
        note(&self.name, |log| {
            log.heard
                .insert(slice.seed(), slice.best_score().unwrap_or(0))
        });
        idle(slice)
    }
}

impl Drop for Island {
    fn drop(&mut self) {
        note(&self.name, |log| log.islands_ended += 1);
    }
}

impl Divisible for Haystack {
    type Solution = Straw;

    fn accepts(&self, straw: &Straw) -> bool {
        self.straws.contains(&straw.0)
    }

    fn worker(&self, pieces: Arc<dyn PieceSource<Straw>>) -> Box<dyn Task<Straw>> {
        pieces.start(Box::new(self.clone()));
        if self.gives_up {
            return Box::new(|_: &mut Slice<'_, Straw>| Step::Done);
        }
        let find = if self.islands_lie {
            Some(u64::MAX)
        } else {
            self.straws.first().copied()
        };
        Box::new(Island {
            name: self.name.clone(),
            find,
        })
    }
}

impl Prover<Straw> for Haystack {
    fn fingerprint(&self) -> u64 {
        0
    }

    fn most_at_once(&self) -> usize {
        1
    }

    fn piece(&self, piece: Piece) -> Box<dyn Task<Straw>> {
        if self.gives_up {
            return Box::new(|_: &mut Slice<'_, Straw>| Step::Done);
        }
        note(&self.name, |log| log.pieces_begun.push(piece));
        let longest = self
            .straws
            .iter()
            .skip(piece.index())
            .step_by(piece.count())
            .max()
            .copied();
        let end = Instant::now()
            + self.piece_time * u32::from(piece.index() < PIECES)
            + self.last_piece_time * u32::from(piece.index() == PIECES - 1);
        Box::new(move |slice: &mut Slice<'_, Straw>| {
            if Instant::now() < end {
                return idle(slice);
            }
            longest.map(|straw| slice.offer(Straw(straw)));
            Step::Proved
        })
    }
}

impl Portable for Haystack {
    const KIND: &'static str = "haystack 1";
}
