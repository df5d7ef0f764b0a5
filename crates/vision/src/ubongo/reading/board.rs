//! What is known of a board once it has been looked at.

use nalgebra::Point2;
use tableref_referee::ubongo::{Cell, PlacedTile, Puzzle, Shape};

use super::lattice::Lattice;
use crate::boxes::{Bounds, bounds, holds};
use crate::ubongo::cells::{corner, extent};
use crate::ubongo::looks::Looks;
use crate::ubongo::view::Trouble;
use crate::{Homography, Image, Result, draw};

/// The boards in a picture.
#[derive(Clone, Debug, Default)]
pub struct Boards {
    /// Those that were read, from the top of the picture down.
    pub read: Vec<Board>,
    /// Those whose pale area was seen, but whose puzzle was not made out.
    pub unread: Vec<UnreadBoard>,
}

/// A board that was read. Each of its rows is proven to cover its area.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// What it asks for.
    pub puzzle: Puzzle,
    /// Cell (x, y) of the area spans the points (x, y) to (x + 1, y + 1).
    pub pixel_from_cell: Homography,
    /// The picture of each tile of `puzzle.choices`, at the same indices.
    pub pictured: Vec<Vec<PicturedTile>>,
    /// Blue, green and red of the area in this light, if all of it is bare.
    pub(in crate::ubongo) pale: Option<[u8; 3]>,
    /// The board's edges, in cells.
    pub(in crate::ubongo) card: Bounds,
    /// The cells around the area that a hand was on.
    pub(in crate::ubongo) under_hand: Vec<Cell>,
    /// What its pictures, and the tiles that lie beside it, show of the tiles.
    pub(in crate::ubongo) looks: Looks,
    /// For each row that was read from pictures, whether it is only the best of some poor readings.
    pub(in crate::ubongo) guessed_rows: Vec<bool>,
    /// Whether such a guess leaves out what is plainly a picture.
    pub(in crate::ubongo) skips_picture: bool,
    /// The share of its pictures that those rows do not explain.
    pub(in crate::ubongo) misfit: f32,
}

/// The small picture of a tile that is printed on a board.
#[derive(Clone, Debug, PartialEq)]
pub struct PicturedTile {
    /// As printed.
    pub shape: Shape,
    /// From its own cells to the area's.
    pub placed: Homography,
    /// Its median red, green and blue, in this light.
    pub colour: [u8; 3],
}

/// A board that was found but not read.
#[derive(Clone, Debug, PartialEq)]
pub struct UnreadBoard {
    /// The corners of a box around its pale area, in pixels.
    pub outline: Vec<Point2<f64>>,
    /// The likeliest cause.
    pub trouble: Trouble,
    /// Whether tiles lie on it.
    pub(in crate::ubongo) has_tiles: bool,
    /// Its area and the best guess at its pictures, unless the area is cut off.
    pub(in crate::ubongo) guess: Option<Board>,
}

impl UnreadBoard {
    /// The pixel at its middle.
    pub fn centre(&self) -> Point2<f64> {
        let [low, high] = bounds(self.outline.iter().copied());
        nalgebra::center(&low, &high)
    }
}

impl PicturedTile {
    fn lattice(&self, pixel_from_cell: Homography) -> Lattice {
        Lattice { shape: self.shape.clone(), pixel_from_cell: pixel_from_cell * self.placed, misfit: 0.0 }
    }

    /// The box around it, in the area's cells.
    pub(in crate::ubongo) fn bounds(&self) -> Bounds {
        bounds(crate::boxes::corners(extent(&self.shape)).map(|corner| self.placed.apply(corner)))
    }
}

impl Board {
    /// Whether a row that counts after this roll is only guessed, or there is none.
    pub(in crate::ubongo) fn is_guess(&self, die: Option<u8>) -> bool {
        let counts = |row: u8| self.guessed_rows.len() == 1 || die.is_none_or(|die| die == row);
        self.puzzle.choices.is_empty() || (1..).zip(&self.guessed_rows).any(|(row, is_guess)| *is_guess && counts(row))
    }

    pub(super) fn lattice(&self) -> Lattice {
        Lattice { shape: self.puzzle.area.clone(), pixel_from_cell: self.pixel_from_cell, misfit: 0.0 }
    }

    /// Whether `pixel` shows the box around the area and the pictured tiles.
    pub(in crate::ubongo) fn bears(&self, pixel: Point2<f64>) -> bool {
        /// Cells of print that any board has around those.
        const BORDER: f64 = 0.4;
        let pictures = self.pictured.iter().flatten().flat_map(PicturedTile::bounds);
        holds(&bounds(pictures.chain(extent(&self.puzzle.area))), self.pixel_from_cell.inverse().apply(pixel), BORDER)
    }

    /// The pixel at the middle of the area.
    pub fn centre(&self) -> Point2<f64> {
        self.lattice().centre()
    }

    /// Outlines the area and the pictured tiles as they were read.
    pub fn draw(&self, image: &mut Image) -> Result<()> {
        let pictured = self.pictured.iter().flatten().flat_map(|tile| tile.lattice(self.pixel_from_cell).strokes());
        draw::lines(image, &pictured.collect::<Vec<_>>(), draw::PLAIN)?;
        draw::lines(image, &self.lattice().strokes(), draw::GOOD)
    }

    /// Paints a tile of row `row` where it lies on the area, in the colour of its picture.
    pub fn draw_tile(&self, image: &mut Image, row: usize, placed: &PlacedTile) -> Result<()> {
        let Ok(shape) = Shape::new(placed.cells.iter().copied()) else { return Ok(()) };
        let [corner, _] = bounds(placed.cells.iter().copied().map(corner));
        let colour =
            self.pictured.get(row).and_then(|tiles| tiles.get(placed.tile)).map_or(draw::GOOD, |tile| tile.colour);
        let tile = PicturedTile { shape, placed: Homography::scaling(1.0, corner.coords), colour }
            .lattice(self.pixel_from_cell);
        let [least, most] = bounds(tile.frame());
        let (width, height) = (image.width(), image.height());
        for y in least.y as usize..height.min(most.y as usize + 1) {
            for x in (least.x as usize..width.min(most.x as usize + 1))
                .filter(|&x| tile.covers(Point2::new(x as f64, y as f64)))
            {
                image.pixels_mut()[y * width + x] = [colour[2], colour[1], colour[0]];
            }
        }
        draw::lines(image, &tile.strokes(), draw::PLAIN)
    }
}

impl Boards {
    /// Draws every board as it was read, and the `advice` for those that were not.
    pub fn draw(&self, image: &mut Image, advice: impl Fn(Trouble) -> String) -> Result<()> {
        for (number, board) in (1..).zip(&self.read) {
            board.draw(image)?;
            draw::label(image, &format!("{number}"), board.centre(), draw::GOOD)?;
        }
        self.unread.iter().try_for_each(|board| draw::polygon(image, &board.outline, draw::DOUBT))?;
        let mut advice: Vec<String> = self.unread.iter().map(|board| advice(board.trouble)).collect();
        advice.dedup();
        draw::caption(image, &advice, draw::DOUBT)
    }
}
