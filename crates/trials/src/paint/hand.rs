//! A hand and its arm, seen from above. Its fingers point along +x, and its palm is at the origin.

use tiny_skia::Path;

use super::colour::{BLACK, Rgb, WHITE};
use super::{Brush, Point, polyline, step};
use crate::dice::Dice;

/// A rounded piece of the hand.
#[derive(Clone)]
struct Limb {
    ends: [Point; 2],
    width: f32,
    colour: Rgb,
}

impl Limb {
    fn line(&self, shift: Point) -> Path {
        polyline(self.ends.map(|[x, y]| [x + shift[0], y + shift[1]]), false)
    }
}

#[derive(Clone)]
pub struct Hand {
    limbs: Vec<Limb>,
    /// From 0, for flat light, to 1.
    roundness: f32,
    /// Towards the light.
    light: f32,
    shadow: f32,
}

impl Hand {
    pub fn new(dice: &mut Dice) -> Self {
        let skin = Rgb::skin(dice);
        let (size, spread, is_fist) = (dice.within(0.8..1.65), dice.within(0.0..0.24), dice.chance(0.25));
        let (elbow, thumb_side) = (std::f32::consts::PI + dice.around(0.35), dice.pick(&[-1.0, 1.0]));
        let mut limbs = Vec::new();
        let mut limb = |ends: [Point; 2], width: f32, colour: Rgb| {
            limbs.push(Limb { ends: ends.map(|end| end.map(|at| at * size)), width: width * size, colour });
        };
        for finger in [-1.5_f32, -0.5, 0.5, 1.5] {
            let length = if is_fist { dice.pick(&[0.9, 1.1, 1.2, 2.8]) } else { 3.1 - 0.35 * finger.abs() };
            let knuckle = [1.0, finger * 0.72];
            limb([knuckle, step(knuckle, finger * spread + dice.around(0.06), length)], 0.7, skin.near(dice, 0.015));
        }
        let root = [-0.7, thumb_side * 0.9];
        limb([root, step(root, thumb_side * dice.within(0.4..1.1), 2.4)], 0.85, skin);
        limb([[-1.0, 0.0], step([-1.0, 0.0], elbow, 16.0)], 2.2, skin);
        limb([[-0.5, 0.0], [0.3, 0.0]], 3.0, skin);
        let cuff = dice.within(2.8..9.0);
        limb([cuff, 18.0].map(|along| step([-1.0, 0.0], elbow, along)), 3.1, Rgb::any(dice));
        Self { limbs, roundness: dice.within(0.2..1.0), light: dice.around(3.2), shadow: dice.within(0.02..0.13) }
    }

    pub fn draw(&self, brush: &mut Brush) {
        const SHADES: u8 = 5;
        for limb in &self.limbs {
            for blur in [0.0, 0.35, 0.7] {
                brush.wash(&limb.line(step([0.0; 2], self.light, -0.5)), limb.width + blur, BLACK, self.shadow);
            }
        }
        for share in (0..SHADES).map(|shade| f32::from(shade) / f32::from(SHADES)) {
            for limb in &self.limbs {
                let lit = limb.colour.mix(WHITE, 0.08 * share * self.roundness);
                let colour = lit.mix(BLACK, 0.35 * self.roundness * (1.0 - share).powi(2));
                let line = limb.line(step([0.0; 2], self.light, 0.15 * share * limb.width));
                brush.stroke(&line, limb.width * (1.0 - 0.8 * share), colour);
            }
        }
    }

    pub fn silhouette(&self, brush: &mut Brush, colour: Rgb) {
        self.limbs.iter().for_each(|limb| brush.stroke(&limb.line([0.0; 2]), limb.width, colour));
    }

    /// How far a point is beyond its outline.
    pub fn distance_to(&self, point: Point) -> f32 {
        let to_limb = |limb: &Limb| {
            let [from, to, point] = [limb.ends[0], limb.ends[1], point].map(nalgebra::Vector2::from);
            let along = ((point - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0);
            (from.lerp(&to, along) - point).norm() - limb.width / 2.0
        };
        self.limbs.iter().map(to_limb).fold(f32::INFINITY, f32::min)
    }
}
