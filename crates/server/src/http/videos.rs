//! Videos that were sent to be judged. Each is streamed to a file in the home folder, and known by an id until it is
//! discarded, so that trying another card needs no second upload.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::{StatusCode, header};
use rand::distr::{Alphanumeric, SampleString};
use tableref_engine::words::{Objection, unplayable};
use tableref_engine::{Home, is_plain_name};
use tableref_vision::Error;
use tableref_vision::source::Video;
use tempfile::NamedTempFile;
use tokio::sync::Semaphore;
use tokio::task::block_in_place;

use super::upload::promptly;
use super::{Answer, Problem, SharedTable};

const MAX_BYTES: u64 = 2 << 30;
/// Room for a form's own lines around the video.
const FORM_BYTES: u64 = 4096;
/// One for each player. The oldest makes way for another.
const MAX_KEPT: usize = 4;
/// Letters and digits: 130 bits, so that nobody finds another's video.
const ID_LENGTH: usize = 22;
const BUFFER_BYTES: usize = 1 << 20;
/// With those that are kept, this bounds what videos take of the disk.
static ARRIVING: Semaphore = Semaphore::const_new(2);

/// The videos in a home.
pub struct Videos<'a>(pub &'a Home);

/// The field `video` of a `multipart/form-data` body. Its file is deleted unless it is kept, as when the sender cancels.
pub struct SentVideo {
    name: String,
    file: NamedTempFile,
}

impl FromRequest<SharedTable> for SentVideo {
    type Rejection = Problem;

    async fn from_request(mut request: Request, table: &SharedTable) -> Answer<Self> {
        let stated = request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
        if stated > Some(MAX_BYTES + FORM_BYTES) {
            return Err(Objection::VideoTooLarge.into());
        }
        let _arriving = ARRIVING.try_acquire().map_err(|_| Objection::Busy)?;
        DefaultBodyLimit::max((MAX_BYTES + FORM_BYTES) as usize).apply(&mut request);
        let misshapen =
            || Problem::new(StatusCode::BAD_REQUEST, "Send multipart/form-data with the one field `video`.");
        let mut form = Multipart::from_request(request, table).await.map_err(|_| misshapen())?;
        let too_large = || Objection::VideoTooLarge.into();
        let field = promptly(form.next_field(), too_large).await?;
        let mut field = field.filter(|field| field.name() == Some("video")).ok_or_else(misshapen)?;
        let name = field.file_name().unwrap_or("video").to_owned();

        let folder = Videos(&table.home).folder();
        let file = block_in_place(|| fs::create_dir_all(&folder).and_then(|()| NamedTempFile::new_in(&folder)));
        let mut writer = BufWriter::with_capacity(BUFFER_BYTES, file.context(Objection::NoRoomForVideo)?);
        while let Some(chunk) = promptly(field.chunk(), too_large).await? {
            block_in_place(|| writer.write_all(&chunk)).context(Objection::NoRoomForVideo)?;
        }
        let file = block_in_place(|| writer.into_inner()).map_err(|_| Objection::NoRoomForVideo)?;
        Ok(Self { name, file })
    }
}

impl Videos<'_> {
    fn folder(&self) -> PathBuf {
        self.0.join("videos-being-judged")
    }

    /// Gives its id, if it can be played.
    pub fn keep(&self, SentVideo { name, file }: SentVideo) -> Result<String> {
        Video::open(file.path()).map_err(|error| match error {
            Error::File { cause, remedy, .. } => unplayable(&name, &cause, &remedy).into(),
            other => anyhow::Error::from(other),
        })?;
        let entries = fs::read_dir(self.folder())?.flatten();
        // Those that are still arriving are hidden files.
        let mut kept: Vec<_> = entries.filter(|entry| is_plain_name(&entry.file_name().to_string_lossy())).collect();
        kept.sort_by_cached_key(|entry| entry.metadata().and_then(|it| it.modified()).ok());
        for oldest in kept.iter().rev().skip(MAX_KEPT - 1) {
            fs::remove_file(oldest.path()).ok();
        }
        let id = Alphanumeric.sample_string(&mut rand::rng(), ID_LENGTH);
        file.persist(self.folder().join(&id)).context(Objection::NoRoomForVideo)?;
        Ok(id)
    }

    pub fn path(&self, id: &str) -> Result<PathBuf> {
        Ok(Some(self.folder().join(id))
            .filter(|path| is_plain_name(id) && path.is_file())
            .ok_or(Objection::VideoGone)?)
    }

    pub fn discard(&self, id: &str) {
        self.path(id).map(fs::remove_file).ok();
    }
}

/// Deletes every video that was sent, also before a crash.
pub fn discard_videos(home: &Home) {
    fs::remove_dir_all(Videos(home).folder()).ok();
}
