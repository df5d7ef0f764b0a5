//! Who sits where. A tap on the picture says so, and so does a tile that is laid. Until then, players are given the
//! boards in view, clockwise, but never one that may be the draw stack.

use std::f64::consts::{PI, TAU};

use crate::Spot;
use crate::ubongo::Puzzle;

/// Shares of the picture: how far from a player's spot their board may lie.
const REACH: f64 = 0.1;
/// Radians clockwise from the right. Seats count from a little below the left, so two side by side are left and right.
const FIRST_BEARING: f64 = 2.0;
/// Of two sides that could both be the players', one is taken if its boards lie this many times as far apart.
const MIN_SPREAD_LEAD: f64 = 1.1;
/// Boards that a guess chooses among: four players, two stacks, and some used ones.
const MAX_CANDIDATES: usize = 10;

/// How a board stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It is not in view.
    Away,
    /// No tile lies on it.
    Empty,
    /// Tiles lie on it, too few or wrongly.
    Unfinished,
    /// A hand is over its area.
    Hidden,
    /// It is covered rightly.
    Finished,
}

/// Where a board was seen: a seat, the draw stack, or a used board.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Never given to another place.
    pub id: usize,
    /// Its middle.
    pub spot: Spot,
    /// Someone has played there, so it is not the draw stack.
    pub is_seat: bool,
    /// How its board stands.
    pub progress: Progress,
    /// Its board's puzzle.
    pub puzzle: Option<Puzzle>,
}

/// The boards in the latest frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Boards {
    /// Every place where one was read.
    pub places: Vec<Place>,
    /// The middle of each that could not be read.
    pub unread: Vec<Spot>,
    /// The picture's width over its height.
    pub aspect: f64,
}

/// A board that a player may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// `None` for one that could not be read.
    pub place: Option<usize>,
    /// Its middle.
    pub spot: Spot,
    is_played: bool,
    /// How many tiles it pictures, which differs between a Junior board's sides. Everyone plays the same side, and the
    /// stack shows the other.
    side: Option<usize>,
}

impl Boards {
    /// The place of this id.
    pub fn place(&self, id: usize) -> Option<&Place> {
        self.places.iter().find(|place| place.id == id)
    }

    fn seats(&self) -> Vec<Seat> {
        let present = self.places.iter().filter(|place| place.is_seat || place.progress != Progress::Away);
        let read = present.map(|place| {
            let side = place.puzzle.as_ref().and_then(|it| it.choices.first().filter(|_| it.choices.len() == 1));
            Seat { place: Some(place.id), spot: place.spot, is_played: place.is_seat, side: side.map(Vec::len) }
        });
        let mut seats: Vec<_> = read.collect();
        for &spot in &self.unread {
            if nearest(&seats, spot).is_none() {
                seats.push(Seat { place: None, spot, is_played: false, side: None });
            }
        }
        seats
    }

    /// The board that a tap means.
    pub(super) fn tapped(&self, spot: Spot) -> Option<Seat> {
        nearest(&self.seats(), spot)
    }

