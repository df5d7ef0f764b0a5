//! Reading boards and loose tiles, with no calibration and no list of either. docs/reading-boards.md
//! has the method.
//!
//! `areas` finds pale blobs whose outlines lie on a `lattice`. An `overview` shows the board around one, `pictures`
//! finds the tiles printed on it, `marks` reads each as a polyomino, and `rows` accepts those readings only if every
//! row covers the area.

mod areas;
mod blobs;
mod board;
mod fit;
mod grid;
pub(crate) mod lattice;
mod loose;
mod marks;
mod overview;
mod patch;
mod picture;
mod pictures;
mod raster;
mod rows;
mod sides;
mod site;
#[cfg(test)]
mod tests;
mod trace;

use nalgebra::Point2;
use rayon::prelude::*;
use tableref_referee::ubongo::Shape;

use self::areas::Area;
pub use self::board::{Board, Boards, PicturedTile, UnreadBoard};
pub use self::loose::{LooseTile, find_tiles};
pub(super) use self::overview::Overview;
pub(super) use self::raster::whole;
pub(super) use self::site::read_site;
use super::sites::{self, Site};
use super::view::Trouble;
use crate::boxes::{Bounds, bounds, corners, holds};
use crate::{Image, Result, Stages};

/// Areas that are looked at in vain before the rest are given up.
const MAX_FAILURES: usize = 6;
const MAX_PLAIN_FAILURES: usize = 2;
/// A plain area's cell over that of a board that was read, at least. Below it are the checks of a cloth.
const MIN_RELATIVE_CELL: f64 = 0.6;
/// [`Area::promise`] by which a reading of a blob may trail one that has failed, and still be tried.
const MAX_BEHIND: f64 = 0.2;
/// The mean probability of paper from which a pale blob's pictures are looked for, and from which it is a board
/// even if they are not read.
const LIKELY_PAPER: f32 = 0.25;
const SURE_PAPER: f32 = 0.75;

/// Where boards are looked for.
pub(super) struct Scope<'a> {
    pub region: Bounds,
    /// The outlines of boards that need not be found again.
    pub known: &'a [Vec<Point2<f64>>],
    /// Whether the boards are meant to be empty. What looks like a tile on one is then likelier to be a shadow or print.
    pub expects_empty: bool,
}

impl Scope<'_> {
    /// All of a photo of empty boards.
    pub fn whole(image: &Image) -> Self {
        Self { region: whole(image), known: &[], expects_empty: true }
    }

    fn is_known(&self, pixel: Point2<f64>) -> bool {
        self.known.iter().any(|outline| raster::encloses(outline, pixel))
    }
}

/// Finds and reads every board whose area is empty.
pub fn find_boards(image: &Image, stages: &Stages) -> Result<Boards> {
    let mut boards = find_plain_boards(image, &Scope::whole(image), stages)?;
    boards.add_sites(image, &Scope::whole(image), stages)?;
    boards.read.sort_by(|a, b| a.centre().y.total_cmp(&b.centre().y));
    Ok(boards)
}

/// The empty boards whose areas stand out. It is quick, and finds most.
pub(super) fn find_plain_boards(image: &Image, scope: &Scope, stages: &Stages) -> Result<Boards> {
    let (mut boards, mut failed) = (Boards::default(), Vec::new());
    let (areas, cut_off) = areas::find(image, scope, stages)?;
    for area in areas {
        let is_free = |board: &Board| !board.lattice().overlaps(&area.lattice) && !board.bears(area.lattice.centre());
        if !boards.read.iter().all(is_free) || !is_worth_reading(&area, &boards.read, &failed) {
            continue;
        }
        let shape = &area.lattice.shape;
        let overview = Overview::of(image, area.lattice.pixel_from_cell, shape, stages)?;
        let board = read_empty(image, &overview, shape, scope, stages)?;
        if !board.is_guess(None) {
            boards.add(board);
            continue;
        }
        if overview.paper(shape) >= SURE_PAPER {
            let (outline, has_tiles) = (area.lattice.frame().into(), overview.is_part(shape));
            boards.add_unread(UnreadBoard { outline, trouble: overview.trouble(shape), has_tiles, guess: Some(board) });
        }
        failed.push(area);
    }
    for bounds in cut_off {
        boards.add_unread(UnreadBoard {
            outline: corners(bounds).into(),
            trouble: Trouble::CutOff,
            has_tiles: false,
            guess: None,
        });
    }
    Ok(boards)
}

