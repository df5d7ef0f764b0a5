//! Explains an outline as a polyomino seen in perspective.

use nalgebra::{Matrix3, Point2, SMatrix, SVector, Vector2, Vector3};
use tableref_referee::ubongo::{Cell, Shape};

use super::raster::{enclosed_area, encloses};
use super::sides::Sides;
use crate::Homography;
use crate::boxes::{bounds, corners};
use crate::ubongo::cells::{corner, extent, middle};
use crate::ubongo::view::cell_sides;

/// An outline is thinned to at most this many points: six or more for each side of a cell.
const MAX_POINTS: usize = 220;
const MIN_POINTS: usize = 24;
/// Cells along one side of an area, at most.
const MAX_ACROSS: i32 = 10;
/// Cells, as a root mean square, by which sides may miss the lattice before it is fitted.
const MAX_ROUGH_MISFIT: f64 = 0.16;
/// The same, for every point of the outline, afterwards.
const MAX_MISFIT: f64 = 0.085;
/// Cells beyond which a point is a blemish, and hardly pulls on the fit.
const BLEMISH: f64 = 0.08;
/// Pixels across a cell, below which any outline fits some lattice.
const MIN_CELL: f64 = 4.0;
/// A cell's short side over its long side in the picture, as in a view from 17 degrees.
const MIN_FORESHORTENING: f64 = 0.3;
/// Focal lengths that are tried, over the picture's longer side: from a wide webcam to a zoomed phone.
const FOCAL_LENGTHS: [f64; 7] = [0.5, 0.62, 0.77, 0.95, 1.2, 1.6, 2.4];
/// [`Lattice::stretch`] beyond which no camera could have seen square cells so.
const MAX_STRETCH: f64 = 0.3;
/// Lattices fitted to one outline, at most.
const MAX_RIVALS: usize = 5;

/// By how much a rough lattice may cost more than the best, and still be fitted.
const MAX_EXTRA_COST: f64 = 0.1;

/// A polyomino, and where it lies in a picture.
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    pub shape: Shape,
    pub pixel_from_cell: Homography,
    /// Root mean square distance of the outline from the shape's, in cells.
    pub misfit: f64,
}

/// The polyominoes that a closed outline could be, likeliest first. Its points are a pixel or so apart.
/// An outline alone does not say how many cells a rectangle has, so there may be several.
pub(crate) fn fit(outline: &[Point2<f64>], picture_size: [usize; 2]) -> Vec<Lattice> {
    // Averaging neighbours takes the staircase out of a traced outline.
    let smooth =
        outline.windows(3).map(|three| Point2::from((three[0].coords + 2.0 * three[1].coords + three[2].coords) / 4.0));
    let points: Vec<Point2<f64>> = smooth.step_by(outline.len() / MAX_POINTS + 1).collect();
    let Some(sides) = (points.len() >= MIN_POINTS).then(|| Sides::of(&points)).flatten() else { return Vec::new() };
    let [columns, rows] = [0, 1].map(|axis| divisions(&sides.places[axis]));
    let mut rough = Vec::new();
    for (column, row) in columns.iter().flat_map(|column| rows.iter().map(move |row| (column, row))) {
        let scale = Matrix3::new(column.scale, 0.0, column.shift, 0.0, row.scale, row.shift, 0.0, 0.0, 1.0);
        let pixel_from_cell = (Homography::from_matrix(scale) * sides.straight_from_pixel).inverse();
        let middle = Point2::new(column.cells.into(), row.cells.into()) / 2.0;
        let [short, long] = cell_sides(&pixel_from_cell, middle);
        let stretch = stretch(&pixel_from_cell, middle, picture_size);
        if short >= MIN_CELL && short >= MIN_FORESHORTENING * long && stretch <= MAX_STRETCH {
            let cost = cost(column.misfit.max(row.misfit), stretch, column.cells * row.cells);
            rough.push((cost, pixel_from_cell, [column.cells, row.cells]));
        }
    }
    rough.sort_by(|a, b| a.0.total_cmp(&b.0));
    let most_cost = rough.first().map_or(0.0, |best| best.0 + MAX_EXTRA_COST);
    let rivals = rough.into_iter().take(MAX_RIVALS).take_while(|rival| rival.0 <= most_cost);
    let points: Vec<Point2<f64>> = points.iter().copied().step_by(points.len() / 120 + 1).collect();
    let fitted = rivals.filter_map(|(_, map, size)| Lattice::enclosed(&points, map, size));
    let mut lattices: Vec<Lattice> = fitted.filter(|lattice| lattice.misfit <= MAX_MISFIT).collect();
    lattices.sort_by(|a, b| a.cost(picture_size).total_cmp(&b.cost(picture_size)));
    lattices
}

