//! How surprising the picture is if a tile, a seam or bare paper is at each point.

use nalgebra::{Point2, Vector2};
use ndarray::Zip;
use opencv::core::Size;
use opencv::imgproc;
use tableref_referee::ubongo::{Cell, Shape};

use super::params::{Cue, Cues};
use crate::Result;
use crate::ubongo::cells::{middle, neighbours};
use crate::ubongo::segmentation::{Class, Map, Patch, box_mean, filtered};
use crate::ubongo::window::Window;

/// Pixels along the part of a cell, or of a side, that is measured. The rest belongs to the neighbours as much.
const CORE: i32 = 11;
/// Pixels across the band in which a seam may lie, which allows for a tile's unknown thickness.
const SEAM_SLACK: i32 = 3;
/// Pixels across and along a strip of paper that is wider than a right cover mostly leaves.
const STRIP: [i32; 2] = [7, 13];
/// The share of places at which the network is wrong however sure it is.
const ERROR_RATE: f32 = 0.01;

/// One thing that a tile implies.
#[derive(Clone, Copy)]
pub(super) enum Element {
    Face(Cell),
    /// The same, against the empty board.
    Change(Cell),
    /// The side between a cell and the next along an axis: around the tile within the area, elsewhere, and inside it.
    Seam(Cell, usize),
    Outline(Cell, usize),
    Within(Cell, usize),
}

impl Element {
    /// How many belong to one cell.
    pub const SLOTS: usize = 8;

    /// Its cell, and its number among that cell's.
    pub fn slot(self) -> (Cell, usize) {
        match self {
            Self::Face(cell) => (cell, 0),
            Self::Change(cell) => (cell, 1),
            Self::Seam(cell, axis) => (cell, 2 + axis),
            Self::Outline(cell, axis) => (cell, 4 + axis),
            Self::Within(cell, axis) => (cell, 6 + axis),
        }
    }

    /// All that a tile on these cells implies.
    pub fn of(cells: &[Cell], area: &Shape) -> impl Iterator<Item = Self> {
        cells.iter().flat_map(|cell| {
            let side = |(way, next): (usize, Cell)| match (way < 2, cells.contains(&next)) {
                (true, true) => Some(Self::Within(*cell, way)),
                (false, true) => None,
                (_, false) if area.contains(*cell) && area.contains(next) => Some(Self::Seam(next.min(*cell), way % 2)),
                (_, false) => Some(Self::Outline(next.min(*cell), way % 2)),
            };
            neighbours(*cell).into_iter().enumerate().filter_map(side).chain([Self::Face(*cell), Self::Change(*cell)])
        })
    }

    pub fn point(self) -> Point2<f64> {
        match self {
            Self::Face(cell) | Self::Change(cell) => middle(cell),
            Self::Seam(cell, axis) | Self::Outline(cell, axis) | Self::Within(cell, axis) => {
                middle(cell) + Vector2::ith(axis, 0.5)
            }
        }
    }

    pub fn cue(self) -> Cue {
        match self {
            Self::Face(_) => Cue::Covered,
            Self::Change(_) => Cue::Unchanged,
            Self::Seam(..) => Cue::Seam,
            Self::Outline(..) => Cue::Outline,
            Self::Within(..) => Cue::Within,
        }
    }
}

pub(super) struct Evidence {
    window: Window,
    /// See [`crate::ubongo::view::View::parallax`].
    pub parallax: Vector2<f64>,
    /// The surprise if there is a tile around each pixel, a seam that crosses each axis, and no such seam.
    tile: Map,
    seams: [Map; 2],
    no_seams: [Map; 2],
    /// The mean probability of paper there.
    paper: Map,
    /// The mean [`super::change::sameness`], if the board was seen empty.
    same: Option<Map>,
    /// The share of paper in a whole cell around each pixel.
    open: Map,
    /// The same in a [`STRIP`], whichever way it has more.
    strip: Map,
}

fn surprise(probability: f32) -> f32 {
    -(ERROR_RATE + (1.0 - ERROR_RATE) * probability).ln()
}

