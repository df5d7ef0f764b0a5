//! The fold over a game's events: teams, their cards, and the calls.

use super::{Event, Face, Finding, MAX_TEAMS, Outcome, Setup};
use crate::game::{SAME_MOMENT, leaders};
use crate::{Book, Entry, Spot, Step, Verdict};

/// A video does not show how many play. The smallest team will do.
const UNSEEN_TEAM_SIZE: usize = 2;

/// A claim that waits for its verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// When it was made.
    pub time: f64,
    /// Each time that the camera was unsure of it, with that entry's number. The first asks for another view, and the
    /// next for a vote.
    pub doubts: Vec<(usize, Finding)>,
    /// Claims that were open at once share this.
    declaration: usize,
}

/// The card that a team is building.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hand {
    /// `None` for a printed card that is still secret.
    pub face: Option<Face>,
    /// Set once the team has claimed the card.
    pub claim: Option<Claim>,
}

/// A team. Its members are numbered from 0, and member 0 is the first ugg-tect.
#[derive(Clone, Debug, PartialEq)]
pub struct Team {
    /// How many members it has.
    pub size: usize,
    /// The member who sees the card.
    pub ugg_tect: usize,
    /// For each part, the one worker who may touch it.
    pub holders: Vec<usize>,
    /// `None` between cards.
    pub hand: Option<Hand>,
    /// The entry with which it last drew, claimed, took back or laid down a card. Its actions name this.
    pub turn: usize,
    /// Where it builds, once that is known.
    pub site: Option<Spot>,
}

impl Team {
    fn new(size: usize, parts: usize, site: Option<Spot>) -> Self {
        Self { size, ugg_tect: 0, holders: (1..size).cycle().take(parts).collect(), hand: None, turn: 0, site }
    }

    /// The claim that waits for its verdict.
    pub fn claim(&self) -> Option<&Claim> {
        self.hand.as_ref()?.claim.as_ref()
    }

    /// The card that it holds, if the referee knows which.
    pub fn card(&self) -> Option<&Face> {
        self.hand.as_ref()?.face.as_ref()
    }
}

/// The decision on one card.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The entry that made it.
    pub number: usize,
    /// Whose card it was.
    pub team: usize,
    /// When it was claimed, seen finished or discarded.
    pub time: f64,
    /// `None` for a printed card that was discarded unseen.
    pub face: Option<Face>,
    /// The decision, after any overruling.
    pub outcome: Outcome,
    /// What it was before it was last struck.
    pub before_striking: Outcome,
    /// What the camera made of it, if the camera decided.
    pub finding: Option<Box<Finding>>,
    /// Whether the players have changed it.
    pub is_overruled: bool,
    /// Calls that were declared together share this.
    declaration: usize,
}

impl Call {
    fn new(
        entry: &Entry<Event>,
        team: usize,
        face: Option<Face>,
        outcome: Outcome,
        finding: Option<Box<Finding>>,
    ) -> Self {
        let Entry { number, time, .. } = *entry;
        Self {
            number,
            team,
            time,
            face,
            outcome,
            before_striking: outcome,
            finding,
            is_overruled: false,
            declaration: number,
        }
    }

    /// What the call adds to its team's score.
    pub fn points(&self) -> i32 {
        match self.outcome {
            // No card is worth more than a `u8`, and the cap keeps any sum of them in range.
            Outcome::Built => self.face.as_ref().map_or(0, |face| face.points.min(u8::MAX.into()) as i32),
            Outcome::Struck => 0,
            _ => -1,
        }
    }
}

/// All that the log says of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorebook {
    parts: usize,
    /// At most two.
    pub teams: Vec<Team>,
    /// Every card that was built or discarded, in the order of the decisions.
    pub calls: Vec<Call>,
    /// The text of the camera file that is in use.
    pub camera: Option<String>,
}

impl Scorebook {
    pub(super) fn new(setup: &Setup, parts: usize) -> Self {
        let teams = setup.teams.iter().map(|team| Team::new(team.members.len(), parts, None)).collect();
        Self { parts, teams, calls: Vec::new(), camera: None }
    }

    /// Each team's points. A card that is still being built costs nothing.
    pub fn scores(&self) -> Vec<i32> {
        let score = |team| self.calls.iter().filter(|call| call.team == team).map(Call::points).sum();
        (0..self.teams.len()).map(score).collect()
    }

    /// The calls in order of time.
    pub fn calls_in_order(&self) -> Vec<&Call> {
        let mut calls: Vec<_> = self.calls.iter().collect();
        calls.sort_by(|one, other| one.time.total_cmp(&other.time));
        calls
    }

    /// Who reached a score first. Of teams that declared together the higher wins, and what came later does not count.
    pub fn first_to(&self, target: i32) -> Option<Vec<usize>> {
        let mut scores = vec![0; self.teams.len()];
        self.calls_in_order().chunk_by(|one, next| one.declaration == next.declaration).find_map(|together| {
            together.iter().for_each(|call| scores[call.team] += call.points());
            scores.iter().any(|&score| score >= target).then(|| leaders(&scores))
        })
    }

    /// Whether a claim is being judged, so that both teams must stop.
    pub fn is_stopped(&self) -> bool {
        self.teams.iter().any(|team| team.claim().is_some())
    }

    /// Whether the card of this name has left the deck.
    pub fn is_drawn(&self, name: &str) -> bool {
        self.drawn().any(|face| face.is_some_and(|face| face.name == name))
    }

