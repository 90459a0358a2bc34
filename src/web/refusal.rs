//! The reply to a request that cannot be served.

use std::fmt::Display;

use axum::Json;
use axum::body::to_bytes;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Map, Value};

/// A status, and `{"error":"..."}` with a sentence for the user.
#[derive(Debug, Serialize)]
pub(super) struct Refusal {
    #[serde(skip)]
    pub(super) status: StatusCode,
    error: String,
    #[serde(flatten)]
    details: Map<String, Value>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, why: impl Display) -> Self {
        Self {
            status,
            error: why.to_string(),
            details: Map::new(),
        }
    }

    /// The same request may succeed later.
    pub(super) fn busy(why: impl Display) -> Self {
        let why = format_args!("the server is {why}; try again soon");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, why)
    }

    pub(super) fn bad_input(why: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, why)
    }

    pub(super) fn fault(cause: impl Display) -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            format_args!("the server failed: {cause}"),
        )
    }

    /// Adds the fields of `details`, from which the page offers a remedy.
    pub(super) fn with(mut self, details: impl Serialize) -> Self {
        if let Ok(Value::Object(fields)) = serde_json::to_value(details) {
            self.details.extend(fields);
        }
        self
    }
}

/// A process that gives no reply has failed.
impl From<crate::Error> for Refusal {
    fn from(cause: crate::Error) -> Self {
        Self::fault(cause)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

/// Gives the router's own refusals, which are plain text or empty, the form of ours.
pub(super) async fn explain(response: Response) -> Response {
    let (status, media_type) = (response.status(), response.headers().get(CONTENT_TYPE));
    if status.as_u16() < 400 || media_type.is_some_and(|name| name == "application/json") {
        return response;
    }
    if status == StatusCode::METHOD_NOT_ALLOWED {
        let why = "this address takes only the methods that the Allow header lists";
        return Refusal::new(status, why).into_response();
    }
    let text = to_bytes(response.into_body(), usize::MAX).await;
    Refusal::new(status, String::from_utf8_lossy(&text.unwrap_or_default())).into_response()
}
