//! Reads one blob as a polyomino whose sides run along the picture's axes, at a given size of cell.
//!
//! A tile is whatever differs from the ground around it, or is enclosed by something that does. So a
//! striped tile, and one that is the ground's colour within a dark line, are as solid as a plain one.

use std::f32::consts::TAU;

use ndarray::Array2;
use tableref_referee::ubongo::Shape;

use super::raster::{Colour, difference, median_colour, quantile};
use crate::Image;

/// The sizes of tile that are looked for. A single cell could be any speck, and would mend any wrong sum.
const CELLS: std::ops::RangeInclusive<u32> = 2..=8;
/// Cells along each side of the grid that is laid over a blob, at most. One column stays empty.
const GRID: usize = 8;
/// Cells to each side of an edge over which its step is measured.
const BAND: f32 = 0.35;
/// The step that a side must show to count for a shape rather than against it.
const NEUTRAL_STEP: f32 = 0.2;
/// How strongly a blob's edges must repeat at a size of cell, from 0 to 1, for that size to be tried.
const LEAST_REGULARITY: f32 = 0.12;
/// Cells that are tried both as tile and as ground.
const DOUBTFUL_CELLS: usize = 4;
/// Share of the pixels around a blob that must be ground.
const LEAST_CLEAR_SHARE: f32 = 0.5;

/// One way to read a blob.
#[derive(Clone, Debug)]
pub(super) struct Fit {
    /// One bit for each cell of the grid, row after row.
    cells: u64,
    /// The grid's top left corner, where pixel (0, 0) spans 0 to 1.
    origin: [f32; 2],
    /// In pixels.
    pub cell: f32,
    /// Ranks the readings of one blob: each plain cell or side is worth about 1 or 0.5.
    pub support: f32,
    /// How like a tile it is, from 0 to 1: the step across its sides, the weakest counting most.
    pub quality: f32,
}

impl Fit {
    fn columns_and_rows(&self) -> impl Iterator<Item = (i32, i32)> + Clone + '_ {
        bits(self.cells).map(|bit| ((bit % GRID) as i32, (bit / GRID) as i32))
    }

    pub fn size(&self) -> usize {
        self.cells.count_ones() as usize
    }

    pub fn shape(&self) -> Shape {
        Shape::new(self.columns_and_rows()).expect("a fit has a few cells")
    }

    /// The same for every reading that is the same tile, however it is turned or flipped.
    pub fn tile(&self) -> u64 {
        let slid = |cells: u64| {
            let columns = cells.to_le_bytes().iter().fold(0, |all, row| all | row);
            cells >> (cells.trailing_zeros() / 8 * 8 + columns.trailing_zeros())
        };
        let transposed = bits(self.cells).fold(0, |cells, bit| cells | 1_u64 << (bit % GRID * GRID + bit / GRID));
        let flips = |cells: u64| [cells, cells.swap_bytes(), cells.reverse_bits(), cells.reverse_bits().swap_bytes()];
        [self.cells, transposed].into_iter().flat_map(flips).map(slid).fold(u64::MAX, u64::min)
    }

    /// The least and the greatest x and y that it reaches.
    pub fn bounds(&self) -> [[f32; 2]; 2] {
        let far = [[i32::MAX; 2], [0; 2]];
        let cells = self
            .columns_and_rows()
            .fold(far, |[a, b], (x, y)| [[a[0].min(x), a[1].min(y)], [b[0].max(x + 1), b[1].max(y + 1)]]);
        cells.map(|corner| [0, 1].map(|axis| self.origin[axis] + corner[axis] as f32 * self.cell))
    }

    /// The median colour of its cells in the picture that it was found in.
    pub fn colour(&self, image: &Image) -> Colour {
        let spots = [(0.3, 0.3), (0.7, 0.3), (0.5, 0.5), (0.3, 0.7), (0.7, 0.7)];
        let pixel = |axis: usize, cells: f32| (self.origin[axis] + cells * self.cell) as usize;
        let colours = self.columns_and_rows().flat_map(|(x, y)| {
            spots.map(|(right, down)| {
                image.pixels().get(pixel(1, y as f32 + down) * image.width() + pixel(0, x as f32 + right))
            })
        });
        median_colour(&colours.flatten().copied().collect::<Vec<_>>())
    }
}

