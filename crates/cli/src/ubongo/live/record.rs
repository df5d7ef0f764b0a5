//! What an Ubongo log holds. These types are a stored format.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tableref_referee::ubongo::game::{Game, Settings};
use tableref_referee::ubongo::{Cell, Puzzle, Shape};

use crate::live::{Spot, check_name};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// Each sits to the left of the one before.
    pub players: Vec<Player>,
    /// Seconds. `None` is the box's own hourglass.
    pub hourglass: Option<f64>,
    #[serde(default)]
    pub oldest: usize,
    #[serde(default)]
    pub mixed: bool,
    /// A finish counts from when its player pressed their key.
    #[serde(default)]
    pub claim_by_key: bool,
    /// A round starts when every new board is in view, as in a replay.
    #[serde(default)]
    pub automatic: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    #[serde(default)]
    pub extra_time: f64,
}

impl Setup {
    pub fn new_game(&self) -> Result<Game> {
        let mut settings = Settings::new(self.players.len(), self.hourglass);
        (settings.mixed, settings.oldest) = (self.mixed, self.oldest);
        for (extra_time, player) in settings.extra_time.iter_mut().zip(&self.players) {
            check_name(&player.name)?;
            *extra_time = player.extra_time;
        }
        Ok(Game::new(settings)?)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Logged {
    RoundStarted,
    /// The camera saw it.
    Finished {
        player: usize,
    },
    /// The player pressed their key, and no camera could check.
    Claimed {
        player: usize,
    },
    Awarded {
        player: usize,
    },
    Struck {
        player: usize,
    },
    SandRanOut,
    Undo,
    Die {
        round: usize,
        roll: Option<u8>,
    },
    Seat {
        player: usize,
        at: Option<Spot>,
    },
    Corrected(Correction),
}

/// A board as the players tapped it in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    pub player: usize,
    pub area: Vec<String>,
    pub tiles: Vec<Vec<String>>,
    /// Where the area's corner lies among the cells of the misread one. `None` for a board that was not read.
    pub shift: Option<Cell>,
}

impl Correction {
    pub fn puzzle(&self) -> Result<Puzzle> {
        let area = Shape::from_rows(&self.area)?;
        let tiles: Vec<_> = self.tiles.iter().map(|rows| Shape::from_rows(rows)).collect::<Result<_, _>>()?;
        let (needed, given) = (area.size(), tiles.iter().map(Shape::size).sum::<usize>());
        ensure!(needed == given, "The area has {needed} squares, but the tiles have {given}.");
        ensure!(tiles.iter().all(Shape::is_connected), "A tile must be all in one piece.");
        let puzzle = Puzzle::new(area, vec![tiles]);
        ensure!(puzzle.is_solvable(), "These tiles cannot cover this area. Compare both with the board again.");
        Ok(puzzle)
    }
}
