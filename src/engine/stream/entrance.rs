//! A group's hold on a stream that it may have to close.

use std::sync::{Arc, Weak};

use super::channel::Channel;
use crate::engine::kernel::sync::Mutex;

/// A stream that can be closed, whatever its messages are.
pub(in crate::engine) trait Close: Send + Sync {
    fn close(&self);
}

/// Follows a receiver from channel to channel, as streams are joined onto its own.
pub(super) struct Entrance<T>(Mutex<Position<T>>);

struct Position<T> {
    channel: Weak<Channel<T>>,
    closed: bool,
}

impl<T> Entrance<T> {
    pub fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(Position {
            channel: Weak::new(),
            closed: false,
        })))
    }

    /// Makes `channel` the one to close, and leaves it to keep this entrance alive.
    pub fn move_to(self: Arc<Self>, channel: &Arc<Channel<T>>) {
        let mut position = self.0.lock();
        position.channel = Arc::downgrade(channel);
        let closed = position.closed;
        drop(position);
        channel.state.lock().extras().entrances.push(self);
        if closed {
            channel.close();
        }
    }
}

impl<T: Send> Close for Entrance<T> {
    fn close(&self) {
        let mut position = self.0.lock();
        position.closed = true;
        let channel = position.channel.upgrade();
        drop(position);
        channel.inspect(|channel| channel.close());
    }
}
