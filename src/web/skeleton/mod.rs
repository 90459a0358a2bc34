//! Skeleton's routes. The server keeps no list and no puzzle: each request brings them.

mod document;
mod export;
mod layout;
mod list;
mod preview;
mod search;

pub(super) use export::export;
pub(super) use list::words;
pub(super) use preview::preview;
pub(super) use search::{make, solve};
