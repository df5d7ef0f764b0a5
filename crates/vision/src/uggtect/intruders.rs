//! Notices what is at a monument besides its parts: a hand, or something that no piece explains.

use nalgebra::Vector2;
use ndarray::Array2;

use super::evidence::{Raster, blobs};
use super::fit::{Fit, Layout, Scene};
use super::paint::block_share;
use super::segmentation::Class;
use super::window::PART_PIXELS;
use crate::numbers::quantile;

/// Pixels on the side of a cell.
const CELL: usize = 4;
/// Out of 255: the probability from which a pixel is believed.
const SURE: u8 = 190;
/// The same from which it may be so.
const MAYBE: usize = 50;
/// Cells in a blob that make it a hand. That is about a part's area.
const MIN_HAND_CELLS: usize = 80;
/// Cells by which a hand is taken to reach beyond what was seen of it.
const NEAR_CELLS: usize = 3;
/// Pixels beyond a piece's outline that it still explains.
const SLACK: f32 = 3.5;
/// The strength of the network's ridge that most of a thing's rim has, if it is a solid.
const OUTLINED: f32 = 0.35;

/// The cells in which most pixels surely show something.
fn cells(shares: &Array2<u8>) -> Array2<bool> {
    shares
        .pooled(CELL, |count: usize, share| count + usize::from(share > SURE))
        .map(|count| *count > CELL * CELL * 2 / 3)
}

fn pixel([y, x]: [usize; 2]) -> Vector2<f32> {
    (Vector2::new(x as f32, y as f32) * CELL as f32).add_scalar((CELL - 1) as f32 / 2.0)
}

/// Whether a hand lies over or beside any part of a scene's monument.
pub fn hand_reaches(fit: Fit, scene: &Scene) -> bool {
    let hands = blobs(&cells(&fit.evidence.segmentation.classes.map(|classes| classes[Class::Hand as usize])));
    let (layout, reach) = (scene.layout(fit), (NEAR_CELLS * CELL) as f32);
    let members = layout.members(fit);
    let is_near = |&cell: &[usize; 2]| {
        members
            .iter()
            .flat_map(|&index| &layout.sprites[index].samples)
            .any(|sample| (sample.pixel - pixel(cell)).norm() < reach)
    };
    hands.iter().any(|hand| hand.len() >= MIN_HAND_CELLS && hand.iter().any(is_near))
}

/// Whether something flat reaches over a scene's monument from outside the window. A sleeve or a sheet of paper
/// passes for the slab, which lies wholly inside.
pub fn is_reached_over(fit: Fit, scene: &Scene) -> bool {
    let is_flat = |classes: &[u8; Class::COUNT]| {
        let shares = [Class::LightSlab, Class::DarkSlab, Class::Hand].map(|class| usize::from(classes[class as usize]));
        if shares.iter().sum::<usize>() > MAYBE { u8::MAX } else { 0 }
    };
    let (flat, layout) = (cells(&fit.evidence.segmentation.classes.map(is_flat)), scene.layout(fit));
    let is_at_border = |&[y, x]: &[usize; 2]| x.min(y) <= 1 || x + 2 >= flat.ncols() || y + 2 >= flat.nrows();
    let is_over = |&cell: &[usize; 2]| layout.sprites.iter().any(|sprite| sprite.silhouette.holds(pixel(cell), SLACK));
    blobs(&flat).iter().any(|blob| blob.iter().any(is_at_border) && blob.iter().any(is_over))
}

/// Paper and shadows pass for slabs too easily, so only blocks count.
fn block_cells(fit: Fit) -> Array2<bool> {
    let blocks = ndarray::Zip::from(&fit.evidence.segmentation.classes).and(&fit.evidence.parts);
    cells(&blocks.map_collect(|classes, &part| block_share(classes).min(part)))
}

fn left_over(layout: &Layout, mut cells: Array2<bool>) -> Array2<bool> {
    for ((y, x), is_left) in cells.indexed_iter_mut().filter(|(_, is_left)| **is_left) {
        *is_left = !layout.sprites.iter().any(|sprite| sprite.silhouette.holds(pixel([y, x]), SLACK));
    }
    cells
}

/// The share of what looks like a block that a scene's pieces cover.
pub fn explained_share(fit: Fit, scene: &Scene) -> f64 {
    let (all, count) = (block_cells(fit), |cells: &Array2<bool>| cells.iter().filter(|cell| **cell).count() as f64);
    1.0 - count(&left_over(&scene.layout(fit), all.clone())) / count(&all).max(1.0)
}

/// The area of the largest thing that touches a scene's monument, looks like a part, and is none of its pieces. It is
/// in squares of a part's thickness.
pub fn unexplained_area(fit: Fit, scene: &Scene) -> f64 {
    let layout = scene.layout(fit);
    let left = left_over(&layout, block_cells(fit));
    let members = layout.members(fit);
    let touches = |&[y, x]: &[usize; 2]| {
        let beside = [[y + 2, x], [y, x + 2], [y, x.saturating_sub(2)]].map(pixel);
        members.iter().any(|&index| beside.iter().any(|point| layout.sprites[index].silhouette.holds(*point, 0.0)))
    };
    // A fringe one cell wide is an outline that is a little off.
    let is_thick = |&[y, x]: &[usize; 2]| {
        [[y + 1, x], [y, x + 1], [y + 1, x + 1]].iter().all(|cell| left.get(*cell) == Some(&true))
    };
    // What is behind a monument touches it in the picture too, but the network gives that no outline.
    let ridges =
        fit.evidence.segmentation.ridges.map(|ridge| ridge[0].hypot(ridge[1])).pooled(CELL, f32::max).spread(f32::max);
    let is_outlined = |blob: &Vec<[usize; 2]>| {
        let rim: Vec<_> = blob.iter().filter(|cell| !is_thick(cell)).map(|cell| ridges[*cell]).collect();
        quantile(rim, 0.5) > OUTLINED
    };
    let touching = blobs(&left).into_iter().filter(|blob| blob.iter().any(touches) && is_outlined(blob));
    let largest = touching.map(|blob| blob.iter().filter(|cell| is_thick(cell)).count()).max().unwrap_or_default();
    (largest * CELL * CELL) as f64 / (PART_PIXELS * PART_PIXELS)
}
