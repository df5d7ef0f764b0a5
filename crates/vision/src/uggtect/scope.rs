//! The window on one monument with its evidence. Every study of that monument, under any camera, shares it.

use std::sync::Arc;

use nalgebra::{Point2, Vector2};

use super::evidence::Evidence;
use super::fit::Grids;
use super::kit::Kit;
use super::window::{PART_PIXELS, Window};
use crate::{Image, Lens, Result};

/// Parts' thicknesses of table around the parts: at first, at least, and after they were found to reach further.
const FIRST_MARGIN: f64 = 1.8;
const MIN_MARGIN: f64 = 0.5;
const WIDER_MARGIN: f64 = 3.0;
const MAX_WIDENINGS: usize = 2;

/// Where to look in a photo.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    pub lens: Lens,
    /// The least and greatest pixel that the monument is known to have.
    pub bounds: [Point2<f64>; 2],
    pub pixels_per_mm: f64,
    pub up: Vector2<f64>,
    /// Everything within the bounds belongs to it, however far apart.
    pub is_whole: bool,
}

impl Framing {
    pub fn new(lens: Lens, bounds: [Point2<f64>; 2], pixels_per_mm: f64, up: Vector2<f64>) -> Self {
        Self { lens, bounds, pixels_per_mm, up, is_whole: false }
    }
}

pub struct Scope {
    pub framing: Framing,
    pub window: Window,
    pub evidence: Evidence,
    pub grids: Grids,
}

impl Scope {
    /// Widens the window until the parts that stand together lie inside it.
    pub fn of(photo: &Image, kit: &Kit, mut framing: Framing) -> Result<Arc<Self>> {
        let thickness = kit.thickness * framing.pixels_per_mm;
        let grown = |[low, high]: [Point2<f64>; 2], by: f64| {
            [low - Vector2::repeat(by * thickness), high + Vector2::repeat(by * thickness)]
        };
        let middle = nalgebra::center(&framing.bounds[0], &framing.bounds[1]);
        let limit =
            grown(if framing.is_whole { framing.bounds } else { [middle; 2] }, 1.3 * kit.radius / kit.thickness);
        let (mut cut, mut widenings) = (grown(framing.bounds, FIRST_MARGIN), 0);
        loop {
            cut = [cut[0].sup(&limit[0]), cut[1].inf(&limit[1])];
            let window = Window::between(framing.lens, cut, PART_PIXELS / thickness, framing.up);
            let evidence =
                Evidence::gather(window.cut_from(photo)?, kit, (!framing.is_whole).then(|| window.own_pixel(middle)))?;
            if let Some([one, other]) = evidence.bounds().map(|corners| corners.map(|at| window.photo_pixel(at))) {
                framing.bounds = [one.inf(&other), one.sup(&other)];
            }
            let (needed, wider) = (grown(framing.bounds, MIN_MARGIN), grown(framing.bounds, WIDER_MARGIN));
            let before = cut;
            for axis in 0..2 {
                if needed[0][axis].max(limit[0][axis]) < cut[0][axis] {
                    cut[0][axis] = wider[0][axis];
                }
                if needed[1][axis].min(limit[1][axis]) > cut[1][axis] {
                    cut[1][axis] = wider[1][axis];
                }
            }
            if cut == before || widenings == MAX_WIDENINGS {
                return Ok(Arc::new(Self { framing, window, grids: Grids::of(&evidence), evidence }));
            }
            widenings += 1;
        }
    }

    /// The window's pixel in the middle of the parts.
    pub fn middle(&self) -> Point2<f64> {
        self.window.own_pixel(nalgebra::center(&self.framing.bounds[0], &self.framing.bounds[1]))
    }
}
