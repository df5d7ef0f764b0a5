//! The evidence for one paint that a scene's pieces leave unexplained, on a coarse grid of whole numbers.

use std::f32::consts::PI;

use nalgebra::Vector2;
use ndarray::Array2;

use super::Fit;
use super::sprite::Sprite;
use crate::uggtect::evidence::{Across, Evidence, Raster};

/// Directions of edge that are told apart.
pub const DIRECTIONS: usize = 8;
/// Whole numbers in one unit of score. A part's score stays well inside 16 bits.
pub const UNIT: f32 = 10.0;
/// Cells of blank margin, so that a template may hang over the edge of the picture.
pub const MARGIN: usize = 48;
/// Score taken for each pixel of a template's lines. Coarse edges are found more easily than fine ones.
const LINE_COST: f32 = 0.34;

/// The picture's edges at one coarseness. They do not depend on the paint or the scene.
pub struct CoarseEdges {
    cell: usize,
    /// From 0 to 255 for each direction.
    directions: Vec<Array2<u8>>,
}

/// Planes of one size, margins included, one after another: the colour's row sums, then each direction.
pub struct Leftover {
    pub values: Vec<i16>,
    /// Pixels on the side of a cell.
    pub cell: usize,
    pub stride: usize,
    pub plane_length: usize,
    /// Score that each cell could add to a part over it. It has no margin.
    pub promise: Array2<f32>,
}

/// Which of the directions an edge runs in, as a fraction.
pub fn direction_of(across: Across) -> f32 {
    (across.0[1].atan2(across.0[0]) / (2.0 * PI) + 1.0) * DIRECTIONS as f32
}

impl CoarseEdges {
    pub fn of(evidence: &Evidence, cell: usize) -> Self {
        let strongest = |a: Across, b: Across| {
            if b.0[0].powi(2) + b.0[1].powi(2) > a.0[0].powi(2) + a.0[1].powi(2) { b } else { a }
        };
        let edges = evidence.edges.ridges.pooled(2, strongest);
        let directions = (0..DIRECTIONS).map(|direction| {
            let (sin, cos) = (PI * direction as f32 / DIRECTIONS as f32).sin_cos();
            let model = Across::of(Vector2::new(cos, sin));
            let near = edges.map(|&Across([x, y])| {
                let along = (x * model.0[0] + y * model.0[1]).max(0.0);
                (255.0 * along * along / (x * x + y * y + 1e-6).sqrt()) as u8
            });
            // A template is a cell or so off, in size if not in place.
            let near = near.pooled(cell / 2, u8::max);
            let mut spread = near.spread(u8::max);
            spread.zip_mut_with(&near, |spread, &near| *spread = (*spread - *spread / 4).max(near));
            spread
        });
        Self { cell, directions: directions.collect() }
    }
}

impl Leftover {
    pub fn of(fit: Fit, edges: &CoarseEdges, paint: usize, placed: &[&Sprite], colour_share: f32) -> Self {
        let (cell, layer) = (edges.cell, &fit.evidence.layers[paint]);
        let (width, height) = (edges.directions[0].ncols(), edges.directions[0].nrows());
        let mut gain = layer.gain.pooled(cell, |sum: f32, gain| sum + gain);
        let mut covered = Array2::from_elem((height, width), false);
        let mut taken = Array2::<u8>::zeros((height, width));
        let to_cell = |pixel: f32| (pixel + 0.5) / cell as f32;
        for sprite in placed {
            // A new part may lie behind this one, or in front if it suits the pixels better.
            let rival = &fit.layer(&sprite.piece).gain;
            for y in 0..height {
                let [left, right] = sprite.silhouette.span((y * cell + cell / 2) as i32);
                for x in (to_cell(left) + 0.5) as usize..((to_cell(right) + 0.5) as usize).min(width) {
                    let theirs = rival[[y * cell + cell / 2, x * cell + cell / 2]] * (cell * cell) as f32;
                    gain[[y, x]] = (gain[[y, x]] - theirs.max(0.0)).max(0.0);
                    covered[[y, x]] = true;
                }
            }
            for sample in &sprite.samples {
                let (x, y) = (to_cell(sample.pixel.x) as usize, to_cell(sample.pixel.y) as usize);
                if x < width && y < height && sample.agreement > 0.2 {
                    taken[[y, x]] |= 0b111u8.rotate_left(direction_of(sample.across).round() as u32 + 7);
                }
            }
        }
        let gain = gain.map(|&gain| gain.min(gain * colour_share));
        let taken = taken.spread(|a, b| a | b);
        let own = layer.own.pooled(cell, u8::max).spread(u8::max);

        let stride = width + 2 * MARGIN;
        let plane_length = stride * (height + 2 * MARGIN);
        let mut values = vec![0i16; plane_length * (1 + DIRECTIONS)];
        let mut promise = gain.map(|gain| gain.max(0.0));
        // A template has one point in each `2 * cell` pixels of line.
        let full = (UNIT * 2.0 * cell as f32) as u16;
        let cost = (f32::from(full) * LINE_COST) as i16;
        for y in 0..height {
            let start = (y + MARGIN) * stride + MARGIN;
            let mut sum = 0.0;
            for (x, slot) in values[start + 1..start + stride - MARGIN].iter_mut().enumerate() {
                sum += gain.row_values(y).get(x).unwrap_or(&0.0) * UNIT;
                *slot = sum as i32 as i16;
            }
            let (own, taken, covered) = (own.row_values(y), taken.row_values(y), covered.row_values(y));
            let promise = &mut promise.values_mut()[y * width..][..width];
            for (direction, edges) in edges.directions.iter().enumerate() {
                let (slots, edges) =
                    (&mut values[(1 + direction) * plane_length + start..][..width], edges.row_values(y));
                for x in 0..width {
                    let free = u16::from(taken[x] & (1 << direction) == 0);
                    let edge = (((u16::from(edges[x]) * u16::from(own[x]).min(170) / 170) * free * full) >> 8) as i16;
                    slots[x] = edge - if covered[x] || free == 0 { cost / 3 } else { cost };
                    promise[x] += f32::from((edge - cost).max(0)) / (10.0 * UNIT);
                }
            }
        }
        Self { values, cell, stride, plane_length, promise }
    }
}
