//! Finds where a monument may stand: the spots where several of the parts' paints meet.

use nalgebra::Point2;

use super::evidence::{Palette, Plane};
use super::kit::Kit;
use crate::{Image, Result};

/// Pixels on the longer side of the overview. A far part is still two or three across.
const OVERVIEW_SIDE: usize = 320;
/// Overview pixels on the side of a cell, in which paint is counted.
const CELL: usize = 4;
/// White and grey count this much, since paper and glare have them too.
const NEUTRAL_WEIGHT: f64 = 0.5;
/// Share of the kit's radius within which paints count as meeting.
const MEETING_SHARE: f64 = 0.42;
const MOST_SPOTS: usize = 3;
/// A further spot needs this share of the best one's strength.
const LEAST_SHARE_OF_BEST: f64 = 0.6;

/// The photo, small, as the places that have each paint.
pub struct Overview {
    /// Photo pixels in one overview pixel.
    pub step: f64,
    /// For each paint, whether it is white or grey, and from 0 to 255 whether each pixel has it.
    pub paints: Vec<(bool, Plane<u8>)>,
}

/// A likely monument.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// In the photo.
    pub pixel: Point2<f64>,
    /// About the number of paints that meet there.
    pub strength: f64,
}

impl Overview {
    pub fn of(photo: &Image, kit: &Kit) -> Result<Self> {
        let step = photo.width().max(photo.height()).div_ceil(OVERVIEW_SIDE);
        let small = photo.resized((photo.width() / step).max(CELL), (photo.height() / step).max(CELL))?;
        let palette =
            Palette::of(&Plane { width: small.width(), height: small.height(), values: small.pixels().to_vec() });
        let paints = kit.expected_paints(palette.bright_level()).into_iter().map(|paint| {
            let suiting = palette.suiting(&paint).into_iter().zip(&palette.novelty);
            let painted: Vec<_> = suiting.map(|(suits, novelty)| (255.0 * suits * novelty) as u8).collect();
            (paint.is_neutral(), palette.plane(&painted))
        });
        Ok(Self { step: step as f64, paints: paints.collect() })
    }

    /// The best spots first. `pixels_per_mm` gives the photo's scale at a pixel, or `None` off the table.
    pub fn spots(&self, kit: &Kit, pixels_per_mm: impl Fn(Point2<f64>) -> Option<f64>) -> Vec<Spot> {
        let cell_pixels = self.step * CELL as f64;
        let pixel_of = |x: f64, y: f64| Point2::new(x + 0.5, y + 0.5) * cell_pixels;
        let painted: Vec<(f64, Vec<(f64, f64, f64)>)> = (self.paints.iter())
            .map(|(neutral, plane)| {
                let cells = plane.pooled(CELL, |sum: f64, value| sum + f64::from(value) / (255 * CELL * CELL) as f64);
                let all = (0..cells.values.len())
                    .map(|at| ((at % cells.width) as f64, (at / cells.width) as f64, cells.values[at]));
                (if *neutral { NEUTRAL_WEIGHT } else { 1.0 }, all.filter(|cell| cell.2 > 0.2).collect())
            })
            .collect();
        // A spot moves to the middle of the paints around it, each paint pulling alike.
        let weigh = |pixel: Point2<f64>| {
            let cells_per_mm = pixels_per_mm(pixel)? / cell_pixels;
            let (reach, enough) = (MEETING_SHARE * kit.radius * cells_per_mm, (kit.thickness * cells_per_mm).powi(2));
            let (at, mut strength, mut middle) = (pixel / cell_pixels, 0.0, Point2::origin());
            for (weight, cells) in &painted {
                let (mut area, mut moment) = (1e-9, Point2::origin());
                for &(x, y, share) in cells {
                    let near = (1.0 - ((x + 0.5 - at.x).powi(2) + (y + 0.5 - at.y).powi(2)) / (2.0 * reach * reach))
                        .max(0.0)
                        * share;
                    area += near;
                    moment += pixel_of(x, y).coords * near;
                }
                let pull = weight * area / (area + 0.6 * enough);
                strength += pull;
                middle += moment.coords * pull / area;
            }
            Some((Spot { pixel: middle / strength, strength }, reach * cell_pixels))
        };
        let starts: Vec<_> = painted.iter().flat_map(|(_, cells)| cells.iter().step_by(cells.len() / 24 + 1)).collect();
        let mut found: Vec<_> = starts.iter().filter_map(|&&(x, y, _)| weigh(weigh(pixel_of(x, y))?.0.pixel)).collect();
        found.sort_by(|a, b| b.0.strength.total_cmp(&a.0.strength));
        let mut spots: Vec<Spot> = Vec::new();
        for (spot, reach) in found {
            let strong = spots.first().is_none_or(|best| spot.strength >= LEAST_SHARE_OF_BEST * best.strength);
            if strong
                && spots.len() < MOST_SPOTS
                && spots.iter().all(|other| (other.pixel - spot.pixel).norm() > 1.5 * reach)
            {
                spots.push(spot);
            }
        }
        spots
    }
}
