//! One look at one area: from the picture to the rival readings that the referee rules on.

use tableref_referee::ubongo::{Cell, CoverDoubt, CoverReading, CoverSight, Puzzle, SeenTile, Shape};

use super::change::sameness;
use super::evidence::{Evidence, strips};
use super::explanations::{Explanation, explain};
use super::pieces::{Appraiser, Kind, Piece};
use crate::ubongo::Trouble;
use crate::ubongo::cells::{extent, is_near, middle, sides_of};
use crate::ubongo::looks::{Light, Looks, Palette};
use crate::ubongo::segmentation::{COVER_SCALE, Class, Map, Patch};
use crate::ubongo::view::View;
use crate::ubongo::window::Window;
use crate::{Homography, Image, Result, Stages};

/// Cells around the area: room for an overhanging tile, and to see a hand for what it is.
const SURROUNDINGS: i32 = 2;
/// The share of a cell under a hand from which anything may be there.
const HIDDEN_SHARE: f32 = 0.35;
/// Pixels across and along a strip of paper that is wider than a quarter of a cell, and its least mean probability.
const STRIP: [i32; 2] = [5, 11];
const STRIP_PAPER: f32 = 0.8;
/// [`Explanation::misfit`] beyond which the best explanation is none: the lattice is wrong, or the thing is no board.
const MAX_MISFIT: f32 = 2.25;
/// The same for a board that was never seen empty, and the share of a margin that then counts. Its lattice and its
/// outline were read from under the tiles, and no explanation pays for their being wrong.
const NEVER_EMPTY: (f32, f32) = (1.7, 0.7);
/// The share of a cell that makes it plainly paper, or print.
const PLAINLY: f32 = 0.8;
/// The levels that a colour's weakest and strongest channel reach where it is clipped to white, and the share of the
/// area's cells that then counts as glare.
const CLIPPED: [u8; 2] = [228, 251];
const GLARE_SHARE: f32 = 0.2;

/// The segments of an area and its surroundings.
pub(super) struct Look<'a> {
    area: &'a Shape,
    view: View,
    patch: Patch,
    same: Option<Map>,
}

fn window(area: &Shape) -> Window {
    Window::over(extent(area), COVER_SCALE).widened(SURROUNDINGS)
}

/// An area and its surroundings from above, for a later look to be compared with.
pub(super) fn snapshot(image: &Image, pixel_from_cell: &Homography, area: &Shape) -> Result<Image> {
    window(area).picture(image, pixel_from_cell)
}

impl<'a> Look<'a> {
    /// `empty` is a [`snapshot`] of the board with no tiles, if it was seen so.
    pub fn at(
        image: &Image,
        pixel_from_cell: Homography,
        area: &'a Shape,
        empty: Option<&Image>,
        stages: &Stages,
    ) -> Result<Self> {
        let _stage = tracing::debug_span!("see cover").entered();
        let patch = Patch::of_cover(image, &pixel_from_cell, window(area), empty)?;
        stages.show("cover", || Ok(patch.segments.picture()));
        let same = empty.map(|empty| sameness(empty, &patch, area)).transpose()?;
        Ok(Self { area, view: View::new(image, pixel_from_cell), patch, same })
    }

    /// What the referee is told, and the explanations behind it.
    pub fn sight(&self, puzzle: &Puzzle, die: Option<u8>, looks: &Looks) -> Result<(CoverSight, Vec<Explanation>)> {
        let _stage = tracing::debug_span!("explain cover").entered();
        let cells = || self.area.cells().iter().copied();
        let cut_off: Vec<Cell> = cells().filter(|cell| !self.view.shows_cell(*cell)).collect();
        let hidden: Vec<Cell> = cells().filter(|cell| cut_off.contains(cell) || self.is_under_hand(*cell)).collect();
        let mut pictured: Vec<Shape> = Vec::new();
        let mut index_of = |tile: &Shape| {
            let tile = tile.canonical_tile();
            pictured.iter().position(|known| *known == tile).unwrap_or_else(|| {
                pictured.push(tile);
                pictured.len() - 1
            })
        };
        let rows: Vec<Vec<usize>> =
            puzzle.rows_for(die).iter().map(|row| row.iter().map(&mut index_of).collect()).collect();
        let evidence = Evidence::of(&self.patch, self.view.parallax(extent(self.area)[1] / 2.0), self.same.as_ref())?;
        let pieces =
            Appraiser { area: self.area, patch: &self.patch, evidence: &evidence, looks }.pieces(&pictured, &hidden);
        let explanations = explain(&pieces, self.area.size(), &rows);
        let hindrance = match (cut_off.is_empty(), hidden.is_empty()) {
            (false, _) => Some(CoverDoubt::CutOff),
            (_, false) => Some(CoverDoubt::Hidden),
            _ => self.poor_view(),
        };
        let (max_misfit, trust) = if self.same.is_some() { (MAX_MISFIT, 1.0) } else { NEVER_EMPTY };
        let fits = explanations.first().is_some_and(|best| best.misfit() <= max_misfit);
        let of =
            |explanation: &Explanation| reading(explanation, trust * (explanation.cost() - explanations[0].cost()));
        let readings = explanations.iter().filter(|_| fits).map(of).collect();
        Ok((CoverSight { readings, hidden, hindrance }, explanations))
    }

