//! Hands over the area, whatever their colour.
//!
//! In a clear view, the printed outline and the tiles' edges fence the area in. A hand is a wide, smooth path
//! that leads in from far outside.

use ndarray::Array2;
use tableref_referee::ubongo::{Cell, Shape};

use super::flat::{Colour, Flat, Map, Means, picture};
use super::scene::{CELL, Scene};
use crate::Stages;

/// Steepness on the soft log scale: above the shading of a finger, and below a tile's edge.
const FENCE: f32 = 0.16;
/// Half the width of the narrowest path, in pixels. A child's finger passes, a weak spot in an edge does not.
const HALF_WIDTH: i32 = 2;
/// The share of a cell that a hand must cover to hide what lies there.
const HIDING_SHARE: f32 = 0.3;

/// The cells that a smooth path leads to.
pub fn hidden_cells(scene: &Scene, area: &Shape, stages: &Stages) -> Vec<Cell> {
    let reached = reached_from_outside(&scene.smooth);
    stages.show("cover-reached-from-outside", || Ok(picture(&reached.mapv(Colour::repeat))));
    cells_under(scene, area, &reached)
}

/// 1 along the middle of every smooth path from the rim of a picture on the soft log scale.
pub fn reached_from_outside(smooth: &Flat) -> Map {
    flood(&Means::of(&smooth.steepness().mapv(|steepness| f32::from(steepness > FENCE))), smooth.window.dim())
}

/// The cells that are joined to the outside by anything that lies on the board, such as a patterned sleeve. Tiles
/// can be that too, so this is only for a picture that tiles do not explain.
pub fn joined_cells(scene: &Scene, area: &Shape) -> Vec<Cell> {
    let fences = Means::of(&scene.vacant.mapv(|vacant| f32::from(vacant > 0.5)));
    cells_under(scene, area, &flood(&fences, scene.window.dim()))
}

/// 1 along the middle of every wide path from the rim.
fn flood(fences: &Means, (rows, columns): (usize, usize)) -> Map {
    let mut unvisited = Array2::from_elem((rows, columns), true);
    let mut reached = Map::zeros((rows, columns));
    let rim = (0..rows).flat_map(|row| [(row, 0), (row, columns - 1)]);
    let mut next: Vec<_> = rim.chain((0..columns).flat_map(|column| [(0, column), (rows - 1, column)])).collect();
    while let Some((row, column)) = next.pop() {
        if unvisited.get_mut((row, column)).is_some_and(std::mem::take)
            && fences.around((row, column), HALF_WIDTH) == 0.0
        {
            reached[(row, column)] = 1.0;
            next.extend([
                (row + 1, column),
                (row, column + 1),
                (row.wrapping_sub(1), column),
                (row, column.wrapping_sub(1)),
            ]);
        }
    }
    reached
}

fn cells_under(scene: &Scene, area: &Shape, reached: &Map) -> Vec<Cell> {
    let paths = Means::of(reached);
    let is_hidden = |cell: &Cell| {
        let (x, y) = scene.window.corner(*cell);
        let pixels = (y..y + CELL).flat_map(|row| (x..x + CELL).map(move |column| (row as usize, column as usize)));
        pixels.filter(|index| paths.around(*index, HALF_WIDTH) > 0.0).count() as f32
            > HIDING_SHARE * (CELL * CELL) as f32
    };
    area.cells().iter().copied().filter(is_hidden).collect()
}
