//! Places in the picture and people's names, as the page and the log give them.

use anyhow::{Result, ensure};
use nalgebra::Point2;
use serde::{Deserialize, Serialize};

/// A point as shares of the picture's width and height, so that it holds at any resolution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot(pub f64, pub f64);

impl Spot {
    /// Rounded, so that a pixel's tremor is no change to send to the pages.
    pub fn of(pixel: Point2<f64>, [width, height]: [usize; 2]) -> Self {
        let share = |value: f64, whole: usize| (value / whole as f64 * 500.0).round() / 500.0;
        Self(share(pixel.x, width), share(pixel.y, height))
    }

    pub fn pixel(self, [width, height]: [usize; 2]) -> Point2<f64> {
        Point2::new(self.0.clamp(0.0, 1.0) * width as f64, self.1.clamp(0.0, 1.0) * height as f64)
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.0 - other.0).hypot(self.1 - other.1)
    }
}

/// A name may hold anything that can be shown, and is never more than text.
pub fn check_name(name: &str) -> Result<()> {
    const MOST_LETTERS: usize = 40;
    ensure!((1..=MOST_LETTERS).contains(&name.trim().chars().count()), "A name has 1 to {MOST_LETTERS} letters.");
    ensure!(!name.contains(char::is_control), "A name cannot hold control characters.");
    Ok(())
}
