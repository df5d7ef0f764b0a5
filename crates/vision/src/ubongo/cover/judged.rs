//! A ruling together with where its board lies, so that it can be put into words and drawn.

use nalgebra::{Point2, Vector2};
use tableref_referee::Verdict;
use tableref_referee::ubongo::{
    Cell, CoverDoubt, CoverFlaw, CoverRuling, CoverSight, Puzzle, SeenTile, Shape, judge_cover,
};

use super::explanations::Explanation;
use super::sight::Look;
use crate::boxes::holds;
use crate::draw::{self, DOUBT, FAULT, GOOD, Ink, PLAIN};
use crate::ubongo::Board;
use crate::ubongo::cells::{extent, middle, sides_of, size_of};
use crate::ubongo::looks::Looks;
use crate::{Homography, Image, Result};

/// One board and the ruling on it.
#[derive(Clone, Debug)]
pub struct JudgedBoard {
    /// Unknown if the pictured tiles could not be read.
    pub puzzle: Option<Puzzle>,
    /// The verdict, with its flaws or its doubt.
    pub ruling: CoverRuling,
    /// The best of each account, best first.
    pub explanations: Vec<Explanation>,
    pub(super) sight: CoverSight,
    pixel_from_cell: Homography,
    area: Shape,
}

impl JudgedBoard {
    pub(super) fn of(
        look: &Look,
        pixel_from_cell: Homography,
        board: &Board,
        die: Option<u8>,
        looks: &Looks,
    ) -> Result<Self> {
        let (sight, explanations) = look.sight(&board.puzzle, die, looks)?;
        let ruling = judge_cover(&board.puzzle, die, &sight);
        let ruling = if board.is_guess(die) { ruling.on_a_guess() } else { ruling };
        Ok(Self { ruling, explanations, sight, ..Self::unsure(CoverDoubt::Unclear, pixel_from_cell, board) })
    }

    pub(super) fn unsure(doubt: CoverDoubt, pixel_from_cell: Homography, board: &Board) -> Self {
        Self {
            puzzle: (!board.is_guess(None)).then(|| board.puzzle.clone()),
            ruling: CoverRuling::unsure(doubt),
            explanations: Vec::new(),
            sight: CoverSight::default(),
            pixel_from_cell,
            area: board.puzzle.area.clone(),
        }
    }

    /// The same board, with no verdict.
    pub(super) fn doubted(self, doubt: CoverDoubt) -> Self {
        Self { ruling: CoverRuling::unsure(doubt), ..self }
    }

    /// How many cells its area has.
    pub fn cells(&self) -> usize {
        self.area.size()
    }

    /// Whether a pixel is so near to the area that it must be on the same board.
    pub(crate) fn is_near(&self, pixel: Point2<f64>) -> bool {
        holds(&extent(&self.area), self.pixel_from_cell.inverse().apply(pixel), 1.0)
    }

    /// The pixel in the middle of the area.
    pub fn centre(&self) -> Point2<f64> {
        self.pixel_from_cell.apply((size_of(&self.area) / 2.0).into())
    }

    /// How many tiles lie on the area, as far as can be told.
    pub fn tiles(&self) -> usize {
        self.best_tiles().len()
    }

    /// The tiles of the likeliest reading.
    pub(crate) fn best_tiles(&self) -> &[SeenTile] {
        self.sight.readings.first().map_or(&[], |best| &best.tiles)
    }

    /// The pixel in the middle of a flaw.
    pub fn locate(&self, flaw: &CoverFlaw) -> Point2<f64> {
        let sum: Vector2<f64> = flaw.cells.iter().map(|cell| middle(*cell).coords).sum();
        self.pixel_from_cell.apply((sum / flaw.cells.len().max(1) as f64).into())
    }

    /// How far right and down of the area's middle a flaw lies in the picture, as shares of the area's reach.
    pub fn offset(&self, flaw: &CoverFlaw) -> Vector2<f64> {
        let from_centre = |cell: &Cell| (self.pixel_from_cell.apply(middle(*cell)) - self.centre()).abs();
        let reach = self.area.cells().iter().map(from_centre).fold(Vector2::repeat(1.0), |most, next| most.sup(&next));
        (self.locate(flaw) - self.centre()).component_div(&reach)
    }

    /// Draws the tiles as they were read, and crosses out each flaw and hidden cell.
    pub fn draw(&self, image: &mut Image) -> Result<()> {
        let (verdict_ink, tile_ink) = match self.ruling.verdict {
            Verdict::Valid => (GOOD, GOOD),
            Verdict::Invalid => (FAULT, PLAIN),
            Verdict::Unsure => (DOUBT, DOUBT),
        };
        if self.ruling.verdict != Verdict::Valid {
            draw_cells(image, &self.pixel_from_cell, self.area.cells(), [0.0; 2], tile_ink)?;
        }
        for tile in self.best_tiles() {
            draw_cells(image, &self.pixel_from_cell, &tile.cells, tile.offset, tile_ink)?;
        }
        self.cross_out(image, &self.sight.hidden, DOUBT)?;
        for flaw in &self.ruling.flaws {
            draw_cells(image, &self.pixel_from_cell, &flaw.cells, [0.0; 2], FAULT)?;
            self.cross_out(image, &flaw.cells, FAULT)?;
        }
        for flaw in &self.ruling.flaws {
            draw::label(image, flaw.kind.word(), self.locate(flaw), PLAIN)?;
        }
        let pixels =
            self.area.outline().into_iter().map(|[(x, y), _]| self.pixel_from_cell.apply(Point2::new(x, y).cast()));
        let top_left = pixels.fold(self.centre(), |least, pixel| least.inf(&pixel));
        draw::label(image, self.ruling.verdict.word(), top_left, verdict_ink)
    }

    fn cross_out(&self, image: &mut Image, cells: &[Cell], ink: Ink) -> Result<()> {
        const ARM: f64 = 0.2;
        let stroke = |cell: Cell, arm: Vector2<f64>| {
            [-arm, arm].map(|end| self.pixel_from_cell.apply(middle(cell) + end)).into()
        };
        let strokes = cells.iter().flat_map(|cell| [ARM, -ARM].map(|y| stroke(*cell, Vector2::new(ARM, y))));
        draw::lines(image, &strokes.collect::<Vec<_>>(), ink)
    }
}

/// The outline of some cells, moved by `offset`.
pub fn draw_cells(
    image: &mut Image,
    pixel_from_cell: &Homography,
    cells: &[Cell],
    offset: [f64; 2],
    ink: Ink,
) -> Result<()> {
    let runs = sides_of(cells).into_iter().map(|(cell, next)| {
        let out = (middle(next) - middle(cell)) / 2.0;
        let (at, along) = (middle(cell) + out + Vector2::from(offset), Vector2::new(out.y, out.x));
        vec![pixel_from_cell.apply(at - along), pixel_from_cell.apply(at + along)]
    });
    draw::lines(image, &runs.collect::<Vec<_>>(), ink)
}
