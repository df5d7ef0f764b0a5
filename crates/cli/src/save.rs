//! Writes each output file whole or not at all.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use tableref_vision::Image;

/// Writes `bytes` beside `path`, then moves them into place.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut file = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("{}: cannot write this file. Check its folder and the free space", path.display()))
}

/// Saves a picture in the format that the path's extension names, or else as JPEG.
pub fn picture(path: &Path, image: &Image) -> Result<()> {
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    let format = extension.filter(|extension| ["png", "webp"].contains(&extension.as_str()));
    replace(path, &image.encode(format.as_deref().unwrap_or("jpg"))?)
}
