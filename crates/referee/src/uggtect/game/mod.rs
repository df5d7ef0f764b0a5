//! A game of Ugg-Tect: teams, claims, discards and points.

mod event;
mod settings;
mod team;
#[cfg(test)]
mod tests;

pub use event::{Call, Discard, Event, Face, Outcome};
pub use settings::{Goal, Settings};
pub use team::{Claim, Hand, Team};

use crate::Verdict;
use crate::history::{Refusal, Rules, SAME_MOMENT, leaders, require};

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// A team has the points.
    Victory,
    /// The time limit has passed.
    TimeUp,
    /// A team needs a card, and none is left.
    DeckEmpty,
}

/// The state of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    settings: Settings,
    teams: Vec<Team>,
    calls: Vec<Call>,
}

impl Game {
    /// A game before its first card.
    pub fn new(settings: Settings) -> Result<Self, Refusal> {
        settings.check()?;
        let teams = settings.team_sizes.iter().map(|&size| Team::new(size, settings.parts)).collect();
        Ok(Self { settings, teams, calls: Vec::new() })
    }

    /// What was agreed.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// One or two teams.
    pub fn teams(&self) -> &[Team] {
        &self.teams
    }

    /// Every card that was built or discarded, in the order of the decisions.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// Each team's points. A card that is still being built costs nothing.
    pub fn scores(&self) -> Vec<i32> {
        let score = |team| self.calls.iter().filter(|call| call.team == team).map(Call::points).sum();
        (0..self.teams.len()).map(score).collect()
    }

    /// The teams with the most points, who are the winners once the game is over.
    pub fn leaders(&self) -> Vec<usize> {
        leaders(&self.scores())
    }

    /// Whether a claim is being judged, so that both teams must stop.
    pub fn is_stopped(&self) -> bool {
        self.teams.iter().any(|team| team.claim().is_some())
    }

    /// Whether the card of this name has left the deck.
    pub fn is_drawn(&self, name: &str) -> bool {
        self.drawn().any(|face| face.is_some_and(|face| face.name == name))
    }

    /// How many cards can still be drawn.
    pub fn cards_left(&self) -> usize {
        self.settings.deck.saturating_sub(self.drawn().count())
    }

    /// How many players may protest against a team's monument.
    pub fn opponents(&self, team: usize) -> usize {
        self.settings.team_sizes.iter().enumerate().filter(|(other, _)| *other != team).map(|(_, size)| size).sum()
    }

    /// Why the game is over at `now`, if it is. Every claim is judged first, so two teams can declare together.
    pub fn ending(&self, now: f64) -> Option<Ending> {
        match self.settings.goal {
            _ if self.is_stopped() => None,
            Goal::Points(target) if self.scores().iter().any(|&score| score >= target) => Some(Ending::Victory),
            Goal::Time(limit) if now >= limit => Some(Ending::TimeUp),
            _ if self.cards_left() == 0 && self.teams.iter().any(|team| team.hand.is_none()) => Some(Ending::DeckEmpty),
            _ => None,
        }
    }

    fn drawn(&self) -> impl Iterator<Item = Option<&Face>> {
        let held = self.teams.iter().filter_map(|team| team.hand.as_ref()).map(|hand| hand.face.as_ref());
        let decided = self.calls.iter().filter(|call| call.outcome != Outcome::Struck).map(|call| call.face.as_ref());
        held.chain(decided)
    }

    fn team(&mut self, team: usize) -> Result<&mut Team, Refusal> {
        self.teams.get_mut(team).ok_or(Refusal::new("there is no such team"))
    }

    fn hand(&mut self, team: usize) -> Result<&mut Hand, Refusal> {
        self.team(team)?.hand.as_mut().ok_or(Refusal::new("this team has no card"))
    }

    fn claim(&mut self, team: usize) -> Result<&mut Claim, Refusal> {
        self.hand(team)?.claim.as_mut().ok_or(Refusal::new("this team has not claimed its card"))
    }

    fn require_undrawn(&self, face: &Face) -> Result<(), Refusal> {
        require(!self.is_drawn(&face.name), "this card has already been drawn")
    }

    fn require_playing(&self, time: f64) -> Result<(), Refusal> {
        require(self.ending(time).is_none(), "the game is over")
    }