/// The mean in a strip around each pixel, whichever way the strip then holds more.
pub(super) fn strips(map: &Map, [across, along]: [i32; 2]) -> Result<Map> {
    Ok(Zip::from(&box_mean(map, across, along)?).and(&box_mean(map, along, across)?).map_collect(|a, b| a.max(*b)))
}

impl Evidence {
    pub fn of(patch: &Patch, parallax: Vector2<f64>, same: Option<&Map>) -> Result<Self> {
        let seam = |across: Size, along: Size| {
            let slack = imgproc::get_structuring_element_def(imgproc::MORPH_RECT, across)?;
            let near =
                filtered(&patch.segments[Class::Seam], |source, near| imgproc::dilate_def(source, near, &slack))?;
            box_mean(&near, along.width, along.height)
        };
        let paper = &patch.segments[Class::Paper];
        let seams =
            [seam(Size::new(SEAM_SLACK, 1), Size::new(1, CORE))?, seam(Size::new(1, SEAM_SLACK), Size::new(CORE, 1))?];
        Ok(Self {
            strip: strips(paper, STRIP)?,
            window: patch.window,
            parallax,
            same: same.map(|same| box_mean(same, CORE, CORE)).transpose()?,
            open: box_mean(paper, patch.window.per_cell, patch.window.per_cell)?,
            tile: box_mean(&patch.segments[Class::Tile], CORE, CORE)?.mapv_into(surprise),
            paper: box_mean(paper, CORE, CORE)?,
            no_seams: seams.each_ref().map(|seam| seam.mapv(|probability| surprise(1.0 - probability))),
            seams: seams.map(|seam| seam.mapv_into(surprise)),
        })
    }

    /// The amount of its cue, if the element lies `offset` away from its place on the lattice.
    #[inline]
    pub fn surprise(&self, element: Element, offset: Vector2<f64>) -> f32 {
        let index = self.window.index(element.point() + offset + self.parallax);
        let at = |map: &Map| map.get(index).copied().unwrap_or(0.5);
        match element {
            Element::Face(_) => at(&self.tile),
            Element::Change(_) => self.same.as_ref().map_or(0.0, at),
            Element::Seam(_, axis) | Element::Outline(_, axis) => at(&self.seams[axis]),
            Element::Within(_, axis) => at(&self.no_seams[axis]),
        }
    }

    /// What a cell pays if the tile on it is said to have slid off it by half, along `way`.
    pub fn vacated(&self, cell: Cell, way: Vector2<f64>) -> Cues {
        /// Cells behind the cell's middle. A tile's thickness may hide either side of the strip.
        const BEHIND: [f64; 3] = [0.125, 0.25, 0.375];
        let behind = BEHIND.iter().filter_map(|step| self.strip.get(self.window.index(middle(cell) - way * *step)));
        Cue::Vacated.times(surprise(behind.fold(0.0, |most, next| next.max(most))))
    }

    /// What a cell pays if the tile on it is said to be in its place.
    pub fn exposed(&self, cell: Cell) -> Cues {
        /// The share that a tile leaves open if it lies as far off as the rules pass.
        const ALLOWED: f32 = 0.25;
        let open = self.open.get(self.window.index(middle(cell))).copied().unwrap_or(0.0);
        let steps = [-0.4375, -0.25, 0.0, 0.25, 0.4375];
        let cross = steps.iter().flat_map(|step| [0, 1].map(|axis| middle(cell) + Vector2::ith(axis, *step)));
        let strip = cross.filter_map(|at| self.strip.get(self.window.index(at))).fold(0.0, |most, next| next.max(most));
        Cue::Exposed.times((open - ALLOWED).clamp(0.0, ALLOWED)) + Cue::Strip.times((strip - 2.0 * ALLOWED).max(0.0))
    }

    /// What a bare cell pays.
    pub fn bare(&self, cell: Cell) -> Cues {
        let at = |map: &Map| map.get(self.window.index(middle(cell))).copied().unwrap_or(0.0);
        let changed = self.same.as_ref().map_or(0.0, |same| 1.0 - at(same));
        Cue::Bare.times(surprise(at(&self.paper))) + Cue::Changed.times(changed) + Cue::Gap.times(1.0)
    }
}
