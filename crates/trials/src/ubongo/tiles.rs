//! An invented set of tiles: how each one looks, front and back.

use tableref_referee::ubongo::{Cell, Shape};
use tiny_skia::{Path, PathBuilder, Transform};

use super::hardship::{Hardship, Hardships};
use super::puzzles::{corners, shape_of};
use crate::dice::Dice;
use crate::paint::colour::{BLACK, Rgb, WHITE};
use crate::paint::creature::{creature, face, markings};
use crate::paint::{Brush, Point, moved, pose, texture};

/// A tile, and where it lies.
#[derive(Clone, Debug)]
pub struct Tile {
    /// In its canonical form.
    pub shape: Shape,
    /// From that form's cells. It mirrors if the back is up.
    pub pose: Transform,
    /// How many tiles lie under it.
    pub level: u8,
}

impl Tile {
    /// Exactly on some cells, with the front up if it can be.
    pub fn on(dice: &mut Dice, cells: &[Cell]) -> Self {
        let shape = shape_of(cells).canonical_tile();
        let middle = |cell: &Cell| [cell.0 as f32 + 0.5, cell.1 as f32 + 0.5];
        let (first_turn, wanted) = (dice.among(0..4_u8), centroid(cells.iter().map(middle)));
        let lying = |way: u8| {
            let turned = Transform::from_rotate(90.0 * f32::from(way + first_turn));
            let turned = turned.pre_scale(if way < 4 { 1.0 } else { -1.0 }, 1.0);
            let centre = centroid(shape.cells().iter().map(|cell| moved(turned, middle(cell))));
            turned.post_translate(wanted[0] - centre[0], wanted[1] - centre[1])
        };
        let fits = |pose: &Transform| {
            shape
                .cells()
                .iter()
                .map(|cell| moved(*pose, middle(cell)))
                .all(|[x, y]| cells.iter().map(middle).any(|at| (at[0] - x).abs() + (at[1] - y).abs() < 0.01))
        };
        let pose = (0..8).map(lying).find(fits).expect("a shape is some form of its canonical one");
        Self { shape, pose, level: 0 }
    }

    pub fn centre(&self) -> Point {
        centroid(self.shape.cells().iter().map(|cell| moved(self.pose, [cell.0 as f32 + 0.5, cell.1 as f32 + 0.5])))
    }

    /// Turned about its centre by some degrees, and slid.
    pub fn nudged(&self, [right, down]: Point, degrees: f32) -> Self {
        let [x, y] = self.centre();
        Self { pose: self.pose.post_rotate_at(degrees, x, y).post_translate(right, down), ..self.clone() }
    }

    /// The lattice points on its outline, where they lie.
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        corners(&self.shape).into_iter().map(|(x, y)| moved(self.pose, [x as f32, y as f32]))
    }
}

fn centroid(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len() as f32;
    points.fold([0.0; 2], |sum, point| [0, 1].map(|axis| sum[axis] + point[axis] / count))
}

/// A shape's outline, moved in by `inset`, with corners of some `radius`.
pub fn outline(shape: &Shape, inset: f32, radius: f32) -> Path {
    let (points, mut builder) = (corners(shape), PathBuilder::new());
    for (index, at) in points.iter().enumerate() {
        let [before, at, after] =
            [points[(index + points.len() - 1) % points.len()], *at, points[(index + 1) % points.len()]]
                .map(|(x, y)| nalgebra::Vector2::new(x as f32, y as f32));
        let (arriving, leaving) = (at - before, after - at);
        if arriving != leaving {
            let corner = at + nalgebra::Vector2::new(-arriving.y - leaving.y, arriving.x + leaving.x) * inset;
            let (from, to) = (corner - arriving * radius, corner + leaving * radius);
            if builder.is_empty() {
                builder.move_to(from.x, from.y)
            } else {
                builder.line_to(from.x, from.y)
            }
            builder.quad_to(corner.x, corner.y, to.x, to.y);
        }
    }
    builder.close();
    builder.finish().expect("a shape has corners")
}

#[derive(Clone, Copy, PartialEq)]
enum Artwork {
    None,
    /// An animal of this size, where 1 fills the tile.
    Animal(f32),
    /// The tile is the animal: a coat within a border, and a face.
    Body,
}

/// The style that the tiles of one box share.
#[derive(Clone)]
pub struct TileSet {
    seed: u64,
    artwork: Artwork,
    /// The colour of all tiles, if they have only one.
    common: Option<Rgb>,
    /// The board's own colour, which some tiles nearly have.
    camouflage: Rgb,
    has_other_backs: bool,
    mottling: f32,
    /// A printed line along the edge: its width and how much ink it has.
    rim: Option<(f32, f32)>,
    /// The colour of the cut edge, unless it is a shade of the tile's own.
    cardboard: Option<Rgb>,
    pub thickness: f32,
    /// By how much a tile is smaller than its cells, on each side.
    pub clearance: f32,
    pub corner_radius: f32,
}

