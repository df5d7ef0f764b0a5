//! The debug pictures of a monument's fit.

use nalgebra::Point2;

use super::evidence::Plane;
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

/// The edges, each paint's score for and against, and the best scene so far.
pub fn evidence(stages: &Stages, study: &Study, step: &str) {
    let evidence = &study.evidence;
    stages.show(&format!("{step}-edges"), || {
        enlarged(&evidence.edges.0.map(|edge| [(edge.strength() * 255.0) as u8; 3]))
    });
    for (paint, layer) in evidence.layers.iter().enumerate() {
        stages.show(&format!("{step}-paint-{paint}"), || {
            enlarged(&layer.gain.map(|gain| [0, (gain * GAIN_LEVELS) as u8, (-gain * GAIN_LEVELS / 2.0) as u8]))
        });
    }
    stages.show(&format!("{step}-scene"), || {
        let (mut image, layout) = (enlarged(&evidence.pixels)?, study.readings.best().layout(study.fit()));
        for (index, sprite) in layout.sprites.iter().enumerate() {
            for sample in sprite.visible_samples(&layout.in_front_of(index)) {
                let at = Point2::from(sample.pixel.cast::<f64>().add_scalar(0.5) * ZOOM as f64);
                let ink = if sample.agreement > 0.3 { draw::GOOD } else { draw::FAULT };
                draw::lines(&mut image, &[vec![at, at]], ink)?;
            }
        }
        Ok(image)
    });
}
