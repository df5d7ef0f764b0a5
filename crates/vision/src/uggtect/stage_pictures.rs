//! The debug pictures of a monument's fit.

use super::evidence::Evidence;
use super::fit::{Fit, Scene};
use crate::{Image, Result, Stages, draw};

/// The window is small, so its pictures are enlarged by this factor.
const ZOOM: usize = 2;
/// The agreement from which a point of an outline is drawn as found.
const ON_AN_EDGE: f32 = 0.3;

fn enlarged(image: &Image) -> Result<Image> {
    image.resized(image.width() * ZOOM, image.height() * ZOOM)
}

/// What the network takes each pixel for.
pub fn evidence(stages: &Stages, evidence: &Evidence) {
    stages.show("segmentation", || enlarged(&evidence.segmentation.picture()));
}

/// The visible lines of a scene: green where they lie on an edge, and red where they do not.
pub fn scene(stages: &Stages, fit: Fit, scene: &Scene, name: &str) {
    stages.show(name, || {
        let (mut image, layout) = (fit.evidence.segmentation.image.clone(), scene.layout(fit));
        let [width, height] = image.size();
        for (index, sprite) in layout.sprites.iter().enumerate() {
            for sample in sprite.visible_samples(&layout.in_front_of(index)) {
                let [red, green, blue] = if sample.agreement > ON_AN_EDGE { draw::GOOD } else { draw::FAULT };
                let [x, y] = [sample.pixel.x, sample.pixel.y].map(|at| at.round() as usize);
                if x < width && y < height {
                    image.pixels_mut()[y * width + x] = [blue, green, red];
                }
            }
        }
        enlarged(&image)
    });
}
