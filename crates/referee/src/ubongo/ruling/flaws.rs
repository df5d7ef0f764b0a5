//! What is wrong with one reading of the tiles.

use super::SeenTile;
use crate::ubongo::{Cell, Shape};

/// In cells. The rules fail half a cell, less what the camera may measure short.
pub const FLAWED_OFFSET: f64 = 0.45;

/// The ways in which a cover can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CoverFlawKind {
    /// A tile that is not pictured.
    WrongTile,
    /// A tile lies on another.
    Overlap,
    /// A tile lies over the outline.
    Overhang,
    /// Part of the area is not covered.
    Gap,
}

impl CoverFlawKind {
    /// The word used in reports and JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::WrongTile => "wrong-tile",
            Self::Overlap => "overlap",
            Self::Overhang => "overhang",
            Self::Gap => "gap",
        }
    }
}

/// One thing that is wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CoverFlaw {
    /// What is wrong.
    pub kind: CoverFlawKind,
    /// Where, on the area's lattice.
    pub cells: Vec<Cell>,
    /// The tile at fault. A gap has none.
    pub tile: Option<Shape>,
}

impl CoverFlaw {
    fn of(kind: CoverFlawKind, cells: Vec<Cell>, tile: &SeenTile) -> Option<Self> {
        (!cells.is_empty()).then(|| Self { kind, cells, tile: shape(tile) })
    }
}

fn shape(tile: &SeenTile) -> Option<Shape> {
    Shape::new(tile.cells.iter().copied()).ok()
}

/// The flaws under the row that the tiles come closest to, causes before the gaps that they leave.
pub(super) fn find(area: &Shape, rows: &[Vec<Shape>], tiles: &[SeenTile]) -> Vec<CoverFlaw> {
    let lying: Vec<Vec<Cell>> = tiles.iter().map(cells_under).collect();
    let is_covered = |cell: &Cell| lying.iter().flatten().any(|under| under == cell);
    let open: Vec<Cell> = area.cells().iter().copied().filter(|cell| !is_covered(cell)).collect();
    // Of two tiles that look like one pictured tile, either may be the true one.
    let reversed: Vec<SeenTile> = tiles.iter().rev().cloned().collect();
    let by_row = rows.iter().flat_map(|row| [tiles, &reversed].map(|tiles| against_row(row, tiles, !open.is_empty())));
    let wrong_tiles = |flaws: &[CoverFlaw]| flaws.iter().filter(|flaw| flaw.kind == CoverFlawKind::WrongTile).count();
    let mut flaws = by_row.min_by_key(|flaws| (wrong_tiles(flaws), flaws.len())).unwrap_or_default();
    for (index, (tile, cells)) in tiles.iter().zip(&lying).enumerate() {
        let outside = cells.iter().copied().filter(|cell| !area.contains(*cell));
        let shared = cells.iter().copied().filter(|cell| lying[..index].iter().flatten().any(|other| other == cell));
        flaws.extend(CoverFlaw::of(CoverFlawKind::Overhang, outside.collect(), tile));
        flaws.extend(CoverFlaw::of(CoverFlawKind::Overlap, shared.collect(), tile));
    }
    flaws.extend(gaps(open));
    flaws.sort_by_key(|flaw| flaw.kind);
    flaws
}

/// A tile that is too far off its cells counts as lying on the next ones.
fn cells_under(tile: &SeenTile) -> Vec<Cell> {
    let [dx, dy] = tile.offset.map(|offset| if offset.abs() >= FLAWED_OFFSET { offset.signum() as i32 } else { 0 });
    tile.cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

/// Tiles that the row does not picture. Where the area has a gap, such a tile may be the visible part of a
/// pictured one that lies under others.
fn against_row(row: &[Shape], tiles: &[SeenTile], has_gap: bool) -> Vec<CoverFlaw> {
    let mut unused: Vec<&Shape> = row.iter().collect();
    let mut strangers = Vec::new();
    for tile in tiles {
        match shape(tile).and_then(|seen| unused.iter().position(|pictured| pictured.is_same_tile(&seen))) {
            Some(index) => drop(unused.swap_remove(index)),
            None => strangers.push(tile),
        }
    }
    let mut flaws: Vec<CoverFlaw> = Vec::new();
    for stranger in strangers {
        let buried =
            unused.iter().filter(|_| has_gap).find_map(|whole| Some((*whole, buried_cells(stranger, whole, tiles)?)));
        match buried {
            Some((whole, _)) if flaws.iter().any(|flaw| flaw.tile.as_ref() == Some(whole)) => {}
            Some((whole, cells)) => {
                flaws.push(CoverFlaw { kind: CoverFlawKind::Overlap, cells, tile: Some(whole.clone()) })
            }
            None => flaws.extend(CoverFlaw::of(CoverFlawKind::WrongTile, stranger.cells.clone(), stranger)),
        }
    }
    flaws
}

/// If `part` can be all that shows of `whole`, the cells where the rest lies under other tiles.
fn buried_cells(part: &SeenTile, whole: &Shape, tiles: &[SeenTile]) -> Option<Vec<Cell>> {
    let &(first_x, first_y) = part.cells.first()?;
    let is_under_a_tile = |cell: &Cell| tiles.iter().any(|tile| tile.cells.contains(cell));
    whole.orientations().iter().find_map(|lying| {
        lying.cells().iter().find_map(|(anchor_x, anchor_y)| {
            let placed = lying.cells().iter().map(|(x, y)| (x - anchor_x + first_x, y - anchor_y + first_y));
            let rest: Vec<Cell> = placed.filter(|cell| !part.cells.contains(cell)).collect();
            let holds_part = rest.len() + part.cells.len() == whole.size();
            (holds_part && !rest.is_empty() && rest.iter().all(is_under_a_tile)).then_some(rest)
        })
    })
}

/// One flaw for each group of open cells that touch.
pub(super) fn gaps(mut open: Vec<Cell>) -> Vec<CoverFlaw> {
    let mut flaws = Vec::new();
    while !open.is_empty() {
        let mut cells = vec![open.remove(0)];
        let touch = |a: &Cell, b: &Cell| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1;
        while let Some(next) = open.iter().position(|cell| cells.iter().any(|member| touch(cell, member))) {
            cells.push(open.remove(next));
        }
        flaws.push(CoverFlaw { kind: CoverFlawKind::Gap, cells, tile: None });
    }
    flaws
}
