//! A game of Ugg-Tect: teams, claims, discards and points.

mod actions;
mod book;
mod event;
mod setup;
mod shown;
mod sightings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use actions::{Action, TeamAction};
pub use book::{Call, Claim, Hand, Scorebook, Team};
pub use event::{Event, Face, Finding, Outcome, Placing, Refusal, Remark};
use serde::Serialize;
pub use setup::{Equipment, Goal, MAX_PLAYERS, MAX_TEAMS, Members, Setup, ShownCards, Side};
pub use sightings::{Examination, Observation, Request};

use crate::game::leaders;
use crate::{Change, Effect, Game, History, Input, Now, Pace, Spot};

/// Two teams build on the left and on the right unless they say otherwise.
const USUAL_SITES: [Spot; MAX_TEAMS] = [Spot(0.3, 0.55), Spot(0.7, 0.55)];

type Effects = Vec<Effect<Uggtect>>;

/// A game of Ugg-Tect, with what the referee knows of its table.
#[derive(Clone)]
pub struct Uggtect {
    setup: Setup,
    equipment: Arc<Equipment>,
    history: History<Scorebook>,
    /// The rest is not in the log.
    inquiries: [Inquiry; MAX_TEAMS],
    /// Where the camera has found monuments.
    sites: Vec<Spot>,
}

/// How far the camera has got with a claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The camera has nothing to do: it is the players' turn.
    #[default]
    Players,
    /// The ugg-tect taps the table, and hands are taken away.
    Taps,
    /// The monument is being judged.
    Looking,
}

/// A claim on its way to a verdict.
#[derive(Clone, Debug, Default)]
pub struct Inquiry {
    /// How far it has got.
    pub stage: Stage,
    /// The card stays secret until the monument has withstood the taps.
    pub is_secret: bool,
    /// For a printed card: the deck's names, the one most like the monument first.
    pub nearest: Vec<String>,
    /// A card that is not in the deck has been read from its print, and can be judged against.
    pub is_read: bool,
    /// The monument looks like its card's mirror image, and the players are asked whether the camera is to blame.
    pub doubts_handedness: bool,
    /// An opponent has protested, and so asked for the camera.
    is_protested: bool,
    /// When the taps began.
    since: f64,
    /// Counts the pictures asked for. Another card is judged on the same picture.
    picture: usize,
}

/// What the referee bears in mind.
pub enum Note {
    /// Where monuments stand.
    Sites(Vec<Spot>),
    /// This team's claim, as it now stands.
    Inquiry(usize, Inquiry),
}

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A team has the points.
    Victory,
    /// The time limit has passed.
    TimeUp,
    /// A team needs a card, and none is left.
    DeckEmpty,
}

impl Uggtect {
    /// A game before its first card.
    pub fn new(setup: Setup, equipment: Arc<Equipment>) -> Result<Self, Refusal> {
        setup.check(&equipment)?;
        let history = History::new(Scorebook::new(&setup, equipment.parts.len()));
        Ok(Self { setup, equipment, history, inquiries: Default::default(), sites: Vec::new() })
    }

    /// What was agreed.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The parts and the cards.
    pub fn equipment(&self) -> &Arc<Equipment> {
        &self.equipment
    }

    /// All that the log says.
    pub fn book(&self) -> &Scorebook {
        self.history.book()
    }

    /// How far the camera has got with a team's claim.
    pub fn inquiry(&self, team: usize) -> &Inquiry {
        &self.inquiries[team]
    }

    /// Whether the opponents have their say on a team's claim before the camera has.
    pub fn awaits_protest(&self, team: usize) -> bool {
        let is_unjudged = self.book().teams[team].claim().is_some_and(|claim| claim.doubts.is_empty());
        self.setup.vote_first && self.book().opponents(team) > 0 && is_unjudged && !self.inquiries[team].is_protested
    }

    /// Whether the camera can judge a team's monument against a card of this name.
    pub fn can_judge(&self, team: usize, card: &str) -> bool {
        self.equipment.card(card).is_some() || self.inquiries[team].is_read
    }

    /// What ends the game.
    pub fn goal(&self) -> Goal {
        self.setup.goal(self.book().teams.len())
    }

    /// How many cards can still be drawn.
    pub fn cards_left(&self) -> usize {
        self.setup.deck_size(&self.equipment).saturating_sub(self.book().drawn().count())
    }

    /// Where a team builds. A single team may build anywhere.
    pub fn site(&self, team: usize) -> Option<Spot> {
        let teams = &self.book().teams;
        teams.get(team)?.site.or((teams.len() == MAX_TEAMS).then(|| USUAL_SITES[team]))
    }

    /// Why the game is over at `now`, if it is. Every claim is judged first, so two teams can declare together.
    pub fn ending(&self, now: f64) -> Option<Ending> {
        let needs_a_card = self.book().teams.iter().any(|team| team.hand.is_none());
        match self.goal() {
            _ if self.book().is_stopped() => None,
            Goal::Points(target) if self.book().first_to(target).is_some() => Some(Ending::Victory),
            Goal::Time(limit) if now >= limit => Some(Ending::TimeUp),
            _ => (self.cards_left() == 0 && needs_a_card).then_some(Ending::DeckEmpty),
        }
    }

    /// The note that changes a team's inquiry.
    fn revise(&self, team: usize, change: impl FnOnce(&mut Inquiry)) -> Effect<Self> {
        let mut inquiry = self.inquiries[team].clone();
        change(&mut inquiry);
        Effect::Note(Note::Inquiry(team, inquiry))
    }
}

impl Game for Uggtect {
    type Event = Event;
    type Book = Scorebook;
    type Action = Action;
    type Observation = Observation;
    type Note = Note;
    type Remark = Remark;
    type Refusal = Refusal;
    type Request = Request;

    fn decide(&self, now: Now, input: Input<Self>) -> Result<Effects, Refusal> {
        match input {
            Input::Action(action) => self.on_action(now.time, action),
            Input::Seen(time, observation) => Ok(self.on_observation(now.time, time, observation).unwrap_or_default()),
            Input::Tick => Ok(self.on_tick(now).unwrap_or_default()),
        }
    }

    fn apply(&mut self, change: Change<Event>) {
        let turns: Vec<_> = self.book().teams.iter().map(|team| team.turn).collect();
        self.history.apply(change);
        for ((inquiry, team), turn) in self.inquiries.iter_mut().zip(&self.history.book().teams).zip(turns) {
            if team.turn != turn {
                *inquiry = Inquiry::default();
            }
        }
    }

    fn note(&mut self, note: Note) {
        match note {
            Note::Sites(sites) => self.sites = sites,
            Note::Inquiry(team, inquiry) => self.inquiries[team] = inquiry,
        }
    }

    fn wants(&self, _: f64) -> Request {
        self.request()
    }

    fn history(&self) -> &History<Scorebook> {
        &self.history
    }

    fn pace(&self, time: f64) -> Pace {
        let has_begun = self.setup.automatic || self.book().drawn().next().is_some();
        let waits_for_taps = self.inquiries.iter().any(|inquiry| inquiry.stage == Stage::Taps);
        match self.ending(time) {
            Some(_) => Pace::Over,
            None if !has_begun => Pace::NotBegun,
            None if self.book().is_stopped() && !waits_for_taps => Pace::Deciding,
            None => Pace::Racing,
        }
    }

    fn scores(&self) -> Vec<i32> {
        self.book().scores()
    }

    fn leaders(&self) -> Vec<usize> {
        let first = if let Goal::Points(target) = self.goal() { self.book().first_to(target) } else { None };
        first.unwrap_or_else(|| leaders(&self.scores()))
    }
}
