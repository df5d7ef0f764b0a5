//! Arranges spots into printed rows, and lets exact cover choose among their readings.

use std::collections::HashMap;

use tableref_referee::ubongo::{Shape, solve};

use super::panel::{LEAST_CLEARANCE, Panel, SAME_GROUND, TILE_LIKE, sorted_tiles};
use super::raster::difference;
use super::spots::{Side, Span, Spot};
use super::surroundings::Mark;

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
/// Cells by which the middle of a single row may lie to one side of the area's.
const MOST_OFF_CENTRE: f64 = 2.0;

/// Cells that a single row is long, at least.
const LEAST_ROW_LENGTH: f64 = 1.6;

fn panel(side: Side, rows: &[Row]) -> Panel {
    let picks = || rows.iter().flat_map(|row| &row.picks);
    let in_order = |row: &Row| {
        let mut picks = row.picks.clone();
        let place = |spot: &Spot| if rows.len() == 1 { spot.along.middle() } else { -spot.away.middle() };
        picks.sort_by(|a, b| place(a.0).total_cmp(&place(b.0)));
        picks.into_iter().map(|(_, mark)| mark.clone()).collect()
    };
    Panel {
        rows: rows.iter().map(in_order).collect(),
        side,
        along: Span::around(rows.iter().map(Row::along)),
        away: Span::around(rows.iter().map(Row::away)),
        quality: picks().map(|(_, mark)| mark.fit.quality).sum::<f32>() / picks().count() as f32,
        is_doubtful: rows.iter().any(|row| row.is_doubtful),
        is_plain: rows.iter().all(|row| row.regret() == 0.0),
    }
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
        rows.windows(DIE_ROWS).filter(is_table).map(|rows| panel(side, rows)).collect()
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
                panels.extend(self.best_row(&group, looks_right).map(|row| panel(side, &[row])));
            }
        }
        panels
    }
}
