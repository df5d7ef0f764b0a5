//! The Ugg-Tect commands.

pub mod deck;
pub mod drawing;
pub mod judge;
pub mod live;
pub mod replay;
pub mod scan;
mod sitting;
pub mod teach;
pub mod workshop;
