//! Skeleton's routes. The server keeps no list and no puzzle: each request brings them.

mod export;
mod layout;
mod list;
mod search;

pub(super) use export::{export, preview};
pub(super) use list::words;
pub(super) use search::{make, solve};
