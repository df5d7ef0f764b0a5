//! What is agreed before the first round. It is stored in the log.

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::game::{is_name, require};

/// Seconds in the hourglass unless the players say otherwise. It is the original game's; Junior's is not known.
pub const USUAL_HOURGLASS: f64 = 45.0;
/// The box has tiles for this many.
pub const MAX_PLAYERS: usize = 4;
const ROUNDS: usize = 7;
const MIXED_ROUNDS: usize = 6;

/// Who plays, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Each sits to the left of the one before. With none, whoever lays a tile joins the game.
    pub players: Vec<Player>,
    /// Seconds in one turn of the hourglass. `None` is the box's own, whose end the players report.
    pub hourglass: Option<f64>,
    /// The first round's starting player.
    #[serde(default)]
    pub oldest: usize,
    /// Adults play the original Ubongo beside the children, with a die roll in each of 6 rounds.
    #[serde(default)]
    pub mixed: bool,
    /// A finish counts from when its player pressed their key.
    #[serde(default)]
    pub claim_by_key: bool,
    /// A round starts when every new board is in view.
    #[serde(default)]
    pub automatic: bool,
    /// For the referee's rolls of the die.
    #[serde(default)]
    pub seed: u32,
}

/// One player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    /// As it is spoken.
    pub name: String,
    /// Seconds that they may go on after the sand has run out.
    #[serde(default)]
    pub extra_time: f64,
}

impl Setup {
    /// For a table at which nobody presses anything: the camera finds the players and the rounds.
    pub fn automatic(hourglass: Option<f64>) -> Self {
        Self { hourglass, automatic: true, ..Self::default() }
    }

    /// How many rounds the game has.
    pub fn rounds(&self) -> usize {
        if self.mixed { MIXED_ROUNDS } else { ROUNDS }
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        let players = self.players.len();
        require(players <= MAX_PLAYERS && (players > 0 || self.automatic), Refusal::PlayerCount)?;
        require(self.oldest < players.max(1), Refusal::NoSuchPlayer)?;
        require(self.players.iter().all(|player| is_name(&player.name)), Refusal::BadName)?;
        require(self.hourglass.is_none_or(|seconds| seconds.is_finite() && seconds > 0.0), Refusal::BadHourglass)?;
        let is_duration = |player: &Player| player.extra_time.is_finite() && player.extra_time >= 0.0;
        require(self.players.iter().all(is_duration), Refusal::BadExtraTime)
    }
}
