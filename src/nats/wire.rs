//! The envelope of every message: `{"version":1,"body":...}`.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::Error;

/// Raised whenever a message changes so that an older program would misread it.
const VERSION: u32 = 1;
/// A parser's complaint may quote the message, which can be a megabyte long.
const LONGEST_COMPLAINT: usize = 200;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    body: T,
}

pub(super) fn encode(body: &impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(&Envelope {
        version: VERSION,
        body,
    })
    .map_err(unwritable)
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    // Another version's body may have any shape, so look at the version alone first.
    let Envelope {
        version,
        body: IgnoredAny,
    } = serde_json::from_slice(bytes).map_err(malformed)?;
    if version != VERSION {
        return Err(Error::protocol(format_args!(
            "a message of version {version}, where {VERSION} is spoken"
        )));
    }
    serde_json::from_slice(bytes)
        .map(|envelope: Envelope<T>| envelope.body)
        .map_err(malformed)
}

pub(super) fn malformed(cause: serde_json::Error) -> Error {
    Error::protocol(format_args!(
        "a malformed message ({:.LONGEST_COMPLAINT$})",
        cause.to_string()
    ))
}

pub(super) fn unwritable(cause: serde_json::Error) -> Error {
    Error::protocol(format_args!(
        "a value that cannot be sent as JSON ({cause})"
    ))
}
