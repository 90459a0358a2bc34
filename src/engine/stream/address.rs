//! Addresses: the cloneable way into a service's inbox.

use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};
use std::time::Duration;

use super::channel::{Channel, Kind, OUTSIDE};
use super::notes::Note;
use super::outlet::{Outlet, impl_sink};
use super::send_half::SendHalf;
use super::{Permit, Receiver};
use crate::engine::host::Host;
use crate::engine::kernel::traced;
use crate::engine::registry::Entry;
use crate::engine::{Error, SendError, TrySendError, Var, Writer, blocking};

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
    let (half, inbox) = SendHalf::open(Kind::Inbox, Some(capacity));
    (Address(Outlet::new(half)), inbox)
}

/// The way into an inbox, for any number of clients. The inbox ends once the last clone is dropped,
/// and cleanly even if a client panicked or was aborted. Each clone is a [`Sink`](futures::Sink).
///
/// With a subscriber at `INFO` or finer, the tracing span in which a message is sent goes with it. The
/// goal that receives the message is in that span until it next reads the inbox.
pub struct Address<T>(Outlet<T>);

/// An [`Address`] that does not keep its inbox from ending: the kind for a process to keep of itself.
pub struct WeakAddress<T>(Weak<Channel<T>>);

impl<T> Address<T> {
    #[inline]
    pub(super) fn channel(&self) -> &Arc<Channel<T>> {
        &self.0.half.channel
    }

    /// Waits for room and sends a message, or gives it back if the inbox was closed or dropped.
    ///
    /// Dropping this future drops the message unsent. Where that matters, as in a `select!`,
    /// [`reserve`](Self::reserve) first.
    #[inline]
    pub fn send(&self, message: T) -> impl Future<Output = Result<(), SendError<T>>> {
        self.0.send(message)
    }

    /// Waits for room for one message, as [`BoundedSender::reserve`](crate::BoundedSender::reserve)
    /// does. The span that goes with it is the one in which the permit is used.
    pub async fn reserve(&self) -> Result<Permit<'_, T>, SendError<()>> {
        self.0.apply().granted().await
    }

    /// Sends a message if there is room now, and otherwise gives it back.
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        self.0.apply().try_send(message)
    }

    /// Waits for room, sends the message that `request` builds around a reply slot, and waits for
    /// the reply. Dropping this future withdraws the request only if it has not been sent yet; the
    /// process can tell by [`Writer::closed`].
    #[track_caller]
    pub fn ask<R>(
        &self,
        request: impl FnOnce(Writer<R>) -> T,
    ) -> impl Future<Output = Result<R, Error>> {
        self.0.ask(request)
    }

    /// The first half of [`ask`](Self::ask): waits for room and sends the request. Gives the reply to
    /// await, or else the message that the inbox refused.
    #[track_caller]
    pub fn request<R>(
        &self,
        request: impl FnOnce(Writer<R>) -> T,
    ) -> impl Future<Output = Result<Var<R>, SendError<T>>> {
        self.0.ask(request).sent()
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
        self.0.ask(request).within(limit)
    }

    /// Sends a message that overtakes all but earlier urgent ones. It takes no room, and so never
    /// waits: keep it for the few messages that control a process.
    pub fn send_urgent(&self, message: T) -> Result<(), SendError<T>> {
        let (request, mut state) = (traced::request(), self.channel().state.lock());
        if state.closed {
            drop(state);
            return Err(SendError(message));
        }
        state.overtake(
            message,
            Note {
                request,
                urgent: true,
            },
        );
        Channel::notify(state);
        Ok(())
    }

    /// Sends a request at once, as [`send_urgent`](Self::send_urgent) does, and returns the reply.
    #[track_caller]
    pub fn ask_urgent<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Var<R> {
        let (slot, reply) = self.0.half.reply_slot();
        reply.unless_refused(self.send_urgent(request(slot)))
    }

    /// [`send`](Self::send) for a plain thread, which it blocks.
    ///
    /// # Panics
    /// In async code.
    #[track_caller]
    pub fn blocking_send(&self, message: T) -> Result<(), SendError<T>> {
        blocking::wait("Address::blocking_send", self.send(message))
    }

    /// [`ask`](Self::ask) for a plain thread, which it blocks.
    ///
    /// # Panics
    /// In async code.
    #[track_caller]
    pub fn blocking_ask<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Result<R, Error> {
        blocking::wait("Address::blocking_ask", self.ask(request))
    }

    /// The number of unread messages.
    pub fn len(&self) -> usize {
        self.channel().len()
    }

    /// Whether no message is unread.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the inbox was closed or dropped.
    pub fn is_closed(&self) -> bool {
        self.0.half.is_closed()
    }

    /// Waits until the inbox is closed or dropped. Dropping this future has no effect.
    pub async fn closed(&self) {
        self.channel().over().await;
    }

    /// Waits until the inbox is dropped, and says why its process ended: cleanly, or with the error,
    /// panic or abort that it ended for. A restart is no end. Dropping this future has no effect.
    ///
    /// The future does not keep the inbox from ending.
    pub fn ended(&self) -> impl Future<Output = Result<(), Error>> + use<T> {
        let channel = self.channel().clone();
        async move { channel.ending().await.map_or(Ok(()), Err) }
    }

    /// An address that does not keep the inbox from ending.
    pub fn downgrade(&self) -> WeakAddress<T> {
        WeakAddress(Arc::downgrade(self.channel()))
    }

    /// Declares a client or the inbox to be outside, as
    /// [`Sender::outside`](crate::Sender::outside) does.
    #[must_use = "dropping the last address ends its inbox"]
    pub fn outside(self) -> Self {
        self.channel().declare(OUTSIDE);
        self
    }
}

impl<T: Send + 'static> Address<T> {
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
        Host::current().registry.insert(name.into(), entry)
    }

    /// The address that is [registered](Self::register) as `name`, if it takes this type of message.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn lookup(name: &str) -> Option<Self> {
        let entry = Host::current().registry.get::<WeakAddress<T>>(name)?;
        entry.upgrade().filter(|address| !address.is_closed())
    }
}

impl<T> WeakAddress<T> {
    /// The address, unless every [`Address`] has been dropped.
    pub fn upgrade(&self) -> Option<Address<T>> {
        Some(Address(Outlet::new(SendHalf::another(self.0.upgrade()?)?)))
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

impl_sink!(Address);

impl<T> Clone for Address<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(Outlet::new(self.0.half.fork()))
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
        Arc::ptr_eq(self.channel(), other.channel())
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
