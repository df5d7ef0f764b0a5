//! The options that say which parts are on the table and which camera looks at them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use tableref_engine::files::{self, SizedParts};
use tableref_referee::uggtect::Part;
use tableref_vision::uggtect::Setup;

use crate::pictures::Pictures;

#[derive(Args)]
pub struct Sitting {
    /// The parts' sizes and colours [default: the deck's parts.toml, or the sizes on the cards, or assumed ones]
    #[arg(long, value_name = "PARTS")]
    parts: Option<PathBuf>,
    /// A camera file from `tableref calibrate` [default: find the camera from the parts]
    #[arg(long, value_name = "CAMERA")]
    camera: Option<PathBuf>,
    #[command(flatten)]
    pub pictures: Pictures,
}

impl Sitting {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.parts.iter().chain(&self.camera)
    }

    pub fn parts(&self) -> Result<Vec<Part>> {
        Ok(files::read_parts(self.parts.as_deref())?)
    }

    pub fn parts_for_card(&self, card: &Path) -> Result<SizedParts> {
        Ok(SizedParts::for_card(self.parts.as_deref(), card)?)
    }

    pub fn parts_for_deck(&self, folder: &Path) -> Result<SizedParts> {
        Ok(SizedParts::for_deck(self.parts.as_deref(), folder)?)
    }

    /// Refuses a camera file that does not suit pictures of each of these sizes.
    pub fn setup(&self, sizes: impl IntoIterator<Item = [usize; 2]>) -> Result<Setup> {
        let mut setup = Setup::default();
        for size in sizes {
            setup.camera = self.camera.as_deref().map(|path| files::read_camera_for(path, size)).transpose()?;
        }
        Ok(setup)
    }
}
