//! Photos from files.

use std::path::Path;

use opencv::imgcodecs;

use crate::{Error, Image, Result};

/// Reads a photo.
pub fn read_photo(path: &Path) -> Result<Image> {
    let refuse = |cause: String| Error::File { path: path.into(), cause, remedy: "Choose another photo.".into() };
    let bytes = std::fs::read(path).map_err(|error| refuse(error.to_string()))?;
    imgcodecs::imdecode(&bytes.as_slice(), imgcodecs::IMREAD_COLOR)
        .map_err(Error::from)
        .and_then(|mat| Image::from_mat(&mat))
        .map_err(|_| refuse("this is not a picture".into()))
}
