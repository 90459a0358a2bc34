//! Telling the user of trouble that is worked around.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use super::lock;

const REPEAT_AFTER: Duration = Duration::from_secs(10);
const MOST_AT_ONCE: usize = 50;

/// Passes notices on, without letting a faulty peer flood the user.
#[derive(Clone)]
pub(crate) struct Notices {
    hear: Arc<dyn Fn(&str) + Send + Sync>,
    recent: Arc<Mutex<HashMap<String, Instant>>>,
}

impl Notices {
    pub(super) fn new(hear: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            hear: Arc::new(hear),
            recent: Arc::default(),
        }
    }

    pub(super) fn tell(&self, notice: impl Display) {
        let notice = notice.to_string();
        let mut recent = lock(&self.recent);
        recent.retain(|_, told| told.elapsed() < REPEAT_AFTER);
        if recent.len() < MOST_AT_ONCE && !recent.contains_key(&notice) {
            recent.insert(notice.clone(), Instant::now());
            drop(recent);
            (self.hear)(&notice);
        }
    }
}
