//! What the buttons of an Ugg-Tect game do.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use super::{Effects, Event, Face, Inquiry, Note, Outcome, Refusal, Remark, Stage, Uggtect};
use crate::Effect::{self, Record, Say};
use crate::game::require;
use crate::{Spot, Verdict};

/// Shares of the picture. Two teams cannot build closer together than this.
pub(super) const MIN_SITES_APART: f64 = 0.15;
const MAX_POINTS: u32 = 99;

/// What a button asks. A call is named by its number.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Action {
    /// Something about the card that a team had at its `turn`.
    Team {
        team: usize,
        turn: usize,
        #[serde(flatten)]
        does: TeamAction,
    },
    /// The players change a decision.
    Overrule { call: usize, outcome: Outcome },
    /// The players' word that a monument was built that was never called: now, or at an earlier time. Its card is one
    /// of the deck, or else one that is only worth `points`.
    AddCall { player: usize, time: Option<f64>, card: Option<String>, points: Option<u32> },
    /// A team builds here. If the other did, it gets this team's old site.
    Seat { team: usize, at: Spot },
}

/// What can be done about a team's card.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "does", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum TeamAction {
    /// Draws the next one.
    Draw,
    /// "Ugg-tect!"
    Claim,
    /// Says which printed card it is: one of the deck, or else one that is only worth `points`.
    Show { card: Option<String>, points: Option<u32> },
    /// Has the camera take another picture, once hands are away.
    LookAgain,
    /// Has the camera judge at once.
    LookNow,
    /// Takes the claim back.
    Fell,
    /// The players judge the claim themselves.
    Decide { valid: bool },
    /// Where the opponents vote first, one of them disagrees.
    Protest,
    /// The opponents vote on it.
    Vote { protests: usize },
    /// Gives the card up, or loses it by a foul.
    Discard { cause: Outcome },
    /// Makes a worker the ugg-tect.
    ChangeRoles { member: usize },
}

impl Uggtect {
    pub(super) fn on_action(&self, now: f64, action: Action) -> Result<Effects, Refusal> {
        let check_team = |team| self.book().teams.get(team).ok_or(Refusal::NoSuchTeam);
        match action {
            Action::Team { team, turn, does } => {
                require(check_team(team)?.turn == turn, Refusal::Late)?;
                self.on_team_action(now, team, does)
            }
            Action::Overrule { call, outcome } => self.overrule(now, call, outcome),
            Action::AddCall { player: team, time, card, points } => {
                check_team(team)?;
                require(time.is_none_or(|time| (0.0..=now).contains(&time)), Refusal::NotYetThen)?;
                require(time.is_some() || self.ending(now).is_none(), Refusal::GameOver)?;
                let is_made = |call: &super::Call| call.team == team && Some(call.time) == time && call.points() > 0;
                if self.book().calls.iter().any(is_made) {
                    return Ok(Vec::new());
                }
                let card = self.undrawn_card(card, points)?;
                let remark = time.is_none().then(|| Say(Remark::Built { team, card: card.clone() }));
                let built = Record(time.unwrap_or(now), Event::Built { team, card, finding: None });
                Ok([built].into_iter().chain(remark).collect())
            }
            Action::Seat { team, at } => check_team(team).and_then(|_| self.move_team(now, team, at)),
        }
    }

    fn on_team_action(&self, now: f64, team: usize, action: TeamAction) -> Result<Effects, Refusal> {
        let own = &self.book().teams[team];
        let playing = require(self.ending(now).is_none(), Refusal::GameOver);
        let holding = require(own.hand.is_some(), Refusal::NoCard);
        let claimed = require(own.claim().is_some(), Refusal::NotClaimed);
        let between_cards = playing.and(require(own.hand.is_none(), Refusal::HasCard));
        match action {
            TeamAction::Draw => {
                between_cards.and(require(!self.book().is_stopped(), Refusal::Stopped))?;
                Ok(vec![Record(now, Event::Dealt { team, card: self.top_card()? })])
            }
            TeamAction::Claim if own.claim().is_some() => Ok(Vec::new()),
            TeamAction::Claim => playing.and(holding).map(|()| Self::claim(now, team)),
            TeamAction::Show { .. } if claimed.is_ok() && own.card().is_some() => Ok(Vec::new()),
            TeamAction::Show { card, points } => {
                let card = claimed.and(self.undrawn_card(card, points))?;
                Ok(self.show(now, team, card, self.inquiries[team].is_read))
            }
            TeamAction::LookAgain if self.inquiries[team].stage != Stage::Players => Ok(Vec::new()),
            TeamAction::LookAgain => {
                claimed.map(|()| vec![self.revise(team, |it| (it.stage, it.since) = (Stage::Taps, now))])
            }
            TeamAction::LookNow => claimed.map(|()| self.end_taps(team, true)),
            TeamAction::Protest if !self.awaits_protest(team) => claimed.map(|()| Vec::new()),
            TeamAction::Protest => {
                let card =
                    own.card().filter(|_| self.inquiries[team].stage == Stage::Players).ok_or(Refusal::NotShown)?;
                let stage = if self.can_judge(team, &card.name) { Stage::Looking } else { Stage::Players };
                Ok(vec![self.revise(team, |it| (it.stage, it.is_protested) = (stage, true))])
            }
            TeamAction::Fell => claimed.map(|()| vec![Record(now, Event::Fell { team }), Say(Remark::Fell { team })]),
            TeamAction::Decide { valid } => {
                let (verdict, outcome) =
                    if valid { (Verdict::Valid, Outcome::Built) } else { (Verdict::Invalid, Outcome::Flaw) };
                claimed.and(self.lay_down(now, team, outcome, Event::Judged { team, verdict, finding: None }))
            }
            TeamAction::Vote { protests } => {
                claimed.and(require(protests <= self.book().opponents(team), Refusal::TooManyProtests))?;
                self.lay_down(now, team, self.book().outcome_of_vote(team, protests), Event::Voted { team, protests })
            }
            TeamAction::Discard { cause } => {
                playing.and(holding).and(require(!cause.is_about_the_monument(), Refusal::NoDiscard))?;
                self.lay_down(now, team, cause, Event::Discarded { team, cause })
            }
            TeamAction::ChangeRoles { member } if member == own.ugg_tect => Ok(Vec::new()),
            TeamAction::ChangeRoles { member } => {
                between_cards.and(require(member < own.size, Refusal::NotAWorker))?;
                Ok(vec![Record(now, Event::RolesChanged { team, member }), Say(Remark::NewUggTect { team, member })])
            }
        }
    }

