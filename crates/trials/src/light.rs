//! How light falls on a table, as a camera's exposure and white balance leave it.

use std::ops::Range;

use crate::dice::Dice;
use crate::paint::colour::Rgb;
use crate::paint::{Point, step};

/// A round patch with a soft rim.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pool {
    centre: Point,
    radius: f32,
    /// The width of its rim.
    softness: f32,
    strength: f32,
}

impl Pool {
    #[inline]
    fn at(&self, [x, y]: Point) -> f32 {
        let distance = ((x - self.centre[0]).powi(2) + (y - self.centre[1]).powi(2)).sqrt();
        let inside = ((self.radius - distance) / (self.softness + f32::EPSILON) + 0.5).clamp(0.0, 1.0);
        self.strength * inside * inside * (3.0 - 2.0 * inside)
    }
}

/// Lamps, shadows and glare.
#[derive(Clone, Debug)]
pub struct Light {
    /// The level that white gets.
    pub exposure: f32,
    cast: Rgb,
    /// Where a second lamp has its say, and its colour.
    lamp: (Pool, Rgb),
    /// Where there is shade, and how much of each channel it takes.
    shadow: (Pool, Rgb),
    glare: Pool,
    /// Stray light in the lens.
    veil: f32,
    /// The depth of the bands that mains flicker rolls down the picture, their rows for each radian, and their phase.
    bands: [f32; 3],
}

impl Light {
    /// An ordinary room, around a point of the table.
    pub fn new(dice: &mut Dice, around: Point) -> Self {
        let centre = step(around, dice.around(3.2), dice.within(2.0..12.0));
        let lamp = Pool { centre, radius: 8.0, softness: 18.0, strength: dice.around(0.25) };
        Self {
            exposure: dice.within(0.62..1.08),
            // A camera leaves much of a warm bulb's colour in.
            cast: if dice.chance(0.3) { cast(dice, 0.1..0.38) } else { cast(dice, -0.13..0.13) },
            lamp: (lamp, cast(dice, -0.4..0.4)),
            shadow: (Pool::default(), Rgb([1.0; 3])),
            glare: Pool::default(),
            veil: dice.within(0.0..0.16).powi(2),
            bands: [0.0, 1.0, 0.0],
        }
    }

    /// Makes it strongly warm or cold.
    pub fn tint(&mut self, dice: &mut Dice) {
        self.cast = cast(dice, -0.3..0.4);
    }

    /// What a camera's exposure and white balance do between two photos.
    pub fn drift(&mut self, dice: &mut Dice) {
        self.exposure *= dice.scale(0.93..1.07);
        self.cast.0 = self.cast.0.map(|gain| gain * dice.scale(0.98..1.02));
    }

    /// Adds the shadow of a head, whose rim passes near a point.
    pub fn shade(&mut self, dice: &mut Dice, near: Point) {
        let radius = dice.within(3.0..9.0);
        let centre = step(near, dice.around(3.2), radius + dice.around(2.0));
        let pool = Pool { centre, radius, softness: dice.scale(0.4..4.0), strength: dice.within(0.3..0.62) };
        // What light is left comes from other lamps, or from the walls.
        self.shadow = (pool, cast(dice, -0.15..0.08));
    }

    /// Adds a lamp's reflection near a point.
    pub fn dazzle(&mut self, dice: &mut Dice, near: Point) {
        let (centre, radius) = (step(near, dice.around(3.2), dice.within(0.0..5.0)), dice.within(2.0..6.0));
        self.glare = Pool { centre, radius, softness: 2.0 * radius, strength: dice.within(0.1..0.45) };
    }

    /// Adds bands, or rolls them on.
    pub fn flicker(&mut self, dice: &mut Dice) {
        self.bands = [dice.within(0.12..0.28), dice.within(22.0..50.0), dice.around(3.2)];
    }

    /// The gain of each channel at a point of the table in a row of the picture, and the glare on top.
    #[inline]
    pub fn at(&self, point: Point, row: f32) -> (Rgb, f32) {
        let [depth, rows, phase] = self.bands;
        let band = if depth > 0.0 { 1.0 - depth * (0.5 + 0.5 * (row / rows + phase).sin()) } else { 1.0 };
        let (level, lamp) = (self.exposure * band, self.lamp.0.at(point));
        let shade = self.shadow.1.0.map(|share| 1.0 - share * self.shadow.0.at(point));
        let gain = std::array::from_fn(|channel| {
            level * shade[channel] * (self.cast.0[channel] + lamp * self.lamp.1.0[channel])
        });
        (Rgb(gain), self.veil + self.glare.at(point))
    }
}

fn cast(dice: &mut Dice, warmth: Range<f32>) -> Rgb {
    let (green, warmth) = (dice.around(0.15 * warmth.end), dice.within(warmth));
    Rgb([1.0 + 0.4 * warmth, 1.0 + green, 1.0 - warmth])
}
