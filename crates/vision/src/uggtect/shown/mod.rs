//! Printed cards that are shown at the table. A known one is recognised by its looks, which needs far fewer pixels than
//! reading it does.

mod face;
mod outlines;
#[cfg(test)]
mod tests;
mod watcher;

pub use face::Face;
use nalgebra::Point2;
use tableref_referee::uggtect::Part;
pub use watcher::{CardWatcher, ShownCard};

use super::kit::Kit;
use super::locate::{Overview, Spot};
use crate::{Image, Result};

/// A card's four corners, clockwise in the picture.
type Corners = [Point2<f64>; 4];

/// About the number of paints that must meet for a spot to be a monument, and not a spare part.
const MIN_PAINTS: f64 = 1.3;
/// Parts' thicknesses from a card within which its monument stands: an arm's length.
const MAX_REACH: f64 = 20.0;
/// Parts' thicknesses by which a spot may be further away for each paint more that it has.
const REACH_OF_A_PAINT: f64 = 1.5;

/// The pixel of the monument that a card at `card` lies beside. The card itself must have been covered.
pub fn monument_beside(picture: &Image, parts: &[Part], card: Point2<f64>) -> Result<Option<Point2<f64>>> {
    let kit = Kit::new(parts);
    let distance = |spot: &Spot| spot.gap_to([card; 2]) / (kit.thickness * spot.pixels_per_mm);
    let cost = |spot: &Spot| distance(spot) - REACH_OF_A_PAINT * spot.strength;
    let spots = Overview::of(picture)?.spots(&kit).into_iter();
    let near = spots.filter(|spot| spot.strength >= MIN_PAINTS && distance(spot) < MAX_REACH);
    Ok(near.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|spot| spot.pixel()))
}

fn middle(corners: &Corners) -> Point2<f64> {
    (corners.iter().map(|corner| corner.coords).sum::<nalgebra::Vector2<f64>>() / 4.0).into()
}

fn scaled(corners: &Corners, factor: f64) -> Corners {
    corners.map(|corner| middle(corners) + (corner - middle(corners)) * factor)
}

fn diagonal(corners: &Corners) -> f64 {
    (corners[0] - corners[2]).norm().max((corners[1] - corners[3]).norm())
}
