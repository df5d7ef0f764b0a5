//! Fits the parts' 3D models to the evidence.

mod flush;
mod glance;
mod gravity;
mod ground;
mod leftover;
mod matching;
mod piece;
mod pinhole;
mod pool;
mod propose;
mod ramp;
mod refine;
mod scene;
mod search;
mod silhouette;
mod sizing;
mod sprite;
#[cfg(test)]
mod tests;
mod touching;

pub use glance::glance;
pub use gravity::TOPPLING;
pub use ground::Anchor;
pub use piece::Piece;
pub use pinhole::{FreeCamera, Pinhole};
pub use pool::{Grids, Pool};
pub use propose::{Stage, propose};
pub use ramp::seat_on_ramps;
pub use refine::{refine_camera, refine_scene};
pub use scene::{Layout, PART_COST, Scene, middle};
pub use search::{Readings, carried, first_scene, further_proposals, improve, nudged, stand};
pub use sizing::{Footing, refine_sizes};
pub use sprite::Sprite;

use super::evidence::{Evidence, Layer};
use super::kit::Kit;

/// What every step of a fit needs.
#[derive(Clone, Copy)]
pub struct Fit<'a> {
    pub kit: &'a Kit,
    pub evidence: &'a Evidence,
    /// Present if the camera is to be fitted too.
    pub free_camera: Option<FreeCamera>,
    /// Pieces that were seen before others hid them.
    pub remembered: &'a [Piece],
}

/// Score of a piece that is where one is remembered: that of a small part in plain view.
const REMEMBERED: f32 = 110.0;
/// Share of the kit's thickness, and radians, within which it counts as there.
const AS_REMEMBERED: (f64, f64) = (0.3, 0.3);

impl<'a> Fit<'a> {
    pub fn new(kit: &'a Kit, evidence: &'a Evidence, free_camera: Option<FreeCamera>) -> Self {
        Self { kit, evidence, free_camera, remembered: &[] }
    }

    /// What earlier pictures add to a piece's score.
    pub fn recalled(&self, piece: &Piece) -> f32 {
        let is_it =
            |other: &Piece| other.is_like(self.kit, piece, AS_REMEMBERED.0 * self.kit.thickness, AS_REMEMBERED.1);
        if self.remembered.iter().any(is_it) { REMEMBERED } else { 0.0 }
    }

    pub fn layer(&self, piece: &Piece) -> &'a Layer {
        &self.evidence.layers[self.kit.kinds[piece.kind].paint]
    }
}
