//! `tableref judge uggtect`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use tableref_engine::Report;
use tableref_engine::files::{self, SizedParts, save};
use tableref_engine::uggtect::verdict::{lines, picture, report};
use tableref_referee::uggtect::Tolerance;
use tableref_vision::uggtect::{Monument, judge};
use tableref_vision::{Image, Stages};

use super::sitting::Sitting;
use crate::outputs::Outputs;

/// Check an Ugg-Tect monument against its card
#[derive(Args)]
#[command(after_help = "Examples:\n  tableref judge uggtect phone.jpg --card temple.toml --picture verdict.jpg\n  \
                        tableref judge uggtect front.jpg back.jpg --card temple.toml --camera camera.toml")]
pub struct JudgeUggtect {
    /// One or more photos of the same monument
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    /// The card that it should match
    #[arg(long)]
    card: PathBuf,
    #[command(flatten)]
    sitting: Sitting,
    /// Millimetres that a part may stray and be fine; 1.6 times as far is a flaw
    #[arg(long, value_name = "MM", default_value_t = 10, value_parser = clap::value_parser!(u8).range(2..))]
    tolerance: u8,
    /// Write the photo with the parts, the flaws and the verdict drawn on it
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

impl JudgeUggtect {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        Outputs::beside(self.photos.iter().chain([&self.card]).chain(self.sitting.files())).picture(&self.picture)?;
        let SizedParts { parts, source } = self.sitting.parts_for_card(&self.card)?;
        let (card, photos) =
            (files::read_card(&self.card, &parts)?, self.sitting.pictures.colour_photos(&self.photos)?);
        let mut setup = self.sitting.setup(photos.iter().map(Image::size))?;
        setup.tolerance = Tolerance::with_fine_mm(self.tolerance.into());
        let judgement = judge(&photos, &parts, &card, &setup, stages)?;
        if let Some(path) = &self.picture {
            let mut drawn = picture(&photos, &judgement, &parts)?;
            Monument::caption(&mut drawn, judgement.verdict, &lines(&judgement, &parts))?;
            save::picture(path, &drawn)?;
        }
        report(&judgement, &parts, source)
    }
}
