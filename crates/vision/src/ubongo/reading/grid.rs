//! Reads a patch as a polyomino whose sides run along the picture's axes, at a given size of cell.

use std::f32::consts::TAU;

use nalgebra::Vector3;

use super::fit::{Fit, GRID, bits, joined};
use super::patch::Patch;

/// The sizes of tile that are looked for. A single cell could be any speck, and would mend any wrong sum.
pub(super) const CELLS: std::ops::RangeInclusive<u32> = 2..=7;
/// Cells along one side of a tile, at most. With a cell to spare on each side, it fills the grid.
const LONGEST: usize = GRID - 3;
/// Cells to each side of an edge over which its step is measured.
const BAND: f32 = 0.35;
/// The part of a cell's width that is measured.
const CORE: [f32; 2] = [0.1, 0.9];
/// The step that a side must show to count for a shape rather than against it.
const NEUTRAL_STEP: f32 = 0.2;
/// A reading of lower quality than this loses support, so that a ragged large shape does not beat a crisp small one.
const USUAL_QUALITY: f32 = 0.6;
/// How strongly a blob's edges must repeat at a size of cell, from 0 to 1, for that size to be tried.
const MIN_REGULARITY: f32 = 0.12;
/// Cells that are tried both as tile and as ground, and how full they are.
const DOUBTFUL_CELLS: usize = 4;
const DOUBTFUL_FILL: std::ops::Range<f32> = 0.25..0.85;
/// The cosine between two tints that are the same paint, more or less blurred.
const SAME_PAINT: f32 = 0.93;

/// Square cells laid over a patch, with a spare one all around the blob.
struct Grid<'a> {
    patch: &'a Patch<'a>,
    origin: [f32; 2],
    cell: f32,
    /// The cells over the blob.
    inner: u64,
}

/// The likely readings of `patch` with cells of `cell` pixels.
pub(super) fn fits(patch: &Patch, cell: f32) -> Vec<Fit> {
    Grid::over(patch, cell).map(|grid| grid.fits()).unwrap_or_default()
}

/// Where the first line around the blob falls on `axis`, and how many cells span the blob.
fn lines(patch: &Patch, axis: usize, cell: f32) -> Option<(f32, usize)> {
    let [least, most] = patch.blob.map(|end| end[axis] as f32);
    if !(0.6..LONGEST as f32 + 0.7).contains(&((most - least) / cell)) {
        return None;
    }
    // The phase of the edges' Fourier component at this period.
    let (sin, cos) = (TAU / cell).sin_cos();
    let (mut turn, mut sum, mut total) = ([1.0, 0.0], [0.0, 0.0], 0.0);
    for &edge in &patch.edges[axis] {
        (sum, total) = ([sum[0] + edge * turn[0], sum[1] + edge * turn[1]], total + edge);
        turn = [turn[0] * cos - turn[1] * sin, turn[0] * sin + turn[1] * cos];
    }
    if sum[0] * sum[0] + sum[1] * sum[1] < (MIN_REGULARITY * total).powi(2) {
        return None;
    }
    let phase = f32::atan2(sum[1], sum[0]) / TAU * cell;
    let first = phase + ((least - phase) / cell).round() * cell;
    let count = ((most - first) / cell).round() as usize;
    (1..=LONGEST).contains(&count).then_some((first, count))
}

/// For each of west, east, north and south, the cells that have one of `cells` on that side.
fn beside(cells: u64) -> [u64; 4] {
    [cells << 1, cells >> 1, cells << GRID, cells >> GRID]
}

impl<'a> Grid<'a> {
    fn over(patch: &'a Patch, cell: f32) -> Option<Self> {
        let (left, columns) = lines(patch, 0, cell)?;
        let (top, rows) = lines(patch, 1, cell)?;
        let inner = (1..=rows).fold(0, |cells, row| cells | ((1_u64 << columns) - 1) << (row * GRID + 1));
        (columns * rows > 1).then_some(Self { patch, origin: [left - cell, top - cell], cell, inner })
    }

    fn point(&self, bit: usize, [x, y]: [f32; 2]) -> [f32; 2] {
        [self.origin[0] + ((bit % GRID) as f32 + x) * self.cell, self.origin[1] + ((bit / GRID) as f32 + y) * self.cell]
    }

