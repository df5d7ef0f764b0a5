//! JPEG. OpenCV's decoder paints a missing half grey and reports no error, so FFmpeg's says whether the data is whole.

use ffmpeg_next::{Dictionary, Packet, codec, decoder, frame};
use opencv::core::Mat;
use opencv::imgcodecs;
use opencv::prelude::*;

use crate::source::ffmpeg;
use crate::{Error, Result};

const START_OF_IMAGE: [u8; 3] = [0xff, 0xd8, 0xff];
pub const END_MARK: [u8; 2] = [0xff, 0xd9];
const START_OF_SCAN: u8 = 0xda;
/// Enough for a mail or HTTP header left in front of the picture.
const MAX_LEADING_BYTES: usize = 1024;
/// A progressive photo has about ten scans, and each is a pass over the whole picture.
const MAX_SCANS: usize = 100;

/// Where the picture starts, after any stray bytes.
pub fn start(bytes: &[u8]) -> Option<usize> {
    let is_video = bytes.starts_with(b"RIFF") || bytes.get(4..8) == Some(b"ftyp");
    bytes.windows(3).take(MAX_LEADING_BYTES).position(|window| window == START_OF_IMAGE).filter(|_| !is_video)
}

pub struct Measures {
    /// Width and height.
    pub size: [usize; 2],
    /// Bytes up to and including the end mark.
    pub length: usize,
}

/// Reads the markers alone, which is cheap enough for every frame of a webcam and bounds the work of decoding.
/// `None` unless they go on to an end mark. Stray bytes between and after segments are passed over.
pub fn measure(bytes: &[u8]) -> Option<Measures> {
    let (mut rest, mut size, mut scans) = (bytes, None, 0);
    while scans <= MAX_SCANS {
        rest = &rest[rest.iter().position(|&byte| byte == 0xff)? + 1..];
        let marker = *rest.first()?;
        if marker == END_MARK[1] {
            return size.filter(|_| scans > 0).map(|size| Measures { size, length: bytes.len() - rest.len() + 1 });
        }
        // Escaped data, padding, restart marks and the start mark have no length.
        if !matches!(marker, 0xc0..=0xcf | 0xda..=0xfe) {
            continue;
        }
        let number = |at: usize| Some(usize::from(u16::from_be_bytes(*rest.get(at..)?.first_chunk()?)));
        let is_frame_header = matches!(marker, 0xc0..=0xcf) && !matches!(marker, 0xc4 | 0xc8 | 0xcc);
        if is_frame_header && size.is_none() {
            size = Some([number(6)?, number(4)?]);
        }
        scans += usize::from(marker == START_OF_SCAN);
        rest = rest.get(1 + number(1)?..)?;
    }
    None
}

/// The picture as it is stored, in one of OpenCV's colour modes.
pub fn decode(bytes: &[u8], mode: i32) -> Result<Mat> {
    let (picture, is_damaged) =
        rayon::join(|| imgcodecs::imdecode(&bytes, mode | imgcodecs::IMREAD_IGNORE_ORIENTATION), || is_damaged(bytes));
    // OpenCV 4.6 shows a failure only by an empty result.
    Some(picture?).filter(|picture| !picture.empty() && !is_damaged).ok_or(Error::Processing("a damaged JPEG".into()))
}

/// Whether FFmpeg reads it only by overlooking errors. Of a kind that it cannot read at all, it has no opinion.
fn is_damaged(bytes: &[u8]) -> bool {
    ffmpeg::init();
    let packet = Packet::copy(bytes);
    let decodes = |strictness: &str| -> std::result::Result<(), ffmpeg_next::Error> {
        // At an eighth of the size, every bit is still read.
        let options: Dictionary = [("err_detect", strictness), ("lowres", "3")].iter().collect();
        let mut decoder = codec::Context::new().decoder().open_as_with(decoder::find(codec::Id::MJPEG), options)?;
        decoder.send_packet(&packet)?;
        decoder.receive_frame(&mut frame::Video::empty())
    };
    decodes("explode").is_err() && decodes("0").is_ok()
}
