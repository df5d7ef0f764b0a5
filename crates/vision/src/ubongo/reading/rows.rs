//! Arranges spots into printed rows, and lets exact cover choose among their readings.

use std::collections::HashMap;

use tableref_referee::ubongo::{Shape, solve};

use super::raster::{Colour, difference};
use super::spots::{Side, Span, Spot};
use super::surroundings::{Mark, Surroundings};

/// One for each face of the die.
const DIE_ROWS: usize = 6;
/// Spots considered for one row. It bounds the search.
const MOST_SPOTS: usize = 7;
/// Choices of readings that are put to the solver for one row, at most.
const MOST_TRIES: usize = 16;
/// Support that a row may give up, by taking readings other than the best, so as to cover the area.
const MOST_REGRET: f32 = 2.0;
/// Support by which a row must beat any other that covers the area.
const LEAST_MARGIN: f32 = 0.5;
/// A spot that is this like a tile, relative to those of the row, cannot be left out as ornament.
const TILE_LIKE: f32 = 0.8;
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
/// Cells by which the middle of a single row may lie to one side of the area's.
const MOST_OFF_CENTRE: f64 = 2.0;

/// Cells between tiles that belong to one panel.
const CLOSE_BY: f64 = 0.6;
/// The same for tiles on one stretch of ground.
const ONE_ROW: f64 = 3.0;
/// Cells by which a tile of a row may lie off its middle line.
const IN_LINE: f64 = 0.2;
/// Share of the pixels around each tile of a single row that must be ground.
const LEAST_CLEARANCE: f32 = 0.6;
/// Cells that a single row is long, at least.
const LEAST_ROW_LENGTH: f64 = 1.6;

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
    fn new(side: Side, rows: &[Row]) -> Self {
        let picks = || rows.iter().flat_map(|row| &row.picks);
        let in_order = |row: &Row| {
            let mut picks = row.picks.clone();
            let place = |spot: &Spot| if rows.len() == 1 { spot.along.middle() } else { -spot.away.middle() };
            picks.sort_by(|a, b| place(a.0).total_cmp(&place(b.0)));
            picks.into_iter().map(|(_, mark)| mark.clone()).collect()
        };
        Self {
            rows: rows.iter().map(in_order).collect(),
            side,
            along: Span::around(rows.iter().map(Row::along)),
            away: Span::around(rows.iter().map(Row::away)),
            quality: picks().map(|(_, mark)| mark.fit.quality).sum::<f32>() / picks().count() as f32,
            is_doubtful: rows.iter().any(|row| row.is_doubtful),
            is_plain: rows.iter().all(|row| row.regret() == 0.0),
        }
    }

    /// Whether it is too like tiles to be ornament that happens to add up. Six rows that all add up are no
    /// accident, but specks, stripes and checks do make single rows, mostly of bars and of one shape twice.
    pub fn is_convincing(&self, area: &Shape) -> bool {
        let marks = || self.rows.iter().flatten();
        let repeats = self.tiles().iter().any(|row| row.windows(2).any(|pair| pair[0] == pair[1]));
        let is_box = area.size() as i32 == area.width() * area.height();
        let is_all_boxes = is_box && marks().all(|mark| mark.fit.is_rectangle());
        let [mean, each] = match (repeats || is_all_boxes, self.rows.len()) {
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

fn sorted_tiles<'a>(marks: impl Iterator<Item = &'a Mark>) -> Vec<u64> {
    let mut tiles: Vec<u64> = marks.map(|mark| mark.tile).collect();
    tiles.sort_unstable();
    tiles
}

/// One reading for each of some spots.
#[derive(Clone, Default)]
struct Row<'a> {
    picks: Vec<(&'a Spot<'a>, &'a Mark)>,
    is_doubtful: bool,
}

impl<'a> Row<'a> {
    fn marks(&self) -> impl Iterator<Item = &'a Mark> {
        self.picks.iter().map(|pick| pick.1)
    }

    fn mean(&self, of: fn(&Mark) -> f32) -> f32 {
        self.marks().map(of).sum::<f32>() / self.picks.len() as f32
    }

    fn support(&self) -> f32 {
        self.marks().map(|mark| mark.fit.support).sum()
    }

    fn regret(&self) -> f32 {
        self.picks.iter().map(|(spot, mark)| spot.best().fit.support - mark.fit.support).sum()
    }

    fn along(&self) -> Span {
        Span::around(self.picks.iter().map(|pick| pick.0.along))
    }

    fn away(&self) -> Span {
        Span::around(self.picks.iter().map(|pick| pick.0.away))
    }

    /// Whether its marks have ground all around, unlike the corner of a board or the pieces of one tile.
    fn stands_apart(&self) -> bool {
        self.marks().enumerate().all(|(index, a)| {
            a.clearance >= LEAST_CLEARANCE && self.marks().take(index).all(|b| a.gap(b) > 0.15 * a.cell())
        })
    }

    fn shares_ground(&self, mark: &Mark) -> bool {
        difference(mark.ground, self.picks[0].1.ground) <= SAME_GROUND
    }

    /// Whether `spot` is not in the row, though it looks as much like a pictured tile as those that are.
    fn leaves_out(&self, spot: &Spot) -> bool {
        self.picks.iter().all(|pick| !std::ptr::eq(pick.0, spot))
            && self.shares_ground(spot.best())
            && spot.best().fit.quality >= TILE_LIKE * self.mean(|mark| mark.fit.quality)
            && spot.best().contrast >= 0.5 * self.mean(|mark| mark.contrast)
    }

    /// Adds to `rows` every way to bring this row up by `cells` from `spots`.
    fn extend(&mut self, spots: &[&'a Spot<'a>], cells: usize, rows: &mut Vec<Self>) {
        if cells == 0 && self.picks.len() > 1 {
            rows.push(self.clone());
        }
        for (index, spot) in spots.iter().enumerate() {
            for mark in spot.readings.iter().filter(|mark| mark.fit.size() <= cells) {
                self.picks.push((spot, mark));
                if self.shares_ground(mark) && self.regret() <= MOST_REGRET + LEAST_MARGIN {
                    self.extend(&spots[index + 1..], cells - mark.fit.size(), rows);
                }
                self.picks.pop();
            }
        }
    }
}

