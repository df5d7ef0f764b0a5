//! Ubongo scenes: invented sets in invented homes.

mod attempt;
mod board;
mod case;
pub mod examples;
pub mod fit;
mod hardship;
mod home;
mod puzzles;
mod scene;
pub mod score;
mod tiles;

pub use attempt::Attempt;
pub use case::{Answer, Case, Grade, Task};
pub use hardship::{Hardship, Hardships};
pub use home::{Home, Shot};
