//! Who sits where. A tap on the picture says so; until then, players take the boards in view, clockwise.

use crate::live::Spot;

/// How far from a player's spot their board may lie.
const REACH: f64 = 0.1;
/// A seat that has moved this far is logged again, so that a resumed game finds it.
const MOVED: f64 = 0.05;

/// Where the watcher has seen a board.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub id: usize,
    pub spot: Spot,
    /// Someone has played there, so it is not the draw stack.
    pub is_seat: bool,
    pub in_view: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Seat {
    /// Known once it is in the log.
    spot: Option<Spot>,
    /// With no spot, this is only a guess.
    place: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Seating {
    seats: Vec<Seat>,
}

impl Seating {
    pub fn new(players: usize) -> Self {
        Self { seats: vec![Seat::default(); players] }
    }

    pub fn spot(&self, player: usize) -> Option<Spot> {
        self.seats.get(player)?.spot
    }

    pub fn place(&self, player: usize) -> Option<usize> {
        self.seats.get(player)?.place
    }

    pub fn player_at(&self, place: usize) -> Option<usize> {
        self.seats.iter().position(|seat| seat.place == Some(place))
    }

    pub fn name(&mut self, player: usize, spot: Option<Spot>) {
        self.seats[player] = Seat { spot, place: None };
    }

    /// Gives each player a place, and lists the seats that should now be logged.
    pub fn update(&mut self, candidates: &[Candidate]) -> Vec<(usize, Spot)> {
        let find = |place| candidates.iter().find(|candidate| Some(candidate.id) == place);
        for seat in &mut self.seats {
            seat.place.take_if(|place| !find(Some(*place)).is_some_and(|found| found.is_seat));
        }
        for player in 0..self.seats.len() {
            if let Seat { spot: Some(spot), place: None } = self.seats[player] {
                self.seats[player].place = nearest(&self.free(candidates), spot).map(|found| found.id);
            }
        }
        self.guess(candidates);
        let news = self.seats.iter().enumerate().filter_map(|(player, seat)| {
            let found = find(seat.place).filter(|found| found.is_seat)?;
            seat.spot.is_none_or(|spot| spot.distance(found.spot) > MOVED).then_some((player, found.spot))
        });
        news.collect()
    }

    fn free(&self, candidates: &[Candidate]) -> Vec<Candidate> {
        candidates.iter().filter(|candidate| self.player_at(candidate.id).is_none()).copied().collect()
    }

    fn guess(&mut self, candidates: &[Candidate]) {
        let mut free = self.free(candidates);
        free.retain(|candidate| candidate.is_seat || candidate.in_view);
        let count = candidates.len().max(1) as f64;
        let middle =
            candidates.iter().fold(Spot(0.0, 0.0), |Spot(x, y), it| Spot(x + it.spot.0 / count, y + it.spot.1 / count));
        // The draw stack lies in the middle, so the outermost boards are the players'.
        let merit = |candidate: &Candidate| f64::from(u8::from(candidate.is_seat)) + candidate.spot.distance(middle);
        free.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        // A player with a spot gets a board that is far from it only once someone plays there.
        let seats_to_spare =
            free.iter().filter(|it| it.is_seat).count() > self.seats.iter().filter(|it| it.spot.is_none()).count();
        let waiting: Vec<_> = self
            .seats
            .iter_mut()
            .filter(|seat| seat.place.is_none() && (seat.spot.is_none() || seats_to_spare))
            .collect();
        free.truncate(waiting.len());
        // Clockwise from a little below the left, so that two side by side are left and right.
        let angle = |it: &Candidate| {
            ((it.spot.1 - middle.1).atan2(it.spot.0 - middle.0) - 2.0).rem_euclid(std::f64::consts::TAU)
        };
        free.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        for (seat, candidate) in waiting.into_iter().zip(free) {
            seat.place = Some(candidate.id);
        }
    }
}

/// The candidate that a spot means, if any is within reach.
pub fn nearest(candidates: &[Candidate], spot: Spot) -> Option<Candidate> {
    let near = candidates.iter().filter(|candidate| candidate.spot.distance(spot) < REACH);
    near.min_by(|a, b| a.spot.distance(spot).total_cmp(&b.spot.distance(spot))).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(id: usize, x: f64, y: f64, is_seat: bool) -> Candidate {
        Candidate { id, spot: Spot(x, y), is_seat, in_view: true }
    }

    fn places(seating: &Seating) -> Vec<Option<usize>> {
        (0..seating.seats.len()).map(|player| seating.place(player)).collect()
    }

    #[test]
    fn the_guess_leaves_out_the_draw_stack_and_is_logged_only_once_played() {
        let mut table = [board(0, 0.8, 0.5, false), board(1, 0.5, 0.5, false), board(2, 0.2, 0.52, false)];
        let mut seating = Seating::new(2);
        assert_eq!(seating.update(&table), []);
        assert_eq!(places(&seating), [Some(2), Some(0)]);
        table[0].is_seat = true;
        assert_eq!(seating.update(&table), [(1, Spot(0.8, 0.5))]);
    }

    #[test]
    fn a_tap_beats_the_guess() {
        let table = [board(0, 0.2, 0.5, false), board(1, 0.8, 0.5, false)];
        let mut seating = Seating::new(2);
        seating.name(0, Some(Spot(0.75, 0.45)));
        seating.update(&table);
        assert_eq!(places(&seating), [Some(1), Some(0)]);
    }

    #[test]
    fn a_player_whose_spot_is_empty_gets_a_far_board_only_once_it_is_played() {
        let mut seating = Seating::new(1);
        seating.name(0, Some(Spot(0.2, 0.5)));
        assert_eq!(seating.update(&[board(0, 0.8, 0.5, false)]), []);
        assert_eq!(seating.place(0), None);
        assert_eq!(seating.update(&[board(0, 0.8, 0.5, true)]), [(0, Spot(0.8, 0.5))]);
    }
}
