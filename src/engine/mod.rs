//! Variables, streams, mergers and the priority scheduler.

mod choice;
mod error;
mod goal;
mod group;
mod kernel;
#[cfg(all(test, klique_loom))]
mod loom_tests;
mod node;
mod process;
mod stall;
mod stream;
mod timer;
mod tracked;
mod var;

#[cfg(doctest)]
#[doc = include_str!("../../docs/engine.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/klic-mapping.md")]
struct Mapping;

/// The attribute that an implementation of [`Process`] needs.
pub use async_trait::async_trait;

pub use self::choice::{Choice, Source};
pub use self::error::{Error, ErrorKind, SendError, TrySendError};
pub use self::goal::{
    DEFAULT_PRIORITY, Goal, JoinHandle, current_priority, lower_priority, spawn, yield_now,
};
pub use self::group::{Group, closed_scope};
pub use self::node::{Node, suspended};
pub use self::process::{Process, Restart, start, supervise};
pub use self::stall::{Awaited, Suspended, WaitKind};
pub use self::stream::{
    BoundedMerger, BoundedSender, Merger, Permit, Receiver, Sender, SharedReceiver, bounded,
    bounded_merger, merger, on_demand, stream,
};
pub use self::timer::{after, every};
pub use self::var::{Var, Writer, var};
