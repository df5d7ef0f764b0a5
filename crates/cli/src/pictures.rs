//! Loads photos and videos, for every command that takes them.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tableref_vision::Image;
use tableref_vision::source::{Photo, Video};

#[derive(Clone, Copy, clap::Args)]
pub struct Pictures {
    /// The pictures are mirror images, as a phone's front camera may take them. They are flipped back first
    #[arg(long)]
    pub mirrored: bool,
}

impl Pictures {
    pub fn with_full_size(self, path: &Path) -> Result<Photo> {
        let mut photo = Photo::read(path)?;
        if self.mirrored {
            photo.image.mirror();
        }
        Ok(photo)
    }

    pub fn photo(self, path: &Path) -> Result<Image> {
        Ok(self.with_full_size(path)?.image)
    }

    pub fn colour_photo(self, path: &Path) -> Result<Image> {
        let photo = self.photo(path)?;
        ensure!(
            !photo.is_grey(),
            "{}: this photo is grey, and colour is needed to tell the parts apart. Take one in colour.",
            path.display()
        );
        Ok(photo)
    }

    pub fn colour_photos(self, paths: &[PathBuf]) -> Result<Vec<Image>> {
        paths.iter().map(|path| self.colour_photo(path)).collect()
    }

    pub fn video(self, path: &Path) -> Result<Video> {
        Ok(Video::open_skipping(path)?.mirrored(self.mirrored))
    }
}
