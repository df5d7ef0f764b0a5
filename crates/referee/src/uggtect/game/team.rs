//! A team: its roles, and the card that it holds.

use super::Face;
use crate::history::{Refusal, require};

/// A claim that waits for its verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// When it was made.
    pub time: f64,
    /// How often the camera was unsure of it. The first time asks for another view, and the next for a vote.
    pub unsure: usize,
}

/// The card that a team is building.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hand {
    /// `None` for a printed card that is still secret.
    pub face: Option<Face>,
    /// Set once the team has claimed the card.
    pub claim: Option<Claim>,
}

/// A team. Its members are numbered from 0, and member 0 is the first ugg-tect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Team {
    /// The member who sees the card.
    pub ugg_tect: usize,
    /// For each part, the one worker who may touch it.
    pub holders: Vec<usize>,
    /// `None` between cards.
    pub hand: Option<Hand>,
}

impl Team {
    pub(super) fn new(size: usize, parts: usize) -> Self {
        Self { ugg_tect: 0, holders: (1..size).cycle().take(parts).collect(), hand: None }
    }

    /// The claim that waits for its verdict.
    pub fn claim(&self) -> Option<Claim> {
        self.hand.as_ref()?.claim
    }

    pub(super) fn change_roles(&mut self, worker: usize) -> Result<(), Refusal> {
        require(self.hand.is_none(), "roles change only between cards")?;
        require(self.holders.contains(&worker), "this player is not one of the team's workers")?;
        for holder in self.holders.iter_mut().filter(|holder| **holder == worker) {
            *holder = self.ugg_tect;
        }
        self.ugg_tect = worker;
        Ok(())
    }
}
