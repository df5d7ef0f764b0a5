//! Finds the boards that are not yet followed, and gives each its place.

use super::survey::Claim;
use super::tracked::Tracked;
use super::{BoardState, SAME_PLACE, Spot, Watcher, nearest};
use crate::boxes::{Bounds, bounds, holds};
use crate::ubongo::cover::sight::Look;
use crate::ubongo::reading::{Scope, find_plain_boards};
use crate::ubongo::{Board, Boards, UnreadBoard};
use crate::{Image, Result, Stages};

/// Four players, two stacks, and some piles of used boards.
const MAX_PLACES: usize = 12;
/// Seconds without a board after which a player's next one may have been missed: more than changing boards takes.
const OVERDUE: f64 = 3.0;

impl Watcher {
    pub(super) fn look_for_boards(&mut self, image: &Image) -> Result<()> {
        let seats = || self.spots.iter().filter(|spot| spot.is_seat).map(|spot| &spot.tracked);
        let is_awaited = !seats().any(|seat| seat.is_played) || seats().any(|seat| seat.state == BoardState::Away);
        let overdue = seats().filter(|seat| seat.state == BoardState::Away && self.time - seat.last_seen >= OVERDUE);
        let suspect: Vec<Bounds> =
            overdue.map(|seat| bounds(seat.outline())).chain(self.troubles.iter().map(surroundings)).collect();
        let claimed = |Spot { tracked, .. }: &Spot| {
            Some((tracked.claim()?, tracked.pixel_from_cell.inverse(), tracked.board.card))
        };
        let claims: Vec<_> = self.spots.iter().filter_map(claimed).collect();
        let claim = |pixel| match claims
            .iter()
            .find(|(_, cell_from_pixel, card)| holds(card, cell_from_pixel.apply(pixel), 0.0))
        {
            Some((claim, ..)) => *claim,
            None if suspect.iter().any(|around| holds(around, pixel, 0.0)) => Claim::Suspect,
            None => Claim::Free,
        };
        let regions = self.survey.regions(self.time, image, is_awaited, claim);
        if regions.quick.or(regions.thorough).is_none() {
            return Ok(());
        }
        let (mut found, stages) = (Boards::default(), Stages::default());
        let settled = self.spots.iter().map(|spot| &spot.tracked).filter(|board| board.is_known());
        let known = &settled.map(Tracked::outline).collect::<Vec<_>>();
        if let Some(region) = regions.quick {
            found = find_plain_boards(image, &Scope { region, known, expects_empty: false }, &stages)?;
            // Only the thorough search can tell that a covered board is gone.
            self.troubles.retain(|board| board.has_tiles || !holds(&region, board.centre(), 0.0));
        }
        if let Some(region) = regions.thorough {
            found.add_sites(image, &Scope { region, known, expects_empty: false }, &stages)?;
            self.troubles.retain(|board| !holds(&region, board.centre(), 0.0));
        }
        for board in found.unread {
            if !self.troubles.iter().any(|known| holds(&surroundings(known), board.centre(), 0.0)) {
                self.troubles.push(board);
            }
        }
        for board in found.read {
            let misread: Result<Vec<bool>> =
                self.spots.iter().map(|spot| spot.tracked.is_misread_as(&board, self.time, image)).collect();
            if !misread?.contains(&true) && (board.pale.is_some() || is_borne_out(image, &board)?) {
                self.follow(board, image)?;
            }
        }
        Ok(())
    }

    /// Gives the id of the board's place, or `None` for a used board that was only pushed aside.
    pub(super) fn follow(&mut self, board: Board, frame: &Image) -> Result<Option<usize>> {
        let has_tiles = board.pale.is_none();
        if has_tiles && self.used.contains(&board.puzzle.canonical()) {
            return Ok(None);
        }
        board.pale.inspect(|pale| self.survey.learn_pale(*pale));
        self.evening.looks.learn_all(&board.looks);
        let mut tracked = Tracked::new(board, frame, self.time)?;
        let was_here = |spot: &&Spot| has_tiles && !spot.tracked.is_known() && spot.has(&tracked.board.puzzle);
        let place =
            self.spots.iter().find(was_here).map(|spot| spot.id).or(nearest(self.spots.iter(), &tracked, SAME_PLACE));
        if has_tiles {
            tracked.arrived = self.likely_arrival(place);
        }
        if let Some(id) = place {
            self.hand_over(id, tracked);
            return Ok(Some(id));
        }
        if self.spots.len() >= MAX_PLACES {
            let stalest = |spot: &Spot| (spot.is_seat, spot.tracked.last_seen as i64);
            let oldest = self.spots.iter().min_by_key(|spot| stalest(spot)).map(|spot| spot.id);
            self.spots.retain(|spot| Some(spot.id) != oldest);
        }
        self.spots.push(Spot { id: self.next_id, is_seat: false, home: tracked.centre(), tracked });
        self.next_id += 1;
        Ok(Some(self.next_id - 1))
    }

    /// A board that already holds tiles came with the other players' or, with nobody to go by, a moment ago.
    fn likely_arrival(&self, place: Option<usize>) -> f64 {
        let gone = place
            .and_then(|id| self.spot(id))
            .map(|spot| spot.tracked.last_seen)
            .or(self.started_at)
            .unwrap_or(self.time);
        let others = self.spots.iter().filter(|spot| spot.is_seat).map(|spot| spot.tracked.arrived);
        others.filter(|arrived| *arrived >= gone).reduce(f64::max).unwrap_or(gone.max(self.time - OVERDUE))
    }
}

/// The outline of a covered area is only inferred, so the tiles must plainly fit it, with no hand in the way.
fn is_borne_out(image: &Image, board: &Board) -> Result<bool> {
    /// See [`crate::ubongo::Explanation::misfit`].
    const MAX_MISFIT: f32 = 1.3;
    let look = Look::at(image, board.pixel_from_cell, &board.puzzle.area, None, &Stages::default())?;
    let (sight, explanations) = look.sight(&board.puzzle, None, &board.looks)?;
    Ok(sight.hidden.is_empty() && explanations.first().is_some_and(|best| best.misfit() <= MAX_MISFIT))
}

/// The corners of a box that holds an unread area and, most likely, its pictures.
fn surroundings(board: &UnreadBoard) -> Bounds {
    let [low, high] = bounds(board.outline.iter().copied());
    [low - (high - low) * 0.75, high + (high - low) * 0.75]
}
