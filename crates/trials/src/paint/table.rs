//! Table tops, and the things that lie about on them.

use tiny_skia::{Pixmap, Transform};

use super::colour::{BLACK, Rgb};
use super::creature::creature;
use super::texture::{NOISE, NOISE_SIDE, between};
use super::{Brush, Point, disc, moved, polyline, pose, rectangle};
use crate::dice::Dice;

/// Pixels along a cloth's pattern, which repeats.
const PATTERN_SIDE: usize = 256;

#[derive(Clone)]
pub struct Table {
    surface: Surface,
    surface_from_table: Transform,
}

#[derive(Clone)]
enum Surface {
    /// Stone or paint: clouds between two colours.
    Clouds([Rgb; 2]),
    /// Wood: dark lines along so many levels of such clouds.
    Grain([Rgb; 2], f32),
    /// One plane for each channel.
    Cloth([Vec<f32>; 3]),
}

impl Table {
    pub fn bare(dice: &mut Dice) -> Self {
        let is_wood = dice.chance(0.6);
        let colour = match dice.among(0..3) {
            _ if is_wood => Rgb::hsv(dice.within(10.0..42.0), dice.within(0.05..0.75), dice.within(0.25..0.9)),
            0 => Rgb::pale(dice),
            _ => Rgb::any(dice),
        };
        let dark = colour.mix(BLACK, dice.within(0.0..if is_wood { 0.55 } else { 0.25 }));
        let across = dice.scale(2.5..24.0);
        let along = if is_wood { across * dice.scale(0.02..0.12) } else { across };
        let surface_from_table = pose([dice.around(50.0), 0.0], dice.around(180.0)).post_scale(along, across);
        let rings = dice.within(0.4..3.0);
        Self {
            surface: if is_wood { Surface::Grain([colour, dark], rings) } else { Surface::Clouds([colour, dark]) },
            surface_from_table,
        }
    }

    /// Checked, striped or flowered.
    pub fn cloth(dice: &mut Dice) -> Self {
        let mut pattern = Pixmap::new(PATTERN_SIDE as u32, PATTERN_SIDE as u32).expect("the pattern is not empty");
        pattern.fill(if dice.chance(0.4) { Rgb::pale(dice) } else { Rgb::any(dice) }.with_opacity(1.0));
        let repeats = dice.among(3..8_u8);
        let pitch = PATTERN_SIDE as f32 / f32::from(repeats);
        let mut brush = Brush::new(&mut pattern, Transform::from_scale(pitch, pitch));
        let middles = || (0..repeats).map(|index| f32::from(index) + 0.5);
        if dice.chance(0.45) {
            let (colour, width, opacity) = (Rgb::any(dice), dice.pick(&[0.08, 0.25, 0.5, 0.5]), dice.within(0.3..0.9));
            let is_checked = dice.chance(0.75);
            for at in middles() {
                brush.wash(&polyline([[at, -1.0], [at, 9.0]], false), width, colour, opacity);
                brush.wash(&polyline([[-1.0, at], [9.0, at]], false), width, colour, opacity * f32::from(is_checked));
            }
        } else {
            for at in middles().flat_map(|x| middles().map(move |y| [x, y])) {
                let size = dice.within(0.25..0.45);
                creature(&mut brush.at(pose(at, dice.around(180.0)).pre_scale(size, size)), dice);
            }
        }
        Self::woven(dice, &pattern, pitch, 1.3..4.2)
    }

    /// Checks of one strong colour on white, each about as large as a tile's cell or a part's end.
    pub fn gingham(dice: &mut Dice) -> Self {
        const REPEATS: u8 = 8;
        let mut pattern = Pixmap::new(PATTERN_SIDE as u32, PATTERN_SIDE as u32).expect("the pattern is not empty");
        pattern.fill(
            Rgb::hsv(dice.within(25.0..55.0), dice.within(0.0..0.6).powi(2), dice.within(0.75..0.97)).with_opacity(1.0),
        );
        let hue = dice.pick(&[0.0, 0.0, 220.0, 220.0, 130.0, 50.0]) + dice.around(15.0);
        let (colour, opacity) = (Rgb::hsv(hue, dice.within(0.6..1.0), dice.within(0.4..0.85)), dice.within(0.2..0.55));
        let pitch = PATTERN_SIDE as f32 / f32::from(REPEATS);
        let mut brush = Brush::new(&mut pattern, Transform::from_scale(pitch, pitch));
        for at in (0..REPEATS).map(|index| f32::from(index) + 0.5) {
            brush.wash(&polyline([[at, -1.0], [at, 9.0]], false), 0.5, colour, opacity);
            brush.wash(&polyline([[-1.0, at], [9.0, at]], false), 0.5, colour, opacity);
        }
        for [x, y] in (0..REPEATS * REPEATS).map(|at| [at % REPEATS, at / REPEATS].map(|index| f32::from(index) + 0.25))
        {
            brush.fill(&rectangle([x, y], [x + 0.5, y + 0.5]), colour);
        }
        Self::woven(dice, &pattern, pitch, 1.0..4.0)
    }

    /// Felt or paint of one colour.
    pub fn plain(colour: Rgb) -> Self {
        Self {
            surface: Surface::Clouds([colour, colour.mix(Rgb([0.0; 3]), 0.05)]),
            surface_from_table: Transform::identity(),
        }
    }

    /// A pattern whose `pitch` in pixels becomes so many `units` of the table.
    fn woven(dice: &mut Dice, pattern: &Pixmap, pitch: f32, units: std::ops::Range<f32>) -> Self {
        let plane = |channel: usize| pattern.data()[channel..].iter().step_by(4).map(|level| f32::from(*level) / 255.0);
        let scale = pitch / dice.within(units);
        let surface_from_table = Transform::from_rotate(dice.around(180.0)).post_scale(scale, scale);
        Self { surface: Surface::Cloth([0, 1, 2].map(|channel| plane(channel).collect())), surface_from_table }
    }

    #[inline]
    pub fn colour(&self, point: Point) -> Rgb {
        let at = moved(self.surface_from_table, point);
        match &self.surface {
            Surface::Clouds([light, dark]) => light.mix(*dark, 0.4 + 0.7 * between(&NOISE, NOISE_SIDE, at)),
            Surface::Grain([light, dark], rings) => {
                let level = (between(&NOISE, NOISE_SIDE, at) + 2.0) * rings;
                light.mix(*dark, (2.0 * (level - f32::from(level as u8)) - 1.0).powi(2))
            }
            Surface::Cloth(planes) => Rgb([0, 1, 2].map(|channel| between(&planes[channel], PATTERN_SIDE, at))),
        }
    }
}

/// A note, a plate, a pencil, a toy or a box, around the origin.
pub fn clutter(brush: &mut Brush, dice: &mut Dice) {
    let corner = [dice.within(0.8..2.6), dice.within(0.8..2.0)];
    let card = rectangle(corner.map(|at| -at), corner);
    match dice.among(0..5) {
        0 => brush.fill(&card, Rgb::pale(dice)),
        1 => brush.fill(&disc([0.0; 2], dice.scale(0.3..2.6)), Rgb::any(dice)),
        2 => brush.stroke(&polyline([[-3.0, 0.0], [3.0, 0.0]], false), 0.35, Rgb::bright(dice)),
        3 => creature(&mut brush.at(Transform::from_scale(corner[0], corner[1])), dice),
        _ => {
            brush.fill(&rectangle([-3.2, -2.6], [3.2, 2.6]), Rgb::any(dice));
            creature(&mut brush.at(Transform::from_scale(corner[0], corner[1])), dice);
        }
    }
}
