//! What the picture itself says of a piece that the network does not see. On a table of its own colour, a part
//! leaves no more than a trace, and must not be called missing.

use nalgebra::{Vector2, Vector3};

use super::fit::{Fit, Layout};
use crate::Image;

/// Pixels by which the piece is shifted each way, since a builder strays and the fit had nothing to hold on to.
const SHIFTS: [f32; 7] = [-4.5, -3.0, -1.5, 0.0, 1.5, 3.0, 4.5];
/// Change of colour over two pixels, as a share of its level, at which an edge is half believed.
const FAINTEST_EDGE: f32 = 0.035;
/// Grey levels added to that level, so that noise in the dark stays small.
const BLACK_LEVEL: f32 = 25.0;
/// Pixels of outline with no edge that are added, so that a sliver proves nothing.
const PRIOR_PIXELS: f32 = 20.0;

/// From 0 to 1: the share of the piece's visible pixels that have its hue anyway. Any shadow passes for grey.
pub fn camouflage(fit: Fit, layout: &Layout, index: usize) -> f32 {
    let paint = fit.kit.paints[fit.kit.kinds[layout.sprites[index].piece.kind].paint];
    if paint.is_neutral() {
        return 0.0;
    }
    let (image, pixels) = (&fit.evidence.segmentation.image, layout.inner_pixels(fit, index));
    pixels.iter().map(|[y, x]| paint.suits(image.pixels()[y * image.width() + x])).sum::<f32>()
        / pixels.len().max(1) as f32
}

/// From -1 to 1: how far the picture's edges, however faint, run along the piece's visible lines and not across them.
pub fn faint_outline(fit: Fit, layout: &Layout, index: usize) -> f32 {
    let (image, in_front) = (&fit.evidence.segmentation.image, layout.in_front_of(index));
    let samples: Vec<_> = layout.sprites[index].visible_samples(&in_front).filter(|sample| sample.outer).collect();
    let length = samples.iter().map(|sample| sample.length).sum::<f32>() + PRIOR_PIXELS;
    let shifted = |shift: Vector2<f32>| {
        let along = samples
            .iter()
            .filter_map(|one| Some(one.length * edge_at(image, one.pixel + shift)?.dot(&Vector2::from(one.across.0))));
        along.sum::<f32>() / length
    };
    SHIFTS.iter().flat_map(|&x| SHIFTS.map(|y| shifted(Vector2::new(x, y)))).fold(-1.0, f32::max)
}

/// In its doubled direction, with a length from 0 to 1.
fn edge_at(image: &Image, pixel: Vector2<f32>) -> Option<Vector2<f32>> {
    let [x, y] = [pixel.x, pixel.y].map(|at| at.round() as usize);
    let colour = |x: usize, y: usize| Vector3::from(image.pixels()[y * image.width() + x].map(f32::from));
    ((1..image.width() - 1).contains(&x) && (1..image.height() - 1).contains(&y)).then(|| {
        let level = colour(x, y).add_scalar(BLACK_LEVEL);
        let [across, down] = [colour(x + 1, y) - colour(x - 1, y), colour(x, y + 1) - colour(x, y - 1)]
            .map(|change| change.component_div(&level));
        Vector2::new(across.norm_squared() - down.norm_squared(), 2.0 * across.dot(&down))
            / (across.norm_squared() + down.norm_squared() + FAINTEST_EDGE.powi(2))
    })
}
