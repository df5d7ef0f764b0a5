//! Ugg-Tect's words.

mod monuments;
mod play;
pub mod terminal;
mod workshop;

pub use monuments::{description, doubt, fault, findings, mirroring_camera, orders, remembered, slab_side, title};
pub use play::{announcement, call, step, team_name};
pub use workshop::{Lack, Print, card_is_taken, falling};
