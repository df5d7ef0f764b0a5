//! Photos as people have them, brought upright and to a working size.

mod heif;
pub(super) mod jpeg;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use imagesize::{Compression, ImageType};
use opencv::{core, imgcodecs};

use super::orientation::Orientation;
use crate::{Error, Image, Result};

/// Pixels along the longer side. More detail changes no verdict and costs time.
const WORKING_SIDE: usize = 2048;
/// A JPEG may come out of its decoder this small, which spares a second resizing for common phone sizes.
const MIN_REDUCED_SIDE: usize = 1900;
/// Pixels along the shorter side, under which nothing can be read.
const MIN_SIDE: usize = 32;
const MAX_PIXELS: usize = 256_000_000;
const MAX_BYTES: u64 = 1 << 30;
/// Enough of a file's start to tell its kind.
pub(super) const HEADER_BYTES: usize = 4096;

/// A photo, whatever its format and its file's extension.
#[derive(Clone, Debug)]
pub struct Photo {
    /// Upright, and at most 2048 pixels on its longer side.
    pub image: Image,
    /// The upright width and height before any shrinking.
    pub full_size: [usize; 2],
}

/// The picture of [`Photo::read`].
pub fn read_photo(path: &Path) -> Result<Image> {
    Ok(Photo::read(path)?.image)
}

/// The picture of [`Photo::decode`].
pub fn decode_photo(name: &str, bytes: &[u8]) -> Result<Image> {
    Ok(Photo::decode(name, bytes)?.image)
}

impl Photo {
    /// Reads a JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP file.
    pub fn read(path: &Path) -> Result<Self> {
        read_bytes(path).and_then(|bytes| decode(&bytes)).map_err(|fault| fault.in_file(path))
    }

    /// As [`Photo::read`], from a file's bytes. `name` stands for the file in messages.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        decode(bytes).map_err(|fault| fault.in_file(name.as_ref()))
    }
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("cannot read this photo: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("this file is empty")]
    Empty,
    #[error("this is not a picture of a kind that tableref reads")]
    NotAPicture,
    #[error("this photo is cut short or damaged")]
    Damaged,
    #[error("this file is over the limit of 1 GB")]
    TooManyBytes,
    #[error("this photo has {0} x {1} pixels, over the limit of 256 megapixels")]
    TooManyPixels(usize, usize),
    #[error("this photo of {0} x {1} pixels is too small or too narrow to read")]
    TooSmall(usize, usize),
    #[error("this HEIC or AVIF photo is of a kind that tableref cannot decode")]
    UnsupportedHeif,
}

impl Fault {
    fn in_file(self, path: &Path) -> Error {
        let remedy = match self {
            Self::Unreadable(_) => "Check its name and folder.",
            Self::Empty | Self::Damaged => "Copy it from the camera again, or take another.",
            Self::NotAPicture => "Give a JPEG, PNG, WebP or HEIC photo.",
            Self::TooManyBytes | Self::TooManyPixels(..) => "Save a smaller copy.",
            Self::TooSmall(..) => "Give the photo as the camera took it.",
            Self::UnsupportedHeif => "Save the photo as JPEG.",
        };
        Error::file(path, self, remedy)
    }
}

impl From<Error> for Fault {
    fn from(_: Error) -> Self {
        Self::Damaged
    }
}

enum Kind {
    /// With the number of stray bytes before it.
    Jpeg(usize),
    Heif,
    /// One that OpenCV decodes at full size, and refuses if it is cut short.
    Plain,
}

/// Only these kinds reach a decoder, though OpenCV knows more.
fn kind(bytes: &[u8]) -> std::result::Result<Kind, Fault> {
    match imagesize::image_type(bytes) {
        Ok(ImageType::Png | ImageType::Webp | ImageType::Tiff | ImageType::Bmp) => Ok(Kind::Plain),
        // An MP4 video is in the same kind of container, under a brand that names no picture format.
        Ok(ImageType::Heif(codec)) if codec != Compression::Unknown || bytes[8..].starts_with(b"mif1") => {
            Ok(Kind::Heif)
        }
        _ if bytes.is_empty() => Err(Fault::Empty),
        _ => jpeg::start(bytes).map(Kind::Jpeg).ok_or(Fault::NotAPicture),
    }
}

/// Whether a file that starts so is read as a photo.
pub(super) fn is_photo(start: &[u8]) -> bool {
    kind(start).is_ok()
}

