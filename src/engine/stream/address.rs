//! Addresses: the cloneable way into a service's inbox.

use std::future::poll_fn;
use std::sync::{Arc, Weak};
use std::time::Duration;

use derive_where::derive_where;

use super::channel::{Channel, Kind};
use super::{Receiver, notes::Note, outlet::Outlet, outlet::Sending};
use crate::engine::{Error, ErrorKind, Host, SendError, Var, Writer, blocking, kernel::traced};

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
    Outlet::open(Kind::Inbox, Some(capacity), Address)
}

/// The way into an inbox, for any number of clients. The inbox ends once the last clone is dropped,
/// and cleanly even if a client panicked or was aborted. Each clone is a [`Sink`](futures::Sink).
///
/// With a subscriber at `INFO` or finer, the tracing span in which a message is sent goes with it. The
/// goal that receives the message is in that span until it next reads the inbox.
#[derive_where(Clone, Debug)]
pub struct Address<T>(#[derive_where(skip)] pub(super) Outlet<T>);

/// An [`Address`] that does not keep its inbox from ending: the kind for a process to keep of itself.
#[derive_where(Clone, Debug)]
pub struct WeakAddress<T>(#[derive_where(skip)] Weak<Channel<T>>);

sender_methods!(Address, true);
bounded_methods!(Address);

impl<T> Address<T> {
    /// The first half of [`ask`](Self::ask): waits for room and sends the request. Gives the reply to
    /// await, or else the message that the inbox refused.
    #[track_caller]
    pub fn request<R>(
        &self,
        request: impl FnOnce(Writer<R>) -> T,
    ) -> impl Future<Output = Result<Var<R>, SendError<T>>> {
        let asking = self.0.ask(request);
        async { asking.sending.await.map(|()| asking.reply) }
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
        let mut asking = self.0.ask(request);
        async move {
            let timed = tokio::time::timeout(limit, &mut asking).await;
            let text = || format!("no reply came within {limit:?}");
            timed.unwrap_or_else(|_| match asking.sending {
                Sending(_, Some(_unsent)) => {
                    Err(Error::described(ErrorKind::TimedOut, text()).unread())
                }
                _ => Err(Error::described(ErrorKind::TimedOut, text())),
            })
        }
    }

    /// Sends a message that overtakes all but earlier urgent ones. It takes no room, and so never
    /// waits: keep it for the few messages that control a process.
    pub fn send_urgent(&self, message: T) -> Result<(), SendError<T>> {
        let (request, urgent) = (traced::request(), true);
        let mut state = self.0.channel.state.lock();
        if state.closed {
            drop(state);
            return Err(SendError(message));
        }
        state.overtake(message, Note { request, urgent });
        Channel::notify(state);
        Ok(())
    }

    /// Sends a request at once, as [`send_urgent`](Self::send_urgent) does, and returns the reply.
    #[track_caller]
    pub fn ask_urgent<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Var<R> {
        let (slot, reply) = self.0.reply_slot();
        reply.unless_refused(self.send_urgent(request(slot)))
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
        self.0.channel.len()
    }

    /// Whether no message is unread.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Waits until the inbox is dropped, and says why its process ended: cleanly, or with the error,
    /// panic or abort that it ended for. A restart is no end. Dropping this future has no effect.
    ///
    /// The future does not keep the inbox from ending.
    pub fn ended(&self) -> impl Future<Output = Result<(), Error>> + use<T> {
        let channel = self.0.channel.clone();
        async move {
            channel.wait_for(|state| state.gone).await;
            let cause = channel.state.lock().extras().ending.clone();
            let Some(cause) = cause else { return Ok(()) };
            let failure = poll_fn(|cx| cause.poll(cx.waker())).await;
            failure.map_or(Ok(()), Err)
        }
    }

    /// An address that does not keep the inbox from ending.
    pub fn downgrade(&self) -> WeakAddress<T> {
        WeakAddress(Arc::downgrade(&self.0.channel))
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
        Host::current().registry.insert(name.into(), self)
    }

    /// The address that is [registered](Self::register) as `name`, if it takes this type of message.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn lookup(name: &str) -> Option<Self> {
        Host::current().registry.get(name)
    }
}

impl<T> WeakAddress<T> {
    /// The address, unless every [`Address`] has been dropped.
    pub fn upgrade(&self) -> Option<Address<T>> {
        Outlet::another(self.0.upgrade()?).map(Address)
    }
}

/// Addresses are equal if they lead to one inbox.
impl<T> PartialEq for Address<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.channel, &other.0.channel)
    }
}

impl<T> Eq for Address<T> {}
