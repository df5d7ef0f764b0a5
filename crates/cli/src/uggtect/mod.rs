//! The Ugg-Tect commands.

pub mod deck;
pub mod drawing;
pub mod judge;
pub mod live;
pub mod scan;
mod sitting;
pub mod workshop;