    fn deal(&mut self, time: f64, team: usize, face: Option<&Face>) -> Result<(), Refusal> {
        self.require_playing(time)?;
        require(!self.is_stopped(), "both teams stop until the claim is judged")?;
        face.map_or(Ok(()), |face| self.require_undrawn(face))?;
        let hand = &mut self.team(team)?.hand;
        require(hand.is_none(), "this team already has a card")?;
        *hand = Some(Hand { face: face.cloned(), claim: None });
        Ok(())
    }

    fn make_claim(&mut self, time: f64, team: usize) -> Result<(), Refusal> {
        self.require_playing(time)?;
        let claim = &mut self.hand(team)?.claim;
        require(claim.is_none(), "this team has already claimed its card")?;
        *claim = Some(Claim { time, unsure: 0 });
        Ok(())
    }

    fn show(&mut self, team: usize, face: &Face) -> Result<(), Refusal> {
        self.claim(team)?;
        self.require_undrawn(face)?;
        self.hand(team)?.face = Some(face.clone());
        Ok(())
    }

    /// Ends a claim, whose time becomes that of the call.
    fn decide(&mut self, team: usize, outcome: Outcome) -> Result<(), Refusal> {
        let time = self.claim(team)?.time;
        self.lay_down(time, team, outcome)
    }

    fn lay_down(&mut self, time: f64, team: usize, outcome: Outcome) -> Result<(), Refusal> {
        let face = self.hand(team)?.face.clone();
        require(outcome != Outcome::Built || face.is_some(), "first say which card it is")?;
        self.team(team)?.hand = None;
        self.calls.push(Call { team, time, face, outcome });
        Ok(())
    }

    fn count_votes(&mut self, team: usize, protests: usize) -> Result<(), Refusal> {
        let opponents = self.opponents(team);
        require(protests <= opponents, "there are more protests than opponents")?;
        self.decide(team, if 2 * protests > opponents { Outcome::Discarded(Discard::Protest) } else { Outcome::Built })
    }

    fn score_unclaimed(&mut self, time: f64, team: usize, face: &Face) -> Result<(), Refusal> {
        self.team(team)?;
        self.require_undrawn(face)?;
        // Work finished by the time of the winning call was declared together with it, or before.
        if self.calls.last().is_none_or(|last| time > last.time + SAME_MOMENT) {
            self.require_playing(time)?;
        }
        self.calls.push(Call { team, time, face: Some(face.clone()), outcome: Outcome::Built });
        Ok(())
    }

    fn overrule(&mut self, call: usize, outcome: Outcome) -> Result<(), Refusal> {
        let call = self.calls.get_mut(call).ok_or(Refusal::new("there is no such call"))?;
        require(call.outcome != Outcome::Struck, "this call has been struck")?;
        require(outcome != Outcome::Built || call.face.is_some(), "this card was never shown")?;
        call.outcome = outcome;
        Ok(())
    }
}

impl Rules for Game {
    type Event = Event;

    fn apply(&mut self, time: f64, event: &Event) -> Result<(), Refusal> {
        require(time.is_finite(), "the time is not a number")?;
        match *event {
            Event::Dealt { team, ref face } => self.deal(time, team, face.as_ref()),
            Event::Claimed { team } => self.make_claim(time, team),
            Event::Shown { team, ref face } => self.show(team, face),
            Event::Judged { team, verdict: Verdict::Valid } => self.decide(team, Outcome::Built),
            Event::Judged { team, verdict: Verdict::Invalid } => self.decide(team, Outcome::Discarded(Discard::Flaw)),
            Event::Judged { team, verdict: Verdict::Unsure } => self.claim(team).map(|claim| claim.unsure += 1),
            Event::Voted { team, protests } => self.count_votes(team, protests),
            Event::Fell { team } => {
                self.claim(team)?;
                self.hand(team).map(|hand| hand.claim = None)
            }
            Event::Discarded { team, cause } => {
                self.require_playing(time)?;
                self.lay_down(time, team, Outcome::Discarded(cause))
            }
            Event::RolesChanged { team, member } => self.team(team)?.change_roles(member),
            Event::Built { team, ref face } => self.score_unclaimed(time, team, face),
            Event::Overruled { call, outcome } => self.overrule(call, outcome),
        }
    }
}
