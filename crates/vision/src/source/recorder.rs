//! Writes frames to a video that is whole up to its latest frame, however the program ends.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use ffmpeg_next::format::context::{Output, StreamIo};
use ffmpeg_next::format::{self, Pixel};
use ffmpeg_next::{Packet, Rational, codec, encoder, error, ffi, frame};

use super::ffmpeg::{self, Scaler};
use crate::{Error, Image, Result};

/// From 1 to 31. At 3, the seams between tiles survive.
const QUANTISER: i32 = 3;
/// Frames from one key frame to the next, which is as many as a seek has to decode.
const KEY_FRAME_INTERVAL: u32 = 12;
/// Matroska's own clock.
const MILLISECOND: Rational = Rational(1, 1000);

/// A Matroska file of MPEG-4 frames. Every FFmpeg can write that, at a fraction of H.264's cost.
pub struct Recorder {
    path: PathBuf,
    output: Output,
    encoder: encoder::Video,
    scaler: Scaler,
    bgr: frame::Video,
    /// Frames a second.
    rate: f64,
    frames: u32,
    is_finished: bool,
}

impl Recorder {
    /// The extension that a recording's name should have.
    pub const EXTENSION: &str = "mkv";

    /// Starts a video of `rate` frames a second, which only this user can read.
    pub fn create(path: &Path, size: [usize; 2], rate: f64) -> Result<Self> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).truncate(true).open(path).map_err(|error| {
            Error::file(path, format!("cannot record to this file: {error}"), "Check its folder and the free space.")
        })?;
        Self::start(path, file, size, rate).map_err(|error| explain(path, error))
    }

    fn start(
        path: &Path,
        file: impl Write + Seek + Send + 'static,
        size: [usize; 2],
        rate: f64,
    ) -> std::result::Result<Self, ffmpeg_next::Error> {
        ffmpeg::init();
        let [width, height] = size.map(|side| side as u32);
        let mpeg4 = encoder::find(codec::Id::MPEG4).ok_or(ffmpeg_next::Error::EncoderNotFound)?;
        let mut settings = codec::Context::new_with_codec(mpeg4).encoder().video()?;
        settings.set_width(width);
        settings.set_height(height);
        settings.set_format(Pixel::YUV420P);
        settings.set_time_base(MILLISECOND);
        settings.set_frame_rate(Some(rate));
        settings.set_gop(KEY_FRAME_INTERVAL);
        settings.set_qmin(QUANTISER);
        settings.set_qmax(QUANTISER);
        settings.set_flags(codec::Flags::GLOBAL_HEADER);
        let encoder = settings.open()?;

        let mut output = format::output_to_stream(StreamIo::from_write_seek(file)?, None, Some("matroska"))?;
        let mut stream = output.add_stream(mpeg4)?;
        stream.set_parameters(&encoder);
        stream.set_time_base(MILLISECOND);
        stream.set_avg_frame_rate(rate);
        output.write_header()?;
        flush(&mut output)?;
        let (scaler, bgr) = (Scaler::default(), frame::Video::new(Pixel::BGR24, width, height));
        Ok(Self { path: path.into(), output, encoder, scaler, bgr, rate, frames: 0, is_finished: false })
    }

    /// Adds a frame of the video's size. It is in the file when this returns, or else the error says why not.
    pub fn write(&mut self, picture: &Image) -> Result<()> {
        let (width, height) = (self.bgr.width(), self.bgr.height());
        if picture.size() != [width as usize, height as usize] {
            return Err(Error::Processing("a frame is not of the recording's size".into()));
        }
        let stride = self.bgr.stride(0);
        for (padded, row) in self.bgr.data_mut(0).chunks_mut(stride).zip(picture.pixels().chunks(picture.width())) {
            let (pixels, padding) = padded.as_chunks_mut().0.split_at_mut(row.len());
            pixels.copy_from_slice(row);
            // The scaler mixes a row of odd length with the pixel after its end.
            padding.fill(row[row.len() - 1]);
        }
        // The encoder may keep the frame, so each is new.
        let mut yuv = frame::Video::new(Pixel::YUV420P, width, height);
        self.scaler.run(&self.bgr, &mut yuv)?;
        yuv.set_pts(Some(self.milliseconds(self.frames)));
        self.frames += 1;
        self.encode(&yuv).map_err(|error| explain(&self.path, error))
    }

    /// Adds the length and the index, which make seeking quicker. Dropping the recorder does the same in silence.
    pub fn finish(mut self) -> Result<()> {
        self.is_finished = true;
        self.output.write_trailer().map_err(|error| explain(&self.path, error))
    }

    fn milliseconds(&self, frames: u32) -> i64 {
        (f64::from(frames) / self.rate / f64::from(MILLISECOND)).round() as i64
    }

    /// With no B-frames, the encoder holds nothing back.
    fn encode(&mut self, frame: &frame::Video) -> std::result::Result<(), ffmpeg_next::Error> {
        let mut packet = Packet::empty();
        self.encoder.send_frame(frame)?;
        self.encoder.receive_packet(&mut packet)?;
        packet.set_duration(self.milliseconds(1));
        packet.write(&mut self.output)?;
        flush(&mut self.output)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if !self.is_finished {
            self.output.write_trailer().ok();
        }
    }
}

