//! A form with photos or files in it, within limits.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::body::Bytes;
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::StatusCode;
use tableref_vision::Image;
use tableref_vision::source::decode_photo;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{Answer, Problem};
use crate::files;

/// Room for four photos from a 48-megapixel phone.
const MOST_MEGABYTES: usize = 64;
const MOST_FIELDS: usize = 32;
const MOST_PHOTOS: usize = 6;
/// A phone on poor Wi-Fi gets this long, and then gives its place up.
const PATIENCE: Duration = Duration::from_secs(120);
/// Uploads held in memory at once.
static HELD: Semaphore = Semaphore::const_new(3);

struct Field {
    name: String,
    /// The file's own name, or else the field's.
    origin: String,
    bytes: Bytes,
}

/// A `multipart/form-data` body. Decoding its photos is heavy work.
pub struct Upload {
    fields: Vec<Field>,
    _held: SemaphorePermit<'static>,
}

impl Upload {
    /// The name and bytes of each file sent in a field.
    pub fn files<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        let sent = self.fields.iter().filter(move |field| field.name == name && !field.bytes.is_empty());
        sent.map(|field| (field.origin.as_str(), &field.bytes[..]))
    }

    /// A plain field or a text file, if it was sent.
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.files(name).next().map(|(origin, bytes)| files::decode_text(origin, bytes)).transpose()?)
    }

    /// The photos in a field, which may be none.
    pub fn photos(&self, name: &str) -> Result<Vec<Image>> {
        ensure!(self.files(name).count() <= MOST_PHOTOS, "Send at most {MOST_PHOTOS} photos.");
        self.files(name).map(|(origin, bytes)| Ok(decode_photo(origin, bytes)?)).collect()
    }

    /// The first photo in a field that must have one.
    pub fn photo(&self, name: &str) -> Result<Image> {
        let (origin, bytes) =
            self.files(name).next().with_context(|| format!("Send a picture in the field `{name}`."))?;
        Ok(decode_photo(origin, bytes)?)
    }
}

impl<State: Send + Sync> FromRequest<State> for Upload {
    type Rejection = Problem;

    async fn from_request(mut request: Request, state: &State) -> Answer<Self> {
        let held = HELD.try_acquire().map_err(|_| Problem::busy())?;
        DefaultBodyLimit::max(MOST_MEGABYTES << 20).apply(&mut request);
        let form = Multipart::from_request(request, state).await;
        let form = form.map_err(|_| Problem::new(StatusCode::BAD_REQUEST, "Send this as multipart/form-data."))?;
        let too_slow = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "The upload took too long. Try again.");
        Ok(Self { fields: tokio::time::timeout(PATIENCE, read_fields(form)).await.map_err(too_slow)??, _held: held })
    }
}

async fn read_fields(mut form: Multipart) -> Answer<Vec<Field>> {
    let mut fields = Vec::new();
    while let Some(field) = form.next_field().await.map_err(refuse)? {
        if fields.len() == MOST_FIELDS {
            return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, format!("Send at most {MOST_FIELDS} fields.")));
        }
        let name = field.name().unwrap_or_default().to_owned();
        let origin = field.file_name().unwrap_or(&name).to_owned();
        fields.push(Field { name, origin, bytes: field.bytes().await.map_err(refuse)? });
    }
    Ok(fields)
}

fn refuse(error: MultipartError) -> Problem {
    let message = match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => {
            format!("The upload is over {MOST_MEGABYTES} MB. Send fewer or smaller photos.")
        }
        _ => "The upload was cut short. Try again.".into(),
    };
    Problem::new(error.status(), message)
}