/// Finer lattices fit anything, so each cell of the bounding box costs a little.
fn cost(misfit: f64, stretch: f64, cells: i32) -> f64 {
    misfit + 0.5 * stretch + 0.002 * f64::from(cells)
}

/// One way to cut an axis into cells: `cell = scale * place + shift`.
struct Division {
    cells: i32,
    scale: f64,
    shift: f64,
    misfit: f64,
}

/// The numbers of cells between the outermost sides that put all the others on the lattice.
fn divisions(places: &[(f64, f64)]) -> Vec<Division> {
    let (least, most) = places.iter().fold((f64::MAX, f64::MIN), |(a, b), side| (a.min(side.0), b.max(side.0)));
    let divide = |cells: i32| {
        let scale = f64::from(cells) / (most - least);
        let miss = |place: f64| (place - least) * scale - ((place - least) * scale).round();
        let total: f64 = places.iter().map(|side| side.1).sum();
        let misfit = (places.iter().map(|&(place, length)| miss(place).powi(2) * length).sum::<f64>() / total).sqrt();
        Division { cells, scale, shift: -least * scale, misfit }
    };
    (1..=MAX_ACROSS).map(divide).filter(|division| most > least && division.misfit <= MAX_ROUGH_MISFIT).collect()
}

/// How far from square the cells are for the likeliest camera. 0.1 is sides that differ by a tenth.
fn stretch(pixel_from_cell: &Homography, at: Point2<f64>, [width, height]: [usize; 2]) -> f64 {
    let centred = Homography::scaling(1.0, Vector2::new(width as f64, height as f64) / -2.0) * *pixel_from_cell;
    let matrix = *(centred * Homography::scaling(1.0, at.coords)).matrix();
    let for_focal = |focal: f64| {
        let focal = focal * width.max(height) as f64;
        let [x, y] = [0, 1].map(|axis| matrix.column(axis).component_mul(&Vector3::new(1.0, 1.0, focal)));
        (x.norm() / y.norm()).ln().hypot(x.dot(&y) / (x.norm() * y.norm()))
    };
    FOCAL_LENGTHS.map(for_focal).into_iter().fold(f64::INFINITY, f64::min)
}

/// Points just outside a shape, all around it, in cells.
pub(super) fn collar(shape: &Shape) -> Vec<Point2<f64>> {
    let beside = |side: &[Cell; 2]| {
        let [from, to] = side.map(corner);
        let outwards = Vector2::new(to.y - from.y, from.x - to.x);
        [(0.25, 0.25), (0.5, 0.35), (0.75, 0.45)].map(|(along, out)| from.lerp(&to, along) + outwards * out)
    };
    shape.outline().iter().flat_map(beside).collect()
}

/// Points on a box that lies `margin` cells outside a shape's own.
pub(super) fn ring(shape: &Shape, margin: f64) -> impl Iterator<Item = Point2<f64>> {
    const EACH_SIDE: usize = 12;
    let [least, most] = extent(shape);
    let ends = corners([least - Vector2::repeat(margin), most + Vector2::repeat(margin)]);
    (0..4).flat_map(move |side| {
        (0..EACH_SIDE).map(move |at| ends[side].lerp(&ends[(side + 1) % 4], at as f64 / EACH_SIDE as f64))
    })
}

impl Lattice {
    /// The cells of a rough lattice that `points` go around, with the lattice then fitted to them.
    fn enclosed(points: &[Point2<f64>], pixel_from_cell: Homography, [columns, rows]: [i32; 2]) -> Option<Self> {
        let cell_from_pixel = pixel_from_cell.inverse();
        let outline: Vec<Point2<f64>> = points.iter().map(|&point| cell_from_pixel.apply(point)).collect();
        let all = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
        let shape = Shape::new(all.filter(|&cell| encloses(&outline, middle(cell)))).ok()?;
        let is_whole = [shape.width(), shape.height()] == [columns, rows] && shape.is_connected();
        let is_filled = (enclosed_area(&outline).abs() / shape.size() as f64 - 1.0).abs() < 0.2;
        (is_whole && is_filled).then_some(Self { shape, pixel_from_cell, misfit: 0.0 })?.fitted_to(points)
    }

