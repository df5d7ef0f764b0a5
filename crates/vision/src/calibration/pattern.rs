//! The ChArUco pattern on the sheet, in millimetres from its middle, with x to the right and y to the top.

use nalgebra::{Point2, Vector2};

/// The side of one of the sheet's squares, when it is printed at its true size.
pub const SQUARE_MM: f64 = 35.0;
pub const MARKER_MM: f64 = 26.0;
pub const COLUMNS: usize = 7;
pub const ROWS: usize = 5;
/// Cells along a marker's side: four bits and a black border.
const MARKER_CELLS: usize = 6;
/// The first markers of OpenCV's `DICT_4X4_50`, row by row from the highest bit. A one is white.
const CODES: [u16; 17] = [
    0xb532, 0x0f9a, 0x332d, 0x9946, 0x549e, 0x79cd, 0x9e2e, 0xc4f2, 0xfeda, 0xcf56, 0xf991, 0x11a7, 0x0eb7, 0x2a0f,
    0x24b1, 0x263e, 0x4665,
];

/// Squares are numbered row by row from the top left. Even ones are black, and odd ones hold the markers in order.
fn square_centre(number: usize) -> Point2<f64> {
    let (column, row) = ((number % COLUMNS) as f64, (number / COLUMNS) as f64);
    Point2::new(column - (COLUMNS - 1) as f64 / 2.0, (ROWS - 1) as f64 / 2.0 - row) * SQUARE_MM
}

pub fn black_square_centres() -> impl Iterator<Item = Point2<f64>> {
    (0..COLUMNS * ROWS).step_by(2).map(square_centre)
}

/// Clockwise from the top left, if the sheet has this marker.
pub fn marker_corners(id: usize) -> Option<[Point2<f64>; 4]> {
    let corner = |(x, y)| square_centre(2 * id + 1) + Vector2::new(x, y) * MARKER_MM;
    (id < CODES.len()).then(|| [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)].map(corner))
}

/// Everything black, as the centres and sides of squares.
pub fn ink() -> Vec<(Point2<f64>, f64)> {
    let mut ink: Vec<_> = black_square_centres().map(|centre| (centre, SQUARE_MM)).collect();
    let cell = MARKER_MM / MARKER_CELLS as f64;
    let offset = |index: usize| (index as f64 + 0.5) * cell - MARKER_MM / 2.0;
    for (id, code) in CODES.iter().enumerate() {
        for (row, column) in (0..MARKER_CELLS * MARKER_CELLS).map(|index| (index / MARKER_CELLS, index % MARKER_CELLS))
        {
            let is_bit = (1..=4).contains(&row) && (1..=4).contains(&column);
            if !is_bit || code << (4 * (row - 1) + column - 1) & 0x8000 == 0 {
                ink.push((square_centre(2 * id + 1) + Vector2::new(offset(column), -offset(row)), cell));
            }
        }
    }
    ink
}
