//! From what vision sees to verdicts: the end of the taps, a claim's ruling, and monuments that nobody claims.

use super::{Effects, Event, Finding, MAX_TEAMS, Note, Outcome, Remark, ShownCards, Stage, Uggtect};
use crate::Effect::{self, Record, Say};
use crate::game::SAME_MOMENT;
use crate::uggtect::Fault;
use crate::{Now, Spot, Verdict};

/// Seconds that three taps take at the least.
const MIN_TAPS_SECONDS: f64 = 1.5;
/// Seconds after which a claim is judged although the table is not still. A hand in the way then makes it unsure.
const MAX_TAPS_SECONDS: f64 = 8.0;
/// Shares of the picture. A site that has moved this far is logged again.
const MOVED: f64 = 0.05;

/// What vision reports. A site is an index into the latest [`Observation::Sites`].
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields' names say what they are")]
pub enum Observation {
    /// Where monuments stand.
    Sites(Vec<Spot>),
    /// The text of the camera file that vision works with, and whether that has just lost its table.
    Camera { file: Option<String>, has_moved: bool },
    /// Nothing has moved for a moment where this team builds.
    Still { team: usize },
    /// A claim was judged.
    Judged { asked: Examination, verdict: Verdict, finding: Box<Finding> },
    /// A claim could not be judged. For a card that is not shown yet, these are the most like its monument.
    Unjudged { asked: Examination, nearest: Vec<String> },
    /// A claimed monument is its card's mirror image, to a camera that may mirror its picture.
    MaybeMirrored { asked: Examination },
    /// A known card has come into view as its mirror image.
    MirroredCard,
    /// A known card has come into view.
    CardShown { at: Spot, card: String },
    /// A print was read for a claim: as a card of the deck, or else as another, which may show its points.
    CardRead { team: usize, turn: usize, card: Option<String>, points: Option<u32> },
    /// Where nobody presses anything, the monument `at` a spot was judged against the card that lies beside it.
    Presented { at: Spot, card: String, verdict: Verdict, finding: Box<Finding> },
    /// A monument matches a card.
    Built { site: usize, card: String },
    /// A monument is one mend from a card.
    NearMiss { site: usize, card: String, faults: Vec<Fault> },
}

/// A claim to be judged.
#[derive(Clone, Debug, PartialEq)]
pub struct Examination {
    /// Whose.
    pub team: usize,
    /// The team's turn.
    pub turn: usize,
    /// Which of the claim's pictures to judge. A new number asks for a new one.
    pub picture: usize,
    /// `None` for a printed card that has not been shown.
    pub card: Option<String>,
}

/// What vision should look at.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Where each team builds.
    pub sites: Vec<Option<Spot>>,
    /// The teams whose taps may have ended.
    pub tapping: Vec<usize>,
    /// The claims that wait for the camera.
    pub examinations: Vec<Examination>,
    /// The names of the cards that have been laid down, which mean nothing if they lie in view.
    pub laid_down: Vec<String>,
}

impl Uggtect {
    /// A team's open claim, as vision is asked about it.
    pub fn examination(&self, team: usize) -> Option<Examination> {
        let own = self.book().teams.get(team).filter(|own| own.claim().is_some())?;
        let card = own.card().map(|face| face.name.clone());
        Some(Examination { team, turn: own.turn, picture: self.inquiries[team].picture, card })
    }

    fn teams_at(&self, stage: Stage) -> impl Iterator<Item = usize> {
        (0..self.book().teams.len()).filter(move |&team| self.inquiries[team].stage == stage)
    }

    pub(super) fn request(&self) -> Request {
        Request {
            sites: (0..self.book().teams.len()).map(|team| self.site(team)).collect(),
            tapping: self.teams_at(Stage::Taps).collect(),
            examinations: self.teams_at(Stage::Looking).filter_map(|team| self.examination(team)).collect(),
            laid_down: self.book().laid_down().flatten().map(|face| face.name.clone()).collect(),
        }
    }