    /// The same shape, moved so that its outline passes through `points`. They may all lie a little
    /// inside or outside, as they do when a printed line straddles the lattice.
    pub fn fitted_to(mut self, points: &[Point2<f64>]) -> Option<Self> {
        let centred_from_pixel = Homography::centring(points.iter().copied());
        let sides: Vec<[Point2<f64>; 2]> = self.shape.outline().iter().map(|side| side.map(corner)).collect();
        let (mut cell_from_centred, mut inset) = ((centred_from_pixel * self.pixel_from_cell).inverse(), 0.0);
        for _ in 0..3 {
            let (mut normal, mut right, mut squares) = (SMatrix::<f64, 9, 9>::zeros(), SVector::zeros(), 0.0);
            // A rectangle cannot tell an inset from smaller cells.
            normal[(8, 8)] = 0.002 * points.len() as f64;
            for p in points.iter().map(|&point| centred_from_pixel.apply(point)) {
                let cell = cell_from_centred.apply(p);
                let distance = |[a, b]: &[Point2<f64>; 2]| (cell - cell.sup(&a.inf(b)).inf(&a.sup(b))).norm_squared();
                let (squared, [a, b]) =
                    sides.iter().map(|side| (distance(side), side)).min_by(|a, b| a.0.total_cmp(&b.0))?;
                let (axis, inwards) = if a.x == b.x { (0, a.y - b.y) } else { (1, b.x - a.x) };
                let mut row = SVector::<f64, 9>::zeros();
                row.fixed_rows_mut::<3>(3 * axis).copy_from(&p.to_homogeneous());
                (row[6], row[7], row[8]) = (-a[axis] * p.x, -a[axis] * p.y, -inwards);
                let off = cell[axis] - a[axis];
                let miss = (off - inwards * inset).powi(2) + squared - off * off;
                let weight = 1.0 / (1.0 + miss / (BLEMISH * BLEMISH));
                normal.syger(weight, &row, &row, 1.0);
                right += row * (weight * a[axis]);
                squares += miss;
            }
            let g = normal.cholesky()?.solve(&right);
            cell_from_centred =
                Homography::from_matrix(Matrix3::new(g[0], g[1], g[2], g[3], g[4], g[5], g[6], g[7], 1.0));
            (inset, self.misfit) = (g[8], (squares / points.len() as f64).sqrt());
        }
        self.pixel_from_cell = (cell_from_centred * centred_from_pixel).inverse();
        self.misfit.is_finite().then_some(self)
    }

    fn middle(&self) -> Point2<f64> {
        extent(&self.shape)[1] / 2.0
    }

    /// The pixel at the middle of the shape's bounding box.
    pub fn centre(&self) -> Point2<f64> {
        self.pixel_from_cell.apply(self.middle())
    }

    /// The least and the greatest length, in pixels, of a step of one cell.
    pub fn cell_sides(&self) -> [f64; 2] {
        cell_sides(&self.pixel_from_cell, self.middle())
    }

    /// Lower for a likelier explanation of an outline.
    pub fn cost(&self, picture_size: [usize; 2]) -> f64 {
        let stretch = stretch(&self.pixel_from_cell, self.middle(), picture_size);
        cost(self.misfit, stretch, self.shape.width() * self.shape.height())
    }

    /// Whether one of the cells shows at `pixel`.
    pub fn covers(&self, pixel: Point2<f64>) -> bool {
        let cell = self.pixel_from_cell.inverse().apply(pixel);
        self.shape.contains((cell.x.floor() as i32, cell.y.floor() as i32))
    }

    /// Whether either has the middle of a cell on the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        let lies_on =
            |a: &Self, b: &Self| a.shape.cells().iter().any(|&cell| b.covers(a.pixel_from_cell.apply(middle(cell))));
        lies_on(self, other) || lies_on(other, self)
    }

    /// The corners of the shape's bounding box, in pixels.
    pub fn frame(&self) -> [Point2<f64>; 4] {
        corners(extent(&self.shape)).map(|corner| self.pixel_from_cell.apply(corner))
    }

    /// Whether both are the same cells in the same place.
    pub fn is_same(&self, other: &Self) -> bool {
        let ([a, b], [c, d]) = (bounds(self.frame()), bounds(other.frame()));
        (a - c).norm().max((b - d).norm()) < 0.6 * self.cell_sides()[1]
            && self.shape.size() == other.shape.size()
            && self.shape.canonical_area() == other.shape.canonical_area()
    }

    /// The shape's outline in pixels, one side of a cell at a time.
    pub fn strokes(&self) -> Vec<Vec<Point2<f64>>> {
        let stroke = |side: &[Cell; 2]| side.iter().map(|&end| self.pixel_from_cell.apply(corner(end))).collect();
        self.shape.outline().iter().map(stroke).collect()
    }
}
