//! Arranges pictures into printed rows, and lets exact cover choose among their readings.

use std::collections::HashMap;

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::{Shape, solve};

use super::marks::{Blob, MAX_MISFIT, Mark};
use crate::ubongo::cells::extent;

/// The smallest pictured cell that is tried, over the area's cell, and the factor to the next. The last is 0.6,
/// well below a loose tile's 1.
const MIN_SCALE: f64 = 0.16;
const SCALE_STEP: f64 = 1.05;
const SCALES: usize = 28;
/// Steps by which the pictures of one board may differ in scale: the lattice is carried far beyond the area.
const SCALE_SLACK: usize = 1;
/// One for each face of the die.
const DIE_ROWS: usize = 6;
/// Cells from the line of one of six rows within which the middles of its pictures lie.
const LANE_REACH: f64 = 0.36;
/// Pictures that are tried for one row, and readings of each. They bound the search.
const MAX_PICTURES: usize = 8;
const MAX_READINGS: usize = 4;
/// The mean [`Mark::misfit`] of a row's cells, at most.
const MAX_ROW_MISFIT: f32 = 0.33;
/// The same for any one picture of a clear row.
const MAX_CLEAR_MISFIT: f32 = 0.32;
/// The same for a blob that is plainly some tile.
const CRISP_MISFIT: f32 = 0.22;
/// Pictured cells by which a reading must fit better than any with other tiles.
const MIN_LEAD: f32 = 0.45;
/// Pictured cells that a row may give up, by taking readings other than the best or leaving a picture out.
const MAX_REGRET: f32 = 1.3;

/// A blob, with its readings at each scale.
#[derive(Clone)]
pub(super) struct Picture {
    blob: Blob,
    marks: Vec<Vec<(Shape, Mark)>>,
    least_misfit: f32,
    /// What leaving it out of a row costs, in pictured cells.
    weight: f32,
}

impl Picture {
    pub fn new(blob: Blob) -> Self {
        let exact: Vec<Vec<Mark>> =
            (0..SCALES).map(|step| blob.marks(MIN_SCALE * SCALE_STEP.powi(step as i32))).collect();
        let mut tiles: HashMap<Shape, Shape> = HashMap::new();
        let near = |step: usize| {
            let mut all: Vec<&Mark> =
                exact[step.saturating_sub(SCALE_SLACK)..SCALES.min(step + SCALE_SLACK + 1)].iter().flatten().collect();
            all.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
            let mut marks: Vec<(Shape, Mark)> = Vec::new();
            for mark in all {
                let tile = tiles.entry(mark.shape.clone()).or_insert_with(|| mark.shape.canonical_tile());
                if marks.len() < MAX_READINGS && marks.iter().all(|(other, _)| other != tile) {
                    marks.push((tile.clone(), mark.clone()));
                }
            }
            marks
        };
        let best = exact.iter().flatten().min_by(|a, b| a.misfit.total_cmp(&b.misfit));
        let least_misfit = best.map_or(MAX_MISFIT, |mark| mark.misfit);
        let weight = (MAX_MISFIT - least_misfit) * best.map_or(0, |mark| mark.shape.size()) as f32;
        Self { marks: (0..SCALES).map(near).collect(), least_misfit, weight, blob }
    }

    pub fn centre(&self) -> Point2<f64> {
        self.blob.centre
    }

    /// Whether it is plainly some tile.
    pub fn is_crisp(&self) -> bool {
        self.least_misfit < CRISP_MISFIT
    }
}

/// One reading for each of some pictures.
#[derive(Clone, Default)]
struct Row<'a> {
    picks: Vec<&'a (Shape, Mark)>,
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

    fn tiles(&self) -> Vec<Shape> {
        let mut tiles: Vec<Shape> = self.picks.iter().map(|(tile, _)| tile.clone()).collect();
        tiles.sort_unstable();
        tiles
    }
}

/// Adds to `rows` every way to bring `row` up by `cells` from `pictures`.
fn extend<'a>(row: Row<'a>, pictures: &[&'a Picture], scale: usize, cells: usize, rows: &mut Vec<Row<'a>>) {
    if row.regret > MAX_REGRET + MIN_LEAD {
        return;
    }
    let Some((picture, rest)) = pictures.split_first() else {
        return rows.extend((cells == 0 && row.picks.len() > 1).then_some(row));
    };
    let best = picture.marks[scale].first().map_or(MAX_MISFIT, |(_, mark)| mark.misfit);
    for pick in picture.marks[scale].iter().filter(|(tile, _)| tile.size() <= cells) {
        let (size, mut longer) = (pick.0.size(), row.clone());
        longer.picks.push(pick);
        longer.misfit += pick.1.misfit * size as f32;
        longer.regret += (pick.1.misfit - best) * size as f32;
        longer.strain += (pick.1.misfit - picture.least_misfit) * size as f32;
        extend(longer, rest, scale, cells - size, rows);
    }
    let omissions = row.omissions + picture.weight;
    let skips_one = row.skips_one || best < CRISP_MISFIT;
    extend(Row { regret: row.regret + picture.weight, omissions, skips_one, ..row }, rest, scale, cells, rows);
}

struct Search<'a> {
    area: &'a Shape,
    /// The solver's answers so far.
    answers: HashMap<Vec<Shape>, bool>,
}

