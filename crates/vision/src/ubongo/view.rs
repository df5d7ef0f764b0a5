//! How a camera sees a lattice on the table.

use nalgebra::{Matrix3, Point2, Vector2};
use tableref_referee::ubongo::{Cell, Shape};

use super::cells::{corner, extent, middle};
use super::segmentation::Patch;
use crate::boxes::holds;
use crate::{Homography, Image};

/// The focal length of a usual camera, over its picture's longer side.
pub(super) const USUAL_FOCAL: f64 = 0.85;
/// In cells: two millimetres of cardboard under a cell of twenty.
const TILE_THICKNESS: f64 = 0.1;
/// Pixels across a cell below which the smallest pictured cells have under three.
const SMALL_CELL: f64 = 14.0;
/// The sine of 33 degrees: a cell's short side over its long side in a view that is too low.
const LOW_VIEW: f64 = 0.54;
/// The level of the area's brightest channel below which print drowns in noise.
const DARK: u8 = 70;

/// Why a board was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trouble {
    /// Part of it is outside the picture.
    CutOff,
    /// Its pictured tiles are too few pixels wide.
    TooFar,
    /// It is seen at too flat an angle.
    TooLow,
    /// There is too little light.
    TooDark,
    /// None of these: something lies on it, or it shines or is blurred.
    Unreadable,
}

impl Trouble {
    /// The word used in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::CutOff => "cut-off",
            Self::TooFar => "too-far",
            Self::TooLow => "too-low",
            Self::TooDark => "too-dark",
            Self::Unreadable => "unreadable",
        }
    }
}

/// The least and the greatest length, in pixels, of a step of one cell.
pub(super) fn cell_sides(pixel_from_cell: &Homography, at: Point2<f64>) -> [f64; 2] {
    let steps = pixel_from_cell.steps_at(at);
    let (sum, product) = (steps.norm_squared(), 2.0 * steps.determinant().abs());
    [-1.0, 1.0].map(|sign| ((sum + product).sqrt() + sign * (sum - product).max(0.0).sqrt()) / 2.0)
}

/// Where a lattice lies in a picture of some size.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub pixel_from_cell: Homography,
    pub size: Vector2<f64>,
}

impl View {
    pub fn new(image: &Image, pixel_from_cell: Homography) -> Self {
        Self { pixel_from_cell, size: Vector2::new(image.width(), image.height()).cast() }
    }

    /// Counts cells from `origin`.
    pub fn move_origin(&mut self, origin: Cell) {
        self.pixel_from_cell = self.pixel_from_cell * Homography::scaling(1.0, corner(origin).coords);
    }

    /// Whether a point is in the picture.
    pub fn shows(&self, point: Point2<f64>) -> bool {
        holds(&[Point2::origin(), self.size.into()], self.pixel_from_cell.apply(point), 0.0)
    }

    /// Whether most of a cell is.
    pub fn shows_cell(&self, cell: Cell) -> bool {
        [-0.25, 0.25].iter().all(|x| [-0.25, 0.25].iter().all(|y| self.shows(middle(cell) + Vector2::new(*x, *y))))
    }

    /// How far from its foot the face of a tile at `point` seems to lie, in cells.
    pub fn parallax(&self, point: Point2<f64>) -> Vector2<f64> {
        let (focal, centre) = (USUAL_FOCAL * self.size.max(), self.size / 2.0);
        let lens = Matrix3::new(focal, 0.0, centre.x, 0.0, focal, centre.y, 0.0, 0.0, 1.0);
        let plane = lens.try_inverse().unwrap_or_default() * self.pixel_from_cell.matrix();
        let (normal, foot) = (plane.column(0).cross(&plane.column(1)), plane * point.to_homogeneous());
        let up = -normal * normal.dot(&foot).signum() / normal.norm().sqrt();
        Homography::from_matrix(plane)
            .inverse()
            .apply(Point2::from((foot + up * TILE_THICKNESS).xy() / (foot + up * TILE_THICKNESS).z))
            - point
    }

    /// The least and the greatest length, in pixels, of a step of one cell.
    pub fn cell_sides(&self, at: Point2<f64>) -> [f64; 2] {
        cell_sides(&self.pixel_from_cell, at)
    }

    /// What is measurably poor about the view of an area, which `patch` shows.
    pub fn trouble(&self, area: &Shape, patch: &Patch) -> Option<Trouble> {
        let brightest = area.cells().iter().filter_map(|cell| patch.colour(middle(*cell))).flatten().fold(0, u8::max);
        let [short, long] = self.cell_sides(extent(area)[1] / 2.0);
        let troubles = [
            (short < LOW_VIEW * long, Trouble::TooLow),
            (short < SMALL_CELL, Trouble::TooFar),
            (brightest < DARK, Trouble::TooDark),
        ];
        troubles.into_iter().find(|(holds, _)| *holds).map(|(_, trouble)| trouble)
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{Rotation3, Vector3};

    use super::*;

    #[test]
    fn a_face_seems_further_from_the_camera_than_its_foot() {
        let mut pose = Rotation3::from_euler_angles(-45_f64.to_radians(), 0.0, 0.0).into_inner();
        pose.set_column(2, &(Vector3::z() * 30.0));
        let lens = Matrix3::new(850.0, 0.0, 500.0, 0.0, 850.0, 300.0, 0.0, 0.0, 1.0);
        for sign in [1.0, -1.0] {
            let view = View::new(&Image::new(1000, 600), Homography::from_matrix(lens * pose * sign));
            assert!((view.parallax(Point2::origin()) - Vector2::new(0.0, -TILE_THICKNESS)).norm() < 0.002);
        }
    }
}
