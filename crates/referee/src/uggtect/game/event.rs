//! What can happen in a game, and what becomes of a card.

use crate::Verdict;
use crate::uggtect::Card;

/// What scoring needs to know of a card.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Face {
    /// Unique within the deck.
    pub name: String,
    /// What the finished monument earns.
    pub points: u32,
}

impl From<&Card> for Face {
    fn from(card: &Card) -> Self {
        Self { name: card.name.clone(), points: card.points }
    }
}

/// Why a card was discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discard {
    /// The monument has a serious flaw.
    Flaw,
    /// More than half of the opponents protested.
    Protest,
    /// The ugg-tect gave the card up.
    GivenUp,
    /// The team used other words or gestures than the set ones.
    WrongSigns,
    /// The ugg-tect touched a part.
    Touched,
}

/// What became of a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It earns its points.
    Built,
    /// It costs a point.
    Discarded(Discard),
    /// The call should never have been made. It counts nothing, and the card is back in the deck.
    Struck,
}

/// The decision on one card.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// Whose card it was.
    pub team: usize,
    /// When it was claimed, seen finished or discarded.
    pub time: f64,
    /// `None` for a printed card that was discarded unseen.
    pub face: Option<Face>,
    /// The decision, after any overruling.
    pub outcome: Outcome,
}

impl Call {
    /// What the call adds to its team's score.
    pub fn points(&self) -> i32 {
        match self.outcome {
            // No card is worth more than a `u16`, and the cap keeps any sum of them in range.
            Outcome::Built => self.face.as_ref().map_or(0, |face| face.points.min(u16::MAX.into()) as i32),
            Outcome::Discarded(_) => -1,
            Outcome::Struck => 0,
        }
    }
}

/// What can happen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A team draws a card.
    Dealt {
        /// Who draws.
        team: usize,
        /// `None` for a printed card, which the referee does not see until it is shown.
        face: Option<Face>,
    },
    /// The ugg-tect shouts "Ugg-tect!". The other team may still claim too, and then both declared together.
    Claimed {
        /// Who claims.
        team: usize,
    },
    /// The claimed card is shown.
    Shown {
        /// Who claimed.
        team: usize,
        /// Which card it is.
        face: Face,
    },
    /// The camera, or the players in its place, judged a claim. `Unsure` leaves it open.
    Judged {
        /// Who claimed.
        team: usize,
        /// The answer.
        verdict: Verdict,
    },
    /// The opponents voted on a claim.
    Voted {
        /// Who claimed.
        team: usize,
        /// How many opponents protest.
        protests: usize,
    },
    /// The monument fell at the taps, and must be rebuilt with no penalty.
    Fell {
        /// Who claimed.
        team: usize,
    },
    /// A team loses the card that it holds.
    Discarded {
        /// Whose card.
        team: usize,
        /// Why.
        cause: Discard,
    },
    /// Between cards, the ugg-tect changes roles with a worker and takes over that worker's parts.
    RolesChanged {
        /// In which team.
        team: usize,
        /// The new ugg-tect.
        member: usize,
    },
    /// A monument stands that matches a card still in the deck. A replay with no log knows no more than this.
    Built {
        /// Who built it.
        team: usize,
        /// The card that it matches.
        face: Face,
    },
    /// The players change an earlier decision.
    Overruled {
        /// Index into the game's calls.
        call: usize,
        /// What it should have been.
        outcome: Outcome,
    },
}