    /// Each card that has left the deck.
    pub fn drawn(&self) -> impl Iterator<Item = Option<&Face>> {
        let held = self.teams.iter().filter_map(|team| team.hand.as_ref()).map(|hand| hand.face.as_ref());
        held.chain(self.laid_down())
    }

    /// Each card that was built or discarded.
    pub fn laid_down(&self) -> impl Iterator<Item = Option<&Face>> {
        self.calls.iter().filter(|call| call.outcome != Outcome::Struck).map(|call| call.face.as_ref())
    }

    /// How many players may protest against a team's monument.
    pub fn opponents(&self, team: usize) -> usize {
        self.teams.iter().enumerate().filter(|(other, _)| *other != team).map(|(_, other)| other.size).sum()
    }

    pub(super) fn outcome_of_vote(&self, team: usize, protests: usize) -> Outcome {
        if protests > self.opponents(team) / 2 { Outcome::Protest } else { Outcome::Built }
    }

    /// The hand, which the entry `number` is about to change. A damaged log may have lost its deal.
    fn take_turn(&mut self, team: usize, number: usize) -> Option<&mut Hand> {
        let team = self.teams.get_mut(team)?;
        team.turn = number;
        Some(team.hand.get_or_insert_default())
    }

    /// The time of a claim becomes that of its call.
    fn lay_down(
        &mut self,
        entry: &Entry<Event>,
        team: usize,
        outcome: Outcome,
        finding: Option<Box<Finding>>,
    ) -> Option<()> {
        let Hand { face, claim } = std::mem::take(self.take_turn(team, entry.number)?);
        self.teams[team].hand = None;
        let (time, declaration) = claim.map_or((entry.time, entry.number), |claim| (claim.time, claim.declaration));
        self.calls.push(Call { time, declaration, ..Call::new(entry, team, face, outcome, finding) });
        Some(())
    }

    /// With no claims, calls of one moment count as declared together.
    fn add_unclaimed(&mut self, call: Call) {
        let together = self.calls.iter().rfind(|other| (other.time - call.time).abs() <= SAME_MOMENT);
        self.calls.push(Call { declaration: together.map_or(call.number, |other| other.declaration), ..call });
    }

    /// `None` if the entry names a team, a claim or a call that is not there.
    fn try_to_enter(&mut self, entry: &Entry<Event>) -> Option<()> {
        let Entry { number, time, .. } = *entry;
        match entry.event.clone() {
            Event::Joined { at } if self.teams.len() < MAX_TEAMS => {
                self.teams.push(Team::new(UNSEEN_TEAM_SIZE, self.parts, Some(at)));
            }
            Event::Joined { .. } => {}
            Event::Dealt { team, card } => *self.take_turn(team, number)? = Hand { face: card, claim: None },
            Event::Claimed { team } => {
                let declaration = self.teams.iter().find_map(Team::claim).map_or(number, |open| open.declaration);
                self.take_turn(team, number)?.claim = Some(Claim { time, doubts: Vec::new(), declaration });
            }
            Event::Shown { team, card } => self.teams.get_mut(team)?.hand.get_or_insert_default().face = Some(card),
            Event::Judged { team, verdict: Verdict::Unsure, finding } => {
                let claim = self.teams.get_mut(team)?.hand.as_mut()?.claim.as_mut()?;
                claim.doubts.push((number, *finding.unwrap_or_default()));
            }
            Event::Judged { team, verdict, finding } => {
                let outcome = if verdict == Verdict::Valid { Outcome::Built } else { Outcome::Flaw };
                self.lay_down(entry, team, outcome, finding)?;
            }
            Event::Voted { team, protests } => {
                self.lay_down(entry, team, self.outcome_of_vote(team, protests), None)?
            }
            Event::Fell { team } => self.take_turn(team, number)?.claim = None,
            Event::Discarded { team, cause } => self.lay_down(entry, team, cause, None)?,
            Event::RolesChanged { team, member } => {
                let team = self.teams.get_mut(team).filter(|team| member < team.size)?;
                team.holders.iter_mut().filter(|holder| **holder == member).for_each(|holder| *holder = team.ugg_tect);
                team.ugg_tect = member;
            }
            Event::Built { team, card, finding } => {
                self.teams.get(team)?;
                self.add_unclaimed(Call::new(entry, team, Some(card), Outcome::Built, finding));
            }
            Event::Torn { team, card, finding } => {
                self.teams.get(team)?;
                self.add_unclaimed(Call::new(entry, team, Some(card), Outcome::Flaw, Some(finding)));
            }
            Event::Overruled { of, call, outcome } => {
                let index = of.map_or(call, |number| self.calls.iter().rposition(|call| call.number == number))?;
                let call = self.calls.get_mut(index)?;
                if call.outcome != Outcome::Struck {
                    call.before_striking = call.outcome;
                }
                (call.outcome, call.is_overruled) = (outcome, true);
            }
            Event::Seat { team, at } => self.teams.get_mut(team)?.site = Some(at),
            Event::SeatsChanged { seats } => self.teams.iter_mut().zip(seats).for_each(|(team, site)| team.site = site),
            Event::Camera { file } => self.camera = file,
        }
        Some(())
    }
}

impl Book for Scorebook {
    type Event = Event;

    fn enter(&mut self, entry: &Entry<Event>) {
        self.try_to_enter(entry);
    }

    fn step(event: &Event) -> Step {
        match event {
            Event::Joined { .. } | Event::Seat { .. } | Event::Camera { .. } => Step::Unseen,
            Event::SeatsChanged { .. } => Step::Setting,
            _ => Step::Move,
        }
    }
}
