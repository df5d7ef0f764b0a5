//! A frame as the camera sent it. Most are dropped, so converting waits until one is wanted.

use nokhwa::utils::FrameFormat;
use opencv::core::Mat;
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

use crate::source::photo::jpeg;
use crate::{Error, Image, Result};

/// The buffers are handed round between the reading thread and its user, and never given up.
pub struct Frame {
    format: FrameFormat,
    size: [usize; 2],
    bytes: Vec<u8>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { format: FrameFormat::RAWBGR, size: [0, 0], bytes: Vec::new() }
    }
}

impl Frame {
    /// Copies a frame in, unless it is cut off.
    pub fn fill(&mut self, format: FrameFormat, size: [usize; 2], bytes: &[u8]) -> bool {
        let length = match layout(format, size) {
            Some((rows, channels, _)) => Some(rows * size[0] * channels),
            None => jpeg::measure(bytes).filter(|jpeg| jpeg.size == size).map(|jpeg| jpeg.length),
        };
        let Some(bytes) = length.and_then(|length| bytes.get(..length)) else { return false };
        (self.format, self.size) = (format, size);
        self.bytes.clear();
        self.bytes.extend_from_slice(bytes);
        true
    }

    pub fn convert(&self, image: &mut Image) -> Result<()> {
        image.reshape(self.size);
        let Some((rows, channels, conversion)) = layout(self.format, self.size) else { return self.decode(image) };
        let Some(conversion) = conversion else {
            image.pixels_mut().as_flattened_mut().copy_from_slice(&self.bytes);
            return Ok(());
        };
        let raw = Mat::from_slice(&self.bytes)?;
        Ok(imgproc::cvt_color_def(&raw.reshape(channels as i32, rows as i32)?, &mut image.mat_mut()?, conversion)?)
    }

    fn decode(&self, image: &mut Image) -> Result<()> {
        // Decoding into the old picture would hide a failure, which OpenCV 4.6 shows only by an empty result.
        let decoded = imgcodecs::imdecode(
            &self.bytes.as_slice(),
            imgcodecs::IMREAD_COLOR | imgcodecs::IMREAD_IGNORE_ORIENTATION,
        )?;
        if decoded.empty() {
            return Err(Error::Processing("a corrupt frame".into()));
        }
        Ok(decoded.copy_to(&mut image.mat_mut()?)?)
    }
}

/// An uncompressed frame's rows and channels as OpenCV counts them, and its conversion to BGR.
fn layout(format: FrameFormat, [_, height]: [usize; 2]) -> Option<(usize, usize, Option<i32>)> {
    Some(match format {
        FrameFormat::MJPEG => return None,
        FrameFormat::YUYV => (height, 2, Some(imgproc::COLOR_YUV2BGR_YUYV)),
        FrameFormat::NV12 => (height * 3 / 2, 1, Some(imgproc::COLOR_YUV2BGR_NV12)),
        FrameFormat::GRAY => (height, 1, Some(imgproc::COLOR_GRAY2BGR)),
        FrameFormat::RAWRGB => (height, 3, Some(imgproc::COLOR_RGB2BGR)),
        FrameFormat::RAWBGR => (height, 3, None),
    })
}
