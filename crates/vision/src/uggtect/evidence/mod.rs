//! What the pixels say, before any part is placed: the likelihood of each paint, and oriented edges.
//!
//! Every score in the fit is in one unit: a pixel's length of model edge that lies on a clear image edge.

mod edges;
mod raster;

use nalgebra::Point2;
use ndarray::Array2;
use rayon::prelude::*;

pub use edges::{Across, Edges};
pub use raster::{Raster, blobs};

use super::kit::Kit;
use super::paint::{believe_colours, part_share, shares};
use super::segmentation::{Class, Segmentation};
use super::window::PART_PIXELS;
use crate::{Image, Result};

/// Score of a pixel, put inside a block, that surely shows it. One that surely shows the table costs as much.
const BLOCK_PIXEL: f32 = 0.12;
/// The same for a slab, whose many pixels are right or wrong together.
const SLAB_PIXEL: f32 = 0.07;
/// Share of that which a pixel of another part costs. That part may be in front, and not found yet.
const OTHER_PART: f32 = 0.45;
/// The same for a hand.
const HAND: f32 = 0.2;
/// Out of 255. A pixel with less of any part is the table's, which saves working out its hue.
const NEGLIGIBLE: u8 = 3;
/// The network is too sure that a faint white or grey part is the table, so its chance of one is raised to this power.
const FAINT_POWER: f32 = 0.55;
/// Pixels on the side of a cell, and the cells by which parts are grown to see which belong together.
const CELL: usize = 4;
const GROWTH: usize = 6;
/// A patch that leaves the window, and is this many times as long as the slab's diagonal, is no slab.
const WALL: f64 = 1.5;
/// Pixels from the expected middle at which a part's pixel counts half towards its group being the monument.
const FOCUS_PIXELS: f64 = 40.0;

/// The evidence for one paint.
pub struct Layer {
    /// From 0 to 255: whether the pixel shows this paint.
    pub own: Array2<u8>,
    /// What each pixel adds to the score of a part that covers it.
    pub gain: Array2<f32>,
    /// `gain` summed along each row, with a leading zero. A silhouette is a span in each row, so no integral image is needed.
    sums: Array2<f32>,
}

pub struct Evidence {
    pub segmentation: Segmentation,
    /// From 0 to 255: whether the pixel shows a part of the group that is studied.
    pub parts: Array2<u8>,
    pub edges: Edges,
    /// One for each of the kit's paints.
    pub layers: Vec<Layer>,
}

impl Evidence {
    /// With a `focus`, only the group of parts around that pixel counts. Others, such as the other team's, only hide.
    pub fn gather(image: Image, kit: &Kit, focus: Option<Point2<f64>>) -> Result<Self> {
        let mut segmentation = Segmentation::at_two_scales(image)?;
        forget_walls(kit, &mut segmentation.classes);
        if focus.is_none() || !kit.is_the_box() {
            believe_colours(&kit.paints, &mut segmentation);
        }
        Ok(Self::of(segmentation, kit, focus))
    }

    fn of(segmentation: Segmentation, kit: &Kit, focus: Option<Point2<f64>>) -> Self {
        let all_parts = segmentation.classes.map(|classes| part_share(&kit.paints, classes));
        let group = focus.map(|focus| group_around(&all_parts, focus));
        let (shape, mut parts) = (all_parts.dim(), all_parts.clone());
        let mut own = vec![Array2::<u8>::zeros(shape); kit.paints.len()];
        for (at, (classes, pixel)) in segmentation.classes.iter().zip(segmentation.image.pixels()).enumerate() {
            let cell = [at / shape.1 / CELL, at % shape.1 / CELL];
            if group.as_ref().is_some_and(|group| group.get(cell) != Some(&true)) {
                parts.values_mut()[at] = 0;
            } else if parts.values()[at] > NEGLIGIBLE {
                own.iter_mut()
                    .zip(shares(&kit.paints, classes, *pixel))
                    .for_each(|(own, share)| own.values_mut()[at] = share);
            }
        }
        let raised: [u8; 256] = std::array::from_fn(|share| (255.0 * (share as f32 / 255.0).powf(FAINT_POWER)) as u8);
        for (own, _) in own.iter_mut().zip(&kit.paints).filter(|(_, paint)| paint.is_neutral()) {
            own.zip_mut_with(&all_parts, |own, &part| {
                *own = (*own).max(raised[usize::from(*own)].saturating_sub(part.saturating_sub(*own)))
            });
        }
        let against = ndarray::Zip::from(&all_parts).and(&segmentation.classes).map_collect(|&part, classes| {
            255.0 - (1.0 - OTHER_PART) * f32::from(part) - (1.0 - HAND) * f32::from(classes[Class::Hand as usize])
        });
        let layer = |(paint, own): (usize, Array2<u8>)| {
            let is_slab = kit.kinds.iter().all(|kind| kind.paint != paint || kind.is_slab());
            let unit = if is_slab { SLAB_PIXEL } else { BLOCK_PIXEL } / 255.0;
            let gain = |own: &u8, against: &f32| unit * ((1.0 + OTHER_PART) * f32::from(*own) - against);
            Layer::of(ndarray::Zip::from(&own).and(&against).map_collect(gain), own)
        };
        let layers = || own.into_par_iter().enumerate().map(layer).collect();
        let (layers, edges) = rayon::join(layers, || Edges::of(&segmentation, &parts));
        Self { layers, edges, segmentation, parts }
    }

