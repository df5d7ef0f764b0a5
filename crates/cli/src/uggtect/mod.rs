//! The Ugg-Tect commands.

pub mod deck;
pub mod drawing;
