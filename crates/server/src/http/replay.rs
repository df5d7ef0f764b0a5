//! Checking a recorded game, which is the same for every game. The answer is one JSON object a line, sent as the video
//! is watched, and a reader that leaves stops the work.

use std::convert::Infallible;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use tableref_engine::replay::Listener;
use tableref_engine::words::{Language, Objection, Worded};
use tableref_engine::{Home, Narration, Report};
use tableref_vision::Image;
use tableref_vision::source::{FrameSource, Video};
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::wrappers::ReceiverStream;

use super::{Answer, Videos, data_url};

/// Pixels.
const PICTURE_WIDTH: usize = 1280;
/// Later verdicts come with no picture, so that no video can fill a phone's memory. A game has a few dozen.
const MAX_PICTURES: usize = 200;
const MAX_UNSENT_LINES: usize = 8;
/// A replay takes minutes, so it has a turn of its own and keeps no dispute waiting.
static WATCHING: Semaphore = Semaphore::const_new(1);
/// For one that was just cancelled to stop.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
pub struct Recording<Choices> {
    /// Its id.
    video: String,
    #[serde(default)]
    mirrored: bool,
    #[serde(flatten)]
    choices: Choices,
}

struct Lines {
    sender: mpsc::Sender<Result<String, Infallible>>,
    language: Language,
    whole_seconds: u64,
    pictures: usize,
    first_verdict: Option<f64>,
}

impl Lines {
    fn send(&self, line: Value) -> Result<()> {
        Ok(self.sender.blocking_send(Ok(format!("{}\n", self.language.choose(line))))?)
    }

    /// With a picture of the table, on which the players can be told apart.
    fn result(&self, report: Report, video: &mut Video) -> Result<Value> {
        video.seek(self.first_verdict.unwrap_or(video.time() / 2.0))?;
        let table = data_url(&video.picture()?.no_wider_than(PICTURE_WIDTH)?)?;
        Ok(json!({ "result": report.json, "table": table, "size": video.size() }))
    }
}

impl Listener for Lines {
    fn watched(&mut self, seconds: f64) -> Result<()> {
        if std::mem::replace(&mut self.whole_seconds, seconds as u64) == seconds as u64 {
            return Ok(());
        }
        self.send(json!({ "watched": seconds }))
    }

    fn hear(&mut self, time: f64, narration: &Narration, picture: Option<&Image>) -> Result<()> {
        let Some(moment) = &narration.moment else { return Ok(()) };
        self.first_verdict.get_or_insert(time);
        self.pictures += 1;
        let picture = picture.filter(|_| self.pictures <= MAX_PICTURES);
        let mut moment = json!(moment);
        moment["time"] = time.into();
        moment["picture"] = picture.map(|it| data_url(&it.no_wider_than(PICTURE_WIDTH)?)).transpose()?.into();
        self.send(json!({ "moment": moment }))
    }
}

/// The lines have `watched` or `moment`, and the last has `result` or `error`.
pub async fn answer<Choices: Send + 'static>(
    home: &Home,
    language: Language,
    Recording { video, mirrored, choices }: Recording<Choices>,
    replay: impl FnOnce(Choices, &Path, &mut Video, &mut dyn Listener) -> Result<Report> + Send + 'static,
) -> Answer<Response> {
    let path = Videos(home).path(&video)?;
    let turn = tokio::time::timeout(PATIENCE, WATCHING.acquire()).await.map_err(|_| Objection::Busy)??;
    let (sender, receiver) = mpsc::channel(MAX_UNSENT_LINES);
    let mut lines = Lines { sender, language, whole_seconds: 0, pictures: 0, first_verdict: None };
    tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let watch = || {
            let mut video = Video::open_skipping(&path)?.mirrored(mirrored);
            let report = replay(choices, &path, &mut video, &mut lines)?;
            lines.result(report, &mut video)
        };
        let last = watch().unwrap_or_else(|error| json!({ "error": error.words() }));
        lines.send(last).ok();
    });
    let body = Body::from_stream(ReceiverStream::new(receiver));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
}
