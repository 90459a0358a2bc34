//! The reply to a request that cannot be served.

use std::fmt::Display;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A status, and `{"error":"..."}` with a sentence for the user.
#[derive(Debug)]
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    fields: Map<String, Value>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, why: impl Display) -> Self {
        let fields = Map::from_iter([("error".to_owned(), why.to_string().into())]);
        Self { status, fields }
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
        if let Value::Object(fields) = json!(details) {
            self.fields.extend(fields);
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
        (self.status, Json(self.fields)).into_response()
    }
}
