//! Streams: unbounded, bounded, demand-driven, merged and shared.

mod backlog;
mod bounded;
mod channel;
mod entrance;
mod merger;
mod outlet;
mod receiver;
mod room;
mod sender;
mod shared;

pub use self::bounded::{BoundedSender, Permit, bounded, on_demand};
pub(super) use self::entrance::Close;
pub use self::merger::{BoundedMerger, Merger, bounded_merger, merger};
pub use self::receiver::Receiver;
pub use self::sender::{Sender, stream};
pub use self::shared::SharedReceiver;
