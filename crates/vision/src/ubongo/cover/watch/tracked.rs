//! Follows one board, and judges it whenever its own area has changed and come to rest.

use nalgebra::{Point2, Vector2};
use ndarray::Array2;
use tableref_referee::Verdict;
use tableref_referee::ubongo::{CoverDoubt, CoverFlaw, CoverFlawKind, Puzzle, Shape};

use super::glance::{Glance, is_same};
use super::survey::Claim;
use super::{BoardState, Seen};
use crate::boxes::{bounds, corners, holds};
use crate::rectify::Shrunk;
use crate::ubongo::Board;
use crate::ubongo::cells::{extent, is_near};
use crate::ubongo::cover::JudgedBoard;
use crate::ubongo::cover::colours::Rectified;
use crate::ubongo::cover::print::Print;
use crate::ubongo::cover::sight::{Look, snapshot};
use crate::ubongo::looks::Looks;
use crate::ubongo::window::Window;
use crate::{Error, Homography, Image, Result, Stages};

const GLANCE_PER_CELL: i32 = 4;
/// Cells around the area in which a movement counts. A hand further off does not hold up a verdict.
const GLANCE_REACH: f64 = 0.2;
/// Changed pixels of a glance that are more than noise: a fifth of a cell.
const MIN_CHANGE: usize = 3;
/// Seconds that an area must rest before it is judged: if it may be finished, and if it plainly is not.
const SHORT_REST: f64 = 0.06;
const LONG_REST: f64 = 0.5;
/// Seconds after which an area that may be finished is judged even if it never rests.
const RESTLESS: f64 = 1.5;
/// Seconds between checks that a busy board is still there.
const FOLLOW_PERIOD: f64 = 0.5;
/// Cells by which a board must have moved to show that the camera may be in someone's hand, and the seconds for
/// which every frame is then followed.
const MIN_DRIFT: f64 = 0.05;
const SHAKEN_FOR: f64 = 1.0;
/// Seconds before an unsure look is repeated. The wait doubles each time.
const FIRST_RETRY: f64 = 0.1;
const MAX_RETRY: f64 = 3.0;
/// Seconds that an attempt must stand before it is rejected, and a hand must rest before it is told to go.
const REJECT_AFTER: f64 = 0.4;
const HANDS_OFF_AFTER: f64 = 1.0;
/// Seconds for which a board that has gone may only be under a hand.
const FORGET_AFTER: f64 = 1.5;
/// Looks, each at another frame, that must agree before a finish or a wrong attempt is reported.
const AGREEING_LOOKS: usize = 2;

/// What holds for all boards on the table.
#[derive(Default)]
pub struct Evening {
    pub die: Option<u8>,
    pub looks: Looks,
    /// Until when boards are expected to move in the picture.
    shaken_until: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Here,
    /// It is here, with more paper than was read. A hand may have hidden some.
    Larger,
    /// Its artwork has stayed where it was, but a picture is hidden or in shadow.
    Screened,
    /// Its artwork is there, but not all of its pictures, and it may be the next board from the box.
    Doubtful,
    Gone,
}

/// A glance, and when it was taken.
#[derive(Clone, Default)]
struct Moment {
    glance: Glance,
    time: f64,
}

