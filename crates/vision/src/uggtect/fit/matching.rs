//! Looks along short lines across a piece's outline and creases for the edges that belong to them.

use nalgebra::{Point3, Vector2};

use super::piece::Piece;
use super::scene::Layout;
use super::silhouette::Silhouette;
use super::sprite::SHARED_EDGE;
use super::{Fit, Pinhole};
use crate::uggtect::evidence::{Across, Raster};

/// Pixels between the lines along which edges are looked for.
const LINE_SPACING: f32 = 5.0;
/// Pixels. The furthest that a line looks to either side.
pub const MOST_REACH: usize = 8;
/// Pixels from an edge at which the colour to each side is read, clear of its blur.
const BESIDE: usize = 2;
/// How much a step in colour counts beside a ridge. It finds edges too blurred to have one.
const STEP_WEIGHT: f32 = 0.25;
/// How much it counts against a silhouette that the part's colour goes on beyond it.
const SPILL_WEIGHT: f32 = 0.45;
/// Creases are fainter and more often confused with a highlight.
const CREASE_WEIGHT: f32 = 0.6;
/// Weaker matches are noise.
const LEAST_STRENGTH: f32 = 0.06;

/// An image edge that goes with a point of the model.
pub struct Match {
    /// The model's point, in the camera's frame.
    pub seen: Point3<f64>,
    pub normal: Vector2<f64>,
    /// Pixels along the normal from the point to the edge.
    pub offset: f64,
    /// Its strength times the length of line that it stands for, and less if it is far off.
    pub weight: f64,
}

/// The edges within `reach` pixels of the lines of a piece that are not hidden.
pub fn matches(fit: Fit, camera: &Pinhole, piece: &Piece, in_front: &[&Silhouette], reach: usize) -> Vec<Match> {
    let (own, reach) = (&fit.layer(piece).own, reach.min(MOST_REACH));
    let mut found = Vec::with_capacity(96);
    for line in piece.lines(fit.kit, camera) {
        let across = Across::of(line.normal);
        for (along, pixel, length) in line.points(LINE_SPACING) {
            if in_front.iter().any(|cover| cover.holds(pixel, SHARED_EDGE)) {
                continue;
            }
            let mut owned = [0.0; 2 * (MOST_REACH + BESIDE) + 1];
            for (step, owned) in owned.iter_mut().enumerate().take(2 * (reach + BESIDE) + 1) {
                let at = pixel + line.normal * (step as f32 - (reach + BESIDE) as f32);
                *owned = f32::from(own.nearest(at.x, at.y)) / 255.0;
            }
            let (mut ridges, mut best) = ([0.0; 2 * MOST_REACH + 1], (LEAST_STRENGTH, None));
            for step in 0..=2 * reach {
                let (offset, inside, outside) = (step as f32 - reach as f32, owned[step], owned[step + 2 * BESIDE]);
                let at = pixel + line.normal * offset;
                ridges[step] = fit.evidence.edges.agreement(at.x, at.y, across).unwrap_or_default();
                let strength = if line.outer {
                    ridges[step] * inside * (1.0 - SPILL_WEIGHT * outside) + STEP_WEIGHT * (inside - outside).max(0.0)
                } else {
                    CREASE_WEIGHT * ridges[step] * inside.min(outside)
                };
                let strength = strength / (1.0 + (offset / reach as f32).powi(2));
                if strength > best.0 {
                    best = (strength, Some(step));
                }
            }
            if let (strength, Some(step)) = best {
                found.push(Match {
                    seen: line.ends[0] + (line.ends[1] - line.ends[0]) * f64::from(along),
                    normal: line.normal.cast(),
                    offset: f64::from(crest(&ridges[..=2 * reach], step) - reach as f32),
                    weight: f64::from(strength * length / LINE_SPACING),
                });
            }
        }
    }
    found
}

/// The matches of each piece of a scene.
pub fn visible_matches(fit: Fit, camera: &Pinhole, layout: &Layout, reach: usize) -> Vec<Vec<Match>> {
    let of_piece = |index: usize| matches(fit, camera, &layout.sprites[index].piece, &layout.in_front_of(index), reach);
    (0..layout.sprites.len()).map(of_piece).collect()
}

/// The top of the ridge at or beside `step`, to a fraction of a pixel.
fn crest(ridges: &[f32], step: usize) -> f32 {
    let beside = step.saturating_sub(1)..=(step + 1).min(ridges.len() - 1);
    let top = beside.fold(step, |top, other| if ridges[other] > ridges[top] { other } else { top });
    match ridges.get(top.wrapping_sub(1)..top + 2) {
        Some(&[before, at, after]) if 2.0 * at > before + after + 1e-3 => {
            top as f32 + ((after - before) / (2.0 * (2.0 * at - before - after))).clamp(-1.0, 1.0)
        }
        _ => top as f32,
    }
}
