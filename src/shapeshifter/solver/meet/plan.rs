//! Decides which tiles are eliminated, listed and counted through, and builds what workers share.

use super::elimination::Elimination;
use super::list::List;
use super::sieve::Sieve;
use super::table::Table;
use crate::search::Pace;
use crate::shapeshifter::solver::puzzle::Puzzle;

/// Four lists of this length hold more placements than any search will get through.
const MAX_LIST_LEN: usize = 1 << 17;
/// Shorter buckets make the table smaller, but cost more to find than to read.
const BUCKET_LEN: usize = 4;

/// All that the workers of one search share.
pub(in crate::shapeshifter::solver) struct Plan {
    /// Tiles that are solved for instead of searched.
    pub(super) eliminated: Vec<usize>,
    /// Sieve `i` is blind to the first `i` eliminated tiles.
    pub(super) sieves: Vec<Sieve>,
    /// The sieve by which the halves meet, blind to all eliminated tiles.
    pub(super) list_sieve: Sieve,
    /// The two lists whose sums are stored, and the two whose sums are looked up.
    pub(super) halves: [[List; 2]; 2],
    /// Tiles for which the lists have no room. The search is repeated for each way to place them.
    pub(super) counted: Vec<usize>,
    /// How many low digits of a key choose its bucket.
    pub(super) digits: u32,
    pub(super) table_capacity: usize,
    /// How many workers' tables fit in memory.
    pub(in crate::shapeshifter::solver) max_workers: usize,
    /// Roughly how long it takes to find a solution or to rule all out.
    pub(in crate::shapeshifter::solver) nanos: f64,
}

/// Why there is no plan.
pub(in crate::shapeshifter::solver) enum NoPlan {
    /// Elimination alone has proved that there is no solution.
    Impossible,
    /// Not even the keys fit in memory.
    TooLarge,
}

impl Plan {
    /// The plan and its workers will hold at most `memory` bytes.
    pub(in crate::shapeshifter::solver) async fn new(
        puzzle: &Puzzle,
        memory: usize,
        pace: &mut Pace,
    ) -> Result<Self, NoPlan> {
        // A third each for the sieves with the span, for the lists, and for the workers' tables.
        let part = memory / 3;
        let spare = part
            .checked_sub(2 * Sieve::bytes(puzzle))
            .ok_or(NoPlan::TooLarge)?;
        let max_list_len = (part / (4 * List::ENTRY_BYTES)).min(MAX_LIST_LEN);
        let max_table_bits = (part / Table::ITEM_BYTES).checked_ilog2();
        let max_table_capacity = 1 << max_table_bits.ok_or(NoPlan::TooLarge)?;

        let mut tiles: Vec<usize> = (0..puzzle.tiles.len()).collect();
        tiles.sort_by_key(|&tile| puzzle.tiles[tile].choices());
        let elimination = Elimination::new(puzzle, &tiles, spare, pace).await;
        if elimination.refutes(puzzle, pace).await {
            return Err(NoPlan::Impossible);
        }
        let (sieves, list_sieve) = elimination.sieves(puzzle, pace).await;
        let mut searched = tiles.split_off(elimination.count());
        searched.reverse();

        let (groups, counted) = deal(puzzle, &searched, max_list_len);
        let [stored, _] = &groups;
        let bucket_count = (stored[0].len / BUCKET_LEN).max(1);
        let digits = bucket_count.ilog(puzzle.modulus.into());
        let buckets = usize::from(puzzle.modulus).pow(digits);
        let expected_items = (stored[0].len / buckets + 1) * stored[1].len;
        let table_capacity = expected_items.next_power_of_two().min(max_table_capacity);

        let mut halves: [[List; 2]; 2] = Default::default();
        let lists = halves.iter_mut().flatten();
        for (list, group) in lists.zip(groups.as_flattened()) {
            *list = List::new(&group.tiles, &list_sieve, puzzle.modulus, digits, pace).await;
        }
        Ok(Self {
            eliminated: tiles,
            sieves,
            list_sieve,
            halves,
            counted,
            digits,
            table_capacity,
            max_workers: max_table_capacity / table_capacity,
            nanos: elimination.nanos,
        })
    }
}

/// The tiles of one list, and how many ways there are to place them.
struct Group {
    tiles: Vec<usize>,
    len: usize,
}

/// Deals `tiles`, most positions first, into two halves of two groups, as evenly as it can. Returns
/// them with the smaller first at both levels, and the tiles that are left over.
fn deal(puzzle: &Puzzle, tiles: &[usize], max_len: usize) -> ([[Group; 2]; 2], Vec<usize>) {
    let empty = |_| Group {
        tiles: Vec::new(),
        len: 1,
    };
    let mut halves = [(); 2].map(|()| [(); 2].map(empty));
    let mut left_over = Vec::new();
    for &tile in tiles {
        let choices = puzzle.tiles[tile].choices();
        let mut groups = halves.as_flattened_mut().iter_mut();
        match groups.find(|group| group.len.saturating_mul(choices) <= max_len) {
            Some(group) => {
                group.tiles.push(tile);
                group.len *= choices;
            }
            None => left_over.push(tile),
        }
        for half in &mut halves {
            half.sort_by_key(|group| group.len);
        }
        halves.sort_by_key(|[short, long]| short.len as u64 * long.len as u64);
    }
    (halves, left_over)
}
