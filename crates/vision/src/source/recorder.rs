//! Writes frames to a video that can still be read after a crash.

use std::path::Path;

use opencv::core::Size;
use opencv::prelude::*;
use opencv::videoio::{CAP_FFMPEG, VideoWriter};

use crate::{Error, Image, Result};

/// A Matroska file of MPEG-4 frames. Every FFmpeg can write that, at a fraction of H.264's cost.
pub struct Recorder {
    writer: VideoWriter,
}

impl Recorder {
    /// The extension that a recording's name must have.
    pub const EXTENSION: &str = "mkv";

    /// Starts a video of `rate` frames a second. It is finished when the recorder is dropped.
    pub fn create(path: &Path, [width, height]: [usize; 2], rate: f64) -> Result<Self> {
        let refuse = || Error::file(path, "cannot record to this file", "Check its folder and the free space.");
        let absolute = std::path::absolute(path).map_err(|_| refuse())?;
        let (name, size) = (absolute.to_str().ok_or_else(refuse)?, Size::new(width as i32, height as i32));
        let codec = VideoWriter::fourcc('m', 'p', '4', 'v')?;
        let writer = VideoWriter::new_with_backend(name, CAP_FFMPEG, codec, rate, size, true)?;
        if writer.is_opened()? { Ok(Self { writer }) } else { Err(refuse()) }
    }

    /// Adds a frame of the video's size.
    pub fn write(&mut self, picture: &Image) -> Result<()> {
        Ok(self.writer.write(&picture.mat()?)?)
    }
}
