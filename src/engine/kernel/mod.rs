//! The scheduler and the few primitives beneath variables and streams.
//!
//! All of the engine's `unsafe` code is in four files here: `lock`, `stage`, `waker` and `job`.

pub(super) mod cause;
pub(super) mod context;
pub(super) mod job;
pub(super) mod lock;
pub(super) mod mailbox;
mod run_queue;
pub(super) mod scheduler;
pub(super) mod stage;
pub(super) mod sync;
pub(super) mod table;
pub(super) mod waiters;
mod waker;
pub(super) mod watch;