    /// Each player's board, given the spots in the log and the boards that they had `before`.
    pub(super) fn seat(&self, spots: &[Option<Spot>], before: &[Option<Seat>]) -> Vec<Option<Seat>> {
        let mut free = self.seats();
        let mut seating = vec![None; spots.len()];
        let mut take = |player: usize, choose: &dyn Fn(&[Seat]) -> Option<Seat>| {
            if seating[player].is_none() {
                seating[player] = choose(&free);
                free.retain(|seat| Some(*seat) != seating[player]);
            }
        };
        for (player, had) in before.iter().enumerate().take(spots.len()) {
            let place = had.and_then(|had| had.place);
            take(player, &|free| free.iter().find(|seat| seat.is_played && seat.place == place).copied());
        }
        for (player, spot) in spots.iter().enumerate() {
            take(player, &|free| nearest(free, (*spot)?));
        }
        // A player with a spot gets a board that is far from it only once someone plays there, and nobody else needs it.
        let unplaced = spots.iter().filter(|spot| spot.is_none()).count();
        for (player, spot) in spots.iter().enumerate() {
            take(player, &|free| {
                let played = free.iter().filter(|seat| seat.is_played);
                closest(played.clone(), (*spot)?).filter(|_| played.count() > unplaced)
            });
        }
        let waiting: Vec<_> = (0..spots.len()).filter(|&it| spots[it].is_none() && seating[it].is_none()).collect();
        let taken: Vec<_> = seating.iter().flatten().copied().collect();
        let chosen = self.choose(&taken, free, waiting.len());
        let middle = middle(&[&taken[..], &chosen].concat());
        let misfit = |player: usize, seat: &Seat| {
            let bearing = (seat.spot.1 - middle.1).atan2(seat.spot.0 - middle.0) - FIRST_BEARING;
            let expected = (player as f64 + 0.5) * TAU / spots.len() as f64;
            ((bearing - expected + PI).rem_euclid(TAU) - PI).powi(2)
        };
        for (player, seat) in best_pairing(&waiting, &chosen, &misfit).1 {
            seating[player] = Some(seat);
        }
        seating
    }

    /// Which of the free boards are players': those that are played, then as many of one side as lie furthest apart.
    fn choose(&self, taken: &[Seat], free: Vec<Seat>, wanted: usize) -> Vec<Seat> {
        let (mut played, mut unplayed): (Vec<_>, Vec<_>) = free.into_iter().partition(|seat| seat.is_played);
        played.truncate(wanted);
        unplayed.truncate(MAX_CANDIDATES);
        let known = [taken, &played].concat();
        let known_side = known.iter().find_map(|seat| seat.side);
        let subsets = (0..1_u32 << unplayed.len()).filter(|mask| mask.count_ones() as usize <= wanted - played.len());
        let sets = subsets.filter_map(|mask| {
            let set: Vec<_> = (0..unplayed.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| unplayed[bit]).collect();
            let side = known_side.or(set.iter().find_map(|seat| seat.side));
            let is_one_side = set.iter().all(|seat| seat.side.is_none() || seat.side == side);
            is_one_side.then(|| (self.spread(&[&known[..], &set].concat()), side, set))
        });
        let mut sets: Vec<_> = sets.collect();
        sets.sort_by(|a, b| b.2.len().cmp(&a.2.len()).then(b.0.total_cmp(&a.0)));
        let Some(((spread, side, best), others)) = sets.split_first() else { return played };
        let is_in_doubt = others.iter().any(|(other_spread, other_side, other)| {
            other.len() == best.len() && other_side != side && other_spread * MIN_SPREAD_LEAD >= *spread
        });
        played.extend(best.iter().filter(|seat| !is_in_doubt || seat.place.is_none()));
        played
    }

    /// The sum of the distances between boards. The draw stack lies among the players' boards, and so adds least.
    fn spread(&self, seats: &[Seat]) -> f64 {
        let apart = |a: &Seat, b: &Seat| ((a.spot.0 - b.spot.0) * self.aspect).hypot(a.spot.1 - b.spot.1);
        seats.iter().flat_map(|a| seats.iter().map(move |b| apart(a, b))).sum()
    }
}

/// One board alone is left or right in the picture.
fn middle(seats: &[Seat]) -> Spot {
    let mean = |along: fn(&Seat) -> f64| seats.iter().map(along).sum::<f64>() / seats.len() as f64;
    if seats.len() < 2 { Spot(0.5, 0.5) } else { Spot(mean(|seat| seat.spot.0), mean(|seat| seat.spot.1)) }
}

/// Gives each seat to one of the players, with the least misfit in all. There are at most four of each.
fn best_pairing(players: &[usize], seats: &[Seat], misfit: &dyn Fn(usize, &Seat) -> f64) -> (f64, Vec<(usize, Seat)>) {
    let Some((seat, rest)) = seats.split_first() else { return (0.0, Vec::new()) };
    let with = |&player: &usize| {
        let others: Vec<_> = players.iter().copied().filter(|&other| other != player).collect();
        let (sum, mut pairs) = best_pairing(&others, rest, misfit);
        pairs.push((player, *seat));
        (sum + misfit(player, seat), pairs)
    };
    players.iter().map(with).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

fn closest<'a>(seats: impl Iterator<Item = &'a Seat>, spot: Spot) -> Option<Seat> {
    seats.min_by(|a, b| a.spot.distance(spot).total_cmp(&b.spot.distance(spot))).copied()
}

