//! Streams that are joined end to end, and what has to follow a receiver from one to the next.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::Receiver;
use super::channel::{CLOSABLE_OUTSIDE, Channel, State};
use crate::engine::kernel::Mutex;

/// A stream that can be closed, whatever its messages are.
pub(in crate::engine) trait Close: Send + Sync {
    fn close(&self);
}

/// A group's hold on the channel that a receiver has come to, or nothing once it is closed. That
/// channel keeps it alive.
pub(super) type Entrance<T> = Mutex<Option<Weak<Channel<T>>>>;

impl<T: Send> Close for Entrance<T> {
    fn close(&self) {
        let channel = self.lock().take().and_then(|channel| channel.upgrade());
        channel.inspect(|channel| channel.close());
    }
}

impl<T> State<T> {
    pub fn rest(&self) -> Option<Arc<Channel<T>>> {
        Some(self.extras.as_ref()?.rest.as_ref()?.channel.clone())
    }
}

impl<T> Channel<T> {
    pub fn join(&self, mut rest: Receiver<T>) {
        rest.give_back();
        let (joined, mut state) = (rest.channel.clone(), self.state.lock());
        let _unused = match state.gone {
            true => Some(rest),
            false => state.extras().rest.replace(rest),
        };
        drop(state);
        joined.declare(self.declared.load(Relaxed));
    }

    /// Sets flags of `declared`. Also for the streams joined onto this one, since they have the
    /// same receiver.
    pub fn declare(self: &Arc<Self>, flags: u8) {
        let mut next = Some(self.clone());
        while let Some(channel) = next.filter(|it| it.declared.load(Relaxed) & flags != flags) {
            let state = channel.state.lock();
            channel.declared.fetch_or(flags, Relaxed);
            next = state.rest();
            Self::wake_everyone(state);
        }
    }
}

impl<T: Send + 'static> Receiver<T> {
    /// A way to close the stream, for someone who may be `outside` the caller's closed scope.
    pub(in crate::engine) fn closer(&mut self, outside: bool) -> Weak<dyn Close> {
        self.is_entrance = true;
        if outside {
            self.channel.declare(CLOSABLE_OUTSIDE);
        }
        let entrance = Arc::new(Mutex::new(Some(Arc::downgrade(&self.channel))));
        let mut state = self.channel.state.lock();
        state.extras().entrances.push(entrance.clone());
        Arc::<Entrance<T>>::downgrade(&entrance)
    }
}

impl<T> Receiver<T> {
    /// Becomes a receiver of the stream that was joined onto this one.
    #[cold]
    pub(super) fn go_on_with(&mut self, rest: Arc<Channel<T>>) {
        let mut state = self.channel.state.lock();
        let (mut closed, entrances) = (state.closed, mem::take(&mut state.extras().entrances));
        drop(state);
        let is_shared = self.is_shared;
        *self = Self::another(rest);
        self.is_shared = is_shared;
        for entrance in entrances {
            match &mut *entrance.lock() {
                Some(channel) => *channel = Arc::downgrade(&self.channel),
                None => closed = true,
            }
            self.channel.state.lock().extras().entrances.push(entrance);
        }
        if closed {
            self.close();
        }
    }
}
