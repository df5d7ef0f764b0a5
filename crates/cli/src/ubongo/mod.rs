//! The Ubongo commands.

pub mod judge;
pub mod live;
pub mod replay;
mod rounds;
pub mod scan;
pub mod solve;

/// The symbols on the original game's die, in the order of its boards' rows.
const DIE_FACES: [&str; 6] = ["shield", "hand", "antelope", "snake", "elephant", "mask"];
