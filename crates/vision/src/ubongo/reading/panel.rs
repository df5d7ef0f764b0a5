//! A reading of a board's pictures, and the reasons to disbelieve one that covers the area.

use tableref_referee::ubongo::Shape;

use super::raster::{Colour, difference};
use super::spots::{Side, Span};
use super::surroundings::{Mark, Surroundings};

/// A spot that is this like a tile, relative to those of the row, cannot be left out as ornament.
pub(super) const TILE_LIKE: f32 = 0.8;
/// The same for a mark that lies right in line with the row.
const FAINT_TILE: f32 = 0.55;
/// The least quality of a panel's marks: their mean, and each one's. Sharp print has 0.6 to 0.8.
const LEAST_QUALITY_OF_SIX_ROWS: [f32; 2] = [0.33, 0.0];
const LEAST_QUALITY_OF_ONE_ROW: [f32; 2] = [0.5, 0.36];
const LEAST_QUALITY_FOR_A_BOX: [f32; 2] = [0.54, 0.42];
const LEAST_QUALITY_WITH_REPEATS: [f32; 2] = [0.62, 0.52];
/// The quality by which one reading is much clearer than another.
const CLEARER: f32 = 0.12;
/// Levels within which two grounds are the same print.
pub(super) const SAME_GROUND: u8 = 45;
/// Cells between tiles that belong to one panel.
const CLOSE_BY: f64 = 0.6;
/// The same for tiles on one stretch of ground.
const ONE_ROW: f64 = 3.0;
/// Cells by which a tile of a row may lie off its middle line.
const IN_LINE: f64 = 0.2;
/// Share of the pixels around each tile of a single row that must be ground.
pub(super) const LEAST_CLEARANCE: f32 = 0.6;

/// A reading of all that is pictured on one side of an area.
#[derive(Clone, Debug)]
pub(super) struct Panel {
    /// In die order.
    pub rows: Vec<Vec<Mark>>,
    pub side: Side,
    pub along: Span,
    pub away: Span,
    /// The mean quality of its marks.
    pub quality: f32,
    /// Whether some row has another reading that is nearly as good.
    pub is_doubtful: bool,
    /// Whether every tile is the best reading of its spot.
    pub is_plain: bool,
}

impl Panel {
    /// Whether it is too like tiles to be ornament that happens to add up. Six rows that all add up are no
    /// accident, but specks, stripes and checks do make single rows, mostly of bars and of one shape twice.
    pub fn is_convincing(&self, area: &Shape) -> bool {
        let marks = || self.rows.iter().flatten();
        let repeats = self.tiles().iter().any(|row| row.windows(2).any(|pair| pair[0] == pair[1]));
        let is_box = area.is_rectangle();
        let is_all_boxes = is_box && marks().all(|mark| mark.fit.is_rectangle());
        let [mean, each] = match (repeats || is_all_boxes, self.rows.len()) {
            (true, _) if repeats && is_all_boxes => return false,
            (true, _) => LEAST_QUALITY_WITH_REPEATS,
            (false, 1) if is_box => LEAST_QUALITY_FOR_A_BOX,
            (false, 1) => LEAST_QUALITY_OF_ONE_ROW,
            (false, _) => LEAST_QUALITY_OF_SIX_ROWS,
        };
        self.quality >= mean && marks().all(|mark| mark.fit.quality >= each)
    }

    /// Whether one of `marks`, at whatever scale, is a much clearer reading of what one of its tiles is part of.
    pub fn is_outdone(&self, marks: &[Mark]) -> bool {
        let outdoes = |other: &Mark, own: &Mark| {
            other.fit.quality > own.fit.quality + CLEARER
                && other.tile != own.tile
                && other.fit.support > 0.8 * own.fit.support
                && other.holds(own)
        };
        self.rows.iter().flatten().any(|own| marks.iter().any(|other| outdoes(other, own)))
    }

    /// Whether it is a single row with more tiles beside it: a piece of a panel that was not read, or the
    /// pictures of the tiles that are still to be laid, whose gap has been taken for the area.
    pub fn is_fragment(&self, surroundings: &Surroundings) -> bool {
        let [row] = &self.rows[..] else { return false };
        let least = |of: fn(&Mark) -> f32| row.iter().map(of).fold(f32::MAX, f32::min);
        let (faintest, weakest) = (least(|own| own.contrast), least(|own| own.fit.quality));
        let is_left_out = |mark: &Mark| {
            let Some(own) = row.iter().min_by(|a, b| a.gap(mark).total_cmp(&b.gap(mark))) else { return false };
            let (gap, steps, quality) = (own.gap(mark), mark.scale.abs_diff(own.scale), mark.fit.quality);
            let is_close =
                gap < CLOSE_BY && steps <= 6 && quality >= TILE_LIKE * self.quality && !mark.fit.is_rectangle();
            let is_in_line = (self.side.away_span(mark).middle() - self.away.middle()).abs() < IN_LINE;
            let is_as_good = quality >= if is_in_line { FAINT_TILE * self.quality } else { weakest };
            gap >= 0.0
                && (is_close || (gap < ONE_ROW && steps <= 4 && is_as_good && surroundings.share_a_ground(own, mark)))
        };
        let may_be_a_tile = |mark: &&Mark| {
            mark.fit.size() > 2
                && (!mark.fit.is_rectangle() || mark.fit.quality >= TILE_LIKE * self.quality)
                && mark.contrast >= 0.4 * faintest
                && mark.clearance >= LEAST_CLEARANCE
                && difference(mark.ground, self.ground()) <= SAME_GROUND
        };
        surroundings.marks.iter().filter(may_be_a_tile).any(is_left_out)
    }

    pub fn support(&self) -> f32 {
        self.rows.iter().flatten().map(|mark| mark.fit.support).sum()
    }

    pub fn ground(&self) -> Colour {
        self.rows[0][0].ground
    }

    /// Equal for panels that list the same tiles.
    pub fn tiles(&self) -> Vec<Vec<u64>> {
        self.rows.iter().map(|row| sorted_tiles(row.iter())).collect()
    }
}

pub(super) fn sorted_tiles<'a>(marks: impl Iterator<Item = &'a Mark>) -> Vec<u64> {
    let mut tiles: Vec<u64> = marks.map(|mark| mark.tile).collect();
    tiles.sort_unstable();
    tiles
}
