//! Arranges pictures into printed rows, and lets exact cover choose among their readings.

use std::collections::HashMap;

use nalgebra::Vector2;
use tableref_referee::ubongo::{Shape, solve};

use super::fit::shape_of;
use super::marks::{MAX_MISFIT, Mark};
use super::picture::{CRISP_MISFIT, Picture, SCALES};
use crate::numbers::quantile;
use crate::ubongo::cells::extent;

/// One for each face of the die.
const DIE_ROWS: usize = 6;
/// Rows that must cover the area for there to be six. Fewer could do so by chance.
const MIN_DIE_ROWS: usize = 4;
/// Cells from the line of one of six rows within which the middles of its pictures lie.
const LANE_REACH: f64 = 0.36;
/// Pictures that are tried for one row. It bounds the search.
const MAX_PICTURES: usize = 8;
/// The mean [`Mark::misfit`] of a row's cells, at most.
const MAX_ROW_MISFIT: f32 = 0.33;
/// The same for any one picture of a clear row.
const MAX_CLEAR_MISFIT: f32 = 0.32;
/// Pictured cells by which a reading must fit better than any with other tiles.
const MIN_LEAD: f32 = 0.45;
/// Pictured cells that a row may give up, by taking readings other than the best or leaving a picture out.
const MAX_REGRET: f32 = 1.3;
/// The share of that regret which a picture left out of one of six rows brings. The other rows show how many belong.
const DIE_ROW_OMISSION: f32 = 0.25;

/// One reading for each of some pictures.
#[derive(Clone, Default)]
struct Row<'a> {
    picks: Vec<&'a Mark>,
    /// In pictured cells, as are the next.
    misfit: f32,
    regret: f32,
    omissions: f32,
    /// How much better its pictures fit other tiles, at any scale.
    strain: f32,
    /// Whether it leaves out what is plainly a picture of its own scale. That tile may lie on the area already.
    skips_one: bool,
    /// Whether it fits well, and no other that covers the area is nearly as good.
    is_clear: bool,
}

impl Row<'_> {
    fn cost(&self) -> f32 {
        self.misfit + self.omissions
    }

    fn tiles(&self) -> Vec<u64> {
        tiles(self.picks.iter().copied())
    }
}

fn tiles<'a>(marks: impl Iterator<Item = &'a Mark>) -> Vec<u64> {
    let mut tiles: Vec<u64> = marks.map(|mark| mark.tile).collect();
    tiles.sort_unstable();
    tiles
}

/// Lists the rows that some pictures allow at one scale.
struct Listing<'a> {
    scale: usize,
    is_die_row: bool,
    rows: Vec<Row<'a>>,
}

impl<'a> Listing<'a> {
    /// Adds every way to bring `row` up by `cells` from `pictures`.
    fn extend(&mut self, row: Row<'a>, pictures: &[&'a Picture], cells: usize) {
        if row.regret > MAX_REGRET + MIN_LEAD {
            return;
        }
        let Some((picture, rest)) = pictures.split_first() else {
            return self.rows.extend((cells == 0 && row.picks.len() > 1).then_some(row));
        };
        let marks = &picture.marks[self.scale];
        let best = marks.first().map_or(MAX_MISFIT, |mark| mark.misfit);
        for pick in marks.iter().filter(|mark| mark.size() <= cells) {
            let (size, mut longer) = (pick.size(), row.clone());
            longer.picks.push(pick);
            longer.misfit += pick.misfit * size as f32;
            longer.regret += (pick.misfit - best) * size as f32;
            longer.strain += (pick.misfit - picture.least_misfit) * size as f32;
            self.extend(longer, rest, cells - size);
        }
        let regret = row.regret + picture.weight * if self.is_die_row { DIE_ROW_OMISSION } else { 1.0 };
        let skips_one = row.skips_one || (best < CRISP_MISFIT && !self.is_die_row);
        self.extend(Row { regret, omissions: row.omissions + picture.weight, skips_one, ..row }, rest, cells);
    }
}

struct Search<'a> {
    area: &'a Shape,
    /// The solver's answers so far.
    answers: HashMap<Vec<u64>, bool>,
}

