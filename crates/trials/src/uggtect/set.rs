//! A family's parts: their sizes, and how they are painted.

use tableref_referee::uggtect::{Part, PartShape};
use tableref_vision::uggtect::Class;

use crate::dice::Dice;
use crate::paint::colour::Rgb;

/// For each colour word: its class, and its ranges of hue in degrees, saturation and value.
const PAINTS: [(&str, Class, [[f32; 2]; 3]); 10] = [
    ("yellow", Class::Yellow, [[36.0, 60.0], [0.5, 1.0], [0.72, 0.98]]),
    ("green", Class::Green, [[80.0, 165.0], [0.4, 0.95], [0.3, 0.8]]),
    ("blue", Class::Blue, [[198.0, 242.0], [0.45, 0.95], [0.35, 0.9]]),
    ("white", Class::White, [[20.0, 60.0], [0.0, 0.14], [0.84, 0.97]]),
    ("red", Class::Red, [[-14.0, 13.0], [0.55, 0.95], [0.5, 0.95]]),
    ("orange", Class::OtherBlock, [[20.0, 29.0], [0.75, 1.0], [0.8, 0.98]]),
    ("purple", Class::OtherBlock, [[262.0, 310.0], [0.3, 0.8], [0.35, 0.8]]),
    ("pink", Class::OtherBlock, [[318.0, 338.0], [0.3, 0.7], [0.75, 0.98]]),
    ("wood", Class::OtherBlock, [[28.0, 40.0], [0.3, 0.5], [0.65, 0.88]]),
    ("turquoise", Class::OtherBlock, [[174.0, 190.0], [0.5, 0.95], [0.55, 0.9]]),
];

/// The shapes and sizes in a box of toy blocks. The first is the cube.
const BLOCKS: [(PartShape, [f64; 3]); 9] = [
    (PartShape::Column, [28.0, 28.0, 28.0]),
    (PartShape::Column, [28.0, 28.0, 56.0]),
    (PartShape::Column, [28.0, 28.0, 84.0]),
    (PartShape::Column, [28.0, 14.0, 56.0]),
    (PartShape::Column, [56.0, 14.0, 84.0]),
    (PartShape::Cylinder, [28.0, 28.0, 28.0]),
    (PartShape::Cylinder, [28.0, 28.0, 56.0]),
    (PartShape::Cylinder, [56.0, 56.0, 14.0]),
    (PartShape::Triangle, [56.0, 28.0, 28.0]),
];

/// What a part's surface is like.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    pub colour: Rgb,
    /// What its -z face has instead.
    pub underside: Rgb,
    /// What the network should call it, if it is a part.
    pub class: Option<Class>,
    /// The strength of its clouds or grain, and their waves in a millimetre across and along the part.
    pub pattern: [f32; 3],
    pub gloss: f32,
    /// Millimetres of rounded edge, and how much lighter that is.
    pub bevel: [f32; 2],
    /// Millimetres by which the outline of a slab cut like a stone falls short.
    pub raggedness: f32,
}

impl Finish {
    pub fn plain(colour: Rgb, class: Option<Class>) -> Self {
        Self { colour, underside: colour, class, pattern: [0.0; 3], gloss: 0.0, bevel: [0.0; 2], raggedness: 0.0 }
    }
}

#[derive(Clone)]
pub struct Set {
    pub parts: Vec<Part>,
    pub finishes: Vec<Finish>,
    /// Millimetres across a column.
    pub thickness: f32,
}

impl Set {
    /// The six parts of the box, in sizes that nobody knows.
    pub fn of_the_box(dice: &mut Dice) -> Self {
        let (thickness, mut parts) = (dice.within(15.0..25.0).round(), Part::default_set());
        let usual_length = dice.pick(&[2.0, 2.5, 3.0, 3.0, 3.4]);
        for part in &mut parts {
            let is_odd = dice.chance(0.1);
            let size = match part.shape {
                PartShape::Slab => [dice.within(4.6..7.5), dice.within(3.1..4.2), dice.within(0.08..0.17)],
                PartShape::Triangle => [dice.within(2.2..3.4), 1.0, dice.within(1.1..1.8)],
                PartShape::Cylinder if is_odd => [1.6, 1.6, dice.pick(&[1.0, 1.6, 2.0])],
                _ if is_odd => [1.0, 1.0, dice.pick(&[1.5, 4.0, 5.0])],
                _ if dice.chance(0.6) => [1.0, 1.0, usual_length],
                _ => [1.0, 1.0, dice.pick(&[2.0, 2.5, 3.0])],
            };
            part.size = size.map(|side| f64::from((side * thickness).round().max(2.0))).into();
        }
        Self::painted(dice, parts, thickness)
    }

    /// Toy blocks, of which many are alike.
    pub fn of_blocks(dice: &mut Dice) -> Self {
        let (colours, are_cubes) = (dice.pick(&[5, PAINTS.len()]), dice.chance(0.5));
        let part = |index: usize| {
            let (shape, size) = if are_cubes { BLOCKS[0] } else { dice.pick(&BLOCKS) };
            Part::new(&format!("block-{index}"), shape, size, PAINTS[dice.among(0..colours)].0)
        };
        let parts = (0..8).map(part).collect();
        Self::painted(dice, parts, 21.0)
    }

    /// Its parts as a careless parts file has them: each is too long or too short, by up to a quarter.
    pub fn mismeasured(&self, dice: &mut Dice) -> Vec<Part> {
        let mut parts = self.parts.clone();
        for part in &mut parts {
            let longest = part.size.imax();
            part.size[longest] *= f64::from(dice.scale(0.8..1.25));
        }
        parts
    }

    /// The same parts, painted anew.
    pub fn painted(dice: &mut Dice, parts: Vec<Part>, thickness: f32) -> Self {
        let paints = PAINTS.map(|(word, class, ranges)| {
            let [hue, saturation, value] = ranges.map(|[low, high]| dice.within(low..high));
            let is_cream = class == Class::White && dice.chance(0.15);
            (word, class, Rgb::hsv(hue, if is_cream { saturation + 0.12 } else { saturation }, value))
        });
        let grain = if dice.chance(0.3) { dice.within(0.05..0.3) } else { dice.within(0.0..0.06) };
        let across = dice.scale(0.7..5.0);
        let wood = Finish {
            pattern: [grain, across, across * dice.scale(0.08..1.0)],
            gloss: dice.within(0.0..0.7).powi(2),
            bevel: [dice.within(0.3..1.6), dice.around(0.25)],
            ..Finish::plain(Rgb([0.0; 3]), None)
        };
        let finish = |part: &Part| match paints.iter().find(|(word, ..)| *word == part.colour) {
            Some(&(_, class, colour)) => Finish { colour, underside: colour, class: Some(class), ..wood },
            None => cardboard(dice),
        };
        Self { finishes: parts.iter().map(finish).collect(), parts, thickness }
    }
}

fn cardboard(dice: &mut Dice) -> Finish {
    let hue = dice.pick(&[40.0, 50.0, 215.0, 225.0]) + dice.around(20.0);
    let (saturation, clouds) = (dice.within(0.0..0.13), dice.scale(0.5..3.0));
    Finish {
        underside: Rgb::hsv(hue, saturation, dice.within(0.24..0.53)),
        pattern: [dice.within(0.0..0.2), clouds, clouds],
        bevel: [0.6, dice.around(0.2)],
        raggedness: if dice.chance(0.1) { dice.within(3.0..9.0) } else { 0.0 },
        ..Finish::plain(Rgb::hsv(hue, saturation, dice.within(0.64..0.85)), Some(Class::LightSlab))
    }
}
