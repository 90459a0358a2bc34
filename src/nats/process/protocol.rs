//! The subjects and messages of a served process.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::nats::{Error, ErrorKind};

/// The most reply slots in one message.
pub(super) const MOST_SLOTS: usize = 1024;
const LONGEST_NAME: usize = 64;

/// Where a process takes [`Open`] requests.
pub(super) fn door(name: &str) -> Result<String, Error> {
    let is_plain = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte));
    if is_plain && (1..=LONGEST_NAME).contains(&name.len()) {
        Ok(format!("klique.process.{name}"))
    } else {
        let rule = format_args!("use 1 to {LONGEST_NAME} letters, digits and - _ :");
        Err(Error::new(
            ErrorKind::Usage,
            format_args!("{name:?} cannot name a process: {rule}"),
        ))
    }
}

/// Where a session takes [`Request`]s. It dies with its server, so a process that is started again
/// never sees the repeat of a message.
pub(super) fn session(name: &str) -> String {
    format!("klique.session.{name}")
}

/// Answered with the name of a new session.
#[derive(Serialize, Deserialize)]
pub(super) struct Open {
    pub(super) kind: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Request<P> {
    /// A list of [`Packed`] messages, numbered from `first`. Answered with how many the session has
    /// taken in all, which falls short while the process's inbox is full.
    Send { first: u64, messages: P },
    /// Answered with the [`Answer`]s after the first `collected`, as soon as there are any, or with
    /// none after a second.
    Collect { collected: u64 },
    /// Answered with nothing.
    Close,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Packed {
    pub(super) body: Value,
    /// The session's numbers for this message's reply slots.
    pub(super) slots: std::ops::Range<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    pub(super) slot: u64,
    pub(super) value: Result<Value, String>,
}

/// The bytes that `item` takes in a JSON list.
pub(super) fn size_in_list(item: &impl Serialize) -> usize {
    serde_json::to_vec(item).map_or(0, |json| json.len()) + ",".len()
}

/// How many of the leading `sizes` fit in `room` together.
pub(super) fn how_many_fit(sizes: impl Iterator<Item = usize>, room: usize) -> usize {
    sizes
        .scan(room, |room, size| {
            room.checked_sub(size).inspect(|&left| *room = left)
        })
        .count()
}
