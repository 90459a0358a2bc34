//! The scheduler and the few primitives beneath variables and streams.
//!
//! All of the engine's `unsafe` code is here, in `lock`, `recycle`, `stage`, `waker`, `job` and
//! `sync`.

pub(super) mod cause;
pub(super) mod context;
pub(super) mod job;
pub(super) mod lock;
pub(super) mod mailbox;
mod recycle;
mod run_queue;
pub(super) mod scheduler;
pub(super) mod stage;
pub(super) mod sync;
pub(super) mod table;
pub(super) mod waiters;
pub(super) mod waker;
pub(super) mod watch;
