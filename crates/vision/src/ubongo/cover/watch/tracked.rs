//! Follows one board, and judges it whenever its own area has changed and come to rest.

use std::sync::Arc;

use nalgebra::Point2;
use ndarray::Array2;
use tableref_referee::Verdict;
use tableref_referee::ubongo::{CoverDoubt, CoverFlaw, CoverFlawKind, Shape};

use super::glance::Glance;
use super::survey::Claim;
use super::{BoardState, Seen};
use crate::boxes::holds;
use crate::ubongo::cells::{extent, is_near, size_of};
use crate::ubongo::cover::flat::{Flat, Window, soft_log};
use crate::ubongo::cover::judged::{JudgedBoard, View};
use crate::ubongo::cover::remembered::Remembered;
use crate::ubongo::{Board, PicturedTile};
use crate::{Homography, Image, Result, Stages};

const GLANCE_PER_CELL: i32 = 4;
/// Cells around the area in which a movement counts. A hand further off does not hold up a verdict.
const GLANCE_REACH: f64 = 0.2;
/// Changed pixels of a glance that are more than noise: a fifth of a cell.
const LEAST_CHANGE: usize = 3;
/// Seconds that an area must rest before it is judged, and after which it is judged even if it never rests.
const REST: f64 = 0.06;
const RESTLESS: f64 = 1.0;
/// Seconds before an unsure look is repeated. The wait doubles up to the second figure.
const RETRY: [f64; 2] = [0.1, 3.0];
/// Seconds that an attempt must stand before it is rejected, and a hand must rest before it is told to go.
const REJECT_AFTER: f64 = 0.4;
const HANDS_OFF_AFTER: f64 = 1.0;
/// How the cells of two boards of one set compare, as measured.
const CELL_RATIO: std::ops::Range<f64> = 0.85..1.18;

pub struct Tracked {
    /// As it was read in `empty`.
    pub board: Board,
    pub empty: Arc<Image>,
    pub arrived: f64,
    pub last_seen: f64,
    pub pixel_from_cell: Homography,
    pub state: BoardState,
    pub judged: Option<JudgedBoard>,
    /// Whether a pictured tile has ever lain on it.
    pub is_played: bool,
    /// Whether the players have replaced the puzzle, so that it no longer goes with the pictures.
    pub is_corrected: bool,
    remembered: Remembered,
    is_same_board: bool,
    near_area: Array2<bool>,
    /// The area as it has looked since `resting_since`, and as it looked when last judged.
    resting: Glance,
    pub resting_since: f64,
    looked_at: Glance,
    look_time: f64,
    is_pending: bool,
    retry_wait: f64,
    valid_since: Option<f64>,
    told: Told,
}

/// What has been reported already.
#[derive(Default)]
struct Told {
    finished: bool,
    hands_off: bool,
    flaws: Vec<CoverFlaw>,
}

impl Tracked {
    pub fn new(board: Board, empty: Arc<Image>, time: f64) -> Result<Self> {
        let window = glance_window(&board.puzzle.area);
        Ok(Self {
            remembered: Remembered::of(&empty, &board)?,
            near_area: Array2::from_shape_fn(window.dim(), |index| {
                is_near(&board.puzzle.area, window.point(index), GLANCE_REACH)
            }),
            pixel_from_cell: board.pixel_from_cell,
            board,
            empty,
            arrived: time,
            last_seen: time,
            state: BoardState::Empty,
            judged: None,
            is_played: false,
            is_corrected: false,
            is_same_board: true,
            resting: Glance::default(),
            resting_since: time,
            looked_at: Glance::default(),
            look_time: time,
            is_pending: true,
            retry_wait: RETRY[0],
            valid_since: None,
            told: Told::default(),
        })
    }

    /// Keeps the history of the same board as it was followed before.
    pub fn carry_on_from(&mut self, before: &mut Self) {
        (self.arrived, self.is_played, self.told) =
            (before.arrived, before.is_played, std::mem::take(&mut before.told));
    }

    /// Judges the board afresh. With `forget`, a finish is reported again.
    pub fn look_again(&mut self, forget: bool) {
        (self.looked_at, self.resting, self.valid_since) = (Glance::default(), Glance::default(), None);
        if forget {
            self.told = Told::default();
        }
    }

