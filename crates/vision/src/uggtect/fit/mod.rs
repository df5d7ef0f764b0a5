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
mod refine;
mod resize;
mod scene;
mod search;
mod silhouette;
mod sprite;
#[cfg(test)]
mod tests;
mod touching;

pub use glance::glance;
pub use gravity::{FLOATING, TOPPLING};
pub use ground::Anchor;
pub use piece::Piece;
pub use pinhole::{FreeCamera, Pinhole};
pub use pool::{Grids, Pool};
pub use propose::Stage;
pub use refine::{refine_camera, refine_scene};
pub use resize::{Resized, resize};
pub use scene::{Layout, PART_COST, Scene, middle};
pub use search::{Readings, best_addition, carried, first_scene, further_proposals, improve, nudged, stand};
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
}

impl<'a> Fit<'a> {
    pub fn layer(&self, piece: &Piece) -> &'a Layer {
        &self.evidence.layers[self.kit.kinds[piece.kind].paint]
    }
}
