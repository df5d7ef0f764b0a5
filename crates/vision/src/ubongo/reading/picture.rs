//! One pictured tile, with its rival readings at each size that it may be printed at.

use nalgebra::{Point2, Vector2};

use super::marks::{Blob, MAX_MISFIT, Mark};
use crate::Homography;

/// The smallest pictured cell that is tried, over the area's cell, and the factor to the next. The last is 0.6,
/// well below a loose tile's 1.
const MIN_SCALE: f64 = 0.16;
const SCALE_STEP: f64 = 1.05;
pub(super) const SCALES: usize = 28;
/// Steps by which the pictures of one board may differ in scale: the lattice is carried far beyond the area.
const SCALE_SLACK: usize = 1;
/// Readings that are kept at each scale. It bounds the search.
const MAX_READINGS: usize = 4;
/// [`Mark::misfit`] below which a blob is plainly some tile.
pub(super) const CRISP_MISFIT: f32 = 0.22;

#[derive(Clone)]
pub(super) struct Picture {
    /// In the area's cells.
    pub centre: Point2<f64>,
    /// For each scale, best first.
    pub marks: Vec<Vec<Mark>>,
    pub least_misfit: f32,
    /// What leaving it out of a row costs, in pictured cells.
    pub weight: f32,
}

impl Picture {
    pub fn new(blob: &Blob) -> Self {
        let exact: Vec<Vec<Mark>> =
            (0..SCALES).map(|step| blob.marks(MIN_SCALE * SCALE_STEP.powi(step as i32))).collect();
        let near = |step: usize| {
            best_readings(exact[step.saturating_sub(SCALE_SLACK)..SCALES.min(step + SCALE_SLACK + 1)].iter().flatten())
        };
        Self::with(blob.centre, (0..SCALES).map(near).collect())
    }

    fn with(centre: Point2<f64>, marks: Vec<Vec<Mark>>) -> Self {
        let best = marks.iter().flatten().min_by(|a, b| a.misfit.total_cmp(&b.misfit));
        let least_misfit = best.map_or(MAX_MISFIT, |mark| mark.misfit);
        let weight = (MAX_MISFIT - least_misfit) * best.map_or(0, Mark::size) as f32;
        Self { centre, marks, least_misfit, weight }
    }

    /// With the readings of another look at the same picture too.
    pub fn joined(&self, other: &Self) -> Self {
        let marks = self.marks.iter().zip(&other.marks).map(|(own, more)| best_readings(own.iter().chain(more)));
        Self::with(if self.weight >= other.weight { self.centre } else { other.centre }, marks.collect())
    }

    /// Whether it is plainly some tile.
    pub fn is_crisp(&self) -> bool {
        self.least_misfit < CRISP_MISFIT
    }

    /// Counts cells from `origin`.
    pub fn move_origin(&mut self, origin: Vector2<f64>) {
        self.centre -= origin;
        self.marks.iter_mut().flatten().for_each(|mark| mark.placed = Homography::scaling(1.0, -origin) * mark.placed);
    }
}

/// The best few, each of another tile.
fn best_readings<'a>(all: impl Iterator<Item = &'a Mark>) -> Vec<Mark> {
    let mut all: Vec<&Mark> = all.collect();
    all.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
    let mut marks: Vec<Mark> = Vec::new();
    for mark in all {
        if marks.len() < MAX_READINGS && marks.iter().all(|other| other.tile != mark.tile) {
            marks.push(*mark);
        }
    }
    marks
}
