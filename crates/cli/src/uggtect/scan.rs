//! `tableref scan monument`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use tableref_engine::files::save;
use tableref_engine::uggtect::verdict::{PartJson, parts_json};
use tableref_engine::words::uggtect::title;
use tableref_engine::{Report, Status};
use tableref_vision::Stages;
use tableref_vision::uggtect::scan;

use super::sitting::Sitting;
use crate::outputs::Outputs;

/// Find an Ugg-Tect monument, and give the 3D pose of each part
#[derive(Args)]
#[command(after_help = "Example:\n  tableref scan monument table.jpg --camera camera.toml --picture seen.jpg")]
pub struct ScanMonument {
    photo: PathBuf,
    #[command(flatten)]
    sitting: Sitting,
    /// Write the photo with the parts drawn on it
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

#[derive(Serialize, Default)]
struct ScanJson {
    parts: Vec<PartJson>,
    spares: Vec<PartJson>,
}

impl ScanMonument {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        Outputs::beside(self.sitting.files().chain([&self.photo])).picture(&self.picture)?;
        let (parts, mut photo) = (self.sitting.parts()?, self.sitting.pictures.colour_photo(&self.photo)?);
        let Some(monument) = scan(&photo, &parts, &self.sitting.setup([photo.size()])?, stages)? else {
            let words = format!("{}: no monument was found. Show all of it, in good light.", self.photo.display());
            return Report::new(Status::Unsure, words, &ScanJson::default());
        };
        if let Some(path) = &self.picture {
            monument.draw(&mut photo, &parts, &[])?;
            save::picture(path, &photo)?;
        }
        let json =
            ScanJson { parts: parts_json(&monument.parts, &parts), spares: parts_json(&monument.spares, &parts) };
        let mut words = String::new();
        for (found, PartJson { centre: [x, y, z], rotation: [a, b, c], .. }) in monument.parts.iter().zip(&json.parts) {
            words += &format!(
                "The {} is at {x:.0}, {y:.0}, {z:.0} mm, turned {a:.0}, {b:.0}, {c:.0} degrees; {:.0}% of it is in view.\n",
                title(&parts[found.placement.part]),
                100.0 * found.visible
            );
        }
        words.extend(
            monument.spares.iter().map(|spare| format!("The {} lies apart.\n", title(&parts[spare.placement.part]))),
        );
        Report::new(Status::Done, words, &json)
    }
}
