//! How well each piece of a scene was seen.

use super::fit::{Fit, Layout, Scene};
use crate::numbers::ramp;

/// Agreement from which an edge counts as fully there. A ridge is rarely hit on its crest.
const CLEAR_EDGE: f32 = 0.6;
/// The shares in view, on edges and in its paint, over which a piece goes from a guess to plainly seen.
const PLAIN_VIEW: [f32; 2] = [0.08, 0.3];
const PLAIN_OUTLINE: [f32; 2] = [0.52, 0.8];
const PLAIN_PAINT: [f32; 2] = [0.2, 0.5];
/// A side is open if so many pixels of it show, and less than this share of them lies on edges.
const OPEN_SIDE: (f32, f32) = (25.0, 0.35);

#[derive(Clone, Copy, Debug)]
pub struct Sight {
    /// Share of its silhouette that is in the picture and behind no other piece.
    pub visible: f32,
    /// Share of its visible silhouette that lies on edges.
    pub outline: f32,
    /// Share of it that has the piece's paint inside.
    painted: f32,
    /// What its pixels and edges score.
    pub score: f32,
    /// It is hidden, and counts as wholly seen because it was before.
    pub is_remembered: bool,
}

impl Sight {
    /// A piece with less than this share in view is one that memory may speak for.
    pub const HIDDEN: f32 = 0.35;

    pub fn of_all(fit: Fit, scene: &Scene) -> Vec<Self> {
        let layout = scene.layout(fit);
        (0..scene.pieces.len()).map(|index| Self::of(fit, &layout, index)).collect()
    }

    /// The share of the pieces' visible outlines that lies on edges.
    pub fn mean_outline<'a>(sights: impl Iterator<Item = &'a Self>) -> f32 {
        let (on_edges, seen) = sights.fold((0.0, 1e-9), |(on_edges, seen), sight| {
            (on_edges + sight.outline * sight.visible, seen + sight.visible)
        });
        on_edges / seen
    }

    pub fn of(fit: Fit, layout: &Layout, index: usize) -> Self {
        let (sprite, in_front) = (&layout.sprites[index], layout.in_front_of(index));
        let (width, height) = (fit.evidence.parts.ncols() as f32, fit.evidence.parts.nrows());
        let mut area = 0.0;
        sprite.silhouette.for_each_visible(&in_front, |row, [left, right]| {
            if (row as usize) < height {
                area += right.clamp(0.0, width) - left.clamp(0.0, width);
            }
        });
        let outer = sprite.visible_samples(&in_front).filter(|sample| sample.outer);
        let (mut on_edges, mut painted, mut length) = (0.0, 0.0, 1e-6);
        for sample in outer {
            on_edges += sample.length * (sample.agreement / CLEAR_EDGE).min(1.0);
            painted += sample.length * sample.paint;
            length += sample.length;
        }
        let (visible, score) = (area / sprite.silhouette.area().max(1.0), layout.seen_score(fit, index));
        if visible < Self::HIDDEN && fit.recalled(&sprite.piece) > 0.0 {
            return Self { visible: 1.0, outline: 1.0, painted: 1.0, score, is_remembered: true };
        }
        Self { visible, outline: on_edges / length, painted: painted / length, score, is_remembered: false }
    }

    /// Whether a piece has a long side in view with no edge along it. A sleeve or a sheet of paper that passes for the
    /// slab goes on beyond that side.
    pub fn is_open(layout: &Layout, index: usize) -> bool {
        let in_front = layout.in_front_of(index);
        let outer: Vec<_> = layout.sprites[index].visible_samples(&in_front).filter(|sample| sample.outer).collect();
        outer.chunk_by(|one, next| one.across.0 == next.across.0).any(|side| {
            let length: f32 = side.iter().map(|sample| sample.length).sum();
            let on_edges: f32 =
                side.iter().map(|sample| sample.length * (sample.agreement / CLEAR_EDGE).min(1.0)).sum();
            length > OPEN_SIDE.0 && on_edges < OPEN_SIDE.1 * length
        })
    }

    /// From 0 to 1: how plainly the piece is there.
    pub fn clarity(&self) -> f32 {
        let cues = [(self.visible, PLAIN_VIEW), (self.outline, PLAIN_OUTLINE), (self.painted, PLAIN_PAINT)];
        cues.into_iter().map(|(share, [from, to])| ramp(share, from, to)).product()
    }
}
