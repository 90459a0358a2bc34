//! JSON, and the envelope `{"version":1,"body":...}` that tells releases apart.

use bytes::Bytes;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::Error;

/// A parser's complaint may quote the message, which can be a megabyte long.
const LONGEST_COMPLAINT: usize = 200;

/// A protocol's version. It is raised whenever an older program would misread a message.
#[derive(Clone, Copy)]
pub(crate) struct Version(pub(super) u32);

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    body: T,
}

impl Version {
    pub(super) fn encode(self, body: &impl Serialize) -> Result<Bytes, Error> {
        let version = self.0;
        to_json(&Envelope { version, body })
    }

    pub(super) fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Error> {
        // Another version's body may have any shape, so look at the version alone first.
        let version = from_json::<Envelope<IgnoredAny>>(bytes)?.version;
        if version != self.0 {
            return Err(Error::protocol(format_args!(
                "a message from another release of klique (version {version}, where {} is spoken)",
                self.0
            )));
        }
        from_json(bytes).map(|envelope: Envelope<T>| envelope.body)
    }

    /// Decodes an answer, which may be a refusal.
    pub(super) fn decode_answer<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Error> {
        self.decode::<Result<T, String>>(bytes)?
            .map_err(|why| Error::protocol(format_args!("the other side refused {why}")))
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Result<Bytes, Error> {
    serde_json::to_vec(value)
        .map(Bytes::from)
        .map_err(unwritable)
}

pub(super) fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(bytes).map_err(malformed)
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