impl Search<'_> {
    /// The best row that covers the area and is made of one of the `groups`.
    fn best_row<'p>(&mut self, groups: &[Vec<&'p Picture>], scales: impl Iterator<Item = usize>) -> Option<Row<'p>> {
        let mut rows = Vec::new();
        for scale in scales {
            for group in groups {
                extend(Row::default(), &group[..group.len().min(MAX_PICTURES)], scale, self.area.size(), &mut rows);
            }
        }
        let limit = MAX_ROW_MISFIT * self.area.size() as f32;
        rows.retain(|row| row.misfit <= limit + MIN_LEAD);
        rows.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        let mut covers = |row: &Row| {
            *self.answers.entry(row.tiles()).or_insert_with_key(|tiles| matches!(solve(self.area, tiles), Ok(Some(_))))
        };
        let mut rows = rows.into_iter();
        let best = rows.find(&mut covers)?;
        let mut close = rows.take_while(|row| row.cost() < best.cost() + MIN_LEAD);
        let has_rival = close.any(|row| row.tiles() != best.tiles() && covers(&row));
        let fits = !best.skips_one && best.picks.iter().all(|(_, mark)| mark.misfit <= MAX_CLEAR_MISFIT);
        Some(Row { is_clear: fits && best.regret.max(best.strain) <= MAX_REGRET && !has_rival, ..best })
    }

    /// Six rows that run away from the area, as on the original boards. With them on the left, the first is on top.
    fn die_rows<'p>(&mut self, mut pictures: Vec<&'p Picture>, away: Vector2<f64>) -> Option<Vec<Row<'p>>> {
        let along = |picture: &Picture| picture.blob.centre.coords.perp(&away);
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
            lane.sort_by(|a, b| b.blob.centre.coords.dot(&away).total_cmp(&a.blob.centre.coords.dot(&away)));
        }
        // Between two boards' rows there is a wider gap.
        let line = |lane: &Vec<&Picture>| lane.iter().map(|picture| along(picture)).sum::<f64>() / lane.len() as f64;
        let widest =
            |six: &[Vec<&Picture>]| six.windows(2).map(|pair| line(&pair[1]) - line(&pair[0])).fold(0.0, f64::max);
        let middle = (extent(self.area)[1] / 2.0).coords.perp(&away);
        let beside = lanes.windows(DIE_ROWS).filter(|six| (line(&six[0])..line(&six[DIE_ROWS - 1])).contains(&middle));
        let lanes = beside.min_by(|a, b| widest(a).total_cmp(&widest(b)))?;
        let mut best: Option<((bool, f32), Vec<Row>)> = None;
        for scale in 0..SCALES {
            let rows: Option<Vec<Row>> =
                lanes.iter().map(|lane| self.best_row(std::slice::from_ref(lane), scale..=scale)).collect();
            if let Some(rows) = rows.filter(|rows| rows.iter().all(|row| row.picks.len() == rows[0].picks.len())) {
                // A scale at which every row is clear comes first.
                let cost = (!rows.iter().all(|row| row.is_clear), rows.iter().map(Row::cost).sum());
                best = best.filter(|(least, _)| *least < cost).or(Some((cost, rows)));
            }
        }
        best.map(|(_, rows)| rows)
    }
}

/// The printed rows.
pub(super) struct Reading {
    pub rows: Vec<Vec<Mark>>,
    /// Otherwise they are only the best guess.
    pub is_clear: bool,
    /// The share of the pictures that they do not explain.
    pub misfit: f32,
}

impl Reading {
    /// The `trusted` reading, which another that agrees with it can make clear. That other alone is only a guess.
    pub fn settle(trusted: Option<Self>, other: Option<Self>) -> Option<Self> {
        let Some(trusted) = trusted else { return other.map(|other| Self { is_clear: false, ..other }) };
        let is_borne_out = other.is_some_and(|other| other.is_clear && other.tiles() == trusted.tiles());
        Some(Self { is_clear: trusted.is_clear || is_borne_out, ..trusted })
    }

    fn tiles(&self) -> Vec<Vec<Shape>> {
        self.rows.iter().map(|row| row.iter().map(|mark| mark.shape.canonical_tile()).collect()).collect()
    }
}

/// The best reading in which each row covers the area.
pub(super) fn read(pictures: &[Picture], area: &Shape) -> Option<Reading> {
    let (mut search, half) = (Search { area, answers: HashMap::new() }, extent(area)[1] / 2.0);
    let beyond = |away: &Vector2<f64>| {
        let is_beyond = |picture: &&Picture| (picture.blob.centre - half).dot(away) > half.coords.dot(away).abs();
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
            let [low, high] = crate::boxes::bounds(beyond(away).iter().map(|picture| picture.blob.centre));
            (high - low).perp(away).abs() > (high - low).dot(away).abs()
        };
        let mut groups: Vec<Vec<&Picture>> = sides.iter().filter(runs_along).map(beyond).collect();
        groups.push(pictures.iter().collect());
        groups.retain(|group| group.iter().filter(|picture| picture.is_crisp()).count() < MAX_PICTURES);
        let mut row = search.best_row(&groups, 0..SCALES)?;
        let place = |(_, mark): &&(Shape, Mark)| mark.placed.apply(extent(&mark.shape)[1] / 2.0) - half;
        let away = row.picks.iter().map(place).sum::<Vector2<f64>>();
        row.picks.sort_by(|a, b| place(a).perp(&away).total_cmp(&place(b).perp(&away)));
        Some(vec![row])
    })?;
    let marks = |row: &Row| row.picks.iter().map(|(_, mark)| mark.clone()).collect();
    let misfit = rows.iter().map(Row::cost).sum::<f32>() / (rows.len() * area.size()) as f32;
    Some(Reading { misfit, rows: rows.iter().map(marks).collect(), is_clear: rows.iter().all(|row| row.is_clear) })
}
