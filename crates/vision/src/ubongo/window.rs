//! A rectangle of whole cells, seen from straight above.

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::Cell;

use crate::boxes::Bounds;
use crate::{Homography, Image, Result, rectify};

/// The cells, and how finely they are sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub first: (i32, i32),
    pub columns: i32,
    pub rows: i32,
    pub per_cell: i32,
}

impl Window {
    /// The smallest window that holds the rectangle between two points.
    pub fn over([low, high]: Bounds, per_cell: i32) -> Self {
        let first = (low.x.floor() as i32, low.y.floor() as i32);
        Self { first, columns: high.x.ceil() as i32 - first.0, rows: high.y.ceil() as i32 - first.1, per_cell }
    }

    pub fn widened(self, cells: i32) -> Self {
        let first = (self.first.0 - cells, self.first.1 - cells);
        Self { first, columns: self.columns + 2 * cells, rows: self.rows + 2 * cells, ..self }
    }

    /// Counts cells from `origin`.
    pub fn move_origin(&mut self, origin: Cell) {
        self.first = (self.first.0 - origin.0, self.first.1 - origin.1);
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |y| (0..self.columns).map(move |x| (self.first.0 + x, self.first.1 + y)))
    }

    /// Rows and columns of pixels.
    pub fn dim(self) -> (usize, usize) {
        ((self.rows * self.per_cell) as usize, (self.columns * self.per_cell) as usize)
    }

    /// Where the middle of a pixel lies, in cells.
    pub fn point(self, (row, column): (usize, usize)) -> Point2<f64> {
        let along = |first: i32, index: usize| f64::from(first) + (index as f64 + 0.5) / f64::from(self.per_cell);
        Point2::new(along(self.first.0, column), along(self.first.1, row))
    }

    /// The row and column of the pixel at a point. Beyond the window they are out of range.
    #[inline]
    pub fn index(self, at: Point2<f64>) -> (usize, usize) {
        // Adding 1 first makes the cast round down just outside the window too.
        let along = |first: i32, at: f64| {
            (((at - f64::from(first)) * f64::from(self.per_cell) + 1.0) as i32 as usize).wrapping_sub(1)
        };
        (along(self.first.1, at.y), along(self.first.0, at.x))
    }

    /// This part of a picture.
    pub fn picture(self, image: &Image, pixel_from_cell: &Homography) -> Result<Image> {
        let (rows, columns) = self.dim();
        rectify(image, *pixel_from_cell * self.cell_from_pixel(), [columns, rows])
    }

    pub fn cell_from_pixel(self) -> Homography {
        Homography::scaling(1.0 / f64::from(self.per_cell), Vector2::from(self.point((0, 0)).coords))
    }
}
