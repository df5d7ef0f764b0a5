//! Where the pale area shows, when it was never seen empty: it is the palest thing on a board, plain, and
//! bounded by straight lines.

use tableref_referee::ubongo::{Cell, Shape};

use super::guess::Guess;
use super::palest::{Palest, Paperness};
use crate::boxes::holds;
use crate::numbers::ramp;
use crate::ubongo::PicturedTile;
use crate::ubongo::cells::{is_near, middle, neighbours, size_of};
use crate::ubongo::cover::flat::{Colour, Flat, Map, Means, Window, median_colour, soft_log};
use crate::ubongo::cover::hand::reached_from_outside;
use crate::ubongo::cover::remembered::likeness;
use crate::ubongo::cover::scene::{CELL, Scene, window_around};
use crate::ubongo::cover::sight::{PATCH, bare_patch};
use crate::{Image, Result};

/// Cells around the tiles in which a gap is looked for. A tile that has slid is not among them.
const REACH: f64 = 1.0;
/// Differences in hue on the soft log scale at which a pixel is surely, and surely not, of the palest colour.
const HUE: [f32; 2] = [0.07, 0.14];
/// How much further from it a tile's small picture may be, whose outline darkens it.
const PICTURE_SLACK: f32 = 0.1;
/// Shades at which a pixel is surely, and surely not, paper. Little is allowed: a tile's own drawing may be the palest thing.
const SHADE: [f32; 2] = [-0.12, -0.22];
/// Pixels inside a piece's outline that count as its fringe, and the share of one side's that a gap makes pale.
const FRINGE: usize = CELL as usize / 5;
const PALE_FRINGE: f32 = 0.3;
/// With no outline to measure from, a strip this wide, in pixels, may be a slid tile's or two loose ones'. Blur and
/// the tiles' thickness hide half of it. In the middle of a piece it must be wider than most drawings.
const WIDE_STRIP: (i32, i32) = (CELL * 4 / 16, CELL * 10 / 16);
const INNER_STRIP: (i32, i32) = (CELL * 5 / 16, CELL * 10 / 16);
/// Steepness in the middle of a gap, on the soft log scale: above noise, and below an animal's eyes.
const PLAIN: f32 = 0.1;
/// The clarity of a line that bounds a gap, above that of a pale belly's rim, and the pixels within which it lies.
const BOUNDING_LINE: f32 = 0.6;
const LINE_REACH: i32 = 2;

pub struct Paper {
    pub scene: Scene,
    /// The palest colour near the tiles.
    colour: Colour,
    /// Whether there is a patch in or beside the area that might be paper.
    pub shows: bool,
    /// The cells that hold a patch which is paper beyond doubt.
    pub gaps: Vec<Cell>,
}

impl Paper {
    /// `pictured` are the board's tiles, as far as they are known, in the cells of this guess.
    pub fn of(image: &Image, guess: &Guess, pictured: &[PicturedTile]) -> Result<Self> {
        let Guess { pixel_from_cell, area, pieces, board, .. } = guess;
        let flat = Flat::of(image, pixel_from_cell, window_around(area))?;
        let window = flat.window;
        let outside = Means::of(&reached_from_outside(&flat.map(soft_log).smoothed()));
        let pictures: Vec<_> =
            pictured.iter().map(|tile| [tile.corner, tile.corner + size_of(&tile.shape) * tile.cell]).collect();
        let may_be_area = |index| {
            let is_within = |bounds| holds(bounds, window.point(index), 0.0);
            outside.around(index, CELL / 4) == 0.0 && is_within(board) && !pictures.iter().any(is_within)
        };
        let pixels = ndarray::indices(window.dim()).into_iter();
        let near: Vec<_> =
            pixels.filter(|index| is_near(area, window.point(*index), REACH) && may_be_area(*index)).collect();
        let Palest { colour, paperness } = Palest::among(&flat.smoothed(), &near);

        let colours = flat.map(|seen| soft_log(seen / colour.max()));
        let (smooth, paper) = (colours.smoothed(), soft_log(colour / colour.max()));
        let vacant = Map::from_shape_fn(window.dim(), |index| {
            let difference = smooth.colours[index] - paper;
            let shade = ramp(difference.mean(), SHADE[1], SHADE[0]);
            let may_be_paper = paperness >= Paperness::Possible && may_be_area(index);
            if may_be_paper { likeness(&difference, 0.0, HUE).min(shade) } else { 0.0 }
        });
        let cells = (-1..=area.height()).flat_map(|y| (-1..=area.width()).map(move |x| (x, y)));
        let cells: Vec<Cell> = cells.filter(|cell| is_near(area, middle(*cell), REACH)).collect();
        let mut scene = Scene::new(colours, smooth, vacant, &Map::zeros(window.dim()));
        // A lattice can stretch until a strip lies in the middle of a piece, where it would pass for a drawing.
        let sides = if paperness == Paperness::Brightest { INNER_STRIP } else { PATCH };
        let mut strips = cells.iter().filter_map(|cell| bare_patch(&scene, *cell, sides, |_| true));
        let has_strip = paperness >= Paperness::Sure && strips.any(|at| is_gap_shaped(&scene, area, at));
        pieces.iter().for_each(|piece| clear_drawing(&mut scene.vacant, window, piece));
        scene.vacancy = Means::of(&scene.vacant);
        let shows = has_strip || cells.iter().any(|cell| bare_patch(&scene, *cell, WIDE_STRIP, |_| true).is_some());
        let mut paper = Self { scene, colour, shows, gaps: Vec::new() };
        let pale: Vec<&PicturedTile> = pictured.iter().filter(|tile| paper.is_within(tile, PICTURE_SLACK)).collect();
        let pale_tiles: Vec<_> = pieces.iter().filter(|piece| is_shaped_as(piece, &pale)).collect();
        // A pale tile that is not among the pieces may be what lies beside them.
        if paperness >= if pale_tiles.len() < pale.len() { Paperness::Brightest } else { Paperness::Sure } {
            let steepness = Means::of(&paper.scene.smooth.steepness());
            let is_gap = |cell: &Cell| {
                let is_plain = |(x, y): &(i32, i32)| steepness.around((*y as usize, *x as usize), 1) < PLAIN;
                let patch = bare_patch(&paper.scene, *cell, PATCH, |_| true).filter(is_plain);
                let is_read_empty = pieces.is_empty() && area.contains(*cell);
                patch.is_some_and(|at| is_read_empty || is_gap_shaped(&paper.scene, area, at))
                    && !pale_tiles.iter().any(|tile| tile.contains(cell))
            };
            paper.gaps = cells.into_iter().filter(is_gap).collect();
        }
        Ok(paper)
    }

