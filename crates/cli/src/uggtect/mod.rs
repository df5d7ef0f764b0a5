//! The Ugg-Tect commands.

pub mod deck;
pub mod judge;
pub mod replay;
pub mod scan;
mod sitting;
pub mod teach;
