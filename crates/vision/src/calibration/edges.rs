//! Measures the sides of the black squares. They give thirty times as many points as the corners do, over a wider span.

use nalgebra::{Isometry3, Point2, Point3, Vector2};
use opencv::core::Mat;
use opencv::prelude::*;

use super::fit::{Border, Mark};
use super::pattern::{self, COLUMNS, MARKER_MM, ROWS, SQUARE_MM};
use crate::{Lens, Result};

pub const MARKS_PER_SIDE: usize = 10;
/// Share of a side that is measured. Blur rounds the rest into the corners.
const MEASURED_SHARE: f64 = 0.75;
/// Millimetres to either side: the middle of the white between a square and a marker.
const REACH_MM: f64 = (SQUARE_MM - MARKER_MM) / 4.0;
/// The least and most of that in pixels.
const REACH_PIXELS: [f64; 2] = [1.5, 8.0];
const PROFILE_SAMPLES: usize = 17;
/// Grey levels from black to white, under which something covers the edge.
const MIN_CONTRAST: f64 = 12.0;

/// Looks for each edge near where the camera so far expects it.
pub fn measure(grey: &Mat, lens: &Lens, camera_from_sheet: &Isometry3<f64>) -> Result<Vec<Mark>> {
    let picture = Grey { levels: grey.data_bytes()?, width: grey.cols() as usize };
    let project = |point: Point2<f64>| lens.project(&(camera_from_sheet * Point3::new(point.x, point.y, 0.0)));
    let mut marks = Vec::new();
    for centre in pattern::black_square_centres() {
        for outward in [Vector2::<f64>::x(), Vector2::y(), -Vector2::x(), -Vector2::y()] {
            let along = Vector2::new(-outward.y, outward.x);
            let beyond = centre + outward * SQUARE_MM;
            let is_inner =
                2.0 * beyond.x.abs() < COLUMNS as f64 * SQUARE_MM && 2.0 * beyond.y.abs() < ROWS as f64 * SQUARE_MM;
            let border = Some(if is_inner { Border::Inner } else { Border::Outer });
            marks.extend((0..MARKS_PER_SIDE).filter_map(|step| {
                let share = ((step as f64 + 0.5) / MARKS_PER_SIDE as f64 - 0.5) * MEASURED_SHARE;
                let printed = centre + (outward / 2.0 + along * share) * SQUARE_MM;
                let expected = project(printed);
                let tangent = (project(printed + along) - expected).normalize();
                let away = project(printed + outward * REACH_MM) - expected;
                let (normal, reach) = nalgebra::Unit::new_and_get(away - tangent * away.dot(&tangent));
                let pixel = picture.rise(expected, *normal * reach.clamp(REACH_PIXELS[0], REACH_PIXELS[1]))?;
                Some(Mark { printed, pixel, normal: *normal, border })
            }));
        }
    }
    Ok(marks)
}

struct Grey<'a> {
    levels: &'a [u8],
    width: usize,
}

impl Grey<'_> {
    fn at(&self, point: Point2<f64>) -> Option<f64> {
        if !(point.x >= 0.0 && point.y >= 0.0 && point.x < (self.width - 1) as f64) {
            return None;
        }
        let row = |y: usize| {
            let [left, right] =
                self.levels.get(y.checked_mul(self.width)? + point.x as usize..)?.first_chunk()?.map(f64::from);
            Some(left + (right - left) * point.x.fract())
        };
        let (upper, lower) = (row(point.y as usize)?, row(point.y as usize + 1)?);
        Some(upper + (lower - upper) * point.y.fract())
    }

    /// Where the level passes halfway from dark to light, between `middle - reach` and `middle + reach`.
    fn rise(&self, middle: Point2<f64>, reach: Vector2<f64>) -> Option<Point2<f64>> {
        let place = |sample: f64| middle + reach * (2.0 * sample / (PROFILE_SAMPLES - 1) as f64 - 1.0);
        let profile = (0..PROFILE_SAMPLES).map(|sample| self.at(place(sample as f64))).collect::<Option<Vec<_>>>()?;
        let (dark, light) = (profile[0], profile[PROFILE_SAMPLES - 1]);
        if light - dark < MIN_CONTRAST {
            return None;
        }
        let half = (dark + light) / 2.0;
        let after = profile.iter().position(|&level| level >= half)?;
        Some(place(after as f64 - (profile[after] - half) / (profile[after] - profile[after - 1])))
    }
}
