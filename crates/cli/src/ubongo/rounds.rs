//! From sightings to a game, where no player says who plays or when a round starts.

use tableref_referee::ubongo::game::{Event, Game, Settings};
use tableref_referee::{Refusal, Rules};
use tableref_vision::ubongo::{Seen, Sighting};

const MOST_PLAYERS: usize = 4;

/// The sightings that decide a game. A player may be noticed after others have begun, so the game is folded anew
/// from them each time.
pub struct Rounds {
    hourglass: f64,
    /// Each player's place.
    seats: Vec<usize>,
    /// Time, player, and whether it is a finish rather than a new board. In order of time.
    moves: Vec<(f64, usize, bool)>,
}

impl Rounds {
    pub fn new(hourglass: f64) -> Self {
        Self { hourglass, seats: Vec::new(), moves: Vec::new() }
    }

    /// Takes in a sighting, and says which player it is about.
    pub fn add(&mut self, sighting: &Sighting) -> Option<usize> {
        if sighting.seen == Seen::Seated && self.seats.len() < MOST_PLAYERS {
            self.seats.push(sighting.place);
        }
        let player = self.seats.iter().position(|seat| *seat == sighting.place)?;
        if matches!(sighting.seen, Seen::NewBoard | Seen::Finished) {
            let index = self.moves.partition_point(|(time, ..)| *time <= sighting.time);
            self.moves.insert(index, (sighting.time, player, sighting.seen == Seen::Finished));
        }
        Some(player)
    }

    /// The game so far. A round starts when every player's new board is in view.
    pub fn game(&self) -> Result<Game, Refusal> {
        let mut game = Game::new(Settings::new(self.seats.len().max(1), Some(self.hourglass)))?;
        // For each player, when a board came that no round has started on yet.
        let mut waiting: Vec<Option<f64>> = vec![None; self.seats.len()];
        for &(time, player, is_finish) in &self.moves {
            if waiting[player].is_some() && has_started_unseen(&game, &waiting, time, is_finish) {
                start_round(&mut game, &mut waiting);
            }
            waiting[player] = (!is_finish).then_some(time);
            if is_finish {
                // The rules refuse a finish after the sand has run out, which is no error here.
                game.apply(time, &Event::Finished(player)).ok();
            } else if waiting.iter().all(Option::is_some) {
                start_round(&mut game, &mut waiting);
            }
        }
        Ok(game)
    }
}

/// Whether a round began although some player's board was never seen. The sign is that a player who is waiting
/// finishes, or that most are waiting and one of them turns up yet another board an hourglass later.
fn has_started_unseen(game: &Game, waiting: &[Option<f64>], time: f64, is_finish: bool) -> bool {
    let most_are_waiting = 2 * waiting.iter().flatten().count() > waiting.len();
    let is_between_rounds = game.rounds().last().is_none_or(|round| round.is_over(time));
    let hourglass_ago = time - game.settings().hourglass.unwrap_or(f64::INFINITY);
    let have_waited_long = waiting.iter().flatten().all(|since| *since < hourglass_ago);
    (is_between_rounds || most_are_waiting) && (is_finish || have_waited_long)
}

fn start_round(game: &mut Game, waiting: &mut [Option<f64>]) {
    let start = waiting.iter_mut().filter_map(Option::take).fold(f64::MIN, f64::max);
    // After the last round the rules refuse another.
    game.apply(start, &Event::RoundStarted).ok();
}

#[cfg(test)]
mod tests {
    use tableref_vision::ubongo::Seen::{Finished, NewBoard, Seated};

    use super::*;

    fn calls(sightings: &[(f64, usize, Seen)]) -> Vec<(usize, usize, u32)> {
        let mut rounds = Rounds::new(10.0);
        for (time, place, seen) in sightings {
            rounds.add(&Sighting::new(*time, *place, seen.clone()));
        }
        rounds.game().unwrap().awards().iter().map(|award| (award.round, award.player, award.gems)).collect()
    }

    fn two_players() -> Vec<(f64, usize, Seen)> {
        vec![(1.0, 7, Seated), (1.0, 7, NewBoard), (3.0, 4, Seated), (3.0, 4, NewBoard), (5.0, 7, Finished)]
    }

    #[test]
    fn the_hourglass_starts_with_the_last_board() {
        let with_finish_at = |time| calls(&[two_players(), vec![(time, 4, Finished)]].concat());
        assert_eq!(with_finish_at(12.5), [(1, 0, 2), (1, 1, 1)]);
        assert_eq!(with_finish_at(13.5), [(1, 0, 2)]);
    }

    #[test]
    fn a_player_noticed_late_still_counts_for_the_gems() {
        let late = [(1.0, 7, Seated), (1.0, 7, NewBoard), (5.0, 7, Finished), (1.5, 4, Seated), (1.5, 4, NewBoard)];
        assert_eq!(calls(&late), [(1, 0, 2)]);
    }

    #[test]
    fn a_board_that_was_never_seen_does_not_stop_the_game() {
        let next = vec![(20.0, 7, NewBoard), (25.0, 7, Finished)];
        assert_eq!(calls(&[two_players(), next].concat()), [(1, 0, 2), (2, 0, 2)]);
    }

    #[test]
    fn swapping_one_board_does_not_start_a_round() {
        let swap = vec![(6.0, 4, NewBoard), (9.0, 4, Finished)];
        assert_eq!(calls(&[two_players(), swap].concat()), [(1, 0, 2), (1, 1, 1)]);
    }
}