impl TileSet {
    pub fn new(dice: &mut Dice, hardships: &Hardships, board_colour: Rgb) -> Self {
        let is_one_colour = hardships.has(Hardship::OneColour);
        let artwork = match dice.among(0..10) {
            // The original game's tiles have no drawings, and its pictures would be too small for any.
            _ if hardships.has(Hardship::SixRows) => Artwork::None,
            _ if hardships.has(Hardship::LargeAnimals) => Artwork::Animal(dice.within(1.05..1.5)),
            _ if is_one_colour => Artwork::None,
            0..3 => Artwork::Body,
            _ => Artwork::Animal(dice.within(0.55..1.1)),
        };
        let common = match dice.among(0..8) {
            0 | 1 => board_colour.near(dice, 0.1),
            2 | 3 => Rgb::hsv(dice.within(0.0..360.0), dice.within(0.18..0.45), dice.within(0.8..0.98)),
            _ => Rgb::bright(dice),
        };
        let cardboard = Rgb::hsv(dice.within(25.0..45.0), dice.within(0.0..0.4), dice.within(0.2..0.8));
        Self {
            seed: dice.among(0..u64::MAX),
            artwork,
            common: is_one_colour.then_some(common),
            camouflage: board_colour,
            has_other_backs: hardships.has(Hardship::OtherBacks),
            mottling: dice.within(-0.2..0.45),
            rim: dice.chance(0.3).then(|| (dice.scale(0.03..0.4), dice.within(-0.5..0.9))),
            cardboard: dice.chance(0.55).then_some(cardboard),
            thickness: dice.within(0.06..0.15),
            clearance: dice.within(0.008..0.035),
            corner_radius: dice.within(0.0..0.4).powi(2),
        }
    }

    fn dice_for(&self, shape: &Shape, is_back: bool) -> Dice {
        // One bit for each cell of a box of eight by seven, and the last for the face.
        let cells = shape.cells().iter().fold(0, |bits: u64, (x, y)| bits | 1 << (8 * y + x));
        Dice::new(self.seed, cells | u64::from(is_back && self.has_other_backs) << 63)
    }

    fn ground(&self, dice: &mut Dice) -> Rgb {
        let own = match dice.among(0..16) {
            0 | 1 => self.camouflage.near(dice, 0.1),
            5 | 6 => Rgb::hsv(dice.within(0.0..360.0), dice.within(0.6..1.0), dice.within(0.4..0.6)),
            2 if self.artwork != Artwork::None => Rgb::bright(dice).mix(WHITE, dice.within(0.2..0.65)),
            4 => Rgb::hsv(dice.within(0.0..360.0), dice.within(0.25..0.45), dice.within(0.7..0.98)),
            3 => Rgb::hsv(dice.within(0.0..360.0), dice.within(0.0..0.3), dice.within(0.32..0.62)),
            _ => Rgb::bright(dice),
        };
        self.common.unwrap_or(own)
    }

    /// The colour of a tile's front, around its drawing.
    pub fn colour(&self, shape: &Shape) -> Rgb {
        self.ground(&mut self.dice_for(shape, false))
    }

    pub fn edge_colour(&self, shape: &Shape) -> Rgb {
        self.cardboard.unwrap_or(self.colour(shape).mix(BLACK, 0.25))
    }

    /// Paints one face within `outline`, in the cells of the canonical shape.
    pub fn draw_face(&self, brush: &mut Brush, shape: &Shape, outline: &Path, is_back: bool) {
        let dice = &mut self.dice_for(shape, is_back);
        let ground = self.ground(dice);
        let is_blank = is_back && self.has_other_backs && self.seed.is_multiple_of(2);
        // A blank face in the colour of the paper could not be told from it by anyone.
        let ground = if is_blank && self.common.is_none() {
            Rgb::hsv(dice.within(0.0..360.0), dice.within(0.3..0.9), dice.within(0.4..0.9))
        } else {
            ground
        };
        brush.fill(outline, ground);
        if self.mottling > 0.0 {
            texture::mottle(brush, dice, outline, self.mottling);
        }
        brush.inside(outline, |brush| {
            match self.artwork {
                Artwork::Animal(size) if !is_blank => {
                    let [width, height] = [shape.width(), shape.height()].map(|cells| cells as f32 / 2.0);
                    let placed = pose([width + dice.around(0.3), height + dice.around(0.3)], dice.around(15.0));
                    creature(&mut brush.at(placed.pre_scale(size * width, size * height)), dice);
                }
                Artwork::Body if !is_blank => draw_body(brush, dice, shape, ground),
                _ => {}
            }
            if let Some((width, ink)) = self.rim {
                brush.stroke(outline, width, ground.mix(if ink > 0.0 { BLACK } else { WHITE }, ink.abs()));
            }
        });
    }
}

fn draw_body(brush: &mut Brush, dice: &mut Dice, shape: &Shape, ground: Rgb) {
    let body = outline(shape, dice.within(-0.08..0.25), dice.within(0.0..0.25));
    let coat = if dice.chance(0.5) { ground.mix(WHITE, dice.within(0.0..0.5)) } else { Rgb::any(dice) };
    let is_zebra = dice.chance(0.15);
    brush.fill(&body, if is_zebra { Rgb::pale(dice) } else { coat });
    // A white coat with no markings could not be told from the bare area by anyone.
    if is_zebra || (coat.0.iter().all(|level| *level > 0.7) && dice.chance(0.6)) || dice.chance(0.1) {
        let (width, ink) = (dice.within(0.05..0.16), Rgb::ink(dice));
        brush.inside(&body, |brush| texture::stripes(brush, dice, &body, width, ink));
    } else if dice.chance(0.7) || coat.0.iter().all(|level| *level > 0.7) {
        brush.inside(&body, |brush| markings(brush, dice, &body, coat));
    }
    brush.wash(&body, dice.within(0.02..0.08), BLACK, dice.within(0.0..0.8));
    let (x, y) = dice.pick(shape.cells());
    face(brush, dice, [x as f32 + 0.4, y as f32 + 0.4]);
}