impl Search<'_> {
    fn list<'p>(&self, pictures: &[&'p Picture], scale: usize, is_die_row: bool) -> Vec<Row<'p>> {
        let mut listing = Listing { scale, is_die_row, rows: Vec::new() };
        listing.extend(Row::default(), &pictures[..pictures.len().min(MAX_PICTURES)], self.area.size());
        listing.rows
    }

    /// The best of `rows` that covers the area.
    fn best_row<'p>(&mut self, mut rows: Vec<Row<'p>>) -> Option<Row<'p>> {
        let limit = MAX_ROW_MISFIT * self.area.size() as f32;
        rows.retain(|row| row.misfit <= limit + MIN_LEAD);
        rows.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        let mut covers = |row: &Row| {
            *self.answers.entry(row.tiles()).or_insert_with_key(|tiles| {
                matches!(solve(self.area, &tiles.iter().copied().map(shape_of).collect::<Vec<_>>()), Ok(Some(_)))
            })
        };
        let mut rows = rows.into_iter();
        let best = rows.find(&mut covers)?;
        let mut close = rows.take_while(|row| row.cost() < best.cost() + MIN_LEAD);
        let has_rival = close.any(|row| row.tiles() != best.tiles() && covers(&row));
        let fits = !best.skips_one && best.picks.iter().all(|mark| mark.misfit <= MAX_CLEAR_MISFIT);
        Some(Row { is_clear: fits && best.regret.max(best.strain) <= MAX_REGRET && !has_rival, ..best })
    }

    /// Six rows that run away from the area, as on the original boards. With them on the left, the first is on top.
    /// One that cannot be read is left empty.
    fn die_rows<'p>(&mut self, mut pictures: Vec<&'p Picture>, away: Vector2<f64>) -> Option<Vec<Row<'p>>> {
        let along = |picture: &Picture| picture.centre.coords.perp(&away);
        // Stray marks between the rows must not join them, so each lane is taken around its densest line.
        let mut lanes: Vec<Vec<&Picture>> = Vec::new();
        let mut heaviest = 0.0_f32;
        // Boards that touch have twice as many.
        while lanes.len() < 2 * DIE_ROWS {
            let is_on = |line: f64, picture: &Picture| (along(picture) - line).abs() < LANE_REACH;
            let weight = |line: &f64| {
                pictures.iter().filter(|picture| is_on(*line, picture)).map(|picture| picture.weight).sum::<f32>()
            };
            let line = pictures.iter().map(|picture| along(picture)).max_by(|a, b| weight(a).total_cmp(&weight(b)));
            let Some(line) = line.filter(|line| weight(line) > heaviest / 3.0) else { break };
            heaviest = heaviest.max(weight(&line));
            lanes.push(pictures.extract_if(.., |picture| is_on(line, picture)).collect());
        }
        lanes.sort_by(|a, b| along(a[0]).total_cmp(&along(b[0])));
        for lane in &mut lanes {
            lane.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            lane.truncate(MAX_PICTURES);
            lane.sort_by(|a, b| b.centre.coords.dot(&away).total_cmp(&a.centre.coords.dot(&away)));
        }
        // Between two boards' rows there is a wider gap.
        let line = |lane: &Vec<&Picture>| lane.iter().map(|picture| along(picture)).sum::<f64>() / lane.len() as f64;
        let widest =
            |six: &[Vec<&Picture>]| six.windows(2).map(|pair| line(&pair[1]) - line(&pair[0])).fold(0.0, f64::max);
        let middle = (extent(self.area)[1] / 2.0).coords.perp(&away);
        let beside = lanes.windows(DIE_ROWS).filter(|six| (line(&six[0])..line(&six[DIE_ROWS - 1])).contains(&middle));
        let lanes = beside.min_by(|a, b| widest(a).total_cmp(&widest(b)))?;
        let read_at = |scale: usize| {
            let read = |lane: &Vec<&'p Picture>| self.best_row(self.list(lane, scale, true));
            let mut rows: Vec<Row> = lanes.iter().map(read).map(Option::unwrap_or_default).collect();
            let usual = quantile(rows.iter().map(|row| row.picks.len()).filter(|length| *length > 0), 0.5);
            rows.iter_mut().filter(|row| row.picks.len() != usual).for_each(|row| *row = Row::default());
            let count = |holds: fn(&Row) -> bool| rows.iter().filter(|row| holds(row)).count();
            let (clear, read) = (count(|row| row.is_clear), count(|row| !row.picks.is_empty()));
            let merit = (clear, read, -rows.iter().map(Row::cost).sum::<f32>());
            (read >= MIN_DIE_ROWS).then_some((merit, rows))
        };
        let best = (0..SCALES).filter_map(read_at).reduce(|best, next| if next.0 > best.0 { next } else { best });
        let (_, mut rows) = best?;
        // An unread lane at either end may be no row at all, which would shift the numbers of the others.
        if [0, DIE_ROWS - 1].iter().any(|end| rows[*end].picks.is_empty()) {
            rows.iter_mut().for_each(|row| row.is_clear = false);
        }
        Some(rows)
    }
}

