//! OpenCV's video capture, giving upright frames of one size in reused memory.

use opencv::core::{self, Mat, Vector};
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture};

use crate::{Error, Image, Result};

/// Stops OpenCV and FFmpeg from printing their own complaints, which this crate's errors put plainly.
///
/// # Safety
/// This sets an environment variable, so no other thread may be running.
pub unsafe fn silence_decoders() {
    const FFMPEG_LEVEL: &str = "OPENCV_FFMPEG_LOGLEVEL";
    const FFMPEG_QUIET: &str = "-8";
    if std::env::var_os(FFMPEG_LEVEL).is_none() {
        // SAFETY: the caller's promise.
        unsafe { std::env::set_var(FFMPEG_LEVEL, FFMPEG_QUIET) };
        core::set_log_level(core::LogLevel::LOG_LEVEL_SILENT).ok();
    }
}

pub struct Capture {
    device: VideoCapture,
    /// The `core::rotate` code that brings a frame upright.
    rotation: Option<i32>,
    sideways: Mat,
    size: [usize; 2],
}

impl Capture {
    /// A file or a stream, through FFmpeg. `options` are pairs of a property and its value.
    pub fn open(address: &str, options: &[i32]) -> Result<Option<Self>> {
        Self::new(VideoCapture::from_file_with_params(address, videoio::CAP_FFMPEG, &Vector::from_slice(options))?)
    }

    /// `None` if the device did not open.
    pub fn new(mut device: VideoCapture) -> Result<Option<Self>> {
        if !device.is_opened()? {
            return Ok(None);
        }
        device.set(videoio::CAP_PROP_ORIENTATION_AUTO, 0.0)?;
        let tag = device.get(videoio::CAP_PROP_ORIENTATION_META)? as i32;
        // OpenCV 4.6 alone counts the tag anticlockwise.
        let is_backwards = (core::get_version_major(), core::get_version_minor()) == (4, 6);
        let clockwise = if is_backwards { -tag } else { tag }.rem_euclid(360);
        let width = device.get(videoio::CAP_PROP_FRAME_WIDTH)? as usize;
        let height = device.get(videoio::CAP_PROP_FRAME_HEIGHT)? as usize;
        let (rotation, size) = match clockwise {
            90 => (Some(core::ROTATE_90_CLOCKWISE), [height, width]),
            180 => (Some(core::ROTATE_180), [width, height]),
            270 => (Some(core::ROTATE_90_COUNTERCLOCKWISE), [height, width]),
            _ => (None, [width, height]),
        };
        Ok((width * height > 0).then(|| Self { device, rotation, sideways: Mat::default(), size }))
    }

    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// A property that is known and positive.
    pub fn property(&self, property: i32) -> Option<f64> {
        self.device.get(property).ok().filter(|value| value.is_finite() && *value > 0.0)
    }

    pub fn seek(&mut self, seconds: f64) -> Result<()> {
        Ok(self.device.set(videoio::CAP_PROP_POS_MSEC, seconds * 1000.0).map(drop)?)
    }

    /// Decodes the next frame without converting it. False at the end.
    pub fn grab(&mut self) -> Result<bool> {
        Ok(self.device.grab()?)
    }

    /// Converts the frame last grabbed.
    pub fn retrieve(&mut self, image: &mut Image) -> Result<()> {
        image.reshape(self.size);
        let mut target = image.mat_mut()?;
        let expected = target.size()?;
        let converted = match self.rotation {
            None => self.device.retrieve_def(&mut target)?,
            Some(_) => self.device.retrieve_def(&mut self.sideways)?,
        };
        if !converted {
            return Err(Error::Processing("a video frame cannot be converted to colour".into()));
        }
        if let Some(rotation) = self.rotation {
            core::rotate(&self.sideways, &mut target, rotation)?;
        }
        // A stream that changes its size midway makes OpenCV write to memory of its own.
        if target.size()? != expected {
            *image = Image::from_mat_resized(&target, self.size)?;
        }
        Ok(())
    }
}
