//! Every plausible way to group the cells into tiles.
//!
//! Each choice costs the odds that speak against it, so costs only add up and the search can cut early. Tiles of
//! any shape compete with the pictured ones, at a price.

use std::collections::{HashMap, HashSet};

use tableref_referee::ubongo::{Cell, PLAUSIBLE_MARGIN, Shape};

use super::odds;
use super::scene::Scene;
use crate::ubongo::cells::neighbours;

/// The price of a tile that is not pictured, and of a single cell, which can only be part of a buried tile.
const STRANGE_TILE: f32 = 1.75;
const SINGLE_CELL: f32 = 4.0;
/// Cells in a tile that is not pictured.
const LARGEST_TILE: usize = 6;
/// Cells that a tile may reach beyond the outline.
const OVERHANG: i32 = 2;
/// Beyond these costs, cells are no tile and tiles are no explanation.
const MOST_TILE_COST: f32 = 9.0;
const MOST_COST: f32 = 14.0;
/// Limits that only a picture with no evidence in it reaches.
const MOST_SHAPES: usize = 30_000;
const MOST_STEPS: usize = 100_000;

/// One bit for each of [`Lattice::cells`].
type Set = u128;

fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

struct Side {
    /// The cell beyond, unless no tile can lie there.
    beyond: Set,
    seam: f32,
    /// A side between two cells of the area is paid for from both.
    share: f32,
}

/// The odds for an area, and for the cells around it on which something lies.
pub struct Lattice {
    /// The area's cells come first.
    cells: Vec<Cell>,
    area: Set,
    covered: Vec<f32>,
    sides: Vec<[Side; 4]>,
}

#[derive(Clone, Copy)]
struct Tile {
    set: Set,
    /// The pictured tile that has its shape.
    kind: Option<usize>,
    cost: f32,
}

/// Tiles, and the odds against them.
pub struct Partition {
    pub tiles: Vec<Vec<Cell>>,
    pub cost: f32,
}

impl Lattice {
    pub fn of(scene: &Scene, area: &Shape) -> Self {
        let mut cells = area.cells().to_vec();
        let mut seams = HashMap::new();
        let mut seam = |a: Cell, b: Cell| {
            *seams.entry((a.min(b), a.max(b))).or_insert_with(|| odds::seam(scene, a.min(b), a.max(b)))
        };
        let is_vacant =
            |cell: Cell| !area.contains(cell) && odds::covered(scene, area, cell) < -PLAUSIBLE_MARGIN as f32;
        for _ in 0..OVERHANG {
            for (inner, outer) in cells.clone().into_iter().flat_map(|cell| neighbours(cell).map(|next| (cell, next))) {
                let is_new = cells.len() < Set::BITS as usize && !cells.contains(&outer);
                if is_new && !is_vacant(outer) && seam(inner, outer) < MOST_TILE_COST / 2.0 {
                    cells.push(outer);
                }
            }
        }
        let mut side = |cell: Cell, next: Cell| Side {
            beyond: cells.iter().position(|other| *other == next).map_or(0, |index| 1 << index),
            seam: if is_vacant(next) { 0.0 } else { seam(cell, next) },
            share: if area.contains(next) { 0.5 } else { 1.0 },
        };
        let sides = cells.iter().map(|cell| neighbours(*cell).map(|next| side(*cell, next))).collect();
        let covered = cells.iter().map(|cell| odds::covered(scene, area, *cell)).collect();
        Self { cells, area: (1 << area.size()) - 1, covered, sides }
    }

    /// The odds against one tile lying on exactly these cells.
    pub fn cost_of(&self, cells: &[Cell]) -> f32 {
        let set =
            self.cells.iter().enumerate().filter(|(_, cell)| cells.contains(cell)).map(|(index, _)| 1 << index).sum();
        self.inner_cost(set) + self.outline_cost(set)
    }

    /// Never falls as cells are added.
    fn inner_cost(&self, set: Set) -> f32 {
        let seams = |index: usize| {
            self.sides[index].iter().filter(|side| side.beyond & set != 0).map(|side| side.seam.max(0.0) / 2.0)
        };
        members(set).map(|index| (-self.covered[index]).max(0.0) + seams(index).sum::<f32>()).sum()
    }

    fn outline_cost(&self, set: Set) -> f32 {
        let outline = members(set).flat_map(|index| &self.sides[index]).filter(|side| side.beyond & set == 0);
        outline.map(|side| (-side.seam).max(0.0) * side.share).sum()
    }

