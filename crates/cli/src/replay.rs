//! What the replays of all games share in a terminal: progress, and calls printed as they happen.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tableref_engine::files::save;
use tableref_engine::replay::Listener;
use tableref_engine::words::clock;
use tableref_engine::{GAMES, Narration, Report, live};
use tableref_vision::Image;
use tableref_vision::source::Video;

use crate::outputs::folder_for;

/// Where there is no terminal to draw a bar on, progress is a line for each so many seconds of video.
const SECONDS_PER_PROGRESS_LINE: u64 = 60;

pub fn is_log(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl")
}

pub fn judge_again(log: &Path) -> Result<Report> {
    live::judge_again(GAMES, log)
}

/// Prints what happens without tearing the progress bar.
pub struct Commentary {
    bar: ProgressBar,
    pictures: Option<PathBuf>,
    /// Standard output is then kept for the one JSON object.
    json: bool,
}

impl Commentary {
    pub fn on(video: &Video, pictures: Option<PathBuf>, json: bool) -> Result<Self> {
        pictures.iter().try_for_each(|folder| folder_for("--pictures", folder))?;
        let bar = video.seconds().map_or_else(ProgressBar::no_length, |seconds| ProgressBar::new(seconds as u64));
        bar.set_style(ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?);
        Ok(Self { bar: bar.with_finish(ProgressFinish::AndClear), pictures, json })
    }
}

impl Listener for Commentary {
    fn watched(&mut self, seconds: f64) -> Result<()> {
        let (before, now) = (self.bar.position(), seconds as u64);
        if now > before {
            self.bar.set_message(clock(now as f64));
            self.bar.set_position(now);
            if self.bar.is_hidden() && now / SECONDS_PER_PROGRESS_LINE > before / SECONDS_PER_PROGRESS_LINE {
                let length = self.bar.length().map(|length| format!(" of {length}")).unwrap_or_default();
                tracing::info!("watched {now}{length} seconds");
            }
        }
        Ok(())
    }

    fn hear(&mut self, time: f64, narration: &Narration, picture: Option<&Image>) -> Result<()> {
        let mut out: Box<dyn Write> = if self.json { Box::new(std::io::stderr()) } else { Box::new(std::io::stdout()) };
        // A reader such as `head` may leave early, which is no reason to stop.
        self.bar.suspend(|| writeln!(out, "{:>7}  {}", clock(time), narration.text).ok());
        if let (Some(folder), Some(moment), Some(picture)) = (&self.pictures, &narration.moment, picture) {
            save::picture(&folder.join(format!("{time:06.1}s-{}.jpg", moment.picture_name)), picture)?;
        }
        Ok(())
    }
}
