//! A refused request: a status, and words that the page shows as they are.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::json;
use tableref_engine::words::{Language, Objection, Text, Worded};

pub type Answer<T> = Result<T, Problem>;

#[derive(Clone, Debug)]
pub struct Problem {
    status: StatusCode,
    message: Text,
}

impl Problem {
    /// For what only a program can get wrong, and so is told in English.
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: Text::same(message) }
    }

    pub fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn not_found(message: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn told_in(&self, language: Language) -> Response {
        (self.status, Json(json!({ "error": self.message.of(language) }))).into_response()
    }
}

/// The program's errors are already worded for players, and nearly all are about what was sent.
impl<Error: Into<anyhow::Error>> From<Error> for Problem {
    fn from(error: Error) -> Self {
        let error = error.into();
        let status = match error.downcast_ref() {
            Some(Objection::NotForThisLink | Objection::OnlyAtTheTable | Objection::NoKey | Objection::Secret) => {
                StatusCode::FORBIDDEN
            }
            Some(Objection::NoSuchGame | Objection::VideoGone) => StatusCode::NOT_FOUND,
            Some(Objection::VideoTooLarge) => StatusCode::PAYLOAD_TOO_LARGE,
            Some(Objection::NoRoomForVideo) => StatusCode::INSUFFICIENT_STORAGE,
            Some(Objection::TooSlow) => StatusCode::REQUEST_TIMEOUT,
            Some(Objection::Busy) => StatusCode::TOO_MANY_REQUESTS,
            Some(Objection::Failed) => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        Self { status, message: error.words() }
    }
}

/// The guard knows the language, and gives it its body.
impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, Extension(self)).into_response()
    }
}
