//! A form with photos or files in it, within limits.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::StatusCode;
use tableref_engine::words::Objection;
use tableref_engine::{Home, files};
use tableref_vision::Image;
use tableref_vision::source::decode_photo;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{Answer, Problem, Videos};

/// Room for four photos from a 48-megapixel phone.
const MAX_MEGABYTES: usize = 64;
const MAX_FIELDS: usize = 32;
const MAX_PHOTOS: usize = 6;
/// A phone on poor Wi-Fi gets this long, and then gives its place up.
const PATIENCE: Duration = Duration::from_secs(120);
/// One that has stopped coming gets this long.
const SILENCE: Duration = Duration::from_secs(15);
/// Bytes of uploads held in memory at once. They count as they come, so one that stalls keeps no other out.
static HELD: Semaphore = Semaphore::const_new((3 * MAX_MEGABYTES) << 20);

struct Field {
    name: String,
    /// The file's own name, or else the field's.
    origin: String,
    bytes: Vec<u8>,
}

/// A `multipart/form-data` body. Decoding its photos is heavy work.
pub struct Upload {
    fields: Vec<Field>,
    held: Vec<SemaphorePermit<'static>>,
}

impl Upload {
    /// The name and bytes of each file sent in a field.
    pub fn files<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        let sent = self.fields.iter().filter(move |field| field.name == name && !field.bytes.is_empty());
        sent.map(|field| (field.origin.as_str(), &field.bytes[..]))
    }

    /// Refuses any other field than these, and more of one than its limit, so that nothing sent is passed over.
    pub fn expect_only(&self, known: &[(&str, usize)]) -> Result<()> {
        if let Some(field) = self.fields.iter().find(|field| known.iter().all(|(name, _)| *name != field.name)) {
            let names: Vec<_> = known.iter().map(|(name, _)| format!("`{name}`")).collect();
            bail!("There is no field `{}`. The fields are {}.", field.name, names.join(", "));
        }
        for &(name, limit) in known {
            ensure!(self.files(name).count() <= limit, "The field `{name}` takes at most {limit}.");
        }
        // A browser sends an empty file with no name for a chooser that was left alone.
        let empty = self
            .fields
            .iter()
            .find(|field| field.bytes.is_empty() && ![&field.name, ""].contains(&field.origin.as_str()));
        empty.map_or(Ok(()), |field| bail!("{}: this file is empty. Send it again.", field.origin))
    }

    /// The photos in a field that must have some, for work that needs colour.
    pub fn colour_photos(&self, name: &str) -> Result<Vec<Image>> {
        let photos = self.photos(name)?;
        ensure!(!photos.is_empty(), "Send a picture in the field `{name}`.");
        ensure!(!photos.iter().any(Image::is_grey), Objection::GreyPhoto);
        Ok(photos)
    }

    /// A plain field or a text file, if it was sent.
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.files(name).next().map(|(origin, bytes)| files::decode_text(origin, bytes)).transpose()?)
    }

    /// The photos in a field, which may be none.
    pub fn photos(&self, name: &str) -> Result<Vec<Image>> {
        ensure!(self.files(name).count() <= MAX_PHOTOS, "Send at most {MAX_PHOTOS} photos.");
        self.files(name).map(|file| self.decode(file)).collect()
    }

    /// The first photo in a field that must have one.
    pub fn photo(&self, name: &str) -> Result<Image> {
        self.decode(self.files(name).next().with_context(|| format!("Send a picture in the field `{name}`."))?)
    }

    fn decode(&self, (origin, bytes): (&str, &[u8])) -> Result<Image> {
        let mut photo = decode_photo(origin, bytes)?;
        if self.is_mirrored()? {
            photo.mirror();
        }
        Ok(photo)
    }

    /// Whether the field `mirrored` says that the pictures must be flipped back.
    pub fn is_mirrored(&self) -> Result<bool> {
        let said = self.text("mirrored")?;
        said.map_or(Ok(false), |text| text.trim().parse().context("The field `mirrored` takes true or false."))
    }

    /// The file of the video whose id is in the field `video`, which takes the place of the field `photo`.
    pub fn video(&self, home: &Home) -> Result<Option<PathBuf>> {
        let Some((_, id)) = self.files("video").next() else { return Ok(None) };
        ensure!(self.files("photo").next().is_none(), "Send either `photo` or `video`.");
        let id = str::from_utf8(id).context("The field `video` takes the id that /api/v1/videos gave.")?;
        Videos(home).path(id.trim()).map(Some)
    }
}

impl<State: Send + Sync> FromRequest<State> for Upload {
    type Rejection = Problem;

    async fn from_request(mut request: Request, state: &State) -> Answer<Self> {
        DefaultBodyLimit::max(MAX_MEGABYTES << 20).apply(&mut request);
        let form = Multipart::from_request(request, state).await;
        let form = form.map_err(|_| Problem::new(StatusCode::BAD_REQUEST, "Send this as multipart/form-data."))?;
        tokio::time::timeout(PATIENCE, read_fields(form)).await.map_err(|_| Objection::TooSlow)?
    }
}

async fn read_fields(mut form: Multipart) -> Answer<Upload> {
    let mut upload = Upload { fields: Vec::new(), held: Vec::new() };
    while let Some(mut field) = promptly(form.next_field(), too_large).await? {
        if upload.fields.len() == MAX_FIELDS {
            return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, format!("Send at most {MAX_FIELDS} fields.")));
        }
        let name = field.name().unwrap_or_default().to_owned();
        let (origin, mut bytes) = (field.file_name().unwrap_or(&name).to_owned(), Vec::new());
        while let Some(chunk) = promptly(field.chunk(), too_large).await? {
            upload.held.push(HELD.try_acquire_many(chunk.len() as u32).map_err(|_| Objection::Busy)?);
            bytes.extend_from_slice(&chunk);
        }
        upload.fields.push(Field { name, origin, bytes });
    }
    Ok(upload)
}

/// The next piece of a form.
pub(super) async fn promptly<T>(
    next: impl Future<Output = Result<T, MultipartError>>,
    too_large: fn() -> Problem,
) -> Answer<T> {
    tokio::time::timeout(SILENCE, next).await.map_err(|_| Objection::TooSlow)?.map_err(|error| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => too_large(),
        status => Problem::new(status, "The upload was cut short. Try again."),
    })
}

fn too_large() -> Problem {
    let message = format!("The upload is over {MAX_MEGABYTES} MB. Send fewer or smaller photos.");
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}
