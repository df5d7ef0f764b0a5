//! The reasons for giving no verdict on a monument.

use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

use super::{Direction, Fault, Flaw, Part};

/// Where to take another photo from, as seen from the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// Left, right, front or back.
    pub side: Direction,
    /// Low enough to see under a roof.
    pub is_low: bool,
}

/// Why there is no verdict. Parts are indices into the set. With a [`Fault`] for its flaw, it is stored in the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Doubt<F = Flaw> {
    /// A part of the set is hidden, or seen too poorly to be placed.
    Unseen { part: usize, look: Viewpoint },
    /// Which side this slab shows.
    SlabSide(usize),
    /// What holds this part up is hidden.
    Unsupported(usize),
    /// Too far off to be fine, and too near to be a flaw.
    Borderline(F),
    /// A right and a wrong reading look alike.
    Unclear,
    /// With no known camera, standing and lying look alike from straight above.
    Overhead,
    /// A hand is in the way.
    Hand,
    /// The parts' models do not match the picture.
    PoorFit,
    /// This part looks to be of another size than its file says.
    Size { part: usize, size: [f64; 3] },
    /// No monument was found.
    Nothing,
    /// One photo says right, and another wrong.
    Conflict,
    /// Something on the monument is none of the set's parts.
    Stranger,
    /// The photo of the card shows no drawing of a monument that could be read.
    NoPrint,
    /// The card's drawing may have been misread: this part of it, if one can be named.
    Print(Option<usize>),
}

impl Doubt {
    /// The doubt for someone who looks across the table in the direction `forward`.
    pub fn seen_from(&self, parts: &[Part], forward: Vector2<f64>) -> Doubt<Fault> {
        match *self {
            Self::Borderline(ref flaw) => Doubt::Borderline(flaw.seen_from(parts, forward)),
            Self::Unseen { part, look } => Doubt::Unseen { part, look },
            Self::SlabSide(part) => Doubt::SlabSide(part),
            Self::Unsupported(part) => Doubt::Unsupported(part),
            Self::Size { part, size } => Doubt::Size { part, size },
            Self::Unclear => Doubt::Unclear,
            Self::Overhead => Doubt::Overhead,
            Self::Hand => Doubt::Hand,
            Self::PoorFit => Doubt::PoorFit,
            Self::Nothing => Doubt::Nothing,
            Self::Conflict => Doubt::Conflict,
            Self::Stranger => Doubt::Stranger,
            Self::NoPrint => Doubt::NoPrint,
            Self::Print(part) => Doubt::Print(part),
        }
    }

    /// The same doubt, where it was a printed card that was looked at. No other view of that can be had.
    pub fn of_print(&self) -> Self {
        match *self {
            Self::Unseen { part, .. } | Self::SlabSide(part) | Self::Unsupported(part) | Self::Size { part, .. } => {
                Self::Print(Some(part))
            }
            Self::Borderline(ref flaw) => Self::Print(flaw.parts.first().map(|at_fault| at_fault.part)),
            Self::Nothing | Self::NoPrint | Self::PoorFit => Self::NoPrint,
            _ => Self::Print(None),
        }
    }
}
