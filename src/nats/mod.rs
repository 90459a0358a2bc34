//! Searches and processes across machines, over a NATS server.
//!
//! A [`Worker`] lends its pool, and [`Cluster::solve`] uses every worker for any [`Portable`]
//! problem. [`Cluster::serve`] offers a process under a name, and [`Cluster::reach`] gives an
//! ordinary stream to it. `docs/cluster.md` describes the protocol and what happens on failure.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use futures::StreamExt;
//! use klique::nats::Options;
//! use klique::search::Budget;
//! use klique::skeleton::{Problem, Size, Word};
//!
//! # async fn run() -> Result<(), Box<dyn std::error::Error>> {
//! let cluster = Options::new("nats://127.0.0.1:4222").connect().await?;
//! let words = [Word::new("klic", "KLIC", 13), Word::new("cont", "CONTEST", 9)];
//! let problem = Problem::new(Size::square(9)?, words)?;
//! let mut layouts = cluster.solve(problem, Budget::time(Duration::from_secs(10))).await?;
//! while let Some(layout) = layouts.next().await {
//!     println!("{}", layout.score());
//! }
//! cluster.settle().await;
//! # Ok(()) }
//! ```

mod cluster;
mod connection;
mod distributed;
mod error;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod notices;
mod process;
#[cfg(test)]
mod simulation;
mod transport;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use cluster::Cluster;
pub use connection::Options;
pub use distributed::{Portable, Worker};
pub use error::{Error, ErrorKind};
pub use process::{IncomingSlots, Message, OutgoingSlots};

/// Users' code may panic under these locks, but never while their contents are half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
