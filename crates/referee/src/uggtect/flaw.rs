//! What is wrong with a monument, and how it looks to the players.

use nalgebra::{Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::{Part, Pose};

/// Millimetres. A smaller share of an offset is not worth a mention beside the main one.
const WORTH_SAYING_MM: f64 = 8.0;
/// Cosine. A part whose up direction changes by more than 45 degrees lies another way.
const SAME_WAY_UP: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// The ways in which a monument can differ from its card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FlawKind {
    /// Two parts are in each other's place, or a part of the wrong colour was used.
    Swapped,
    /// A part is in the wrong spot.
    Moved,
    /// A part is in the right spot but wrongly oriented.
    Turned,
    /// The slab shows its wrong side.
    SlabSide,
    /// The whole is the card's mirror image.
    Mirrored,
    /// A part on the card is not in the monument.
    Missing,
    /// A part in the monument is not on the card.
    Extra,
}

/// A part at fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Misplaced {
    /// Index into the set of parts.
    pub part: usize,
    /// Where it is, unless it was not found.
    pub found: Option<Pose>,
    /// Where it belongs, in the same frame, unless it is not on the card.
    pub wanted: Option<Pose>,
}

/// One difference between a monument and its card.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// What sort of difference.
    pub kind: FlawKind,
    /// Two for `Swapped`, none for `Mirrored`, and otherwise one.
    pub parts: Vec<Misplaced>,
}

impl FlawKind {
    /// The word used in JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Swapped => "swapped",
            Self::Moved => "moved",
            Self::Turned => "turned",
            Self::SlabSide => "slab-side",
            Self::Mirrored => "mirrored",
            Self::Missing => "missing",
            Self::Extra => "extra",
        }
    }
}

/// A direction for someone who looks across the table. The front is the side nearest to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Left,
    Right,
    Front,
    Back,
    Down,
    Up,
}

/// A flaw as it looks from one side of the table. Parts are indices into the set. It is stored in the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "fault", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Fault {
    /// The whole is the card's mirror image.
    Mirrored,
    /// It is on the card, and not in the monument.
    Missing { part: usize },
    /// It is in the monument, and not on the card.
    Extra { part: usize },
    /// It stands where the other belongs, and is not on the card itself.
    InPlaceOf { part: usize, other: usize },
    /// The two have changed places.
    Swapped { part: usize, other: usize },
    /// The slab's light or dark side should face up, or to the front.
    SlabSide { part: usize, light: bool, facing: Direction },
    /// It is the right way up, and turned on the spot.
    Turned { part: usize, degrees: u32 },
    /// It lies.
    ShouldStand { part: usize },
    /// It stands.
    ShouldLie { part: usize },
    /// It is as tall as it should be, on another of its faces.
    OnWrongSide { part: usize },
    /// It is so many millimetres too far in each direction, the largest first.
    Moved { part: usize, by: Vec<(u32, Direction)> },
}

impl Flaw {
    /// The flaw for someone who looks across the table in the direction `forward`.
    pub fn seen_from(&self, parts: &[Part], forward: Vector2<f64>) -> Fault {
        let (Some(first), Some(last)) = (self.parts.first(), self.parts.last()) else { return Fault::Mirrored };
        let (part, other) = (first.part, last.part);
        match (self.kind, first.found.zip(first.wanted)) {
            (FlawKind::Mirrored, _) => Fault::Mirrored,
            (FlawKind::Missing, _) => Fault::Missing { part },
            (FlawKind::Extra, _) => Fault::Extra { part },
            (FlawKind::Swapped, None) => Fault::InPlaceOf { part, other },
            (FlawKind::Swapped, _) => Fault::Swapped { part, other },
            (FlawKind::SlabSide, Some((_, wanted))) => side(part, &wanted, forward),
            (FlawKind::Turned, Some((found, wanted))) => turn(part, &parts[part], &found, &wanted),
            (_, Some((found, wanted))) => {
                Fault::Moved { part, by: offsets(found.translation.vector - wanted.translation.vector, forward) }
            }
            (_, None) => Fault::Moved { part, by: Vec::new() },
        }
    }
}

fn offsets(offset: Vector3<f64>, forward: Vector2<f64>) -> Vec<(u32, Direction)> {
    let forward = forward.try_normalize(1e-9).unwrap_or(Vector2::y());
    let mut shares = [
        (offset.xy().perp(&forward), [Direction::Left, Direction::Right]),
        (offset.xy().dot(&forward), [Direction::Front, Direction::Back]),
        (offset.z, [Direction::Down, Direction::Up]),
    ];
    shares.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let said = shares.iter().enumerate().filter(|(rank, (mm, _))| *rank == 0 || mm.abs() >= WORTH_SAYING_MM);
    said.map(|(_, (mm, ways))| (mm.abs().round() as u32, ways[usize::from(*mm > 0.0)])).collect()
}

fn turn(part: usize, solid: &Part, found: &Pose, wanted: &Pose) -> Fault {
    let turn = solid.least_turn(&found.rotation, &wanted.rotation);
    let height = |pose: &Pose| solid.reach(pose, &Vector3::z()) + solid.reach(pose, &-Vector3::z());
    match height(wanted) - height(found) {
        _ if (turn * Vector3::z()).z > SAME_WAY_UP => {
            Fault::Turned { part, degrees: turn.angle().to_degrees().round() as u32 }
        }
        taller if taller > WORTH_SAYING_MM => Fault::ShouldStand { part },
        taller if taller < -WORTH_SAYING_MM => Fault::ShouldLie { part },
        _ => Fault::OnWrongSide { part },
    }
}

fn side(part: usize, wanted: &Pose, forward: Vector2<f64>) -> Fault {
    let light_side = wanted.rotation * Vector3::z();
    if light_side.z.abs() > SAME_WAY_UP {
        Fault::SlabSide { part, light: light_side.z > 0.0, facing: Direction::Up }
    } else {
        Fault::SlabSide { part, light: light_side.xy().dot(&forward) < 0.0, facing: Direction::Front }
    }
}
