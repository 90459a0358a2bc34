//! `klique serve`, as a browser sees it. The tests in a real browser are in `browser.py`.

#![cfg(feature = "web")]

mod client;
mod connections;
mod games;
mod limits;
mod serving;
#[cfg(unix)]
#[path = "../support/signals.rs"]
mod signals;
mod skeleton;
