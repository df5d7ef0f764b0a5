//! `calibrate`, and `sheet`, which writes the page to calibrate with.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;
use tableref_engine::files::{self, save};
use tableref_engine::{Report, Status};
use tableref_vision::Stages;
use tableref_vision::calibration::{self, Calibration, ChessboardViews, Obstacle, SQUARE_MM, SheetViews, Views};

use crate::outputs::Outputs;
use crate::pictures::Pictures;

/// The fit's cost grows with the cube of this, and twenty are plenty.
const MAX_PHOTOS: usize = 100;

/// Find the camera's lens and the table from a photo of the calibration sheet
#[derive(Args)]
#[command(after_help = "Examples:
  tableref sheet --out sheet.pdf
  tableref calibrate sheet.jpg --out camera.toml
  tableref calibrate board-*.jpg --chessboard 8x6 --out lens.toml")]
pub struct Calibrate {
    /// Photos from one camera. With the sheet, the first gives the table
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    #[command(flatten)]
    pictures: Pictures,
    /// The camera file to write
    #[arg(long, value_name = "CAMERA")]
    out: PathBuf,
    /// Find the lens alone, from a chessboard with so many inner corners
    #[arg(long, value_name = "8x6", value_parser = inner_corners)]
    chessboard: Option<[u8; 2]>,
    /// The side of a square as printed, if the printer scaled the sheet
    #[arg(long, value_name = "MM", default_value_t = SQUARE_MM, value_parser = square_side, conflicts_with = "chessboard")]
    square: f64,
    /// Replace the camera file if it exists
    #[arg(long)]
    force: bool,
}

fn inner_corners(text: &str) -> Result<[u8; 2]> {
    let count = |text: &str| text.trim().parse().ok().filter(|count| (3..=50).contains(count));
    let counts = text.split_once(['x', 'X', '×']).and_then(|(columns, rows)| Some([count(columns)?, count(rows)?]));
    counts.context("give the inner corners along each side, from 3 to 50, such as 8x6")
}

fn square_side(text: &str) -> Result<f64> {
    text.parse().ok().filter(|side| (10.0..=200.0).contains(side)).context("give millimetres, from 10 to 200")
}

impl Calibrate {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        ensure!(self.photos.len() <= MAX_PHOTOS, "give at most {MAX_PHOTOS} photos. Twenty are plenty");
        Outputs::beside(&self.photos).kept(&self.out, self.force)?;
        let mut views: Box<dyn Views> = match self.chessboard {
            Some(corners) => Box::new(ChessboardViews::new(corners)),
            None => Box::new(SheetViews::new(self.square)),
        };
        let (mut full_size, mut used) = (None, 0);
        for (index, path) in self.photos.iter().enumerate() {
            let photo = self.pictures.with_full_size(path)?;
            match views.add(&photo.image, stages)? {
                Ok(()) => {
                    full_size.get_or_insert(photo.full_size);
                    used += 1;
                    tracing::info!("{}: found the pattern", path.display());
                }
                // The table is the first photo's, so no other can stand in for it.
                Err(obstacle) if index == 0 && self.chessboard.is_none() => {
                    return refusal(obstacle, format!("{}: {obstacle}", path.display()));
                }
                Err(obstacle) => tracing::warn!("{} is left out. {obstacle}", path.display()),
            }
        }
        let mut calibration = match views.calibrate()? {
            Ok(calibration) => calibration,
            Err(obstacle) => return refusal(obstacle, obstacle.to_string()),
        };
        // Large photos were shrunk, and the file is for the camera's own size.
        if let Some(camera) = full_size.and_then(|size| calibration.camera.scaled_to(size)) {
            calibration.error *= camera.lens.focal.x / calibration.camera.lens.focal.x;
            calibration.camera = camera;
        }
        save::keep(&self.out, files::camera_text(&calibration.camera).as_bytes(), self.force)?;
        self.report(&calibration, used)
    }

    fn report(&self, calibration: &Calibration, used: usize) -> Result<Report> {
        let Calibration { camera, error, focal_doubt, .. } = calibration;
        let (focal, percent) = (camera.lens.focal.x, focal_doubt * 100.0);
        let mut lines = vec![
            format!("Wrote {}. Photos used: {used} of {}.", self.out.display(), self.photos.len()),
            format!(
                "The error is {error:.2} pixels. The focal length is {focal:.0} pixels, give or take {percent:.1}%."
            ),
        ];
        let (height, angle) = calibration.height_and_angle().unzip();
        if let (Some(height), Some(angle)) = (height, angle) {
            lines.push(format!("The camera is {height:.0} mm above the table, and looks down at {angle:.0} degrees."));
        }
        let advice: Vec<_> = calibration.advice.iter().map(ToString::to_string).collect();
        lines.extend_from_slice(&advice);
        let json = json!({
            "calibrated": true, "photos": used, "error": error, "focal": focal, "focal_doubt": focal_doubt,
            "height": height, "angle": angle, "advice": advice,
        });
        Report::new(Status::Done, lines.join("\n"), &json)
    }
}

fn refusal(obstacle: Obstacle, reason: String) -> Result<Report> {
    let json = json!({"calibrated": false, "mirrored": obstacle == Obstacle::Mirrored, "reason": reason});
    Report::new(Status::Unsure, format!("{reason}\nNo camera file was written."), &json)
}

/// Write the calibration sheet as a PDF to print
#[derive(Args)]
#[command(after_help = "Examples:
  tableref sheet --out sheet.pdf
  tableref sheet --paper letter --out sheet.pdf")]
pub struct Sheet {
    /// The PDF file to write
    #[arg(long, value_name = "PDF", default_value = "calibration-sheet.pdf")]
    out: PathBuf,
    /// The paper in your printer
    #[arg(long, default_value = "a4", ignore_case = true)]
    paper: Paper,
}

#[derive(Clone, Copy, ValueEnum)]
enum Paper {
    A4,
    Letter,
}

impl Sheet {
    pub fn run(self) -> Result<Report> {
        let paper = match self.paper {
            Paper::A4 => calibration::Paper::A4,
            Paper::Letter => calibration::Paper::Letter,
        };
        Outputs::beside([]).replaced(&self.out, &["pdf"])?;
        save::replace(&self.out, &calibration::sheet_pdf(paper))?;
        let out = self.out.display().to_string();
        let words = format!("Wrote {out}. Print it at 100%, and check its ruler against a real one.");
        Report::new(Status::Done, words, &json!({"out": out}))
    }
}
