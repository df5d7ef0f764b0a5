//! Ubongo on the page.

mod actions;
mod eyes;
mod phase;
mod record;
mod rejudge;
mod routes;
mod seating;
mod view;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tableref_referee::ubongo::game::{Event, Game};

use self::eyes::{Board, Seen, SharedWatcher};
use self::phase::Phase;
use self::record::{Correction, Logged, Setup};
use self::seating::Seating;
use crate::live::demo::Demo;
use crate::live::{Call, Difference, Eyes, Footage, GameKind, Given, Journal, Ledger, Line, Pace, Play, Tone, Viewer};

pub const KIND: GameKind = GameKind {
    name: "ubongo",
    set_up: |choices, _| Ok(serde_json::to_value(serde_json::from_value::<Setup>(choices)?)?),
    start: |setup| Ok(Box::new(Ubongo::new(serde_json::from_value(setup)?)?)),
    routes: routes::routes,
    demo: Demo { video: include_bytes!("../../../../../fixtures/demo/ubongo.mp4"), prepare: prepare_demo },
};

fn prepare_demo(_: &Path) -> Result<(Given, Value)> {
    let players = ["Lion", "Elephant"].map(|name| json!({ "name": name }));
    Ok((Given::default(), json!({ "players": players, "hourglass": 15, "automatic": true })))
}

struct Ubongo {
    setup: Setup,
    ledger: Ledger<Game>,
    /// Each round's roll, where it is known.
    dice: BTreeMap<usize, u8>,
    seating: Seating,
    /// The seats and corrections in the log, which judging it again needs.
    told: Vec<(f64, Logged)>,
    /// For each player, the latest correction and the round that it is for.
    corrections: BTreeMap<usize, (usize, Correction)>,
    /// The rest is not in the log.
    watcher: SharedWatcher,
    seen: Seen,
    boards: Vec<Board>,
    /// As last announced.
    phase: Option<Phase>,
}

impl Ubongo {
    fn new(setup: Setup) -> Result<Self> {
        Ok(Self {
            ledger: Ledger::new(setup.new_game()?),
            dice: BTreeMap::new(),
            seating: Seating::new(setup.players.len()),
            told: Vec::new(),
            corrections: BTreeMap::new(),
            watcher: Arc::new(Mutex::default()),
            seen: Seen::default(),
            boards: vec![Board::default(); setup.players.len()],
            phase: None,
            setup,
        })
    }

    fn game(&self) -> &Game {
        self.ledger.game()
    }

    fn name(&self, player: usize) -> &str {
        &self.setup.players[player].name
    }

    fn check_player(&self, player: usize) -> Result<()> {
        ensure!(player < self.setup.players.len(), "There is no such player.");
        Ok(())
    }

    /// The round that is being played, or else the one to come.
    fn round_in_hand(&self, now: f64) -> usize {
        self.game().rounds().len() + usize::from(Phase::of(self.game(), now) == Phase::Ready)
    }

    fn die(&self, now: f64) -> Option<u8> {
        self.dice.get(&self.round_in_hand(now)).copied()
    }

    /// Logs a finish, and then calls it.
    fn call(
        &mut self,
        journal: &mut Journal,
        time: f64,
        player: usize,
        event: &Logged,
        picture: Option<String>,
    ) -> Result<()> {
        journal.record(self, time, event, picture)?;
        journal.announce(Tone::Cheer, Some(player), format!("Ubongo! {}", self.name(player)));
        Ok(())
    }

    fn announce_phase(&mut self, journal: &mut Journal) {
        let phase = Phase::of(self.game(), journal.now());
        let Some(before) = self.phase.replace(phase).filter(|before| *before != phase) else { return };
        let rounds = self.game().rounds();
        let all_finished = rounds.last().is_some_and(|round| round.awards().len() == self.setup.players.len());
        let (tone, text) = match (before, phase) {
            (_, Phase::Countdown(seconds)) => (Tone::Count, seconds.to_string()),
            (Phase::Countdown(_), Phase::FirstTurn) => (Tone::Count, "Go!".into()),
            (Phase::FirstTurn, Phase::SecondTurn) => (Tone::Plain, "Nobody yet. One more hourglass!".into()),
            (Phase::FirstTurn | Phase::SecondTurn, Phase::ExtraTime) => (Tone::Plain, "Extra time!".into()),
            (_, Phase::Ready) if before.is_racing() && !all_finished => (Tone::Warn, "Time is up!".into()),
            _ => return,
        };
        journal.announce(tone, None, text);
    }
}

impl Play for Ubongo {
    fn read(&mut self, line: &Line) -> Result<()> {
        let logged = line.event()?;
        let mut add = |event| self.ledger.add(line, event);
        match logged {
            Logged::RoundStarted => return add(Event::RoundStarted),
            Logged::Finished { player } | Logged::Claimed { player } => return add(Event::Finished(player)),
            Logged::Awarded { player } => return add(Event::Awarded(player)),
            Logged::Struck { player } => return add(Event::Struck(player)),
            Logged::SandRanOut => return add(Event::SandRanOut),
            Logged::Undo => return self.ledger.undo(),
            Logged::Die { round, roll } => {
                ensure!(roll.is_none_or(|roll| (1..=6).contains(&roll)), "A die shows 1 to 6.");
                self.dice.remove(&round);
                self.dice.extend(roll.map(|roll| (round, roll)));
            }
            Logged::Seat { player, at } => {
                self.check_player(player)?;
                self.seating.name(player, at);
            }
            Logged::Corrected(ref correction) => {
                self.check_player(correction.player)?;
                correction.puzzle()?;
                self.corrections.insert(correction.player, (self.round_in_hand(line.time), correction.clone()));
            }
        }
        self.told.push((line.time, logged));
        Ok(())
    }

    fn act(&mut self, action: Value, viewer: Viewer, journal: &mut Journal) -> Result<()> {
        ensure!(!matches!(viewer, Viewer::Team(_)), "This link is for Ugg-Tect.");
        self.perform(serde_json::from_value(action)?, journal)
    }

    fn tick(&mut self, journal: &mut Journal) {
        self.settle_claims(journal);
        self.announce_phase(journal);
        if self.setup.automatic && journal.sight.video_ended && self.phase != Some(Phase::Over) {
            journal.end();
        }
    }

    fn pace(&self, now: f64) -> Pace {
        match Phase::of(self.game(), now) {
            Phase::Ready if self.game().rounds().is_empty() && !self.setup.automatic => Pace::NotBegun,
            Phase::Ready => Pace::Resting,
            Phase::Over => Pace::Over,
            _ => Pace::Racing,
        }
    }

    fn names(&self) -> Vec<String> {
        self.setup.players.iter().map(|player| player.name.clone()).collect()
    }

    fn scores(&self) -> Vec<i32> {
        self.game().scores().into_iter().map(u32::cast_signed).collect()
    }

    fn leaders(&self) -> Vec<usize> {
        self.game().leaders()
    }

    fn calls(&self) -> Vec<Call> {
        view::calls(self)
    }

    fn view(&self, now: f64, _: Viewer) -> Value {
        view::of(self, now)
    }

    fn eyes(&self) -> Box<dyn Eyes> {
        Box::new(eyes::UbongoEyes::new(self.watcher.clone()))
    }

    fn judge_again(&self, footage: &Footage) -> Result<Vec<Difference>> {
        rejudge::differences(self, footage)
    }
}
