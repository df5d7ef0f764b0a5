//! Project cards, and where a part stands.

use nalgebra::Isometry3;

/// Takes points of a part's own frame to the table's frame. Its translation is the part's centre.
pub type Pose = Isometry3<f64>;

/// One part of a set, somewhere on the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Index into the set of parts.
    pub part: usize,
    /// Where the part is.
    pub pose: Pose,
}

/// A monument to build, for one set of parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    /// Unique within a deck.
    pub name: String,
    /// What the finished monument earns.
    pub points: u32,
    /// The parts in use.
    pub placements: Vec<Placement>,
}

impl Card {
    /// A card as given. Whether it stands is not checked.
    pub fn new(name: &str, points: u32, placements: Vec<Placement>) -> Self {
        Self { name: name.into(), points, placements }
    }
}
