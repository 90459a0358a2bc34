//! The path of a game or a search, which is also the name of its process.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use axum::http::HeaderName;
use axum::http::header::LOCATION;

/// It prints like `/api/lights/0f3a…`.
pub(super) struct Location {
    path: &'static str,
    pub(super) id: String,
}

impl Location {
    pub(super) fn new(path: &'static str, id: &str) -> Self {
        let id = id.to_owned();
        Self { path, id }
    }

    /// One that other visitors cannot guess: 128 bits of a hash whose secret key comes from the
    /// system's generator.
    pub(super) fn fresh(path: &'static str) -> Self {
        let keyed = RandomState::new();
        let id = format!("{:016x}{:016x}", keyed.hash_one(0), keyed.hash_one(1));
        Self { path, id }
    }

    pub(super) fn header(&self) -> (HeaderName, String) {
        (LOCATION, self.to_string())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.path, self.id)
    }
}
