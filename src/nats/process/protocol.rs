//! The subjects and messages of a served process.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::nats::wire::Version;
use crate::nats::{Cluster, Error, ErrorKind};

pub(crate) const VERSION: Version = Version(1);
/// The most reply slots in one message.
pub(crate) const MOST_SLOTS: usize = 1024;
const LONGEST_NAME: usize = 64;
/// Room in a payload for the envelope and a message's small fields.
const ENVELOPE_BYTES: usize = 512;

/// Where a process takes [`Open`] requests.
pub(crate) fn process(name: &str) -> Result<String, Error> {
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
pub(crate) fn session(name: &str) -> String {
    format!("klique.session.{name}")
}

/// Answered with the name of a new session.
#[derive(Serialize, Deserialize)]
pub(crate) struct Open {
    pub(crate) kind: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request<P> {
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
pub(crate) struct Packed {
    pub(crate) body: Value,
    /// The session's numbers for this message's reply slots.
    pub(crate) slots: std::ops::Range<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) slot: u64,
    pub(crate) value: Result<Value, String>,
}

/// The most bytes that a list of messages or answers may take.
pub(crate) fn room(cluster: &Cluster) -> usize {
    let max_payload = cluster.transport.max_payload();
    max_payload.saturating_sub(ENVELOPE_BYTES)
}

/// The bytes that `item` takes in a JSON list.
pub(crate) fn size_in_list(item: &impl Serialize) -> usize {
    serde_json::to_vec(item).map_or(0, |json| json.len()) + ",".len()
}

/// How many of the leading `sizes` fit in `room` together.
pub(crate) fn how_many_fit(sizes: impl Iterator<Item = usize>, room: usize) -> usize {
    sizes
        .scan(room, |room, size| {
            room.checked_sub(size).inspect(|&left| *room = left)
        })
        .count()
}