    pub fn outline(&self) -> Vec<Point2<f64>> {
        self.remembered.outline(&self.pixel_from_cell)
    }

    /// The pixel in the middle of the board.
    pub fn centre(&self) -> Point2<f64> {
        let [low, high] = self.remembered.print.bounds;
        self.pixel_from_cell.apply(nalgebra::center(&low, &high))
    }

    /// How far a pixel is from the board's middle along the table, in board widths.
    pub fn distance_to(&self, pixel: Point2<f64>) -> f64 {
        let [low, high] = self.remembered.print.bounds;
        (self.pixel_from_cell.inverse().apply(pixel) - nalgebra::center(&low, &high)).norm() / (high - low).min()
    }

    /// Whether the board still lies where it was, or may.
    pub fn is_claiming(&self) -> bool {
        self.is_pending || self.is_same_board
    }

    /// Whether a board that has just been read is only this one, with a hand on some of its pictures and tiles
    /// on some of its area.
    pub fn is_misread_as(&self, other: &Board) -> bool {
        let mine_from_other = self.pixel_from_cell.inverse() * other.pixel_from_cell;
        let middle = |tile: &PicturedTile| tile.corner + size_of(&tile.shape) * tile.cell / 2.0;
        let is_mine = |tile: &PicturedTile| {
            let at = mine_from_other.apply(middle(tile));
            self.board
                .pictured
                .iter()
                .flatten()
                .any(|mine| mine.shape.is_same_tile(&tile.shape) && (middle(mine) - at).norm() < mine.cell)
        };
        let scale = mine_from_other.steps_at(Point2::origin()).singular_values();
        let has_other_cells = scale.iter().any(|scale| !CELL_RATIO.contains(scale));
        let is_smaller = other.puzzle.area.size() < self.board.puzzle.area.size();
        let is_on_this = self.state != BoardState::Away && self.distance_to(other.centre()) < 1.0;
        is_on_this && has_other_cells || is_smaller && other.pictured.iter().flatten().all(is_mine)
    }

    /// What this board says about each pixel.
    pub fn claim(&self) -> impl Fn(Point2<f64>) -> Option<Claim> + use<> {
        let (cell_from_pixel, bounds) = (self.pixel_from_cell.inverse(), self.remembered.print.bounds);
        let claim = if self.is_pending { Some(Claim::Pending) } else { self.is_same_board.then_some(Claim::Known) };
        move |pixel| claim.filter(|_| holds(&bounds, cell_from_pixel.apply(pixel), 0.0))
    }

    /// Takes in a frame. What it reports comes with the time at which it was first in view.
    pub fn step(&mut self, time: f64, image: &Image, die: Option<u8>) -> Result<Option<(f64, Seen)>> {
        let glance = self.glance(image)?;
        self.is_pending = self.differ(&glance, &self.looked_at);
        if self.differ(&glance, &self.resting) {
            (self.resting, self.resting_since) = (glance, time);
        }
        let (rested, waited) = (time - self.resting_since, time - self.look_time);
        let is_unsure = self.judged.as_ref().is_some_and(|judged| judged.ruling.verdict == Verdict::Unsure);
        if self.is_pending && (rested >= REST || waited >= RESTLESS) {
            self.retry_wait = RETRY[0];
            self.look(time, image, die)?;
        } else if !self.is_pending
            && is_unsure
            && waited >= self.retry_wait
            && (self.state != BoardState::Away || waited >= RETRY[1] / 3.0)
        {
            self.retry_wait = (self.retry_wait * 2.0).min(RETRY[1]);
            self.look(time, image, die)?;
        }
        if self.is_pending {
            return Ok(None);
        }
        if self.is_same_board {
            self.last_seen = time;
        }
        Ok(self.news(time, rested))
    }

    fn glance(&self, image: &Image) -> Result<Glance> {
        let flat = Flat::of(image, &self.pixel_from_cell, glance_window(&self.board.puzzle.area))?;
        Ok(Glance(flat.colours.mapv_into(soft_log)))
    }

    fn differ(&self, now: &Glance, before: &Glance) -> bool {
        now.changes(before).iter().zip(&self.near_area).filter(|(changed, near)| **changed && **near).count()
            >= LEAST_CHANGE
    }

