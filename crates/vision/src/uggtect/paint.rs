//! How likely a pixel is to show each part's paint. The network knows the box's own colours under any lamp. Other
//! colours it knows only as blocks, so those are told apart by hue.

use tableref_referee::uggtect::{Part, PartShape};

use super::segmentation::{Class, Segmentation};
use crate::numbers::{quantile, ramp};

/// Grey levels added before a ratio is taken, so that noise in the dark has no colour.
const DARK_LEVELS: f32 = 10.0;
/// Degrees of hue over which a paint fades out beyond its range.
const HUE_FADE: f32 = 10.0;
/// Saturation over which a paint fades out beyond its range.
const SATURATION_FADE: f32 = 0.14;
/// Paint with less saturation than this is white, grey or black.
const MIN_HUED_SATURATION: f32 = 0.25;
/// Degrees to each side of a measured paint's hue that another lamp may take it.
const MEASURED_HUE_RANGE: f32 = 18.0;
/// How well any colour suits a word that we do not know.
const UNKNOWN_WORD: f32 = 0.7;
/// Degrees beyond its range over which a paint still claims what the network calls a block of another colour.
const ODD_HUE_FADE: f32 = 35.0;
/// Share of that fade by which it must be nearer than any other paint, to claim what the network named otherwise.
const CLEARLY_NEARER: f32 = 0.2;
/// The network takes pale yellow for white, and dark green for blue. So a block of the right hue keeps this share.
const MISNAMED: f32 = 0.5;
/// The factor by which glare or haze may have lowered a paint's saturation.
const WASHED_OUT: f32 = 1.5;
/// A white part's weakest channel is brighter than that of this share of the rim.
const DARKER_RIM: f32 = 0.97;
/// Share of a picture's rim that a paint may have without being the table's own.
const MAX_RIM_SHARE: f32 = 0.12;
/// Out of 255: the probability of a part, for a pixel that has nothing but a rare colour to show for it.
const BY_COLOUR: f32 = 165.0;

/// Colour words: the class, the middle hue and half the range in degrees, and the least saturation.
const HUED_WORDS: [(&[&str], Class, [f32; 3]); 10] = [
    (&["red"], Class::Red, [0.0, 13.0, 0.42]),
    (&["orange"], Class::OtherBlock, [26.0, 10.0, 0.55]),
    (&["yellow", "gold"], Class::Yellow, [50.0, 14.0, 0.46]),
    (&["green", "lime"], Class::Green, [122.0, 43.0, 0.3]),
    (&["turquoise", "cyan", "teal"], Class::OtherBlock, [180.0, 18.0, 0.3]),
    (&["blue", "navy"], Class::Blue, [218.0, 26.0, 0.33]),
    (&["purple", "violet"], Class::OtherBlock, [285.0, 35.0, 0.2]),
    (&["pink", "magenta"], Class::OtherBlock, [332.0, 24.0, 0.2]),
    (&["brown"], Class::OtherBlock, [24.0, 14.0, 0.35]),
    (&["wood", "natural", "beige", "cream"], Class::OtherBlock, [36.0, 12.0, 0.2]),
];

/// A pixel's colour, in the terms that shading changes least.
#[derive(Clone, Copy, Debug)]
struct Tone {
    hue: f32,
    saturation: f32,
}

impl Tone {
    fn of(pixel: [u8; 3]) -> Self {
        let [blue, green, red] = pixel.map(f32::from);
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let range = (most - least).max(1e-3);
        let sixths = if most == red {
            (green - blue) / range
        } else if most == green {
            2.0 + (blue - red) / range
        } else {
            4.0 + (red - green) / range
        };
        Self { hue: sixths * 60.0, saturation: range / (most + DARK_LEVELS) }
    }
}

impl Tone {
    /// As it might be under a lamp that does not wash it out, or for white, that does not tint it.
    fn deepened(self, is_white: bool) -> Self {
        Self { saturation: self.saturation * if is_white { 1.0 } else { WASHED_OUT }, ..self }
    }
}

/// The colours that one paint may show.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Range {
    Hued { hue: f32, half_range: f32, min_saturation: f32 },
    Neutral,
    Any,
}

impl Range {
    /// From 0 to 1.
    fn suits(self, tone: Tone) -> f32 {
        self.suits_within(tone, HUE_FADE)
    }