pub struct Tracked {
    /// As it was first read.
    pub board: Board,
    /// The board and its surroundings at that time, in case the players correct its puzzle.
    first_view: Shrunk,
    pub arrived: f64,
    pub last_seen: f64,
    pub pixel_from_cell: Homography,
    pub state: BoardState,
    pub judged: Option<JudgedBoard>,
    /// Whether a pictured tile has ever lain on it.
    pub is_played: bool,
    /// Whether the players have replaced the puzzle, so that it no longer goes with the pictures.
    pub is_corrected: bool,
    print: Print,
    presence: Presence,
    /// The pixels of a glance in which a movement counts, and those of the area itself.
    near_area: Array2<bool>,
    on_area: Array2<bool>,
    /// With no tile on it, if it was ever seen so.
    empty: Option<Glance>,
    bare: Option<Image>,
    /// How it has looked since it came to rest, and when it was last followed.
    resting: Moment,
    followed: Moment,
    /// When some of the area was last plainly bare, or was judged.
    open_at: f64,
    judged_at: f64,
    /// Whether it has changed since it was judged.
    is_pending: bool,
    retry_wait: f64,
    /// How many looks in a row have found this state, and when the first one's rest began.
    agreeing_looks: usize,
    state_since: f64,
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
    pub fn new(board: Board, frame: &Image, time: f64) -> Result<Self> {
        /// Cells around a board that any look at it reaches.
        const AROUND: Vector2<f64> = Vector2::new(3.0, 3.0);
        let around =
            corners([board.card[0] - AROUND, board.card[1] + AROUND]).map(|at| board.pixel_from_cell.apply(at));
        let first_view =
            Shrunk::new(frame, bounds(around), 1)?.ok_or(Error::Processing("a board out of view".into()))?;
        let (area, window) = (&board.puzzle.area, glance_window(&board.puzzle.area));
        let within =
            |reach: f64| Array2::from_shape_fn(window.dim(), |index| is_near(area, window.point(index), reach));
        let moment = Moment { glance: glance(frame, &board.pixel_from_cell, area), time };
        Ok(Self {
            print: Print::of(frame, &board),
            presence: Presence::Here,
            near_area: within(GLANCE_REACH),
            on_area: within(0.0),
            empty: board.pale.map(|_| moment.glance.clone()),
            bare: board.pale.and_then(|_| snapshot(frame, &board.pixel_from_cell, area).ok()),
            pixel_from_cell: board.pixel_from_cell,
            state: if board.pale.is_some() { BoardState::Empty } else { BoardState::InProgress },
            is_pending: board.pale.is_none(),
            board,
            first_view,
            arrived: time,
            last_seen: time,
            judged: None,
            is_played: false,
            is_corrected: false,
            resting: moment.clone(),
            followed: moment,
            open_at: time,
            judged_at: time,
            retry_wait: FIRST_RETRY,
            agreeing_looks: 0,
            state_since: time,
            told: Told::default(),
        })
    }

    /// Goes on with another puzzle, whose area's cell (0, 0) lies at `shift`.
    pub fn correct(&mut self, puzzle: Puzzle, shift: Vector2<f64>) -> Result<()> {
        let (old_from_new, view) = (Homography::scaling(1.0, shift), &self.first_view);
        let mut board = Board {
            puzzle,
            pixel_from_cell: view.full_from_shrunk.inverse() * self.board.pixel_from_cell * old_from_new,
            card: self.board.card.map(|corner| corner - shift),
            ..self.board.clone()
        };
        board.pictured.iter_mut().flatten().for_each(|tile| tile.placed = old_from_new.inverse() * tile.placed);
        let mut corrected = Self::new(board, &view.image, self.arrived)?;
        corrected.print.take_light_of(&self.print);
        corrected.look_again(false);
        (corrected.pixel_from_cell, corrected.is_corrected) = (self.pixel_from_cell * old_from_new, true);
        corrected.carry_on_from(self);
        *self = corrected;
        Ok(())
    }

    /// Keeps the history of the same board as it was followed before.
    pub fn carry_on_from(&mut self, before: &mut Self) {
        self.arrived = before.arrived;
        self.is_played |= before.is_played;
        self.told = std::mem::take(&mut before.told);
    }

    /// Judges the board afresh. With `forget`, a finish is reported again.
    pub fn look_again(&mut self, forget: bool) {
        (self.resting, self.agreeing_looks) = (Moment::default(), 0);
        if forget {
            self.told = Told::default();
        }
    }

    pub fn outline(&self) -> Vec<Point2<f64>> {
        corners(self.board.card).map(|at| self.pixel_from_cell.apply(at)).into()
    }