/// Left alone, the muxer keeps seconds of video in memory.
fn flush(output: &mut Output) -> std::result::Result<(), ffmpeg_next::Error> {
    // SAFETY: the output is open and has its header. No packet stands for a flush, which the wrapper cannot ask for.
    let status = unsafe {
        let status = ffi::av_write_frame(output.as_mut_ptr(), null_mut());
        let file = (*output.as_mut_ptr()).pb;
        ffi::avio_flush(file);
        status.min((*file).error)
    };
    if status < 0 { Err(status.into()) } else { Ok(()) }
}

fn explain(path: &Path, error: ffmpeg_next::Error) -> Error {
    match error {
        ffmpeg_next::Error::Other { errno: error::ENOSPC } => {
            Error::file(path, "the disk is full, so the recording has stopped", "Free some space.")
        }
        _ => Error::file(path, format!("cannot record to this file: {error}"), "Check its folder and the free space."),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, SeekFrom};

    use super::*;
    use crate::source::{FrameSource, Video};

    /// Odd, as a cropped stream's may be.
    const SIZE: [usize; 2] = [161, 91];
    const RATE: f64 = 10.0;

    fn colour(frame: usize) -> [u8; 3] {
        [30, 20 + 7 * frame as u8, 200]
    }

    fn picture(frame: usize) -> Image {
        let mut image = Image::new(SIZE[0], SIZE[1]);
        image.pixels_mut().fill(colour(frame));
        image
    }

    #[track_caller]
    fn assert_frames(path: &Path, frames: std::ops::Range<usize>) {
        let mut video = Video::open(path).unwrap();
        video.seek(frames.start as f64 / RATE).unwrap();
        for frame in frames {
            assert!((video.advance().unwrap().unwrap() - frame as f64 / RATE).abs() < 1e-6);
            let picture = video.picture().unwrap();
            assert_eq!(picture.size(), SIZE);
            let pixel = picture.pixels()[picture.pixels().len() - 1];
            assert!(pixel.iter().zip(colour(frame)).all(|(read, written)| read.abs_diff(written) <= 5), "{pixel:?}");
        }
        assert_eq!(video.advance().unwrap(), None);
        assert!(!video.is_cut_short() && video.faults().is_empty(), "{:?}", video.faults());
    }

    #[test]
    fn every_frame_can_be_read_before_the_recording_is_closed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.mkv");
        let mut recorder = Recorder::create(&path, SIZE, RATE).unwrap();
        for frame in 0..30 {
            recorder.write(&picture(frame)).unwrap();
            assert_frames(&path, frame..frame + 1);
        }
        assert_frames(&path, 0..30);
        recorder.finish().unwrap();
        assert_frames(&path, 17..30);
        assert_eq!(Video::open(&path).unwrap().seconds(), Some(3.0));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o077, 0);
    }

    /// A file on a disk with so many bytes free.
    struct SmallDisk(File, usize);

    impl Write for SmallDisk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1 = self.1.checked_sub(bytes.len()).ok_or(io::Error::from_raw_os_error(error::ENOSPC))?;
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    impl Seek for SmallDisk {
        fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
            self.0.seek(position)
        }
    }

    #[test]
    fn a_full_disk_is_reported_with_the_first_frame_that_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.mkv");
        let mut recorder = Recorder::start(&path, SmallDisk(File::create(&path).unwrap(), 2500), SIZE, RATE).unwrap();
        let (kept, error) = (0..30).find_map(|frame| Some((frame, recorder.write(&picture(frame)).err()?))).unwrap();
        assert!(error.to_string().contains("game.mkv: the disk is full"), "{error}");
        assert_frames(&path, 0..kept);
    }
}
