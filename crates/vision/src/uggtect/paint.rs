//! How well a colour suits a part's paint, under an unknown lamp.

use nalgebra::{Vector2, Vector3};
use tableref_referee::uggtect::{Part, PartShape};

use crate::numbers::{quantile, ramp};

/// Grey levels added before a ratio is taken, so that noise in the dark has no colour.
const DARK_LEVELS: f32 = 10.0;
/// Degrees of hue over which a paint fades out beyond its range.
const HUE_FADE: f32 = 10.0;
/// Saturation over which a paint fades out below its least.
const SATURATION_FADE: f32 = 0.14;
/// The tints that cold and warm lamps give to grey after a webcam's white balance.
const LAMP_TINTS: [[f32; 2]; 2] = [[-0.11, 0.08], [0.11, -0.27]];
/// Tint within which a colour is surely neutral, and beyond which it surely is not.
const NEUTRAL_TINT: [f32; 2] = [0.07, 0.17];
/// Share of the table's tint that it throws on the side of a white part.
const TABLE_BOUNCE: f32 = 0.5;
/// Half the range of levels that one side of a slab shows, out of shadow.
const SHADE_SPREAD: f32 = 0.14;
/// Levels below the picture's brightest that a slab may have.
const SHADES: [f32; 5] = [-0.1, -0.35, -0.6, -0.85, -1.15];
/// Measured paint with less saturation than this is white, grey or black.
const LEAST_HUED_SATURATION: f32 = 0.25;

/// The middle hue of skin and half its range, in degrees.
const SKIN_HUE: [f32; 2] = [14.0, 20.0];
const SKIN_SATURATION: std::ops::Range<f32> = 0.1..0.68;

/// Colour words: the middle hue and half the range in degrees, and the least saturation.
const HUED_WORDS: [(&[&str], [f32; 3]); 10] = [
    (&["red"], [0.0, 15.0, 0.42]),
    (&["orange"], [26.0, 10.0, 0.55]),
    (&["yellow", "gold"], [48.0, 16.0, 0.46]),
    (&["green", "lime"], [122.0, 43.0, 0.3]),
    (&["turquoise", "cyan", "teal"], [180.0, 18.0, 0.3]),
    (&["blue", "navy"], [218.0, 26.0, 0.33]),
    (&["purple", "violet"], [277.0, 25.0, 0.25]),
    (&["pink", "magenta"], [332.0, 24.0, 0.2]),
    (&["brown"], [24.0, 14.0, 0.35]),
    (&["wood", "natural", "beige", "cream"], [36.0, 12.0, 0.2]),
];

/// A pixel's colour, in the terms that shading changes least.
#[derive(Clone, Copy, Debug)]
pub struct Tone {
    /// Logarithms of red over green, and of blue over green.
    pub tint: Vector2<f32>,
    /// Logarithm of the brightest channel.
    pub level: f32,
    hue: f32,
    saturation: f32,
}

impl Tone {
    pub fn of([blue, green, red]: [f32; 3]) -> Self {
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let range = (most - least).max(1e-3);
        let sixths = if most == red {
            (green - blue) / range
        } else if most == green {
            2.0 + (blue - red) / range
        } else {
            4.0 + (red - green) / range
        };
        let [blue, green, red] = [blue, green, red].map(|channel| (channel + DARK_LEVELS).ln());
        Self {
            tint: Vector2::new(red - green, blue - green),
            level: red.max(green).max(blue),
            hue: sixths * 60.0,
            saturation: range / (most + DARK_LEVELS),
        }
    }

    /// Whether skin of any shade could look like this under a household lamp.
    pub fn may_be_skin(&self) -> bool {
        hue_offset(self.hue, SKIN_HUE[0]).abs() < SKIN_HUE[1] && SKIN_SATURATION.contains(&self.saturation)
    }

    pub fn vector(&self) -> Vector3<f32> {
        self.tint.push(self.level)
    }
}

/// The colours that one paint may show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    Hued {
        hue: f32,
        half_range: f32,
        least_saturation: f32,
    },
    /// White, grey or black: a tint between the two given, and a level between the two given.
    Neutral {
        tints: [Vector2<f32>; 2],
        /// The most tint that light from the table adds.
        bounce: Vector2<f32>,
        levels: [f32; 2],
    },
    /// A word that we do not know: anything that is not the table.
    Any,
}

/// The light in one picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct Light {
    /// The level of the brightest things.
    pub bright: f32,
    pub table_tint: Vector2<f32>,
}

/// The way to `point` from the nearest point between two others.
fn off_segment(point: Vector2<f32>, [from, to]: [Vector2<f32>; 2]) -> Vector2<f32> {
    let along = (point - from).dot(&(to - from)) / (to - from).norm_squared().max(1e-9);
    point - from.lerp(&to, along.clamp(0.0, 1.0))
}

