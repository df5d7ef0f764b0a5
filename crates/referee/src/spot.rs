//! Places in the picture.

use nalgebra::Point2;
use serde::{Deserialize, Serialize};

/// Steps across the picture. A pixel's tremor is then no change.
const STEPS: f64 = 500.0;

/// A point as shares of the picture's width and height, so that it holds at any resolution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot(pub f64, pub f64);

impl Spot {
    /// The spot of a pixel in a picture of this size.
    pub fn of(pixel: Point2<f64>, [width, height]: [usize; 2]) -> Self {
        let share = |value: f64, whole: usize| (value / whole as f64 * STEPS).round() / STEPS;
        Self(share(pixel.x, width), share(pixel.y, height))
    }

    /// Its pixel in a picture of this size.
    pub fn pixel(self, [width, height]: [usize; 2]) -> Point2<f64> {
        Point2::new(self.0.clamp(0.0, 1.0) * width as f64, self.1.clamp(0.0, 1.0) * height as f64)
    }

    /// In shares of the picture.
    pub fn distance(self, other: Self) -> f64 {
        (self.0 - other.0).hypot(self.1 - other.1)
    }
}
