//! Puts the evidence about one area together, for the referee.

use tableref_referee::ubongo::{
    Cell, CoverReading, CoverSight, FLAWED_OFFSET, PLAUSIBLE_MARGIN, SeenTile, Shape, all_covers,
};

use super::hand::{hidden_cells, joined_cells};
use super::odds::covered;
use super::offset::{Fit, fit, lies_outside};
use super::partition::{Lattice, Partition};
use super::scene::{CELL, Scene};
use crate::Stages;

/// The sides, in pixels, of the smallest bare patch that is a gap. Loose tiles leave narrower strips.
pub const PATCH: (i32, i32) = (CELL * 7 / 16, CELL * 9 / 16);
const PATCH_VACANCY: f32 = 0.93;
/// Right covers that are tried as the one from which a tile has slid.
const SLID_COVERS: usize = 3;
/// The most cells that one tile can uncover by sliding.
const SLID_CELLS: usize = 5;
/// A tile is really there if no more of the board shows within it, and this much of its outline is seen.
const TILE_VACANCY: f32 = 0.35;
const TILE_OUTLINE: f32 = 0.5;

/// What lies on `area`. `rows` are the lists of tiles that would be right, and `cut_off` the cells that are out of
/// the picture.
pub fn read(scene: &Scene, area: &Shape, rows: &[Vec<Shape>], cut_off: Vec<Cell>, stages: &Stages) -> CoverSight {
    scene.show(stages);
    let mut sight = CoverSight::default();
    sight.hidden = [hidden_cells(scene, area, stages), cut_off].concat();
    sight.bare = area
        .cells()
        .iter()
        .copied()
        .filter(|cell| bare_patch(scene, *cell, PATCH, |near| area.contains(near)).is_some())
        .collect();
    if sight.hidden.is_empty() {
        let lattice = Lattice::of(scene, area);
        let may_have_slid = (1..=SLID_CELLS).contains(&sight.bare.len());
        sight.readings = match may_have_slid.then(|| slid_cover(scene, &lattice, area, rows)).flatten() {
            Some(tiles) => vec![CoverReading::new(tiles, 0.0)],
            None => readings(scene, lattice.partitions(rows)),
        };
        let tiles = sight.readings.iter().take(1).flat_map(|best| &best.tiles);
        // A bar of the print's colour cannot be seen beyond the outline, but it has bared each of its cells.
        let has_left = |tile: &SeenTile| tile.cells.iter().all(|cell| sight.bare.contains(cell));
        let white_tiles: Vec<&SeenTile> =
            tiles.filter(|tile| is_white(scene, area, &tile.cells) && !has_left(tile)).collect();
        sight.bare.retain(|cell| !white_tiles.iter().any(|tile| tile.cells.contains(cell)));
        if sight.readings.is_empty() {
            sight.hidden = joined_cells(scene, area);
        }
    }
    if !sight.hidden.is_empty() {
        // A pale hand can pass for the area, so only whole cells well clear of it count.
        let is_clear = |(x, y): Cell| sight.hidden.iter().all(|near| (near.0 - x).abs().max((near.1 - y).abs()) > 1);
        sight.bare.retain(|cell| is_clear(*cell) && scene.cell_mean(&scene.vacancy, *cell, 2) > PATCH_VACANCY);
    }
    sight
}

/// Only the best partition's tiles are fitted. The rivals say how the cells might be grouped otherwise.
fn readings(scene: &Scene, partitions: Vec<Partition>) -> Vec<CoverReading> {
    let Some(best) = partitions.first() else { return Vec::new() };
    let fitted: Vec<SeenTile> = best.tiles.iter().map(|cells| fit(scene, cells, false).tile).collect();
    let seen = |cells: &Vec<Cell>| {
        fitted
            .iter()
            .find(|tile| tile.cells == *cells)
            .cloned()
            .unwrap_or_else(|| SeenTile::new(cells.clone(), [0.0; 2]))
    };
    partitions
        .iter()
        .map(|rival| CoverReading::new(rival.tiles.iter().map(seen).collect(), (rival.cost - best.cost).into()))
        .collect()
}

/// Whether a tile is surely there, although the middle of each of its cells is much like the area.
fn is_white(scene: &Scene, area: &Shape, cells: &[Cell]) -> bool {
    let is_pale = |cell: &Cell| scene.cell_mean(&scene.vacancy, *cell, CELL / 4) > TILE_VACANCY;
    cells.iter().all(is_pale)
        && cells.iter().map(|cell| covered(scene, area, *cell)).sum::<f32>() > 2.0 * PLAUSIBLE_MARGIN as f32
        && !lies_outside(scene, area, cells)
}

/// The middle pixel of the barest patch that has its middle in `cell` and its corners in allowed cells.
pub fn bare_patch(
    scene: &Scene,
    cell: Cell,
    sides: (i32, i32),
    is_allowed: impl Fn(Cell) -> bool,
) -> Option<(i32, i32)> {
    let (left, top) = scene.window.corner(cell);
    let middles = (top..top + CELL).flat_map(|y| (left..left + CELL).map(move |x| (x, y)));
    let is_inside = |x: i32, y: i32| is_allowed(scene.window.cell_at((y as usize, x as usize)));
    let patches = middles.filter(|(x, y)| {
        [sides, (sides.1, sides.0)].iter().any(|(width, height)| {
            let (xs, ys) = (x - width / 2..x - width / 2 + width, y - height / 2..y - height / 2 + height);
            scene.vacancy.over(xs.clone(), ys.clone()) > PATCH_VACANCY
                && [xs.start, xs.end - 1].iter().all(|x| is_inside(*x, ys.start) && is_inside(*x, ys.end - 1))
        })
    });
    let room = |(x, y): &(i32, i32)| scene.vacancy.around((*y as usize, *x as usize), CELL / 2);
    patches.max_by(|a, b| room(a).total_cmp(&room(b)))
}

/// A tile half a cell off fits no cells, so it is looked for as part of a cover that is otherwise right.
fn slid_cover(scene: &Scene, lattice: &Lattice, area: &Shape, rows: &[Vec<Shape>]) -> Option<Vec<SeenTile>> {
    let covers = rows.iter().flat_map(|row| all_covers(area, row).unwrap_or_default());
    let mut covers: Vec<_> =
        covers.map(|cover| (cover.iter().map(|tile| lattice.cost_of(&tile.cells)).sum::<f32>(), cover)).collect();
    covers.sort_by(|a, b| a.0.total_cmp(&b.0));
    covers.iter().take(SLID_COVERS).find_map(|(_, cover)| {
        let fits: Vec<Fit> =
            cover.iter().map(|tile| fit(scene, &tile.cells, lies_outside(scene, area, &tile.cells))).collect();
        let slid = fits.iter().filter(|fit| fit.tile.offset.iter().any(|offset| offset.abs() >= FLAWED_OFFSET));
        let is_sound =
            slid.count() == 1 && fits.iter().all(|fit| fit.vacancy < TILE_VACANCY && fit.outline > TILE_OUTLINE);
        is_sound.then(|| fits.into_iter().map(|fit| fit.tile).collect())
    })
}
