//! Marks on pictures, in one style for both games. Each has a dark rim, so it shows on any table.

use nalgebra::Point2;
use opencv::core::{Point, Scalar, Vector};
use opencv::imgproc::{self, FONT_HERSHEY_DUPLEX, LINE_AA};

use crate::{Image, Result};

/// Red, green and blue.
pub(crate) type Ink = [u8; 3];

pub(crate) const GOOD: Ink = [70, 220, 120];
pub(crate) const FAULT: Ink = [255, 80, 70];
pub(crate) const DOUBT: Ink = [255, 200, 50];
pub(crate) const PLAIN: Ink = [255, 255, 255];
const RIM: Ink = [20, 20, 20];

/// Pixels of the picture's longer side for each pixel of line width.
const PIXELS_PER_STROKE: usize = 800;
/// Fractional bits in the coordinates given to OpenCV.
const SUBPIXEL_BITS: i32 = 4;

fn stroke(image: &Image) -> i32 {
    image.width().max(image.height()).div_ceil(PIXELS_PER_STROKE) as i32
}

fn scalar([red, green, blue]: Ink) -> Scalar {
    Scalar::new(blue.into(), green.into(), red.into(), 0.0)
}

/// Separate runs of joined points.
pub(crate) fn lines(image: &mut Image, runs: &[Vec<Point2<f64>>], ink: Ink) -> Result<()> {
    let fixed = |value: f64| (value * f64::from(1 << SUBPIXEL_BITS)).clamp(-1e7, 1e7) as i32;
    let runs: Vector<Vector<Point>> =
        runs.iter().map(|run| run.iter().map(|p| Point::new(fixed(p.x), fixed(p.y))).collect()).collect();
    let width = stroke(image);
    for (ink, width) in [(RIM, width + 1), (ink, width)] {
        imgproc::polylines(&mut image.mat_mut()?, &runs, false, scalar(ink), width, LINE_AA, SUBPIXEL_BITS)?;
    }
    Ok(())
}

/// A closed outline.
pub(crate) fn polygon(image: &mut Image, corners: &[Point2<f64>], ink: Ink) -> Result<()> {
    lines(image, &[corners.iter().chain(corners.first()).copied().collect()], ink)
}

pub(crate) fn arrow(image: &mut Image, from: Point2<f64>, to: Point2<f64>, ink: Ink) -> Result<()> {
    let back = (from - to).try_normalize(1e-9).unwrap_or_default() * 6.0 * f64::from(stroke(image));
    let side = nalgebra::Vector2::new(-back.y, back.x) / 2.0;
    lines(image, &[vec![from, to], vec![to + back + side, to, to + back - side]], ink)
}

/// Text whose baseline starts at `at`.
pub(crate) fn label(image: &mut Image, text: &str, at: Point2<f64>, ink: Ink) -> Result<()> {
    let (width, origin) = (stroke(image), Point::new(at.x as i32, at.y as i32));
    let scale = 0.35 * f64::from(width);
    for (ink, width) in [(RIM, width + 2), (ink, (width + 1) / 2)] {
        let mut mat = image.mat_mut()?;
        imgproc::put_text(&mut mat, text, origin, FONT_HERSHEY_DUPLEX, scale, scalar(ink), width, LINE_AA, false)?;
    }
    Ok(())
}

/// Lines of text in the top left corner.
pub(crate) fn caption(image: &mut Image, text: &[String], ink: Ink) -> Result<()> {
    let leading = 14.0 * f64::from(stroke(image));
    for (row, line) in text.iter().enumerate() {
        label(image, line, Point2::new(leading / 2.0, leading * (row + 1) as f64), ink)?;
    }
    Ok(())
}
