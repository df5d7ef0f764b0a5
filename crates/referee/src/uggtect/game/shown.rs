//! Claims that are made as the rules have it, by showing the printed card.

use super::actions::MIN_SITES_APART;
use super::{Effects, Event, Face, Finding, MAX_TEAMS, Remark, ShownCards, Stage, Uggtect};
use crate::Effect::{Record, Say};
use crate::{Spot, Verdict};

/// Where cards need not be claims, one beside a monument with more faults than this only lies there to be built from.
const MAX_FAULTS: usize = 2;

impl Uggtect {
    /// With its distance, in shares of the picture. A team with no site is anywhere.
    fn nearest_team(&self, teams: impl Iterator<Item = usize>, at: Spot) -> Option<(usize, f64)> {
        let distances = teams.map(|team| (team, self.site(team).map_or(0.0, |site| site.distance(at))));
        distances.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// It names the card of the nearest team's claim, and is that claim if the team has pressed nothing.
    pub(super) fn on_card_shown(&self, now: f64, at: Spot, name: &str) -> Option<Effects> {
        // Before the first card is drawn, cards lie about.
        let is_playing = self.book().drawn().next().is_some() && self.ending(now).is_none();
        if self.setup.shown_cards == ShownCards::Ignored || !is_playing {
            return None;
        }
        let (team, _) = self.nearest_team(0..self.book().teams.len(), at)?;
        let own = &self.book().teams[team];
        match (own.claim(), own.card()) {
            (Some(_), Some(_)) => None,
            (Some(_), None) => Some(self.show(now, team, self.undrawn_card(Some(name.into()), None).ok()?, false)),
            (None, Some(held)) => (held.name == name).then(|| Self::claim(now, team)),
            (None, None) => {
                let card = self.undrawn_card(Some(name.into()), None).ok()?;
                let mut effects = Self::claim(now, team);
                effects.push(Record(now, Event::Shown { team, card }));
                Some(effects)
            }
        }
    }

    pub(super) fn on_card_read(
        &self,
        now: f64,
        team: usize,
        turn: usize,
        card: Option<String>,
        points: Option<u32>,
    ) -> Option<Effects> {
        let own = self.book().teams.get(team).filter(|own| own.turn == turn && own.claim().is_some())?;
        if let Some(held) = own.card() {
            // A better photo of the same card.
            let is_waiting = self.inquiries[team].stage == Stage::Players && !self.awaits_protest(team);
            let stage = if is_waiting { Stage::Looking } else { self.inquiries[team].stage };
            let revised = self.revise(team, |it| (it.stage, it.is_read) = (stage, true));
            return self.equipment.card(&held.name).is_none().then(|| vec![revised]);
        }
        let known = card.and_then(|name| self.undrawn_card(Some(name), None).ok());
        Some(match (known, self.undrawn_card(None, points)) {
            (Some(card), _) => self.show(now, team, card, false),
            (None, Ok(card)) => self.show(now, team, card, true),
            (None, Err(_)) => vec![self.revise(team, |it| it.is_read = true)],
        })
    }

    pub(super) fn on_presented(
        &self,
        time: f64,
        at: Spot,
        name: &str,
        verdict: Verdict,
        finding: Box<Finding>,
    ) -> Option<Effects> {
        let card = Face::from(self.equipment.card(name).filter(|_| self.can_score(time, name))?);
        if self.setup.shown_cards != ShownCards::OnlyClaim
            && (verdict == Verdict::Unsure || finding.faults.len() > MAX_FAULTS)
        {
            return None;
        }
        let teams = self.book().teams.len();
        let can_join = self.setup.teams.is_empty() && teams < MAX_TEAMS;
        let nearest = self.nearest_team(0..teams, at).filter(|(_, distance)| *distance < MIN_SITES_APART || !can_join);
        let (team, mut effects) = match nearest {
            Some((team, _)) => (team, Vec::new()),
            None => (teams, vec![Record(time, Event::Joined { at }), Say(Remark::Joined { team: teams })]),
        };
        let remark = Remark::Ruled { team, card: card.clone(), verdict, finding: finding.clone() };
        effects.extend(match verdict {
            Verdict::Valid => Some(Record(time, Event::Built { team, card, finding: Some(finding) })),
            Verdict::Invalid => Some(Record(time, Event::Torn { team, card, finding })),
            Verdict::Unsure => None,
        });
        effects.push(Say(remark));
        Some(effects)
    }
}
