//! A proof that several tasks complete between them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Step;

/// One task's share of a complete search. The last share to be completed holds the proof.
///
/// A share that is dropped is never completed, so giving up on one cannot lead to a false proof.
///
/// ```
/// use klique::search::{Proof, Step};
///
/// let steps: Vec<Step> = Proof::shares(3).map(Proof::complete).collect();
/// assert_eq!(steps, [Step::Done, Step::Done, Step::Proved]);
/// ```
#[derive(Debug)]
#[must_use = "the proof needs every share to be completed"]
pub struct Proof {
    open_shares: Arc<AtomicUsize>,
}

impl Proof {
    /// A proof in `count` shares.
    pub fn shares(count: usize) -> impl ExactSizeIterator<Item = Self> {
        let open_shares = Arc::new(AtomicUsize::new(count));
        (0..count).map(move |_| Self {
            open_shares: Arc::clone(&open_shares),
        })
    }

    /// One more share of the same proof, for work that is handed to another task.
    pub fn split(&self) -> Self {
        self.open_shares.fetch_add(1, Ordering::Relaxed);
        Self {
            open_shares: Arc::clone(&self.open_shares),
        }
    }

    /// Declares that this share holds nothing better than what was offered, and gives the [`Step`]
    /// for its task to end with.
    pub fn complete(self) -> Step {
        match self.open_shares.fetch_sub(1, Ordering::AcqRel) {
            1 => Step::Proved,
            _ => Step::Done,
        }
    }
}
