//! What outlives a request: games and running searches.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;

use super::Refusal;

/// A limited number of values, each under an id that other visitors cannot guess.
pub(super) struct Table<T> {
    /// What the values are, in the plural.
    name: &'static str,
    capacity: usize,
    entries: Mutex<HashMap<String, Entry<T>>>,
}

struct Entry<T> {
    value: T,
    last_used: Instant,
}

impl<T: Clone> Table<T> {
    pub(super) fn new(name: &'static str, capacity: usize) -> Self {
        Self {
            name,
            capacity,
            entries: Mutex::default(),
        }
    }

    pub(super) fn insert(&self, value: T) -> Result<String, Refusal> {
        let mut entries = self.entries();
        if entries.len() >= self.capacity {
            return Err(Refusal::busy(self.capacity, self.name));
        }
        let (id, last_used) = (fresh_id(), Instant::now());
        entries.insert(id.clone(), Entry { value, last_used });
        Ok(id)
    }

    pub(super) fn get(&self, id: &str) -> Result<T, Refusal> {
        let mut entries = self.entries();
        let entry = entries.get_mut(id).ok_or_else(|| {
            let why = format!(
                "this is no longer one of the server's {}; start a new one",
                self.name
            );
            Refusal::new(StatusCode::NOT_FOUND, why)
        })?;
        entry.last_used = Instant::now();
        Ok(entry.value.clone())
    }

    pub(super) fn remove(&self, id: &str) {
        self.entries().remove(id);
    }

    pub(super) fn remove_idle(&self, idle: Duration) {
        self.entries()
            .retain(|_, entry| entry.last_used.elapsed() < idle);
    }

    pub(super) fn len(&self) -> usize {
        self.entries().len()
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<String, Entry<T>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// 128 bits of a hash whose secret key comes from the system's generator.
fn fresh_id() -> String {
    let keyed = RandomState::new();
    format!("{:016x}{:016x}", keyed.hash_one(0), keyed.hash_one(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_idle_value_gives_up_its_place() {
        let table = Table::new("games", 1);
        let id = table.insert('a').unwrap();
        table.remove_idle(Duration::MAX);
        assert!(table.insert('b').is_err());
        table.remove_idle(Duration::ZERO);
        assert!(table.get(&id).is_err());
        assert_ne!(table.insert('b').unwrap(), id);
    }
}
