//! From pixels to the lattice: the odds that each cell is covered, and that each side of a cell is a seam.
//! All odds are natural logarithms.

use tableref_referee::ubongo::{Cell, Shape};

use super::flat::Colour;
use super::scene::{CELL, Scene};
use crate::numbers::{quantile, ramp};
use crate::ubongo::cells::neighbours;

/// The most that one cue may say.
const SURE: f32 = 6.0;
/// The odds against a tile on a cell that looks bare. It may be a white one.
const BARE: f32 = 2.5;
/// New steepness just inside the outline that noise can give, and that only a tile's border can.
const BORDERED: [f32; 2] = [0.08, 0.2];
/// Pixels by which a tile's edge may be off its lattice line.
const LOOSE: i32 = 5;
/// Vacant shares of a cell's middle: surely a tile, even odds, surely none. A tile may be partly white, or of the
/// print's colour.
const VACANCY: [f32; 3] = [0.5, 0.78, 0.95];
/// A line's clarity that noise alone can reach.
const LINE_NOISE: f32 = 0.06;
/// A line this many times as clear as the tiles' own drawing is as likely a seam as not.
const EVEN_LINE: f32 = 0.7;
/// A drawing rougher than this has bold stripes, any of which may lie along the lattice.
const STRIPES: f32 = 0.35;
const STRIPE_WEIGHT: f32 = 2.0;
/// Roughness in the middle of a cell of the area that a neighbour's edge can give, and that only a drawing can.
const DRAWN_ON: [f32; 2] = [0.25, 0.55];
/// Odds for each factor of e in a line's clarity, and their limits: a drawing can have a straight line too.
const LINE_WEIGHT: f32 = 3.0;
const LINE_ODDS: [f32; 2] = [-4.0, 4.0];
/// Colour distances at which two cells are alike, and unlike. Being alike says little: tiles may be of one colour.
const COLOUR_DISTANCE: [f32; 2] = [0.05, 0.3];
const COLOUR_ODDS: [f32; 2] = [-1.0, 8.0];
/// How much a difference in brightness counts beside one in hue. Shadows and highlights change it.
const BRIGHTNESS_WEIGHT: f32 = 0.5;

/// The odds that something lies on a cell. The area is plain, but the print around it is not.
pub fn covered(scene: &Scene, area: &Shape, cell: Cell) -> f32 {
    let (vacancy, [tile, even, none]) = (scene.cell_mean(&scene.vacancy, cell, CELL / 4), VACANCY);
    let (covered, bare) = (ramp(vacancy, even, tile), ramp(vacancy, even, none));
    if !area.contains(cell) {
        return SURE * (covered - bare);
    }
    let roughness = scene.roughness.iter().map(|means| scene.cell_mean(means, cell, CELL / 4)).fold(0.0, f32::max);
    let along_outline = neighbours(cell).into_iter().filter(|next| !area.contains(*next));
    let margin = along_outline.map(|next| new_in_margin(scene, cell, next)).fold(0.0, f32::max);
    let drawn_on = ramp(roughness, DRAWN_ON[0], DRAWN_ON[1]).max(ramp(margin, BORDERED[0], BORDERED[1]));
    SURE * (covered + drawn_on).min(1.0) - BARE * bare * (1.0 - drawn_on)
}

/// New edges in a cell, just inside one side. No neighbour reaches there across the outline, but a white tile's
/// own border does.
fn new_in_margin(scene: &Scene, cell: Cell, next: Cell) -> f32 {
    let span = |corner: i32, step: i32| match step {
        0 => corner + CELL * 5 / 16..corner + CELL * 11 / 16,
        1.. => corner + CELL * 11 / 16..corner + CELL * 14 / 16,
        _ => corner + CELL * 2 / 16..corner + CELL * 5 / 16,
    };
    let (x, y) = scene.window.corner(cell);
    scene.new_edges.over(span(x, next.0 - cell.0), span(y, next.1 - cell.1))
}

/// The clearest line near the side between two neighbours, less the slope that a gradual change of colour gives.
fn clearest_line(scene: &Scene, one: Cell, other: Cell) -> f32 {
    let (dx, dy) = (other.0 - one.0, other.1 - one.1);
    let lines = || (-LOOSE..=LOOSE).map(|step| scene.line_between(one, other, (step * dx, step * dy)));
    lines().fold(0.0, f32::max) - quantile(lines(), 0.1)
}

/// How a line stands out from the `drawing` beside it. At 1 it is as likely a seam as not.
pub fn clarity(line: f32, drawing: f32) -> f32 {
    line / (EVEN_LINE * drawing + LINE_NOISE + STRIPE_WEIGHT * (drawing - STRIPES).max(0.0))
}

/// The odds that two neighbouring cells are not under the same tile.
pub fn seam(scene: &Scene, one: Cell, other: Cell) -> f32 {
    let roughness = &scene.roughness[usize::from(one.0 == other.0)];
    let drawing = (scene.cell_mean(roughness, one, CELL / 4) + scene.cell_mean(roughness, other, CELL / 4)) / 2.0;
    let line = clearest_line(scene, one, other);
    let by_line = (LINE_WEIGHT * clarity(line, drawing).ln()).clamp(LINE_ODDS[0], LINE_ODDS[1]);
    let distance = colour_distance(&palette(scene, one), &palette(scene, other));
    // Tiles of two colours meet in a line. Colours that change without one are a drawing.
    let unlike = ramp(distance.min(line - drawing / 2.0), COLOUR_DISTANCE[0], COLOUR_DISTANCE[1]);
    by_line + COLOUR_ODDS[0] + (COLOUR_ODDS[1] - COLOUR_ODDS[0]) * unlike
}

const PALETTE_SIDE: usize = 5;
type Palette = [Colour; PALETTE_SIDE * PALETTE_SIDE];

/// Colours from all over the middle of a cell.
fn palette(scene: &Scene, cell: Cell) -> Palette {
    let (x, y) = scene.window.corner(cell);
    let along =
        |corner: i32, step: usize| (corner + CELL / 4) as usize + step * (CELL as usize / 2) / (PALETTE_SIDE - 1);
    std::array::from_fn(|index| {
        let colour = scene.smooth.colours[(along(y, index / PALETTE_SIDE), along(x, index % PALETTE_SIDE))];
        colour.add_scalar((BRIGHTNESS_WEIGHT - 1.0) * colour.mean())
    })
}

/// How far a cell's colours are from the nearest of the other's. This ignores how much of each there is, and
/// the quarter that fit worst, such as the eyes of an animal.
fn colour_distance(one: &Palette, other: &Palette) -> f32 {
    let one_way = |from: &Palette, to: &Palette| {
        let mut nearest =
            from.map(|colour| to.iter().map(|rival| (colour - rival).norm_squared()).fold(f32::MAX, f32::min));
        nearest.sort_unstable_by(f32::total_cmp);
        let kept = &nearest[..nearest.len() * 3 / 4];
        kept.iter().map(|squared| squared.sqrt()).sum::<f32>() / kept.len() as f32
    };
    (one_way(one, other) + one_way(other, one)) / 2.0
}
