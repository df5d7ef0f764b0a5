//! The debug pictures of a monument's fit.

use nalgebra::Point2;

use super::evidence::{Evidence, Plane};
use super::fit::Layout;
use super::hand::Hands;
use super::study::Study;
use crate::{Image, Result, Stages, draw};

/// The window is small, so its pictures are enlarged by this factor.
const ZOOM: usize = 2;
/// Grey levels for each unit of a pixel's score.
const GAIN_LEVELS: f32 = 2000.0;

fn enlarged(pixels: &Plane<[u8; 3]>) -> Result<Image> {
    let mut image = Image::new(pixels.width, pixels.height);
    image.pixels_mut().copy_from_slice(&pixels.values);
    image.resized(pixels.width * ZOOM, pixels.height * ZOOM)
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
pub fn outline(stages: &Stages, evidence: &Evidence, layout: &Layout, name: &str) {
    stages.show(name, || {
        let mut image = enlarged(&evidence.pixels)?;
        for (index, sprite) in layout.sprites.iter().enumerate() {
            for sample in sprite.visible_samples(&layout.in_front_of(index)) {
                let at = Point2::from(sample.pixel.cast::<f64>().add_scalar(0.5) * ZOOM as f64);
                draw::lines(
                    &mut image,
                    &[vec![at, at]],
                    if sample.agreement > 0.3 { draw::GOOD } else { draw::FAULT },
                )?;
            }
        }
        Ok(image)
    });
}

/// A study's evidence, the hands in it, and its best scene so far.
pub fn study(stages: &Stages, study: &Study, step: &str) {
    let (fit, best) = (study.fit(), study.best());
    evidence(stages, fit.evidence, step);
    stages.show(&format!("{step}-hands"), || {
        enlarged(&Hands::beside(fit, best).0.map(|&is_hand| [255 * u8::from(is_hand); 3]))
    });
    outline(stages, fit.evidence, &best.layout(fit), &format!("{step}-scene"));
}