fn bits(set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

/// The cells of `set` that are joined to `seed`.
fn joined(set: u64, seed: u64) -> u64 {
    let grown = (seed | seed << 1 | seed >> 1 | seed << GRID | seed >> GRID) & set;
    if grown == seed { seed } else { joined(set, grown) }
}

/// A blob and its margin, as how much each pixel is tile (1) rather than ground (0).
pub(super) struct Patch {
    /// The patch's top left pixel in the picture.
    corner: [usize; 2],
    /// The blob's least and greatest x and y in the patch.
    blob: [[f32; 2]; 2],
    /// For each corner of a pixel, the sum of all above and left of it.
    sums: Array2<f32>,
    /// How much edge lies on each line between columns, and between rows.
    edges: [Vec<f32>; 2],
    pub ground: Colour,
    /// Levels by which the tile differs from the ground.
    pub contrast: f32,
}

impl Patch {
    /// Around a blob that differs from `ground` by more than `level`. `None` if it does not stand clear.
    pub fn new(image: &Image, [least, most]: [[usize; 2]; 2], ground: Colour, level: u8) -> Option<Self> {
        let margin = 3 + (most[0] - least[0]).min(most[1] - least[1]) / 5;
        let corner = least.map(|at| at.saturating_sub(margin));
        let (width, height) =
            ((most[0] + margin).min(image.width()) - corner[0], (most[1] + margin).min(image.height()) - corner[1]);
        let row = |y: usize| &image.pixels()[(corner[1] + y) * image.width() + corner[0]..][..width];
        let rim =
            row(0).iter().chain(row(height - 1)).chain((0..height).flat_map(|y| [&row(y)[0], &row(y)[width - 1]]));
        let clear: Vec<Colour> = rim.copied().filter(|&colour| difference(colour, ground) <= level).collect();
        if (clear.len() as f32) < LEAST_CLEAR_SHARE * 2.0 * (width + height) as f32 {
            return None;
        }
        let ground = median_colour(&clear);
        let mut unlike = Vec::with_capacity(width * height);
        (0..height).for_each(|y| unlike.extend(row(y).iter().map(|&colour| distance(colour, ground))));
        let filled = fill_hollows(&unlike, width);
        let blob = [least, most].map(|end| [0, 1].map(|axis| end[axis] - corner[axis]));
        let inside = (blob[0][1]..blob[1][1]).flat_map(|y| &filled[y * width..][blob[0][0]..blob[1][0]]);
        let contrast = quantile(inside.copied().filter(|&value| value > f32::from(level)), 0.55);
        let noise = quantile(clear.iter().map(|&colour| distance(colour, ground)), 0.5);
        if contrast <= noise {
            return None;
        }
        let tile: Vec<f32> =
            filled.iter().map(|value| ((value - noise) / (contrast - noise)).clamp(0.0, 1.0)).collect();
        let (mut sums, mut edges) = (Array2::zeros((height + 1, width + 1)), [vec![0.0; width], vec![0.0; height]]);
        for y in 0..height {
            let mut along = 0.0;
            for (x, at) in (y * width..).take(width).enumerate() {
                along += tile[at];
                sums[(y + 1, x + 1)] = sums[(y, x + 1)] + along;
                if (1..=blob[1][0] + 1).contains(&x)
                    && (1..=blob[1][1] + 1).contains(&y)
                    && x + 1 >= blob[0][0]
                    && y + 1 >= blob[0][1]
                {
                    edges[0][x] += (tile[at] - tile[at - 1]).powi(2);
                    edges[1][y] += (tile[at] - tile[at - width]).powi(2);
                }
            }
        }
        Some(Self { corner, blob: blob.map(|end| end.map(|at| at as f32)), sums, edges, ground, contrast })
    }

    /// The likely readings with cells of `cell` pixels.
    pub fn fits(&self, cell: f32) -> Vec<Fit> {
        let Some(((left, columns), (top, rows))) = self.lines(0, cell).zip(self.lines(1, cell)) else {
            return Vec::new();
        };
        if columns * rows < 2 {
            return Vec::new();
        }
        let (mut fill, mut steps) = ([0.0; GRID * GRID], [[0.0; 4]; GRID * GRID]);
        let all = || (0..rows).flat_map(|row| (0..columns).map(move |column| row * GRID + column));
        let mean = |bit: usize, across: [f32; 2], down: [f32; 2]| {
            self.mean(
                across.map(|x| left + ((bit % GRID) as f32 + x) * cell),
                down.map(|y| top + ((bit / GRID) as f32 + y) * cell),
            )
        };
        let core = [0.1, 0.9];
        all().for_each(|bit| fill[bit] = mean(bit, core, core));
        let solid = all().filter(|&bit| fill[bit] > 0.5).fold(0, |set, bit| set | 1_u64 << bit);
        let likeliest = bits(solid).map(|bit| joined(solid, 1 << bit)).max_by_key(|set| set.count_ones()).unwrap_or(0);
        if likeliest == 0 || likeliest.count_ones() > CELLS.end() + 1 {
            return Vec::new();
        }
        let mut doubtful: Vec<usize> = all().filter(|&bit| (0.2..0.85).contains(&fill[bit])).collect();
        doubtful.sort_by(|&a, &b| (fill[a] - 0.5).abs().total_cmp(&(fill[b] - 0.5).abs()));
        doubtful.truncate(DOUBTFUL_CELLS);
        for bit in all().filter(|bit| likeliest >> bit & 1 == 1 || doubtful.contains(bit)) {
            let bands = [([0.0, BAND], [-BAND, 0.0]), ([1.0 - BAND, 1.0], [1.0, 1.0 + BAND])];
            let [west, east] = bands.map(|(inside, outside)| mean(bit, inside, core) - mean(bit, outside, core));
            let [north, south] = bands.map(|(inside, outside)| mean(bit, core, inside) - mean(bit, core, outside));
            steps[bit] = [west, east, north, south];
        }
        let origin = [left + self.corner[0] as f32, top + self.corner[1] as f32];
        let weigh = |cells: u64| {
            let exposed = [cells << 1, cells >> 1, cells << GRID, cells >> GRID].map(|beside| cells & !beside);
            let sides = (0..4).flat_map(|side| bits(exposed[side]).map(move |bit| steps[bit][side]));
            let (count, sum, weakest) =
                sides.fold((0.0, 0.0, 1.0_f32), |(n, sum, least), step| (n + 1.0, sum + step, least.min(step)));
            let support = bits(cells).map(|bit| 2.0 * fill[bit] - 1.0).sum::<f32>() + sum - NEUTRAL_STEP * count;
            Fit { cells, origin, cell, support, quality: 0.75 * sum / count + 0.25 * weakest }
        };
        (0..1_u64 << doubtful.len())
            .map(|toggles| bits(toggles).fold(likeliest, |cells, at| cells ^ 1 << doubtful[at]))
            .filter(|&cells| CELLS.contains(&cells.count_ones()) && joined(cells, 1 << cells.trailing_zeros()) == cells)
            .map(weigh)
            .collect()
    }

    /// Where the first line of the grid falls on `axis`, and how many cells span the blob.
    fn lines(&self, axis: usize, cell: f32) -> Option<(f32, usize)> {
        let (least, most) = (self.blob[0][axis], self.blob[1][axis]);
        if !(0.6..GRID as f32 - 0.5).contains(&((most - least) / cell)) {
            return None;
        }
        // The phase of the edges' Fourier component at this period.
        let (sin, cos) = (TAU / cell).sin_cos();
        let (mut turn, mut sum, mut total) = ([1.0, 0.0], [0.0, 0.0], 0.0);
        for &edge in &self.edges[axis] {
            (sum, total) = ([sum[0] + edge * turn[0], sum[1] + edge * turn[1]], total + edge);
            turn = [turn[0] * cos - turn[1] * sin, turn[0] * sin + turn[1] * cos];
        }
        let phase = f32::atan2(sum[1], sum[0]) / TAU * cell;
        let first = phase + ((least - phase) / cell).round() * cell;
        let count = ((most - first) / cell).round() as usize;
        (f32::hypot(sum[0], sum[1]) >= LEAST_REGULARITY * total && count < GRID).then_some((first, count))
    }

    /// The mean over a box. Beyond the patch is ground.
    fn mean(&self, [left, right]: [f32; 2], [top, bottom]: [f32; 2]) -> f32 {
        let (rows, columns) = self.sums.dim();
        let split = |at: f32, count: usize| {
            let at = at.clamp(0.0, count as f32 - 1.001);
            (at as usize, at - (at as usize) as f32)
        };
        let sum = |(x, right): (usize, f32), (y, down): (usize, f32)| {
            let row = |y: usize| self.sums[(y, x)] * (1.0 - right) + self.sums[(y, x + 1)] * right;
            row(y) * (1.0 - down) + row(y + 1) * down
        };
        let ([a, b], [c, d]) = ([left, right].map(|x| split(x, columns)), [top, bottom].map(|y| split(y, rows)));
        (sum(b, d) - sum(a, d) - sum(b, c) + sum(a, c)) / ((right - left) * (bottom - top))
    }
}

fn distance(a: Colour, b: Colour) -> f32 {
    (0..3).map(|channel| f32::from(a[channel].abs_diff(b[channel])).powi(2)).sum::<f32>().sqrt()
}

/// Raises each value to the level at which water standing on it would run off the edge.
fn fill_hollows(values: &[f32], width: usize) -> Vec<f32> {
    let inner_rows = || (1..values.len() / width - 1).map(|y| y * width + 1..(y + 1) * width - 1);
    let mut water = values.to_vec();
    inner_rows().for_each(|row| water[row].fill(f32::MAX));
    for _ in 0..2 {
        for at in inner_rows().flatten() {
            water[at] = water[at].min(water[at - 1]).min(water[at - width]).max(values[at]);
        }
        for at in inner_rows().flatten().rev() {
            water[at] = water[at].min(water[at + 1]).min(water[at + width]).max(values[at]);
        }
    }
    water
}