fn nearest(seats: &[Seat], spot: Spot) -> Option<Seat> {
    closest(seats.iter(), spot).filter(|seat| seat.spot.distance(spot) < REACH)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A board that pictures so many tiles.
    pub fn board(id: usize, spot: Spot, tiles: usize, is_seat: bool) -> Place {
        let puzzle = Puzzle::new("##".parse().unwrap(), vec![vec!["#".parse().unwrap(); tiles]]);
        Place { id, spot, is_seat, progress: Progress::Empty, puzzle: Some(puzzle) }
    }

    pub fn boards(places: &[Place], unread: &[Spot]) -> Boards {
        Boards { places: places.to_vec(), unread: unread.to_vec(), aspect: 16.0 / 9.0 }
    }

    pub const LEFT: Spot = Spot(0.29, 0.43);
    pub const RIGHT: Spot = Spot(0.72, 0.44);
    /// Further from the middle of the three than the left board is.
    const STACK: Spot = Spot(0.37, 0.17);

    fn places(boards: &Boards, spots: &[Option<Spot>]) -> Vec<Option<usize>> {
        boards.seat(spots, &[]).iter().map(|seat| seat.and_then(|seat| seat.place)).collect()
    }

    #[test]
    fn the_draw_stack_is_never_given_to_a_player() {
        let [left, right, stack] = [board(0, LEFT, 3, false), board(1, RIGHT, 3, false), board(2, STACK, 2, false)];
        assert_eq!(places(&boards(&[stack.clone(), right, left.clone()], &[]), &[None; 2]), [Some(0), Some(1)]);
        let two = [left, stack.clone()];
        assert_eq!(places(&boards(&two, &[RIGHT]), &[None; 2]), [Some(0), None], "one board is unread");
        assert_eq!(places(&boards(&two, &[]), &[None; 2]), [None, None], "one is unseen, so either may be the stack");
        assert_eq!(places(&boards(&two, &[]), &[None]), [None], "solo");
        assert_eq!(places(&boards(&[board(0, LEFT, 3, true), stack], &[]), &[None; 2]), [Some(0), None]);
    }

    #[test]
    fn a_stack_of_the_same_side_lies_between_the_players() {
        let table = [board(0, RIGHT, 3, false), board(1, Spot(0.5, 0.4), 3, false), board(2, LEFT, 3, false)];
        assert_eq!(places(&boards(&table, &[]), &[None; 2]), [Some(2), Some(0)]);
    }

    #[test]
    fn a_player_has_the_same_number_whether_or_not_the_others_are_in_view() {
        assert_eq!(places(&boards(&[board(5, RIGHT, 3, true)], &[]), &[None; 2]), [None, Some(5)]);
        let corners = [Spot(0.3, 0.7), Spot(0.3, 0.3), Spot(0.7, 0.3), Spot(0.7, 0.7)];
        let four: Vec<_> = (0..4).map(|id| board(id, corners[id], 3, false)).collect();
        assert_eq!(places(&boards(&four, &[]), &[None; 4]), [0, 1, 2, 3].map(Some));
        assert_eq!(places(&boards(&four[1..], &[]), &[None; 4]), [None, Some(1), Some(2), Some(3)]);
    }

    #[test]
    fn a_tap_beats_the_guess_and_a_far_board_counts_only_once_it_is_played() {
        let table = boards(&[board(0, LEFT, 3, false), board(1, RIGHT, 3, false)], &[]);
        assert_eq!(places(&table, &[Some(Spot(0.75, 0.45)), None]), [Some(1), Some(0)]);
        for is_played in [false, true] {
            assert_eq!(places(&boards(&[board(0, RIGHT, 3, is_played)], &[]), &[Some(LEFT)]), [is_played.then_some(0)]);
        }
    }
}
