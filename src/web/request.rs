//! A request's parameters and its body.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequest, Query, Request};
use axum::http::StatusCode;
use bytes::Bytes;
use futures::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::Refusal;
use super::connection::{Client, Work};

/// As much as a word list may be, and a hundred times a saved game page.
pub(super) const MAX_BODY_BYTES: usize = crate::wordlist::MAX_BYTES;

/// A whole request, within the limits.
pub(super) struct Call {
    parameters: HashMap<String, String>,
    pub(super) body: Bytes,
    pub(super) client: Client,
    _work: Work,
}

impl Call {
    /// An empty parameter, as a form's blank field gives, counts as absent.
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        let value = self.parameters.get(name)?;
        (!value.is_empty()).then_some(value)
    }

    pub(super) fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Refusal> {
        self.text(name).map(|text| parse(name, text)).transpose()
    }

    pub(super) fn require<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, Refusal> {
        self.get(name)?
            .ok_or_else(|| Refusal::bad_input(format_args!("{name}: a value is needed")))
    }

    pub(super) fn switch(&self, name: &str, default: bool) -> Result<bool, Refusal> {
        Ok(self.get(name)?.unwrap_or(default))
    }

    pub(super) fn seed(&self) -> Result<u64, Refusal> {
        Ok(self.get("seed")?.unwrap_or(0))
    }

    /// A parameter whose values stand between commas.
    pub(super) fn list<T: FromStr<Err: Display>>(
        &self,
        name: &str,
    ) -> Result<Option<Vec<T>>, Refusal> {
        let values = |text: &str| text.split(',').map(|value| parse(name, value)).collect();
        self.text(name).map(values).transpose()
    }

    /// The body as a move in a game.
    pub(super) fn event<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        self.json("an event", 4 << 10)
    }

    /// A body that is to be read on the runtime's thread, and so must be short.
    pub(super) fn short_body(&self, what: &str, max_bytes: usize) -> Result<&[u8], Refusal> {
        if self.body.len() > max_bytes {
            return Err(too_large(format_args!("{max_bytes} bytes for {what}")));
        }
        Ok(&self.body)
    }

    pub(super) fn json<T: DeserializeOwned>(
        &self,
        what: &str,
        max_bytes: usize,
    ) -> Result<T, Refusal> {
        serde_json::from_slice(self.short_body(what, max_bytes)?)
            .map_err(|cause| Refusal::bad_input(format_args!("not {what}: {cause}")))
    }
}

fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T, Refusal> {
    text.parse()
        .map_err(|cause| Refusal::bad_input(format_args!("{name}: {cause}")))
}

impl<S: Sync> FromRequest<S> for Call {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let Query(parameters) = Query::try_from_uri(request.uri()).map_err(Refusal::bad_input)?;
        let client = request.extensions().get::<Client>().cloned();
        let client = client.expect("every connection gives its requests one");
        let time = client.transfer_time();
        let body = timeout(time, receive(request.into_body(), client.timeout))
            .await
            .map_err(|_| too_slow("took more than", time))??;
        Ok(Self {
            parameters,
            body,
            _work: client.start_work(),
            client,
        })
    }
}

/// Refuses a body as soon as it is known to be too large, whether announced or found out.
async fn receive(body: Body, longest_pause: Duration) -> Result<Bytes, Refusal> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    loop {
        let announced = axum::body::HttpBody::size_hint(&chunks).lower();
        if announced.saturating_add(bytes.len() as u64) > MAX_BODY_BYTES as u64 {
            return Err(too_large(format_args!("{} MiB", MAX_BODY_BYTES >> 20)));
        }
        let chunk = timeout(longest_pause, chunks.next()).await;
        match chunk.map_err(|_| too_slow("stalled for", longest_pause))? {
            Some(chunk) => bytes.extend_from_slice(&chunk.map_err(Refusal::bad_input)?),
            None => return Ok(bytes.into()),
        }
    }
}

fn too_large(limit: impl Display) -> Refusal {
    Refusal::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format_args!("the request is larger than the limit of {limit}"),
    )
}

fn too_slow(how: &str, time: Duration) -> Refusal {
    let why = format!("the upload {how} {} s", time.as_secs_f64());
    Refusal::new(StatusCode::REQUEST_TIMEOUT, why)
}
