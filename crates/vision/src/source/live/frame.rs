//! A frame as the camera sent it. Most are dropped, so converting waits until one is wanted.

use std::time::Instant;

use nokhwa::utils::FrameFormat;
use opencv::core::Mat;
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};

use crate::source::ffmpeg::{Converter, DecodedFrame};
use crate::source::photo::jpeg;
use crate::{Image, Result};

/// The buffers are handed round between the reading thread and its user, and never given up.
pub struct Frame {
    pub captured: Instant,
    size: [usize; 2],
    /// A stream's frame, which stands in place of a webcam's `format` and `bytes`.
    decoded: Option<DecodedFrame>,
    format: FrameFormat,
    bytes: Vec<u8>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { captured: Instant::now(), size: [0, 0], decoded: None, format: FrameFormat::RAWBGR, bytes: Vec::new() }
    }
}

impl Frame {
    /// Copies in a frame that has just arrived, unless it is cut off.
    pub fn fill(&mut self, format: FrameFormat, size: [usize; 2], bytes: &[u8]) -> bool {
        let length = match layout(format, size) {
            Some((rows, channels, _)) => Some(rows * size[0] * channels),
            None => jpeg::measure(bytes).filter(|jpeg| jpeg.size == size).map(|jpeg| jpeg.length),
        };
        let Some(bytes) = length.and_then(|length| bytes.get(..length)) else { return false };
        self.captured = Instant::now();
        self.size = size;
        self.decoded = None;
        self.format = format;
        self.bytes.clear();
        self.bytes.extend_from_slice(bytes);
        true
    }

    /// Takes a stream's frame that has just arrived, to be shown at `size`.
    pub fn fill_decoded(&mut self, decoded: DecodedFrame, size: [usize; 2]) {
        self.captured = Instant::now();
        self.size = size;
        self.decoded = Some(decoded);
    }

    pub fn convert(&self, converter: &mut Converter, image: &mut Image) -> Result<()> {
        if let Some(decoded) = &self.decoded {
            return converter.convert(decoded, self.size, image);
        }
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
        Ok(jpeg::decode(&self.bytes, imgcodecs::IMREAD_COLOR)?.copy_to(&mut image.mat_mut()?)?)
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