    /// The pixel in the middle of the board.
    pub fn centre(&self) -> Point2<f64> {
        self.pixel_from_cell.apply(nalgebra::center(&self.board.card[0], &self.board.card[1]))
    }

    /// How far a pixel is from the board's middle along the table, in board widths.
    pub fn distance_to(&self, pixel: Point2<f64>) -> f64 {
        let [low, high] = self.board.card;
        (self.pixel_from_cell.inverse().apply(pixel) - nalgebra::center(&low, &high)).norm() / (high - low).min()
    }

    /// Whether a board that has just been read is only this one, seen badly: a part of it, or with a hand on it.
    pub fn is_misread_as(&self, other: &Board, time: f64, image: &Image) -> Result<bool> {
        if self.presence == Presence::Gone && time - self.last_seen > FORGET_AFTER {
            return Ok(false);
        }
        let puzzle = &self.board.puzzle;
        let is_smaller = other.puzzle.area.size() < puzzle.area.size();
        let is_rival = self.bears(other.centre()) && other.puzzle.canonical() != puzzle.canonical();
        if self.is_incomplete() || !is_rival {
            return Ok(is_rival && is_smaller);
        }
        let look = || Look::at(image, self.pixel_from_cell, &puzzle.area, None, &Stages::default());
        Ok((is_smaller || other.pale.is_none()) && !look()?.has_other_outline())
    }

    /// Whether a pixel is on the board.
    pub fn bears(&self, pixel: Point2<f64>) -> bool {
        holds(&self.board.card, self.pixel_from_cell.inverse().apply(pixel), 0.0)
    }

    /// Whether it is here, just as it was read.
    pub fn is_known(&self) -> bool {
        matches!(self.presence, Presence::Here | Presence::Screened)
    }

    /// Whether it is here, and should be read again.
    pub fn is_incomplete(&self) -> bool {
        self.presence == Presence::Larger
    }

    /// What it says about the pixels within its outline.
    pub fn claim(&self) -> Option<Claim> {
        match self.presence {
            Presence::Here | Presence::Screened => Some(if self.is_pending { Claim::Pending } else { Claim::Known }),
            Presence::Larger => Some(Claim::Suspect),
            Presence::Doubtful | Presence::Gone => None,
        }
    }

    /// Takes in a frame. What it reports comes with the time at which it was first in view.
    pub fn step(&mut self, time: f64, image: &Image, evening: &mut Evening) -> Result<Option<(f64, Seen)>> {
        let mut now = self.moment(time, image);
        let is_shaken = time < evening.shaken_until && self.presence != Presence::Gone;
        if (is_shaken || time - self.followed.time >= FOLLOW_PERIOD) && self.differ(&now, &self.followed) {
            now = self.follow(time, image, evening);
        }
        let is_open = self.empty.as_ref().is_some_and(|empty| self.shows_paper(&now.glance, empty));
        if is_open {
            self.open_at = time;
        }
        if self.differ(&now, &self.resting) {
            (self.resting, self.is_pending, self.retry_wait) = (now, true, FIRST_RETRY);
        }
        let (rested, waited) = (time - self.resting.time, time - self.judged_at);
        let is_urgent = !is_open && !self.told.finished && self.presence != Presence::Gone;
        let is_due = match self.is_pending {
            true if is_urgent => rested >= SHORT_REST || time - self.open_at >= RESTLESS || self.needs_second_look(),
            true => rested >= LONG_REST,
            false => self.needs_second_look() || (is_urgent && self.is_unsure() && waited >= self.retry_wait),
        };
        if is_due {
            self.judge(time, image, evening)?;
        }
        if self.is_known() || self.is_incomplete() {
            self.last_seen = time;
        }
        // A board that was cleared is a new attempt, as after a try before the round.
        if self.state == BoardState::Empty {
            self.told = Told::default();
        }
        Ok(if self.is_pending { None } else { self.news(time) })
    }

