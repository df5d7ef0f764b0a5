//! Draws scenes with known truth, scores the referee on them, and fits its weights. `docs/trials.md` has the commands.

mod camera;
mod dice;
mod light;
mod paint;
pub mod tally;
pub mod training;
pub mod ubongo;
pub mod uggtect;

pub use dice::Dice;
