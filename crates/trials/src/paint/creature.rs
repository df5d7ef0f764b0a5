//! Invented animals and plants. They need not look like any, only have the edges, patches and lines of one.

use tiny_skia::Path;

use super::colour::{BLACK, Rgb, WHITE};
use super::{Brush, Point, blob, disc, polyline, somewhere, squiggle, step, texture};
use crate::dice::Dice;

/// Draws one that about fills the square from -1 to 1.
pub fn creature(brush: &mut Brush, dice: &mut Dice) {
    let (coat, trim) = (Rgb::any(dice), Rgb::any(dice));
    let ink = dice.chance(0.4).then(|| if dice.chance(0.5) { Rgb::ink(dice) } else { coat.mix(BLACK, 0.4) });
    let is_slender = dice.chance(0.3);
    for _ in 0..dice.among(0..7) {
        let (from, angle) = ([dice.around(0.5), dice.around(0.4)], dice.around(3.2));
        let (length, bend) = (dice.within(0.5..1.3), dice.pick(&[0.03, 0.2, 0.7]));
        let (limb, width) = (squiggle(dice, from, angle, length, bend), dice.scale(0.04..0.3));
        if let Some(ink) = ink {
            brush.stroke(&limb, width + 0.06, ink);
        }
        brush.stroke(&limb, width, if dice.chance(0.75) { coat.near(dice, 0.1) } else { trim });
    }
    for part in 0..dice.among(1..5) {
        let (reach, size) = if part == 0 { (0.15, dice.within(0.6..1.05)) } else { (0.65, dice.within(0.2..0.55)) };
        let centre = [dice.around(reach), dice.around(reach)];
        let radii = [size, size * if is_slender { dice.within(0.2..0.45) } else { dice.within(0.55..1.0) }];
        let bulge = dice.pick(&[0.0, 0.05, 0.12, 0.3]);
        let body = if dice.chance(0.15) { wedge(dice, centre, size) } else { blob(dice, centre, radii, bulge) };
        let colour = if dice.chance(0.65) { coat.near(dice, 0.08) } else { Rgb::any(dice) };
        let shades = [colour, colour.near(dice, 0.15)];
        texture::fade(brush, &body, [centre, step(centre, dice.around(3.2), size)], shades);
        if dice.chance(0.55) {
            brush.inside(&body, |brush| markings(brush, dice, &body, colour));
        }
        if let Some(ink) = ink {
            brush.stroke(&body, dice.within(0.02..0.07), ink);
        }
    }
    let head = [dice.around(0.6), dice.around(0.5)];
    face(brush, dice, head);
}

/// Stripes, spots or patches over a coat.
pub fn markings(brush: &mut Brush, dice: &mut Dice, outline: &Path, coat: Rgb) {
    let colour = match dice.among(0..3) {
        0 => Rgb::ink(dice),
        1 => coat.mix(dice.pick(&[BLACK, WHITE]), dice.within(0.2..0.6)),
        _ => Rgb::any(dice),
    };
    match dice.among(0..3) {
        0 => {
            let width = dice.scale(0.04..0.22);
            texture::stripes(brush, dice, outline, width, colour);
        }
        1 => {
            let radius = dice.scale(0.05..0.2);
            texture::spots(brush, dice, outline, radius, colour);
        }
        _ => {
            for _ in 0..dice.among(1..4) {
                let (at, radii) = (somewhere(dice, outline), [dice.within(0.2..0.7), dice.within(0.1..0.4)]);
                brush.fill(&blob(dice, at, radii, 0.15), colour);
            }
        }
    }
}

/// Eyes, and perhaps a mouth.
pub fn face(brush: &mut Brush, dice: &mut Dice, at: Point) {
    let (size, across, has_whites) = (dice.within(0.04..0.17), dice.around(3.2), dice.chance(0.6));
    for eye in (0..dice.among(1..3_u8)).map(|eye| step(at, across, f32::from(eye) * (0.15 + 2.0 * size))) {
        brush.fill(&disc(eye, size), if has_whites { WHITE } else { BLACK });
        brush.fill(&disc(eye, size / 2.0), Rgb::ink(dice));
    }
    if dice.chance(0.5) {
        let length = dice.within(0.3..0.9);
        let mouth = squiggle(dice, step(at, across + 1.8, 0.35), across, length, 0.3);
        brush.stroke(&mouth, dice.within(0.03..0.12), Rgb::any(dice));
    }
}

fn wedge(dice: &mut Dice, centre: Point, size: f32) -> Path {
    let (corners, turn) = (dice.among(3..7_u8), dice.around(3.2));
    let angle = |corner: u8| turn + f32::from(corner) / f32::from(corners) * std::f32::consts::TAU;
    polyline((0..corners).map(|corner| step(centre, angle(corner), size * dice.within(0.6..1.2))), true)
}
