//! The colours of the table on which loose tiles lie.

use nalgebra::{Matrix3, Vector2, Vector3};

use super::super::raster::{Colour, common_colours, difference, median_colour};
use crate::Image;
use crate::numbers::quantile;

/// Pixels of the picture that are sampled, about.
const SAMPLES: usize = 3000;
/// Colours that the table, and a cloth or paper on it, may show.
const MAX_COLOURS: usize = 6;
/// Share of the picture that each must fill.
const MIN_SHARE: f32 = 0.04;
/// Share of the picture that no one tile fills.
const LARGE_SHARE: f64 = 0.12;
/// Levels by which a sample may differ from a colour and count towards it.
const ALIKE: u8 = 26;
/// Levels by which a colour may lie off the line of the table's.
pub(super) const TABLE_COLOUR: u8 = 12;
/// What the table becomes in [`Table::removed_from`].
pub(super) const NEUTRAL: Colour = [128; 3];

/// Grain, checks and uneven light all move a table's colour along one line.
pub(super) struct Table {
    /// All that tiles may lie on, the commonest first.
    pub grounds: Vec<Colour>,
    /// Those that cannot be a tile's.
    own: Vec<Colour>,
    middle: Vector3<f32>,
    change: Vector3<f32>,
    /// How far the table's colours go along `change`.
    reach: [f32; 2],
}

impl Table {
    pub fn of(image: &Image) -> Self {
        // A stride that shares no factor with usual widths samples every column.
        let stride = (image.pixels().len() / SAMPLES / 30) * 30 + 7;
        let mut samples: Vec<Colour> = image.pixels().iter().copied().step_by(stride).collect();
        let grounds = common_colours(samples.iter().map(|&colour| (colour, 1.0)).collect(), MAX_COLOURS, MIN_SHARE);
        // In a close view one tile can be as common as a ground, but it is all in one place.
        let is_widespread = |colour: &Colour| {
            let alike = (0..samples.len()).filter(|&at| difference(samples[at], *colour) <= ALIKE);
            let places: Vec<Vector2<f64>> =
                alike.map(|at| Vector2::new(at * stride % image.width(), at * stride / image.width()).cast()).collect();
            let (count, sum) = (places.len() as f64, places.iter().sum::<Vector2<f64>>());
            let spread = places.iter().map(|place| (place - sum / count).norm_squared()).sum::<f64>() / count;
            count > LARGE_SHARE * samples.len() as f64 || spread > count * stride as f64
        };
        let own: Vec<Colour> =
            grounds.iter().copied().take(1).chain(grounds.iter().copied().skip(1).filter(is_widespread)).collect();
        samples.retain(|&sample| own.iter().any(|&colour| difference(sample, colour) <= ALIKE));
        let (middle, change) = main_change(&samples);
        let along = |colour: &Colour| (Vector3::from(colour.map(f32::from)) - middle).dot(&change);
        let reach = [0.01, 0.99].map(|share| quantile(samples.iter().map(along), share));
        Self { grounds, own, middle, change, reach }
    }

    /// How `colour` differs from the nearest that the table has, about [`NEUTRAL`].
    fn remainder(&self, colour: Colour) -> Colour {
        let off = Vector3::from(colour.map(f32::from)) - self.middle;
        let remainder = off - self.change * off.dot(&self.change).clamp(self.reach[0], self.reach[1]);
        remainder.map(|level| (level + f32::from(NEUTRAL[0])) as u8).into()
    }

    /// Whether `colour` is one that the table has.
    pub fn shows(&self, colour: Colour) -> bool {
        self.own.iter().any(|&other| difference(colour, other) < ALIKE)
            || difference(self.remainder(colour), NEUTRAL) <= TABLE_COLOUR
    }

    /// Whether a tile may lie on `colour`.
    pub fn may_bear(&self, colour: Colour) -> bool {
        self.shows(colour) || self.grounds.iter().any(|&other| difference(colour, other) < ALIKE)
    }

    /// The picture with the table made plain grey.
    pub fn removed_from(&self, image: &Image) -> Image {
        let mut plain = image.clone();
        plain.pixels_mut().iter_mut().for_each(|pixel| *pixel = self.remainder(*pixel));
        plain
    }
}

/// The median of some colours, and the direction in which they differ most from it.
fn main_change(samples: &[Colour]) -> (Vector3<f32>, Vector3<f32>) {
    let middle = vector(median_colour(samples));
    let scatter: Matrix3<f32> =
        samples.iter().map(|&colour| vector(colour) - middle).map(|off| off * off.transpose()).sum();
    let grey = Vector3::repeat(1.0).normalize();
    let pattern = (0..8).fold(grey, |axis, _| (scatter * axis).try_normalize(1e-6).unwrap_or(axis));
    (middle, pattern)
}

fn vector(colour: Colour) -> Vector3<f32> {
    colour.map(f32::from).into()
}
