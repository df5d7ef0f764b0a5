//! Video files, frame by frame on their own clock.

mod fault;
mod header;
mod pace;
mod stills;
mod timeline;

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use ffmpeg_next::format::context::StreamIo;
use ffmpeg_next::{Dictionary, format};

pub use self::fault::VideoFault;
use self::header::Header;
use self::pace::Pace;
pub use self::stills::Still;
use self::timeline::{SAME_TIME, Timeline};
use super::FrameSource;
use super::ffmpeg::{self, Converter, DecodedFrame, Decoder};
use super::photo::{HEADER_BYTES, is_photo};
use crate::{Error, Image, Result};

/// Seconds, beside one frame, by which a whole file may end before its stated length.
const MAX_END_ROUNDING: f64 = 0.15;
/// A video that plays this many times faster than it was taken is a time-lapse.
const MIN_TIME_LAPSE_SPEED: f64 = 2.0;

/// A video file in any container and codec that FFmpeg knows.
///
/// Times count from where a player would start. Every frame comes upright, with square pixels, at the size of the first.
pub struct Video {
    path: PathBuf,
    decoder: Decoder,
    header: Header,
    timeline: Timeline,
    pace: Pace,
    size: [usize; 2],
    frame: DecodedFrame,
    converter: Converter,
    image: Image,
    is_converted: bool,
    is_mirrored: bool,
    /// Whether `frame` is the one that `advance` is yet to give.
    is_ahead: bool,
    has_ended: bool,
}

impl Video {
    /// Opens a video to give every frame.
    pub fn open(path: &Path) -> Result<Self> {
        let mut decoder = open_decoder(path)?;
        let header = Header::read(&decoder);
        let frame = decoder.next_frame().ok_or_else(|| {
            let cause = "no frame of this video can be read: it is damaged, or over the limit of 36 megapixels";
            Error::file(path, cause, "Copy it again, or save a smaller copy.")
        })?;
        let mut timeline = Timeline::new(header.start, 1.0 / header.rate);
        let first = timeline.add(decoder.timestamp(&frame), decoder.take_damage());
        timeline.note_no_frames(0.0, first);
        Ok(Self {
            path: path.into(),
            decoder,
            header,
            timeline,
            pace: Pace::default(),
            size: frame.display_size(),
            frame,
            converter: Converter::default(),
            image: Image::default(),
            is_converted: false,
            is_mirrored: false,
            is_ahead: true,
            has_ended: false,
        })
    }

    /// As [`Video::open`], but leaves undecoded those frames of a fast H.264 video that no other frame is built
    /// on. That is about every second one, and nearly half the work.
    pub fn open_skipping(path: &Path) -> Result<Self> {
        let mut video = Self::open(path)?;
        if video.header.allows_skipping {
            video.decoder.skip_unreferenced_frames();
        }
        Ok(video)
    }

    /// If the video `is_mirrored`, gives each frame flipped back.
    pub fn mirrored(self, is_mirrored: bool) -> Self {
        Self { is_mirrored, is_converted: false, ..self }
    }

    /// Width and height of every frame.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The length that the file states, if it states one.
    pub fn seconds(&self) -> Option<f64> {
        Some(self.header.end? - self.header.start)
    }

    /// The current frame's time in seconds.
    pub fn time(&self) -> f64 {
        self.timeline.time()
    }

    /// Whether the file has run out before the recording's proper end.
    pub fn is_cut_short(&self) -> bool {
        let slack = MAX_END_ROUNDING + 1.0 / self.header.rate;
        let is_early = self.header.end.zip(self.decoder.read_until()).is_some_and(|(end, read)| read < end - slack);
        self.has_ended && (self.decoder.last_read_failed() || is_early)
    }

    /// What was wrong with the frames so far.
    pub fn faults(&self) -> Vec<VideoFault> {
        let mut faults = self.timeline.faults();
        let is_sped_up =
            |capture_rate: &f64| *capture_rate > 0.0 && self.header.rate / capture_rate >= MIN_TIME_LAPSE_SPEED;
        if let Some(rate) = self.header.capture_rate.filter(is_sped_up) {
            faults.push(VideoFault::TimeLapse { seconds_per_frame: Some(1.0 / rate) });
        } else if self.pace.is_sped_up() {
            faults.push(VideoFault::TimeLapse { seconds_per_frame: None });
        }
        faults
    }

    /// As [`FrameSource::picture`], but trades the frame for `image`, whose memory the next one gets.
    pub fn swap_picture(&mut self, image: &mut Image) -> Result<()> {
        self.picture()?;
        std::mem::swap(&mut self.image, image);
        self.is_converted = false;
        Ok(())
    }

