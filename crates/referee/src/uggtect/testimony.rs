//! What one view says about a card, in numbers that add up over several views. Margins and leads are differences of
//! log likelihood, in the unit of vision's scores.

use super::{Cues, Doubt, Flaw, Viewpoint};

/// The ways in which each part is tried wrong: eight pushes and three turns in the card's frame, and leaving it out.
pub const RIVALS: usize = 12;

/// One view of a monument, held against a card.
#[derive(Clone, Debug, Default)]
pub struct Testimony {
    /// Why this view says nothing at all, if so.
    pub obstacle: Option<Doubt>,
    /// Whether a hand lies over or beside the monument.
    pub has_hand: bool,
    /// From 0 to 1: the share of the monument's outline that lies on edges.
    pub fit: f32,
    /// The largest thing on the monument that no part explains, in squares of a part's thickness.
    pub unexplained: f32,
    /// One for each part on the card, in the card's order.
    pub checks: Vec<Check>,
    /// The best reading that has a flaw, if it beats the best right one.
    pub accusation: Option<Accusation>,
    /// By how much the best reading with a part too many beats the best right one. It is 0 if none does.
    pub surplus: f32,
    /// A part of the best right reading that lies between fine and flaw, and that reading's lead over any without.
    pub borderline: Option<(Flaw, f32)>,
    /// One for each slab on the card that was found.
    pub sides: Vec<SeenSide>,
}

/// How surely a part is where the card wants it.
#[derive(Clone, Debug)]
pub struct Check {
    /// Index into the set.
    pub part: usize,
    /// From 0 to 1: the share of it that shows.
    pub visible: f32,
    /// From 0 to 1: how plainly it is seen there.
    pub clarity: f32,
    /// By how much the right reading beats each rival.
    pub margins: [f32; RIVALS],
    /// The view that would show most of it.
    pub look: Viewpoint,
}

/// A reading in which the monument is wrong.
#[derive(Clone, Debug)]
pub struct Accusation {
    /// What is wrong in it.
    pub flaws: Vec<Flaw>,
    /// The parts that it lacks whose places do not show. Hidden is not missing.
    pub hidden: Vec<Flaw>,
    /// By how much it beats the best right reading.
    pub lead: f32,
    /// What speaks for it, and against it.
    pub cues: Cues,
    /// The part that fits best in another size, if any does.
    pub size: Option<Doubt>,
}

impl Accusation {
    /// Every way in which it differs from the card.
    pub fn differences(&self) -> impl Iterator<Item = &Flaw> {
        self.flaws.iter().chain(&self.hidden)
    }
}

/// Which side a slab shows.
#[derive(Clone, Debug)]
pub struct SeenSide {
    /// Index into the set.
    pub part: usize,
    /// Present if it looks like the wrong side.
    pub flaw: Option<Flaw>,
    /// The log odds of the side that it looks like.
    pub odds: f32,
    /// A level slab's side does not depend on how the card is lined up, so it decides whatever else is hidden.
    pub is_level: bool,
}