    fn look(&mut self, time: f64, image: &Image, die: Option<u8>) -> Result<()> {
        let mut pose = self.remembered.print.follow(image, &self.pixel_from_cell)?;
        if !pose.is_same_board() && !pose.is_sure() {
            // Further off lie other boards with the same artwork.
            pose = Some(self.remembered.print.search(image, &self.pixel_from_cell)?)
                .filter(|far| far.is_same_board())
                .unwrap_or(pose);
        }
        self.is_same_board = pose.is_same_board();
        if self.is_same_board {
            self.pixel_from_cell = pose.pixel_from_cell;
        }
        let puzzle = &self.board.puzzle;
        let judged = if pose.is_found() {
            let scene = self.remembered.scene(image, &pose.pixel_from_cell)?;
            JudgedBoard::of(&scene, View::new(image, pose.pixel_from_cell), puzzle, die, &Stages::default())
        } else {
            JudgedBoard::unsure(CoverDoubt::OtherBoard, self.pixel_from_cell, puzzle)
        };
        // A board that was finished and is half done again has most likely been swapped for one much like it.
        let is_half_done = judged.ruling.verdict != Verdict::Valid
            && judged.sight.hidden.is_empty()
            && judged.sight.bare.len() < puzzle.area.size();
        self.is_same_board &= !(self.told.finished && is_half_done);
        self.state = self.state_of(&judged, die);
        self.is_played |= self.state == BoardState::Finished || self.is_same_board && self.holds_pictured_tile(&judged);
        self.valid_since = (self.state == BoardState::Finished).then(|| self.valid_since.unwrap_or(self.resting_since));
        self.looked_at = self.glance(image)?;
        self.resting = self.looked_at.clone();
        (self.judged, self.look_time, self.is_pending) = (Some(judged), time, false);
        Ok(())
    }

    fn holds_pictured_tile(&self, judged: &JudgedBoard) -> bool {
        let best = judged.sight.readings.iter().take(1).flat_map(|best| &best.tiles);
        let mut shapes = best.filter_map(|tile| Shape::new(tile.cells.iter().copied()).ok());
        shapes.any(|shape| self.board.puzzle.choices.iter().flatten().any(|pictured| pictured.is_same_tile(&shape)))
    }

    fn state_of(&self, judged: &JudgedBoard, die: Option<u8>) -> BoardState {
        let needed = self.board.puzzle.rows_for(die).iter().map(Vec::len).min().unwrap_or(0);
        let has_gap = judged.ruling.flaws.iter().any(|flaw| flaw.kind == CoverFlawKind::Gap);
        match judged.ruling.verdict {
            Verdict::Valid => BoardState::Finished,
            _ if !judged.sight.hidden.is_empty() => BoardState::Hidden,
            _ if !self.is_same_board => BoardState::Away,
            Verdict::Invalid if judged.tiles() >= needed || !has_gap => BoardState::Rejected,
            Verdict::Invalid if judged.sight.bare.len() == self.board.puzzle.area.size() => BoardState::Empty,
            _ => BoardState::InProgress,
        }
    }

    fn news(&mut self, time: f64, rested: f64) -> Option<(f64, Seen)> {
        let judged = self.judged.as_ref().filter(|_| !self.told.finished)?;
        self.told.hands_off &= self.state == BoardState::Hidden;
        match self.state {
            BoardState::Finished => {
                let since = self.valid_since.filter(|since| time - since >= REST)?;
                self.told.finished = true;
                Some((since, Seen::Finished))
            }
            BoardState::Rejected if rested >= REJECT_AFTER && judged.ruling.flaws != self.told.flaws => {
                self.told.flaws.clone_from(&judged.ruling.flaws);
                Some((self.resting_since, Seen::Rejected(self.told.flaws.clone())))
            }
            BoardState::Hidden
                if rested >= HANDS_OFF_AFTER && !self.told.hands_off && self.is_played && judged.looks_covered =>
            {
                self.told.hands_off = true;
                Some((self.resting_since, Seen::HandsOff))
            }
            _ => None,
        }
    }
}

fn glance_window(area: &Shape) -> Window {
    Window::over(extent(area), GLANCE_PER_CELL).widened(1)
}