/// One printed row.
pub(super) struct RowReading {
    /// None if it could not be read.
    pub marks: Vec<Mark>,
    /// Otherwise they are only the best guess.
    pub is_clear: bool,
    /// See [`Row::skips_one`].
    pub skips_one: bool,
    /// The share of its pictures that the marks do not explain.
    pub misfit: f32,
}

impl RowReading {
    /// The better of two readings of one row. If both are clear and they differ, neither is.
    pub fn or(self, other: Self) -> Self {
        if self.is_clear && other.is_clear {
            return Self { is_clear: tiles(other.marks.iter()) == tiles(self.marks.iter()), ..self };
        }
        if (self.is_clear, -self.misfit) >= (other.is_clear, -other.misfit) { self } else { other }
    }
}

/// The best reading in which each row covers the area.
pub(super) fn read(pictures: &[Picture], area: &Shape) -> Option<Vec<RowReading>> {
    let (mut search, half) = (Search { area, answers: HashMap::new() }, extent(area)[1] / 2.0);
    let beyond = |away: &Vector2<f64>| {
        let is_beyond = |picture: &&Picture| (picture.centre - half).dot(away) > half.coords.dot(away).abs();
        pictures.iter().filter(is_beyond).collect::<Vec<_>>()
    };
    let sides = [Vector2::x(), Vector2::y(), -Vector2::x(), -Vector2::y()];
    let rows = sides.iter().find_map(|away| search.die_rows(beyond(away), *away)).or_else(|| {
        // One of six rows covers the area too, but is not the puzzle.
        if sides.iter().any(|away| beyond(away).len() >= 2 * DIE_ROWS) {
            return None;
        }
        // A row runs along its side. Pictures on other sides may be drawings, or a neighbour's.
        let runs_along = |away: &&Vector2<f64>| {
            let [low, high] = crate::boxes::bounds(beyond(away).iter().map(|picture| picture.centre));
            (high - low).perp(away).abs() > (high - low).dot(away).abs()
        };
        let mut groups: Vec<Vec<&Picture>> = sides.iter().filter(runs_along).map(beyond).collect();
        groups.push(pictures.iter().collect());
        groups.retain(|group| group.iter().filter(|picture| picture.is_crisp()).count() < MAX_PICTURES);
        let lists = (0..SCALES).flat_map(|scale| groups.iter().map(move |group| (group, scale)));
        let mut row = search.best_row(lists.flat_map(|(group, scale)| search.list(group, scale, false)).collect())?;
        let place = |mark: &&Mark| mark.placed.apply(extent(&mark.shape())[1] / 2.0) - half;
        let away = row.picks.iter().map(place).sum::<Vector2<f64>>();
        row.picks.sort_by(|a, b| place(a).perp(&away).total_cmp(&place(b).perp(&away)));
        Some(vec![row])
    })?;
    let reading = |row: Row| RowReading {
        marks: row.picks.iter().map(|mark| **mark).collect(),
        is_clear: row.is_clear,
        skips_one: row.skips_one,
        misfit: if row.picks.is_empty() { 1.0 } else { row.cost() / area.size() as f32 },
    };
    Some(rows.into_iter().map(reading).collect())
}
