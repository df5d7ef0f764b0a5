//! What is agreed before the first card. It is stored in the log.

use std::collections::BTreeMap;

use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::game::{is_name, require};
use crate::uggtect::{Card, Part, Tolerance};

/// The box has parts for this many.
pub const MAX_TEAMS: usize = 2;
/// In both teams together.
pub const MAX_PLAYERS: usize = 8;
/// Cards in the box, of which only some may have been taught.
const BOX_CARDS: usize = 24;
const POINTS_TO_WIN: i32 = 10;
const SINGLE_TEAM_MINUTES: f64 = 30.0;

/// The variant and who plays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// One or two. With none, a team joins wherever a monument is found.
    pub teams: Vec<Members>,
    /// The time limit. With none, two teams play to 10 points and one has 30 minutes.
    pub minutes: Option<f64>,
    /// Each team knows only its own score until the end.
    #[serde(default)]
    pub hidden_scores: bool,
    /// The ugg-tects draw cards of paper, and not from the page.
    #[serde(default)]
    pub printed: bool,
    /// Nobody claims: a finished monument scores for any card that it matches.
    #[serde(default)]
    pub automatic: bool,
    /// What it means when the camera sees a printed card.
    #[serde(default)]
    pub shown_cards: ShownCards,
    /// The camera judges a claim only if an opponent protests.
    #[serde(default)]
    pub vote_first: bool,
    /// Millimetres that a part may stray and be fine.
    pub tolerance: Option<f64>,
    /// Where the workers sit.
    #[serde(default)]
    pub workers: Side,
    /// For the order of the deck.
    #[serde(default)]
    pub seed: u32,
}

/// What it means when the camera sees a printed card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShownCards {
    /// Nothing.
    #[default]
    Ignored,
    /// The team beside it claims it.
    Claim,
    /// The same, and no monument scores by itself.
    OnlyClaim,
}

/// Who is in a team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Members {
    /// The team's name.
    pub name: String,
    /// The first is the first ugg-tect.
    pub members: Vec<String>,
}

/// The edge of the picture at which the workers sit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    #[default]
    Near,
    Far,
    Left,
    Right,
}

impl Side {
    /// The direction in which the workers look, given the camera's.
    pub fn forward(self, camera: Vector2<f64>) -> Vector2<f64> {
        let right = Vector2::new(camera.y, -camera.x);
        match self {
            Self::Near => camera,
            Self::Far => -camera,
            Self::Left => right,
            Self::Right => -right,
        }
    }
}

/// What the game is played with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Equipment {
    /// Each team's parts.
    pub parts: Vec<Part>,
    /// The cards that the referee knows.
    pub cards: Vec<Card>,
    /// The names of the deck's other cards, which would fall over with these parts.
    pub left_out: Vec<String>,
    /// The parts' sizes are only a first guess.
    pub is_unmeasured: bool,
    /// For the name of each card whose print is known, a small picture file of it. Only vision reads these.
    pub faces: BTreeMap<String, Vec<u8>>,
}

impl Equipment {
    /// The card of this name.
    pub fn card(&self, name: &str) -> Option<&Card> {
        self.cards.iter().find(|card| card.name == name)
    }
}

/// What ends a game, unless the deck runs out first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The first team to this score wins.
    Points(i32),
    /// The higher score wins when the game's clock reaches this second.
    Time(f64),
}

impl Setup {
    /// For a table at which nobody presses anything: the camera finds the teams and their cards.
    pub fn automatic() -> Self {
        Self { automatic: true, shown_cards: ShownCards::Claim, ..Self::default() }
    }

    /// How far a part may stray.
    pub fn tolerance(&self) -> Tolerance {
        self.tolerance.map(Tolerance::with_fine_mm).unwrap_or_default()
    }

    pub(super) fn goal(&self, teams: usize) -> Goal {
        let minutes = self.minutes.or((teams == 1).then_some(SINGLE_TEAM_MINUTES));
        minutes.map_or(Goal::Points(POINTS_TO_WIN), |minutes| Goal::Time(minutes * 60.0))
    }

    pub(super) fn deck_size(&self, equipment: &Equipment) -> usize {
        equipment.cards.len().max(if self.printed { BOX_CARDS } else { 0 })
    }

    pub(super) fn check(&self, equipment: &Equipment) -> Result<(), Refusal> {
        let sizes: Vec<_> = self.teams.iter().map(|team| team.members.len()).collect();
        match sizes[..] {
            [] if self.automatic => {}
            [size] => require((2..=MAX_PLAYERS / MAX_TEAMS).contains(&size), Refusal::SingleTeamSize)?,
            [one, other] => require(one >= 2 && other >= 2 && one + other <= MAX_PLAYERS, Refusal::TeamSizes)?,
            _ => return Err(Refusal::TeamCount),
        }
        let mut names = self.teams.iter().flat_map(|team| team.members.iter().chain([&team.name]));
        require(names.all(|name| is_name(name)), Refusal::BadName)?;
        require(sizes.iter().all(|size| size - 1 <= equipment.parts.len()), Refusal::TooFewParts)?;
        require(self.deck_size(equipment) >= sizes.len().max(1), Refusal::TooFewCards)?;
        require(self.tolerance.is_none_or(|mm| (2.0..=100.0).contains(&mm)), Refusal::BadTolerance)?;
        require(self.minutes.is_none_or(|minutes| minutes.is_finite() && minutes > 0.0), Refusal::BadTimeLimit)
    }
}
