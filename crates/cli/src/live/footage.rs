//! The videos of one game, laid along its clock.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tableref_vision::Image;
use tableref_vision::source::{FrameSource, Video};

use crate::frames::{self, Follower};

/// A resumed game, or one whose camera was away, has several videos.
#[derive(Clone, Debug, Default)]
pub struct Footage {
    /// Each with the game time of its first frame, in order.
    videos: Vec<(f64, PathBuf)>,
}

impl Footage {
    pub fn add(&mut self, start: f64, path: PathBuf) {
        self.videos.push((start, path));
    }

    pub fn is_empty(&self) -> bool {
        self.videos.is_empty()
    }

    pub fn starts_with(&self, path: &Path) -> bool {
        self.videos.first().is_some_and(|(_, first)| first == path)
    }

    /// Whether any videos are the game's own recordings, not a file that stood in for the camera.
    pub fn is_beside(&self, folder: &Path) -> bool {
        self.videos.iter().all(|(_, path)| path.starts_with(folder))
    }

    /// The frame at a game time.
    pub fn picture_at(&self, time: f64) -> Result<Image> {
        let missing = "No video was recorded at this moment.";
        let (start, path) = self.videos.iter().rfind(|(start, _)| *start <= time).context(missing)?;
        let mut video = Video::open(path)?;
        video.seek(time - start)?;
        video.advance()?.context(missing)?;
        Ok(video.picture()?.clone())
    }

    /// Runs the frame loop over every video, in game time.
    pub fn follow(&self, follower: &mut impl Follower) -> Result<()> {
        for (index, (start, path)) in self.videos.iter().enumerate() {
            let end = self.videos.get(index + 1).map_or(f64::INFINITY, |(next, _)| *next);
            frames::follow(&mut Video::open(path)?, &mut InGameTime { follower, start: *start, end })?;
        }
        Ok(())
    }
}

struct InGameTime<'a, Inner> {
    follower: &'a mut Inner,
    start: f64,
    /// Where the next video takes over.
    end: f64,
}

impl<Inner: Follower> Follower for InGameTime<'_, Inner> {
    const LOOK_PERIOD: f64 = Inner::LOOK_PERIOD;

    fn step(&mut self, time: f64, picture: &Image) -> Result<ControlFlow<()>> {
        if self.start + time >= self.end {
            return Ok(ControlFlow::Break(()));
        }
        self.follower.step(self.start + time, picture)
    }
}
