//! `tableref teach parts` and `tableref teach card`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use serde_json::json;
use tableref_engine::files::{self, save};
use tableref_engine::words::uggtect::terminal::doubt;
use tableref_engine::words::uggtect::title;
use tableref_engine::{Report, Status};
use tableref_referee::uggtect::{Card, stands, tidy};
use tableref_vision::uggtect::{measure_parts, teach_card, teach_print};
use tableref_vision::{Image, Stages, calibration};

use super::sitting::Sitting;
use crate::outputs::Outputs;
use crate::pictures::Pictures;

#[derive(Subcommand)]
pub enum Teach {
    Parts(TeachParts),
    Card(TeachCard),
}

/// Measure your Ugg-Tect parts from a photo of them lying apart
#[derive(Args)]
#[command(after_help = "Example:\n  tableref teach parts loose.jpg --out parts.toml")]
pub struct TeachParts {
    /// The parts lying apart
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    /// A camera file from `tableref calibrate` with the printed sheet [default: the sheet, if it is in the photo;
    /// or else true proportions at an assumed scale]
    #[arg(long)]
    camera: Option<PathBuf>,
    #[command(flatten)]
    pictures: Pictures,
    /// The names, shapes, colours and rough sizes to look for [default: the six parts of the box]
    #[arg(long, value_name = "PARTS")]
    like: Option<PathBuf>,
    /// The parts file to write
    #[arg(long, value_name = "PARTS")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

/// Teach a card from a photo of its print, or from photos of its finished monument
#[derive(Args)]
#[command(after_help = "Examples:\n  tableref teach card card.jpg --printed --points 4 --out deck/temple.toml\n  \
                  tableref teach card front.jpg back.jpg --points 4 --out deck/temple.toml --picture seen.jpg")]
pub struct TeachCard {
    /// One or more photos of the monument
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    /// The photos show the printed card, and not a monument
    #[arg(long, conflicts_with = "camera")]
    printed: bool,
    #[command(flatten)]
    sitting: Sitting,
    /// What the card is worth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..100))]
    points: u32,
    /// The card file to write
    #[arg(long, value_name = "CARD")]
    out: PathBuf,
    /// The card's name [default: the file's name]
    #[arg(long)]
    name: Option<String>,
    /// Write the photo with the parts as found drawn on it
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Teach {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        match self {
            Self::Parts(command) => command.run(stages),
            Self::Card(command) => command.run(stages),
        }
    }
}

impl TeachParts {
    fn run(self, stages: &Stages) -> Result<Report> {
        // `--like` may be the output too, which with `--force` measures a set again.
        Outputs::beside(self.photos.iter().chain(&self.camera)).kept(&self.out, self.force)?;
        let (like, photos) = (files::read_parts(self.like.as_deref())?, self.pictures.colour_photos(&self.photos)?);
        let mut camera = None;
        for photo in &photos {
            camera = self.camera.as_deref().map(|path| files::read_camera_for(path, photo.size())).transpose()?;
        }
        if let ([photo], None) = (&photos[..], camera) {
            camera = calibration::from_sheet(photo, stages)?.ok().map(|calibrated| calibrated.camera);
        }
        let has_scale = camera.is_some_and(|camera| camera.camera_from_table.is_some());
        let measured = measure_parts(&photos, camera.as_ref(), &like, stages)?;
        let names: Vec<_> = measured.unseen.iter().map(|&part| &like[part].name).collect();
        let sizes: Vec<_> =
            measured.parts.iter().map(|part| json!({"name": part.name, "size": part.size.as_slice()})).collect();
        if !names.is_empty() {
            let titles: Vec<_> = measured.unseen.iter().map(|&part| format!("the {}", title(&like[part]))).collect();
            let reason = format!(
                "Not seen clearly: {}. Lay the parts a hand's width apart, in good light, on a table of another colour.",
                titles.join(", ")
            );
            return Report::new(Status::Unsure, reason.clone(), &json!({"unseen": names, "reason": reason}));
        }
        save::keep(&self.out, files::parts_text(&measured.parts).as_bytes(), self.force)?;
        let lines = measured
            .parts
            .iter()
            .map(|part| format!("The {} is {} x {} x {} mm.\n", title(part), part.size.x, part.size.y, part.size.z));
        let scale =
            if has_scale { "" } else { "Nothing of known size was in view, so only the proportions are true.\n" };
        let words = format!("{}{scale}Wrote {}.", lines.collect::<String>(), self.out.display());
        Report::new(
            Status::Done,
            words,
            &json!({"file": self.out.to_string_lossy(), "parts": sizes, "has_scale": has_scale}),
        )
    }
}

impl TeachCard {
    fn run(self, stages: &Stages) -> Result<Report> {
        let deck_parts = files::parts_path(files::folder_of(&self.out));
        let mut outputs = Outputs::beside(self.photos.iter().chain(self.sitting.files()).chain([&deck_parts]));
        outputs.kept(&self.out, self.force)?;
        outputs.picture(&self.picture)?;
        let sized = self.sitting.parts_for_deck(files::folder_of(&self.out))?;
        let photos = self.sitting.pictures.colour_photos(&self.photos)?;
        let (taught, nothing) = match self.printed {
            true => (
                teach_print(&photos, sized.set(), stages)?,
                "No card could be read. Lay it flat, and show all of it from above.",
            ),
            false => {
                let setup = self.sitting.setup(photos.iter().map(Image::size))?;
                (
                    teach_card(&photos, sized.set(), &setup, stages)?,
                    "No monument was found. Show all of it, in good light.",
                )
            }
        };
        let Some(mut taught) = taught else {
            return Report::new(Status::Unsure, nothing.into(), &json!({"reason": nothing}));
        };
        let source = sized.source.unless_learnt(taught.learnt.is_some());
        let parts = taught.learnt.map_or(sized.parts, |learnt| learnt.parts);
        if let Some(path) = &self.picture {
            taught.monument.draw(&mut taught.picture, &parts, &[])?;
            save::picture(path, &taught.picture)?;
        }
        let name = self.name.unwrap_or_else(|| self.out.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let card = Card::new(&name, self.points, tidy(&parts, &taught.placements));
        let text = files::card_text(&card, &parts);
        // Reading it back refuses a name or a pose that no later command could open.
        files::parse_card(&self.out.to_string_lossy(), &text, &parts).context("the card was not written")?;
        save::keep(&self.out, text.as_bytes(), self.force)?;

        let titles: Vec<_> = card.placements.iter().map(|placement| title(&parts[placement.part]).en).collect();
        let falls = || {
            (!stands(&parts, &card.placements))
                .then(|| "it would not stand as it was seen, so a part may be hidden. Look from the back".to_owned())
        };
        let advice = taught.advice.map(|advice| doubt(&advice, &parts)).or_else(falls);
        let mut words =
            format!("Wrote {} with these parts: {}. {}", self.out.display(), titles.join(", "), source.sentence());
        if let Some(advice) = &advice {
            words += &format!("\nCheck it, because {advice}. Then teach it again with that photo too, with --force.");
        }
        let names: Vec<_> = card.placements.iter().map(|placement| &parts[placement.part].name).collect();
        let status = if advice.is_some() { Status::Unsure } else { Status::Done };
        Report::new(
            status,
            words,
            &json!({"file": self.out.to_string_lossy(), "name": name, "parts": names, "sizes": source, "reason": advice}),
        )
    }
}
