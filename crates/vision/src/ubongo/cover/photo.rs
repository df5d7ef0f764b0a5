//! Judges the boards in a photo, with or without a photo of them empty.

use nalgebra::{Matrix3, Vector2};
use tableref_referee::Verdict;
use tableref_referee::ubongo::{Cell, CoverDoubt, Puzzle, Shape};

use super::JudgedBoard;
use super::print::{Pose, Print};
use super::sight::{Look, snapshot};
use crate::ubongo::cells::{middle, quarter_turns};
use crate::ubongo::reading::{Overview, Scope, find_plain_boards, read_site, whole};
use crate::ubongo::sites::{self, Grid, Site};
use crate::ubongo::{Board, Trouble};
use crate::{Homography, Image, Result, Stages};

/// Ways to lay a known area on a lattice that are tried against the print, at most.
const MAX_PLACINGS: usize = 6;
/// The share of an area's cells that must be paper or tile for it to be tried there.
const MIN_FILLED: f32 = 0.5;

/// Judges every board in `photo`, and gives the one with the most tiles first. A photo of the `empty` boards tells
/// their puzzles and outlines. With no `die`, any one printed row counts.
pub fn judge_photo(photo: &Image, empty: Option<&Image>, die: Option<u8>, stages: &Stages) -> Result<Vec<JudgedBoard>> {
    // From within the pool, no stage has to wake it.
    rayon::scope(|_| judge_boards(photo, empty, die, stages))
}

fn judge_boards(photo: &Image, empty: Option<&Image>, die: Option<u8>, stages: &Stages) -> Result<Vec<JudgedBoard>> {
    let mut judge = Judge { photo, die, stages, sites: None, judged: Vec::new() };
    let mut lost = Vec::new();
    if let Some(empty) = empty {
        let mut boards = find_plain_boards(empty, &Scope::whole(empty), stages)?;
        lost = judge.known(empty, &boards.read)?;
        if !judge.has_found_tiles() || !boards.unread.is_empty() {
            let tried = boards.read.len();
            boards.add_sites(empty, &Scope::whole(empty), stages)?;
            lost.extend(judge.known(empty, &boards.read[tried..])?);
        }
        if !judge.has_found_tiles() {
            let bare = boards.unread.into_iter().filter(|board| !board.has_tiles);
            judge.known(empty, &bare.filter_map(|board| board.guess).collect::<Vec<_>>())?;
        }
    }
    if !judge.has_found_tiles() || !lost.is_empty() {
        let (known, takes_any) = (judge.judged.len(), lost.is_empty());
        judge.unknown()?;
        // With a board that was not found again, a verdict on some other would mislead.
        for board in judge.judged.split_off(known) {
            let puzzle = |board: &JudgedBoard| board.puzzle.as_ref().map(Puzzle::canonical);
            let found = lost.extract_if(.., |lost| puzzle(lost) == puzzle(&board)).count();
            judge.judged.extend((takes_any || found > 0).then_some(board));
        }
    }
    let mut judged = judge.judged;
    judged.sort_by_key(|board| std::cmp::Reverse((board.tiles(), board.sight.hidden.len())));
    let covered = judged.partition_point(|board| board.tiles() > 0);
    judged.splice(covered..covered, lost);
    Ok(judged)
}

struct Judge<'a> {
    photo: &'a Image,
    die: Option<u8>,
    stages: &'a Stages,
    /// Looked for only when they are needed.
    sites: Option<Vec<Site>>,
    judged: Vec<JudgedBoard>,
}

