//! `cameras`: lists the webcams, and tries one.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use tableref_engine::files::save;
use tableref_engine::{Report, Status};
use tableref_vision::Error;
use tableref_vision::source::{CameraTrouble, FrameSource, LiveCamera, list_cameras};

use crate::outputs::Outputs;
use crate::pictures::Pictures;

/// Seconds of frames to let pass, while the camera sets its exposure and focus.
const WARM_UP: f64 = 2.0;
/// The longest that a camera may take to start.
const LONGEST_START: Duration = Duration::from_secs(15);

/// List the webcams, or take a photo with one
#[derive(Args)]
#[command(after_help = "Examples:
  tableref cameras
  tableref cameras --photo table.jpg
  tableref cameras --photo table.jpg --source http://192.168.1.20:8080/video")]
pub struct Cameras {
    /// Save what the camera sees, to check its view or to calibrate it
    #[arg(long, value_name = "OUT")]
    photo: Option<PathBuf>,
    /// A camera's number or name, or a stream's address [default: the first camera]
    #[arg(long, requires = "photo")]
    source: Option<String>,
    #[command(flatten)]
    pictures: Pictures,
}

impl Cameras {
    pub fn run(self) -> Result<Report> {
        Outputs::beside([]).picture(&self.photo)?;
        match &self.photo {
            Some(out) => take_photo(self.source.as_deref(), self.pictures, out),
            None => list(),
        }
    }
}

fn list() -> Result<Report> {
    let cameras = list_cameras()?;
    let entries: Vec<_> = cameras.iter().map(|camera| json!({"id": camera.id, "name": camera.name})).collect();
    let (status, words) = if cameras.is_empty() {
        (Status::Unsure, CameraTrouble::NonePresent.to_string())
    } else {
        (Status::Done, cameras.iter().map(|camera| format!("{}  {}\n", camera.id, camera.name)).collect())
    };
    Report::new(status, words, &json!({"cameras": entries}))
}

fn take_photo(source: Option<&str>, pictures: Pictures, out: &Path) -> Result<Report> {
    let mut camera = match source {
        Some(address) if LiveCamera::is_stream_address(address) => LiveCamera::stream(address),
        choice => LiveCamera::webcam(choice),
    };
    let (opened, mut times) = (Instant::now(), Vec::new());
    while times.last().is_none_or(|last| last - times[0] < WARM_UP) {
        match camera.advance() {
            Err(Error::Camera(CameraTrouble::Starting)) if opened.elapsed() < LONGEST_START => {}
            time => times.extend(time?),
        }
    }
    let mut picture = camera.picture()?.clone();
    if pictures.mirrored {
        picture.mirror();
    }
    save::picture(out, &picture)?;
    let ([width, height], rate) = (picture.size(), (times.len() - 1) as f64 / (times[times.len() - 1] - times[0]));
    let words = format!("Wrote {}. The camera gives {width} x {height} at {rate:.0} frames a second.", out.display());
    Report::new(Status::Done, words, &json!({"size": [width, height], "rate": rate}))
}