    pub(super) fn claim(now: f64, team: usize) -> Effects {
        let taps = Inquiry { stage: Stage::Taps, is_secret: true, since: now, ..Inquiry::default() };
        vec![
            Record(now, Event::Claimed { team }),
            Effect::Note(Note::Inquiry(team, taps)),
            Say(Remark::Claimed { team }),
        ]
    }

    /// Says which card an open claim is for.
    pub(super) fn show(&self, now: f64, team: usize, card: Face, is_read: bool) -> Effects {
        let can_judge = is_read || self.equipment.card(&card.name).is_some();
        let stage = match self.inquiries[team].stage {
            Stage::Taps => Stage::Taps,
            _ if can_judge && !self.awaits_protest(team) => Stage::Looking,
            _ => Stage::Players,
        };
        vec![
            Record(now, Event::Shown { team, card }),
            self.revise(team, |it| (it.stage, it.is_read) = (stage, is_read)),
        ]
    }

    pub(super) fn lay_down(&self, now: f64, team: usize, outcome: Outcome, event: Event) -> Result<Effects, Refusal> {
        let remark = match outcome {
            Outcome::Built => {
                Remark::Built { team, card: self.book().teams[team].card().ok_or(Refusal::NotShown)?.clone() }
            }
            cause => Remark::Discarded { team, cause },
        };
        Ok(vec![Record(now, event), Say(remark)])
    }

    fn overrule(&self, now: f64, number: usize, outcome: Outcome) -> Result<Effects, Refusal> {
        let call = self.book().calls.iter().find(|call| call.number == number).ok_or(Refusal::NoSuchCall)?;
        if call.outcome == outcome {
            return Ok(Vec::new());
        }
        require(outcome != Outcome::Built || call.face.is_some(), Refusal::NotShown)?;
        let is_drawn_again = call.face.as_ref().map_or(self.cards_left() == 0, |face| self.book().is_drawn(&face.name));
        require(call.outcome != Outcome::Struck || !is_drawn_again, Refusal::AlreadyDrawn)?;
        Ok(vec![Record(now, Event::Overruled { of: Some(number), call: None, outcome })])
    }

    fn move_team(&self, now: f64, team: usize, at: Spot) -> Result<Effects, Refusal> {
        let mut seats: Vec<_> = (0..self.book().teams.len()).map(|team| self.site(team)).collect();
        let is_here = |site: Option<Spot>| site.is_some_and(|site| site.distance(at) < MIN_SITES_APART);
        if let Some(other) = (0..seats.len()).find(|&other| other != team && is_here(seats[other])) {
            require(!is_here(seats[team]), Refusal::SiteTaken)?;
            seats[other] = seats[team];
        }
        let is_news = self.book().teams[team].site != Some(at);
        seats[team] = Some(at);
        Ok(is_news.then_some(Record(now, Event::SeatsChanged { seats })).into_iter().collect())
    }

    /// The deck is shuffled once, so a card that is put back by Undo is drawn again. Cards of paper give none.
    fn top_card(&self) -> Result<Option<Face>, Refusal> {
        if self.setup.printed {
            return Ok(None);
        }
        let mut deck: Vec<_> = self.equipment.cards.iter().collect();
        deck.shuffle(&mut ChaCha8Rng::seed_from_u64(self.setup.seed.into()));
        // One that was struck has been seen by all, so it goes to the bottom.
        let is_seen = |name: &str| self.book().calls.iter().flat_map(|call| &call.face).any(|face| face.name == name);
        let left = deck.into_iter().filter(|card| !self.book().is_drawn(&card.name));
        left.min_by_key(|card| is_seen(&card.name)).map(|card| Some(card.into())).ok_or(Refusal::GameOver)
    }

    pub(super) fn undrawn_card(&self, name: Option<String>, points: Option<u32>) -> Result<Face, Refusal> {
        let card = match name {
            Some(name) => self.equipment.card(&name).ok_or(Refusal::NoSuchCard)?.into(),
            None => {
                let points = points.filter(|points| (1..=MAX_POINTS).contains(points)).ok_or(Refusal::NoPoints)?;
                Face { name: format!("#{}", self.history.next_number()), points }
            }
        };
        require(!self.book().is_drawn(&card.name), Refusal::AlreadyDrawn).map(|()| card)
    }
}
