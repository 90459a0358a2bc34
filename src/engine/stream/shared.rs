//! Streams with several readers.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Wake, Waker, ready};

use derive_where::derive_where;
use futures::{Stream, StreamExt};

use super::{Receiver, window::Window};
use crate::engine::kernel::{Mutex, Ticket, Waiters, coop, waker};
use crate::engine::{Error, WaitKind};

/// One of several readers of a stream, made by [`Receiver::share`]. Each sees every message, and a
/// clone starts from where its original is.
///
/// A message is freed when the slowest reader has passed it, or has been dropped. A bounded stream
/// waits for that reader too: it may fall behind the sender by twice the capacity.
///
/// A receive that is given up consumes nothing. Dropping the last reader, and the last [`Topic`],
/// drops the receiver.
#[derive_where(Debug)]
#[derive_where(skip_inner)]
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
#[derive_where(Clone, Debug)]
pub struct Topic<T>(#[derive_where(skip)] Arc<Shared<T>>);

struct Shared<T> {
    /// Locked first. They are cloned under this lock alone, since they need not be `Sync`, and
    /// dropped under none.
    messages: Mutex<VecDeque<T>>,
    window: Mutex<Window<T>>,
    relay: Arc<Relay>,
}

/// The waker that the source is polled with, so that no one reader must pass a wake-up on.
#[derive(Default)]
struct Relay {
    /// Readers that wait for the source, or for the slowest reader.
    readers: Mutex<Waiters>,
    /// Once there is a topic: drops what has been sent, if nobody reads.
    discard: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Relay {
    fn wake_readers(&self) {
        let readers = self.readers.lock().take_all();
        waker::wake_all(readers);
    }
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.wake_readers();
        self.discard.get().inspect(|discard| discard());
    }
}

impl<T: Clone> Receiver<T> {
    /// Turns this into a reader that can be cloned, for several readers of one stream.
    pub fn share(mut self) -> SharedReceiver<T> {
        self.give_back();
        self.is_shared = true;
        let shared = Shared {
            messages: Mutex::default(),
            window: Mutex::new(Window::new(self)),
            relay: Arc::default(),
        };
        SharedReceiver::at(&Arc::new(shared), |_| 0)
    }
}

impl<T> Shared<T> {
    /// Moves messages into the window while one is `wanted` there, and drops those that every reader
    /// has passed. Gives `false` at the source's end. `Pending` means that the relay will be woken.
    fn poll_fill(&self, wanted: impl Fn(&Window<T>) -> bool) -> Poll<bool> {
        let relay = Waker::from(self.relay.clone());
        loop {
            let (mut messages, mut window) = (self.messages.lock(), self.window.lock());
            let passed = Vec::from_iter(std::iter::from_fn(|| window.pop_passed(&mut messages)));
            if !passed.is_empty() {
                drop((window, messages, passed));
                self.relay.wake_readers();
            } else if !wanted(&window) {
                return Poll::Ready(true);
            } else if !ready!(window.poll_extend(&mut messages, &relay)) {
                return Poll::Ready(false);
            }
        }
    }

    /// Drops what no reader will read. Without readers, that is all that has been sent.
    fn tidy(&self) {
        let window = self.window.lock();
        let is_due = window.is_passed() || window.all_readers == 0;
        drop(window);
        let has_topic = self.relay.discard.get().is_some();
        let _ended = is_due.then(|| self.poll_fill(|it| has_topic && it.all_readers == 0));
    }
}

impl<T> SharedReceiver<T> {
    fn at(shared: &Arc<Shared<T>>, position: impl FnOnce(&Window<T>) -> u64) -> Self {
        let mut window = shared.window.lock();
        let position = position(&window);
        window.all_readers += 1;
        *window.readers_at(position) += 1;
        Self {
            shared: shared.clone(),
            position,
            ticket: None,
            terminated: false,
        }
    }

    pub(in crate::engine) fn poll_failure(&mut self, waker: &Waker) -> Poll<Option<Error>> {
        let channel = self.shared.window.lock().source.channel.clone();
        channel.poll_failure(waker)
    }

    /// Waits until the window has this reader's next message. Gives `false` at the stream's end.
    pub(in crate::engine) fn poll_front(&mut self, waker: &Waker) -> Poll<bool> {
        let fill = || self.shared.poll_fill(|window| window.end <= self.position);
        let mut found = fill();
        if found.is_pending() {
            let channel = self.shared.window.lock().source.channel.clone();
            let waker = channel.park(waker, WaitKind::Message);
            let _stale = (self.shared.relay.readers.lock()).wait(&mut self.ticket, waker);
            // The relay may have been woken in between.
            found = fill();
        }
        self.terminated = found == Poll::Ready(false);
        found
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

    /// The number of messages that have been sent and that this reader has yet to read.
    pub fn len(&self) -> usize {
        let window = self.shared.window.lock();
        (window.end + window.source.len() as u64 - self.position) as usize
    }

    /// A way to start further readers later, which holds no message back meanwhile.
    pub fn topic(&self) -> Topic<T>
    where
        T: Send + 'static,
    {
        let shared = Arc::downgrade(&self.shared);
        let discard = move || _ = shared.upgrade().inspect(|it| it.tidy());
        self.shared.relay.discard.get_or_init(|| Box::new(discard));
        Topic(self.shared.clone())
    }

    /// A copy of the message that [`poll_front`](Self::poll_front) has found.
    pub(in crate::engine) fn front(&self) -> Option<T> {
        let messages = self.shared.messages.lock();
        let index = self.position - self.shared.window.lock().first;
        messages.get(index as usize).cloned()
    }

    /// Consumes the next message, if the window has it. The last reader to pass takes the message itself.
    pub(in crate::engine) fn take_front(&mut self) -> Option<T> {
        let (mut messages, mut window) = (self.shared.messages.lock(), self.shared.window.lock());
        let index =
            Some((self.position - window.first) as usize).filter(|it| *it < messages.len())?;
        *window.readers_at(self.position) -= 1;
        self.position += 1;
        *window.readers_at(self.position) += 1;
        let was_full = window.space() == 0;
        let own = (index == 0).then(|| window.pop_passed(&mut messages));
        drop(window);
        let Some(Some(own)) = own else {
            return messages.get(index).cloned();
        };
        drop(messages);
        if was_full {
            self.shared.relay.wake_readers();
        }
        Some(own)
    }
}

impl<T> Topic<T> {
    /// A reader of the messages that are sent from now on.
    pub fn subscribe(&self) -> SharedReceiver<T> {
        SharedReceiver::at(&self.0, Window::seal)
    }
}

impl<T: Clone> Stream for SharedReceiver<T> {
    type Item = T;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<T>> {
        coop::read(cx.waker(), || match self.take_front() {
            None if ready!(self.poll_front(cx.waker())) => Poll::Ready(self.take_front()),
            found => Poll::Ready(found),
        })
    }
}

impl<T> Clone for SharedReceiver<T> {
    fn clone(&self) -> Self {
        Self::at(&self.shared, |_| self.position)
    }
}

impl<T> Drop for SharedReceiver<T> {
    fn drop(&mut self) {
        let _stale = self.shared.relay.readers.lock().leave(self.ticket);
        let mut window = self.shared.window.lock();
        window.all_readers -= 1;
        *window.readers_at(self.position) -= 1;
        drop(window);
        self.shared.tidy();
    }
}

receiver_methods!(SharedReceiver, Clone);
