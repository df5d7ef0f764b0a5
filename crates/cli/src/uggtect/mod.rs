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

/// Seconds between looks at the table, live or in a replay. Nothing in this game is a race, so five a second will do.
const LOOK_PERIOD: f64 = 0.19;
