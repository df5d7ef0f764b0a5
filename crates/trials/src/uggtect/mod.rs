//! Ugg-Tect: sets of parts, monuments, and pictures of them on a table and on a printed card.

mod body;
mod building;
mod examples;
mod print;
mod room;
mod set;
mod tracer;
mod view;

pub use examples::{COURSE, examples};
