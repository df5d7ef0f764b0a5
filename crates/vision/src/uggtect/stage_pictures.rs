//! The debug pictures of a monument's fit.

use ndarray::Array2;

use super::evidence::{Evidence, Raster};
use super::fit::{Fit, Layout, Scene};
use super::hand::Hands;
use crate::{Image, Result, Stages, draw};

/// The window is small, so its pictures are enlarged by this factor.
const ZOOM: usize = 2;
/// Grey levels for each unit of a pixel's score.
const GAIN_LEVELS: f32 = 2000.0;
/// The agreement from which a point of an outline is drawn as found.
const ON_AN_EDGE: f32 = 0.3;

fn enlarged(pixels: &Array2<[u8; 3]>) -> Result<Image> {
    let mut image = Image::new(pixels.ncols(), pixels.nrows());
    image.pixels_mut().copy_from_slice(pixels.values());
    image.resized(pixels.ncols() * ZOOM, pixels.nrows() * ZOOM)
}

/// The edges, and each paint's score for and against.
pub fn evidence(stages: &Stages, evidence: &Evidence, step: &str) {
    stages.show(&format!("{step}-edges"), || {
        enlarged(&evidence.edges.ridges.map(|edge| [(edge.strength() * 255.0) as u8; 3]))
    });
    for (paint, layer) in evidence.layers.iter().enumerate() {
        stages.show(&format!("{step}-paint-{paint}"), || {
            enlarged(&layer.gain.map(|gain| [0, (gain * GAIN_LEVELS) as u8, (-gain * GAIN_LEVELS / 2.0) as u8]))
        });
    }
}

/// The visible lines of some pieces: green where they lie on an edge, and red where they do not.
pub fn outline(stages: &Stages, evidence: &Evidence, name: &str, layout: impl FnOnce() -> Layout) {
    stages.show(name, || {
        let (mut pixels, layout) = (evidence.pixels.clone(), layout());
        for (index, sprite) in layout.sprites.iter().enumerate() {
            for sample in sprite.visible_samples(&layout.in_front_of(index)) {
                let [red, green, blue] = if sample.agreement > ON_AN_EDGE { draw::GOOD } else { draw::FAULT };
                let [x, y] = [sample.pixel.x, sample.pixel.y].map(|at| at.round() as usize);
                if x < pixels.ncols() && y < pixels.nrows() {
                    pixels[[y, x]] = [blue, green, red];
                }
            }
        }
        enlarged(&pixels)
    });
}

/// A study's evidence, the hands in it, and its best scene so far.
pub fn study(stages: &Stages, fit: Fit, best: &Scene, step: &str) {
    evidence(stages, fit.evidence, step);
    stages.show(&format!("{step}-hands"), || {
        enlarged(&Hands::beside(fit, best).0.map(|&is_hand| [255 * u8::from(is_hand); 3]))
    });
    outline(stages, fit.evidence, &format!("{step}-scene"), || best.layout(fit));
}
