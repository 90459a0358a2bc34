//! Messages that an address is sent by the clock.

use std::pin::pin;
use std::time::Duration;

use futures::future::select;
use futures::{Stream, StreamExt, stream};

use super::Address;
use super::outlet::Sending;
use super::permit::{Claim, Permit};
use crate::engine::kernel::watch::{self, Event, Ticker};
use crate::engine::{JoinHandle, every, spawn};

impl<T: Send + 'static> Address<T> {
    /// Spawns a goal that sends `message` after `delay`, unless the inbox ends or the goal is
    /// [aborted](JoinHandle::abort) first. It does not keep the inbox from ending.
    ///
    /// # Panics
    /// Outside a tokio runtime with timers.
    #[track_caller]
    pub fn send_after(&self, delay: Duration, message: T) -> JoinHandle<()> {
        let elapsed = stream::once(tokio::time::sleep(delay));
        self.send_each(
            elapsed.zip(stream::iter([message])).map(|(_, it)| it),
            Some(Ticker::Once),
        )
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
        let ticker = holds_no_end(&make).then_some(Ticker::Endless);
        self.send_each(every(period).map(move |()| make()), ticker)
    }

    /// Sends straight into the channel, so that it never counts as a sender. If it is a `ticker`, that
    /// is all the goal can do to others.
    #[track_caller]
    fn send_each(
        &self,
        messages: impl Stream<Item = T> + Send + 'static,
        ticker: Option<Ticker>,
    ) -> JoinHandle<()> {
        let channel = self.channel().clone();
        spawn(async move {
            if let Some(ticker) = ticker {
                watch::note(|| Event::Ticks(channel.id(), ticker));
            }
            let send = |message| Sending::new(Permit::new(&channel, Claim::NONE), message);
            let send_all = messages.then(send).all(async |sent| sent.is_ok());
            select(pin!(channel.over()), pin!(send_all)).await;
        })
    }
}

/// Every end of a stream or a variable has a destructor.
fn holds_no_end<F>(_closure: &F) -> bool {
    !std::mem::needs_drop::<F>()
}
