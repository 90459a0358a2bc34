//! Names for addresses, whatever their messages are.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use super::Error;

pub(super) trait Entry: Any + Send + Sync {
    /// Whether it still has a right to its name.
    fn is_alive(&self) -> bool;

    /// A number that entries for one inbox have in common.
    fn id(&self) -> usize;
}

#[derive(Default)]
pub(super) struct Registry(RwLock<HashMap<String, Arc<dyn Entry>>>);

impl Registry {
    pub fn insert(&self, name: String, entry: Arc<dyn Entry>) -> Result<(), Error> {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let holder = entries.get(&name).filter(|holder| holder.is_alive());
        if holder.is_some_and(|holder| holder.id() != entry.id()) {
            return Err(Error::name_taken(&name));
        }
        // Sweeping only before the map would grow costs a constant for each name.
        let mut _dead = Vec::new();
        if entries.len() == entries.capacity() {
            _dead = entries.extract_if(|_, entry| !entry.is_alive()).collect();
            let alive = entries.len();
            entries.reserve(alive);
        }
        let _replaced = entries.insert(name, entry);
        drop(entries);
        Ok(())
    }

    pub fn get<E: Entry>(&self, name: &str) -> Option<Arc<E>> {
        let entries = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let entry: Arc<dyn Any + Send + Sync> = entries.get(name)?.clone();
        entry.downcast().ok()
    }
}
