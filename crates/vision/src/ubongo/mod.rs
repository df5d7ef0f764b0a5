//! Ubongo: finds and reads boards, and sees the tiles on and beside them.

pub(crate) mod reading;

pub use reading::{Board, Boards, PicturedTile, Trouble, UnreadBoard, find_boards};
