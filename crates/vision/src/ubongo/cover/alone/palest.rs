//! The palest plain colour near some tiles, and whether the board's paper can have it under some lamp.

use std::ops::Range;

use ndarray::s;

use crate::numbers::quantile;
use crate::ubongo::cover::flat::{Colour, Flat, median_colour};
use crate::ubongo::cover::scene::CELL;

/// Pixels that are taken as the palest: the middle of the strip that a slid tile bares.
const PALEST_PIXELS: usize = (CELL * CELL / 8) as usize;
/// What a colour needs to be possibly paper, and surely paper. Whiteness is its darkest channel over its brightest,
/// which a warm lamp lowers. Brightness is against the brightest twentieth of the print and tiles, in any channel.
/// Lamps run from orange to blue, and are never pink.
const WHITENESS: [f32; 2] = [0.38, 0.5];
const BRIGHTNESS: [f32; 2] = [0.72, 0.85];
const GREENNESS: [Range<f32>; 2] = [-0.1..0.25, -0.06..0.16];
/// A brightness that the pale belly of an animal seldom has.
const BRIGHTEST: f32 = 0.95;
/// Above this whiteness the lighter colour wins, or a grey tile would beat paper under a warm lamp.
const NEUTRAL: f32 = 0.65;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Paperness {
    None,
    Possible,
    Sure,
    Brightest,
}

pub struct Palest {
    pub colour: Colour,
    pub paperness: Paperness,
}

impl Palest {
    /// None of the `pixels` is on the rim of `flat`.
    pub fn among(flat: &Flat, pixels: &[(usize, usize)]) -> Self {
        let palenesses = flat.colours.map(paleness);
        // A pixel counts as its darkest neighbour, so that a plain patch beats white stripes and eyes.
        let plain_paleness = |(row, column): (usize, usize)| {
            palenesses.slice(s![row - 1..=row + 1, column - 1..=column + 1]).fold(1.0, |least, next| next.min(least))
        };
        let lamp_lit = pixels.iter().filter(|index| GREENNESS[0].contains(&greenness(&flat.colours[**index])));
        let mut ranked: Vec<_> = lamp_lit.map(|index| (plain_paleness(*index), flat.colours[*index])).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let palest: Vec<Colour> = ranked.iter().take(PALEST_PIXELS).map(|(_, colour)| *colour).collect();
        let colour = median_colour(&palest).add_scalar(f32::EPSILON);

        let levels = |channel: usize| pixels.iter().map(move |index| flat.colours[*index][channel]);
        let brightness = colour.component_div(&Colour::from_fn(|channel, _| quantile(levels(channel), 0.95))).min();
        let passes = |level: usize| {
            colour.min() >= WHITENESS[level] * colour.max()
                && brightness >= BRIGHTNESS[level]
                && GREENNESS[level].contains(&greenness(&colour))
        };
        let paperness = match (passes(0), passes(1)) {
            (false, _) => Paperness::None,
            (true, false) => Paperness::Possible,
            (true, true) if brightness < BRIGHTEST => Paperness::Sure,
            (true, true) => Paperness::Brightest,
        };
        Self { colour, paperness }
    }
}

fn paleness(colour: &Colour) -> f32 {
    if colour.min() > NEUTRAL * colour.max() { colour.mean() } else { colour.min() }
}

fn greenness(colour: &Colour) -> f32 {
    (colour[1] - (colour[0] + colour[2]) / 2.0) / colour.max()
}
