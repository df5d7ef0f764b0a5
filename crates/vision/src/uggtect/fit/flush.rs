//! From a camera near the table's level, standing on something gives a part no depth, and its size gives
//! little. There, parts that touch are taken to be flush, unless the picture says otherwise.

use nalgebra::Vector3;

use super::piece::Piece;
use super::{Fit, Pinhole};

/// Sine of the angle above a part below which the view counts as level.
const LEVEL_VIEW: f64 = 0.2;
/// Gap, as a share of the kit's thickness, up to which two parts count as touching.
const TOUCHING: f64 = 0.5;
/// Step in depth, as a share of the kit's thickness, at which the belief is half given up.
const STEP_SCALE: f64 = 0.45;
/// Score of two parts being flush.
const FLUSH_SCORE: f64 = 12.0;

/// One part's belief that it is flush with a neighbour.
pub struct Tie {
    pub piece: usize,
    /// Level, and away from the camera.
    pub direction: Vector3<f64>,
    /// Millimetres that the piece would have to move that way.
    pub step: f64,
    /// From 0 to 1.
    pub belief: f64,
}

/// Each touching pair gives two ties. There are none for a camera that looks down.
pub fn ties(fit: Fit, camera: &Pinhole, pieces: &[Piece]) -> Vec<Tie> {
    let (eye, forward) = (camera.eye(), camera.forward().push(0.0));
    let is_level =
        |piece: &Piece| (piece.centre() - eye).normalize().z.abs() < LEVEL_VIEW && !fit.kit.kinds[piece.kind].is_slab();
    let level: Vec<_> = pieces.iter().enumerate().filter(|(_, piece)| is_level(piece)).collect();
    let mut ties = Vec::new();
    for &(index, piece) in &level {
        let axes = [Vector3::x(), Vector3::y(), Vector3::z()].map(|axis| piece.pose.rotation * axis);
        let direction =
            axes.into_iter().max_by(|a, b| a.dot(&forward).abs().total_cmp(&b.dot(&forward).abs())).unwrap_or(forward);
        for &(_, other) in level.iter().filter(|(other, _)| *other != index) {
            if piece.separation(fit.kit, other).gap < TOUCHING * fit.kit.thickness {
                let step = (other.centre() - piece.centre()).dot(&direction);
                ties.push(Tie {
                    piece: index,
                    direction,
                    step,
                    belief: 1.0 / (1.0 + (step / (STEP_SCALE * fit.kit.thickness)).powi(2)),
                });
            }
        }
    }
    ties
}

pub fn score(ties: &[Tie]) -> f32 {
    ties.iter().map(|tie| tie.belief * FLUSH_SCORE / 2.0).sum::<f64>() as f32
}
