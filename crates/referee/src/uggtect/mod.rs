//! Ugg-Tect: parts, cards, comparing poses, teams and points. Lengths are millimetres, the table is
//! z = 0, and z points up.

mod align;
mod blame;
mod card;
mod compare;
#[cfg(test)]
mod compare_tests;
mod flaw;
pub mod game;
mod part;
mod solid;
mod symmetry;

pub use align::turned_over;
pub use card::{Card, Placement, Pose};
pub use compare::{Comparison, Tolerance, compare};
pub use flaw::{Flaw, FlawKind, Misplaced};
pub use part::{Part, PartShape};
pub use solid::{Edge, Face, Separation, Solid};
