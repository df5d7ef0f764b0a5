//! Where cells lie on their lattice: cell (x, y) spans the points (x, y) to (x + 1, y + 1).

use nalgebra::{Matrix3, Point2, Vector2};
use tableref_referee::ubongo::{Cell, Shape};

use crate::Homography;
use crate::boxes::Bounds;

pub(super) fn corner((x, y): Cell) -> Point2<f64> {
    Point2::new(x.into(), y.into())
}

pub(super) fn middle(cell: Cell) -> Point2<f64> {
    corner(cell) + Vector2::repeat(0.5)
}

pub(super) fn neighbours((x, y): Cell) -> [Cell; 4] {
    [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
}

pub(super) fn size_of(shape: &Shape) -> Vector2<f64> {
    Vector2::new(shape.width(), shape.height()).cast()
}

/// The box around a shape.
pub(super) fn extent(shape: &Shape) -> Bounds {
    [Point2::origin(), size_of(shape).into()]
}

/// Whether a point is within `reach` of the area, for a reach of up to a cell.
pub(super) fn is_near(area: &Shape, at: Point2<f64>, reach: f64) -> bool {
    let cells = |value: f64| (value - reach).floor() as i32..=(value + reach).floor() as i32;
    cells(at.x).any(|x| cells(at.y).any(|y| area.contains((x, y))))
}

/// Each cell on a tile's outline, with the one beyond it.
pub fn sides_of(cells: &[Cell]) -> Vec<(Cell, Cell)> {
    let sides = cells.iter().flat_map(|cell| neighbours(*cell).map(|next| (*cell, next)));
    sides.filter(|(_, next)| !cells.contains(next)).collect()
}

/// The four turns of the lattice about its origin.
pub(super) fn quarter_turns() -> [Homography; 4] {
    [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)]
        .map(|(cos, sin)| Homography::from_matrix(Matrix3::new(cos, -sin, 0.0, sin, cos, 0.0, 0.0, 0.0, 1.0)))
}