fn hue_offset(hue: f32, from: f32) -> f32 {
    (hue - from + 540.0).rem_euclid(360.0) - 180.0
}

impl Paint {
    /// What to expect of a part in this light.
    pub fn expected(part: &Part, light: &Light) -> Self {
        let tints = LAMP_TINTS.map(Vector2::from);
        // A slab's face is mostly turned away from the table.
        let share = if part.shape == PartShape::Slab { 0.0 } else { TABLE_BOUNCE };
        let bounce = off_segment(light.table_tint, tints) * share;
        let neutral =
            |low: f32, high: f32| Self::Neutral { tints, bounce, levels: [light.bright + low, light.bright + high] };
        let word = part.colour.rsplit([' ', '-', '_']).next().unwrap_or_default();
        let by_word = match word {
            "white" => neutral(-0.75, 9.0),
            "grey" | "silver" => neutral(-9.0, 9.0),
            "black" => neutral(-9.0, -1.0),
            _ => (HUED_WORDS.iter().find(|(words, _)| words.contains(&word))).map_or(
                Self::Any,
                |&(_, [hue, half_range, least_saturation])| Self::Hued { hue, half_range, least_saturation },
            ),
        };
        // A word allows for any lamp, so measured paint overrules it only where the two disagree.
        match part.paint.map(|[red, green, blue]| Tone::of([blue, green, red].map(f32::from))) {
            Some(tone) if by_word == Self::Any || by_word.suits(&tone) < 0.5 => {
                if tone.saturation < LEAST_HUED_SATURATION {
                    return if matches!(by_word, Self::Neutral { .. }) { by_word } else { neutral(-9.0, 9.0) };
                }
                Self::Hued { hue: tone.hue, half_range: 18.0, least_saturation: 0.7 * tone.saturation }
            }
            _ => by_word,
        }
    }

    /// From 0 to 1.
    pub fn suits(&self, tone: &Tone) -> f32 {
        match *self {
            Self::Hued { hue, half_range, least_saturation } => {
                ramp(hue_offset(tone.hue, hue).abs(), half_range + HUE_FADE, half_range)
                    * ramp(tone.saturation, least_saturation - SATURATION_FADE, least_saturation)
            }
            Self::Neutral { tints, bounce, levels: [low, high] } => {
                let stray = [0.0, 0.5, 1.0]
                    .map(|share| off_segment(tone.tint - bounce * share, tints).norm())
                    .into_iter()
                    .fold(f32::MAX, f32::min);
                // Shadow darkens a paint much further than light brightens it.
                ramp(stray, NEUTRAL_TINT[1], NEUTRAL_TINT[0])
                    * ramp(tone.level, low - 0.6, low)
                    * ramp(tone.level, high + 0.18, high)
            }
            Self::Any => 0.7,
        }
    }

    /// Each shade that a grey may be, from light to dark. Other paints have none.
    pub fn shades(&self, light: &Light) -> Vec<Self> {
        let Self::Neutral { tints, bounce, .. } = *self else { return Vec::new() };
        let levels = SHADES.map(|shade| [-SHADE_SPREAD, SHADE_SPREAD].map(|spread| light.bright + shade + spread));
        levels.map(|levels| Self::Neutral { tints, bounce, levels }).into()
    }

    pub fn is_neutral(&self) -> bool {
        matches!(self, Self::Neutral { .. })
    }

    /// This paint as it looks in one picture, given the pixels of parts that were found there.
    pub fn fitted_to(&self, tones: &[Tone]) -> Self {
        let share = |value: &dyn Fn(&Tone) -> f32, share: f32| quantile(tones.iter().map(value), share);
        match *self {
            Self::Hued { hue, least_saturation, .. } => {
                let [low, high] = [0.1, 0.9].map(|at| share(&|tone| hue_offset(tone.hue, hue), at));
                let saturation = share(&|tone| tone.saturation, 0.15);
                Self::Hued {
                    hue: hue + (low + high) / 2.0,
                    half_range: (high - low) / 2.0 + HUE_FADE,
                    least_saturation: (0.8 * saturation).min(least_saturation + SATURATION_FADE),
                }
            }
            Self::Neutral { levels: expected, bounce, .. } => {
                // From cool to warm, since lit and shaded faces differ that way.
                let tint =
                    |red: f32| Vector2::new(share(&|tone| tone.tint.x, red), share(&|tone| tone.tint.y, 1.0 - red));
                let levels = [share(&|tone| tone.level, 0.2) - 0.1, share(&|tone| tone.level, 0.8) + 0.1];
                // White has no narrower range: its lit and shaded sides differ more than light and dark card.
                let is_white = expected[0] > 0.0;
                Self::Neutral {
                    tints: [tint(0.2), tint(0.8)],
                    bounce: bounce / 2.0,
                    levels: if is_white { expected } else { levels },
                }
            }
            Self::Any => Self::Any,
        }
    }
}
