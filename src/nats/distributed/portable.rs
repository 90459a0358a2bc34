//! Problems that can travel, and how machines know that they divide one alike.

use std::any::type_name;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::sync::LazyLock;

use ring::digest::{SHA256, digest};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::search::Divisible;
use crate::{shapeshifter, skeleton};

/// A [`Divisible`] problem that can travel, with its solutions, as JSON.
pub trait Portable:
    Divisible<Solution: Serialize + DeserializeOwned> + Serialize + DeserializeOwned
{
    /// The name by which workers know this kind of problem. Put a version in it, and raise that
    /// when the JSON or the rules change.
    const KIND: &'static str;

    /// Names the code that divides the search, such as a hash of its source.
    ///
    /// Pieces add up to a proof only among machines that agree in this, and by default only among
    /// those that run the very same executable. The others still share their solutions, and work on
    /// a proof of their own.
    const DIVISION: Option<&'static str> = None;
}

impl Portable for skeleton::Problem {
    const KIND: &'static str = concat!("skeleton 1 of klique ", env!("CARGO_PKG_VERSION"));
    const DIVISION: Option<&'static str> = Some(env!("KLIQUE_SOURCE"));
}

impl Portable for shapeshifter::Game {
    const KIND: &'static str = concat!("shapeshifter 1 of klique ", env!("CARGO_PKG_VERSION"));
    const DIVISION: Option<&'static str> = Some(env!("KLIQUE_SOURCE"));
}

/// A hash of the code that divides `P` on this machine. The first call may read the executable.
pub(super) fn dividing_code<P: Portable>() -> u64 {
    let mut hasher = DefaultHasher::new();
    match P::DIVISION {
        Some(name) => (name, usize::BITS).hash(&mut hasher),
        None => (type_name::<P>(), *EXECUTABLE).hash(&mut hasher),
    }
    hasher.finish()
}

/// A hash of this program's file. A program that cannot read itself agrees with no other.
static EXECUTABLE: LazyLock<u64> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    match std::env::current_exe().and_then(std::fs::read) {
        // This is assembly, so a debug build's hundreds of megabytes take no seconds either.
        Ok(bytes) => hasher.write(digest(&SHA256, &bytes).as_ref()),
        Err(_) => hasher = RandomState::new().build_hasher(),
    }
    hasher.finish()
});
