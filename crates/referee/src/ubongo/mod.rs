//! Ubongo: shapes, exact cover, judging a cover, rounds and gems.

pub mod game;
mod puzzle;
mod ruling;
mod shape;
mod solver;

pub use puzzle::Puzzle;
pub use ruling::{
    CoverDoubt, CoverFlaw, CoverFlawKind, CoverReading, CoverRuling, CoverSight, FLAWED_OFFSET, PLAUSIBLE_MARGIN,
    SeenTile, judge_cover,
};
pub use shape::{Cell, MAX_CELLS, Shape, ShapeError};
pub use solver::{Cover, PlacedTile, SearchTooLong, all_covers, solve};
