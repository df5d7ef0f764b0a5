//! How far one tile lies from its cells.

use tableref_referee::ubongo::{Cell, SeenTile, Shape};

use super::scene::{CELL, Scene};
use crate::numbers::ramp;
use crate::ubongo::cells::{neighbours, sides_of};

/// Pixels each way by which loose tiles stray, and within which a tile that has slid is looked for.
const LOOSE: i32 = CELL * 6 / 16;
const REACH: i32 = CELL;
/// The clarity at which a line counts half as a tile's edge.
const HALF_EDGE: f32 = 0.15;
/// Board showing within the tile counts this much more than a missing edge, since the printed outline and the
/// neighbours have edges too.
const VACANCY_WEIGHT: f32 = 3.0;
/// Vacant shares of a tile's middle from which, and beyond which, it is too like the area to go by vacancy.
const PALE_TILE: [f32; 2] = [0.1, 0.45];
/// The cost of an offset of a whole cell, which settles ties for the lattice.
const OFFSET_WEIGHT: f32 = 0.1;
/// A pale tile passes for the strip that it would leave, so its outline must fit this much better to have slid.
const PALE_SLIDE: f32 = 0.2;
/// A tile that has slid leaves a strip at least this vacant behind it.
const STRIP_VACANCY: f32 = 0.75;
/// Pixels at the sides of that strip that blur and the tiles' thickness take up.
const STRIP_FRINGE: i32 = 3;
/// The share of a tile beyond the outline that may pass for the print under it.
const LIKE_THE_PRINT: f32 = 0.25;

type Shift = (i32, i32);

pub struct Fit {
    pub tile: SeenTile,
    /// The share of the tile where the board shows, as far as that counts.
    pub vacancy: f32,
    /// How much of the tile's outline is seen, from 0 to 1.
    pub outline: f32,
}

/// Whether a tile has left its cells for the print beside the area. A bar that does so sideways bares the middle of
/// each, and would pass for a white tile.
pub fn lies_outside(scene: &Scene, area: &Shape, cells: &[Cell]) -> bool {
    let sides = sides_of(cells);
    let is_free =
        |(x, y): &Shift| sides.iter().all(|(cell, next)| *next != (cell.0 + x, cell.1 + y) || !area.contains(*next));
    let ways = neighbours((0, 0)).into_iter().filter(is_free);
    ways.flat_map(|(x, y)| (LOOSE + 1..=REACH).map(move |step| (step * x, step * y)))
        .any(|shift| vacancy_under(scene, cells, shift) < LIKE_THE_PRINT && leaves_strip(scene, &sides, shift))
}

/// Unless it `is_coloured` for certain, a tile whose cells look vacant may be a white one.
pub fn fit(scene: &Scene, cells: &[Cell], is_coloured: bool) -> Fit {
    let sides = sides_of(cells);
    let middles = cells.iter().map(|cell| scene.cell_mean(&scene.vacancy, *cell, CELL / 4));
    let trust = if is_coloured { 1.0 } else { ramp(middles.fold(1.0, f32::min), PALE_TILE[1], PALE_TILE[0]) };
    let vacancy = |shift| trust * vacancy_under(scene, cells, shift);
    let outline = |shift| {
        mean(
            sides
                .iter()
                .map(|(cell, next)| scene.line_between(*cell, *next, shift))
                .map(|line| line / (line + HALF_EDGE)),
        )
    };
    let cost = |shift: Shift| {
        let distance = (shift.0.abs() + shift.1.abs()) as f32 / CELL as f32;
        let doubt = if shift.0.abs().max(shift.1.abs()) > LOOSE { PALE_SLIDE * (1.0 - trust) } else { 0.0 };
        VACANCY_WEIGHT * vacancy(shift) - outline(shift) + OFFSET_WEIGHT * distance + doubt
    };
    let steps = |(x, y): Shift| -> Vec<i32> {
        (-REACH..=REACH)
            .filter(|step| step.abs() <= LOOSE || leaves_strip(scene, &sides, (step * x, step * y)))
            .collect()
    };
    let (across, down) = (steps((1, 0)), steps((0, 1)));
    let shifts = down.iter().flat_map(|dy| across.iter().map(move |dx| (*dx, *dy)));
    let best =
        shifts.map(|shift| (cost(shift), shift)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or((0, 0), |best| best.1);
    let offset = [best.0, best.1].map(|pixels| f64::from(pixels) / f64::from(CELL));
    Fit { tile: SeenTile::new(cells.to_vec(), offset), vacancy: vacancy(best), outline: outline(best) }
}

fn vacancy_under(scene: &Scene, cells: &[Cell], (dx, dy): Shift) -> f32 {
    let corners = cells.iter().map(|cell| scene.window.corner(*cell)).map(|(x, y)| (x + dx, y + dy));
    mean(corners.map(|(x, y)| scene.vacancy.over(x..x + CELL, y..y + CELL)))
}

/// Whether the board shows where a tile would have uncovered it by sliding along one axis.
fn leaves_strip(scene: &Scene, sides: &[(Cell, Cell)], (dx, dy): Shift) -> bool {
    let span = |corner: i32, shift: i32| match shift {
        0 => corner + STRIP_FRINGE..corner + CELL - STRIP_FRINGE,
        1.. => corner + STRIP_FRINGE..corner + shift - STRIP_FRINGE,
        _ => corner + CELL + shift + STRIP_FRINGE..corner + CELL - STRIP_FRINGE,
    };
    let trailing = sides.iter().filter(|(cell, next)| (cell.0 - next.0, cell.1 - next.1) == (dx.signum(), dy.signum()));
    let corners = trailing.map(|(cell, _)| scene.window.corner(*cell));
    mean(corners.map(|(x, y)| scene.vacancy.over(span(x, dx), span(y, dy)))) > STRIP_VACANCY
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0_f32), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}
