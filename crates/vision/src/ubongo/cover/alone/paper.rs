//! Where the pale area shows, when it was never seen empty: it is the palest thing on a board, plain, and
//! bounded by straight lines.

use std::ops::Range;

use tableref_referee::ubongo::{Cell, Shape};

use super::guess::Guess;
use crate::boxes::holds;
use crate::numbers::{quantile, ramp};
use crate::ubongo::cells::{is_near, middle};
use crate::ubongo::cover::flat::{Colour, Flat, Map, Means, Window, median_colour, soft_log};
use crate::ubongo::cover::hand::reached_from_outside;
use crate::ubongo::cover::remembered::likeness;
use crate::ubongo::cover::scene::{CELL, Scene, window_around};
use crate::ubongo::cover::sight::{PATCH, bare_patch};
use crate::{Image, Result};

/// Cells around the tiles in which a gap is looked for. A tile that has slid is not among them.
const REACH: f64 = 1.0;
/// Pixels that are taken as the palest: a third of a cell.
const PALEST_PIXELS: usize = (CELL * CELL / 3) as usize;
/// What a colour needs to be possibly paper, and surely paper. Whiteness is its darkest channel over its brightest,
/// which a warm lamp lowers. Brightness is against the brightest twentieth of the print and tiles, in any channel.
/// Lamps run from orange to blue, and are never pink.
const WHITENESS: [f32; 2] = [0.38, 0.5];
const BRIGHTNESS: [f32; 2] = [0.72, 0.85];
const GREENNESS: [Range<f32>; 2] = [-0.1..0.25, -0.06..0.16];
/// Differences in hue on the soft log scale at which a pixel is surely, and surely not, of the palest colour.
const HUE: [f32; 2] = [0.07, 0.14];
/// Within a piece, less shade is allowed: a tile's own drawing may be the palest thing.
const SHADE: [f32; 2] = [-0.12, -0.22];
/// Pixels inside a piece's outline that count as its fringe, and the share of it that a gap makes pale.
const FRINGE: usize = CELL as usize / 5;
const PALE_FRINGE: f32 = 0.3;
/// With no outline to measure from, a strip this wide, in pixels, may be a slid tile's or two loose ones'.
const WIDE_STRIP: (i32, i32) = (CELL * 6 / 16, CELL * 10 / 16);
/// The clarity of a line that bounds a gap, and the pixels within which it lies.
const BOUNDING_LINE: f32 = 0.33;
const LINE_REACH: i32 = 2;

pub struct Paper {
    pub scene: Scene,
    /// The palest colour near the tiles.
    pub colour: Colour,
    /// Whether there is a patch in or beside the area that might be paper.
    pub shows: bool,
    /// The cells that hold a patch which is paper beyond doubt.
    pub gaps: Vec<Cell>,
}

impl Paper {
    pub fn of(image: &Image, Guess { pixel_from_cell, area, pieces, board, .. }: &Guess) -> Result<Self> {
        let flat = Flat::of(image, pixel_from_cell, window_around(area))?;
        let window = flat.window;
        let outside = Means::of(&reached_from_outside(&flat.map(soft_log).smoothed()));
        let is_fenced_in = |index| outside.around(index, CELL / 4) == 0.0 && holds(board, window.point(index), 0.0);
        let is_close = |index| is_near(area, window.point(index), REACH) && is_fenced_in(index);
        let near =
            flat.smoothed().colours.indexed_iter().filter(|pixel| is_close(pixel.0)).map(|pixel| *pixel.1).collect();
        let (colour, [may_be_paper, is_paper]) = palest(near);

        let colours = flat.map(|seen| soft_log(seen / colour.max()));
        let (smooth, paper) = (colours.smoothed(), soft_log(colour / colour.max()));
        let vacancy = |index| {
            let difference = smooth.colours[index] - paper;
            let shade =
                if area.contains(window.cell_at(index)) { ramp(difference.mean(), SHADE[1], SHADE[0]) } else { 1.0 };
            if may_be_paper && is_fenced_in(index) { likeness(&difference, 0.0, HUE).min(shade) } else { 0.0 }
        };
        let mut vacant = Map::from_shape_fn(window.dim(), vacancy);
        pieces.iter().for_each(|piece| clear_drawing(&mut vacant, window, piece));
        let mut paper = Self {
            scene: Scene::new(colours, smooth, vacant, &Map::zeros(window.dim())),
            colour,
            shows: false,
            gaps: Vec::new(),
        };
        let cells = (-1..=area.height()).flat_map(|y| (-1..=area.width()).map(move |x| (x, y)));
        for cell in cells.filter(|cell| is_near(area, middle(*cell), REACH)) {
            paper.shows |=
                [WIDE_STRIP, PATCH].iter().any(|sides| bare_patch(&paper.scene, cell, *sides, |_| true).is_some());
            if is_paper
                && bare_patch(&paper.scene, cell, PATCH, |_| true).is_some_and(|at| paper.is_gap_shaped(area, at))
            {
                paper.gaps.push(cell);
            }
        }
        Ok(paper)
    }

