//! Ubongo: finds and reads boards, and sees the tiles on and beside them.

mod cells;
mod cover;
mod looks;
mod reading;
mod segmentation;
mod sites;
mod view;
mod window;

pub use cover::{
    Account, BoardState, Cue, Cues, Explanation, JudgedBoard, Place, Seen, Sighting, Watcher, judge_photo,
};
pub use reading::{Board, Boards, LooseTile, PicturedTile, UnreadBoard, find_boards, find_tiles};
pub use segmentation::{COVER_SCALE, Class, PICTURE_SCALE, SMALL_PICTURE_SCALE};
pub use view::Trouble;