fn read_bytes(path: &Path) -> std::result::Result<Vec<u8>, Fault> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    kind(&bytes)?;
    let length = file.metadata()?.len();
    if length > MAX_BYTES {
        return Err(Fault::TooManyBytes);
    }
    bytes.reserve(length as usize);
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> std::result::Result<Photo, Fault> {
    let (image, size, orientation) = match kind(bytes)? {
        Kind::Jpeg(start) => {
            let mut bytes = Cow::from(&bytes[start..]);
            // Some cameras leave the end mark out. Whether more than that is missing, the decoder will say.
            if !bytes.ends_with(&jpeg::END_MARK) {
                bytes.to_mut().extend(jpeg::END_MARK);
            }
            let measures = jpeg::measure(&bytes).ok_or(Fault::Damaged)?;
            let size = check_size(measures.size)?;
            let stored = jpeg::decode(&bytes[..measures.length], jpeg_reduction(size))?;
            (shrunk(&stored)?, size, exif_orientation(&bytes))
        }
        Kind::Plain => {
            let size = imagesize::blob_size(bytes).map_err(|_| Fault::Damaged)?;
            let size = check_size([size.width, size.height])?;
            (decode_with_opencv(bytes)?, size, exif_orientation(bytes))
        }
        // HEIF has a rotation of its own, which libheif applies and the EXIF tag only repeats.
        Kind::Heif => heif::decode(bytes).map(|(image, size)| (image, size, None))?,
    };
    let image = upright(image, orientation)?;
    let is_turned = (image.width() > image.height()) != (size[0] > size[1]);
    Ok(Photo { image, full_size: if is_turned { [size[1], size[0]] } else { size } })
}

fn check_size(size @ [width, height]: [usize; 2]) -> std::result::Result<[usize; 2], Fault> {
    if width.saturating_mul(height) > MAX_PIXELS {
        Err(Fault::TooManyPixels(width, height))
    } else if working_size(size).iter().any(|&side| side < MIN_SIDE) {
        Err(Fault::TooSmall(width, height))
    } else {
        Ok(size)
    }
}

pub(super) fn working_size(size: [usize; 2]) -> [usize; 2] {
    let scale = (WORKING_SIDE as f64 / size[0].max(size[1]) as f64).min(1.0);
    size.map(|side| (side as f64 * scale).round() as usize)
}

/// A JPEG decoder can leave out the fine detail, and then never holds the whole picture.
fn jpeg_reduction([width, height]: [usize; 2]) -> i32 {
    match width.max(height) / MIN_REDUCED_SIDE {
        0..2 => imgcodecs::IMREAD_COLOR,
        2..4 => imgcodecs::IMREAD_REDUCED_COLOR_2,
        4..8 => imgcodecs::IMREAD_REDUCED_COLOR_4,
        8.. => imgcodecs::IMREAD_REDUCED_COLOR_8,
    }
}

fn decode_with_opencv(bytes: &[u8]) -> Result<Image> {
    // Which formats' tags OpenCV obeys depends on its version.
    shrunk(&imgcodecs::imdecode(&bytes, imgcodecs::IMREAD_COLOR | imgcodecs::IMREAD_IGNORE_ORIENTATION)?)
}

fn shrunk(bgr: &(impl core::MatTraitConst + core::ToInputArray)) -> Result<Image> {
    if bgr.empty() || bgr.typ() != core::CV_8UC3 {
        return Err(Error::Processing("the decoder gave no colour picture".into()));
    }
    Image::from_mat_resized(bgr, working_size([bgr.cols() as usize, bgr.rows() as usize]))
}

fn exif_orientation(bytes: &[u8]) -> Option<u32> {
    // OpenCV's TIFF decoder obeys the tag whatever it is told.
    if matches!(imagesize::image_type(bytes), Ok(ImageType::Tiff)) {
        return None;
    }
    let read = exif::Reader::new().continue_on_error(true).read_from_container(&mut Cursor::new(bytes));
    let tags = read.or_else(|error| error.distill_partial_result(drop)).ok()?;
    tags.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

fn upright(stored: Image, exif_tag: Option<u32>) -> Result<Image> {
    let Some(tag @ 2..=8) = exif_tag else { return Ok(stored) };
    let mut image = Image::default();
    Orientation::from_exif(tag).apply(&stored.mat()?, &mut image)?;
    Ok(image)
}
