//! The scheduler and the few primitives beneath variables and streams.
//!
//! A module imports only from the paragraphs above its own. All of the engine's `unsafe` code is in
//! `sync`, `barrier`, `batch`, `pages`, `lock`, `arena`, `pair`, `job`, `table`, `waker` and `biased`.

pub(super) mod batch;
pub(super) mod goal_id;
pub(super) mod pages;
mod run_queue;
pub(super) mod sync;
pub(super) mod waiters;

mod arena;
mod barrier;
pub(super) mod fuel;

pub(super) mod lock;
pub(super) mod pair;

pub(super) mod job;

pub(super) mod mailbox;

pub(super) mod table;

pub(super) mod context;

pub(super) mod cause;
pub(super) mod traced;
pub(super) mod waker;

pub(super) mod coop;
pub(super) mod watch;

pub(super) mod biased;
mod runner;

pub(super) mod scheduler;
