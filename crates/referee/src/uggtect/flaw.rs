//! What is wrong with a monument, and how to say it to the players.

use nalgebra::{Vector2, Vector3};

use super::{Part, PartShape, Pose};

/// Millimetres. A smaller share of an offset is not worth a mention beside the main one.
const WORTH_SAYING_MM: f64 = 8.0;
/// Cosine. A part whose up direction changes by more than 45 degrees lies another way.
const SAME_WAY_UP: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// The ways in which a monument can differ from its card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
#[non_exhaustive]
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
#[non_exhaustive]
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

impl Part {
    /// What players call it, such as "red triangle". A name other than the colour is added in brackets.
    pub fn title(&self) -> String {
        let shape = match self.shape {
            PartShape::Column => "column",
            PartShape::Cylinder => "cylinder",
            PartShape::Triangle => "triangle",
            PartShape::Slab => "slab",
        };
        if self.name.eq_ignore_ascii_case(&self.colour) {
            format!("{} {shape}", self.colour)
        } else {
            format!("{} {shape} ({})", self.colour, self.name)
        }
    }
}

impl Flaw {
    /// The flaw in players' words, for someone who looks across the table in the direction `forward`.
    pub fn text(&self, parts: &[Part], forward: Vector2<f64>) -> String {
        let title =
            |index: usize| self.parts.get(index).map(|at_fault| parts[at_fault.part].title()).unwrap_or_default();
        let poses = self.parts.first().and_then(|first| Some((&parts[first.part], first.found?, first.wanted?)));
        match (self.kind, poses) {
            (FlawKind::Mirrored, _) => "the monument is the mirror image of the card".into(),
            (FlawKind::Missing, _) => format!("the {} is missing", title(0)),
            (FlawKind::Extra, _) => format!("the {} does not belong in this monument", title(0)),
            (FlawKind::Swapped, None) => format!("the {} stands where the {} belongs", title(0), title(1)),
            (FlawKind::Swapped, _) => format!("the {} and the {} have changed places", title(0), title(1)),
            (FlawKind::SlabSide, Some((_, _, wanted))) => format!("the {} {}", title(0), side_words(&wanted, forward)),
            (FlawKind::Turned, Some((part, found, wanted))) => {
                format!("the {} {}", title(0), turn_words(part, &found, &wanted))
            }
            (_, Some((_, found, wanted))) => {
                let offset = found.translation.vector - wanted.translation.vector;
                format!("the {} is {}", title(0), offset_words(offset, forward))
            }
            (_, None) => format!("the {} is out of place", title(0)),
        }
    }
}

fn offset_words(offset: Vector3<f64>, forward: Vector2<f64>) -> String {
    let forward = forward.try_normalize(1e-9).unwrap_or(Vector2::y());
    let mut shares = [
        (offset.xy().perp(&forward), ["too far left", "too far right"]),
        (offset.xy().dot(&forward), ["too far to the front", "too far back"]),
        (offset.z, ["too low", "too high"]),
    ];
    shares.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let said = shares.iter().enumerate().filter(|(rank, (mm, _))| *rank == 0 || mm.abs() >= WORTH_SAYING_MM);
    let said: Vec<_> =
        said.map(|(_, (mm, words))| format!("{:.0} mm {}", mm.abs(), words[usize::from(*mm > 0.0)])).collect();
    said.join(" and ")
}

fn turn_words(part: &Part, found: &Pose, wanted: &Pose) -> String {
    let turn = part.least_turn(&found.rotation, &wanted.rotation);
    if (turn * Vector3::z()).z > SAME_WAY_UP {
        return format!("is turned {:.0} degrees from its place", turn.angle().to_degrees());
    }
    let height = |pose: &Pose| part.reach(pose, &Vector3::z()) + part.reach(pose, &-Vector3::z());
    match height(wanted) - height(found) {
        taller if taller > WORTH_SAYING_MM => "lies down but should stand".into(),
        taller if taller < -WORTH_SAYING_MM => "stands but should lie down".into(),
        _ => "rests on the wrong side".into(),
    }
}

fn side_words(wanted: &Pose, forward: Vector2<f64>) -> &'static str {
    let light = wanted.rotation * Vector3::z();
    match (light.z.abs() > SAME_WAY_UP, light.z > 0.0, light.xy().dot(&forward) < 0.0) {
        (true, true, _) => "should have its light side up",
        (true, false, _) => "should have its dark side up",
        (false, _, true) => "should have its light side to the front",
        (false, _, false) => "should have its dark side to the front",
    }
}
