//! Notices a hand in front of a monument.

use ndarray::Array2;
use opencv::core::{CV_32S, Mat};
use opencv::imgproc;
use opencv::prelude::*;

use super::evidence::Raster;
use super::fit::{Fit, Scene};
use super::paint::Tone;
use super::sight::Sight;
use crate::numbers::quantile;

/// Pixels on the side of a cell.
const CELL: usize = 4;
/// Novelty from which skin counts. It is low, because skin and wood are alike.
const SKIN_NOVELTY: f32 = 0.25;
/// Cells in a blob, once its thin parts are worn away, that make it a hand. That is about two parts' area.
const LEAST_CELLS: usize = 140;
/// Cells that a hand and wrist are long, at least. That is seven parts' thickness.
const ARM_CELLS: usize = 35;
/// A piece with this share of its outline on edges is really there, whatever its colour.
const SURE_OUTLINE: f32 = 0.7;
/// Novelty that a hand has right up to its outline. A lamp's glare on wood fades out.
const SHARP_FRINGE: f32 = 0.6;
/// Cells by which a hand is taken to reach beyond its skin that was seen.
const NEAR_CELLS: usize = 3;

/// The cells that a hand covers.
pub struct Hands(pub Array2<bool>);

impl Hands {
    pub fn beside(fit: Fit, scene: &Scene) -> Self {
        let palette = &fit.evidence.palette;
        let is_foreign = |(tone, &novelty): (&Tone, &f32)| u8::from(tone.may_be_skin() && novelty > SKIN_NOVELTY);
        let mut foreign =
            palette.plane(&palette.tones.iter().zip(&palette.novelty).map(is_foreign).collect::<Vec<_>>());
        let layout = scene.layout(fit);
        for index in (0..scene.pieces.len()).filter(|&index| Sight::of(fit, &layout, index).outline >= SURE_OUTLINE) {
            let own = &fit.layer(&scene.pieces[index]).own;
            layout.inner_pixels(fit, index).into_iter().filter(|&at| own[at] > 0).for_each(|at| foreign[at] = 0);
        }
        let cells =
            foreign.pooled(CELL, |count: u8, pixel| count + pixel).map(|&count| usize::from(count) > CELL * CELL / 2);
        let thick = cells.spread(|a, b| a & b).spread(|a, b| a | b);
        let inner = thick.spread(|a, b| a & b).spread(|a, b| a & b);
        let novelty =
            palette.plane(&palette.novelty).pooled(CELL, |mean: f32, pixel| mean + pixel / (CELL * CELL) as f32);
        let mut hands = Array2::from_elem(thick.dim(), false);
        for blob in connected_components(&thick).into_iter().filter(|blob| blob.len() >= LEAST_CELLS) {
            let fringe = blob.iter().filter(|&&cell| !inner[cell]).map(|&cell| novelty[cell]);
            // An arm is long or comes in from outside, and a coaster of its colour does neither.
            let is_arm = (0..2).any(|axis| reaches_far(blob.iter().map(|cell| cell[axis]), hands.shape()[axis]));
            if is_arm && quantile(fringe, 0.5) > SHARP_FRINGE {
                blob.into_iter().for_each(|cell| hands[cell] = true);
            }
        }
        Self((0..NEAR_CELLS).fold(hands, |hands, _| hands.spread(|a, b| a | b)))
    }

    pub fn are_in_view(&self) -> bool {
        self.0.values().contains(&true)
    }

    /// Whether a hand lies over or beside any part of a scene's monument.
    pub fn reach(&self, fit: Fit, scene: &Scene) -> bool {
        let layout = scene.layout(fit);
        let mut outline = layout.members(fit).into_iter().flat_map(|index| &layout.sprites[index].samples);
        outline.any(|sample| self.0.nearest(sample.pixel.x / CELL as f32, sample.pixel.y / CELL as f32))
    }
}

fn reaches_far(cells: impl Iterator<Item = usize>, side: usize) -> bool {
    let (low, high) = cells.fold((side, 0), |(low, high), cell| (low.min(cell), high.max(cell)));
    low < 2 || high + 3 > side || high > low + ARM_CELLS
}

/// The cells of each blob, as `[y, x]`. Cells that touch only at a corner are apart.
fn connected_components(cells: &Array2<bool>) -> Vec<Vec<[usize; 2]>> {
    let label = || -> opencv::Result<_> {
        let (mask, mut labels) = (cells.mapv(u8::from), Mat::default());
        let mask = Mat::new_rows_cols_with_data(mask.nrows() as i32, mask.ncols() as i32, mask.values())?;
        let count = imgproc::connected_components(&mask, &mut labels, 4, CV_32S)?;
        // Label 0 is the background.
        let mut blobs = vec![Vec::new(); count as usize - 1];
        for (((y, x), _), &label) in
            cells.indexed_iter().zip(labels.data_typed::<i32>()?).filter(|(_, label)| **label > 0)
        {
            blobs[label as usize - 1].push([y, x]);
        }
        Ok(blobs)
    };
    label().expect("a window has some cells, and OpenCV labels any such mask")
}