impl Judge<'_> {
    fn has_found_tiles(&self) -> bool {
        self.judged.iter().any(|board| board.tiles() > 0)
    }

    /// The sites that no judged board accounts for.
    fn free_sites(&mut self) -> Result<Vec<Site>> {
        let mut sites =
            self.sites.take().map_or_else(|| sites::find(self.photo, whole(self.photo), self.stages), Ok)?;
        sites.retain(|site| !self.judged.iter().any(|board| board.is_near(site.centre())));
        Ok(self.sites.insert(sites).clone())
    }

    /// Judges boards that were read in `empty`, wherever they now lie. Gives those that are not there.
    fn known(&mut self, empty: &Image, boards: &[Board]) -> Result<Vec<JudgedBoard>> {
        let resize = Homography::scaling(self.photo.width() as f64 / empty.width() as f64, Vector2::zeros());
        let mut lost = Vec::new();
        for board in boards {
            let (print, before) = (Print::of(empty, board), resize * board.pixel_from_cell);
            let mut pose = print.follow(self.photo, &before);
            if !(pose.is_same_board() && pose.is_sure()) {
                pose = pose.or_better(print.search(self.photo, &before));
            }
            if !pose.is_same_board() {
                pose = self.find_anywhere(&print, &board.puzzle.area, pose)?;
            }
            let pose = print.settle(self.photo, pose);
            let bare = snapshot(empty, &board.pixel_from_cell, &board.puzzle.area)?;
            let look = Look::at(self.photo, pose.pixel_from_cell, &board.puzzle.area, Some(&bare), self.stages)?;
            if pose.is_same_board() || (print.may_be_hidden(self.photo, &pose)? && !look.has_other_outline()) {
                let again = self.read_again(board, pose.pixel_from_cell)?;
                let board = again.as_ref().unwrap_or(board);
                self.judged.push(JudgedBoard::of(&look, pose.pixel_from_cell, board, self.die, &board.looks)?);
            } else {
                let doubt = if look.has_hand() { CoverDoubt::Hidden } else { CoverDoubt::OtherBoard };
                lost.push(JudgedBoard::unsure(doubt, before, board));
            }
        }
        Ok(lost)
    }

    /// Pictures that were only guessed on the empty board may be plainer in this photo.
    fn read_again(&self, board: &Board, pixel_from_cell: Homography) -> Result<Option<Board>> {
        if !board.is_guess(self.die) {
            return Ok(None);
        }
        let overview = Overview::of(self.photo, pixel_from_cell, &board.puzzle.area, self.stages)?;
        let Some(pictures) = overview.pictures(self.photo, self.stages)? else { return Ok(None) };
        let again = overview.board(&pictures, &board.puzzle.area)?;
        Ok((!again.is_guess(self.die) || again.misfit < board.misfit).then_some(again))
    }

    fn find_anywhere(&mut self, print: &Print, area: &Shape, mut best: Pose) -> Result<Pose> {
        for site in self.free_sites()? {
            for grid in site.grids(self.photo, self.stages)? {
                for guess in placings(grid?, area) {
                    best = best.or_better(print.follow(self.photo, &guess));
                }
                if best.is_same_board() {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }

    /// Judges the boards that were not seen empty.
    fn unknown(&mut self) -> Result<()> {
        for site in self.free_sites()? {
            if self.judged.iter().any(|board| board.is_near(site.centre())) {
                continue;
            }
            let Some((board, trouble)) = read_site(self.photo, &site, self.stages)? else { continue };
            let look = Look::at(self.photo, board.pixel_from_cell, &board.puzzle.area, None, self.stages)?;
            let judged = JudgedBoard::of(&look, board.pixel_from_cell, &board, self.die, &board.looks)?;
            self.judged.push(match (judged.ruling.verdict, judged.ruling.doubt, trouble) {
                // The lattice went by the tiles, so it may have followed one that has slid.
                (Verdict::Valid, ..) if look.shows_strip()? => judged.doubted(CoverDoubt::Loose),
                (_, Some(CoverDoubt::PuzzleUnknown), Some(Trouble::CutOff)) => judged.doubted(CoverDoubt::CutOff),
                _ => judged,
            });
        }
        Ok(())
    }
}

/// The ways in which an area may lie on a grid's filled cells, best first.
pub(super) fn placings(grid: &Grid, area: &Shape) -> Vec<Homography> {
    let fill = |cell: Cell| grid.filled.iter().find(|(other, _)| *other == cell).map_or(0.0, |(_, fill)| *fill);
    let mut placings = Vec::new();
    for turn in quarter_turns() {
        for (x, y) in grid.filled.iter().filter(|(_, fill)| *fill > MIN_FILLED).map(|(cell, _)| *cell) {
            let shift = middle((x, y)) - turn.apply(middle(area.cells()[0]));
            let placed = Homography::from_matrix(Matrix3::new_translation(&shift)) * turn;
            let under = area.cells().iter().map(|cell| placed.apply(middle(*cell)).map(|at| at.floor() as i32));
            let filled = under.map(|at| fill((at.x, at.y))).sum::<f32>() / area.size() as f32;
            placings.extend((filled >= MIN_FILLED).then_some((filled, grid.pixel_from_cell * placed)));
        }
    }
    placings.sort_by(|a, b| b.0.total_cmp(&a.0));
    placings.into_iter().take(MAX_PLACINGS).map(|(_, placing)| placing).collect()
}
