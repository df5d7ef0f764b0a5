//! What is agreed before the first card.

use crate::history::{Refusal, require};

/// What ends a game, unless the deck runs out first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The first team to this score wins.
    Points(i32),
    /// The higher score wins when the game's clock reaches this second.
    Time(f64),
}

/// The variant and who plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The players in each of one or two teams, the ugg-tect included.
    pub team_sizes: Vec<usize>,
    /// How many cards there are.
    pub deck: usize,
    /// How many parts a team has.
    pub parts: usize,
    /// What ends the game.
    pub goal: Goal,
}

impl Settings {
    /// The plain game with six parts: two teams race to 10 points, and a single team has 30 minutes.
    pub fn new(team_sizes: Vec<usize>, deck: usize) -> Self {
        let goal = if team_sizes.len() == 1 { Goal::Time(30.0 * 60.0) } else { Goal::Points(10) };
        Self { team_sizes, deck, parts: 6, goal }
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        match self.team_sizes[..] {
            [size] => require((2..=4).contains(&size), "a single team has one ugg-tect and 1 to 3 workers")?,
            [one, other] => {
                require(one >= 2 && other >= 2, "each team needs an ugg-tect and a worker")?;
                require(one.saturating_add(other) <= 8, "Ugg-Tect is for at most 8 players")?;
            }
            _ => return Err(Refusal::new("Ugg-Tect is for one or two teams")),
        }
        require(self.team_sizes.iter().all(|&size| size - 1 <= self.parts), "each worker must hold a part")?;
        require(self.deck > 0, "the deck has no cards")?;
        match self.goal {
            Goal::Points(target) => require(target > 0, "the points to win must be more than 0"),
            Goal::Time(limit) => require(limit.is_finite() && limit > 0.0, "the time limit must be more than 0"),
        }
    }
}
