//! The videos of one game, laid along its clock.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tableref_vision::Image;
use tableref_vision::source::{FrameSource, Video};

use super::follow;
use crate::words::Objection;

/// Seconds. A game's last call may come a frame or two after its recording's last frame.
const MAX_OVERRUN: f64 = 0.5;

/// A resumed game, or one whose camera was away, has several videos.
#[derive(Clone, Debug, Default)]
pub struct Footage {
    /// Each with the game time of its first frame, in order.
    videos: Vec<(f64, PathBuf)>,
}

impl Footage {
    pub(crate) fn add(&mut self, start: f64, path: PathBuf) {
        self.videos.push((start, path));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.videos.is_empty()
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.videos.iter().map(|(_, path)| path.as_path())
    }

    /// The frame at a game time.
    pub fn picture_at(&self, time: f64) -> Result<Image> {
        // A game's clock starts a moment before its recording does.
        let first = self.videos.first().filter(|(start, _)| time >= start - MAX_OVERRUN);
        let (start, path) =
            self.videos.iter().rfind(|(start, _)| *start <= time).or(first).ok_or(Objection::NotFilmed)?;
        let mut video = Video::open(path)?;
        for early in [0.0, MAX_OVERRUN / 3.0, MAX_OVERRUN] {
            video.seek((time - start - early).max(0.0))?;
            if video.advance()?.is_some() {
                return Ok(video.picture()?.clone());
            }
        }
        Err(Objection::NotFilmed.into())
    }

    /// Runs the frame loop over every video, in game time, as far as `end`. The last frame is then held for `hold`
    /// seconds, as the table was when the game's clock stopped. `step` is told whether a frame is such a repeat.
    pub(crate) fn follow(
        &self,
        period: f64,
        [end, hold]: [f64; 2],
        mut step: impl FnMut(f64, &Image, bool) -> Result<()>,
    ) -> Result<()> {
        for (index, (start, path)) in self.videos.iter().enumerate() {
            let next = self.videos.get(index + 1).map_or(f64::INFINITY, |(next, _)| *next);
            let mut video = Video::open(path)?;
            follow(&mut video, period, |time, picture| match start + time < end.min(next) {
                true => step(start + time, picture, false).map(ControlFlow::Continue),
                false => Ok(ControlFlow::Break(())),
            })?;
            let last = start + video.time();
            for time in
                (1..).map(|repeat| last + f64::from(repeat) * period).take_while(|it| *it < next.min(last + hold))
            {
                step(time, video.picture()?, true)?;
            }
        }
        Ok(())
    }
}
