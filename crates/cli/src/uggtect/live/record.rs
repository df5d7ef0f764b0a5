//! What an Ugg-Tect log holds. These types are a stored format.

use anyhow::{Result, ensure};
use nalgebra::Vector2;
use serde::{Deserialize, Serialize};
use tableref_referee::Verdict;
use tableref_referee::uggtect::Tolerance;
use tableref_referee::uggtect::game::{self, Event, Face, Game, Goal, Settings};

use crate::live::{Spot, check_name};

/// Cards in the box, of which only some may have been taught.
const BOX_CARDS: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub teams: Vec<Team>,
    /// The time limit. With none, two teams play to 10 points and one has 30 minutes.
    pub minutes: Option<f64>,
    #[serde(default)]
    pub hidden_scores: bool,
    /// The ugg-tects draw cards of paper, and not from the page.
    #[serde(default)]
    pub printed: bool,
    /// Nobody claims: a finished monument scores for any card that it matches, as in a replay.
    #[serde(default)]
    pub automatic: bool,
    /// Millimetres that a part may stray and be fine.
    pub tolerance: Option<f64>,
    #[serde(default)]
    pub workers: Side,
    /// The text of the parts file.
    #[serde(default)]
    pub parts: String,
    /// The text of each card's file.
    #[serde(default)]
    pub cards: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    /// The first is the first ugg-tect.
    pub members: Vec<String>,
}

/// The edge of the picture at which the workers sit.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

impl Setup {
    pub fn new_game(&self, parts: usize) -> Result<Game> {
        for team in &self.teams {
            team.members.iter().chain([&team.name]).try_for_each(|name| check_name(name))?;
        }
        ensure!(self.tolerance.is_none_or(|mm| (2.0..=100.0).contains(&mm)), "The tolerance is 2 to 100 mm.");
        let deck = if self.printed { self.cards.len().max(BOX_CARDS) } else { self.cards.len() };
        ensure!(deck >= self.teams.len(), "The deck needs a card for each team.");
        let mut settings = Settings::new(self.teams.iter().map(|team| team.members.len()).collect(), deck);
        settings.parts = parts;
        settings.goal = self.minutes.map_or(settings.goal, |minutes| Goal::Time(minutes * 60.0));
        Ok(Game::new(settings)?)
    }

    pub fn tolerance(&self) -> Tolerance {
        self.tolerance.map(Tolerance::with_fine_mm).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    pub name: String,
    pub points: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Built,
    Flaw,
    Protest,
    GivenUp,
    WrongSigns,
    Touched,
    Struck,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Valid,
    Invalid,
    Unsure,
}

/// What the camera made of a monument.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finding {
    /// The game time of the table camera's frame. `None` if only photos were judged.
    pub seen: Option<f64>,
    /// Where in that frame the team builds.
    pub near: Option<Spot>,
    /// Each flaw, or the reason to be unsure.
    pub texts: Vec<String>,
    /// The Stone Age orders that would mend the flaws.
    pub orders: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Logged {
    Dealt {
        team: usize,
        card: Option<Card>,
    },
    Claimed {
        team: usize,
    },
    Shown {
        team: usize,
        card: Card,
    },
    /// With no finding, the players judged it themselves.
    Judged {
        team: usize,
        verdict: Answer,
        finding: Option<Finding>,
    },
    Voted {
        team: usize,
        protests: usize,
    },
    Fell {
        team: usize,
    },
    Discarded {
        team: usize,
        cause: Outcome,
    },
    RolesChanged {
        team: usize,
        member: usize,
    },
    Built {
        team: usize,
        card: Card,
        finding: Option<Finding>,
    },
    Overruled {
        call: usize,
        outcome: Outcome,
    },
    Undo,
    Seat {
        team: usize,
        at: Spot,
    },
    /// The text of the camera file from here on.
    Camera {
        file: Option<String>,
    },
}

impl Logged {
    /// The event of the rules, for a line that is one.
    pub fn event(self) -> Result<Option<Event>> {
        Ok(Some(match self {
            Self::Dealt { team, card } => Event::Dealt { team, face: card.map(Into::into) },
            Self::Claimed { team } => Event::Claimed { team },
            Self::Shown { team, card } => Event::Shown { team, face: card.into() },
            Self::Judged { team, verdict, .. } => Event::Judged { team, verdict: verdict.into() },
            Self::Voted { team, protests } => Event::Voted { team, protests },
            Self::Fell { team } => Event::Fell { team },
            Self::Discarded { team, cause } => match cause.into() {
                game::Outcome::Discarded(cause) => Event::Discarded { team, cause },
                _ => anyhow::bail!("That is no cause for a discard."),
            },
            Self::RolesChanged { team, member } => Event::RolesChanged { team, member },
            Self::Built { team, card, .. } => Event::Built { team, face: card.into() },
            Self::Overruled { call, outcome } => Event::Overruled { call, outcome: outcome.into() },
            Self::Undo | Self::Seat { .. } | Self::Camera { .. } => return Ok(None),
        }))
    }

    pub fn finding(self) -> Option<Finding> {
        match self {
            Self::Judged { finding, .. } | Self::Built { finding, .. } => finding,
            _ => None,
        }
    }
}

impl From<Card> for Face {
    fn from(Card { name, points }: Card) -> Self {
        Self { name, points }
    }
}

impl From<&tableref_referee::uggtect::Card> for Card {
    fn from(card: &tableref_referee::uggtect::Card) -> Self {
        Self { name: card.name.clone(), points: card.points }
    }
}

impl From<Outcome> for game::Outcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Built => Self::Built,
            Outcome::Flaw => Self::Discarded(game::Discard::Flaw),
            Outcome::Protest => Self::Discarded(game::Discard::Protest),
            Outcome::GivenUp => Self::Discarded(game::Discard::GivenUp),
            Outcome::WrongSigns => Self::Discarded(game::Discard::WrongSigns),
            Outcome::Touched => Self::Discarded(game::Discard::Touched),
            Outcome::Struck => Self::Struck,
        }
    }
}

impl From<Answer> for Verdict {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Valid => Self::Valid,
            Answer::Invalid => Self::Invalid,
            Answer::Unsure => Self::Unsure,
        }
    }
}

impl From<Verdict> for Answer {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Valid => Self::Valid,
            Verdict::Invalid => Self::Invalid,
            Verdict::Unsure => Self::Unsure,
        }
    }
}
