//! Ugg-Tect: parts, cards, comparing poses, teams and points. Lengths are millimetres, the table is
//! z = 0, and z points up.

mod card;
pub mod game;
mod part;

pub use card::{Card, Placement, Pose};
pub use part::{Part, PartShape};
