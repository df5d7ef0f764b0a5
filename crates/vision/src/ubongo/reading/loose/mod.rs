//! Reads the tiles that lie loose on the table.
//!
//! Their outlines give the table's `plane`. Each blob is then seen from straight above, turned square, and
//! read like a pictured tile.

mod outline;
mod plane;
mod table;

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::{Cell, Shape};

use self::outline::{Outline, read, trace};
use self::table::{NEUTRAL, TABLE_COLOUR, Table};
use super::areas::WORKING_SIZE;
use super::lattice::{self, Lattice};
use super::raster::{self, Colour};
use super::{find_boards, grid};
use crate::boxes::corners;
use crate::rectify::Shrunk;
use crate::ubongo::cells::middle;
use crate::{Homography, Image, Result, Stages, draw};

/// Share of the best reading's support from which another shape in the same place leaves it in doubt.
const RIVAL: f32 = 0.9;
/// Cells by which a sharp outline misses the tile's, at most.
const SHARP_MISFIT: f64 = 0.04;
/// Support for each cell of such a tile, at least. A stain on a carpet has less.
const CLEAR_SUPPORT: f32 = 2.6;
/// The level at which such an outline must still show. The grain of wood makes faint bars.
const MIN_LEVEL: u8 = 14;
const MIN_LEVEL_OF_A_BAR: u8 = 21;

/// A tile that lies loose on the table.
#[derive(Clone, Debug, PartialEq)]
pub struct LooseTile {
    /// As seen from above.
    pub shape: Shape,
    /// Cell (x, y) of the shape spans the points (x, y) to (x + 1, y + 1).
    pub pixel_from_cell: Homography,
}

impl LooseTile {
    fn lattice(&self) -> Lattice {
        Lattice { shape: self.shape.clone(), pixel_from_cell: self.pixel_from_cell, misfit: 0.0 }
    }

    /// The pixel at the middle of its bounding box.
    pub fn centre(&self) -> Point2<f64> {
        self.lattice().centre()
    }

    /// Outlines it as it was read.
    pub fn draw(&self, image: &mut Image) -> Result<()> {
        draw::lines(image, &self.lattice().strokes(), draw::GOOD)
    }
}

/// Finds the tiles that lie apart on the table, from left to right. Those that touch or are in doubt are left out.
pub fn find_tiles(photo: &Image, stages: &Stages) -> Result<Vec<LooseTile>> {
    let factor = photo.width().max(photo.height()).div_ceil(WORKING_SIZE * 3 / 2).max(1);
    let Some(Shrunk { image, full_from_shrunk }) = Shrunk::new(photo, raster::whole(photo), factor)? else {
        return Ok(Vec::new());
    };
    let table = Table::of(&image);
    let plain = table.removed_from(&image);
    stages.show("table-removed", || Ok(plain.clone()));
    let grounds = table.grounds.iter().map(|&colour| (&image, Some(colour)));
    let outlines: Vec<Outline> = grounds.chain([(&image, None), (&plain, Some(NEUTRAL))]).flat_map(trace).collect();
    let is_plain_to_see = |lattice: &Lattice| lies_on(&image, &table, lattice) && stands_out(&image, &table, lattice);
    let is_loose = |reading: &(f32, Lattice), level: u8| {
        is_plain_to_see(&reading.1)
            || (lies_on(&image, &table, &reading.1) && is_camouflaged_tile(&image, &table, reading, level))
    };
    let boards = find_boards(photo, stages)?.read;
    let plane = boards.first().map(|board| board.pixel_from_cell.inverse() * full_from_shrunk).or_else(|| {
        let lattices = outlines.iter().flat_map(|outline| lattice::fit(&outline.points, image.size()));
        let tiles: Vec<Lattice> = lattices
            .filter(|lattice| grid::CELLS.contains(&(lattice.shape.size() as u32)) && is_plain_to_see(lattice))
            .collect();
        plane::plane_from_pixel(&tiles, image.size())
    });
    let Some(plane) = plane else { return Ok(Vec::new()) };
    let mut readings = Vec::new();
    for outline in &outlines {
        readings.extend(read(outline, &plane)?.into_iter().filter(|reading| is_loose(reading, outline.level)));
    }
    let loose = |lattice: Lattice| LooseTile {
        shape: lattice.shape,
        pixel_from_cell: full_from_shrunk * lattice.pixel_from_cell,
    };
    let mut tiles: Vec<LooseTile> = clear_winners(readings).into_iter().map(loose).collect();
    tiles.retain(|tile| boards.iter().all(|board| !board.bears(tile.centre())));
    tiles.sort_by(|a, b| a.centre().x.total_cmp(&b.centre().x));
    stages.show("loose-tiles", || {
        let mut picture = image.clone();
        draw::lines(
            &mut picture,
            &outlines.iter().map(|outline| outline.points.clone()).collect::<Vec<_>>(),
            draw::DOUBT,
        )?;
        Ok(picture)
    });
    Ok(tiles)
}