    fn mean(&self, bit: usize, across: [f32; 2], down: [f32; 2]) -> f32 {
        let [[left, top], [right, bottom]] = [0, 1].map(|end| self.point(bit, [across[end], down[end]]));
        self.patch.mean([left, right], [top, bottom])
    }

    /// By how much it is more tile just inside a side of a cell than just outside. Sides are as in [`beside`].
    fn step(&self, bit: usize, side: usize) -> f32 {
        let bands = [[[0.0, BAND], [-BAND, 0.0]], [[1.0 - BAND, 1.0], [1.0, 1.0 + BAND]]][side % 2];
        let [inside, outside] =
            bands.map(|band| if side < 2 { self.mean(bit, band, CORE) } else { self.mean(bit, CORE, band) });
        inside - outside
    }

    /// Cells next to `cells` but beyond the blob that have the same paint: a faint end that the blob lost.
    fn faint_ends(&self, cells: u64) -> impl Iterator<Item = usize> {
        let tint = |bit: usize| self.patch.tint(self.point(bit, [0.5, 0.5]));
        let paint: Vector3<f32> = bits(cells).map(tint).sum();
        let is_same_paint = move |tint: Vector3<f32>| {
            tint.dot(&paint) > SAME_PAINT * tint.norm() * paint.norm() && tint.norm() > 0.3 * self.patch.contrast
        };
        bits(beside(cells).iter().fold(0, |all, side| all | side) & !self.inner)
            .filter(move |&bit| is_same_paint(tint(bit)))
    }

    fn fits(&self) -> Vec<Fit> {
        let mut fill = [0.0; GRID * GRID];
        bits(self.inner).for_each(|bit| fill[bit] = self.mean(bit, CORE, CORE));
        let solid = bits(self.inner).filter(|&bit| fill[bit] > 0.5).fold(0, |set, bit| set | 1_u64 << bit);
        let likeliest = bits(solid).map(|bit| joined(solid, 1 << bit)).max_by_key(|set| set.count_ones()).unwrap_or(0);
        if likeliest == 0 || likeliest.count_ones() > CELLS.end() + 1 {
            return Vec::new();
        }
        let mut doubtful: Vec<usize> = bits(self.inner).filter(|&bit| DOUBTFUL_FILL.contains(&fill[bit])).collect();
        for bit in self.faint_ends(likeliest) {
            fill[bit] = self.mean(bit, CORE, CORE);
            doubtful.extend((fill[bit] > DOUBTFUL_FILL.start).then_some(bit));
        }
        doubtful.sort_by(|&a, &b| (fill[a] - 0.5).abs().total_cmp(&(fill[b] - 0.5).abs()));
        doubtful.truncate(DOUBTFUL_CELLS);
        let origin = [0, 1].map(|axis| self.origin[axis] + self.patch.corner[axis] as f32);
        let mut steps = [[None; 4]; GRID * GRID];
        let weigh = |cells: u64| {
            let (mut count, mut sum, mut weakest) = (0.0, 0.0, 1.0_f32);
            for (side, hidden) in beside(cells).into_iter().enumerate() {
                for bit in bits(cells & !hidden) {
                    let step = *steps[bit][side].get_or_insert_with(|| self.step(bit, side));
                    (count, sum, weakest) = (count + 1.0, sum + step, weakest.min(step));
                }
            }
            let support = bits(cells).map(|bit| 2.0 * fill[bit] - 1.0).sum::<f32>() + sum - NEUTRAL_STEP * count;
            let quality = 0.75 * sum / count + 0.25 * weakest;
            Fit {
                cells,
                origin,
                cell: self.cell,
                support: support * (quality.max(0.0) / USUAL_QUALITY).powf(1.5),
                quality,
            }
        };
        (0..1_u64 << doubtful.len())
            .map(|toggles| bits(toggles).fold(likeliest, |cells, at| cells ^ 1 << doubtful[at]))
            .filter(|&cells| CELLS.contains(&cells.count_ones()) && joined(cells, 1 << cells.trailing_zeros()) == cells)
            .map(weigh)
            .collect()
    }
}
