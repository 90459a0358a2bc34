//! Names for addresses, whatever their messages are.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use super::{Address, Error, ErrorKind, WeakAddress};

/// A weak address, and whether it still has a right to its name.
type Entry = (Box<dyn Any + Send + Sync>, fn(&dyn Any) -> bool);

#[derive(Default)]
pub(super) struct Registry(RwLock<HashMap<String, Entry>>);

fn open<T: 'static>(weak: &dyn Any) -> Option<Address<T>> {
    let address = weak.downcast_ref::<WeakAddress<T>>()?.upgrade();
    address.filter(|address| !address.is_closed())
}

impl Registry {
    pub fn insert<T: Send + 'static>(&self, name: String, new: &Address<T>) -> Result<(), Error> {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let is_alive = |(weak, is_alive): &Entry| is_alive(&**weak);
        let holder = entries.get(&name).filter(|holder| is_alive(holder));
        if holder.is_some_and(|(weak, _)| open(&**weak).as_ref() != Some(new)) {
            let text = format!("another address is registered as `{name}`");
            return Err(Error::described(ErrorKind::NameTaken, text));
        }
        // Sweeping only before the map would grow costs a constant for each name.
        if entries.len() == entries.capacity() {
            entries.retain(|_, entry| is_alive(entry));
            let alive = entries.len();
            entries.reserve(alive);
        }
        let is_open = |weak: &dyn Any| open::<T>(weak).is_some();
        entries.insert(name, (Box::new(new.downgrade()), is_open));
        Ok(())
    }

    pub fn get<T: 'static>(&self, name: &str) -> Option<Address<T>> {
        let entries = self.0.read().unwrap_or_else(PoisonError::into_inner);
        open(&*entries.get(name)?.0)
    }
}
