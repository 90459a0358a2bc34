//! The account of one division's pieces: which are open, which leased, and which proved.
//!
//! Only [`Ledger::proved`] decides that there is a proof. Leases merely steer the work, so a piece
//! that is searched twice, or reported late, does no harm.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

use super::protocol::{Assignment, MOST_AT_ONCE, PieceId, Proving, WorkerId};
use crate::nats::Error;

/// The pieces that a search begins as.
const FIRST_COUNT: u32 = 128;
const MOST_COUNT: u32 = 1 << 30;
/// Enough that threads finish at about the same time, and that a dead worker takes little with it.
const PIECES_PER_THREAD: usize = 32;
/// A piece that has run this long is split when a thread has nothing else to do.
const LONG_RUN: Duration = Duration::from_millis(20);
const SPLIT_WAYS: u32 = 8;
/// A piece that is split is taken back if it has run for less than one part in this many of the
/// proof so far. An older one is too costly to begin again, so it races its own parts.
const CHEAP_RESTART_DIVISOR: u32 = 8;

pub(super) struct Ledger {
    opened: Instant,
    open: VecDeque<PieceId>,
    holders: BTreeMap<WorkerId, Holder>,
    /// Two halves that are both proved are replaced by their parent.
    proved: BTreeSet<PieceId>,
}

struct Holder {
    /// The first `at_once` are running, and the rest wait so that it never needs to.
    leases: Vec<Lease>,
    at_once: usize,
    expires: Instant,
}

struct Lease {
    piece: PieceId,
    began: Option<Instant>,
    is_split: bool,
}

impl Ledger {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            opened: now,
            open: PieceId::WHOLE.split(FIRST_COUNT).collect(),
            holders: BTreeMap::new(),
            proved: BTreeSet::new(),
        }
    }

    pub(super) fn has_proof(&self) -> bool {
        self.proved.contains(&PieceId::WHOLE)
    }

    /// Enters the pieces that a worker has ended. One that was given up would be again, so it is
    /// not leased to another.
    pub(super) fn record(&mut self, worker: WorkerId, report: &Proving) -> Result<(), Error> {
        let exists = |piece: &PieceId| (FIRST_COUNT..=MOST_COUNT).contains(&piece.count());
        if !report.proved.iter().all(exists) {
            return Err(Error::protocol("a piece that does not exist"));
        }
        report.proved.iter().for_each(|&piece| self.prove(piece));
        if let Some(holder) = self.holders.get_mut(&worker) {
            let given_up = BTreeSet::from_iter(&report.given_up);
            holder.leases.retain(|l| !given_up.contains(&l.piece));
        }
        Ok(())
    }

    /// Renews a worker's leases until `expires`, and adds to them.
    pub(super) fn lease(
        &mut self,
        worker: WorkerId,
        report: &Proving,
        now: Instant,
        expires: Instant,
    ) -> Assignment {
        let at_once = usize::from(report.at_once.get().min(MOST_AT_ONCE));
        let mut leases = self.holders.remove(&worker).map_or(vec![], |h| h.leases);
        leases.retain(|lease| !is_within(&self.proved, lease.piece));
        let holder = Holder {
            leases,
            at_once,
            expires,
        };
        self.holders.insert(worker, holder);
        let live = self.holders.values().filter(|other| other.expires > now);
        let threads = live.map(|other| other.at_once).sum();
        // One that got through many pieces will soon need as many again.
        let wanted = 2 * at_once + report.proved.len();
        loop {
            let held = self.holder(worker).leases.len();
            if held >= wanted {
                break;
            }
            if let Some(piece) = self.take_open(threads) {
                self.holder(worker).leases.push(Lease {
                    piece,
                    began: None,
                    is_split: false,
                });
            } else if held >= at_once || !self.find_work(now) {
                break;
            }
        }
        let leases = &mut self.holder(worker).leases;
        for running in leases.iter_mut().take(at_once) {
            running.began.get_or_insert(now);
        }
        let pieces = leases.iter().map(|lease| lease.piece).collect();
        Assignment { pieces, threads }
    }

    /// Opens a worker's pieces to the others.
    pub(super) fn release(&mut self, worker: WorkerId) {
        let leases = self.holders.remove(&worker).map_or(vec![], |h| h.leases);
        for lease in leases.iter().rev().filter(|lease| !lease.is_split) {
            self.open.push_front(lease.piece);
        }
    }

    fn holder(&mut self, worker: WorkerId) -> &mut Holder {
        (self.holders.get_mut(&worker)).expect("a worker that asks has not expired")
    }

    fn prove(&mut self, mut piece: PieceId) {
        if is_within(&self.proved, piece) {
            return;
        }
        self.proved.insert(piece);
        while let Some(parent) = piece.parent()
            && parent.split(2).all(|half| self.proved.contains(&half))
        {
            parent
                .split(2)
                .for_each(|half| _ = self.proved.remove(&half));
            self.proved.insert(parent);
            piece = parent;
        }
    }

    /// The next open piece, or a part of it that is small enough for so many threads.
    fn take_open(&mut self, threads: usize) -> Option<PieceId> {
        loop {
            let piece = self.open.pop_front()?;
            if is_within(&self.proved, piece) {
                continue;
            }
            let wanted_count = (threads * PIECES_PER_THREAD).min(MOST_COUNT as usize);
            if piece.count() as usize >= wanted_count {
                return Some(piece);
            }
            self.open.extend(piece.split(2));
        }
    }

    /// Opens a piece for a thread that would otherwise have none, and says whether it could.
    fn find_work(&mut self, now: Instant) -> bool {
        self.release_expired(now) || self.take_back_waiting() || self.split_longest_run(now)
    }

    fn release_expired(&mut self, now: Instant) -> bool {
        let expired = self.holders.iter().find(|(_, other)| other.expires <= now);
        let expired = expired.map(|(&worker, _)| worker);
        expired.map(|worker| self.release(worker)).is_some()
    }

    fn take_back_waiting(&mut self) -> bool {
        let waiting = (self.holders.values_mut()).find_map(|other| {
            let has_spare = other.leases.len() > other.at_once;
            other.leases.pop_if(|_| has_spare)
        });
        waiting.map(|l| self.open.push_back(l.piece)).is_some()
    }

    fn split_longest_run(&mut self, now: Instant) -> bool {
        let leases = (self.holders.iter()).flat_map(|(&worker, holder)| {
            let numbered = holder.leases.iter().enumerate();
            numbered.map(move |(number, lease)| (worker, number, lease))
        });
        let longest = leases
            .filter(|(.., lease)| !lease.is_split && lease.piece.count() <= MOST_COUNT / SPLIT_WAYS)
            .filter_map(|(worker, number, lease)| Some((now - lease.began?, worker, number)))
            .max();
        let Some((run, worker, number)) = longest.filter(|&(run, ..)| run >= LONG_RUN) else {
            return false;
        };
        let is_cheap_to_restart = run < (now - self.opened) / CHEAP_RESTART_DIVISOR;
        let leases = &mut self.holder(worker).leases;
        let piece = leases[number].piece;
        leases[number].is_split = true;
        if is_cheap_to_restart {
            leases.remove(number);
        }
        self.open.extend(piece.split(SPLIT_WAYS));
        true
    }
}

/// Whether `piece` is one of `pieces`, or a part of one.
fn is_within(pieces: &BTreeSet<PieceId>, piece: PieceId) -> bool {
    std::iter::successors(Some(piece), |piece| piece.parent()).any(|whole| pieces.contains(&whole))
}