    /// Whether a call may be only a frame or two away.
    pub fn is_about_to_be_called(&self, time: f64) -> bool {
        /// Seconds from when the last paper is covered in which a quick hand is gone.
        const LAST_TILE: f64 = 0.3;
        let is_just_covered = self.is_pending && self.open_at < time && time - self.open_at < LAST_TILE;
        !self.told.finished && self.is_known() && (is_just_covered || self.needs_second_look())
    }

    fn is_unsure(&self) -> bool {
        self.judged.as_ref().is_some_and(|judged| judged.ruling.verdict == Verdict::Unsure)
    }

    fn needs_second_look(&self) -> bool {
        matches!(self.state, BoardState::Finished | BoardState::Rejected) && self.agreeing_looks < AGREEING_LOOKS
    }

    fn moment(&self, time: f64, image: &Image) -> Moment {
        Moment { glance: glance(image, &self.pixel_from_cell, &self.board.puzzle.area), time }
    }

    fn differ(&self, now: &Moment, before: &Moment) -> bool {
        let changes = now.glance.changes(&before.glance);
        changes.iter().zip(&self.near_area).filter(|(changed, near)| **changed && **near).count() >= MIN_CHANGE
    }

    /// Whether a whole cell's worth of the area is as it was when empty. A white tile only delays the verdict.
    fn shows_paper(&self, now: &Glance, empty: &Glance) -> bool {
        // Tiles may fill most of the glance, so the light is taken as it was.
        let same = now.0.iter().zip(&empty.0).map(|(now, empty)| is_same(now - empty));
        same.zip(&self.on_area).filter(|(same, on_area)| *same && **on_area).count()
            > 3 * GLANCE_PER_CELL.pow(2) as usize / 2
    }

    fn follow(&mut self, time: f64, image: &Image, evening: &mut Evening) -> Moment {
        let mut pose = self.print.follow(image, &self.pixel_from_cell);
        if !pose.is_same_board() && !pose.is_sure() && time - self.resting.time >= LONG_REST {
            // Further off lie other boards with the same artwork.
            pose =
                Some(self.print.search(image, &self.pixel_from_cell)).filter(|far| far.is_same_board()).unwrap_or(pose);
        }
        self.presence = match (pose.is_same_board(), pose.is_found()) {
            (true, _) => Presence::Here,
            (_, true) if self.is_known() => Presence::Screened,
            (_, true) => Presence::Doubtful,
            _ => Presence::Gone,
        };
        if self.presence == Presence::Gone {
            self.state = BoardState::Away;
        } else {
            let middle = extent(&self.board.puzzle.area)[1] / 2.0;
            let drift = (self.pixel_from_cell.inverse() * pose.pixel_from_cell).apply(middle) - middle;
            if self.presence == Presence::Here && drift.norm() > MIN_DRIFT {
                evening.shaken_until = time + SHAKEN_FOR;
            }
            self.pixel_from_cell = pose.pixel_from_cell;
        }
        self.followed = self.moment(time, image);
        self.followed.clone()
    }

