//! One search on many machines.
//!
//! The *caller* announces its search and runs a *coordinator*, which hands out the problem, checks
//! solutions, and leases the pieces of the proof from a *ledger*. A *worker* opens a *session* for
//! each search that it hears of. Every machine that searches, the caller included, does so as a
//! *participant*. The coordinator, the ledger and the participant do no input or output.

mod caller;
pub(super) mod coordinator;
mod ledger;
mod participant;
mod portable;
pub(super) mod protocol;
mod session;
#[cfg(test)]
mod tests;
pub(super) mod transfer;
mod worker;

pub use portable::Portable;
pub use worker::Worker;