/// What each row must do.
pub(super) struct Goal<'a> {
    cells: usize,
    area: Option<&'a Shape>,
    /// The solver's answers so far.
    answers: HashMap<Vec<u64>, bool>,
}

impl<'g> Goal<'g> {
    pub fn covering(area: &'g Shape) -> Self {
        Self { cells: area.size(), area: Some(area), answers: HashMap::new() }
    }

    pub fn adding_up_to(cells: usize) -> Self {
        Self { cells, area: None, answers: HashMap::new() }
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    fn is_met(&mut self, row: &Row) -> bool {
        let Some(area) = self.area else { return true };
        let covers =
            || matches!(solve(area, &row.marks().map(|mark| mark.fit.shape()).collect::<Vec<_>>()), Ok(Some(_)));
        *self.answers.entry(sorted_tiles(row.marks())).or_insert_with(covers)
    }

    /// The readings of the spots on one side, at one scale, in which each row meets the goal.
    pub fn panels(&mut self, side: Side, spots: &[Spot]) -> Vec<Panel> {
        let panels = self.die_rows(side, spots);
        if panels.is_empty() { self.single_rows(side, spots) } else { panels }
    }

    /// The best row that can be made of `spots`, meets the goal and `looks_right`.
    fn best_row<'a>(&mut self, spots: &[&'a Spot<'a>], looks_right: impl Fn(&Row) -> bool) -> Option<Row<'a>> {
        let mut rows = Vec::new();
        Row::default().extend(&spots[..spots.len().min(MOST_SPOTS)], self.cells, &mut rows);
        rows.sort_by(|a, b| b.support().total_cmp(&a.support()));
        let mut rows = rows.into_iter().filter(looks_right).take(MOST_TRIES);
        let mut best = rows.find(|row| self.is_met(row)).filter(|row| row.regret() <= MOST_REGRET)?;
        let mut close = rows.take_while(|row| row.support() > best.support() - LEAST_MARGIN);
        best.is_doubtful =
            close.any(|row| sorted_tiles(row.marks()) != sorted_tiles(best.marks()) && self.is_met(&row));
        Some(best)
    }

    /// Six rows that run away from the area, evenly spaced, as on the original boards.
    fn die_rows(&mut self, side: Side, spots: &[Spot]) -> Vec<Panel> {
        if spots.len() < 2 * DIE_ROWS {
            return Vec::new();
        }
        let mut lanes: Vec<Vec<&Spot>> = Vec::new();
        for spot in spots {
            let overlap = |lane: &Vec<&Spot>| lane[0].along.overlap(spot.along);
            let nearest = lanes.iter_mut().max_by(|a, b| overlap(a).total_cmp(&overlap(b)));
            match nearest.filter(|lane| lane[0].along.mostly_overlaps(spot.along)) {
                Some(lane) => lane.push(spot),
                None => lanes.push(vec![spot]),
            }
        }
        let mut rows = Vec::new();
        for lane in &lanes {
            let is_among = |row: &Row, spot: &Spot| row.away().overlap(spot.away) > 0.0;
            let is_packed = |row: &Row| row.away().length() <= 1.2 * row.picks.len() as f64;
            rows.extend(self.best_row(lane, |row| {
                is_packed(row) && !lane.iter().any(|spot| is_among(row, spot) && row.leaves_out(spot))
            }));
        }
        rows.sort_by(|a, b| a.along().middle().total_cmp(&b.along().middle()));
        let is_table = |rows: &&[Row]| {
            let pitch = (rows[DIE_ROWS - 1].along().middle() - rows[0].along().middle()) / (DIE_ROWS - 1) as f64;
            let is_next = |pair: &[Row]| {
                ((pair[1].along().middle() - pair[0].along().middle()) / pitch - 1.0).abs() < 0.35
                    && pair[0].away().mostly_overlaps(pair[1].away())
                    && pair[0].picks.len() == pair[1].picks.len()
            };
            rows.windows(2).all(is_next)
                && rows[0].along().from < 0.8 - side.reach
                && rows[DIE_ROWS - 1].along().to > side.reach - 0.8
        };
        rows.windows(DIE_ROWS).filter(is_table).map(|rows| Panel::new(side, rows)).collect()
    }

    /// One group of tiles that runs along the area, as on Junior and Mini boards.
    fn single_rows(&mut self, side: Side, spots: &[Spot]) -> Vec<Panel> {
        let looks_right = |row: &Row| {
            let (along, away) = (row.along(), row.away());
            let facing = Span::around([along, Span { from: -side.reach, to: side.reach }].into_iter());
            let is_among = |spot: &Spot| facing.overlap(spot.along) > -0.4 && away.overlap(spot.away) > -0.4;
            row.stands_apart()
                && along.middle().abs() <= MOST_OFF_CENTRE
                && along.length() >= LEAST_ROW_LENGTH.max(0.7 * away.length())
                && !spots.iter().any(|spot| is_among(spot) && row.leaves_out(spot))
        };
        let mut panels = Vec::new();
        let mut tried: Vec<&Spot> = Vec::new();
        for anchor in spots.iter().take(MOST_SPOTS) {
            let is_beside = |a: &Spot, b: &Spot| {
                a.away.overlap(b.away) > -0.8 && difference(a.best().ground, b.best().ground) <= SAME_GROUND
            };
            if !tried.iter().any(|other| is_beside(other, anchor)) {
                tried.push(anchor);
                let group: Vec<&Spot> = spots.iter().filter(|spot| is_beside(anchor, spot)).collect();
                panels.extend(self.best_row(&group, looks_right).map(|row| Panel::new(side, &[row])));
            }
        }
        panels
    }
}
