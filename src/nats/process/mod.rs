//! A process on one machine, used from another through an ordinary stream.
//!
//! A client opens a *session* and then repeats two requests: one sends numbered messages, and the
//! other collects numbered answers. Both sides remember how far they have got, so a request that
//! is repeated after a loss has no second effect.

mod client;
mod lights;
mod message;
pub(super) mod protocol;
mod server;

pub use message::{IncomingSlots, Message, OutgoingSlots};
