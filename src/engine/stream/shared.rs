//! Streams with several readers.

use std::fmt;
use std::future::poll_fn;
use std::mem;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Wake, Waker, ready};

use futures::stream::{FusedStream, Stream, StreamExt};

use super::Receiver;
use super::channel::Kind;
use super::reading::Wait;
use super::window::{BATCH, Found, Window};
use crate::engine::kernel::lock::{Guard, Lock};
use crate::engine::kernel::sync::{Mutex, retry};
use crate::engine::kernel::waiters::{Ticket, Waiters};
use crate::engine::kernel::{coop, waker, watch};
use crate::engine::{Error, WaitKind, blocking};

/// One of several readers of a stream, made by [`Receiver::share`]. Each sees every message, and a
/// clone starts from where its original is.
///
/// A message is freed when the slowest reader has passed it, or has been dropped. A bounded stream
/// waits for that reader too: it may fall behind the sender by twice the capacity.
///
/// A receive that is given up consumes nothing. Dropping the last reader, and the last [`Topic`],
/// drops the receiver.
pub struct SharedReceiver<T> {
    shared: Arc<Shared<T>>,
    /// The number of the next message to read.
    position: u64,
    ticket: Option<Ticket>,
    terminated: bool,
}

/// A way to start reading a shared stream later. It holds nothing back: while there is no reader,
/// messages are dropped as they are sent.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let (news, stream) = klique::stream();
/// let topic = stream.share().topic();
/// news.send("missed")?;
/// let mut reader = topic.subscribe();
/// news.send("seen")?;
/// assert_eq!(reader.recv().await?, Some("seen"));
/// # Ok(()) }
/// ```
pub struct Topic<T>(Arc<Shared<T>>);

struct Shared<T> {
    /// Locked before the window, by whoever moves messages from one to the other.
    source: Mutex<Receiver<T>>,
    window: Lock<Window<T>>,
    relay: Arc<Relay>,
}

/// The waker that the source is polled with, so that no one reader must pass a wake-up on.
#[derive(Default)]
struct Relay {
    listeners: Mutex<Listeners>,
    /// Once there is a topic: drops what has been sent, if nobody reads.
    discard: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

#[derive(Default)]
struct Listeners {
    /// Readers that wait for the source, or for the slowest reader.
    waiters: Waiters,
    /// Counts the wake-ups, so that none slips in between a reader's look and its wait.
    wakes: u64,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        let mut listeners = self.listeners.lock();
        listeners.wakes += 1;
        let waiters = listeners.waiters.take_all();
        drop(listeners);
        waker::wake_all(waiters);
        self.discard.get().inspect(|discard| discard());
    }
}

impl<T: Clone> Receiver<T> {
    /// Turns this into a reader that can be cloned, for several readers of one stream.
    pub fn share(mut self) -> SharedReceiver<T> {
        self.give_back();
        self.is_shared = true;
        let limit = self.channel.capacity().max(1);
        let shared = Shared {
            source: Mutex::new(self),
            window: Lock::new(Window::new(limit)),
            relay: Arc::default(),
        };
        SharedReceiver::at(Arc::new(shared), 0)
    }
}

impl<T> Shared<T> {
    /// Moves messages from the source until there is one at `position`. Gives `false` at its end.
    /// `Pending` means that the relay will be woken.
    fn poll_extend(&self, position: u64) -> Poll<bool> {
        let relay = Waker::from(self.relay.clone());
        loop {
            let mut source = self.source.lock();
            let window = self.window.lock();
            let (end, space) = (window.end(), window.space().min(BATCH));
            drop(window);
            if end > position {
                return Poll::Ready(true);
            }
            if space == 0 {
                return Poll::Pending;
            }
            let unrecorded = watch::set_aside();
            let Some(first) = ready!(source.fetch(Wait::Polling(&relay))) else {
                return Poll::Ready(false);
            };
            let more = std::iter::from_fn(|| source.take_queued()).take(space - 1);
            let fetched: Vec<T> = [first].into_iter().chain(more).collect();
            drop(unrecorded);
            let mut window = self.window.lock();
            fetched.into_iter().for_each(|message| window.push(message));
            let _unwanted: Vec<_> = std::iter::from_fn(|| window.pop_passed()).collect();
            drop((window, source));
        }
    }

    /// Frees what every reader has passed, and wakes the readers that had no space to go on.
    fn free_passed(&self, mut window: Guard<'_, Window<T>>) {
        let was_full = window.space() == 0;
        let Some(_first) = window.pop_passed() else {
            return;
        };
        let mut _more = Vec::new();
        while let Some(next) = window.pop_passed() {
            _more.push(next);
        }
        drop(window);
        if was_full {
            self.relay.wake_by_ref();
        }
    }

    fn discard_if_unread(&self) {
        let is_unread = || self.window.lock().readers == 0;
        let end = || self.window.lock().end();
        while is_unread() && self.poll_extend(end()) == Poll::Ready(true) {}
    }
}

impl<T> SharedReceiver<T> {
    fn at(shared: Arc<Shared<T>>, position: u64) -> Self {
        shared.window.lock().add_reader(position);
        Self {
            shared,
            position,
            ticket: None,
            terminated: false,
        }
    }

    pub(in crate::engine) fn poll_failure(&mut self, waker: &Waker) -> Poll<Option<Error>> {
        let channel = self.shared.source.lock().channel.clone();
        channel.poll_failure(waker)
    }

