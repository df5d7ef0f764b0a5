//! Finds where a monument may stand: the spots where several of the parts' paints meet.

use nalgebra::Point2;
use ndarray::Array2;

use super::evidence::{Palette, Raster};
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
/// Share of the photo's longer side that a part's thickness is first taken to be.
const FIRST_THICKNESS: f64 = 0.035;
const SCALE_STEPS: usize = 5;
/// Share of the kit's radius within which painted area is counted.
const AREA_SHARE: f64 = 0.7;
/// Share of a typical part that shows, and is seen to have its paint.
const SHOWN_SHARE: f64 = 0.9;
const MOST_SPOTS: usize = 3;
/// One paint alone is a spare part or clutter.
const LEAST_STRENGTH: f64 = 1.1;
/// A further spot needs this share of the best one's strength.
const LEAST_SHARE_OF_BEST: f64 = 0.6;

/// The photo, small, as the places that have each paint.
pub struct Overview {
    /// Photo pixels in one overview pixel.
    pub step: f64,
    /// For each paint, whether it is white or grey, and from 0 to 255 whether each pixel has it.
    pub paints: Vec<(bool, Array2<u8>)>,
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
        let palette = Palette::of(
            &Array2::from_shape_vec((small.height(), small.width()), small.pixels().to_vec())
                .expect("a pixel for each place"),
        );
        let paints = kit.expected_paints(&palette.light()).into_iter().map(|paint| {
            let suiting = palette.suiting(&paint).into_iter().zip(&palette.novelty);
            let painted: Vec<_> = suiting.map(|(suits, novelty)| (255.0 * suits * novelty) as u8).collect();
            (paint.is_neutral(), palette.plane(&painted))
        });
        Ok(Self { step: step as f64, paints: paints.collect() })
    }

    /// The best spots first, each with the photo's scale there in pixels for a millimetre. With `near`, only
    /// the spot around that pixel.
    pub fn spots_of_unknown_scale(&self, kit: &Kit, near: Option<Point2<f64>>) -> Vec<(Point2<f64>, f64)> {
        let mut scale = FIRST_THICKNESS * OVERVIEW_SIDE as f64 * self.step / kit.thickness;
        let mut found = Vec::new();
        for _ in 0..SCALE_STEPS {
            let pixels = near.map_or_else(
                || self.spots(kit, |_| Some(scale)).iter().map(|spot| spot.pixel).collect(),
                |near| vec![near],
            );
            found =
                pixels.into_iter().filter_map(|pixel| Some((pixel, self.scale_by_area(kit, pixel, scale)?))).collect();
            match found.first() {
                Some(&(_, better)) if (better / scale - 1.0).abs() > 0.1 => scale = better,
                _ => break,
            }
        }
        found
    }

    /// The scale at which the parts would cover as much as is painted around a pixel.
    fn scale_by_area(&self, kit: &Kit, pixel: Point2<f64>, guess: f64) -> Option<f64> {
        let (middle, reach) = (pixel / self.step, AREA_SHARE * kit.radius * guess / self.step);
        let any_hued = self.paints.iter().any(|(neutral, _)| !neutral);
        let hued = self.paints.iter().enumerate().filter(|(_, (neutral, _))| !neutral || !any_hued);
        let scale_of = |(paint, (_, plane)): (usize, &(bool, Array2<u8>))| {
            let within = |y: usize, x: usize| (Point2::new(x as f64, y as f64) - middle).norm() < reach;
            let area = plane.indexed_iter().filter(|&((y, x), &painted)| painted > 100 && within(y, x)).count() as f64;
            (area / (SHOWN_SHARE * kit.painted_area(paint))).sqrt() * self.step
        };
        let mut scales: Vec<_> = hued.map(scale_of).filter(|scale| scale * kit.thickness > 2.0 * self.step).collect();
        // A paint may be hidden or unused, or have a coaster of its colour beside it.
        scales.sort_by(|a, b| b.total_cmp(a));
        scales.get(usize::from(scales.len() > 2)).copied()
    }

    /// The best spots first. `pixels_per_mm` gives the photo's scale at a pixel, or `None` off the table.
    pub fn spots(&self, kit: &Kit, pixels_per_mm: impl Fn(Point2<f64>) -> Option<f64>) -> Vec<Spot> {
        let mut spots = self.all_spots(kit, pixels_per_mm);
        let least = spots.first().map_or(0.0, |best| LEAST_SHARE_OF_BEST * best.strength);
        spots.retain(|spot| spot.strength >= least);
        spots.truncate(MOST_SPOTS);
        spots
    }

    /// Every spot where paints meet, also those much weaker than the best.
    pub fn all_spots(&self, kit: &Kit, pixels_per_mm: impl Fn(Point2<f64>) -> Option<f64>) -> Vec<Spot> {
        let cell_pixels = self.step * CELL as f64;
        let pixel_of = |x: f64, y: f64| Point2::new(x + 0.5, y + 0.5) * cell_pixels;
        let painted: Vec<(f64, Vec<_>)> = (self.paints.iter())
            .map(|(neutral, plane)| {
                let cells = plane.pooled(CELL, |sum: f64, value| sum + f64::from(value) / (255 * CELL * CELL) as f64);
                let all = cells.indexed_iter().map(|((y, x), &share)| (x as f64, y as f64, share));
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
            let is_strong = spots.is_empty() || spot.strength >= LEAST_STRENGTH;
            if is_strong
                && spots.len() < 2 * MOST_SPOTS
                && spots.iter().all(|other| (other.pixel - spot.pixel).norm() > 1.5 * reach)
            {
                spots.push(spot);
            }
        }
        spots
    }
}