    fn cells_of(&self, set: Set) -> Vec<Cell> {
        members(set).map(|index| self.cells[index]).collect()
    }

    /// For each cell of the area, the tiles whose first cell it is, cheapest first.
    fn tiles(&self, pictured: &[&Shape]) -> Option<Vec<Vec<Tile>>> {
        let kinds: HashMap<Shape, usize> = pictured
            .iter()
            .enumerate()
            .flat_map(|(kind, tile)| tile.orientations().into_iter().map(move |lying| (lying, kind)))
            .collect();
        let largest = pictured.iter().map(|tile| tile.size()).fold(LARGEST_TILE, usize::max);
        let mut tiles = vec![Vec::new(); self.area.count_ones() as usize];
        let mut growing: Vec<Set> = members(self.area).map(|index| 1 << index).collect();
        let mut met: HashSet<Set> = HashSet::new();
        while let Some(set) = growing.pop() {
            let (inner, size) = (self.inner_cost(set), set.count_ones() as usize);
            if inner > MOST_TILE_COST {
                continue;
            }
            let cost = inner + self.outline_cost(set);
            if cost <= MOST_TILE_COST {
                let kind = Shape::new(self.cells_of(set)).ok().and_then(|shape| kinds.get(&shape).copied());
                let price = if size == 1 { SINGLE_CELL } else { STRANGE_TILE };
                tiles[set.trailing_zeros() as usize].push(Tile {
                    set,
                    kind,
                    cost: if kind.is_some() { cost } else { cost + price },
                });
            }
            if size < largest {
                let larger = members(set).flat_map(|index| &self.sides[index]).map(|side| set | side.beyond);
                growing.extend(larger.filter(|larger| *larger != set && met.insert(*larger)));
            }
            if met.len() > MOST_SHAPES {
                return None;
            }
        }
        tiles.iter_mut().for_each(|tiles| tiles.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost)));
        Some(tiles)
    }

    /// The best partition and its plausible rivals, best first. There are none if the picture is too vague.
    pub fn partitions(&self, rows: &[Vec<Shape>]) -> Vec<Partition> {
        let pictured: Vec<&Shape> = rows.iter().flatten().collect();
        let Some(tiles) = self.tiles(&pictured) else { return Vec::new() };
        let copies_in = |row: &Vec<Shape>, tile: &Shape| row.iter().filter(|other| other.is_same_tile(tile)).count();
        let copies =
            pictured.iter().map(|tile| rows.iter().map(|row| copies_in(row, tile)).max().unwrap_or(0)).collect();
        let mut search = Search {
            lattice: self,
            tiles: &tiles,
            copies,
            laid: Vec::new(),
            found: Vec::new(),
            best: MOST_COST,
            steps: 0,
        };
        search.extend(0, 0.0);
        let Search { mut found, best, steps, .. } = search;
        found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let is_sound = steps <= MOST_STEPS && best < MOST_COST;
        found.retain(|partition| is_sound && partition.cost < best + PLAUSIBLE_MARGIN as f32);
        found
    }
}

struct Search<'a> {
    lattice: &'a Lattice,
    tiles: &'a [Vec<Tile>],
    /// For each kind of tile, how many a row pictures.
    copies: Vec<usize>,
    laid: Vec<Tile>,
    found: Vec<Partition>,
    best: f32,
    steps: usize,
}

impl Search<'_> {
    fn extend(&mut self, decided: Set, cost: f32) {
        self.steps += 1;
        if self.steps > MOST_STEPS || cost >= self.best + PLAUSIBLE_MARGIN as f32 {
            return;
        }
        let Some(next) = members(self.lattice.area & !decided).next() else {
            self.best = self.best.min(cost);
            self.found.push(Partition {
                tiles: self.laid.iter().map(|tile| self.lattice.cells_of(tile.set)).collect(),
                cost,
            });
            return;
        };
        for tile in self.tiles[next].iter().filter(|tile| tile.set & decided == 0) {
            let laid = self.laid.iter().filter(|other| other.kind == tile.kind).count();
            let is_one_too_many = tile.kind.is_some_and(|kind| laid >= self.copies[kind]);
            self.laid.push(*tile);
            self.extend(decided | tile.set, cost + tile.cost + if is_one_too_many { STRANGE_TILE } else { 0.0 });
            self.laid.pop();
        }
        self.extend(decided | 1 << next, cost + self.lattice.covered[next].max(0.0));
    }
}
