//! The reply to a request that cannot be served.

use std::fmt::Display;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

/// A status, and `{"error":"..."}` with a sentence for the user.
#[derive(Debug)]
pub(super) struct Refusal {
    status: StatusCode,
    why: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, why: impl Display) -> Self {
        Self {
            status,
            why: why.to_string(),
        }
    }

    pub(super) fn bad_input(why: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, why)
    }

    /// The server already has as many `things` as it takes.
    pub(super) fn busy(limit: usize, things: &str) -> Self {
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            format_args!("the server is at its limit of {limit} {things} at once; try again soon"),
        )
    }

    pub(super) fn fault(cause: impl Display) -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            format_args!("the server failed: {cause}"),
        )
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
        (self.status, Json(json!({ "error": self.why }))).into_response()
    }
}
