//! Fits the parts' 3D models to the evidence.

mod gravity;
mod ground;
mod leftover;
mod matching;
mod piece;
mod pinhole;
mod pool;
mod propose;
mod refine;
mod scene;
mod search;
mod silhouette;
mod sprite;

pub use ground::Anchor;
pub use piece::Piece;
pub use pinhole::Pinhole;
pub use pool::{Grids, Pool};
pub use refine::refine_scene;
pub use scene::{Layout, PART_COST, Scene, middle};
pub use search::{Readings, carried, first_scene, further_proposals, improve, stand};

use super::evidence::{Evidence, Layer};
use super::kit::Kit;

/// What every step of a fit needs.
#[derive(Clone, Copy)]
pub struct Fit<'a> {
    pub kit: &'a Kit,
    pub evidence: &'a Evidence,
    /// If the camera is to be fitted too, the focal length to expect, in window pixels.
    pub usual_focal: Option<f64>,
}

impl<'a> Fit<'a> {
    pub fn layer(&self, piece: &Piece) -> &'a Layer {
        &self.evidence.layers[self.kit.kinds[piece.kind].paint]
    }
}