    fn suits_within(self, tone: Tone, hue_fade: f32) -> f32 {
        match self {
            Self::Hued { hue, half_range, min_saturation } => {
                ramp(((tone.hue - hue + 540.0) % 360.0 - 180.0).abs(), half_range + hue_fade, half_range)
                    * ramp(tone.saturation, min_saturation - SATURATION_FADE, min_saturation)
            }
            Self::Neutral => ramp(tone.saturation, MIN_HUED_SATURATION + SATURATION_FADE, MIN_HUED_SATURATION),
            Self::Any => UNKNOWN_WORD,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// What the network calls it. For a slab, that is its light side.
    class: Class,
    range: Range,
}

impl Paint {
    pub fn of(part: &Part) -> Self {
        let word = part.colour.rsplit([' ', '-', '_']).next().unwrap_or_default();
        let (class, range) = match (word, HUED_WORDS.iter().find(|(words, ..)| words.contains(&word))) {
            (_, Some(&(_, class, [hue, half_range, min_saturation]))) => {
                (class, Range::Hued { hue, half_range, min_saturation })
            }
            ("grey" | "gray" | "silver", _) if part.shape == PartShape::Slab => (Class::LightSlab, Range::Neutral),
            ("white", _) if part.shape != PartShape::Slab => (Class::White, Range::Neutral),
            ("white" | "grey" | "gray" | "silver" | "black", _) => (Class::OtherBlock, Range::Neutral),
            _ => (Class::OtherBlock, Range::Any),
        };
        // A word allows for any lamp, so measured paint overrules it only where the two disagree.
        let measured = part.paint.map(|[red, green, blue]| Tone::of([blue, green, red]));
        match measured.filter(|tone| range == Range::Any || range.suits(*tone) == 0.0) {
            Some(tone) if tone.saturation < MIN_HUED_SATURATION => {
                Self { class: Class::OtherBlock, range: Range::Neutral }
            }
            Some(Tone { hue, saturation }) => Self {
                class: Class::OtherBlock,
                range: Range::Hued { hue, half_range: MEASURED_HUE_RANGE, min_saturation: 0.7 * saturation },
            },
            None => Self { class, range },
        }
    }

    /// Black or grey blocks, which the network takes for slabs.
    fn is_odd_neutral(&self) -> bool {
        self.class == Class::OtherBlock && self.is_neutral()
    }

    /// From 0 to 1: whether a pixel's colour alone would pass for this paint.
    pub fn suits(&self, pixel: [u8; 3]) -> f32 {
        self.suits_deepened(Tone::of(pixel))
    }

    fn suits_deepened(&self, tone: Tone) -> f32 {
        self.range.suits(tone.deepened(self.is_neutral()))
    }

    pub fn is_neutral(&self) -> bool {
        self.range == Range::Neutral
    }
}

/// Out of 255: the probability that a pixel shows a block of any colour.
pub fn block_share(classes: &[u8; Class::COUNT]) -> u8 {
    classes[Class::White as usize..Class::Hand as usize].iter().fold(0, |sum, share| sum.saturating_add(*share))
}

/// The same for any part. To a set with no slab, what looks like one is the table.
pub fn part_share(paints: &[Paint], classes: &[u8; Class::COUNT]) -> u8 {
    let slab = classes[Class::LightSlab as usize].saturating_add(classes[Class::DarkSlab as usize]);
    let may_be_slab = paints.iter().any(|paint| paint.class == Class::LightSlab || paint.is_odd_neutral());
    block_share(classes).saturating_add(if may_be_slab { slab } else { 0 })
}

/// Each paint's probability at a pixel, out of 255.
pub fn shares<'a>(
    paints: &'a [Paint],
    classes: &'a [u8; Class::COUNT],
    pixel: [u8; 3],
) -> impl Iterator<Item = u8> + 'a {
    let (tone, of) = (Tone::of(pixel), |class: Class| f32::from(classes[class as usize]));
    let is_odd = |paint: &&Paint| paint.class == Class::OtherBlock;
    // A word is vague, so an odd paint also claims a hue that is clearly nearer to it than to any other of the set.
    let claim = move |paint: &Paint| {
        let nearness = |paint: &Paint| paint.range.suits_within(tone, ODD_HUE_FADE);
        let rival = paints.iter().filter(|other| *other != paint).map(nearness).fold(0.0, f32::max);
        paint.range.suits(tone).max(nearness(paint) * ramp(nearness(paint) - rival, 0.0, CLEARLY_NEARER))
    };
    let odd = paints.iter().filter(is_odd).map(claim).fold(0.0, f32::max);
    paints.iter().map(move |paint| {
        let suits = paint.range.suits(tone);
        let share = match paint.class {
            Class::OtherBlock => {
                let slab = of(Class::LightSlab) + of(Class::DarkSlab);
                (f32::from(block_share(classes)) * claim(paint) + slab * suits)
                    .max(of(Class::OtherBlock) * paint.range.suits_within(tone, ODD_HUE_FADE) * (1.0 - odd))
            }
            Class::LightSlab => of(Class::LightSlab) + of(Class::DarkSlab),
            class => {
                let named = of(class) * (1.0 - odd * (1.0 - suits)) + of(Class::OtherBlock) * suits;
                named.max(MISNAMED * f32::from(block_share(classes)) * paint.suits_deepened(tone))
            }
        };
        share as u8
    })
}

/// The network takes a toy block of an unusual shape, such as a disc, for clutter, and may overlook a
/// lone white part on a pale table. So a colour of the set that the
/// picture's rim lacks counts for a part, whatever the network says.
pub fn believe_colours(paints: &[Paint], segmentation: &mut Segmentation) {
    let ([width, height], pixels) = (segmentation.image.size(), segmentation.image.pixels());
    let rim = (0..width)
        .flat_map(|x| [x, (height - 1) * width + x])
        .chain((0..height).flat_map(|y| [y * width, y * width + width - 1]));
    let whiteness = |[blue, green, red]: [u8; 3]| blue.min(green).min(red);
    let brightest = quantile(rim.clone().map(|at| whiteness(pixels[at])), DARKER_RIM);
    let rim: Vec<_> = rim.map(|at| Tone::of(pixels[at])).collect();
    let is_rare = |paint: &&Paint| {
        rim.iter().map(|tone| paint.range.suits(*tone)).sum::<f32>() < MAX_RIM_SHARE * rim.len() as f32
    };
    let rare: Vec<_> =
        paints.iter().filter(|paint| paint.class != Class::OtherBlock && !paint.is_neutral()).filter(is_rare).collect();
    for (classes, pixel) in segmentation.classes.iter_mut().zip(pixels) {
        let tone = Tone::of(*pixel);
        let is_bright = whiteness(*pixel) > brightest && part_share(paints, classes) < BY_COLOUR as u8;
        let white = paints.iter().find(|paint| is_bright && paint.class == Class::White);
        for paint in rare.iter().copied().chain(white) {
            let lacking = ((BY_COLOUR * paint.range.suits(tone)) as u8).saturating_sub(block_share(classes));
            classes[paint.class as usize] += lacking;
        }
    }
}
