//! Streams with several readers.

use std::collections::VecDeque;
use std::fmt;
use std::mem;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker, ready};

use futures::Stream;

use super::Receiver;
use super::backlog::BATCH;
use crate::engine::Error;
use crate::engine::kernel::context;
use crate::engine::kernel::sync::Mutex;
use crate::engine::kernel::waiters::{Ticket, Waiters};

/// One of several readers of a stream, made by [`Receiver::share`]. Each sees every message, and a
/// clone starts from where its original is.
///
/// A message is freed when the slowest reader has passed it, or has been dropped. A bounded stream
/// waits for that reader too: it may fall behind the sender by twice the capacity.
///
/// A receive that is given up consumes nothing. Dropping the last reader drops the receiver.
pub struct SharedReceiver<T> {
    shared: Arc<Shared<T>>,
    /// The number of the next message to read.
    position: u64,
    ticket: Option<Ticket>,
}

struct Shared<T> {
    window: Mutex<Window<T>>,
    /// Also the waker that the source is polled with, so that no one reader must pass a wake-up on.
    bell: Arc<Bell>,
}

/// The messages between the slowest reader and the fastest.
struct Window<T> {
    source: Receiver<T>,
    /// Each with the count of readers that will read it next.
    messages: VecDeque<(T, usize)>,
    /// The count of readers that have read them all.
    caught_up: usize,
    first_position: u64,
    limit: usize,
}

#[derive(Default)]
struct Bell(Mutex<Listeners>);

#[derive(Default)]
struct Listeners {
    waiters: Waiters,
    rung: bool,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        let mut listeners = self.0.lock();
        listeners.rung = true;
        let waiters = listeners.waiters.take_all();
        drop(listeners);
        waiters.for_each(Waker::wake);
    }
}

impl<T: Clone> Receiver<T> {
    /// Turns this into a reader that can be cloned, for several readers of one stream.
    pub fn share(self) -> SharedReceiver<T> {
        let limit = self
            .capacity()
            .map_or(usize::MAX, |capacity| capacity.max(1));
        let window = Window {
            source: self,
            messages: VecDeque::new(),
            caught_up: 1,
            first_position: 0,
            limit,
        };
        let shared = Arc::new(Shared {
            window: Mutex::new(window),
            bell: Arc::default(),
        });
        SharedReceiver {
            shared,
            position: 0,
            ticket: None,
        }
    }
}

impl<T> Window<T> {
    fn index(&self, position: u64) -> usize {
        (position - self.first_position) as usize
    }

    fn readers_at(&mut self, position: u64) -> &mut usize {
        let index = self.index(position);
        self.messages
            .get_mut(index)
            .map_or(&mut self.caught_up, |(_, readers)| readers)
    }

    /// Removes the oldest message if every reader has passed it.
    fn pop_passed(&mut self, bell: &Arc<Bell>) -> Option<T> {
        let (message, _) = self.messages.pop_front_if(|(_, readers)| *readers == 0)?;
        self.first_position += 1;
        if self.messages.len() + 1 == self.limit {
            bell.wake_by_ref();
        }
        if self.messages.capacity() > BATCH.max(4 * self.messages.len()) {
            self.messages.shrink_to(2 * self.messages.len());
        }
        Some(message)
    }

    /// Adds a message from the source. Gives `false` at its end.
    fn poll_extend(&mut self, bell: &Arc<Bell>) -> Poll<bool> {
        if self.messages.len() == self.limit {
            return Poll::Pending;
        }
        let waker = Waker::from(bell.clone());
        let next = ready!(
            self.source
                .poll_next_if(&mut Context::from_waker(&waker), |_| true)
        );
        let Some(message) = next else {
            return Poll::Ready(false);
        };
        self.messages
            .push_back((message, mem::take(&mut self.caught_up)));
        Poll::Ready(true)
    }
}

impl<T: Clone> SharedReceiver<T> {
    /// The next message, or the reason why the stream broke off, as [`Receiver::recv`] gives them.
    /// Dropping this future consumes nothing.
    pub async fn recv(&mut self) -> Result<Option<T>, Error> {
        match futures::StreamExt::next(self).await {
            Some(message) => Ok(Some(message)),
            None => self.failure().map_or(Ok(None), Err),
        }
    }

    pub(in crate::engine) fn failure(&self) -> Option<Error> {
        self.shared.window.lock().source.failure()
    }

    /// Takes the next message only if it passes `test`. Gives `None` if it fails or there is none.
    pub(in crate::engine) fn poll_next_if(
        &mut self,
        cx: &mut Context<'_>,
        test: impl FnOnce(&T) -> bool,
    ) -> Poll<Option<T>> {
        let Shared { window, bell } = &*self.shared;
        let mut window = window.lock();
        while window.index(self.position) == window.messages.len() {
            match window.poll_extend(bell) {
                Poll::Ready(true) => {}
                Poll::Ready(false) => return Poll::Ready(None),
                Poll::Pending => {
                    let mut listeners = bell.0.lock();
                    // If the bell rang since the source was polled, look again.
                    if !mem::take(&mut listeners.rung) {
                        let waker = window.source.park(cx.waker());
                        let _stale = listeners.waiters.wait(&mut self.ticket, waker);
                        drop(listeners);
                        return Poll::Pending;
                    }
                }
            }
        }
        let index = window.index(self.position);
        let (message, readers) = &window.messages[index];
        if !test(message) {
            return Poll::Ready(None);
        }
        // The last reader to pass takes the message itself.
        let copy = (index > 0 || *readers > 1).then(|| message.clone());
        *window.readers_at(self.position) -= 1;
        self.position += 1;
        *window.readers_at(self.position) += 1;
        Poll::Ready(copy.or_else(|| window.pop_passed(bell)))
    }
}

impl<T: Clone> Stream for SharedReceiver<T> {
    type Item = T;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<T>> {
        context::cooperate(cx, |cx| self.poll_next_if(cx, |_| true))
    }
}

impl<T> Clone for SharedReceiver<T> {
    fn clone(&self) -> Self {
        *self.shared.window.lock().readers_at(self.position) += 1;
        Self {
            shared: self.shared.clone(),
            position: self.position,
            ticket: None,
        }
    }
}

impl<T> Drop for SharedReceiver<T> {
    fn drop(&mut self) {
        let Shared { window, bell } = &*self.shared;
        let _stale = bell.0.lock().waiters.leave(self.ticket);
        let mut window = window.lock();
        *window.readers_at(self.position) -= 1;
        let _passed: Vec<T> = std::iter::from_fn(|| window.pop_passed(bell)).collect();
        drop(window);
    }
}

impl<T> fmt::Debug for SharedReceiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedReceiver")
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}
