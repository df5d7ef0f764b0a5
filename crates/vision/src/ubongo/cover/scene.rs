//! The pixel evidence about one area: colours, straight lines, and where the board shows through.

use ndarray::{Array2, Zip};
use tableref_referee::ubongo::{Cell, Shape};

use super::flat::{Colour, Flat, Map, Means, Window, picture};
use crate::Stages;
use crate::ubongo::cells::extent;

/// Pixels along a cell: enough for a seam, and no more than a distant webcam gives.
pub const CELL: i32 = 16;
/// Cells around the area: room for an overhanging tile, and to see where a hand comes from.
const SURROUNDINGS: i32 = 3;

pub fn window_around(area: &Shape) -> Window {
    Window::over(extent(area), CELL).widened(SURROUNDINGS)
}

pub struct Scene {
    pub window: Window,
    /// Relative to the pale area, on the soft log scale.
    pub smooth: Flat,
    /// From 1, where the board shows, to 0, where something lies on it.
    pub vacant: Map,
    pub vacancy: Means,
    /// Steepness that the empty board did not have, where that is known.
    pub new_edges: Means,
    /// How clearly a line, upright or level and most of a cell long, has its middle at each pixel.
    pub lines: [Map; 2],
    /// How much the colour changes to the right, and downwards.
    pub roughness: [Means; 2],
}

impl Scene {
    pub fn new(colours: Flat, smooth: Flat, vacant: Map, new_edges: &Map) -> Self {
        let slopes = colours.slopes();
        let roughness = slopes.each_ref().map(|slopes| Means::of(&slopes.map(Colour::norm)));
        let lines = straight_lines(&slopes, CELL as usize / 4);
        Self {
            window: colours.window,
            smooth,
            vacancy: Means::of(&vacant),
            new_edges: Means::of(new_edges),
            vacant,
            lines,
            roughness,
        }
    }

    /// The mean over a cell, without `inset` pixels on each side.
    pub fn cell_mean(&self, means: &Means, cell: Cell, inset: i32) -> f32 {
        let (x, y) = self.window.corner(cell);
        means.over(x + inset..x + CELL - inset, y + inset..y + CELL - inset)
    }

    /// The line along the side between two neighbouring cells, both moved by `shift` pixels.
    pub fn line_between(&self, one: Cell, other: Cell, shift: (i32, i32)) -> f32 {
        let (x, y) = self.window.corner(one.max(other));
        let (axis, x, y) = if one.1 == other.1 { (0, x, y + CELL / 2) } else { (1, x + CELL / 2, y) };
        self.lines[axis].get(((y + shift.1) as usize, (x + shift.0) as usize)).copied().unwrap_or(0.0)
    }

    pub fn show(&self, stages: &Stages) {
        stages.show("cover-colours", || Ok(picture(&self.smooth.colours.map(|colour| colour.map(f32::exp) * 0.8))));
        stages.show("cover-vacant", || Ok(picture(&self.vacant.mapv(Colour::repeat))));
        let lines = |upright: &f32, level: &f32| Colour::new(*upright, upright.max(*level), *level);
        stages.show("cover-lines", || Ok(picture(&Zip::from(&self.lines[0]).and(&self.lines[1]).map_collect(lines))));
    }
}

/// A line is three stretches in a row, across all of which the colour changes the same way. It is as clear as
/// the weakest, so a spot or the corner of a drawing makes none.
pub fn straight_lines([right, down]: &[Array2<Colour>; 2], stretch: usize) -> [Map; 2] {
    let along_rows = |slopes: ndarray::ArrayView2<Colour>| {
        let mut lines = Map::zeros(slopes.dim());
        let mut sums = Vec::new();
        for (slopes, mut lines) in slopes.rows().into_iter().zip(lines.rows_mut()) {
            sums.clear();
            sums.extend(slopes.iter().scan(Colour::zeros(), |sum, slope| {
                *sum += slope;
                Some(*sum)
            }));
            for (start, run) in sums.windows(3 * stretch + 1).enumerate() {
                let whole = run[3 * stretch] - run[0];
                let part = |first: usize| (run[first + stretch] - run[first]).dot(&whole);
                let weakest = part(0).min(part(stretch)).min(part(2 * stretch)).max(0.0);
                lines[start + 1 + 3 * stretch / 2] = weakest / (whole.norm() * stretch as f32 + f32::EPSILON);
            }
        }
        lines
    };
    [along_rows(right.t()).reversed_axes(), along_rows(down.view())]
}
