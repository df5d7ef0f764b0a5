//! Exact cover of an area by tiles. The search always fills the first open cell, on bit sets.

use std::ops::ControlFlow;

use super::{Cell, Shape};

/// Tries of one tile in one place before a search gives up: some tens of milliseconds. A printed
/// board needs a few thousand.
const MAX_TRIES: usize = 5_000_000;
/// More covers than any printed board has, and few enough to keep in memory.
const MAX_COVERS: usize = 10_000;

/// One tile, lying on the lattice of an area.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlacedTile {
    /// Index into the list of tiles.
    pub tile: usize,
    /// The area's cells under it, in reading order.
    pub cells: Vec<Cell>,
}

impl PlacedTile {
    /// Tile number `tile`, lying on `cells`.
    pub fn new(tile: usize, cells: Vec<Cell>) -> Self {
        Self { tile, cells }
    }
}

/// Every tile of a list, in the list's order, laid so that each cell of the area is under exactly one.
pub type Cover = Vec<PlacedTile>;

/// The search was stopped, so nothing is known about the covers that it had not reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this puzzle has too many ways to lay its tiles to search them all")]
pub struct SearchTooLong;

/// A cover of `area` that uses every one of `tiles`, turned and flipped at will, if there is one.
pub fn solve(area: &Shape, tiles: &[Shape]) -> Result<Option<Cover>, SearchTooLong> {
    Ok(search(area, tiles, 1)?.pop())
}

/// Every cover. Two covers that only swap tiles of one shape count as one.
pub fn all_covers(area: &Shape, tiles: &[Shape]) -> Result<Vec<Cover>, SearchTooLong> {
    let covers = search(area, tiles, MAX_COVERS + 1)?;
    if covers.len() > MAX_COVERS { Err(SearchTooLong) } else { Ok(covers) }
}

/// Every way to lay `tile` wholly inside `area`, as a set with one bit for each of the area's cells.
fn places(area: &Shape, tile: &Shape) -> Vec<u128> {
    let mut places = Vec::new();
    for lying in tile.orientations() {
        let (first_x, first_y) = lying.cells()[0];
        places.extend(area.cells().iter().filter_map(|&(x, y)| {
            let bit = |cell: &Cell| area.index_of((cell.0 - first_x + x, cell.1 - first_y + y));
            lying.cells().iter().try_fold(0, |set, cell| Some(set | 1_u128 << bit(cell)?))
        }));
    }
    places
}

fn search(area: &Shape, tiles: &[Shape], wanted: usize) -> Result<Vec<Cover>, SearchTooLong> {
    if tiles.iter().map(Shape::size).sum::<usize>() != area.size() {
        return Ok(Vec::new());
    }
    let forms: Vec<Shape> = tiles.iter().map(Shape::canonical_tile).collect();
    let mut starting_at = vec![Vec::new(); area.size()];
    for (tile, shape) in tiles.iter().enumerate() {
        places(area, shape).into_iter().for_each(|set| starting_at[set.trailing_zeros() as usize].push((tile, set)));
    }
    let mut search = Search {
        area,
        starting_at: &starting_at,
        earlier_twin: (0..tiles.len())
            .map(|tile| forms[..tile].iter().rposition(|form| *form == forms[tile]))
            .collect(),
        laid: vec![0; tiles.len()],
        tries: 0,
        wanted,
        covers: Vec::new(),
    };
    match search.fill(0) {
        ControlFlow::Break(Err(too_long)) => Err(too_long),
        _ => Ok(search.covers),
    }
}

struct Search<'a> {
    area: &'a Shape,
    /// For each cell, the tiles and places whose first cell it is.
    starting_at: &'a [Vec<(usize, u128)>],
    /// Tiles of one shape are laid in the list's order, so that swapping them makes no new cover.
    earlier_twin: Vec<Option<usize>>,
    /// Each tile's cells, or none while it is in hand.
    laid: Vec<u128>,
    tries: usize,
    wanted: usize,
    covers: Vec<Cover>,
}

impl Search<'_> {
    fn fill(&mut self, covered: u128) -> ControlFlow<Result<(), SearchTooLong>> {
        let Some(options) = self.starting_at.get(covered.trailing_ones() as usize) else {
            self.covers.push(self.cover());
            return if self.covers.len() == self.wanted {
                ControlFlow::Break(Ok(()))
            } else {
                ControlFlow::Continue(())
            };
        };
        self.tries += options.len();
        if self.tries > MAX_TRIES {
            return ControlFlow::Break(Err(SearchTooLong));
        }
        for &(tile, set) in options {
            let is_next = self.laid[tile] == 0 && self.earlier_twin[tile].is_none_or(|twin| self.laid[twin] != 0);
            if is_next && set & covered == 0 {
                self.laid[tile] = set;
                self.fill(covered | set)?;
                self.laid[tile] = 0;
            }
        }
        ControlFlow::Continue(())
    }

    fn cover(&self) -> Cover {
        let cells = |set: u128| self.area.cells().iter().zip(0..).filter(move |(_, bit)| set >> bit & 1 == 1);
        let place = |(tile, &set)| PlacedTile::new(tile, cells(set).map(|(&cell, _)| cell).collect());
        self.laid.iter().enumerate().map(place).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::shape::tests::seeded;
    use super::*;

    fn rectangle(width: i32, height: i32) -> Shape {
        Shape::new((0..width * height).map(|n| (n % width, n / width))).unwrap()
    }

    #[test]
    fn dominoes_cover_a_four_by_four_square_in_36_ways() {
        assert_eq!(all_covers(&rectangle(4, 4), &vec![rectangle(2, 1); 8]).unwrap().len(), 36);
    }

    #[test]
    fn spare_or_missing_cells_give_no_cover() {
        assert_eq!(solve(&rectangle(2, 2), &[rectangle(2, 1)]), Ok(None));
        assert_eq!(solve(&rectangle(2, 2), &vec![rectangle(2, 1); 3]), Ok(None));
        assert_eq!(solve(&rectangle(2, 2), &[rectangle(4, 1)]), Ok(None));
    }

    #[test]
    fn a_hopeless_search_is_stopped() {
        let cut_corners = Shape::new((1..99).map(|n| (n % 10, n / 10))).unwrap();
        assert_eq!(solve(&cut_corners, &vec![rectangle(2, 1); 49]), Err(SearchTooLong));
        assert_eq!(all_covers(&rectangle(10, 10), &vec![rectangle(2, 1); 50]), Err(SearchTooLong));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn an_area_cut_into_tiles_is_put_together_again(owners in prop::collection::vec(0..5, 16)) {
            let piece = |owner| Shape::new((0..16).filter(|&n| owners[n as usize] == owner).map(|n| (n % 4, n / 4)));
            let pieces: Vec<Shape> = (0..5).filter_map(|owner| piece(owner).ok()).collect();
            let tiles: Vec<Shape> = pieces.iter().map(|piece| piece.turned().flipped()).collect();
            let area = rectangle(4, 4);
            let covers = all_covers(&area, &tiles).unwrap();
            prop_assert_eq!(solve(&area, &tiles).unwrap().unwrap(), covers[0].clone());
            for cover in covers.iter().take(20) {
                let mut cells: Vec<Cell> = cover.iter().flat_map(|placed| placed.cells.clone()).collect();
                cells.sort_by_key(|&(x, y)| (y, x));
                prop_assert_eq!(cells, area.cells());
                for placed in cover {
                    prop_assert!(Shape::new(placed.cells.clone()).unwrap().is_same_tile(&tiles[placed.tile]));
                }
            }
        }
    }
}
