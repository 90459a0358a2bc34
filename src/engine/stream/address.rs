//! Addresses: the cloneable way into a service's inbox.

use std::fmt;
use std::pin::pin;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::StreamExt;
use futures::future::select;

use super::Receiver;
use super::channel::OUTSIDE;
use super::permit::{Claim, Permit};
use super::reading::Counting;
use super::send_half::SendHalf;
use crate::engine::host::Host;
use crate::engine::kernel::traced;
use crate::engine::kernel::watch::{self, Event};
use crate::engine::registry::Entry;
use crate::engine::{
    Error, JoinHandle, SendError, TrySendError, Var, Writer, blocking, every, spawn,
};

/// Makes an inbox that holds at most `capacity` unread messages, and its address. With `usize::MAX`
/// it has no bound, and with zero it is [`on_demand`](crate::on_demand).
///
/// ```
/// use futures::StreamExt;
/// use klique::Writer;
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let (doubler, inbox) = klique::address::<(u32, Writer<u32>)>(64);
/// klique::spawn(inbox.for_each(async |(n, reply)| reply.bind(2 * n)));
/// assert_eq!(doubler.clone().ask(|reply| (21, reply)).await?, 42);
/// # Ok(()) }
/// ```
#[track_caller]
pub fn address<T>(capacity: usize) -> (Address<T>, Receiver<T>) {
    let (half, mut inbox) = SendHalf::open(capacity);
    inbox.counting = inbox.counting.max(Counting::Length);
    (Address(Arc::new(half)), inbox)
}

/// The way into an inbox, for any number of clients. The inbox ends once the last clone is dropped,
/// and cleanly even if a client panicked or was aborted.
///
/// The tracing span in which a message is sent goes with it. The goal that receives the message is
/// in that span until it next reads the inbox.
pub struct Address<T>(Arc<SendHalf<T>>);

/// An [`Address`] that does not keep its inbox from ending: the kind for a process to keep of itself.
pub struct WeakAddress<T>(Weak<SendHalf<T>>);

impl<T> Address<T> {
    #[inline]
    fn apply(&self) -> Permit<'_, T> {
        Permit::new(&self.0.channel, Claim::None, true)
    }

    /// Waits for room and sends a message, or gives it back if the inbox was closed or dropped.
    ///
    /// Dropping this future drops the message unsent. Where that matters, as in a `select!`,
    /// [`reserve`](Self::reserve) first.
    #[inline]
    pub async fn send(&self, message: T) -> Result<(), SendError<T>> {
        let sent = match traced::is_listening() {
            true => Err(message),
            false => self.0.channel.send_if_owner(message),
        };
        let Err(message) = sent else { return Ok(()) };
        self.apply().sending(message).await
    }

    /// Waits for room for one message, as [`BoundedSender::reserve`](crate::BoundedSender::reserve)
    /// does. The span that goes with it is the one in which the permit is used.
    pub async fn reserve(&self) -> Result<Permit<'_, T>, SendError<()>> {
        self.apply().granted().await
    }

    /// Sends a message if there is room now, and otherwise gives it back.
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        self.apply().try_send(message)
    }

    /// Waits for room, sends the message that `request` builds around a reply slot, and waits for
    /// the reply. Dropping this future withdraws the request only if it has not been sent yet; the
    /// process can tell by [`Writer::closed`].
    #[track_caller]
    pub fn ask<R>(
        &self,
        request: impl FnOnce(Writer<R>) -> T,
    ) -> impl Future<Output = Result<R, Error>> {
        self.apply().ask(self.0.reply_slot(), request)
    }

    /// [`ask`](Self::ask), but gives up with [`TimedOut`](crate::ErrorKind::TimedOut) once it has
    /// waited `limit` for room and reply together.
    ///
    /// # Panics
    /// Outside a tokio runtime with timers.
    #[track_caller]
    pub fn ask_timeout<R>(
        &self,
        limit: Duration,
        request: impl FnOnce(Writer<R>) -> T,
    ) -> impl Future<Output = Result<R, Error>> {
        let reply = self.ask(request);
        async move {
            let reply = tokio::time::timeout(limit, reply).await;
            reply.unwrap_or_else(|_| Err(Error::timed_out(limit)))
        }
    }

    /// Sends a message that overtakes all but earlier urgent ones. It takes no room, and so never
    /// waits: keep it for the few messages that control a process.
    pub fn send_urgent(&self, message: T) -> Result<(), SendError<T>> {
        (self.0.channel).send_urgent(message, traced::span_of_sender())
    }

    /// Sends a request at once, as [`send_urgent`](Self::send_urgent) does, and returns the reply.
    #[track_caller]
    pub fn ask_urgent<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Var<R> {
        let (slot, reply) = self.0.reply_slot();
        reply.unless_refused(self.send_urgent(request(slot)))
    }

    /// [`send`](Self::send) for a plain thread, which it blocks.
    pub fn blocking_send(&self, message: T) -> Result<(), SendError<T>> {
        blocking::wait(self.send(message))
    }

    /// [`ask`](Self::ask) for a plain thread, which it blocks.
    #[track_caller]
    pub fn blocking_ask<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Result<R, Error> {
        blocking::wait(self.ask(request))
    }

    /// The number of unread messages.
    pub fn len(&self) -> usize {
        self.0.channel.len()
    }

    /// Whether no message is unread.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the inbox was closed or dropped.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// Waits until the inbox is closed or dropped. Dropping this future has no effect.
    pub async fn closed(&self) {
        self.0.channel.over().await;
    }

    /// An address that does not keep the inbox from ending.
    pub fn downgrade(&self) -> WeakAddress<T> {
        WeakAddress(Arc::downgrade(&self.0))
    }

    /// Declares a client or the inbox to be outside, as
    /// [`Sender::outside`](crate::Sender::outside) does.
    #[must_use = "dropping the last address ends its inbox"]
    pub fn outside(self) -> Self {
        self.0.channel.declare(OUTSIDE);
        self
    }
}

