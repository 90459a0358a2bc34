//! Taking the reply slots out of a message, and putting new ones in on the other side.

use std::fmt;

use futures::FutureExt;
use futures::future::BoxFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Writer;
use crate::nats::{Error, wire};

/// A message that can go to a process on another machine.
///
/// Its data travels as JSON. Its reply slots stay behind and are bound when the answers return;
/// `pack` and `unpack` must take them in the same order.
///
/// ```
/// use klique::Writer;
/// use klique::nats::{IncomingSlots, Message, OutgoingSlots};
///
/// struct Double(i64, Writer<i64>);
///
/// impl Message for Double {
///     const KIND: &'static str = "double 1";
///     type Body = i64;
///
///     fn pack(self, slots: &mut OutgoingSlots) -> i64 {
///         slots.keep(self.1);
///         self.0
///     }
///
///     fn unpack(number: i64, slots: &mut IncomingSlots) -> Self {
///         Self(number, slots.make())
///     }
/// }
/// ```
pub trait Message: Send + Sized + 'static {
    /// Names the type and its version. A process refuses clients of another kind.
    const KIND: &'static str;

    /// The message without its slots.
    type Body: Serialize + DeserializeOwned;

    /// Hands the message's reply slots, at most 1,024, to `slots` and returns the rest.
    fn pack(self, slots: &mut OutgoingSlots) -> Self::Body;

    /// Rebuilds the message around reply slots from `slots`.
    fn unpack(body: Self::Body, slots: &mut IncomingSlots) -> Self;
}

/// A reply slot of any type, waiting for its answer.
pub(super) type Waiting = Box<dyn FnOnce(Result<Value, Error>) + Send>;

/// Takes the reply slots of a message that is leaving.
pub struct OutgoingSlots(pub(super) Vec<Waiting>);

impl OutgoingSlots {
    /// Keeps `slot` until its answer comes, or fails it if none can.
    pub fn keep<R: DeserializeOwned + Send + 'static>(&mut self, slot: Writer<R>) {
        self.0.push(Box::new(|answer| {
            match answer.and_then(|value| serde_json::from_value(value).map_err(wire::malformed)) {
                Ok(reply) => slot.bind(reply),
                Err(error) => slot.fail(error),
            }
        }));
    }
}

/// Gives the reply slots of a message that has arrived.
pub struct IncomingSlots(pub(super) Vec<BoxFuture<'static, Result<Value, String>>>);

impl IncomingSlots {
    /// A slot whose value, or failure, goes back to the next slot that the sender kept.
    pub fn make<R: Serialize + Send + 'static>(&mut self) -> Writer<R> {
        let (slot, reply) = crate::var();
        let answer = reply.map(|reply| match reply {
            Ok(reply) => {
                serde_json::to_value(reply).map_err(|cause| wire::unwritable(cause).to_string())
            }
            Err(error) => Err(error.to_string()),
        });
        self.0.push(answer.boxed());
        slot
    }
}

impl fmt::Debug for OutgoingSlots {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("OutgoingSlots")
            .field(&self.0.len())
            .finish()
    }
}

impl fmt::Debug for IncomingSlots {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("IncomingSlots")
            .field(&self.0.len())
            .finish()
    }
}
