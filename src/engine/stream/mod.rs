//! Streams: unbounded, bounded, demand-driven, merged, shared, and behind an address.
//! `channel` has the states that they all have in common.

#[macro_use]
mod methods;

mod address;
mod channel;
mod joining;
mod merger;
mod notes;
mod outlet;
mod permit;
mod reading;
mod receiver;
mod sender;
mod shared;
mod ticks;
mod window;

pub use self::address::{Address, WeakAddress, address};
pub(super) use self::joining::Close;
pub use self::merger::{BoundedMerger, Merger, bounded_merger, merger};
pub use self::permit::Permit;
pub use self::receiver::Receiver;
pub use self::sender::{BoundedSender, Sender, bounded, on_demand, stream};
pub use self::shared::{SharedReceiver, Topic};