    /// Makes `advance` go on from the first frame at or after `seconds`.
    pub fn seek(&mut self, seconds: f64) -> Result<()> {
        if !self.jump_to_key_frame(seconds) {
            *self = Self::open(&self.path)?.mirrored(self.is_mirrored);
        }
        while self.time() < seconds - SAME_TIME && self.decode_next() {}
        self.is_ahead = !self.has_ended;
        Ok(())
    }

    /// False if the container cannot find one at or before `seconds`.
    fn jump_to_key_frame(&mut self, seconds: f64) -> bool {
        self.timeline.jump();
        self.has_ended = false;
        self.header.has_one_clock
            && self.decoder.seek(self.timeline.timestamp_at(seconds))
            && self.decode_next()
            && self.decoder.timestamp(&self.frame).is_some()
            && self.time() <= seconds + SAME_TIME
    }

    fn decode_next(&mut self) -> bool {
        if self.has_ended {
            return false;
        }
        let Some(frame) = self.decoder.next_frame() else {
            self.has_ended = true;
            if let Some(until) = self.decoder.read_until().filter(|_| self.header.has_one_clock) {
                self.timeline.note_no_frames(self.time(), until - self.timeline.timestamp_at(0.0));
            }
            return false;
        };
        self.timeline.add(self.decoder.timestamp(&frame), self.decoder.take_damage());
        self.frame = frame;
        self.is_converted = false;
        true
    }
}

impl FrameSource for Video {
    fn advance(&mut self) -> Result<Option<f64>> {
        Ok((std::mem::take(&mut self.is_ahead) || self.decode_next()).then(|| self.time()))
    }

    fn picture(&mut self) -> Result<&Image> {
        if !self.is_converted {
            self.converter.convert(&self.frame, self.size, &mut self.image)?;
            if self.is_mirrored {
                self.image.mirror();
            }
            self.is_converted = true;
            self.pace.add(self.timeline.time(), &self.image);
        }
        Ok(&self.image)
    }
}

/// Whether a file that may be a photo or a video is meant as a video, even if it is too damaged to play.
pub fn is_video(path: &Path) -> bool {
    let Some(start) = header(path) else { return false };
    let is_mp4 = start.get(4..8) == Some(b"ftyp");
    !is_photo(&start) && (is_mp4 || (imagesize::image_type(&start).is_err() && open_decoder(path).is_ok()))
}

/// Whether a file that may be a picture or a text is meant as a picture, even if it is of a kind that is not read.
pub fn is_picture(path: &Path) -> bool {
    header(path).is_some_and(|start| imagesize::image_type(&start).is_ok())
}

/// A pipe can be read only once, so it has none.
fn header(path: &Path) -> Option<Vec<u8>> {
    let (file, mut start) = (File::open(Some(path).filter(|path| path.is_file())?).ok()?, Vec::new());
    file.take(HEADER_BYTES as u64).read_to_end(&mut start).ok().map(|_| start)
}

fn open_decoder(path: &Path) -> Result<Decoder> {
    let unreadable =
        |error| Error::file(path, format!("cannot read this video: {error}"), "Check its name and folder.");
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(Error::file(path, "this is not a video file", "Give the recording itself."));
    }
    let mut file = File::open(path).map_err(unreadable)?;
    let mut start = [0; 8];
    let is_mp4 = file.read_exact(&mut start).is_ok() && start.ends_with(b"ftyp");
    file.rewind().map_err(unreadable)?;

    ffmpeg::init();
    // A playlist may not lead on to other files, or to the network.
    let mut options = Dictionary::new();
    options.set("protocol_whitelist", "none");
    // FFmpeg gets the open file and no name, which it might take for a protocol or a pattern.
    let input = format::input_from_stream(StreamIo::from_read_seek(file)?, None, Some(options)).map_err(|_| {
        if is_mp4 {
            let cause = "this recording is cut short before its index, without which no frame can be read";
            Error::file(path, cause, "Copy it again, or record as MKV, which survives being cut.")
        } else {
            Error::file(path, "this is not a video", "Give an MP4, MOV, MKV, WebM or AVI file.")
        }
    })?;
    Decoder::new(input, false).map_err(|error| match error {
        ffmpeg_next::Error::StreamNotFound => {
            Error::file(path, "this is not a video: it has no moving picture", "Give the recording itself.")
        }
        _ => {
            Error::file(path, format!("this video cannot be decoded ({error})"), "Save a copy as H.264, in 8K at most.")
        }
    })
}
