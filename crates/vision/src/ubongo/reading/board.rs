//! What is known of a board once it has been looked at.

use nalgebra::Point2;
use tableref_referee::ubongo::{PlacedTile, Puzzle, Shape};

use super::lattice::Lattice;
use super::pictures::Rows;
use super::raster::Colour;
use crate::boxes::bounds;
use crate::ubongo::cells::{corner, extent};
use crate::{Homography, Image, Result, draw};

/// The boards in a picture.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Boards {
    /// Those that were read, from the top of the picture down.
    pub read: Vec<Board>,
    /// Those whose pale area was seen, but whose puzzle was not made out.
    pub unread: Vec<UnreadBoard>,
}

/// A board that was read. Each of its rows is proven to cover its area.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Board {
    /// What it asks for.
    pub puzzle: Puzzle,
    /// Cell (x, y) of the area spans the points (x, y) to (x + 1, y + 1).
    pub pixel_from_cell: Homography,
    /// Red, green and blue of the area, in this light.
    pub pale: [u8; 3],
    /// The picture of each tile of `puzzle.choices`, at the same indices.
    pub pictured: Vec<Vec<PicturedTile>>,
}

/// The small picture of a tile that is printed on a board.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PicturedTile {
    /// As printed, along the area's axes.
    pub shape: Shape,
    /// Its top left corner, in the area's cells.
    pub corner: Point2<f64>,
    /// The side of one of its cells, in the area's cells.
    pub cell: f64,
    /// Its median red, green and blue, in this light.
    pub colour: [u8; 3],
}

/// A board that was found but not read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnreadBoard {
    /// The corners of a box around its pale area, in pixels.
    pub outline: Vec<Point2<f64>>,
    /// The likeliest cause.
    pub trouble: Trouble,
}

/// Why a board was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trouble {
    /// Part of it is outside the picture.
    CutOff,
    /// Its pictured tiles are too few pixels wide.
    TooFar,
    /// It is seen at too flat an angle.
    TooLow,
    /// There is too little light.
    TooDark,
    /// None of these: something lies on it, or it shines or is blurred.
    Unreadable,
}

impl Trouble {
    /// The word used in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::CutOff => "cut-off",
            Self::TooFar => "too-far",
            Self::TooLow => "too-low",
            Self::TooDark => "too-dark",
            Self::Unreadable => "unreadable",
        }
    }

    /// What to mend.
    pub fn advice(self) -> &'static str {
        match self {
            Self::CutOff => "A board is cut off. Move it, or the camera, until all of it is in view.",
            Self::TooFar => "A board is too far away. Bring the camera closer.",
            Self::TooLow => "The camera is too low. Raise it, so that it looks down on the boards.",
            Self::TooDark => "It is too dark to read a board. Turn on more light.",
            Self::Unreadable => "A board cannot be read. Take everything off it, and check for glare and blur.",
        }
    }
}

impl PicturedTile {
    pub(super) fn lattice(&self, pixel_from_cell: Homography) -> Lattice {
        let pixel_from_cell = pixel_from_cell * Homography::scaling(self.cell, self.corner.coords);
        Lattice { shape: self.shape.clone(), pixel_from_cell, misfit: 0.0 }
    }
}

impl Board {
    pub(super) fn new(lattice: &Lattice, [blue, green, red]: Colour, pictured: Rows) -> Self {
        let choices = pictured.iter().map(|row| row.iter().map(|tile| tile.shape.clone()).collect()).collect();
        let puzzle = Puzzle::new(lattice.shape.clone(), choices);
        Self { puzzle, pixel_from_cell: lattice.pixel_from_cell, pale: [red, green, blue], pictured }
    }

    pub(super) fn lattice(&self) -> Lattice {
        Lattice { shape: self.puzzle.area.clone(), pixel_from_cell: self.pixel_from_cell, misfit: 0.0 }
    }

    /// Whether `pixel` shows the box around the area and the pictured tiles.
    pub(super) fn bears(&self, pixel: Point2<f64>) -> bool {
        /// Cells of print that any board has around those.
        const BORDER: f64 = 0.4;
        let far_corner = |tile: &PicturedTile| tile.corner + extent(&tile.shape)[1].coords * tile.cell;
        let pictures = self.pictured.iter().flatten().flat_map(|tile| [tile.corner, far_corner(tile)]);
        let [least, most] = bounds(pictures.chain(extent(&self.puzzle.area)));
        let cell = self.pixel_from_cell.inverse().apply(pixel);
        (least - cell).max() < BORDER && (cell - most).max() < BORDER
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
        let tile = PicturedTile { shape, corner, cell: 1.0, colour }.lattice(self.pixel_from_cell);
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
    /// Draws every board as it was read, and what to mend for those that were not.
    pub fn draw(&self, image: &mut Image) -> Result<()> {
        for (number, board) in (1..).zip(&self.read) {
            board.draw(image)?;
            draw::label(image, &format!("{number}"), board.centre(), draw::GOOD)?;
        }
        self.unread.iter().try_for_each(|board| draw::polygon(image, &board.outline, draw::DOUBT))?;
        let mut advice: Vec<String> = self.unread.iter().map(|board| board.trouble.advice().into()).collect();
        advice.dedup();
        draw::caption(image, &advice, draw::DOUBT)
    }
}
