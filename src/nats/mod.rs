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
mod distributed;
mod error;
mod options;
mod process;
mod wire;

pub use cluster::Cluster;
pub use distributed::{Portable, Worker};
pub use error::{Error, ErrorKind};
pub use options::Options;
pub use process::{IncomingSlots, Message, OutgoingSlots};
