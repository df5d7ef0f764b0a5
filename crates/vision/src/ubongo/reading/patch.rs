//! Turns one blob into a map of how much each pixel is tile rather than ground.
//!
//! A tile is whatever differs from the ground around it, or is enclosed by something that does. So a
//! striped tile, and one that is the ground's colour within a dark line, are as solid as a plain one.

use nalgebra::Vector3;
use ndarray::Array2;

use super::blobs::{Blob, Bounds};
use super::raster::{Colour, difference, median_colour};
use crate::Image;
use crate::numbers::quantile;

/// Share of the pixels around a blob that must be ground.
const MIN_CLEAR_SHARE: f32 = 0.4;
/// Levels by which those may differ from the ground, at most.
const CLEAR: u8 = 30;
/// The quantile of a blob's differences from the ground that counts as wholly tile.
const TYPICAL: f32 = 0.55;

/// By how much less counts as wholly tile to a keen look.
const KEENNESS: f32 = 2.5;

/// A blob and its margin.
pub(super) struct Patch<'a> {
    image: &'a Image,
    /// The patch's top left pixel in the picture.
    pub corner: [usize; 2],
    /// The blob, in the patch.
    pub blob: Bounds,
    /// For each corner of a pixel, the sum of all above and left of it.
    sums: Array2<f32>,
    /// How much of the blob's edge lies on each line between columns, and between rows.
    pub edges: [Vec<f32>; 2],
    pub ground: Colour,
    /// Levels of difference from the ground that count as wholly tile.
    pub contrast: f32,
}

impl<'a> Patch<'a> {
    /// Around a blob that differs from `ground` or, with none, was traced by its edges. `None` if it does not stand
    /// clear. To a keen look a faint difference is wholly tile, for a pale animal on a tile of the ground's colour.
    pub fn around(
        image: &'a Image,
        &Blob { bounds: [least, most], level, .. }: &Blob,
        ground: Option<Colour>,
        is_keen: bool,
    ) -> Option<Self> {
        let may_touch_lines = ground.is_none() || is_keen;
        let margin = 3 + (most[0] - least[0]).max(most[1] - least[1]) / 5;
        let corner = least.map(|at| at.saturating_sub(margin));
        let [width, height] = [0, 1].map(|axis| (most[axis] + margin).min(image.size()[axis]) - corner[axis]);
        let blob = [least, most].map(|end| [0, 1].map(|axis| end[axis] - corner[axis]));
        let row = |y: usize| &image.pixels()[(corner[1] + y) * image.width() + corner[0]..][..width];

        let rim = rim(image, [least, most]);
        let ground = ground.unwrap_or_else(|| median_colour(&rim));
        let clear: Vec<Colour> =
            rim.iter().copied().filter(|&colour| difference(colour, ground) <= level.min(CLEAR)).collect();
        if (clear.len() as f32) < MIN_CLEAR_SHARE * rim.len() as f32 {
            return None;
        }
        let ground = median_colour(&clear);
        let mut unlike = Vec::with_capacity(width * height);
        (0..height).for_each(|y| unlike.extend(row(y).iter().map(|&colour| distance(colour, ground))));
        if may_touch_lines {
            drop_through_lines(&mut unlike, width);
        }
        let filled = fill_hollows(&unlike, width);
        let inside = (blob[0][1]..blob[1][1]).flat_map(|y| &filled[y * width..][blob[0][0]..blob[1][0]]);
        let noise = quantile(clear.iter().map(|&colour| distance(colour, ground)), 0.5) as f32;
        let contrast = quantile(inside.copied().filter(|&value| value > level.into()), TYPICAL) as f32;
        let contrast = if is_keen { (contrast / KEENNESS).max(contrast.min(4.0 * noise)) } else { contrast };
        (contrast > 2.0 * noise).then(|| {
            let tile: Vec<f32> =
                filled.iter().map(|&value| ((f32::from(value) - noise) / (contrast - noise)).clamp(0.0, 1.0)).collect();
            Self {
                image,
                corner,
                blob,
                sums: running_sums(&tile, width),
                edges: edges(&tile, width, blob),
                ground,
                contrast,
            }
        })
    }

    /// The mean over a box of the patch. Beyond the patch is ground.
    pub fn mean(&self, [left, right]: [f32; 2], [top, bottom]: [f32; 2]) -> f32 {
        let (rows, columns) = self.sums.dim();
        let split = |at: f32, count: usize| {
            let at = at.clamp(0.0, count as f32 - 1.001);
            (at as u32 as usize, at - (at as u32) as f32)
        };
        let sum = |(x, right): (usize, f32), (y, down): (usize, f32)| {
            let row = |y: usize| self.sums[(y, x)] * (1.0 - right) + self.sums[(y, x + 1)] * right;
            row(y) * (1.0 - down) + row(y + 1) * down
        };
        let ([a, b], [c, d]) = ([left, right].map(|x| split(x, columns)), [top, bottom].map(|y| split(y, rows)));
        (sum(b, d) - sum(a, d) - sum(b, c) + sum(a, c)) / ((right - left) * (bottom - top))
    }

