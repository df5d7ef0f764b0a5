//! Invents tiles, areas, and ways to cover them.

use std::ops::RangeInclusive;

use tableref_referee::ubongo::{Cell, Shape};

use crate::dice::Dice;

/// Cells along a tile and along an area, at most.
const MAX_TILE_SIDE: i32 = 4;
const MAX_AREA_SIDE: i32 = 6;
/// Random tries, after which a search gives up.
const MAX_TRIES: usize = 400;

/// The cells of each tile.
pub type Layout = Vec<Vec<Cell>>;

pub fn neighbours((x, y): Cell) -> [Cell; 4] {
    [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
}

pub fn shape_of(cells: &[Cell]) -> Shape {
    Shape::new(cells.iter().copied()).expect("a tile has a few cells")
}

/// The tiles of a layout, in one form however they lie.
pub fn tiles_of(layout: &Layout) -> Vec<Shape> {
    let mut tiles: Vec<Shape> = layout.iter().map(|cells| shape_of(cells).canonical_tile()).collect();
    tiles.sort_unstable();
    tiles
}

/// Up to `size` cells that hang together, from `first` on.
fn grow(dice: &mut Dice, first: Cell, size: usize, is_free: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let mut cells = vec![first];
    while cells.len() < size {
        let fits = |next: &Cell| {
            let is_close = |cell: &Cell| (cell.0 - next.0).abs().max((cell.1 - next.1).abs()) < MAX_TILE_SIDE;
            is_free(*next) && !cells.contains(next) && cells.iter().all(is_close)
        };
        let rim: Vec<Cell> = cells.iter().flat_map(|cell| neighbours(*cell)).filter(fits).collect();
        if rim.is_empty() {
            break;
        }
        cells.push(dice.pick(&rim));
    }
    cells
}

pub fn tile(dice: &mut Dice, sizes: RangeInclusive<usize>) -> Shape {
    let size = dice.among(sizes);
    shape_of(&grow(dice, (0, 0), size, |_| true))
}

/// Different tiles, laid together into an area with no hole whose corner is the origin.
pub fn layout(dice: &mut Dice, count: usize, sizes: RangeInclusive<usize>) -> Option<Layout> {
    (0..MAX_TRIES).find_map(|_| {
        let mut layout: Layout = vec![tile(dice, sizes.clone()).cells().to_vec()];
        while layout.len() < count {
            let (next, taken) = (tile(dice, sizes.clone()), layout.concat());
            let tries = dice.among(8..60);
            let placed = (0..tries).map(|_| beside(dice, &next, &taken));
            let contact =
                |cells: &Vec<Cell>| cells.iter().flat_map(|c| neighbours(*c)).filter(|c| taken.contains(c)).count();
            layout.push(placed.filter(|cells| cells.iter().all(|cell| !taken.contains(cell))).max_by_key(contact)?);
        }
        let cells = layout.concat();
        let (left, top) = (cells.iter().map(|cell| cell.0).min()?, cells.iter().map(|cell| cell.1).min()?);
        layout.iter_mut().flatten().for_each(|cell| *cell = (cell.0 - left, cell.1 - top));
        let area = shape_of(&cells);
        let is_fit = area.width().max(area.height()) <= MAX_AREA_SIDE && area.width().min(area.height()) > 1;
        (is_fit && is_whole(&area) && are_different(&layout) && is_whole_each(&layout)).then_some(layout)
    })
}

/// A tile turned at random, with one of its cells next to one of `cells`.
pub fn beside(dice: &mut Dice, tile: &Shape, cells: &[Cell]) -> Vec<Cell> {
    let (lying, touched) = (dice.pick(&tile.orientations()), dice.pick(cells));
    let (anchor, target) = (dice.pick(lying.cells()), dice.pick(&neighbours(touched)));
    lying.cells().iter().map(|(x, y)| (x - anchor.0 + target.0, y - anchor.1 + target.1)).collect()
}

/// The area cut into `count` different tiles, which `is_wanted`.
pub fn cut(
    dice: &mut Dice,
    area: &Shape,
    count: usize,
    sizes: RangeInclusive<usize>,
    is_wanted: impl Fn(&Layout) -> bool,
) -> Option<Layout> {
    (0..MAX_TRIES).find_map(|_| {
        let (mut open, mut layout) = (area.cells().to_vec(), Layout::new());
        while let Some(&first) = open.first() {
            let size = dice.among(sizes.clone());
            let cells = grow(dice, first, size, |cell| open.contains(&cell));
            open.retain(|cell| !cells.contains(cell));
            layout.push(Some(cells).filter(|cells| sizes.contains(&cells.len()))?);
        }
        (layout.len() == count && are_different(&layout) && is_whole_each(&layout) && is_wanted(&layout))
            .then_some(layout)
    })
}

fn are_different(layout: &Layout) -> bool {
    tiles_of(layout).windows(2).all(|pair| pair[0] != pair[1])
}

fn is_whole_each(layout: &Layout) -> bool {
    layout.iter().all(|cells| is_whole(&shape_of(cells)))
}

/// Whether one line goes around the shape, and never touches itself.
fn is_whole(shape: &Shape) -> bool {
    corners(shape).len() == shape.outline().len() && {
        let mut starts: Vec<Cell> = shape.outline().iter().map(|side| side[0]).collect();
        starts.sort_unstable();
        starts.windows(2).all(|pair| pair[0] != pair[1])
    }
}

/// The lattice points along a shape's outline, in order.
pub fn corners(shape: &Shape) -> Vec<Cell> {
    let sides = shape.outline();
    let next = |at: &Cell| sides.iter().find(|side| side[0] == *at).map(|side| side[1]).filter(|to| *to != sides[0][0]);
    std::iter::successors(Some(sides[0][0]), next).take(sides.len()).collect()
}
