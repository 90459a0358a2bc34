//! The scheduler and the few primitives beneath variables and streams.
//!
//! Read it in this order:
//!
//! 1. `context` is all that a thread knows, and `lock` guards each stream and each node.
//! 2. `job` is a goal's allocation, and `table` has the states that a goal passes through on its
//!    `home`, the part of a node that other threads can reach.
//! 3. `scheduler` runs a node in turns, which `clock` measures, and `runner` makes each poll.
//!    `stepping` runs it for tests instead.
//! 4. `sharing` moves goals between the nodes of a set.
//! 5. `coop`, `cause`, `watch` and `traced` are what an operation may have to tell the poll that it
//!    is in: that it is time to yield, why an end was dropped, what is awaited, and for whom.

#[allow(unsafe_code)]
mod arena;
#[allow(unsafe_code)]
mod barrier;
pub(super) mod cause;
mod clock;
#[allow(unsafe_code)]
pub(super) mod context;
pub(super) mod coop;
#[allow(unsafe_code)]
mod counted;
pub(super) mod home;
#[allow(unsafe_code)]
pub(super) mod job;
#[allow(unsafe_code)]
mod lock;
#[allow(unsafe_code)]
pub(super) mod pages;
mod run_queue;
mod runner;
mod scheduler;
pub(super) mod sharing;
mod stepping;
pub(super) mod sync;
#[allow(unsafe_code)]
pub(super) mod table;
pub(super) mod traced;
mod waiters;
#[allow(unsafe_code)]
pub(super) mod waker;
pub(super) mod watch;

pub(super) use self::cause::Cause;
pub(super) use self::context::{Venue, here};
pub(super) use self::counted::Counted;
pub(super) use self::home::Home;
pub(super) use self::lock::{Guard, Lock};
pub(super) use self::scheduler::Scheduler;
pub(super) use self::sync::{Id, Mutex, defer, id_of};
pub(super) use self::waiters::{Ticket, Waiters, sweep, wait_until};
pub(super) use self::waker::GoalRef;
