//! Variables, streams, mergers and the priority scheduler.

mod blocking;
mod choice;
mod deadlock;
mod error;
mod escort;
#[cfg(feature = "test-util")]
mod explore;
mod goal;
mod group;
mod host;
mod join;
mod kernel;
#[cfg(all(test, klique_loom))]
mod loom_tests;
mod node;
mod process;
mod registry;
#[allow(unsafe_code)]
mod sendable;
mod stall;
mod stream;
mod supervisor;
#[allow(unsafe_code)]
mod thread;
mod timer;
mod var;

#[cfg(all(doctest, feature = "test-util"))]
#[doc = include_str!("../../docs/engine.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/klic-mapping.md")]
struct Mapping;

/// The attribute that an implementation of [`Process`] needs.
pub use async_trait::async_trait;

pub use self::choice::{Choice, Source};
pub use self::error::{Error, ErrorKind, SendError, TryRecvError, TrySendError};
#[cfg(feature = "test-util")]
pub use self::explore::{Counterexample, Explorer, explore, quiet};
pub use self::goal::{DEFAULT_PRIORITY, Goal, current_priority, lower_priority, spawn, yield_now};
pub use self::group::{Group, closed_scope};
pub use self::join::JoinHandle;
pub use self::node::{Node, Nodes, suspended};
pub use self::process::{Process, start};
pub use self::stall::{Awaited, Suspended, WaitKind};
pub use self::stream::{
    Address, BoundedMerger, BoundedSender, Merger, Permit, Receiver, Sender, SharedReceiver, Topic,
    WeakAddress, address, bounded, bounded_merger, merger, on_demand, stream,
};
pub use self::supervisor::{Inboxes, Restart, supervise, supervise_with};
pub use self::timer::{after, every};
pub use self::var::{Var, Writer, var};
use self::{escort::Escort, host::Host};

type Name = std::borrow::Cow<'static, str>;

/// A place in the user's source.
type Site = &'static std::panic::Location<'static>;