    /// Whether a pictured tile is of the palest colour.
    pub fn is_like(&self, tile: &PicturedTile) -> bool {
        self.is_within(tile, 0.0)
    }

    /// Whether some cells are of much the same colour as a pictured tile.
    pub fn has_colour_of(&self, cells: &[Cell], tile: &PicturedTile) -> bool {
        let seen: Vec<Colour> =
            cells.iter().filter_map(|cell| self.scene.smooth.sample(middle(*cell).cast())).collect();
        likeness(&(soft_log(colour_of(tile) / self.colour.max()) - median_colour(&seen)), 2.0 * PICTURE_SLACK, HUE)
            > 0.5
    }

    fn is_within(&self, tile: &PicturedTile, slack: f32) -> bool {
        likeness(&(soft_log(colour_of(tile)) - soft_log(self.colour)), slack, HUE) > 0.5
    }
}

fn colour_of(PicturedTile { colour: [red, green, blue], .. }: &PicturedTile) -> Colour {
    Colour::from([*blue, *green, *red].map(f32::from)) / 255.0
}

pub fn is_shaped_as(piece: &[Cell], tiles: &[&PicturedTile]) -> bool {
    Shape::new(piece.iter().copied()).is_ok_and(|shape| tiles.iter().any(|tile| tile.shape.is_same_tile(&shape)))
}

/// Whether the patch around a pixel ends each way, meets the tiles, and has at least two straight sides.
fn is_gap_shaped(scene: &Scene, area: &Shape, (x, y): (i32, i32)) -> bool {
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

/// A tile's drawing may be pale, but keeps clear of the tile's edge. A gap does not.
fn clear_drawing(vacant: &mut Map, window: Window, piece: &[Cell]) {
    let beyond = |(row, column): (usize, usize), (x, y): Cell| {
        let moved = |at: usize, step: i32| at.wrapping_add_signed(step as isize * FRINGE as isize);
        window.cell_at((moved(row, y), moved(column, x)))
    };
    for cell in piece {
        let (x, y) = window.corner(*cell);
        let pixels = || (y..y + CELL).flat_map(|row| (x..x + CELL).map(move |column| (row as usize, column as usize)));
        let is_pale_towards = |way: &Cell| {
            let fringe = pixels().filter(|index| !piece.contains(&beyond(*index, *way)));
            fringe.map(|index| vacant[index]).sum::<f32>() >= PALE_FRINGE * FRINGE as f32 * CELL as f32
        };
        if !neighbours((0, 0)).iter().any(is_pale_towards) {
            let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
            let deep = pixels().filter(|index| corners.iter().all(|way| piece.contains(&beyond(*index, *way))));
            deep.for_each(|index| vacant[index] = 0.0);
        }
    }
}
