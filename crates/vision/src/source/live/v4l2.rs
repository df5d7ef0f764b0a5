//! Reads a Linux webcam's buffers. nokhwa hands on each one whole, with the rest of an older frame behind a short one.

use std::io;
use std::time::{Duration, Instant};

use nokhwa::utils::FrameFormat;
use v4l::buffer::{Flags, Metadata, Type};
use v4l::io::traits::CaptureStream;
use v4l::prelude::MmapStream;

use super::CameraTrouble;
use super::frame::Frame;
use super::reader::Feed;

/// A timestamp that is older is on some other clock.
const MAX_AGE: Duration = Duration::from_secs(2);

pub struct V4l2Feed {
    stream: MmapStream<'static>,
    format: FrameFormat,
    size: [usize; 2],
}

impl V4l2Feed {
    /// For a device that has been set to this format and size.
    pub fn open(id: u32, format: FrameFormat, size: [usize; 2]) -> io::Result<Self> {
        Ok(Self { stream: MmapStream::new(&v4l::Device::new(id as usize)?, Type::VideoCapture)?, format, size })
    }
}

impl Feed for V4l2Feed {
    fn read(&mut self, frame: &mut Frame) -> Result<bool, CameraTrouble> {
        let (buffer, metadata) = self.stream.next().map_err(CameraTrouble::from_driver)?;
        Ok(fill(frame, self.format, self.size, buffer, metadata))
    }
}

/// False if the buffer holds no whole frame.
pub fn fill(frame: &mut Frame, format: FrameFormat, size: [usize; 2], buffer: &[u8], metadata: &Metadata) -> bool {
    let used = &buffer[..buffer.len().min(metadata.bytesused as usize)];
    if metadata.flags.contains(Flags::ERROR) || !frame.fill(format, size, used) {
        return false;
    }
    let age = monotonic_clock().checked_sub(metadata.timestamp.into()).filter(|age| *age < MAX_AGE);
    if let Some(captured) = age.and_then(|age| Instant::now().checked_sub(age)) {
        frame.captured = captured;
    }
    true
}

/// The clock of V4L2's timestamps. `Instant` runs on it too, and does not tell its reading.
pub fn monotonic_clock() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only to `now`.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}
