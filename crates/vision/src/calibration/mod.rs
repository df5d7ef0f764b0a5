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
use opencv::prelude::*;

use crate::numbers::quantile;
use crate::{Image, Result, Stages};

/// Gathers what photos from one camera show of a printed pattern. The photos themselves are not kept.
pub trait Views {
    /// Takes in one more photo, or says why it is of no use.
    fn add(&mut self, photo: &Image, stages: &Stages) -> Result<Outcome<()>>;

    /// The camera that best explains the photos so far.
    fn calibrate(&self) -> Result<Outcome<Calibration>>;
}

/// The photo without its colours, unless it is noise. OpenCV's finders trace every speck of that, for minutes.
fn grey(photo: &Image) -> Result<Outcome<Mat>> {
    /// Levels between most neighbouring pixels. A webcam in a dim room gives under 10, and pure noise over 45.
    const MAX_GRAIN: u8 = 20;
    /// One pair of pixels in so many is enough to measure that.
    const GRAIN_STEP: usize = 37;
    let mut grey = Mat::default();
    imgproc::cvt_color_def(&photo.mat()?, &mut grey, imgproc::COLOR_BGR2GRAY)?;
    let steps = grey.data_bytes()?.windows(2).step_by(GRAIN_STEP).map(|pair| pair[0].abs_diff(pair[1]));
    Ok(if quantile(steps, 0.5) > MAX_GRAIN { Err(Obstacle::Noise) } else { Ok(grey) })
}