    /// How the colour at a point of the patch differs from the ground.
    pub fn tint(&self, [x, y]: [f32; 2]) -> Vector3<f32> {
        let at = (self.corner[1] + y as usize) * self.image.width() + self.corner[0] + x as usize;
        let colour = self.image.pixels().get(at).unwrap_or(&self.ground);
        Vector3::from_fn(|channel, _| f32::from(colour[channel]) - f32::from(self.ground[channel]))
    }
}

/// Samples of the pixels a little way outside a blob.
fn rim(image: &Image, [least, most]: Bounds) -> Vec<Colour> {
    let gap = 2 + (most[0] - least[0]).min(most[1] - least[1]) / 10;
    let [left, top] = least.map(|at| at.saturating_sub(gap + 1));
    let [right, bottom] = [0, 1].map(|axis| (most[axis] + gap).min(image.size()[axis] - 1));
    let level = (left..right).step_by(2).flat_map(|x| [(x, top), (x, bottom)]);
    let upright = (top..bottom).step_by(2).flat_map(|y| [(left, y), (right, y)]);
    level.chain(upright).map(|(x, y)| image.pixels()[y * image.width() + x]).collect()
}

fn distance(a: Colour, b: Colour) -> i16 {
    (0..3).map(|channel| (f32::from(a[channel]) - f32::from(b[channel])).powi(2)).sum::<f32>().sqrt() as i16
}

fn running_sums(values: &[f32], width: usize) -> Array2<f32> {
    let rows = values.len() / width;
    let mut sums = vec![0.0; (rows + 1) * (width + 1)];
    for (y, row) in values.chunks_exact(width).enumerate() {
        let (above, own) = sums[y * (width + 1) + 1..].split_at_mut(width + 1);
        let mut along = 0.0;
        for ((sum, above), value) in own.iter_mut().zip(&*above).zip(row) {
            along += value;
            *sum = above + along;
        }
    }
    Array2::from_shape_vec((rows + 1, width + 1), sums).expect("the sizes agree")
}

fn edges(values: &[f32], width: usize, blob: Bounds) -> [Vec<f32>; 2] {
    let size = [width, values.len() / width];
    let [across, down] = [0, 1].map(|axis| blob[0][axis].max(2) - 1..(blob[1][axis] + 2).min(size[axis]));
    let [mut upright, mut level] = size.map(|length| vec![0.0; length]);
    for y in down {
        let [row, left, above] = [0, 1, width].map(|back| &values[y * width + across.start - back..][..across.len()]);
        upright[across.clone()]
            .iter_mut()
            .zip(row.iter().zip(left))
            .for_each(|(edge, (a, b))| *edge += (a - b) * (a - b));
        level[y] = row.iter().zip(above).map(|(a, b)| (a - b) * (a - b)).sum();
    }
    [upright, level]
}

/// Takes away what runs right through the patch, such as the border of the panel.
fn drop_through_lines(values: &mut [i16], width: usize) {
    let mut columns = vec![i16::MAX; width];
    for row in values.chunks_exact(width) {
        columns.iter_mut().zip(row).for_each(|(least, &value)| *least = value.min(*least));
    }
    for row in values.chunks_exact_mut(width) {
        let least = row.iter().copied().min().unwrap_or(0);
        row.iter_mut().zip(&columns).for_each(|(value, &column)| *value -= column.max(least));
    }
}

/// Raises each value to the level at which water standing on it would run off the edge.
fn fill_hollows(values: &[i16], width: usize) -> Vec<i16> {
    let rows = values.len() / width;
    let mut water = values.to_vec();
    (1..rows - 1).for_each(|y| water[y * width + 1..(y + 1) * width - 1].fill(i16::MAX));
    let downwards = (1..rows - 1).map(|y| (y, y - 1));
    let upwards = (1..rows - 1).rev().map(|y| (y, y + 1));
    for (y, before) in downwards.chain(upwards) {
        let [row, before] =
            water.get_disjoint_mut([y, before].map(|y| y * width..(y + 1) * width)).expect("rows are apart");
        let floor = &values[y * width..][..width];
        let drain = |beside: i16, (water, (&before, &floor)): (&mut i16, (&i16, &i16))| {
            *water = beside.min(before.min(*water)).max(floor);
            *water
        };
        row.iter_mut().zip(before.iter().zip(floor)).fold(i16::MAX, drain);
        row.iter_mut().zip(before.iter().zip(floor)).rev().fold(i16::MAX, drain);
    }
    water
}
