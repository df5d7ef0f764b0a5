//! A refused request: a status, and words that the page shows as they are.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use tableref_engine::words::Objection;

pub type Answer<T> = Result<T, Problem>;

#[derive(Debug)]
pub struct Problem {
    status: StatusCode,
    message: String,
}

impl Problem {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn not_found(message: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn too_slow() -> Self {
        Self::new(StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive. Try again.")
    }

    pub fn busy() -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, "The referee is busy. Try again in a moment.")
    }
}

/// The program's errors are already worded for players, and nearly all are about what was sent.
impl<Error: Into<anyhow::Error>> From<Error> for Problem {
    fn from(error: Error) -> Self {
        let error = error.into();
        let status = match error.downcast_ref() {
            Some(Objection::NotForThisLink | Objection::Secret) => StatusCode::FORBIDDEN,
            Some(Objection::NoSuchGame) => StatusCode::NOT_FOUND,
            Some(Objection::Failed) => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        Self::new(status, format!("{error:#}"))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.message }))).into_response()
    }
}
