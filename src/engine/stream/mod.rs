//! Streams: unbounded, bounded, demand-driven, merged, shared, and behind an address.
//! `channel` has the states that they all have in common.

mod address;
mod bounded;
mod channel;
mod entrance;
mod merger;
mod notes;
mod outlet;
mod permit;
mod reading;
mod receiver;
mod send_half;
mod sender;
mod shared;
mod ticks;
mod window;

pub use self::address::{Address, WeakAddress, address};
pub use self::bounded::{BoundedSender, bounded, on_demand};
pub(super) use self::entrance::Close;
pub use self::merger::{BoundedMerger, Merger, bounded_merger, merger};
pub use self::permit::Permit;
pub use self::receiver::Receiver;
pub use self::sender::{Sender, stream};
pub use self::shared::{SharedReceiver, Topic};