    /// For a red, green and blue of the same photo.
    pub fn is_like(&self, [red, green, blue]: [u8; 3]) -> bool {
        let colour = Colour::from([blue, green, red].map(f32::from)) / 255.0;
        likeness(&(soft_log(colour) - soft_log(self.colour)), 0.0, HUE) > 0.5
    }

    /// Whether the patch around a pixel ends each way, meets the tiles, and has at least two straight sides.
    fn is_gap_shaped(&self, area: &Shape, (x, y): (i32, i32)) -> bool {
        let scene = &self.scene;
        let (mut straight, mut meets_tiles) = (0, false);
        for (axis, (dx, dy)) in [(0, (1, 0)), (0, (-1, 0)), (1, (0, 1)), (1, (0, -1))] {
            let at = |step: i32| ((y + dy * step) as usize, (x + dx * step) as usize);
            let Some(end) =
                (0..).map_while(|step| Some((step, *scene.vacant.get(at(step))?))).find(|(_, vacant)| *vacant < 0.5)
            else {
                return false;
            };
            let sideways = |(row, column): (usize, usize)| {
                (-LINE_REACH..=LINE_REACH).map(move |by| {
                    (row.wrapping_add_signed((by * dx) as isize), column.wrapping_add_signed((by * dy) as isize))
                })
            };
            let around = (end.0 - 1..=end.0 + LINE_REACH).map(at).flat_map(sideways);
            straight +=
                usize::from(around.filter_map(|index| scene.lines[axis].get(index)).any(|line| *line > BOUNDING_LINE));
            meets_tiles |= is_near(area, scene.window.point(at(end.0)), 0.3);
        }
        straight >= 2 && meets_tiles
    }
}

/// The palest of some colours, whether it may be paper, and whether it surely is.
fn palest(mut colours: Vec<Colour>) -> (Colour, [bool; 2]) {
    // Among near neutrals the lightest wins, or a grey tile would beat paper under a warm lamp.
    const NEUTRAL: f32 = 0.65;
    let paleness = |colour: &Colour| if colour.min() > NEUTRAL * colour.max() { colour.mean() } else { colour.min() };
    colours.sort_unstable_by(|a, b| paleness(b).total_cmp(&paleness(a)));
    let colour = median_colour(&colours[..colours.len().min(PALEST_PIXELS)]).add_scalar(f32::EPSILON);
    let brightest = Colour::from_fn(|channel, _| quantile(colours.iter().map(|other| other[channel]), 0.95));
    let (whiteness, brightness) = (colour.min() / colour.max(), colour.component_div(&brightest).min());
    let greenness = (colour[1] - (colour[0] + colour[2]) / 2.0) / colour.max();
    (
        colour,
        [0, 1].map(|sure| {
            whiteness >= WHITENESS[sure] && brightness >= BRIGHTNESS[sure] && GREENNESS[sure].contains(&greenness)
        }),
    )
}

/// A tile's drawing may be pale, but keeps clear of the tile's edge. A gap does not.
fn clear_drawing(vacant: &mut Map, window: Window, piece: &[Cell]) {
    let is_deep = |(row, column): (usize, usize)| {
        let around = |middle: usize| [middle - FRINGE, middle + FRINGE];
        around(row)
            .iter()
            .all(|row| around(column).iter().all(|column| piece.contains(&window.cell_at((*row, *column)))))
    };
    let split = |cell: &Cell| -> (Vec<_>, Vec<_>) {
        let (x, y) = window.corner(*cell);
        (y..y + CELL)
            .flat_map(|row| (x..x + CELL).map(move |column| (row as usize, column as usize)))
            .partition(|index| is_deep(*index))
    };
    for (deep, fringe) in piece.iter().map(split) {
        if fringe.iter().map(|index| vacant[*index]).sum::<f32>() < PALE_FRINGE * fringe.len() as f32 {
            deep.into_iter().for_each(|index| vacant[index] = 0.0);
        }
    }
}
