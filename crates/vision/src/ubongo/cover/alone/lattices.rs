//! The lattices on which a board's lines enclose tiles. Every size of cell is tried.

use nalgebra::{Matrix3, Point2, Vector2};
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::enclosure::{FENCE, Fences, Line, Square};
use super::spread::Widespread;
use crate::boxes::holds;
use crate::numbers::{quantile, ramp};
use crate::ubongo::cover::flat::{Colour, Flat, Map, Means, Window, cell_pixels, soft_log};
use crate::ubongo::cover::odds::clarity;
use crate::ubongo::cover::scene::straight_lines;
use crate::{Homography, Image, Result};

const PER_CELL: i32 = 12;
/// Cells across a board at the least, the factor between the sizes at which lines are found, and how many there are.
const LEAST_ACROSS: f64 = 3.4;
const SIZE_STEP: f64 = 1.12;
const SIZES: i32 = 11;
/// A thing longer than this many times its width is no board, nor a row of boards.
const LONGEST: f64 = 3.5;
/// The factor between the widths, and the heights, of the cells that are tried at one size. A guessed focal
/// length leaves cells up to [`SQUASH`] such steps from square, each of which costs a share of the score.
const PITCH_STEP: f32 = 1.03;
const SQUASH: i32 = 4;
const SQUASH_COST: f32 = 0.005;
/// Positions that are tried along each axis, for each width of cell.
const POSITIONS: usize = 4;
/// How much a line supports a lattice, by the pixels that it lies off it.
const NEARNESS: [f32; 4] = [1.0, 0.85, 0.55, 0.3];
/// The clarities between which a line gains support.
const SUPPORT: [f32; 2] = [0.6, 2.8];
/// Between hues this far apart, on the soft log scale, a line starts to count more, and counts double.
const OTHER_HUE: [f32; 2] = [0.12, 0.3];
/// Pixels of the photo along a cell, below which no tile can be told.
const SMALLEST_CELL: f64 = 13.0;
/// A cell is taken for pale if its darkest channel is this near to the palest of the board.
const PALE: f32 = 0.8;
/// The print is sampled between these shares of the board's width from its edge, in this many stretches. A colour
/// is the print's if it shows in so many of them.
const BORDER: [f64; 2] = [0.0, 0.1];
const STRETCHES: f64 = 32.0;
const PRINT_STRETCHES: u32 = 7;

#[derive(Clone)]
pub struct Candidate {
    pub pixel_from_cell: Homography,
    pub fences: Fences,
    /// Opposite corners of the board, in cells.
    pub board: [Point2<f64>; 2],
    /// Grows with the number, size and quality of the tiles that it encloses.
    pub score: f32,
}

/// The best lattice at each size of cell, best first.
pub fn candidates(
    image: &Image,
    pixel_from_plane: &Homography,
    [low, high]: [Point2<f64>; 2],
) -> Result<Vec<Candidate>> {
    let size = (high - low) / (high - low).min();
    if size.iter().any(|side| !(0.0..LONGEST).contains(side)) {
        return Ok(Vec::new());
    }
    let pixel_from_board = *pixel_from_plane * Homography::scaling((high - low).min(), low.coords);
    let print = print_colours(image, &pixel_from_board, size)?;
    let at_size = |step: i32| {
        let across = LEAST_ACROSS * SIZE_STEP.powi(step);
        let window = Window::over([Point2::origin(), (size * across).into()], PER_CELL).widened(2);
        let pixel_from_window = pixel_from_board * Homography::scaling(1.0 / across, Vector2::zeros());
        if cell_pixels(&pixel_from_window, (size * across / 2.0).into()) < SMALLEST_CELL {
            return Ok(None);
        }
        let lines = Lines::of(&Flat::of(image, &pixel_from_window, window)?, |at, colour| {
            holds(&[Point2::origin(), (size * across).into()], at, 0.0) && !print.holds(colour)
        });
        let window_from_flat = Homography::scaling(1.0 / f64::from(PER_CELL), window.point((0, 0)).coords);
        Ok(lines.best_lattice().map(|(score, fences, flat_from_cell)| {
            let window_from_cell = window_from_flat * flat_from_cell;
            let board =
                [Point2::origin(), (size * across).into()].map(|corner| window_from_cell.inverse().apply(corner));
            Candidate {
                pixel_from_cell: pixel_from_window * window_from_cell,
                fences,
                board,
                score: score / across as f32,
            }
        }))
    };
    let mut found: Vec<Candidate> =
        (0..SIZES).into_par_iter().map(at_size).filter_map(Result::transpose).collect::<Result<_>>()?;
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(found)
}

