//! Tells a slab's light side from its dark one, by what the network takes it for, and by comparing it with other
//! parts' faces in the same light.

use nalgebra::{Point2, Vector2, Vector3};
use tableref_referee::uggtect::Part;

use super::fit::{Fit, Layout, Pinhole, Scene};
use super::segmentation::{Class, Segmentation};
use crate::numbers::{quantile, ramp};

/// How bright paints look beside white, in their brightest channel, and how much that is trusted.
const BRIGHTNESS: [(&str, f32, f32); 6] = [
    ("white", 1.0, 1.0),
    ("yellow", 0.97, 1.0),
    ("orange", 0.97, 0.7),
    ("red", 0.86, 0.7),
    ("blue", 0.78, 0.4),
    ("green", 0.62, 0.4),
];
const OTHER_BRIGHTNESS: (f32, f32) = (0.75, 0.2);
/// A slab this bright beside white is midway between light and dark card.
const MIDDLE_GREY: f32 = 0.65;
/// Logarithm of the factor by which a slab must differ from that for each unit of log odds, where another face looks
/// the same way. This, the next and the network's weight were fitted to views with known sides.
const UNIT_MARGIN: f32 = 0.07;
/// Added to that margin for each radian between the slab and the faces that it is compared with.
const MARGIN_PER_RADIAN: f32 = 0.106;
/// Radians between two faces at which their light counts as about a third alike.
const ALIKE_RADIANS: f32 = 0.45;
/// Share of a face that may be in shadow.
const LIT_QUANTILE: f32 = 0.85;
/// The same at worst. A slab under its monument may be lit only in a streak, which counts half.
const STREAK_QUANTILE: f32 = 0.98;
/// Pixels of a face that are enough to know its brightness.
const ENOUGH_PIXELS: f32 = 40.0;
/// A channel at this level may be clipped, so the face may be brighter than it looks.
const CLIPPED_LEVEL: f32 = 5.55;
/// The level that such a face is taken to have lost, and how much it is believed.
const CLIPPED: (f32, f32) = (0.12, 0.5);
/// A face this much darker than the others, as a logarithm, is in shadow.
const SHADOW_DROP: f32 = 0.3;
/// Grey levels added before a logarithm, so that noise in the dark stays small.
const BLACK_LEVEL: f32 = 10.0;
/// The most log odds that the comparison gives. One shadow over the other parts can mislead it by any amount.
const MAX_ODDS: f32 = 3.0;
/// How much the network's log odds count. It is too sure, and takes a middling dark side for light.
const NETWORK_WEIGHT: f32 = 0.65;
/// The log odds that a dark side loses for each factor of e by which the table beside it is darker than elsewhere.
const SHADE_WEIGHT: f32 = 25.0;
/// Pixels left and right of a slab in which the table has the same light.
const SHADE_REACH: f32 = 12.0;
/// Out of 255: a pixel with less of every class is the table's.
const TABLE: u32 = 40;
/// Pixels of doubt that are added to both sides, so that a sliver decides nothing.
const PRIOR_PIXELS: f32 = 25.0;

/// The side of a slab that faces the camera.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub is_light: bool,
    /// The log odds of that.
    pub odds: f32,
}

struct Face {
    normal: Vector3<f64>,
    level: f32,
    streak: f32,
    pixels: usize,
}

pub fn shown_side(fit: Fit, scene: &Scene, layout: &Layout, slab: usize) -> Side {
    let (pixels, classes) = (layout.inner_pixels(fit, slab), &fit.evidence.segmentation.classes);
    let area = |class: Class| {
        pixels.iter().map(|&at| f32::from(classes[at][class as usize]) / 255.0).sum::<f32>() + PRIOR_PIXELS
    };
    let odds = NETWORK_WEIGHT * (area(Class::LightSlab) / area(Class::DarkSlab)).ln()
        + compared_odds(fit, scene, layout, slab).unwrap_or(0.0);
    // A dark mat looks like a shadow, so shade only takes belief away.
    let doubt = if odds > 0.0 { 0.0 } else { SHADE_WEIGHT * shade(fit, layout, slab) };
    Side { is_light: odds > 0.0, odds: (odds.abs() - doubt).max(0.0) }
}

/// The logarithm of the factor by which even the lit table beside the slab is darker than most of the table.
fn shade(fit: Fit, layout: &Layout, slab: usize) -> f32 {
    let (Segmentation { classes, image, .. }, outline) = (&fit.evidence.segmentation, &layout.sprites[slab].silhouette);
    let (mut everywhere, mut beside) = (Vec::new(), Vec::new());
    for (y, x) in ndarray::indices((image.height() / 2, image.width() / 2)).into_iter().map(|(y, x)| (2 * y, 2 * x)) {
        if classes[(y, x)].iter().copied().map(u32::from).sum::<u32>() < TABLE {
            let brightest = brightest(image.pixels()[y * image.width() + x]);
            everywhere.push(brightest);
            beside.extend(outline.holds(Vector2::new(x as f32, y as f32), SHADE_REACH).then_some(brightest));
        }
    }
    if beside.is_empty() {
        0.0
    } else {
        (level(quantile(everywhere, 0.5)) - level(quantile(beside, LIT_QUANTILE))).max(0.0)
    }
}

