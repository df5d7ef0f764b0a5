//! What can happen, what is said about it, and what is refused. Events are stored in the log.

use serde::{Deserialize, Serialize};

use crate::uggtect::{Card, Doubt, Fault, Order};
use crate::{Spot, Verdict};

/// What scoring needs to know of a card.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// What became of a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// It earns its points.
    Built,
    /// Discarded: the monument has a serious flaw.
    Flaw,
    /// Discarded: more than half of the opponents protested.
    Protest,
    /// Discarded: the ugg-tect gave it up.
    GivenUp,
    /// Discarded: the team used other words or gestures than the set ones.
    WrongSigns,
    /// Discarded: the ugg-tect touched a part.
    Touched,
    /// The call should never have been made. It counts nothing, and the card is back in the deck.
    Struck,
}

impl Outcome {
    /// Whether it says anything about how the monument stood.
    pub fn is_about_the_monument(self) -> bool {
        !matches!(self, Self::GivenUp | Self::WrongSigns | Self::Touched)
    }
}

/// What is wrong with the way in which the camera looks at a building site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Placing {
    /// Parts hide each other.
    TooLow,
    /// Heights do not show.
    TooSteep,
    /// Parts are too few pixels wide.
    TooFar,
}

/// What the camera made of a monument, as the workers see it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// The game time of the table camera's frame. `None` if only photos were judged.
    pub seen: Option<f64>,
    /// Where in that frame the team builds.
    pub near: Option<Spot>,
    /// Where the monument stands in the second camera's frame, if that was judged too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_near: Option<Spot>,
    /// What is wrong.
    pub faults: Vec<Fault>,
    /// The orders that would mend it.
    pub mends: Vec<Order>,
    /// The parts that count only because they were seen before they were built in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remembered: Vec<usize>,
    /// Why there is no verdict.
    pub doubt: Option<Doubt<Fault>>,
    /// What to mend about the camera, then.
    pub placing: Option<Placing>,
    /// Version 1 of the log has the faults or the doubt as English sentences.
    #[serde(skip_serializing)]
    pub texts: Vec<String>,
    /// And the orders.
    #[serde(skip_serializing)]
    pub orders: Vec<String>,
}

/// What can happen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Event {
    /// Where nobody said who plays, one more team is found.
    Joined { at: Spot },
    /// A team draws a card. The referee does not see a printed one until it is shown.
    Dealt { team: usize, card: Option<Face> },
    /// The ugg-tect shouts "Ugg-tect!". The other team may still claim too, and then both declared together.
    Claimed { team: usize },
    /// The claimed card is shown.
    Shown { team: usize, card: Face },
    /// A claim was judged: by the camera, or with no finding by the players. `Unsure` leaves it open.
    Judged { team: usize, verdict: Verdict, finding: Option<Box<Finding>> },
    /// The opponents voted on a claim.
    Voted { team: usize, protests: usize },
    /// The monument fell at the taps, and must be rebuilt with no penalty.
    Fell { team: usize },
    /// A team loses the card that it holds.
    Discarded { team: usize, cause: Outcome },
    /// Between cards, the ugg-tect changes roles with a worker and takes over that worker's parts.
    RolesChanged { team: usize, member: usize },
    /// With no claim, a monument stands that matches a card still in the deck.
    Built { team: usize, card: Face, finding: Option<Box<Finding>> },
    /// Where nobody presses anything, a monument does not match the card that was shown beside it.
    Torn { team: usize, card: Face, finding: Box<Finding> },
    /// The players change the call that the entry `of` made. Version 1 of the log counts the calls instead.
    Overruled {
        of: Option<usize>,
        #[serde(skip_serializing)]
        call: Option<usize>,
        outcome: Outcome,
    },
    /// The camera found where a team builds.
    Seat { team: usize, at: Spot },
    /// The players said where each team builds.
    SeatsChanged { seats: Vec<Option<Spot>> },
    /// The text of the camera file from here on.
    Camera { file: Option<String> },
}

/// Something to tell the players.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Remark {
    /// One more team was found.
    Joined { team: usize },
    /// Both teams must stop.
    Claimed { team: usize },
    /// The opponents have the first word.
    AnyProtest { team: usize },
    /// A card earns its points.
    Built { team: usize, card: Face },
    /// A card costs a point.
    Discarded { team: usize, cause: Outcome },
    /// The camera has no verdict, for the first time or again.
    Unsure { team: usize, again: bool },
    /// With no claim, a monument is one mend from a card.
    NearMiss { team: usize, card: String, faults: Vec<Fault> },
    /// Where nobody presses anything, the camera has judged a monument against the card that was shown beside it.
    Ruled { team: usize, card: Face, verdict: Verdict, finding: Box<Finding> },
    /// A known card shows as its mirror image, or a monument does and the camera may be to blame.
    Mirrored { is_sure: bool },
    /// The claim is taken back.
    Fell { team: usize },
    /// The roles have changed.
    NewUggTect { team: usize, member: usize },
    /// The calibration's table no longer holds.
    CameraMoved,
}

/// Why an action or a set-up is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the catalogue of words has a sentence for each")]
pub enum Refusal {
    TeamCount,
    SingleTeamSize,
    TeamSizes,
    BadName,
    TooFewParts,
    TooFewCards,
    BadTolerance,
    BadTimeLimit,
    NoSuchTeam,
    /// The action is about a card or a claim that the team no longer has.
    Late,
    GameOver,
    Stopped,
    HasCard,
    NoCard,
    NotClaimed,
    NotShown,
    NoSuchCard,
    NoPoints,
    AlreadyDrawn,
    TooManyProtests,
    NoDiscard,
    NotAWorker,
    NoSuchCall,
    NotYetThen,
    SiteTaken,
}
