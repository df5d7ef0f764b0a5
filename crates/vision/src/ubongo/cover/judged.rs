//! A ruling together with where its board lies, so that it can be put into words and drawn.

use nalgebra::{Point2, Vector2};
use tableref_referee::Verdict;
use tableref_referee::ubongo::{
    Cell, CoverDoubt, CoverFlaw, CoverFlawKind, CoverRuling, CoverSight, Puzzle, SeenTile, Shape, judge_cover,
};

use super::scene::Scene;
use super::{odds, sight};
use crate::boxes::holds;
use crate::draw::{self, DOUBT, FAULT, GOOD, Ink, PLAIN};
use crate::ubongo::cells::{extent, middle, sides_of, size_of};
use crate::{Homography, Image, Result, Stages};

/// A flaw within this share of the area's reach from its centre is "in the middle", each way.
const MIDDLE: f64 = 0.35;
/// Cells that must show beside a hand before an area can be said to look covered.
const LEAST_IN_VIEW: usize = 3;

/// One board and the ruling on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JudgedBoard {
    /// Unknown if the pictured tiles could not be read.
    pub puzzle: Option<Puzzle>,
    /// The verdict, with its flaws or its doubt.
    pub ruling: CoverRuling,
    pub(crate) sight: CoverSight,
    pub(crate) pixel_from_cell: Homography,
    /// Whether a good part of the area is in view, and none of it bare.
    pub(crate) looks_covered: bool,
    area: Shape,
}

impl JudgedBoard {
    pub(crate) fn of(scene: &Scene, view: View, puzzle: &Puzzle, die: Option<u8>, stages: &Stages) -> Self {
        let cut_off = puzzle.area.cells().iter().copied().filter(|cell| !view.shows(*cell)).collect();
        let sight = sight::read(scene, &puzzle.area, puzzle.rows_for(die), cut_off, stages);
        let in_view: Vec<&Cell> = puzzle.area.cells().iter().filter(|cell| !sight.hidden.contains(cell)).collect();
        let looks_covered = in_view.len() >= LEAST_IN_VIEW
            && in_view.iter().all(|cell| odds::covered(scene, &puzzle.area, **cell) > 0.0);
        Self { looks_covered, ..Self::from_sight(sight, view.pixel_from_cell, puzzle, die) }
    }

    /// A puzzle with no rows stands for one whose pictures were not read.
    pub(crate) fn from_sight(sight: CoverSight, pixel_from_cell: Homography, puzzle: &Puzzle, die: Option<u8>) -> Self {
        let known = (!puzzle.choices.is_empty()).then(|| puzzle.clone());
        let ruling = judge_cover(known.as_ref(), die, &sight);
        Self { puzzle: known, ruling, sight, pixel_from_cell, looks_covered: false, area: puzzle.area.clone() }
    }

    pub(crate) fn unsure(doubt: CoverDoubt, pixel_from_cell: Homography, puzzle: &Puzzle) -> Self {
        Self {
            ruling: CoverRuling::unsure(doubt),
            ..Self::from_sight(CoverSight::default(), pixel_from_cell, puzzle, None)
        }
    }

    /// The same board, with no verdict.
    pub(crate) fn doubted(self, doubt: CoverDoubt) -> Self {
        Self { ruling: CoverRuling::unsure(doubt), ..self }
    }

    /// The same ruling, on a board whose pictures were read.
    pub(crate) fn with_puzzle(self, puzzle: Puzzle) -> Self {
        Self { puzzle: Some(puzzle), ..self }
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

    /// A flaw in players' words. Left and right are as seen in the picture.
    pub fn describe(&self, flaw: &CoverFlaw) -> String {
        let (place, count) = (self.place_words(flaw), flaw.cells.len());
        match flaw.kind {
            CoverFlawKind::Gap if count == self.area.size() => "no tile lies on the area yet".into(),
            CoverFlawKind::Gap if count == 1 => format!("a square is not covered {place}"),
            CoverFlawKind::Gap => format!("{count} squares are not covered {place}"),
            CoverFlawKind::Overhang => format!("a tile lies over the outline {place}"),
            CoverFlawKind::Overlap => format!("one tile lies on another {place}"),
            _ => format!("the tile of {count} squares {place} is not one of the pictured tiles"),
        }
    }

    /// How far right and down of the area's middle a flaw lies in the picture, as shares of the area's reach.
    pub fn offset(&self, flaw: &CoverFlaw) -> Vector2<f64> {
        let from_centre = |cell: &Cell| (self.pixel_from_cell.apply(middle(*cell)) - self.centre()).abs();
        let reach = self.area.cells().iter().map(from_centre).fold(Vector2::repeat(1.0), |most, next| most.sup(&next));
        (self.locate(flaw) - self.centre()).component_div(&reach)
    }

    fn place_words(&self, flaw: &CoverFlaw) -> String {
        let offset = self.offset(flaw);
        let word =
            |value: f64, words: [&'static str; 2]| (value.abs() > MIDDLE).then(|| words[usize::from(value > 0.0)]);
        match (word(offset.y, ["top", "bottom"]), word(offset.x, ["left", "right"])) {
            (Some(row), Some(side)) => format!("at the {row} {side}"),
            (Some(only), None) | (None, Some(only)) => format!("at the {only}"),
            (None, None) => "in the middle".into(),
        }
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

/// Where a lattice lies in a picture of some size.
#[derive(Clone, Copy)]
pub struct View {
    pub pixel_from_cell: Homography,
    size: Vector2<f64>,
}

impl View {
    pub fn new(image: &Image, pixel_from_cell: Homography) -> Self {
        Self { pixel_from_cell, size: Vector2::new(image.width(), image.height()).cast() }
    }

    /// Whether most of a cell is in the picture.
    fn shows(&self, cell: Cell) -> bool {
        let corners =
            [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| middle(cell) + Vector2::new(x, y) / 4.0);
        corners
            .iter()
            .all(|corner| holds(&[Point2::origin(), self.size.into()], self.pixel_from_cell.apply(*corner), 0.0))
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