fn brightest([blue, green, red]: [u8; 3]) -> u8 {
    blue.max(green).max(red)
}

fn level(channel: u8) -> f32 {
    (f32::from(channel) + BLACK_LEVEL).ln()
}

/// The log odds of the light side, from the slab's brightness.
fn compared_odds(fit: Fit, scene: &Scene, layout: &Layout, slab: usize) -> Option<f32> {
    let largest = faces(fit, &scene.camera, layout, slab).into_iter().max_by_key(|face| face.pixels);
    let own = largest.filter(|face| face.pixels as f32 > ENOUGH_PIXELS)?;
    // For each other face: how bright white would be there, its angle to the slab, and its weight.
    let mut references = Vec::new();
    for index in (0..scene.pieces.len()).filter(|&index| !fit.kit.kinds[scene.pieces[index].kind].is_slab()) {
        let (brightness, trust) = brightness(&fit.kit.kinds[scene.pieces[index].kind].part);
        references.extend(faces(fit, &scene.camera, layout, index).iter().map(|face| {
            let angle = face.normal.angle(&own.normal) as f32;
            let (lost, belief) = if face.level > CLIPPED_LEVEL { CLIPPED } else { (0.0, 1.0) };
            let weight = trust
                * belief
                * (face.pixels as f32 / ENOUGH_PIXELS).min(3.0)
                * (-(angle / ALIKE_RADIANS).powi(2)).exp();
            (Vector2::new(face.level + lost - brightness.ln(), angle), weight)
        }));
    }
    // A face far darker than the rest lies in a shadow that the slab's lit side does not.
    let mean_above = |floor: f32| {
        let weighted =
            references.iter().map(|(face, weight)| (face, weight * ramp(face.x, floor - SHADOW_DROP, floor)));
        let (sum, total) = weighted
            .fold((Vector2::zeros(), 0.0), |(sum, total), (face, weight)| (sum + face * weight, total + weight));
        (total > 0.0).then(|| sum / total)
    };
    let white = mean_above(mean_above(mean_above(0.0)?.x)?.x)?;
    let margin = own.level.midpoint(own.streak) - white.x - MIDDLE_GREY.ln();
    Some((margin / (UNIT_MARGIN + MARGIN_PER_RADIAN * white.y)).clamp(-MAX_ODDS, MAX_ODDS))
}

fn brightness(part: &Part) -> (f32, f32) {
    let by_word = BRIGHTNESS.iter().find(|(word, ..)| *word == part.colour);
    by_word.map_or(OTHER_BRIGHTNESS, |&(_, brightness, trust)| (brightness, trust))
}

/// The faces of a piece that show, with the level of each where it is lit.
fn faces(fit: Fit, camera: &Pinhole, layout: &Layout, index: usize) -> Vec<Face> {
    let piece = &layout.sprites[index].piece;
    let (solid, image) = (&fit.kit.kinds[piece.kind].solid, &fit.evidence.segmentation.image);
    let eye = piece.pose.inverse_transform_point(&camera.eye());
    let heights: Vec<_> =
        solid.faces.iter().map(|face| face.normal.dot(&(eye - solid.vertices[face.corners[0]]))).collect();
    let mut levels = vec![Vec::new(); solid.faces.len()];
    for at in layout.inner_pixels(fit, index).into_iter().filter(|&at| fit.layer(piece).own[at] > u8::MAX / 4) {
        // A ray enters a convex solid through the last of the facing planes that it crosses.
        let ray = piece.pose.inverse_transform_vector(&camera.ray(Point2::new(at[1] as f64, at[0] as f64)));
        let facing = (0..heights.len()).filter(|&face| heights[face] > 0.0);
        let crossings = facing.map(|face| (heights[face] / -solid.faces[face].normal.dot(&ray), face));
        if let Some((_, face)) = crossings.max_by(|a, b| a.0.total_cmp(&b.0)) {
            levels[face].push(brightest(image.pixels()[at[0] * image.width() + at[1]]));
        }
    }
    let shown = solid.faces.iter().zip(levels).filter(|(_, levels)| !levels.is_empty());
    shown
        .map(|(face, levels)| Face {
            normal: piece.pose.rotation * face.normal,
            pixels: levels.len(),
            streak: level(quantile(levels.iter().copied(), STREAK_QUANTILE)),
            level: level(quantile(levels, LIT_QUANTILE)),
        })
        .collect()
}