    fn is_under_hand(&self, cell: Cell) -> bool {
        self.patch.share(Class::Hand, cell) > HIDDEN_SHARE
    }

    /// Whether a hand is over the area.
    pub fn has_hand(&self) -> bool {
        self.area.cells().iter().any(|cell| self.is_under_hand(*cell))
    }

    fn poor_view(&self) -> Option<CoverDoubt> {
        let colours = self.area.cells().iter().filter_map(|cell| self.patch.colour(middle(*cell)));
        let clipped = colours
            .filter(|colour| colour.iter().min() >= Some(&CLIPPED[0]) && colour.iter().max() >= Some(&CLIPPED[1]))
            .count();
        match self.view.trouble(self.area, &self.patch) {
            Some(Trouble::TooLow) => Some(CoverDoubt::TooLow),
            Some(Trouble::TooFar) => Some(CoverDoubt::TooFar),
            Some(Trouble::TooDark) => Some(CoverDoubt::TooDark),
            _ => (clipped as f32 >= GLARE_SHARE * self.area.size() as f32).then_some(CoverDoubt::TooBright),
        }
    }

    /// Whether more paper shows in or beside the area than a right cover leaves along its outline.
    pub fn shows_strip(&self) -> Result<bool> {
        let is_strip =
            |(index, mean): (_, &f32)| *mean > STRIP_PAPER && is_near(self.area, self.patch.window.point(index), 1.0);
        Ok(strips(&self.patch.segments[Class::Paper], STRIP)?.indexed_iter().any(is_strip))
    }

    /// Whether the area that lies there has another outline: a cell beside it is paper, or one in it is print.
    pub fn has_other_outline(&self) -> bool {
        let is_print = |cell: &Cell| {
            let others: f32 =
                [Class::Paper, Class::Tile, Class::Hand].iter().map(|class| self.patch.share(*class, *cell)).sum();
            1.0 - others > PLAINLY && self.view.shows_cell(*cell)
        };
        self.area.cells().iter().any(is_print) || self.has_more_paper()
    }

    /// Whether a cell beside the area is paper.
    pub fn has_more_paper(&self) -> bool {
        sides_of(self.area.cells()).iter().any(|(_, beyond)| self.patch.share(Class::Paper, *beyond) > PLAINLY)
    }

    /// Remembers how these tiles look.
    pub fn learn(&self, tiles: &[SeenTile], looks: &mut Looks) {
        let (light, parallax) = (Light::around(&self.patch, self.area), self.view.parallax(extent(self.area)[1] / 2.0));
        for tile in tiles {
            let placed = Homography::scaling(1.0, parallax + nalgebra::Vector2::from(tile.offset));
            if let Ok(shape) = Shape::new(tile.cells.iter().copied()) {
                looks.learn(&shape, Palette::of(&self.patch, light, &tile.cells, &placed));
            }
        }
    }
}

fn reading(explanation: &Explanation, margin: f32) -> CoverReading {
    let is_tile = |piece: &&Piece| matches!(piece.kind, Kind::Pictured(_) | Kind::Buried(_) | Kind::Foreign);
    let tile = |piece: &Piece| SeenTile { cells: piece.cells.clone(), offset: piece.offset.into() };
    let unexplained = explanation.pieces.iter().filter(|piece| piece.kind == Kind::Unexplained);
    CoverReading {
        tiles: explanation.pieces.iter().filter(is_tile).map(tile).collect(),
        unexplained: unexplained.map(|piece| piece.cells[0]).collect(),
        margin: f64::from(margin),
    }
}