fn print_colours(image: &Image, pixel_from_board: &Homography, size: Vector2<f64>) -> Result<Widespread> {
    const PIXELS_ACROSS: i32 = 80;
    let window = Window::over([Point2::origin(), size.into()], PIXELS_ACROSS);
    let flat = Flat::of(image, pixel_from_board, window)?;
    let samples = flat.colours.indexed_iter().filter_map(|(index, colour)| {
        let at = window.point(index).coords;
        let bearing = (at.y / size.y - 0.5).atan2(at.x / size.x - 0.5) / std::f64::consts::TAU + 0.5;
        (BORDER[0]..BORDER[1])
            .contains(&at.inf(&(size - at)).min())
            .then(|| (soft_log(*colour), (bearing * STRETCHES) as usize))
    });
    Ok(Widespread::of(samples, PRINT_STRETCHES))
}

struct Lines {
    /// Upright and level.
    lines: [Array2<Line>; 2],
    /// For each column, and each row, how well a lattice line would fit there.
    profiles: [Vec<f32>; 2],
    pale: Array2<bool>,
    foreign: Map,
}

impl Lines {
    /// `is_foreign` says whether a colour at a point is of something that lies on the board.
    fn of(flat: &Flat, is_foreign: impl Fn(Point2<f64>, Colour) -> bool) -> Self {
        let (logs, dim) = (flat.map(soft_log), flat.window.dim());
        let foreign = Means::of(&Map::from_shape_fn(dim, |index| {
            f32::from(is_foreign(flat.window.point(index), logs.colours[index]))
        }));
        let foreign = Map::from_shape_fn(dim, |index| foreign.around(index, PER_CELL / 3));
        let hues = [1, 2].map(|channel| Means::of(&logs.colours.map(|colour| colour[channel] - colour[channel - 1])));
        let hues = Array2::from_shape_fn(dim, |index| Vector2::from_fn(|hue, _| hues[hue].around(index, PER_CELL / 4)));
        let slopes = logs.slopes();
        let [upright, level] = straight_lines(&slopes, PER_CELL as usize / 4);
        let roughness = slopes.map(|slopes| {
            let means = Means::of(&slopes.map(Colour::norm));
            Map::from_shape_fn(dim, |index| means.around(index, PER_CELL / 6))
        });
        let (upright, across) = across_rows(upright.view(), roughness[0].view(), foreign.view(), hues.view());
        let (level, down) = across_rows(level.t(), roughness[1].t(), foreign.t(), hues.t());
        let darkest = flat.smoothed().colours.map(Colour::min);
        let palest = quantile(darkest.iter().zip(&foreign).filter(|pair| *pair.1 > 0.5).map(|pair| *pair.0), 0.99);
        Self {
            lines: [upright, level.reversed_axes()],
            profiles: [across, down],
            pale: darkest.mapv(|level| level > PALE * palest),
            foreign,
        }
    }

    /// Where the first lattice line along an axis is likeliest to lie.
    fn positions(&self, axis: usize, pitch: f32) -> Vec<f32> {
        let comb = |first: f32| {
            (0..).map_while(|line| self.profiles[axis].get((first + line as f32 * pitch + 0.5) as usize)).sum::<f32>()
        };
        let mut all: Vec<(f32, f32)> =
            (0..PER_CELL).map(|step| step as f32 * pitch / PER_CELL as f32).map(|first| (comb(first), first)).collect();
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all.iter().take(POSITIONS).map(|(_, first)| *first).collect()
    }

