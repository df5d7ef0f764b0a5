//! A video file played as if it were the camera. It follows the game's clock, so it waits while the players set up or
//! pause, and a resumed game finds it where it was.

use std::path::Path;
use std::time::Duration;

use tableref_vision::source::{FrameSource, Video};
use tableref_vision::{Image, Result};

use super::Table;

const FRAME_INTERVAL: Duration = Duration::from_millis(20);
/// Seconds. Like a camera, the video skips frames for a busy referee, but never so many that a call is missed.
const MAX_STEP: f64 = 0.1;
/// Seconds. Further than this, seeking is quicker than decoding.
const MAX_CATCH_UP: f64 = 5.0;
/// Seconds for which the last frame is shown before the video counts as ended, so that what it shows is still called.
const LAST_FRAME_SHOWN: f64 = 1.0;

pub struct PacedVideo<'a> {
    table: &'a Table,
    /// Of the game whose clock it follows.
    sitting: Option<u64>,
    video: Video,
    has_ended: bool,
}

impl<'a> PacedVideo<'a> {
    pub fn open(table: &'a Table, path: &Path, sitting: Option<u64>) -> Result<Self> {
        let mut video = Video::open(path)?;
        video.advance()?;
        Ok(Self { table, sitting, video, has_ended: false })
    }
}

impl Drop for PacedVideo<'_> {
    fn drop(&mut self) {
        self.table.camera().clock.ceiling = None;
    }
}

impl FrameSource for PacedVideo<'_> {
    /// Gives table times.
    fn advance(&mut self) -> Result<Option<f64>> {
        std::thread::sleep(FRAME_INTERVAL);
        let (now, wanted) = {
            let mut state = self.table.camera();
            let now = state.clock.read();
            state.clock.ceiling = Some(now + MAX_STEP);
            let game = state.game.as_ref().filter(|game| Some(game.sitting) == self.sitting);
            let wanted = game.map_or(0.0, |game| game.clock.at(now));
            state.main.sight.video_ended = self.has_ended && wanted >= self.video.time() + LAST_FRAME_SHOWN;
            (now, wanted)
        };
        if !self.has_ended && wanted > self.video.time() + MAX_CATCH_UP {
            self.video.seek(wanted)?;
            self.has_ended = self.video.advance()?.is_none();
        }
        while !self.has_ended && self.video.time() < wanted {
            self.has_ended = self.video.advance()?.is_none();
        }
        Ok(Some(now))
    }

    fn picture(&mut self) -> Result<&Image> {
        self.video.picture()
    }
}
