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

use super::Refusal;

/// As much as a word list may be, and a hundred times a saved game page.
pub(super) const MAX_BODY_BYTES: usize = crate::wordlist::MAX_BYTES;
/// A sender that has stalled must not keep its place for ever.
const UPLOAD_TIME: Duration = Duration::from_secs(60);

/// A whole request, within the limits.
pub(super) struct Call {
    parameters: HashMap<String, String>,
    pub(super) body: Bytes,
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

    /// A parameter whose values stand between commas.
    pub(super) fn list<T: FromStr<Err: Display>>(
        &self,
        name: &str,
    ) -> Result<Option<Vec<T>>, Refusal> {
        let values = |text: &str| text.split(',').map(|value| parse(name, value)).collect();
        self.text(name).map(values).transpose()
    }

    /// The body as a move in a game. It is read on the runtime's thread, so it must be short.
    pub(super) fn event<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        const MAX_BYTES: usize = 4 << 10;
        if self.body.len() > MAX_BYTES {
            return Err(too_large(format_args!("{MAX_BYTES} bytes for an event")));
        }
        serde_json::from_slice(&self.body)
            .map_err(|cause| Refusal::bad_input(format_args!("not an event: {cause}")))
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
        let too_slow = |_| {
            let why = format!("the upload took more than {} s", UPLOAD_TIME.as_secs());
            Refusal::new(StatusCode::REQUEST_TIMEOUT, why)
        };
        let body = tokio::time::timeout(UPLOAD_TIME, receive(request.into_body()))
            .await
            .map_err(too_slow)??;
        Ok(Self { parameters, body })
    }
}

/// Refuses a body as soon as it is known to be too large, whether announced or found out.
async fn receive(body: Body) -> Result<Bytes, Refusal> {
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    loop {
        let announced = axum::body::HttpBody::size_hint(&chunks).lower();
        if announced.saturating_add(bytes.len() as u64) > MAX_BODY_BYTES as u64 {
            return Err(too_large(format_args!("{} MiB", MAX_BODY_BYTES >> 20)));
        }
        match chunks.next().await {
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
