//! Pictures of monuments and of printed cards with each pixel's truth, as the network will be shown them.

use anyhow::Result;
use nalgebra::{Point2, Vector2};
use tableref_vision::Image;
use tableref_vision::uggtect::{CHANNELS, EDGE_CHANNELS, UP_CHANNELS, network_input};

use super::room::{self, Furnishing};
use super::set::Set;
use super::tracer::Rendering;
use super::view::{Angle, View, middle};
use super::{building, print};
use crate::camera::Camera;
use crate::dice::Dice;
use crate::light::Light;
use crate::training::{Course, Example, Flip};

/// Pixels along an example. It is far larger than a patch, or the network would learn that parts are what lies far
/// from a picture's edge, and see them all over a large one.
const SIDE: usize = 208;
/// The shares of the scenes that are printed cards, and that are toy blocks.
const PRINTS: f32 = 0.26;
const BLOCKS: f32 = 0.19;
/// The share of tables on which all parts lie apart, as for measuring.
const APART: f32 = 0.14;

/// How the network that marks parts is taught. Thin and faint things count more.
pub const COURSE: Course<CHANNELS> = Course {
    input: |example| network_input(&example.image),
    importance: [1.4, 1.4, 4.0, 1.6, 1.3, 1.2, 1.2, 1.2, 0.8, 12.0, 12.0, 0.8, 0.8],
    turning: 0.2,
    flipped,
    pool: 1500,
    steps_per_scene: 3,
};

/// Edges and the way up turn with the picture.
fn flipped(mut truth: [u8; CHANNELS], flip: Flip) -> [u8; CHANNELS] {
    let mut negate = |channel: usize, is_negated: bool| truth[channel] ^= 255 * u8::from(is_negated);
    negate(EDGE_CHANNELS, flip.is_transposed);
    negate(EDGE_CHANNELS + 1, flip.is_mirrored != flip.is_upturned);
    negate(UP_CHANNELS, flip.is_mirrored);
    negate(UP_CHANNELS + 1, flip.is_upturned);
    if flip.is_transposed {
        truth.swap(UP_CHANNELS, UP_CHANNELS + 1);
    }
    truth
}

/// One monument, on a table or on a card.
pub fn examples(seed: u64, number: u64) -> Result<Vec<Example<CHANNELS>>> {
    let dice = &mut Dice::new(seed, number);
    let is_print = dice.chance(PRINTS);
    let set =
        if !is_print && dice.chance(BLOCKS / (1.0 - PRINTS)) { Set::of_blocks(dice) } else { Set::of_the_box(dice) };
    let mut monument = building::monument(dice, &set.parts);
    if !is_print && dice.chance(APART) {
        monument.truncate(1);
    }
    // Most are as large as the fit sees them, and some as small as the search for a monument does.
    let part_pixels = if dice.chance(0.27) { dice.scale(6.0..15.0) } else { dice.scale(15.0..27.0) };
    let rendering = if is_print {
        let (card, centre) = print::render(dice, &set, &monument, ((part_pixels * 10.5) as usize).max(SIDE));
        let reach = card.size.map(|side| (side - SIDE) as f32 * 0.6);
        cut(&card, centre + Vector2::new(dice.around(reach[0]), dice.around(reach[1])))
    } else {
        let angle = Angle {
            elevation: if dice.chance(0.8) { dice.within(22.0..62.0) } else { dice.within(3.0..85.0) },
            azimuth: dice.around(180.0),
            roll: dice.around(7.0),
            distance: dice.scale(260.0..1100.0),
        };
        let zoom = part_pixels / set.thickness;
        let mut view = View::of(middle(&monument), angle, zoom, [SIDE; 2]);
        let reach = if dice.chance(0.35) { 130.0 } else { 45.0 };
        view.centre += Vector2::new(dice.around(reach), dice.around(reach));
        let furnishing = Furnishing {
            has_cloth: dice.chance(0.33),
            has_crib_sheet: dice.chance(0.12),
            has_mat: dice.chance(0.1),
            clutter: dice.pick(&[0, 2, 4, 8, 14]),
            clearing: 60.0,
        };
        let all = [monument.clone(), building::spares(dice, &set.parts, &monument)].concat();
        let mut rendering = room::render(dice, &set, &all, monument.len(), view, furnishing);
        if dice.chance(if part_pixels < 15.0 { 0.25 } else { 0.08 }) {
            let away = dice.within(0.0..7.0);
            room::reach_in(dice, &mut rendering, view.centre, away, zoom);
        } else if dice.chance(0.05) {
            let away = dice.within(-3.0..3.0);
            room::hold_in(dice, &mut rendering, view.centre, away, zoom);
        }
        rendering
    };
    let image = photograph(dice, &rendering, part_pixels)?;
    Ok(vec![Example { image, empty: None, truth: rendering.truth }])
}

fn cut(whole: &Rendering, centre: Point2<f32>) -> Rendering {
    let [left, top] = [0, 1].map(|axis| ((centre[axis] - SIDE as f32 / 2.0) as usize).min(whole.size[axis] - SIDE));
    let places = || (0..SIDE * SIDE).map(|at| (top + at / SIDE) * whole.size[0] + left + at % SIDE);
    Rendering {
        size: [SIDE; 2],
        colours: places().map(|at| whole.colours[at]).collect(),
        truth: places().map(|at| whole.truth[at]).collect(),
    }
}

fn photograph(dice: &mut Dice, rendering: &Rendering, part_pixels: f32) -> Result<Image> {
    let blur = if dice.chance(0.87) { dice.scale(0.45..0.9) } else { dice.scale(0.04..0.09) * part_pixels };
    let camera = Camera {
        blur: [blur, blur * dice.scale(0.8..1.25)],
        sharpening: dice.pick(&[0.0, 0.0, 0.4]),
        noise: dice.scale(0.4..3.5),
        quality: dice.pick(&[70, 85, 93, 98, 98]),
        ..Camera::facing(rendering.size, part_pixels)
    };
    let mut light = Light::new(dice, camera.target);
    light.exposure *= dice.pick(&[0.6, 0.9, 1.0, 1.0, 1.1, 1.1, 1.1, 1.15, 1.2, 1.35]);
    if dice.chance(0.1) {
        light.shade(dice, camera.target);
    }
    if dice.chance(0.04) {
        light.dazzle(dice, camera.target);
    }
    if dice.chance(0.06) {
        light.flicker(dice);
    }
    if dice.chance(0.06) {
        light.tint(dice);
    }
    camera.reshoot(dice, &light, &rendering.colours)
}
