//! Several waiters for one thing, in the order in which they first came.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::task::Waker;

/// A waiter's place in the line.
pub(crate) type Ticket = NonZeroU64;

/// Methods return wakers rather than waking or dropping them, for the caller holds a lock.
#[derive(Default)]
pub(crate) struct Waiters(Option<Box<Line>>);

#[derive(Default)]
struct Line {
    /// By ticket. One who leaves from the middle leaves a gap, so that nobody else has to move.
    places: VecDeque<(Ticket, Option<Waker>)>,
    gaps: usize,
    issued: u64,
}

impl Waiters {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0
            .as_ref()
            .is_none_or(|line| line.places.len() == line.gaps)
    }

    /// Joins the line, or keeps the place that `ticket` still has. Returns the waker replaced.
    pub fn wait(&mut self, ticket: &mut Option<Ticket>, waker: Waker) -> Option<Waker> {
        if let Some(place) = self.find(*ticket) {
            return place.replace(waker);
        }
        let line = self.0.get_or_insert_default();
        let fresh = Ticket::MIN.saturating_add(line.issued);
        line.issued += 1;
        line.places.push_back((*ticket.insert(fresh), Some(waker)));
        None
    }

    /// Whether `ticket` is still in the line.
    pub fn has(&mut self, ticket: Ticket) -> bool {
        self.find(Some(ticket)).is_some()
    }

    pub fn leave(&mut self, ticket: Option<Ticket>) -> Option<Waker> {
        let waker = self.find(ticket)?.take();
        let line = self.0.as_mut()?;
        line.gaps += 1;
        if line.gaps > line.places.len() / 2 {
            line.places.retain(|(_, waker)| waker.is_some());
            line.gaps = 0;
        }
        waker
    }

    pub fn pop_first(&mut self) -> Option<Waker> {
        let line = self.0.as_mut()?;
        loop {
            match line.places.pop_front()? {
                (_, Some(waker)) => return Some(waker),
                (_, None) => line.gaps -= 1,
            }
        }
    }

    /// Everyone's waker, while they keep their places.
    pub fn clone_all(&self) -> Vec<Waker> {
        let places = self.0.iter().flat_map(|line| &line.places);
        places.filter_map(|(_, waker)| waker.clone()).collect()
    }

    pub fn take_all(&mut self) -> Vec<Waker> {
        std::iter::from_fn(|| self.pop_first()).collect()
    }

    fn find(&mut self, ticket: Option<Ticket>) -> Option<&mut Option<Waker>> {
        let (ticket, places) = (ticket?, &mut self.0.as_mut()?.places);
        if ticket < places.front()?.0 {
            return None;
        }
        let index = places.binary_search_by_key(&ticket, |place| place.0).ok()?;
        Some(&mut places[index].1).filter(|waker| waker.is_some())
    }
}