fn read_empty(image: &Image, overview: &Overview, area: &Shape, scope: &Scope, stages: &Stages) -> Result<Board> {
    // The reading of a part leaves out the picture of the tile that lies on the rest, and so is only a guess.
    let is_empty_area = overview.paper(area) >= LIKELY_PAPER && (scope.expects_empty || !overview.is_part(area));
    let pictures = if is_empty_area { overview.pictures(image, stages)? } else { None };
    pictures.map_or_else(|| Ok(overview.unread(area)), |pictures| overview.board(&pictures, area))
}

/// Each look costs time, so unlikely areas are passed over.
fn is_worth_reading(area: &Area, read: &[Board], failed: &[Area]) -> bool {
    let outclasses = |other: &Area| other.promise - area.promise > MAX_BEHIND && other.lattice.overlaps(&area.lattice);
    let dwarfs = |board: &Board| area.lattice.cell_sides()[1] < MIN_RELATIVE_CELL * board.lattice().cell_sides()[1];
    let failures = failed.iter().filter(|other| other.is_plain == area.is_plain).count();
    let is_likely =
        if area.is_plain { failures < MAX_PLAIN_FAILURES && !read.iter().any(dwarfs) } else { failures < MAX_FAILURES };
    is_likely && !failed.iter().any(outclasses)
}

impl Boards {
    /// Adds the boards that only the network finds: under glare or shadow and, unless the scope expects
    /// empty ones, those that are partly or wholly covered.
    pub(super) fn add_sites(&mut self, image: &Image, scope: &Scope, stages: &Stages) -> Result<()> {
        /// The share of a site from which it is not empty: most of the smallest tile on the largest area.
        const COVERED: f32 = 0.1;
        /// The share up to which a closer look may still find it empty.
        const MAY_BE_EMPTY: f32 = 0.5;
        let is_read = |boards: &Self, site: &Site| boards.read.iter().any(|board| board.bears(site.centre()));
        let mut sites = sites::find(image, scope.region, stages)?;
        sites.retain(|site| {
            !scope.is_known(site.centre())
                && !is_read(self, site)
                && (!scope.expects_empty || site.covered <= MAY_BE_EMPTY)
        });
        let readings: Vec<_> = sites.par_iter().map(|site| read_site(image, site, stages)).collect::<Result<_>>()?;
        for (site, reading) in sites.iter().zip(readings) {
            let Some((board, trouble)) = reading.filter(|_| !is_read(self, site)) else { continue };
            let has_tiles = site.covered > COVERED && board.pale.is_none();
            match trouble {
                _ if has_tiles && scope.expects_empty => {}
                None => self.add(board),
                Some(trouble) => {
                    let outline = corners(site.bounds).into();
                    self.add_unread(UnreadBoard { outline, trouble, has_tiles, guess: Some(board) });
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, board: Board) {
        self.unread.retain(|unread| !board.bears(unread.centre()));
        self.read.push(board);
    }

    fn add_unread(&mut self, board: UnreadBoard) {
        let is_same = |other: &UnreadBoard| holds(&bounds(other.outline.iter().copied()), board.centre(), 0.0);
        let has_rows = |board: &UnreadBoard| board.guess.as_ref().is_some_and(|guess| guess.misfit.is_finite());
        match self.unread.iter().position(is_same) {
            Some(same) if !has_rows(&self.unread[same]) && has_rows(&board) => self.unread[same] = board,
            None if !self.read.iter().any(|read| read.bears(board.centre())) => self.unread.push(board),
            _ => {}
        }
    }
}
