//! A seeded property test: random, doubled, late and undone actions, thrown at both games as a page would send them.

mod ubongo;
mod uggtect;

use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use rand::prelude::*;
use serde_json::{Value, json};

use crate::live::Play;
use crate::log::{self, Contents, Header, Log};
use crate::presentation::{Presented, Viewer};
use crate::session::{Saved, Seen, Session, Sight};

const GAMES: u64 = 60;
const STEPS: usize = 250;

/// What the test must know of a game.
trait Tried: Presented<Book: PartialEq + Debug, Event: PartialEq + Debug> {
    fn random_setup(rng: &mut StdRng) -> Value;
    /// A button of the page that shows this view.
    fn random_action(view: &Value, now: f64, rng: &mut StdRng) -> Value;
    fn random_observations(&self, now: f64, rng: &mut StdRng) -> Vec<Self::Observation>;
    /// Whether an action is about a round or a card that this view has left behind.
    fn is_late(action: &Value, view: &Value) -> bool;
    /// Panics if the rules are broken.
    fn check_rules(&self, now: f64);
}

struct Evening<G: Tried> {
    session: Session<G>,
    rng: StdRng,
    table_time: f64,
    sight: Sight,
    pressed: Vec<Value>,
}

impl<G: Tried> Evening<G> {
    fn begin(seed: u64, folder: &Path) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let header = Header::new(G::NAME, 0, G::random_setup(&mut rng));
        let log = Some(Log::create(folder.join(log::FILE_NAME), &header));
        let session = Session::open(Saved { folder: folder.into(), contents: Contents::new(header), log }).unwrap();
        Self { session, rng, table_time: 0.0, sight: Sight::default(), pressed: Vec::new() }
    }

    fn view(&self) -> Value {
        Play::view(&self.session, Viewer::Table)
    }

    fn book(&self) -> G::Book {
        self.session.game().history().book().clone()
    }

    fn wait(&mut self, seconds: f64) {
        self.table_time += seconds;
        Play::tick(&mut self.session, self.table_time, self.sight.clone());
    }

    fn press(&mut self, action: &Value) -> bool {
        let before = self.book();
        let outcome = Play::press(&mut self.session, action.clone(), Viewer::Table);
        if let Err(refusal) = &outcome {
            assert!(!refusal.is::<serde_json::Error>(), "{action}: {refusal}");
            assert_eq!(self.book(), before, "{action} was refused");
        }
        outcome.is_ok()
    }

    fn press_twice(&mut self, action: Value) {
        if self.press(&action) {
            let once = self.book();
            self.press(&action);
            assert_eq!(self.book(), once, "{action} came twice");
        }
        self.pressed.push(action);
    }

    fn press_late(&mut self) {
        let view = self.view();
        let late = self.pressed.iter().filter(|action| G::is_late(action, &view));
        if let Some(action) = late.choose(&mut self.rng).cloned() {
            let before = self.book();
            self.press(&action);
            assert_eq!(self.book(), before, "{action} came late");
        }
    }

    fn undo(&mut self) {
        let Some(entry) = self.session.game().history().to_undo().cloned() else { return };
        let (scores, step) = (self.session.game().scores(), entry.number);
        self.press_twice(json!({ "action": "undo", "step": step }));
        assert!(!self.session.game().history().standing().contains(&entry));
        if self.view()["redo"]["step"] == step && self.rng.random() {
            self.press_twice(json!({ "action": "redo", "step": step }));
            assert!(self.session.game().history().standing().contains(&entry));
            assert_eq!(self.session.game().scores(), scores);
        }
    }

    fn step(&mut self) {
        let now = self.session.journal.now();
        match self.rng.random_range(0..40) {
            0..20 => {
                let action = G::random_action(&self.view(), now, &mut self.rng);
                self.press_twice(action);
            }
            20..23 => self.press_late(),
            23..26 => self.undo(),
            26..31 => {
                for observation in self.session.game().random_observations(now, &mut self.rng) {
                    self.session.see(Seen { since: Some(self.table_time), ..Seen::now(observation) });
                }
            }
            31 => self.sight.picture = self.rng.random_bool(0.7).then(Arc::default),
            32 | 33 => {
                let action = ["pause", "go-on", "go-on", "end", "reopen", "reopen", "reopen"].choose(&mut self.rng);
                self.press_twice(json!({ "action": action }));
            }
            _ => {
                let seconds = self.rng.random_range(0.0..8.0);
                self.wait(seconds);
            }
        }
        self.wait(0.01);
        self.check();
    }

    fn check(&self) {
        let game = self.session.game();
        game.check_rules(self.session.journal.now());
        let calls = game.calls(Viewer::Table, true);
        assert!(calls.is_sorted_by(|one, next| one.time <= next.time));
        let sum = |player| calls.iter().filter(|call| call.player == player).map(|call| call.points).sum::<i32>();
        assert_eq!(game.scores(), (0..game.names().len()).map(sum).collect::<Vec<_>>());
    }

    fn check_log(&self, folder: &Path) {
        let contents = log::read(&folder.join(log::FILE_NAME)).unwrap();
        let opened = Session::<G>::open(Saved { folder: folder.into(), contents, log: None }).unwrap();
        assert_eq!(opened.game().history().standing(), self.session.game().history().standing());
        assert_eq!(*opened.game().history().book(), self.book());
        let (view, again) = (self.view(), Play::view(&opened, Viewer::Table));
        for field in ["scores", "calls", "undo", "redo", "ended", "trouble"] {
            assert_eq!(again[field], view[field], "{field}");
        }
        assert!(view["winners"].is_null() || again["winners"] == view["winners"]);
    }
}

/// Gives how many of the games had a call, and how many reached the rules' end.
fn play_at_random<G: Tried>() -> [u64; 2] {
    let [mut scored, mut finished] = [0; 2];
    for seed in 0..GAMES {
        println!("seed {seed}");
        let folder = tempfile::tempdir().unwrap();
        let mut evening = Evening::<G>::begin(seed, folder.path());
        for step in 1..=STEPS {
            evening.step();
            if step % 25 == 0 {
                evening.check_log(folder.path());
            }
        }
        let (game, now) = (evening.session.game(), evening.session.journal.now());
        scored += u64::from(!game.calls(Viewer::Table, true).is_empty());
        finished += u64::from(game.is_decided(now));
    }
    [scored, finished]
}

#[test]
fn both_games_keep_their_rules_and_their_logs_open_to_the_same_state() {
    use tableref_referee::ubongo::game::Ubongo;
    use tableref_referee::uggtect::game::Uggtect;
    for [scored, finished] in [play_at_random::<Ubongo>(), play_at_random::<Uggtect>()] {
        assert!(scored > GAMES / 2 && finished > GAMES / 10, "too tame: {scored} scored and {finished} finished");
    }
}
