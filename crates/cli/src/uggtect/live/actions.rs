//! What the buttons of an Ugg-Tect game do.

use anyhow::{Context, Result, ensure};
use rand::seq::IteratorRandom;
use serde::Deserialize;
use tableref_referee::uggtect::game::Event;

use super::inquiry::Stage;
use super::record::{Answer, Card, Outcome};
use super::{Inquiry, Logged, Uggtect};
use crate::live::{Journal, Spot, Tone, Viewer};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    Draw {
        team: usize,
    },
    Claim {
        team: usize,
    },
    /// Which printed card was drawn: one of the deck, or else one that is only worth `points`.
    Show {
        team: usize,
        card: Option<String>,
        points: Option<u32>,
    },
    LookAgain {
        team: usize,
    },
    Fell {
        team: usize,
    },
    Decide {
        team: usize,
        valid: bool,
    },
    Vote {
        team: usize,
        protests: usize,
    },
    Discard {
        team: usize,
        cause: Outcome,
    },
    ChangeRoles {
        team: usize,
        member: usize,
    },
    Overrule {
        call: usize,
        outcome: Outcome,
    },
    /// A review adds a monument that was never called.
    Award {
        player: usize,
        time: f64,
        card: Option<String>,
        points: Option<u32>,
    },
    Undo,
    Seat {
        team: usize,
        at: Spot,
    },
}

impl Action {
    /// The team whose ugg-tect may do this from their own phone.
    fn open_to(&self) -> Option<usize> {
        match *self {
            Self::Draw { team }
            | Self::Claim { team }
            | Self::Show { team, .. }
            | Self::LookAgain { team }
            | Self::Fell { team }
            | Self::Discard { team, .. }
            | Self::ChangeRoles { team, .. } => Some(team),
            _ => None,
        }
    }
}

impl Uggtect {
    pub(super) fn perform(&mut self, action: Action, viewer: Viewer, journal: &mut Journal) -> Result<()> {
        if let Viewer::Team(own) = viewer {
            ensure!(action.open_to() == Some(own), "This link is only for your team's card.");
        }
        let (mut time, mut picture) = (journal.now(), None);
        let logged = match action {
            Action::Draw { team } => Logged::Dealt { team, card: self.top_card()? },
            Action::Claim { team } => Logged::Claimed { team },
            Action::Show { team, card, points } => Logged::Shown { team, card: self.named_card(card, points)? },
            Action::LookAgain { team } => return self.look_again(team),
            Action::Fell { team } => Logged::Fell { team },
            Action::Decide { team, valid } => {
                picture = journal.keep_view();
                Logged::Judged { team, verdict: if valid { Answer::Valid } else { Answer::Invalid }, finding: None }
            }
            Action::Vote { team, protests } => {
                picture = journal.keep_view();
                Logged::Voted { team, protests }
            }
            Action::Discard { team, cause } => {
                picture = journal.keep_view();
                Logged::Discarded { team, cause }
            }
            Action::ChangeRoles { team, member } => Logged::RolesChanged { team, member },
            Action::Overrule { call, outcome } => Logged::Overruled { call, outcome },
            Action::Award { player, time: earlier, card, points } => {
                ensure!(earlier <= time, "The game has not got that far.");
                time = earlier;
                Logged::Built { team: player, card: self.named_card(card, points)?, finding: None }
            }
            Action::Undo => Logged::Undo,
            Action::Seat { team, at } => Logged::Seat { team, at },
        };
        journal.record(self, time, &logged, picture)?;
        self.follow_up(&logged, journal);
        Ok(())
    }

    fn follow_up(&mut self, logged: &Logged, journal: &mut Journal) {
        match *logged {
            Logged::Dealt { .. } => journal.go_on(),
            Logged::Claimed { team } => {
                self.inquiries[team] = Inquiry::begin();
                journal.announce(Tone::Plain, Some(team), "Ugg-tect! Everybody stop.");
            }
            Logged::Shown { team, ref card } => {
                let inquiry = &mut self.inquiries[team];
                if self.bench.card(&card.name).is_none() {
                    inquiry.stage = Stage::Players;
                } else if inquiry.stage == Stage::Players {
                    inquiry.stage = if inquiry.views.is_empty() { Stage::Taps } else { Stage::Looking };
                }
            }
            Logged::Judged { team, .. } | Logged::Voted { team, .. } | Logged::Discarded { team, .. } => {
                self.announce_outcome(journal, team);
            }
            Logged::Fell { team } => journal.announce(Tone::Plain, Some(team), "It fell. Build it again!"),
            Logged::RolesChanged { team, member } => {
                let text = format!("{} is the ugg-tect now.", self.setup.teams[team].members[member]);
                journal.announce(Tone::Plain, Some(team), text);
            }
            Logged::Undo => self.inquiries.iter_mut().for_each(|inquiry| inquiry.stage = Stage::Players),
            _ => {}
        }
    }

    fn look_again(&mut self, team: usize) -> Result<()> {
        self.game().teams().get(team).and_then(|team| team.claim()).context("This team has not claimed its card.")?;
        self.inquiries[team] = Inquiry::begin();
        Ok(())
    }

    /// A card that is still in the deck, or none if the cards are of paper.
    fn top_card(&self) -> Result<Option<Card>> {
        if self.setup.printed {
            return Ok(None);
        }
        let left = self.bench.cards.iter().filter(|card| !self.game().is_drawn(&card.name));
        Ok(Some(left.choose(&mut rand::rng()).context("The deck is empty.")?.into()))
    }

    fn named_card(&self, name: Option<String>, points: Option<u32>) -> Result<Card> {
        if let Some(name) = name {
            return Ok(self.bench.card(&name).context("The deck has no such card.")?.into());
        }
        let points = points.filter(|points| (1..=99).contains(points)).context("Say what the card is worth.")?;
        let named =
            self.ledger.standing().filter(|(event, _)| matches!(event, Event::Shown { .. } | Event::Built { .. }));
        Ok(Card { name: format!("printed card {}", named.count() + 1), points })
    }
}
