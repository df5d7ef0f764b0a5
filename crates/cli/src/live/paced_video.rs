//! A video file played as if it were the camera. It follows the game's clock, so it waits while the players set up or
//! pause, and a resumed game finds it where it was.

use std::path::Path;
use std::time::Duration;

use tableref_vision::source::{FrameSource, Video};
use tableref_vision::{Image, Result};

use super::Table;

const FRAME_INTERVAL: Duration = Duration::from_millis(20);
/// Seconds. Like a camera, the video skips frames for a busy referee, but never so many that a call is missed.
const LONGEST_STEP: f64 = 0.1;
/// Seconds. Further than this, seeking is quicker than decoding.
const LONGEST_CATCH_UP: f64 = 5.0;

pub struct PacedVideo<'a> {
    table: &'a Table,
    path: &'a Path,
    video: Video,
    /// The latest frame. A video that has ended can give none.
    picture: Image,
    is_current: bool,
    /// The game time that was last asked for.
    wanted: f64,
    has_ended: bool,
}

impl<'a> PacedVideo<'a> {
    pub fn open(table: &'a Table, path: &'a Path) -> Result<Self> {
        let mut video = Video::open(path)?;
        video.advance()?;
        let picture = video.picture()?.clone();
        Ok(Self { table, path, video, picture, is_current: true, wanted: 0.0, has_ended: false })
    }
}

impl Drop for PacedVideo<'_> {
    fn drop(&mut self) {
        self.table.with(|shared| shared.clock.ceiling = None);
    }
}

impl FrameSource for PacedVideo<'_> {
    fn advance(&mut self) -> Result<Option<f64>> {
        std::thread::sleep(FRAME_INTERVAL);
        let (now, wanted) = self.table.with(|shared| {
            let now = shared.clock.read();
            shared.clock.ceiling = Some(now + LONGEST_STEP);
            let wanted = shared.session.as_ref().map_or(0.0, |session| session.journal.now());
            shared.sight.video_ended = self.has_ended && wanted >= self.wanted;
            (now, wanted)
        });
        if wanted < self.wanted {
            *self = Self::open(self.table, self.path)?;
        }
        self.wanted = wanted;
        if !self.has_ended && wanted > self.video.time() + LONGEST_CATCH_UP {
            self.video.seek(wanted)?;
            self.has_ended = self.video.advance()?.is_none();
            self.is_current = self.has_ended;
        }
        while !self.has_ended && self.video.time() < wanted {
            self.has_ended = self.video.advance()?.is_none();
            self.is_current = self.has_ended;
        }
        Ok(Some(now))
    }

    fn picture(&mut self) -> Result<&Image> {
        if !self.is_current {
            self.picture.copy_from(self.video.picture()?);
            self.is_current = true;
        }
        Ok(&self.picture)
    }
}
