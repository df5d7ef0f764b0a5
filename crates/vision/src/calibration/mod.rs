//! Finds the lens and the table from photos of the calibration sheet, or the lens from a chessboard.

mod chessboard;
mod edges;
mod fit;
mod markers;
mod outcome;
mod pattern;
mod print;
mod sheet;
#[cfg(test)]
mod tests;

pub use chessboard::ChessboardViews;
pub use outcome::{Advice, Calibration, Obstacle, Outcome};
pub use pattern::SQUARE_MM;
pub use print::{Paper, sheet_pdf};
pub use sheet::{SheetViews, from_sheet};

use opencv::core::Mat;
use opencv::imgproc;

use crate::{Image, Result, Stages};

/// Gathers what photos from one camera show of a printed pattern. The photos themselves are not kept.
pub trait Views {
    /// Takes in one more photo, or says why it is of no use.
    fn add(&mut self, photo: &Image, stages: &Stages) -> Result<Outcome<()>>;

    /// The camera that best explains the photos so far.
    fn calibrate(&self) -> Result<Outcome<Calibration>>;
}

fn grey(photo: &Image) -> Result<Mat> {
    let mut grey = Mat::default();
    imgproc::cvt_color_def(&photo.mat()?, &mut grey, imgproc::COLOR_BGR2GRAY)?;
    Ok(grey)
}
