//! Ugg-Tect: sets of parts, monuments, and pictures of them on a table and on a printed card.

mod body;
mod building;
mod case;
mod examples;
pub mod fit;
mod flaws;
mod print;
mod room;
pub mod score;
mod set;
mod tracer;
mod view;

pub use case::{Answer, Case, Given, Hardship};
pub use examples::{COURSE, examples};
