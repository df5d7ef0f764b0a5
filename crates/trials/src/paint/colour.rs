//! Colours as a camera would give them in white light.

use tiny_skia::{Color, Shader};

use crate::dice::Dice;

/// Red, green and blue, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgb(pub [f32; 3]);

pub const BLACK: Rgb = Rgb([0.0; 3]);
pub const WHITE: Rgb = Rgb([1.0; 3]);

impl Rgb {
    /// From a hue in degrees, a saturation and a value.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        Self([5.0, 3.0, 1.0].map(|offset: f32| {
            let sector = (offset + hue / 60.0).rem_euclid(6.0);
            value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
        }))
    }

    /// A paint for children.
    pub fn bright(dice: &mut Dice) -> Self {
        Self::hsv(dice.within(0.0..360.0), dice.within(0.3..0.97), dice.within(0.4..0.95))
    }

    /// Nearly black.
    pub fn ink(dice: &mut Dice) -> Self {
        Self::hsv(dice.within(0.0..360.0), dice.within(0.0..0.5), dice.within(0.04..0.24))
    }

    /// White, cream or light grey.
    pub fn pale(dice: &mut Dice) -> Self {
        let hue = if dice.chance(0.75) { dice.within(25.0..70.0) } else { dice.within(0.0..360.0) };
        Self::hsv(hue, dice.within(0.0..0.18), dice.within(0.82..0.98))
    }

    /// From the palest to the darkest.
    pub fn skin(dice: &mut Dice) -> Self {
        Self::hsv(dice.within(8.0..32.0), dice.within(0.1..0.58), dice.within(0.28..0.98))
    }

    /// Any of the others, or that of fur.
    pub fn any(dice: &mut Dice) -> Self {
        match dice.among(0..10) {
            0 => Self::ink(dice),
            1 => Self::pale(dice),
            2 => Self::hsv(dice.within(0.0..360.0), dice.within(0.0..0.25), dice.within(0.3..0.85)),
            3 | 4 => Self::hsv(dice.within(15.0..50.0), dice.within(0.3..0.9), dice.within(0.35..0.98)),
            _ => Self::bright(dice),
        }
    }

    /// With a `share` of another.
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel] + (other.0[channel] - self.0[channel]) * share))
    }

    /// With each channel off by up to `reach`.
    pub fn near(self, dice: &mut Dice, reach: f32) -> Self {
        let common = dice.around(reach);
        Self(self.0.map(|level| (level + common + dice.around(reach / 2.0)).clamp(0.0, 1.0)))
    }

    pub fn with_opacity(self, opacity: f32) -> Color {
        let [red, green, blue] = self.0.map(|level| level.clamp(0.0, 1.0));
        Color::from_rgba(red, green, blue, opacity).unwrap_or(Color::BLACK)
    }

    pub fn shader(self, opacity: f32) -> Shader<'static> {
        Shader::SolidColor(self.with_opacity(opacity))
    }
}
