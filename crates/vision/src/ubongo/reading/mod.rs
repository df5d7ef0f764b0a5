//! Reading boards and loose tiles, with no calibration and no list of either. docs/reading-boards.md
//! has the method.
//!
//! `areas` finds pale blobs whose outlines lie on a `lattice`. `surroundings` straightens the print around
//! one and reads each small blob as a `patch`. `spots` and `rows` arrange those readings, and `pictures`
//! accepts an arrangement only if every row covers the area.

mod areas;
mod blobs;
mod board;
mod fit;
mod grid;
pub(crate) mod lattice;
mod look;
mod loose;
mod panel;
mod patch;
mod pictures;
mod raster;
mod rows;
mod sides;
mod spots;
mod surroundings;
#[cfg(test)]
mod tests;

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::Shape;

use self::areas::Area;
pub use self::board::{Board, Boards, PicturedTile, Trouble, UnreadBoard};
use self::lattice::Lattice;
pub use self::loose::{LooseTile, find_tiles};
pub(crate) use self::pictures::{Rows, pictured_rows};
use crate::boxes::corners;
use crate::ubongo::cells::{extent, middle};
use crate::{Homography, Image, Result, Stages};

/// Areas whose pictures are looked for in vain before the rest are given up.
const MOST_FAILURES: usize = 10;
const MOST_PLAIN_FAILURES: usize = 4;
/// A plain area's cell over that of a board that was read, at least. Below it are the checks of a cloth.
const LEAST_RELATIVE_CELL: f64 = 0.6;
/// [`Area::promise`] by which a reading of a blob may trail one that has failed, and still be tried.
const MOST_BEHIND: f64 = 0.2;
/// An area with less contrast is too like other things to be reported as an unread board.
const TELLING_CONTRAST: f64 = 0.3;
/// The same for a [`Lattice::cost`] above this, which would also give wrong advice.
const TELLING_COST: f64 = 0.12;
/// Pixels across a cell below which the smallest pictured cells have under three.
const SMALL_CELL: f64 = 14.0;
/// The sine of 33 degrees: a cell's short side over its long side in a view that is too low.
const LOW_VIEW: f64 = 0.54;
/// The level of the area's brightest channel below which print drowns in noise.
const DARK: u8 = 70;
/// Cells beyond the area that a board may well reach.
const BOARD_MARGIN: f64 = 2.5;

/// Finds and reads every board whose area is empty.
pub fn find_boards(image: &Image, stages: &Stages) -> Result<Boards> {
    find_boards_in(image, raster::whole(image), stages)
}

/// The same for the areas between the least and the greatest pixel of `region`. Their tiles may be pictured outside it.
pub(crate) fn find_boards_in(image: &Image, region: [Point2<f64>; 2], stages: &Stages) -> Result<Boards> {
    let (mut read, mut failed): (Vec<Board>, Vec<Area>) = (Vec::new(), Vec::new());
    let is_free = |read: &[Board], area: &Area| {
        !read.iter().any(|board| board.lattice().overlaps(&area.lattice) || board.bears(area.lattice.centre()))
    };
    let (areas, cut_off) = areas::find(image, region, stages)?;
    for area in areas {
        if is_free(&read, &area) && is_worth_reading(&area, &read, &failed) {
            match pictures::read(image, &area.lattice, stages)? {
                Some(rows) => read.push(Board::new(&area.lattice, area.pale, rows)),
                None => failed.push(area),
            }
        }
    }
    failed.retain(|area| {
        is_free(&read, area)
            && !area.is_plain
            && area.contrast >= TELLING_CONTRAST
            && area.lattice.cost(image.size()) <= TELLING_COST
    });
    let is_first =
        |index: &usize| !failed[..*index].iter().any(|earlier| earlier.lattice.overlaps(&failed[*index].lattice));
    let mut unread: Vec<UnreadBoard> =
        (0..failed.len()).filter(is_first).map(|index| diagnose(image, &failed[index])).collect();
    unread.extend(
        cut_off.into_iter().map(|bounds| UnreadBoard { outline: corners(bounds).into(), trouble: Trouble::CutOff }),
    );
    read.sort_by(|a, b| a.centre().y.total_cmp(&b.centre().y));
    Ok(Boards { read, unread })
}

/// A reading that fails costs several that succeed, so unlikely areas are passed over.
fn is_worth_reading(area: &Area, read: &[Board], failed: &[Area]) -> bool {
    let outclasses = |other: &Area| other.promise - area.promise > MOST_BEHIND && other.lattice.overlaps(&area.lattice);
    let dwarfs = |board: &Board| area.lattice.cell_sides()[1] < LEAST_RELATIVE_CELL * board.lattice().cell_sides()[1];
    let failures = failed.iter().filter(|other| other.is_plain == area.is_plain).count();
    let is_likely = if area.is_plain {
        failures < MOST_PLAIN_FAILURES && !read.iter().any(dwarfs)
    } else {
        failures < MOST_FAILURES
    };
    is_likely && !failed.iter().any(outclasses)
}

/// Reads the tiles pictured around a guessed area, and never looks inside it. `None` unless each row covers it.
/// The board's `pale` is then merely the palest of its cells.
pub(crate) fn read_pictures(
    image: &Image,
    pixel_from_cell: &Homography,
    area: &Shape,
    stages: &Stages,
) -> Result<Option<Board>> {
    let lattice = Lattice { shape: area.clone(), pixel_from_cell: *pixel_from_cell, misfit: 0.0 };
    let colours = area.cells().iter().filter_map(|&cell| raster::colour_at(image, pixel_from_cell.apply(middle(cell))));
    let pale = colours.max_by_key(|&colour| raster::paleness(colour)).unwrap_or_default();
    Ok(pictures::read(image, &lattice, stages)?.map(|rows| Board::new(&lattice, pale, rows)))
}

fn diagnose(image: &Image, area: &Area) -> UnreadBoard {
    let [short, long] = area.lattice.cell_sides();
    let ([least, most], margin) = (extent(&area.lattice.shape), Vector2::repeat(BOARD_MARGIN));
    let ends = corners([least - margin, most + margin]);
    let is_in_view = |side: usize| {
        raster::is_inside(image, area.lattice.pixel_from_cell.apply(ends[side].lerp(&ends[(side + 1) % 4], 0.5)))
    };
    let trouble = if short < LOW_VIEW * long {
        Trouble::TooLow
    } else if short < SMALL_CELL {
        Trouble::TooFar
    } else if area.pale.iter().all(|&level| level < DARK) {
        Trouble::TooDark
    } else if !(0..4).all(is_in_view) {
        Trouble::CutOff
    } else {
        Trouble::Unreadable
    };
    UnreadBoard { outline: area.lattice.frame().into(), trouble }
}
