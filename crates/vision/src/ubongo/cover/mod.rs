//! Sees the tiles that lie on a board. `docs/judging-covers.md` explains the method.

mod align;
mod alone;
mod flat;
mod hand;
mod judged;
mod odds;
mod offset;
mod partition;
mod relocate;
mod remembered;
mod scene;
mod sight;
#[cfg(test)]
mod tests;
mod watch;

pub use judged::JudgedBoard;
use tableref_referee::ubongo::CoverDoubt;
pub use watch::{BoardState, Place, Seen, Sighting, Watcher};

use self::remembered::Remembered;
use super::{Board, find_boards};
use crate::{Image, Result, Stages};

/// Judges every board in `photo`, and gives the one with the most tiles first. With a photo of the `empty`
/// boards, only those are judged. With no `die`, any one printed row counts.
pub fn judge_photo(photo: &Image, empty: Option<&Image>, die: Option<u8>, stages: &Stages) -> Result<Vec<JudgedBoard>> {
    let mut judged: Vec<JudgedBoard> = match empty {
        Some(empty) => {
            let boards = find_boards(empty, stages)?.read;
            boards.iter().map(|board| judge_again(photo, empty, board, die, stages)).collect::<Result<_>>()?
        }
        None => alone::judge(photo, die, stages)?,
    };
    judged.sort_by_key(|board| std::cmp::Reverse(board.tiles()));
    Ok(judged)
}

/// Judges a board that was read in `empty`, wherever it lies in `photo`.
fn judge_again(photo: &Image, empty: &Image, board: &Board, die: Option<u8>, stages: &Stages) -> Result<JudgedBoard> {
    let remembered = Remembered::of(empty, board)?;
    let resize = crate::Homography::scaling(photo.width() as f64 / empty.width() as f64, nalgebra::Vector2::zeros());
    let mut pose = remembered.find_near(photo, &(resize * board.pixel_from_cell))?;
    if !pose.is_same_board() && !pose.is_sure() {
        pose = remembered.find_anywhere(photo, empty, &board.pixel_from_cell)?.map_or(pose, |far| pose.or_better(far));
    }
    if !pose.is_found() {
        return Ok(JudgedBoard::unsure(CoverDoubt::OtherBoard, pose.pixel_from_cell, &board.puzzle));
    }
    let scene = remembered.scene(photo, &pose.pixel_from_cell)?;
    Ok(JudgedBoard::of(&scene, judged::View::new(photo, pose.pixel_from_cell), &board.puzzle, die, stages))
}
