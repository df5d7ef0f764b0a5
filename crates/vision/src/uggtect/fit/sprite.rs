//! A piece laid over the evidence: what its pixels and edges score, with other pieces in front.

use nalgebra::Vector2;

use super::piece::Piece;
use super::silhouette::Silhouette;
use super::{Fit, Pinhole};
use crate::numbers::ramp;
use crate::uggtect::evidence::{Across, Raster};

/// Pixels between the points at which a line is checked.
const SAMPLE_SPACING: f32 = 2.5;
/// Score taken for each pixel of silhouette, so that a line with no edge under it counts against.
pub const OUTLINE_COST: f32 = 0.23;
/// The same for a crease. Two faces are often lit alike, so a missing crease says little.
pub const CREASE_COST: f32 = 0.17;
/// Pixels. A line this near to a part in front is that part's edge, and counts once.
pub const SHARED_EDGE: f32 = 1.8;
/// Share of its colour's score that a piece keeps with no outline at all, as inside a coaster of its colour.
const MIN_TRUST: f32 = 0.2;
/// Mean agreement along the outline, where the paint is inside it, from which trust rises and at which it is full.
const TRUSTED_OUTLINE: [f32; 2] = [0.12, 0.35];

/// A point on one of a piece's lines.
pub struct Sample {
    pub pixel: Vector2<f32>,
    pub across: Across,
    pub outer: bool,
    pub length: f32,
    /// From 0 to 1: whether the picture has this edge.
    pub agreement: f32,
    /// From 0 to 1, on the silhouette: whether the piece's paint lies just inside.
    pub paint: f32,
}

pub struct Sprite {
    pub piece: Piece,
    pub silhouette: Silhouette,
    pub samples: Vec<Sample>,
    /// Its score with nothing in front.
    pub alone: f32,
    /// The share of its colour's gain that counts.
    trust: f32,
}

impl Sample {
    fn score(&self) -> f32 {
        self.length * (self.agreement - if self.outer { OUTLINE_COST } else { CREASE_COST })
    }
}

impl Sprite {
    pub fn new(fit: Fit, camera: &Pinhole, piece: Piece) -> Self {
        let lines = piece.lines(fit.kit, camera);
        let mut samples = Vec::with_capacity(160);
        let (own, mut bounded, mut painted) = (&fit.layer(&piece).own, 0.0, 1e-6);
        for line in &lines {
            let across = Across::of(line.normal);
            samples.extend(line.points(SAMPLE_SPACING).filter_map(|(_, pixel, length)| {
                let agreement = fit.evidence.edges.agreement(pixel.x, pixel.y, across)?;
                let inside = pixel - line.normal * 2.0;
                let paint = if line.outer { f32::from(own.nearest(inside.x, inside.y)) / 255.0 } else { 0.0 };
                (bounded, painted) = (bounded + length * paint * agreement, painted + length * paint);
                Some(Sample { pixel, across, outer: line.outer, length, agreement, paint })
            }));
        }
        let trust = MIN_TRUST + (1.0 - MIN_TRUST) * ramp(bounded / painted, TRUSTED_OUTLINE[0], TRUSTED_OUTLINE[1]);
        let mut sprite = Self { trust, piece, silhouette: Silhouette::of(&lines), samples, alone: 0.0 };
        sprite.alone = sprite.colour_score(fit, &[]) + sprite.samples.iter().map(Sample::score).sum::<f32>();
        sprite
    }

    /// The score of what is left to see.
    pub fn score(&self, fit: Fit, in_front: &[&Silhouette]) -> f32 {
        if in_front.is_empty() {
            return self.alone;
        }
        self.colour_score(fit, in_front) + self.visible_samples(in_front).map(Sample::score).sum::<f32>()
    }

    /// What this loses by lying behind `other`. It is negative where the hidden part counted against it.
    pub fn loss_behind(&self, fit: Fit, other: &Self) -> f32 {
        let (layer, cover) = (fit.layer(&self.piece), &other.silhouette);
        let overlaps =
            self.silhouette.rows().filter(|(row, _)| (*row as usize) < layer.gain.nrows()).map(|(row, span)| {
                let [left, right] = cover.span(row);
                (row as usize, [left.max(span[0]), right.min(span[1])])
            });
        let colour: f32 =
            overlaps.filter(|(_, [left, right])| left < right).map(|(row, span)| layer.span_gain(row, span)).sum();
        self.trusted(colour)
            + self
                .samples
                .iter()
                .filter(|sample| cover.holds(sample.pixel, SHARED_EDGE))
                .map(Sample::score)
                .sum::<f32>()
    }

    pub fn may_meet(&self, other: &Self) -> bool {
        self.silhouette.may_meet(&other.silhouette, SHARED_EDGE)
    }

    pub fn visible_samples<'a>(&'a self, in_front: &'a [&Silhouette]) -> impl Iterator<Item = &'a Sample> {
        self.samples.iter().filter(|sample| !in_front.iter().any(|cover| cover.holds(sample.pixel, SHARED_EDGE)))
    }

    fn colour_score(&self, fit: Fit, in_front: &[&Silhouette]) -> f32 {
        let (layer, mut score) = (fit.layer(&self.piece), 0.0);
        self.silhouette.for_each_visible(in_front, |row, span| {
            if (row as usize) < layer.gain.nrows() {
                score += layer.span_gain(row as usize, span);
            }
        });
        self.trusted(score)
    }

    /// Colour that speaks against a piece always counts.
    fn trusted(&self, colour: f32) -> f32 {
        colour.min(colour * self.trust)
    }
}