impl<T: Send + 'static> Address<T> {
    /// Spawns a goal that sends `message` after `delay`, unless the inbox ends or the goal is
    /// [aborted](JoinHandle::abort) first. It does not keep the inbox from ending.
    ///
    /// # Panics
    /// Outside a tokio runtime with timers.
    #[track_caller]
    pub fn send_after(&self, delay: Duration, message: T) -> JoinHandle<()> {
        let elapsed = futures::stream::once(tokio::time::sleep(delay));
        self.send_each(
            elapsed
                .zip(futures::stream::iter([message]))
                .map(|(_, it)| it),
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
        self.send_each(every(period).map(move |()| make()))
    }

    /// Sends straight into the channel, so that it never counts as a sender.
    #[track_caller]
    fn send_each(
        &self,
        messages: impl futures::Stream<Item = T> + Send + 'static,
    ) -> JoinHandle<()> {
        let channel = self.0.channel.clone();
        spawn(async move {
            watch::note(|| Event::Forwards);
            let send = |message| Permit::new(&channel, Claim::None, false).sending(message);
            let send_all = messages.then(send).all(async |sent| sent.is_ok());
            select(pin!(channel.over()), pin!(send_all)).await;
        })
    }

    /// Lets [`lookup`](Self::lookup) find this address by `name`, anywhere in the current runtime.
    /// That does not keep the inbox from ending, and the name is free again once it has ended or
    /// been closed.
    ///
    /// ```
    /// use klique::Address;
    /// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
    /// let (log, _inbox) = klique::address::<String>(64);
    /// log.register("log")?;
    /// assert_eq!(Address::<String>::lookup("log"), Some(log));
    /// assert_eq!(Address::<String>::lookup("log"), None);
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// [`NameTaken`](crate::ErrorKind::NameTaken), if another address has the name.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn register(&self, name: impl Into<String>) -> Result<(), Error> {
        let entry = Arc::new(self.downgrade());
        let name = name.into();
        Host::with(|host| host.registry.insert(name, entry))
    }

    /// The address that is [registered](Self::register) as `name`, if it takes this type of message.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn lookup(name: &str) -> Option<Self> {
        let entry = Host::with(|host| host.registry.get::<WeakAddress<T>>(name))?;
        entry.upgrade().filter(|address| !address.is_closed())
    }
}

impl<T> WeakAddress<T> {
    /// The address, unless every [`Address`] has been dropped.
    pub fn upgrade(&self) -> Option<Address<T>> {
        self.0.upgrade().map(Address)
    }
}

impl<T: Send + 'static> Entry for WeakAddress<T> {
    fn is_alive(&self) -> bool {
        self.upgrade().is_some_and(|address| !address.is_closed())
    }

    fn id(&self) -> usize {
        self.0.as_ptr().addr()
    }
}

impl<T> Clone for Address<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Clone for WeakAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Addresses are equal if they lead to one inbox.
impl<T> PartialEq for Address<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Address<T> {}

impl<T> fmt::Debug for Address<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Address").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for WeakAddress<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeakAddress").finish_non_exhaustive()
    }
}
