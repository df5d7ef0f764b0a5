//! Feeds that OpenCV decodes: a phone's stream, and a webcam that nokhwa cannot open.

use nokhwa::utils::FrameFormat;
use opencv::videoio::{CAP_PROP_OPEN_TIMEOUT_MSEC, CAP_PROP_READ_TIMEOUT_MSEC};

use super::CameraTrouble;
use super::frame::Frame;
use super::reader::{Connect, Feed};
use crate::Image;
use crate::source::capture::Capture;

/// FFmpeg knows many more, some of which read local files.
const SCHEMES: [&str; 5] = ["http", "https", "rtsp", "rtsps", "rtmp"];
/// Milliseconds. Opening includes looking at the first seconds of video.
const TIME_LIMITS: [i32; 4] = [CAP_PROP_OPEN_TIMEOUT_MSEC, 8000, CAP_PROP_READ_TIMEOUT_MSEC, 3000];

pub fn is_address(source: &str) -> bool {
    source.split_once("://").is_some_and(|(scheme, _)| SCHEMES.contains(&scheme))
}

pub struct Stream(pub String);

impl Connect for Stream {
    fn connect(&self, _: &CameraTrouble) -> Result<Box<dyn Feed>, CameraTrouble> {
        let capture = is_address(&self.0).then(|| Capture::open(&self.0, &TIME_LIMITS).ok()?).flatten();
        Ok(Box::new(CaptureFeed::new(capture.ok_or(CameraTrouble::NoStream)?, CameraTrouble::NoStream)))
    }
}

pub struct CaptureFeed {
    capture: Capture,
    image: Image,
    /// OpenCV gives no reason when frames stop.
    when_lost: CameraTrouble,
}

impl CaptureFeed {
    pub fn new(capture: Capture, when_lost: CameraTrouble) -> Self {
        Self { capture, image: Image::default(), when_lost }
    }
}

impl Feed for CaptureFeed {
    fn read(&mut self, frame: &mut Frame) -> Result<bool, CameraTrouble> {
        if !self.capture.grab().unwrap_or(false) {
            return Err(self.when_lost.clone());
        }
        Ok(self.capture.retrieve(&mut self.image).is_ok()
            && frame.fill(FrameFormat::RAWBGR, self.image.size(), self.image.pixels().as_flattened()))
    }
}
