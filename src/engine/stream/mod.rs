//! Streams: unbounded, bounded, demand-driven, merged, shared, and behind an address.

mod address;
mod backlog;
mod bounded;
mod channel;
mod entrance;
mod merger;
mod permit;
mod reading;
mod receiver;
mod room;
mod send_half;
mod sender;
mod shared;
mod window;

pub use self::address::{Address, WeakAddress, address};
pub use self::bounded::{BoundedSender, bounded, on_demand};
pub(super) use self::entrance::Close;
pub use self::merger::{BoundedMerger, Merger, bounded_merger, merger};
pub use self::permit::Permit;
pub use self::receiver::Receiver;
pub use self::sender::{Sender, stream};
pub use self::shared::{SharedReceiver, Topic};
