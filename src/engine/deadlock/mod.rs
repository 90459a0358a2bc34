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
//! still counted. That holds for a goal that ends too: it is counted until its future is dropped.
//!
//! So at zero no goal runs, none is about to, and only the scope's own goals could wake one. That
//! verdict is never false.
//!
//! # A cycle among goals that run on
//!
//! Rust cannot see a value move, so nobody knows for sure which goal holds an end. `evidence` says
//! who last did, and `wait_graph` finds goals that by this evidence wait only for one another. That is a
//! suspicion: an end may have gone to a goal that runs on, through a mutex or a tokio channel. So a
//! closed scope only warns while such a goal exists. A strict scope has the promise that no end
//! travels so, and the explorer can repeat a run that it gave up wrongly.
//!
//! # The diagnosis
//!
//! Dropping a goal does show what it held. So once the scope is given up, the suspects are dropped
//! first, and the ends that go with each make the cycle in the report. A suspicion that this
//! confirms is certain, and any other is reported as probable.

mod diagnosis;
mod evidence;
mod tracker;
mod verdict;
mod wait_graph;

pub(super) use self::diagnosis::{Diagnosis, Findings};
pub(super) use self::tracker::{LiveToken, Scope, Watched};
pub(super) use self::verdict::OnCycle;
