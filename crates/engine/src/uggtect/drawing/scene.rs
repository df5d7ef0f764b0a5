//! A monument as coloured faces. The page's `card-view.js` gets it as JSON.

use nalgebra::Vector3;
use serde::Serialize;
use tableref_referee::uggtect::{Face, Part, PartShape, Placement, Solid};

use crate::words::uggtect::{description, slab_side};
use crate::words::{Language, Text};

const LIGHT_SIDE: [u8; 3] = [226, 224, 218];
const DARK_SIDE: [u8; 3] = [74, 74, 80];
const SLAB_EDGE: [u8; 3] = [150, 148, 142];
const BARE_WOOD: [u8; 3] = [214, 178, 128];
/// Clear inks, which print and tell apart better than measured paint.
const INKS: [(&str, [u8; 3]); 11] = [
    ("red", [226, 62, 52]),
    ("orange", [245, 140, 40]),
    ("yellow", [252, 211, 55]),
    ("green", [52, 160, 82]),
    ("blue", [56, 122, 226]),
    ("purple", [144, 88, 196]),
    ("pink", [245, 150, 190]),
    ("brown", [140, 94, 60]),
    ("white", [255, 255, 255]),
    ("grey", [160, 160, 160]),
    ("black", [56, 56, 60]),
];
/// Across the slab's dark side, so that it is known without colour.
const STRIPES: u8 = 9;

pub type Point = [f64; 3];

/// A monument as the page draws it.
#[derive(Serialize)]
pub struct Scene {
    /// One for each part.
    pub solids: Vec<SceneSolid>,
    /// One for each pair of solids. They say which is in front, from wherever one looks.
    pub partings: Vec<Parting>,
    /// Which way each slab faces, in words.
    pub caption: String,
    /// The whole in words, for those who cannot see the picture.
    pub description: String,
}

#[derive(Serialize)]
pub struct SceneSolid {
    /// The colour's initial, written on the part. A slab has none.
    pub mark: String,
    pub faces: Vec<SceneFace>,
}

#[derive(Serialize)]
pub struct SceneFace {
    pub corners: Vec<Point>,
    pub normal: Point,
    pub colour: [u8; 3],
    /// A strip of a cylinder's side, drawn with no edges.
    pub round: bool,
    /// The light or the dark side of a slab.
    #[serde(skip)]
    pub tells_side: bool,
    pub stripes: Vec<[Point; 2]>,
}

/// A plane with `first` on the side that the normal points away from, and `second` on the other.
#[derive(Serialize)]
pub struct Parting {
    pub first: usize,
    pub second: usize,
    pub normal: Point,
    pub offset: f64,
}

impl Scene {
    /// Of a monument.
    pub fn new(parts: &[Part], placements: &[Placement], language: Language) -> Self {
        let pairs = (0..placements.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let partings = pairs.map(|(first, second)| {
            let (one, other) = (&placements[first], &placements[second]);
            let plane = parts[one.part].separation(&one.pose, &parts[other.part], &other.pose);
            Parting { first, second, normal: rounded(plane.normal), offset: plane.offset }
        });
        let slabs = placements.iter().filter(|placed| parts[placed.part].shape == PartShape::Slab);
        let sides = slabs.map(|slab| slab_side(slab.pose * Vector3::z()));
        Self {
            solids: placements.iter().map(|placed| SceneSolid::new(&parts[placed.part], placed)).collect(),
            partings: partings.collect(),
            caption: Text::join(sides, &Text::same(", ")).of(language).into(),
            description: description(placements.iter().map(|placed| &parts[placed.part])).of(language).into(),
        }
    }
}

impl SceneSolid {
    fn new(part: &Part, placed: &Placement) -> Self {
        let solid = part.solid();
        let initial = part.colour.chars().take(1).filter(|_| part.shape != PartShape::Slab);
        Self {
            mark: initial.flat_map(char::to_uppercase).collect(),
            faces: solid.faces.iter().map(|face| SceneFace::new(part, &solid, face, placed)).collect(),
        }
    }
}

impl SceneFace {
    fn new(part: &Part, solid: &Solid, face: &Face, placed: &Placement) -> Self {
        let corners: Vec<_> = face.corners.iter().map(|&at| (placed.pose * solid.vertices[at]).coords).collect();
        let colour = match (part.shape, face.normal.z) {
            (PartShape::Slab, 0.5..) => LIGHT_SIDE,
            (PartShape::Slab, ..-0.5) => DARK_SIDE,
            (PartShape::Slab, _) => SLAB_EDGE,
            _ => ink(part),
        };
        let stripes = (1..=STRIPES).filter(|_| colour == DARK_SIDE).map(|stripe| {
            let share = f64::from(stripe) / f64::from(STRIPES + 1);
            [corners[0].lerp(&corners[1], share), corners[3].lerp(&corners[2], share)].map(rounded)
        });
        Self {
            stripes: stripes.collect(),
            corners: corners.into_iter().map(rounded).collect(),
            normal: rounded(placed.pose * face.normal),
            colour,
            tells_side: part.shape == PartShape::Slab && colour != SLAB_EDGE,
            round: part.shape == PartShape::Cylinder && face.normal.z.abs() < 0.5,
        }
    }
}

/// The colour that a part has on cards.
pub fn ink(part: &Part) -> [u8; 3] {
    let named = INKS.iter().find(|(word, _)| *word == part.colour).map(|(_, ink)| *ink);
    named.or(part.paint).unwrap_or(BARE_WOOD)
}

/// Keeps the JSON short.
fn rounded(vector: Vector3<f64>) -> Point {
    vector.map(|value| (value * 1000.0).round() / 1000.0).into()
}
