//! The scheduler and the few primitives beneath variables and streams.
//!
//! Read it in this order:
//!
//! 1. `lock` is the one lock, which guards each stream and each node.
//! 2. `job` is a goal's allocation, and `table` has the states that a goal passes through on its
//!    `home`, the part of a node that other threads can reach.
//! 3. `scheduler` runs a node in turns, which `clock` measures, and `runner` makes each poll.
//! 4. `sharing` moves goals between the nodes of a set.
//! 5. `coop`, `cause`, `watch` and `traced` are what an operation may have to tell the poll that it
//!    is in: that it is time to yield, why an end was dropped, what is awaited, and for whom.
//!
//! The kernel's `unsafe` code is in `sync`, `barrier`, `lock`, `arena`, `pages`, `pair`, `job`, `table`
//! and `waker`.

mod arena;
mod barrier;
pub(super) mod cause;
mod clock;
pub(super) mod context;
pub(super) mod coop;
pub(super) mod fuel;
pub(super) mod home;
pub(super) mod job;
pub(super) mod lock;
pub(super) mod pages;
pub(super) mod pair;
mod run_queue;
mod runner;
pub(super) mod scheduler;
pub(super) mod sharing;
pub(super) mod sync;
pub(super) mod table;
pub(super) mod traced;
pub(super) mod waiters;
pub(super) mod waker;
pub(super) mod watch;
