//! Sorts the marks around an area by side and scale, and gathers the rival readings of each spot.

use nalgebra::{Point2, Vector2};
use tableref_referee::ubongo::Shape;

use super::surroundings::{Mark, SCALES};
use crate::ubongo::cells::extent;

/// Readings kept for each spot. It bounds the search.
const MOST_READINGS: usize = 4;
/// Cells from which a mark may well be two tiles.
const LARGE_TILE: usize = 6;
/// Steps by which tiles of one panel may differ in scale: the lattice is carried far beyond the area.
const SCALE_SLACK: usize = 1;

/// The side of an area on which tiles are pictured, as the direction away from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Side {
    away: Vector2<f64>,
    /// The middle of that side of the area's bounding box.
    start: Point2<f64>,
    /// Half of that side's length.
    pub reach: f64,
}

impl Side {
    fn all(area: &Shape) -> [Self; 4] {
        let half = extent(area)[1] / 2.0;
        [Vector2::x(), Vector2::y(), -Vector2::x(), -Vector2::y()].map(|away| Self {
            away,
            start: half + away.component_mul(&half.coords),
            reach: half.coords.perp(&away).abs(),
        })
    }

    /// With the pictures on the left, the die's rows run downwards.
    fn along(&self) -> Vector2<f64> {
        Vector2::new(self.away.y, -self.away.x)
    }

    /// The point `along` the side from its middle and `away` from it.
    pub fn point(&self, along: f64, away: f64) -> Point2<f64> {
        self.start + self.along() * along + self.away * away
    }

    pub fn away_span(&self, mark: &Mark) -> Span {
        self.span(mark, self.away)
    }

    fn span(&self, mark: &Mark, direction: Vector2<f64>) -> Span {
        let [a, b] = mark.bounds.map(|end| (end - self.start).dot(&direction));
        Span { from: a.min(b), to: a.max(b) }
    }
}

/// An interval, in the area's cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub from: f64,
    pub to: f64,
}

impl Span {
    pub fn around(spans: impl Iterator<Item = Self>) -> Self {
        spans.fold(Self { from: f64::MAX, to: f64::MIN }, |a, b| Self { from: a.from.min(b.from), to: a.to.max(b.to) })
    }

    pub fn middle(self) -> f64 {
        (self.from + self.to) / 2.0
    }

    pub fn length(self) -> f64 {
        self.to - self.from
    }

    /// The length that both share, or minus the gap between them.
    pub fn overlap(self, other: Self) -> f64 {
        self.to.min(other.to) - self.from.max(other.from)
    }

    pub fn mostly_overlaps(self, other: Self) -> bool {
        self.overlap(other) > 0.4 * self.length().min(other.length())
    }
}

/// A place where something is pictured.
pub(super) struct Spot<'a> {
    /// Different tiles, best first.
    pub readings: Vec<&'a Mark>,
    pub along: Span,
    pub away: Span,
}

impl<'a> Spot<'a> {
    pub fn best(&self) -> &'a Mark {
        self.readings[0]
    }
}

/// For each side and scale at which the marks could add up to `least_cells`, the spots, best first.
pub(super) fn by_side_and_scale<'a>(marks: &'a [Mark], area: &Shape, least_cells: usize) -> Vec<(Side, Vec<Spot<'a>>)> {
    let mut lists = Vec::new();
    for side in Side::all(area) {
        let mut beyond: Vec<&Mark> = marks.iter().filter(|mark| side.away_span(mark).from > -0.2).collect();
        beyond.sort_by(|a, b| b.fit.support.total_cmp(&a.fit.support));
        for scale in 0..SCALES {
            let mut rivals: Vec<(Span, Span, Vec<&Mark>)> = Vec::new();
            let marks: Vec<&Mark> =
                beyond.iter().copied().filter(|mark| mark.scale.abs_diff(scale) <= SCALE_SLACK).collect();
            for &mark in marks.iter().filter(|mark| !is_two_tiles(mark, &marks)) {
                let (along, away) = (side.span(mark, side.along()), side.away_span(mark));
                match rivals.iter_mut().find(|spot| spot.0.mostly_overlaps(along) && spot.1.mostly_overlaps(away)) {
                    Some(spot) => spot.2.push(mark),
                    None => rivals.push((along, away, vec![mark])),
                }
            }
            if rivals.iter().map(|spot| spot.2[0].fit.size() + 1).sum::<usize>() >= least_cells {
                let spots =
                    rivals.into_iter().map(|(along, away, marks)| Spot { readings: distinct(&marks), along, away });
                lists.push((side, spots.collect()));
            }
        }
    }
    lists
}

/// Whether a large mark is better explained as two of `marks` that have run together.
fn is_two_tiles(whole: &Mark, marks: &[&Mark]) -> bool {
    let is_part = |mark: &&&Mark| {
        mark.fit.quality > whole.fit.quality - 0.05 && mark.fit.size() + 2 <= whole.fit.size() && whole.holds(mark)
    };
    let are_apart = |a: &Mark, b: &Mark| a.gap(b) > -whole.cell() / 2.0;
    let parts = || marks.iter().filter(is_part);
    whole.fit.size() >= LARGE_TILE
        && parts().any(|a| parts().any(|b| are_apart(a, b) && a.fit.support + b.fit.support > whole.fit.support))
}

/// The first few marks that are different tiles.
fn distinct<'a>(marks: &[&'a Mark]) -> Vec<&'a Mark> {
    let mut readings: Vec<&Mark> = Vec::new();
    for &mark in marks {
        if readings.len() < MOST_READINGS && readings.iter().all(|other| other.tile != mark.tile) {
            readings.push(mark);
        }
    }
    readings
}
