//! HEIC and AVIF, through libheif.

use libheif_rs::{ColorSpace, HeifContext, HeifError, HeifErrorCode, HeifErrorSubCode, LibHeif, RgbChroma};
use opencv::core::{CV_8UC3, Mat};

use super::{Fault, check_size, shrunk};
use crate::{Error, Image};

/// The upright picture at its working size, and its full size.
pub fn decode(bytes: &[u8]) -> Result<(Image, [usize; 2]), Fault> {
    let library = LibHeif::new();
    let context = HeifContext::read_from_bytes(bytes)?;
    let handle = context.primary_image_handle()?;
    let size = check_size([handle.width() as usize, handle.height() as usize])?;
    let decoded = library.decode(&handle, ColorSpace::Rgb(RgbChroma::Rgb), None)?;
    let plane = decoded.planes().interleaved.ok_or(Fault::Damaged)?;
    let pixels = plane.data.as_ptr().cast_mut().cast();
    // SAFETY: the plane has this many rows of `stride` bytes. It outlives the matrix, which is only read.
    let rgb = unsafe {
        Mat::new_rows_cols_with_data_unsafe(plane.height as i32, plane.width as i32, CV_8UC3, pixels, plane.stride)
    };
    let mut image = shrunk(&rgb.map_err(Error::from)?)?;
    image.pixels_mut().iter_mut().for_each(|pixel| pixel.reverse());
    Ok((image, size))
}

impl From<HeifError> for Fault {
    fn from(error: HeifError) -> Self {
        match (error.code, error.sub_code) {
            (HeifErrorCode::PluginLoadingError | HeifErrorCode::UnsupportedFeature, _)
            | (_, HeifErrorSubCode::UnsupportedCodec) => Self::UnsupportedHeif,
            _ => Self::Damaged,
        }
    }
}
