//! The messages that the receiver has not fetched yet, in batches that it takes whole.

use std::collections::VecDeque;
use std::mem;

use crate::engine::kernel::batch::Batch;
use crate::engine::kernel::pages;

/// The messages in a usual batch. It spreads the cost of a lock and an allocation thinly, and is
/// also how far a receiver runs on before it looks whether it should yield.
pub(super) const BATCH: usize = 256;

/// Batches of large messages are shorter, since an idle stream keeps up to three buffers.
const BATCH_BYTES: usize = 16 * 1024;

/// Beyond this size a backlog grows by batches as large as itself, up to the second size. Those are
/// backed by huge pages, and freed as soon as they are read.
const FLOOD_BYTES: usize = 1 << 20;
const MOST_FLOOD_BATCH_BYTES: usize = 16 << 20;

pub(super) struct Backlog<T> {
    /// The batch that messages are added to.
    newest: Vec<T>,
    earlier: Option<Box<Earlier<T>>>,
}

/// Most streams never fall a whole batch behind, and do without this.
struct Earlier<T> {
    /// Full batches, oldest first.
    batches: VecDeque<Vec<T>>,
    messages: usize,
    /// A buffer that the receiver has emptied, for the sender to fill again.
    spare: Vec<T>,
}

impl<T> Default for Backlog<T> {
    fn default() -> Self {
        Self {
            newest: Vec::new(),
            earlier: None,
        }
    }
}

impl<T> Backlog<T> {
    const FULL: usize = match BATCH_BYTES.checked_div(size_of::<T>()) {
        Some(..4) => 4,
        Some(fitting @ ..BATCH) => 1 << fitting.ilog2(),
        _ => BATCH,
    };

    #[inline]
    pub fn len(&self) -> usize {
        self.earlier.as_ref().map_or(0, |it| it.messages) + self.newest.len()
    }

    /// There is a newest batch whenever there are earlier ones.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.newest.is_empty()
    }

    /// Whether the next message needs no new buffer.
    #[inline(always)]
    pub fn has_space(&self) -> bool {
        let length = self.newest.len();
        length != self.newest.capacity() && (size_of::<T>() != 0 || length < Self::FULL)
    }

    #[inline(always)]
    pub fn push(&mut self, message: T) {
        if !self.has_space() {
            self.make_space();
        }
        self.newest.push(message);
    }

    #[cold]
    fn make_space(&mut self) {
        let length = self.newest.len();
        if length < Self::FULL {
            return self
                .newest
                .reserve_exact((3 * length).max(4).min(Self::FULL - length));
        }
        let earlier = self.earlier.get_or_insert_with(|| {
            Box::new(Earlier {
                batches: VecDeque::new(),
                messages: 0,
                spare: Vec::new(),
            })
        });
        let fresh = mem::take(&mut earlier.spare);
        (earlier.batches).push_back(mem::replace(&mut self.newest, fresh));
        earlier.messages += length;
        let bytes = match earlier.messages * size_of::<T>() {
            ..FLOOD_BYTES => 0,
            bytes => bytes.min(MOST_FLOOD_BATCH_BYTES),
        };
        let length = bytes.checked_div(size_of::<T>()).unwrap_or(0);
        self.newest.reserve_exact(length.max(Self::FULL));
        pages::advise_huge(self.newest.as_ptr().cast(), length * size_of::<T>());
    }

    /// Takes the message, if there is exactly one.
    #[inline(always)]
    pub fn take_only(&mut self) -> Option<T> {
        let is_only = self.newest.len() == 1 && self.len() == 1;
        self.newest.pop_if(|_| is_only)
    }

    /// Exchanges the oldest batch for the receiver's buffer, which must be empty and of usual size.
    pub fn take_batch(&mut self, buffer: &mut Batch<T>) {
        let empty = buffer.take_buffer();
        if let Some(earlier) = &mut self.earlier
            && let Some(batch) = earlier.batches.pop_front()
        {
            earlier.messages -= batch.len();
            (*buffer, earlier.spare) = (Batch::new(batch), empty);
            if earlier.batches.is_empty() {
                earlier.batches.shrink_to(8);
            }
        } else {
            *buffer = Batch::new(mem::replace(&mut self.newest, empty));
        }
    }

    /// Frees the receiver's buffer if it held a flood, which has been read.
    pub fn free_if_large(buffer: &mut Batch<T>) {
        if buffer.is_empty() && buffer.capacity() > Self::FULL {
            buffer.take_buffer();
        }
    }
}
