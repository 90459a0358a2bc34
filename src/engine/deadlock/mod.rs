//! Finding deadlock among the goals of a closed scope.
//!
//! # A scope that is still
//!
//! A scope counts its *live* goals. A goal is live from the moment it is spawned or woken until a
//! poll of it ends with nothing having woken it since the poll began. It stays live beyond that if
//! something other than the engine might wake it, and wakers tell us when that is so.
//!
//! Each poll is given a fresh *public* waker. A timer, a socket or any other foreign future can
//! wake the goal only by keeping a clone, and the goal is live while any clone exists. The engine's
//! variables and streams recognize the public waker and keep a *private* one instead, which does
//! not count. One that was declared outside keeps the public waker, like a foreign future.
//!
//! The race to fear is a count that touches zero while a wake-up is on its way, between nodes for
//! instance. It cannot. The private waker makes its goal live at once, on the waker's thread,
//! before the goal's node hears of it. Whoever calls it is a goal of the scope in mid-poll, and so
//! still counted. That holds for a goal that ends too: it is counted until it has left its groups.
//! An abort, which needs no waker, makes its goal live in the same way.
//!
//! So at zero no goal runs, none is about to, and only the scope's own goals could wake one. That
//! verdict is never false. Nor is it if the only live goals are *tickers*, which can do nothing but
//! send on one stream, and nobody waits for what they do.
//!
//! # A cycle among goals that run on
//!
//! Rust cannot see a value move, so nobody knows for sure which goal holds an end. The scope notes
//! who last did, and `wait_graph` finds goals that by this evidence wait only for one another. That is a
//! suspicion, since an end may have gone to a goal that runs on. So it is a warning, and ends nothing.
//!
//! # The diagnosis
//!
//! Dropping a goal does show what it held. So once a scope is given up, the ends that go with each
//! goal make the cycle in the report. The explorer drops the goals at the end of every run, and so
//! can prove a cycle even beside goals that run on.

mod diagnosis;
mod tracker;
mod verdict;
mod wait_graph;

pub(super) use self::diagnosis::Diagnosis;
pub(super) use self::tracker::{LiveToken, Scope, Watched};