    fn judge(&mut self, time: f64, image: &Image, evening: &mut Evening) -> Result<()> {
        if self.followed.time != time {
            self.resting.glance = self.follow(time, image, evening).glance;
        }
        let puzzle = &self.board.puzzle;
        let mut judged = JudgedBoard::unsure(CoverDoubt::OtherBoard, self.pixel_from_cell, &self.board);
        if self.presence != Presence::Gone {
            let look = Look::at(image, self.pixel_from_cell, &puzzle.area, self.bare.as_ref(), &Stages::default())?;
            let is_recognised = self.presence == Presence::Here && !self.board.pictured.is_empty();
            if is_recognised || !look.has_other_outline() {
                judged = JudgedBoard::of(&look, self.pixel_from_cell, &self.board, evening.die, &evening.looks)?;
            } else {
                self.presence = Presence::Gone;
            }
            if is_recognised && !self.is_corrected && look.has_more_paper() {
                self.presence = Presence::Larger;
            }
            // Only once the finish stands, so that the second look does not lean on the first.
            if judged.ruling.verdict == Verdict::Valid && self.state == BoardState::Finished && self.needs_second_look()
            {
                look.learn(judged.best_tiles(), &mut evening.looks);
            }
        }
        if self.presence == Presence::Screened && judged.tiles() == 0 && judged.sight.hidden.is_empty() {
            self.presence = Presence::Doubtful;
        }
        let state = self.state_of(&judged, evening.die);
        if state != self.state || self.agreeing_looks == 0 {
            (self.state, self.state_since, self.agreeing_looks) = (state, self.resting.time, 0);
        }
        self.agreeing_looks += 1;
        self.is_played |= state == BoardState::Finished || self.is_known() && self.holds_pictured_tile(&judged);
        self.retry_wait = if self.is_pending { FIRST_RETRY } else { (2.0 * self.retry_wait).min(MAX_RETRY) };
        (self.judged, self.judged_at, self.open_at, self.is_pending) = (Some(judged), time, time, false);
        Ok(())
    }

    /// A tile that was only dropped on the draw stack does not lie in the outline as a pictured one would.
    fn holds_pictured_tile(&self, judged: &JudgedBoard) -> bool {
        let puzzle = &self.board.puzzle;
        let inside =
            judged.best_tiles().iter().filter(|tile| tile.cells.iter().all(|cell| puzzle.area.contains(*cell)));
        let mut shapes = inside.filter_map(|tile| Shape::new(tile.cells.iter().copied()).ok());
        shapes.any(|shape| puzzle.choices.iter().flatten().any(|pictured| pictured.is_same_tile(&shape)))
    }

    fn state_of(&self, judged: &JudgedBoard, die: Option<u8>) -> BoardState {
        let needed = self.board.puzzle.rows_for(die).iter().map(Vec::len).min().unwrap_or(0);
        let has_gap = judged.ruling.flaws.iter().any(|flaw| flaw.kind == CoverFlawKind::Gap);
        match judged.ruling.verdict {
            Verdict::Valid => BoardState::Finished,
            _ if !judged.sight.hidden.is_empty() => BoardState::Hidden,
            _ if self.is_incomplete() => BoardState::InProgress,
            _ if !self.is_known() => BoardState::Away,
            Verdict::Invalid if judged.tiles() >= needed || !has_gap => BoardState::Rejected,
            Verdict::Invalid if judged.tiles() == 0 => BoardState::Empty,
            _ => BoardState::InProgress,
        }
    }

    fn news(&mut self, time: f64) -> Option<(f64, Seen)> {
        let judged = self.judged.as_ref().filter(|_| !self.told.finished && !self.needs_second_look())?;
        let rested = time - self.resting.time;
        self.told.hands_off &= self.state == BoardState::Hidden;
        let looks_covered = judged.ruling.verdict == Verdict::Unsure && judged.tiles() > 0;
        match self.state {
            BoardState::Finished => {
                self.told.finished = true;
                Some((self.state_since, Seen::Finished))
            }
            BoardState::Rejected if rested >= REJECT_AFTER && judged.ruling.flaws != self.told.flaws => {
                self.told.flaws.clone_from(&judged.ruling.flaws);
                Some((self.resting.time, Seen::Rejected(self.told.flaws.clone())))
            }
            BoardState::Hidden
                if rested >= HANDS_OFF_AFTER && !self.told.hands_off && self.is_played && looks_covered =>
            {
                self.told.hands_off = true;
                Some((self.resting.time, Seen::HandsOff))
            }
            _ => None,
        }
    }
}

fn glance_window(area: &Shape) -> Window {
    Window::over(extent(area), GLANCE_PER_CELL).widened(1)
}

fn glance(image: &Image, pixel_from_cell: &Homography, area: &Shape) -> Glance {
    Glance(Rectified::of(image, pixel_from_cell, glance_window(area)).colours)
}
