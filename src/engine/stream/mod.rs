//! Streams: unbounded, bounded, demand-driven, merged and shared.

mod backlog;
mod bounded;
mod channel;
mod merger;
mod outlet;
mod receiver;
mod room;
mod sender;

pub use self::bounded::{BoundedSender, Permit, bounded, on_demand};
pub use self::merger::{BoundedMerger, Merger, bounded_merger, merger};
pub use self::receiver::Receiver;
pub use self::sender::{Sender, stream};
