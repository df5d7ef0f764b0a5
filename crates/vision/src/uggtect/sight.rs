//! How well each piece of a scene was seen.

use super::fit::{Fit, Layout, Scene};

/// Agreement from which an edge counts as fully there. A ridge is rarely hit on its crest.
const CLEAR_EDGE: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Sight {
    /// Share of its silhouette that is in the picture and behind no other piece.
    pub visible: f32,
    /// Share of its visible silhouette that lies on edges.
    pub outline: f32,
    /// What its pixels and edges score.
    pub score: f32,
}

impl Sight {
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
        let (width, height) = (fit.evidence.pixels.ncols() as f32, fit.evidence.pixels.nrows());
        let mut area = 0.0;
        sprite.silhouette.for_each_visible(&in_front, |row, [left, right]| {
            if (row as usize) < height {
                area += right.clamp(0.0, width) - left.clamp(0.0, width);
            }
        });
        let outer = sprite.visible_samples(&in_front).filter(|sample| sample.outer);
        let (on_edges, length) = outer.fold((0.0, 1e-6), |(on_edges, length), sample| {
            (on_edges + sample.length * (sample.agreement / CLEAR_EDGE).min(1.0), length + sample.length)
        });
        Self {
            visible: area / sprite.silhouette.area().max(1.0),
            outline: on_edges / length,
            score: layout.seen_score(fit, index),
        }
    }
}