    /// The least and greatest pixel of the group's parts, if it has any.
    pub fn bounds(&self) -> Option<[Point2<f64>; 2]> {
        let cells = filled_cells(&self.parts);
        let filled = cells.indexed_iter().filter(|(_, is_filled)| **is_filled);
        let corners = filled.map(|((y, x), _)| [0, 1].map(|end| Point2::new(x + end, y + end).cast() * CELL as f64));
        corners.reduce(|all, one| [all[0].inf(&one[0]), all[1].sup(&one[1])])
    }
}

/// What looks like a slab and is far too long for one is a wall, or the table's edge.
fn forget_walls(kit: &Kit, classes: &mut Array2<[u8; Class::COUNT]>) {
    const SLAB: [usize; 2] = [Class::LightSlab as usize, Class::DarkSlab as usize];
    let Some(longest) =
        kit.kinds.iter().filter(|kind| kind.is_slab()).map(|kind| kind.part.size.norm()).reduce(f64::max)
    else {
        return;
    };
    let cells = filled_cells(&classes.map(|classes| classes[SLAB[0]].saturating_add(classes[SLAB[1]])));
    let mut walls = Array2::from_elem(cells.dim(), false);
    for blob in blobs(&cells) {
        let columns = || blob.iter().map(|cell| cell[1]);
        let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        let length = ((right - left) * CELL) as f64 / PART_PIXELS * kit.thickness;
        if length > WALL * longest && (left == 0 || right + 1 == cells.ncols()) {
            blob.iter().for_each(|cell| walls[*cell] = true);
        }
    }
    let walls = walls.spread(|a, b| a | b);
    for (_, classes) in classes.indexed_iter_mut().filter(|((y, x), _)| walls.get([y / CELL, x / CELL]) == Some(&true))
    {
        SLAB.into_iter().for_each(|class| classes[class] = 0);
    }
}

fn filled_cells(parts: &Array2<u8>) -> Array2<bool> {
    parts.pooled(CELL, |sum: usize, share| sum + usize::from(share)).map(|sum| *sum > CELL * CELL * 128)
}

/// The cells of the parts that lie near each other around a pixel.
fn group_around(parts: &Array2<u8>, focus: Point2<f64>) -> Array2<bool> {
    let filled = filled_cells(parts);
    let grown = (0..GROWTH).fold(filled.clone(), |cells, _| cells.spread(|a, b| a | b));
    let nearness = |&[y, x]: &[usize; 2]| {
        let distance = (Point2::new(x as f64, y as f64) * CELL as f64 - focus).norm() / FOCUS_PIXELS;
        f64::from(u8::from(filled[[y, x]])) / (1.0 + distance.powi(4))
    };
    let groups = blobs(&grown).into_iter().map(|blob| (blob.iter().map(nearness).sum::<f64>(), blob));
    let mut group = Array2::from_elem(filled.dim(), false);
    groups.max_by(|a, b| a.0.total_cmp(&b.0)).into_iter().flat_map(|best| best.1).for_each(|cell| group[cell] = true);
    group
}

impl Layer {
    fn of(gain: Array2<f32>, own: Array2<u8>) -> Self {
        let width = gain.ncols();
        let mut sums = Array2::zeros((gain.nrows(), width + 1));
        for (sums, gains) in sums.values_mut().chunks_exact_mut(width + 1).zip(gain.values().chunks_exact(width)) {
            let mut sum = 0.0;
            for (slot, gain) in sums[1..].iter_mut().zip(gains) {
                sum += gain;
                *slot = sum;
            }
        }
        Self { own, gain, sums }
    }

    /// The gain of row `y` between two columns, which may be fractions or lie outside the picture.
    #[inline]
    pub fn span_gain(&self, y: usize, [left, right]: [f32; 2]) -> f32 {
        let sums = self.sums.row_values(y);
        let up_to = |x: f32| {
            let x = (x + 0.5).clamp(0.0, self.gain.ncols() as f32 - 1e-3);
            let column = x as i32;
            let (before, after) = (sums[column as usize], sums[column as usize + 1]);
            before + (after - before) * (x - column as f32)
        };
        up_to(right) - up_to(left)
    }
}
