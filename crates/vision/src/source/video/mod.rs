//! Video files, frame by frame on their own clock.

mod container;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use opencv::videoio::{CAP_PROP_FOURCC, CAP_PROP_FPS, CAP_PROP_FRAME_COUNT, CAP_PROP_POS_MSEC};

use super::FrameSource;
use super::capture::Capture;
use crate::{Error, Image, Result};

/// A frame of 8K video has 33 million.
const MOST_PIXELS: usize = 36_000_000;
/// Frames a second, for a file that states no believable rate.
const USUAL_RATE: f64 = 30.0;
/// Above this a stated rate is a container's clock, as in a WebM that a browser recorded.
const HIGHEST_RATE: f64 = 480.0;
/// From this rate on, what is left after skipping is still ten frames a second or so.
const LEAST_RATE_FOR_SKIPPING: f64 = 23.0;
/// Frames that end before this share of the stated length, less `END_SLACK`, were lost. A trimmed
/// video or a longer sound track accounts for less.
const LEAST_SHARE_OF_LENGTH: f64 = 0.9;
/// Seconds.
const END_SLACK: f64 = 2.0;
/// Seconds before the wanted time at which a seek starts.
const SEEK_LEADS: [f64; 4] = [0.1, 2.0, 20.0, f64::INFINITY];
/// Seconds. Containers round their times to this.
const SAME_TIME: f64 = 0.001;

/// A video file in any container and codec that FFmpeg knows.
pub struct Video {
    capture: Capture,
    image: Image,
    is_converted: bool,
    /// Of the current frame, once there is one.
    time: Option<f64>,
    /// Whether a seek has already decoded the frame that `advance` is to give.
    is_ahead: bool,
    has_ended: bool,
    file_ends_early: bool,
}

impl Video {
    /// Opens a video to give every frame.
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable =
            |error| Error::file(path, format!("cannot read this video: {error}"), "Check its name and folder.");
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(Error::file(path, "this is not a video file", "Give the recording itself."));
        }
        let file = BufReader::new(File::open(path).map_err(unreadable)?);
        let file_ends_early = container::ends_early(file).map_err(unreadable)?;
        // FFmpeg would take the start of a relative name such as `12:30.mp4` for a protocol.
        let absolute = std::path::absolute(path).map_err(unreadable)?;
        let name =
            absolute.to_str().ok_or_else(|| Error::file(path, "this name is not valid Unicode", "Rename it."))?;
        let capture = Capture::open(name, &[])?.ok_or_else(|| match file_ends_early {
            true => Error::file(
                path,
                "this recording is cut short before its index, without which no frame can be read",
                "Copy it again, or record as MKV, which survives being cut.",
            ),
            false => Error::file(path, "this is not a video", "Give an MP4, MOV, MKV, WebM or AVI file."),
        })?;
        let [width, height] = capture.size();
        if width * height > MOST_PIXELS {
            let cause = format!("its frames have {width} x {height} pixels, over the limit of 36 megapixels");
            return Err(Error::file(path, cause, "Save a smaller copy."));
        }
        Ok(Self {
            capture,
            image: Image::default(),
            is_converted: false,
            time: None,
            is_ahead: false,
            has_ended: false,
            file_ends_early,
        })
    }

    /// As [`Video::open`], but leaves undecoded those frames of a fast H.264 video that no other frame is built
    /// on. That is about every second one, and nearly half the work.
    ///
    /// # Safety
    /// OpenCV takes this option only from the environment, so no other thread may be reading or changing that.
    pub unsafe fn open_skipping(path: &Path) -> Result<Self> {
        const OPTIONS: &str = "OPENCV_FFMPEG_CAPTURE_OPTIONS";
        let video = Self::open(path)?;
        let codec = video.capture.property(CAP_PROP_FOURCC).map_or(0, |code| code as u32).to_le_bytes();
        let is_h264 = [b"avc1", b"h264"].iter().any(|name| name.eq_ignore_ascii_case(&codec));
        if !is_h264 || video.rate() < LEAST_RATE_FOR_SKIPPING || std::env::var_os(OPTIONS).is_some() {
            return Ok(video);
        }
        drop(video);
        // SAFETY: the caller's promise, and the first decoder's threads have ended. The variable is left set,
        // since the second one's are running from here on.
        unsafe { std::env::set_var(OPTIONS, "avdiscard;nonref") };
        Self::open(path)
    }

    /// Width and height of the upright frames.
    pub fn size(&self) -> [usize; 2] {
        self.capture.size()
    }

    /// The length that the file states, if it states one.
    pub fn seconds(&self) -> Option<f64> {
        Some(self.capture.property(CAP_PROP_FRAME_COUNT)? / self.capture.property(CAP_PROP_FPS)?)
    }

    /// The current frame's time in seconds.
    pub fn time(&self) -> f64 {
        self.time.unwrap_or(0.0)
    }

    /// Whether the frames have run out before the recording's proper end.
    pub fn is_cut_short(&self) -> bool {
        let is_early = |seconds: f64| self.time() < seconds * LEAST_SHARE_OF_LENGTH - END_SLACK;
        self.has_ended && (self.file_ends_early || self.seconds().is_some_and(is_early))
    }

    /// Makes `advance` go on from the first frame at or after `seconds`.
    pub fn seek(&mut self, seconds: f64) -> Result<()> {
        // OpenCV reckons with a steady frame rate, so it can land late. Each new try starts earlier.
        for lead in SEEK_LEADS {
            let start = (seconds - lead).max(0.0);
            self.capture.seek(start)?;
            (self.time, self.is_ahead, self.has_ended) = (None, false, false);
            if self.advance()?.is_some_and(|time| time > 0.0 && time <= seconds) || start == 0.0 {
                break;
            }
        }
        while self.time() < seconds - SAME_TIME && self.advance()?.is_some() {}
        self.is_ahead = !self.has_ended;
        Ok(())
    }

    fn rate(&self) -> f64 {
        self.capture.property(CAP_PROP_FPS).filter(|rate| *rate <= HIGHEST_RATE).unwrap_or(USUAL_RATE)
    }
}

impl FrameSource for Video {
    fn advance(&mut self) -> Result<Option<f64>> {
        if std::mem::take(&mut self.is_ahead) {
            return Ok(self.time);
        }
        if self.has_ended || !self.capture.grab()? {
            self.has_ended = true;
            return Ok(None);
        }
        let stamp = self.capture.property(CAP_PROP_POS_MSEC).map_or(0.0, |milliseconds| milliseconds / 1000.0);
        self.time = Some(match self.time {
            // OpenCV 4.6 has no time for the last frames, which the decoder held back.
            Some(last) if stamp <= last => last + 1.0 / self.rate(),
            _ => stamp,
        });
        self.is_converted = false;
        Ok(self.time)
    }

    fn picture(&mut self) -> Result<&Image> {
        if !self.is_converted {
            self.capture.retrieve(&mut self.image)?;
            self.is_converted = true;
        }
        Ok(&self.image)
    }
}
