//! Single frames of a video, to be judged as photos are.

use super::Video;
use crate::source::FrameSource;
use crate::source::photo::working_size;
use crate::{Image, Result};

/// One frame, no larger than a photo is read.
#[derive(Clone, Debug)]
pub struct Still {
    /// The second of the video.
    pub time: f64,
    /// What it shows.
    pub picture: Image,
}

impl Video {
    /// The current frame.
    pub fn still(&mut self) -> Result<Still> {
        let [width, height] = working_size(self.size);
        Ok(Still { time: self.time(), picture: self.picture()?.resized(width, height)? })
    }

    /// The last frame, and then up to `count` before it that are `period` seconds apart, the latest first.
    pub fn ending(&mut self, count: usize, period: f64) -> Result<Vec<Still>> {
        // The stated length may be missing, or that of a recording that was cut short.
        self.seek(self.seconds().map_or(0.0, |seconds| (seconds - period).max(0.0)))?;
        while self.advance()?.is_some() {}
        let last = self.still()?;
        let mut stills: Vec<Still> = Vec::new();
        let times = (1..=count).rev().map(|back| last.time - back as f64 * period).filter(|&time| time >= 0.0);
        for (index, time) in times.enumerate() {
            if index == 0 {
                self.seek(time)?;
            }
            while self.time() < time && self.advance()?.is_some() {}
            if self.time() < last.time && stills.last().is_none_or(|before| before.time < self.time()) {
                stills.push(self.still()?);
            }
        }
        stills.push(last);
        stills.reverse();
        Ok(stills)
    }
}
