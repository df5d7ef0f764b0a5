//! Webcams and phones' streams. A thread of its own reads the camera, so that a slow verdict drops
//! frames and a stalled camera stops nothing else.

mod address;
mod devices;
mod frame;
mod opencv_webcam;
mod reader;
mod stream;
#[cfg(test)]
mod tests;
mod trouble;
#[cfg(target_os = "linux")]
mod v4l2;
mod webcam;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use address::{StreamAddress, without_secrets};
pub use devices::{Device, list_cameras};
pub use trouble::CameraTrouble;

use self::frame::Frame;
use self::reader::{Connect, Reader};
use super::FrameSource;
use super::ffmpeg::Converter;
use crate::{Image, Result};

/// How long `advance` waits for a frame before it reports trouble.
const PATIENCE: Duration = Duration::from_millis(1500);
/// A thread that is silent for this long is stuck in the driver. It is longer than a stream's own time limits.
const WATCHDOG: Duration = Duration::from_secs(12);

/// A camera that keeps connecting until it is dropped, and gives only its newest frame.
///
/// While there is no picture, `advance` returns [`crate::Error::Camera`] within two seconds, and may be called again.
/// A frame's time is that of its capture, in seconds since the camera was opened.
pub struct LiveCamera {
    reader: Reader,
    opened: Instant,
    captured: Instant,
    frame: Frame,
    converter: Converter,
    image: Image,
    is_converted: bool,
}

impl LiveCamera {
    /// The webcam with this [`Device::id`] or name, or else the first one.
    pub fn webcam(choice: Option<&str>) -> Self {
        Self::new(Arc::new(webcam::Webcam::new(choice)))
    }

    /// The video stream at an address such as `http://192.168.1.20:8080/video`.
    pub fn stream(address: &str) -> Self {
        Self::new(Arc::new(stream::Stream(StreamAddress::parse(address))))
    }

    /// Whether `source` is meant for [`LiveCamera::stream`], and not a file's name.
    pub fn is_stream_address(source: &str) -> bool {
        StreamAddress::parse(source).is_some()
    }

    /// When the current frame was taken: by the driver's timestamp on Linux, and otherwise when it arrived. Ask after
    /// [`FrameSource::picture`], which moves on if a frame turns out to be corrupt.
    pub fn captured(&self) -> Instant {
        self.captured
    }

    fn new(connect: Arc<dyn Connect>) -> Self {
        let (opened, reader) = (Instant::now(), Reader::start(connect));
        Self {
            reader,
            opened,
            captured: opened,
            frame: Frame::default(),
            converter: Converter::default(),
            image: Image::default(),
            is_converted: false,
        }
    }
}

impl FrameSource for LiveCamera {
    fn advance(&mut self) -> Result<Option<f64>> {
        self.reader.take(&mut self.frame, PATIENCE, WATCHDOG)?;
        self.captured = self.captured.max(self.frame.captured);
        self.is_converted = false;
        Ok(Some((self.captured - self.opened).as_secs_f64()))
    }

    fn picture(&mut self) -> Result<&Image> {
        // A frame that turns out to be corrupt gives way to the next one.
        let deadline = Instant::now() + PATIENCE;
        while !self.is_converted && self.frame.convert(&mut self.converter, &mut self.image).is_err() {
            if Instant::now() > deadline {
                return Err(CameraTrouble::Corrupt.into());
            }
            self.advance()?;
        }
        self.is_converted = true;
        Ok(&self.image)
    }
}