    /// Its score, its lines, and where it lies among the pixels.
    fn best_lattice(&self) -> Option<(f32, Fences, Homography)> {
        let pitch = |steps: i32| PER_CELL as f32 * PITCH_STEP.powi(steps);
        let mut best: Option<(f32, Fences, Homography)> = None;
        for (wide, taller) in (-2..2).flat_map(|wide| (-SQUASH..=SQUASH).map(move |taller| (wide, taller))) {
            let pitch = Vector2::new(pitch(wide), pitch(wide + taller));
            let weight = 1.0 - SQUASH_COST * (taller * taller) as f32;
            let (xs, ys) = (self.positions(0, pitch.x), self.positions(1, pitch.y));
            for first in xs.iter().flat_map(|x| ys.iter().map(|y| Vector2::new(*x, *y))) {
                let fences = self.fences(first, pitch);
                let score = fences.enclosure(FENCE).score * weight;
                if score > best.as_ref().map_or(0.0, |best| best.0) {
                    let flat_from_cell = Homography::from_matrix(
                        Matrix3::new_nonuniform_scaling(&pitch).append_translation(&first).cast(),
                    );
                    best = Some((score, fences, flat_from_cell));
                }
            }
        }
        best
    }

    fn fences(&self, first: Vector2<f32>, pitch: Vector2<f32>) -> Fences {
        // The middle and the far side of each whole cell along an axis.
        let [xs, ys] = [0, 1].map(|axis| {
            let pixel = |at: f32| (first[axis] + at * pitch[axis] + 0.5) as usize;
            let cells = (0..).map(|cell| (pixel(cell as f32 + 0.5), pixel(cell as f32 + 1.0)));
            cells.take_while(|(_, side)| *side < self.profiles[axis].len()).collect::<Vec<_>>()
        });
        let mut squares = Vec::with_capacity(xs.len() * ys.len());
        for &(row, below) in &ys {
            squares.extend(xs.iter().map(|&(column, right)| Square {
                sides: [self.lines[0][(row, right)], self.lines[1][(below, column)]],
                is_pale: self.pale[(row, column)],
                foreign: self.foreign[(row, column)],
            }));
        }
        Fences { columns: xs.len(), squares }
    }
}

/// The lines that cross the rows, and for each column the support of those beside something foreign.
fn across_rows(
    lines: ArrayView2<f32>,
    roughness: ArrayView2<f32>,
    foreign: ArrayView2<f32>,
    hues: ArrayView2<Vector2<f32>>,
) -> (Array2<Line>, Vec<f32>) {
    const HALF: usize = PER_CELL as usize / 2;
    let (mut found, mut profile) = (Array2::<Line>::default(lines.dim()), vec![0.0; lines.ncols()]);
    for (row, mut found) in found.axis_iter_mut(Axis(0)).enumerate() {
        for column in HALF..lines.ncols() - HALF {
            // The print on one side of a tile may be as busy as it likes.
            let [before, after] = [(row, column - HALF), (row, column + HALF)];
            let unlike = ramp((hues[before] - hues[after]).norm(), OTHER_HUE[0], OTHER_HUE[1]);
            let scale = clarity(1.0 + unlike, roughness[before].min(roughness[after]));
            let line = &mut found[column];
            for (off, nearness) in NEARNESS.iter().enumerate() {
                let clarity = lines[(row, column - off)].max(lines[(row, column + off)]) * scale;
                line.clarity = line.clarity.max(clarity);
                line.support = line.support.max(nearness * ramp(clarity, SUPPORT[0], SUPPORT[1]));
            }
            profile[column] += line.support * foreign[before].max(foreign[after]);
        }
    }
    (found, profile)
}