/// The colours at points given in a lattice's cells.
fn colours(image: &Image, lattice: &Lattice, points: impl IntoIterator<Item = Point2<f64>>) -> Vec<Colour> {
    points.into_iter().filter_map(|point| raster::colour_at(image, lattice.pixel_from_cell.apply(point))).collect()
}

fn share(colours: &[Colour], test: impl Fn(Colour) -> bool) -> f64 {
    colours.iter().filter(|&&colour| test(colour)).count() as f64 / colours.len().max(1) as f64
}

/// Four samples from each cell.
fn colours_inside(image: &Image, lattice: &Lattice) -> Vec<Colour> {
    let spots = |&cell: &Cell| corners([-0.25, 0.25].map(|off| middle(cell) + Vector2::repeat(off)));
    colours(image, lattice, lattice.shape.cells().iter().flat_map(spots))
}

/// Whether the table shows around a shape, rather than a board.
fn lies_on(image: &Image, table: &Table, lattice: &Lattice) -> bool {
    share(&colours(image, lattice, lattice::collar(&lattice.shape)), |colour| table.may_bear(colour)) >= 0.5
}

fn stands_out(image: &Image, table: &Table, lattice: &Lattice) -> bool {
    share(&colours_inside(image, lattice), |colour| table.shows(colour)) < 0.6
}

/// Whether a shape of the table's own colours is a tile all the same: sharply outlined, and no part of a pattern.
fn is_camouflaged_tile(image: &Image, table: &Table, (support, lattice): &(f32, Lattice), level: u8) -> bool {
    let least_level = if lattice.shape.is_rectangle() { MIN_LEVEL_OF_A_BAR } else { MIN_LEVEL };
    let rings = [1.0, 1.7, 2.4].into_iter().flat_map(|cells| lattice::ring(&lattice.shape, cells));
    let nearby: Vec<Colour> =
        colours(image, lattice, rings).into_iter().filter(|&colour| table.shows(colour)).collect();
    let usual = raster::median_colour(&nearby);
    let is_patterned = share(&nearby, |colour| raster::difference(colour, usual) > 2 * TABLE_COLOUR) > 0.25;
    let comes_again = |own| share(&nearby, |other| raster::difference(own, other) <= TABLE_COLOUR) > 0.04;
    lattice.misfit <= SHARP_MISFIT
        && level >= least_level
        && *support >= CLEAR_SUPPORT * lattice.shape.size() as f32
        && !(is_patterned && share(&colours_inside(image, lattice), comes_again) > 0.7)
}

/// The best reading of each place, unless another shape there is nearly as good.
fn clear_winners(mut readings: Vec<(f32, Lattice)>) -> Vec<Lattice> {
    readings.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_repeat = |at: usize| readings[..at].iter().any(|other| other.1.is_same(&readings[at].1));
    let readings: Vec<_> = (0..readings.len()).filter(|&at| !is_repeat(at)).map(|at| readings[at].clone()).collect();
    let mut places: Vec<(f32, Lattice, bool)> = Vec::new();
    let is_two_tiles = |(support, whole): &(f32, Lattice)| {
        let parts: Vec<_> =
            readings.iter().filter(|part| part.1.shape.size() < whole.shape.size() && part.1.overlaps(whole)).collect();
        parts.iter().any(|a| parts.iter().any(|b| a.0 + b.0 > 1.2 * support && !a.1.overlaps(&b.1)))
    };
    for (support, lattice) in readings.iter().filter(|reading| !is_two_tiles(reading)).cloned() {
        match places.iter_mut().find(|place| place.1.overlaps(&lattice)) {
            Some((best, winner, is_clear)) => {
                *is_clear &= support < RIVAL * *best || winner.shape.is_same_tile(&lattice.shape)
            }
            None => places.push((support, lattice, true)),
        }
    }
    places.into_iter().filter(|place| place.2).map(|place| place.1).collect()
}
