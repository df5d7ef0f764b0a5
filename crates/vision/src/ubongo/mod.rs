//! Ubongo: finds and reads boards, and sees the tiles on and beside them.

mod cells;
mod cover;
pub(crate) mod reading;

pub use cover::{BoardState, JudgedBoard, Place, Seen, Sighting, Watcher, judge_photo};
pub use reading::{Board, Boards, LooseTile, PicturedTile, Trouble, UnreadBoard, find_boards, find_tiles};