    /// Waits until the window has this reader's next message. Gives `false` at the stream's end.
    #[inline(never)]
    pub(in crate::engine) fn poll_front(&mut self, waker: &Waker) -> Poll<bool> {
        let Shared { source, relay, .. } = &*self.shared;
        loop {
            let wakes = relay.listeners.lock().wakes;
            if let Poll::Ready(found) = self.shared.poll_extend(self.position) {
                return Poll::Ready(found);
            }
            let waker = source.lock().channel.park(waker, WaitKind::Message);
            let mut listeners = relay.listeners.lock();
            if listeners.wakes == wakes {
                let _stale = listeners.waiters.wait(&mut self.ticket, waker);
                drop(listeners);
                return Poll::Pending;
            }
        }
    }
}

impl<T: Clone> SharedReceiver<T> {
    /// The next message, or the reason why the stream broke off, as [`Receiver::recv`] gives them.
    /// Dropping this future consumes nothing.
    pub async fn recv(&mut self) -> Result<Option<T>, Error> {
        if let Some(message) = self.next().await {
            return Ok(Some(message));
        }
        let failure = poll_fn(|cx| self.poll_failure(cx.waker())).await;
        failure.map_or(Ok(None), Err)
    }

    /// [`recv`](Self::recv) for a plain thread, which it blocks.
    ///
    /// # Panics
    /// In async code.
    #[track_caller]
    pub fn blocking_recv(&mut self) -> Result<Option<T>, Error> {
        blocking::wait("SharedReceiver::blocking_recv", self.recv())
    }

    /// The number of messages that have been sent and that this reader has yet to read.
    pub fn len(&self) -> usize {
        let source = self.shared.source.lock();
        let end = self.shared.window.lock().end();
        (end + source.len() as u64 - self.position) as usize
    }

    /// Whether [`len`](Self::len) is zero.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A way to start further readers later, which holds no message back meanwhile.
    pub fn topic(&self) -> Topic<T>
    where
        T: Send + 'static,
    {
        let shared = Arc::downgrade(&self.shared);
        let discard = move || {
            shared
                .upgrade()
                .iter()
                .for_each(|it| it.discard_if_unread())
        };
        self.shared.relay.discard.get_or_init(|| Box::new(discard));
        Topic(self.shared.clone())
    }

    /// Takes the next message only if it passes `test`. Gives `None` if it fails or there is none.
    #[inline]
    pub(in crate::engine) fn poll_next_if(
        &mut self,
        waker: &Waker,
        test: impl FnOnce(&T) -> bool,
    ) -> Poll<Option<T>> {
        let (message, last_reader) = loop {
            let take = || match self.shared.window.lock().take(self.position) {
                Found::InUse => None,
                found => Some(found),
            };
            match take().or_else(|| retry(take)) {
                Some(Found::Message {
                    message,
                    last_reader,
                }) => break (message, last_reader),
                Some(_) if ready!(self.poll_front(waker)) => {}
                Some(_) => {
                    self.terminated = true;
                    return Poll::Ready(None);
                }
                None => {
                    waker.wake_by_ref();
                    return Poll::Pending;
                }
            }
        };
        let mut lent = Lent {
            reader: self,
            message: Some(message),
            consumed: false,
        };
        if !lent.message.as_ref().is_some_and(test) {
            return Poll::Ready(None);
        }
        // The last reader to pass takes the message itself.
        let own = match last_reader {
            true => mem::take(&mut lent.message),
            false => lent.message.clone(),
        };
        lent.consumed = true;
        Poll::Ready(own)
    }
}

/// A message that is out of the window. It goes back when this is dropped, even in a panic.
struct Lent<'a, T> {
    reader: &'a mut SharedReceiver<T>,
    message: Option<T>,
    consumed: bool,
}

impl<T> Drop for Lent<'_, T> {
    #[inline]
    fn drop(&mut self) {
        let SharedReceiver {
            shared, position, ..
        } = self.reader;
        let mut window = shared.window.lock();
        if let Some(message) = self.message.take() {
            window.put_back(*position, message);
        }
        if self.consumed {
            *position += 1;
            if window.advance(*position - 1) {
                shared.free_passed(window);
            }
        }
    }
}

impl<T> Topic<T> {
    /// A reader of the messages that are sent from now on.
    pub fn subscribe(&self) -> SharedReceiver<T> {
        let source = self.0.source.lock();
        let end = self.0.window.lock().end();
        // The reader counts the messages to skip, so an urgent one must not pass them.
        let mut state = source.channel.state.lock();
        if source.channel.kind == Kind::Inbox {
            state.seal();
        }
        let skipped = state.queue.len() + source.batch_len();
        drop(state);
        SharedReceiver::at(self.0.clone(), end + skipped as u64)
    }
}

impl<T: Clone> Stream for SharedReceiver<T> {
    type Item = T;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<T>> {
        coop::read(cx, |cx| self.poll_next_if(cx.waker(), |_| true))
    }
}

impl<T: Clone> FusedStream for SharedReceiver<T> {
    fn is_terminated(&self) -> bool {
        self.terminated
    }
}

impl<T> Clone for SharedReceiver<T> {
    fn clone(&self) -> Self {
        Self::at(self.shared.clone(), self.position)
    }
}

impl<T> Clone for Topic<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Drop for SharedReceiver<T> {
    fn drop(&mut self) {
        let Shared { window, relay, .. } = &*self.shared;
        let _stale = relay.listeners.lock().waiters.leave(self.ticket);
        let mut window = window.lock();
        window.remove_reader(self.position);
        self.shared.free_passed(window);
        relay.discard.get().inspect(|discard| discard());
    }
}

impl<T> fmt::Debug for SharedReceiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedReceiver")
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Topic<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Topic").finish_non_exhaustive()
    }
}
