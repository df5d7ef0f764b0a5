//! Ugg-Tect: parts, cards, comparing poses, teams and points. Lengths are millimetres, the table is
//! z = 0, and z points up.

mod align;
mod blame;
mod card;
mod compare;
#[cfg(test)]
mod compare_tests;
mod cues;
mod deck;
mod doubt;
mod flaw;
pub mod game;
mod part;
mod ruling;
#[cfg(test)]
mod samples;
mod solid;
mod statics;
mod stone_age;
mod symmetry;
mod testimony;

pub use align::turned_over;
pub use card::{Card, Placement, Pose};
pub use compare::{Comparison, Tolerance, compare, mirror};
pub use cues::{Cue, Cues};
pub use deck::{TooFewMonuments, new_deck};
pub use doubt::{Doubt, Viewpoint};
pub use flaw::{Direction, Fault, Flaw, FlawKind, Misplaced};
pub use part::{Part, PartShape};
pub use ruling::{Ruling, Weights, is_near_miss, weigh};
pub use solid::{Edge, Face, Separation, Solid};
pub use statics::{Defect, drop_in_order, find_defect, settle, stands, tidy};
pub use stone_age::{Motion, Order};
pub use testimony::{Accusation, Check, RIVALS, SeenSide, Testimony};
