//! Ugg-Tect on the page.

mod actions;
mod bench;
pub mod decks;
mod demo;
mod eyes;
mod inquiry;
mod record;
mod rejudge;
mod routes;
mod view;

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use tableref_referee::uggtect::game::Game;
use tableref_vision::Camera;

use self::bench::Bench;
use self::decks::Deck;
use self::inquiry::Inquiry;
use self::record::{Logged, Setup};
use crate::files;
use crate::live::{Call, Difference, Eyes, Footage, GameKind, Home, Journal, Ledger, Line, Pace, Play, Spot, Viewer};

pub const KIND: GameKind = GameKind {
    name: "uggtect",
    set_up,
    start: |setup| Ok(Box::new(Uggtect::new(serde_json::from_value(setup)?)?)),
    routes: routes::routes,
    demo: demo::DEMO,
};

#[derive(Deserialize)]
struct Choices {
    deck: Option<Deck>,
    #[serde(flatten)]
    setup: Setup,
}

/// Copies the parts and the cards into the log, so that measuring or teaching later changes no game.
fn set_up(choices: Value, home: &Home) -> Result<Value> {
    let (Choices { deck, mut setup }, parts) = (serde_json::from_value(choices)?, home.parts()?);
    let deck = deck.unwrap_or_else(|| Deck::offered(home).swap_remove(0).0);
    setup.parts = files::parts_text(&parts);
    setup.cards = deck.cards(home, &parts)?.iter().map(|card| files::card_text(card, &parts)).collect();
    Ok(serde_json::to_value(setup)?)
}

struct Uggtect {
    setup: Setup,
    bench: Arc<Bench>,
    ledger: Ledger<Game>,
    /// Where each team builds, if the players have said so.
    seats: Vec<Option<Spot>>,
    /// Each camera file in the log, with its time.
    cameras: Vec<(f64, Option<String>)>,
    /// For each team, how far the camera has got with its claim. This is not in the log.
    inquiries: Vec<Inquiry>,
    /// The calibration, as the watcher has followed it through any bumps.
    camera: Option<Camera>,
}

impl Uggtect {
    fn new(setup: Setup) -> Result<Self> {
        let parts = files::parse_parts("the log's parts", &setup.parts)?;
        let cards = setup.cards.iter().map(|text| files::parse_card("a card in the log", text, &parts));
        let cards = cards.collect::<Result<_, _>>()?;
        Ok(Self {
            ledger: Ledger::new(setup.new_game(parts.len())?),
            bench: Arc::new(Bench { parts, cards, tolerance: setup.tolerance(), workers: setup.workers }),
            seats: vec![None; setup.teams.len()],
            cameras: Vec::new(),
            inquiries: vec![Inquiry::default(); setup.teams.len()],
            camera: None,
            setup,
        })
    }

    fn game(&self) -> &Game {
        self.ledger.game()
    }

    fn name(&self, team: usize) -> &str {
        &self.setup.teams[team].name
    }

    /// Two teams build on the left and on the right unless they say otherwise. One may build anywhere.
    fn seat(&self, team: usize) -> Option<Spot> {
        self.seats[team].or((self.seats.len() == 2).then_some(Spot([0.3, 0.7][team], 0.55)))
    }

    /// The name of the card that a team holds, if the referee knows it.
    fn card_held(&self, team: usize) -> Option<&str> {
        Some(&self.game().teams().get(team)?.hand.as_ref()?.face.as_ref()?.name)
    }
}

impl Play for Uggtect {
    fn read(&mut self, line: &Line) -> Result<()> {
        match line.event()? {
            Logged::Undo => self.ledger.undo()?,
            Logged::Seat { team, at } => *self.seats.get_mut(team).context("There is no such team.")? = Some(at),
            Logged::Camera { file } => self.cameras.push((line.time, file)),
            other => other.event()?.map_or(Ok(()), |event| self.ledger.add(line, event))?,
        }
        for (inquiry, team) in self.inquiries.iter_mut().zip(self.ledger.game().teams()) {
            if team.claim().is_none() {
                *inquiry = Inquiry::default();
            }
        }
        Ok(())
    }

    fn act(&mut self, action: Value, viewer: Viewer, journal: &mut Journal) -> Result<()> {
        self.perform(serde_json::from_value(action)?, viewer, journal)
    }

    fn tick(&mut self, journal: &mut Journal) {
        if self.setup.automatic && journal.sight.video_ended && self.pace(journal.now()) != Pace::Over {
            journal.end();
        }
    }

    fn pace(&self, now: f64) -> Pace {
        let has_begun = self.setup.automatic || self.game().cards_left() < self.game().settings().deck;
        match self.game().ending(now) {
            Some(_) => Pace::Over,
            None if !has_begun => Pace::NotBegun,
            None if self.game().is_stopped() && !self.inquiries.iter().any(Inquiry::waits_for_taps) => Pace::Deciding,
            None => Pace::Racing,
        }
    }

    fn names(&self) -> Vec<String> {
        self.setup.teams.iter().map(|team| team.name.clone()).collect()
    }

    fn scores(&self) -> Vec<i32> {
        self.game().scores()
    }

    fn leaders(&self) -> Vec<usize> {
        self.game().leaders()
    }

    fn hides_scores(&self) -> bool {
        self.setup.hidden_scores
    }

    fn calls(&self) -> Vec<Call> {
        view::calls(self)
    }

    fn view(&self, now: f64, viewer: Viewer) -> Value {
        view::of(self, now, viewer)
    }

    fn eyes(&self) -> Box<dyn Eyes> {
        Box::new(eyes::UggtectEyes::new(self))
    }

    fn judge_again(&self, footage: &Footage) -> Result<Vec<Difference>> {
        rejudge::differences(self, footage)
    }
}
