//! Where a game stands at a moment, as the page and the voice put it.

use serde::Serialize;
use tableref_referee::ubongo::game::Game;

/// Seconds. A finish is reported a moment after it is first in view, so the round's end is called that much later.
const GRACE: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "name", content = "count", rename_all = "kebab-case")]
pub enum Phase {
    /// Before the first round, or between two.
    Ready,
    /// Seconds to go.
    Countdown(u8),
    FirstTurn,
    SecondTurn,
    /// The sand has run out, but not for every player.
    ExtraTime,
    Over,
}

impl Phase {
    pub fn of(game: &Game, now: f64) -> Self {
        let Some(round) = game.rounds().last() else { return Self::Ready };
        // No verdict can be outstanding when the players end a turn, since they have seen the boards themselves.
        let settled = if game.settings().hourglass.is_some() { now - GRACE } else { now };
        match () {
            () if now < round.started() => Self::Countdown((round.started() - now).ceil() as u8),
            () if game.is_over(settled) => Self::Over,
            () if round.is_over(settled) => Self::Ready,
            () if settled > round.turn_end(settled) => Self::ExtraTime,
            () if round.in_second_turn(settled) => Self::SecondTurn,
            () => Self::FirstTurn,
        }
    }

    pub fn is_racing(self) -> bool {
        matches!(self, Self::FirstTurn | Self::SecondTurn | Self::ExtraTime)
    }
}
