//! Ubongo in the engine: its observer, what is shown of it, its replay, and its verdicts on photos.

mod case;
mod ending;
mod observer;
mod rejudge;
mod replay;
pub mod verdict;
mod view;

use std::path::Path;

use anyhow::{Result, ensure};
pub use ending::{Ending, judge_video};
pub use observer::BoardObserver;
pub use replay::replay;
use serde_json::{Value, json};
use tableref_referee::ubongo::game::{Action, Event, Refusal, Remark, Setup, Ubongo};
use tableref_referee::{Game, Spot};

use crate::case::Exhibits;
use crate::home::{Given, Home};
use crate::live::{Demo, GameKind};
use crate::presentation::{Call, Narration, Presented, Viewer};
use crate::rejudge::Comparison;
use crate::session::{Pairing, Referee, Remarked, Session};
use crate::words::{Announcement, Text, Worded, ubongo as words};

pub(crate) const KIND: GameKind = GameKind::of::<Ubongo>(
    set_up,
    case::retry,
    Demo { video: include_bytes!("../../../../fixtures/demo/ubongo.mp4"), prepare: prepare_demo },
);

fn set_up(choices: Value, _: &Home) -> Result<Value> {
    let setup = Setup { seed: rand::random(), ..serde_json::from_value(choices)? };
    ensure!(!setup.players.is_empty(), Refusal::PlayerCount.words());
    Ok(json!(setup))
}

fn prepare_demo(_: &Path) -> Result<(Given, Value)> {
    let players = ["Lion", "Elephant"].map(|name| json!({ "name": name }));
    Ok((Given::default(), json!({ "players": players, "hourglass": 15, "automatic": true })))
}

/// A game before its first round, or why there can be none.
pub fn new_game(setup: Setup) -> Result<Ubongo> {
    Ubongo::new(setup).map_err(|refusal| refusal.words().into())
}

impl Pairing for Ubongo {
    const NAME: &'static str = "ubongo";
    /// Finishes further apart than this are put in order.
    const LOOK_PERIOD: f64 = 0.125;
    /// 15 looks a second, which leaves most of a call's 300 ms for making sure of it.
    const LIVE_LOOK_PERIOD: f64 = 0.06;
    type Observer = BoardObserver;

    fn from_setup(setup: Value) -> Result<Self> {
        new_game(serde_json::from_value(setup)?)
    }

    fn observer(&self, _: bool) -> BoardObserver {
        BoardObserver::default()
    }

    fn has_picture(event: &Event) -> bool {
        matches!(event, Event::Finished { .. } | Event::Awarded { .. })
    }

    fn sets_scene(event: &Event) -> bool {
        *event == Event::RoundStarted
    }

    fn goes_on(event: &Event) -> bool {
        *event == Event::RoundStarted
    }

    fn is_amendment(action: &Action) -> bool {
        matches!(action, Action::AddCall { .. } | Action::Strike { .. } | Action::Restore { .. })
    }
}

impl Presented for Ubongo {
    fn names(&self) -> Vec<String> {
        let given = self.setup().players.iter().map(|player| player.name.clone());
        given.chain((self.setup().players.len()..self.book().players()).map(words::player_name)).collect()
    }

    fn first_seats(&self) -> Vec<Spot> {
        let joined = |event: &Event| if let Event::Joined { at } = *event { Some(at) } else { None };
        self.history().standing().iter().filter_map(|entry| joined(&entry.event)).collect()
    }

    fn is_automatic(&self) -> bool {
        self.setup().automatic
    }

    fn announcement(&self, remark: &Remark) -> Option<Announcement> {
        words::announcement(remark, &self.names())
    }

    fn narration(referee: &Referee<Self>, remarked: &Remarked<Self>, size: [usize; 2]) -> Option<Narration> {
        replay::narration(referee, remarked, size)
    }

    fn step_words(&self, event: &Event) -> Text {
        words::step(event, &self.names())
    }

    fn calls(&self, _: Viewer, _: bool) -> Vec<Call> {
        view::calls(self)
    }

    fn view(session: &Session<Self>, _: Viewer) -> Value {
        view::of(session)
    }

    fn framing(session: &Session<Self>) -> Option<Text> {
        view::framing(session)
    }

    fn exhibits(session: &Session<Self>, call: usize) -> Option<Exhibits> {
        case::exhibits(session, call)
    }

    fn judge_again(session: &Session<Self>) -> Result<Comparison> {
        rejudge::compare(session)
    }
}
