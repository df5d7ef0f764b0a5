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
pub use segmentation::{COVER_SCALE, Class, OVERVIEW_SCALE, PICTURE_SCALE, SMALL_PICTURE_SCALE};
pub use view::Trouble;

/// What is in `cell`, after `make` has filled it if it was empty.
fn once<T>(cell: &std::sync::OnceLock<T>, make: impl FnOnce() -> crate::Result<T>) -> crate::Result<&T> {
    cell.get().map_or_else(|| make().map(|value| cell.get_or_init(|| value)), Ok)
}
