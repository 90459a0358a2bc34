//! Messages that an address is sent by the clock.

use std::pin::pin;
use std::time::Duration;

use futures::future::select;
use futures::{FutureExt, Stream, StreamExt};

use super::{Address, Permit, channel::State, outlet::Sending};
use crate::engine::kernel::watch::{self, Event};
use crate::engine::{JoinHandle, every, spawn};

impl<T: Send + 'static> Address<T> {
    /// Spawns a goal that sends `message` after `delay`, unless the inbox ends or the goal is
    /// [aborted](JoinHandle::abort) first. It does not keep the inbox from ending.
    ///
    /// # Panics
    /// Outside a tokio runtime with timers.
    #[track_caller]
    pub fn send_after(&self, delay: Duration, message: T) -> JoinHandle<()> {
        let elapsed = tokio::time::sleep(delay).map(|()| message);
        self.send_each(elapsed.into_stream(), Some(true))
    }

    /// Spawns a goal that sends a message from `make` at the end of each `period`, until the inbox
    /// ends or the goal is [aborted](JoinHandle::abort). It does not keep the inbox from ending.
    /// Periods that pass while it waits for room are skipped.
    ///
    /// # Panics
    /// Outside a tokio runtime with timers.
    #[track_caller]
    pub fn send_every(
        &self,
        period: Duration,
        mut make: impl FnMut() -> T + Send + 'static,
    ) -> JoinHandle<()> {
        let once = holds_no_end(&make).then_some(false);
        self.send_each(every(period).map(move |()| make()), once)
    }

    /// Sends straight into the channel, so that it never counts as a sender. If that is all that the
    /// goal can do to others, `once` says whether it sends a single message.
    #[track_caller]
    fn send_each(
        &self,
        messages: impl Stream<Item = T> + Send + 'static,
        once: Option<bool>,
    ) -> JoinHandle<()> {
        let channel = self.0.channel.clone();
        spawn(async move {
            once.inspect(|&once| watch::note(Event::Ticks((channel.id(), once))));
            let send = |message| Sending(Permit::new(&channel), Some(message));
            let send_all = messages.then(send).all(async |sent| sent.is_ok());
            select(pin!(channel.wait_for(State::is_over)), pin!(send_all)).await;
        })
    }
}

/// Every end of a stream or a variable has a destructor.
fn holds_no_end<F>(_closure: &F) -> bool {
    !std::mem::needs_drop::<F>()
}
