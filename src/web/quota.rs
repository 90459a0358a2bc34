//! A limit on how many of something the server has at once.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Refusal;

/// One unit of a quota. Dropping it gives it back.
pub(super) type Slot = OwnedSemaphorePermit;

pub(super) struct Quota {
    /// What is counted, in the plural.
    things: &'static str,
    limit: usize,
    free: Arc<Semaphore>,
}

impl Quota {
    pub(super) fn new(things: &'static str, limit: usize) -> Self {
        let limit = limit.min(Semaphore::MAX_PERMITS);
        Self {
            things,
            limit,
            free: Arc::new(Semaphore::new(limit)),
        }
    }

    pub(super) fn try_take(&self) -> Result<Slot, Refusal> {
        Arc::clone(&self.free).try_acquire_owned().map_err(|_| {
            let Self { things, limit, .. } = self;
            Refusal::busy(format_args!("at its limit of {limit} {things} at once"))
        })
    }

    /// Waits its turn.
    pub(super) async fn take(&self) -> Slot {
        let slot = Arc::clone(&self.free).acquire_owned().await;
        slot.expect("nothing closes the semaphore")
    }

    pub(super) fn in_use(&self) -> usize {
        self.limit - self.free()
    }

    pub(super) fn free(&self) -> usize {
        self.free.available_permits()
    }
}
