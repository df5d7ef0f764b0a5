//! From a claim to its verdict: wait for the taps, take a picture, learn which card it is, and judge.

use anyhow::Result;
use serde::Serialize;

use super::bench::{Ruling, View};
use super::record::Answer;
use super::{Logged, Uggtect};
use crate::live::{Journal, Tone};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The camera has nothing to do: it is the players' turn.
    #[default]
    Players,
    Taps,
    Looking,
}

#[derive(Clone, Default)]
pub struct Inquiry {
    pub stage: Stage,
    /// The table time at which the camera first saw this stage.
    pub since: Option<f64>,
    /// The table camera's picture, and then any photos.
    pub views: Vec<View>,
    /// For a printed card: the deck's names, the one most like the monument first.
    pub nearest: Vec<String>,
}

impl Inquiry {
    pub fn begin() -> Self {
        Self { stage: Stage::Taps, ..Self::default() }
    }

    pub fn waits_for_taps(&self) -> bool {
        self.stage == Stage::Taps
    }
}

impl Uggtect {
    /// Logs the camera's verdict on a claim, and then speaks it. The players may have decided in the meantime.
    pub(super) fn rule(&mut self, journal: &mut Journal, team: usize, card: &str, ruling: Ruling) -> Result<()> {
        if self.card_held(team) != Some(card) || self.game().teams()[team].claim().is_none() {
            return Ok(());
        }
        self.inquiries[team].stage = Stage::Players;
        let Ruling { verdict, finding, picture } = ruling;
        let why = finding.texts.first().cloned().unwrap_or_default();
        let picture = journal.keep(&picture);
        journal.record(self, journal.now(), &Logged::Judged { team, verdict, finding: Some(finding) }, picture)?;
        let is_first_doubt = self.game().teams()[team].claim().is_some_and(|claim| claim.unsure == 1);
        match verdict {
            Answer::Valid => self.announce_outcome(journal, team),
            Answer::Invalid => journal.announce(Tone::Warn, Some(team), format!("Not right: {why}.")),
            Answer::Unsure if is_first_doubt => {
                journal.announce(Tone::Plain, Some(team), "I am not sure. Show me a photo.")
            }
            Answer::Unsure => journal.announce(Tone::Plain, Some(team), "I am still not sure. You decide."),
        }
        Ok(())
    }

    /// Speaks the call that was just made.
    pub(super) fn announce_outcome(&self, journal: &mut Journal, team: usize) {
        let name = self.name(team);
        match self.game().calls().last().map_or(0, |call| call.points()) {
            -1 => journal.announce(Tone::Warn, Some(team), format!("Minus one for {name}.")),
            points => journal.announce(Tone::Cheer, Some(team), format!("Well built! {points} points for {name}.")),
        }
    }
}