    pub(super) fn on_observation(&self, now: f64, time: f64, observation: Observation) -> Option<Effects> {
        let is_open = |asked: &Examination| self.examination(asked.team).as_ref() == Some(asked);
        match observation {
            Observation::Sites(sites) => (sites != self.sites).then(|| vec![Effect::Note(Note::Sites(sites))]),
            Observation::Camera { file, has_moved } => (file != self.book().camera).then(|| {
                let remark = has_moved.then_some(Say(Remark::CameraMoved));
                [Record(now, Event::Camera { file })].into_iter().chain(remark).collect()
            }),
            Observation::Still { team } => {
                let mut ended =
                    self.teams_at(Stage::Taps).filter(|&it| now >= self.inquiries[it].since + MIN_TAPS_SECONDS);
                ended.find(|&it| it == team).map(|team| self.end_taps(team, true))
            }
            Observation::Judged { asked, verdict, finding } if is_open(&asked) => {
                self.rule(now, asked.team, verdict, finding)
            }
            Observation::Unjudged { asked, nearest } if is_open(&asked) => {
                Some(vec![self.revise(asked.team, |it| (it.stage, it.nearest) = (Stage::Players, nearest))])
            }
            Observation::MaybeMirrored { asked } if is_open(&asked) => Some(vec![
                self.revise(asked.team, |it| (it.stage, it.doubts_handedness) = (Stage::Players, true)),
                Say(Remark::Mirrored { is_sure: false }),
            ]),
            Observation::Judged { .. } | Observation::Unjudged { .. } | Observation::MaybeMirrored { .. } => None,
            Observation::MirroredCard => Some(vec![Say(Remark::Mirrored { is_sure: true })]),
            Observation::CardShown { at, card } => self.on_card_shown(now, at, &card),
            Observation::CardRead { team, turn, card, points } => self.on_card_read(now, team, turn, card, points),
            Observation::Presented { at, card, verdict, finding } => {
                self.on_presented(time, at, &card, verdict, finding)
            }
            Observation::Built { .. } | Observation::NearMiss { .. }
                if self.setup.shown_cards == ShownCards::OnlyClaim =>
            {
                None
            }
            Observation::Built { site, card } => {
                let (team, card) = (self.team_at(site)?, super::Face::from(self.equipment.card(&card)?));
                self.can_score(time, &card.name).then(|| {
                    let finding =
                        Some(Box::new(Finding { seen: Some(now), near: self.site(team), ..Finding::default() }));
                    vec![
                        Record(time, Event::Built { team, card: card.clone(), finding }),
                        Say(Remark::Built { team, card }),
                    ]
                })
            }
            Observation::NearMiss { site, card, faults } => {
                let team = self.team_at(site).filter(|_| !self.book().is_drawn(&card) && self.ending(now).is_none())?;
                Some(vec![Say(Remark::NearMiss { team, card, faults })])
            }
        }
    }

    /// Work finished by the time of the winning call was declared together with it, or before.
    pub(super) fn can_score(&self, time: f64, card: &str) -> bool {
        let is_in_time = self.book().calls.last().is_some_and(|last| time <= last.time + SAME_MOMENT);
        !self.book().is_drawn(card) && (is_in_time || self.ending(time).is_none())
    }

    /// The first thing that is due. The next tick brings the next.
    pub(super) fn on_tick(&self, Now { time: now, has_picture }: Now) -> Option<Effects> {
        let wait = if has_picture { MAX_TAPS_SECONDS } else { MIN_TAPS_SECONDS };
        let tapped = self.teams_at(Stage::Taps).find(|&team| now >= self.inquiries[team].since + wait);
        let due = tapped.or_else(|| self.teams_at(Stage::Looking).find(|_| !has_picture));
        due.map(|team| self.end_taps(team, has_picture)).or_else(|| self.log_site(now))
    }

    pub(super) fn end_taps(&self, team: usize, has_picture: bool) -> Effects {
        let card = self.book().teams[team].card();
        let can_judge = card.map_or(!self.equipment.cards.is_empty(), |face| self.can_judge(team, &face.name));
        let is_put_to_opponents = card.is_some() && self.awaits_protest(team);
        let revised = self.revise(team, |inquiry| {
            inquiry.stage =
                if has_picture && can_judge && !is_put_to_opponents { Stage::Looking } else { Stage::Players };
            inquiry.is_secret = false;
            inquiry.doubts_handedness = false;
            inquiry.picture += 1;
        });
        [revised].into_iter().chain(is_put_to_opponents.then_some(Say(Remark::AnyProtest { team }))).collect()
    }

    fn rule(&self, now: f64, team: usize, verdict: Verdict, finding: Box<Finding>) -> Option<Effects> {
        let judged = Event::Judged { team, verdict, finding: Some(finding) };
        match verdict {
            Verdict::Valid => self.lay_down(now, team, Outcome::Built, judged).ok(),
            Verdict::Invalid => self.lay_down(now, team, Outcome::Flaw, judged).ok(),
            Verdict::Unsure => {
                let again = !self.book().teams[team].claim()?.doubts.is_empty();
                let players_turn = self.revise(team, |it| (it.stage, it.is_secret) = (Stage::Players, false));
                Some(vec![Record(now, judged), players_turn, Say(Remark::Unsure { team, again })])
            }
        }
    }

    /// Sites and teams are paired from the nearest pair on, so a team keeps the site that the log gives it.
    fn team_at(&self, site: usize) -> Option<usize> {
        let distance = |&(site, team): &(usize, usize)| self.site(team).map_or(0.0, |it| it.distance(self.sites[site]));
        let teams = self.book().teams.len();
        let mut pairs: Vec<_> =
            (0..self.sites.len()).flat_map(|site| (0..teams).map(move |team| (site, team))).collect();
        while let Some(&(nearest, team)) = pairs.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            if nearest == site {
                return Some(team);
            }
            pairs.retain(|pair| pair.0 != nearest && pair.1 != team);
        }
        None
    }

    fn log_site(&self, now: f64) -> Option<Effects> {
        let teams = &self.book().teams;
        self.sites.iter().enumerate().find_map(|(site, &at)| match self.team_at(site) {
            Some(team) => {
                let is_news = teams[team].site.is_none_or(|logged| logged.distance(at) > MOVED);
                is_news.then(|| vec![Record(now, Event::Seat { team, at })])
            }
            None => (self.setup.teams.is_empty() && teams.len() < MAX_TEAMS)
                .then(|| vec![Record(now, Event::Joined { at }), Say(Remark::Joined { team: teams.len() })]),
        })
    }
}
