//! Ugg-Tect in the engine: its observer, what is shown of it, its decks, its replay, and its verdicts on photos.

mod bench;
mod case;
mod decks;
mod demo;
pub mod drawing;
mod observer;
mod rejudge;
mod replay;
mod second_view;
mod shelf;
mod shown;
pub mod verdict;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
pub use bench::{Answer, Bench, Ruling, Shot};
pub use decks::{Deck, falling_cards};
pub use observer::MonumentObserver;
pub use replay::{Recorded, replay};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub use shelf::Shelf;
use tableref_referee::uggtect::game::{
    Action, Equipment, Event, Refusal, Remark, Setup, ShownCards, TeamAction, Uggtect,
};
use tableref_referee::{Game, Spot};

use crate::case::Exhibits;
use crate::files;
use crate::home::Home;
use crate::live::GameKind;
use crate::presentation::{Call, Narration, Presented, Viewer};
use crate::rejudge::Comparison;
use crate::session::{Pairing, Referee, Remarked, Session};
use crate::words::{Announcement, Text, Worded, uggtect as words};

pub(crate) const KIND: GameKind = GameKind::of::<Uggtect>(set_up, case::retry, demo::DEMO);

#[derive(Deserialize)]
struct Choices {
    deck: Option<Deck>,
    #[serde(flatten)]
    setup: Setup,
}

/// The log's first line. It has copies of the parts and the cards, so that measuring or teaching later changes no game.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    setup: Setup,
    /// The text of the parts file.
    parts: String,
    /// The text of each card's file.
    cards: Vec<String>,
    #[serde(default)]
    left_out: Vec<String>,
    #[serde(default)]
    is_unmeasured: bool,
    /// In Base64.
    #[serde(default)]
    faces: BTreeMap<String, String>,
}

fn set_up(choices: Value, home: &Home) -> Result<Value> {
    let (Choices { deck, setup }, sized) = (serde_json::from_value(choices)?, Shelf(home).sized_parts()?);
    ensure!(!setup.teams.is_empty(), Refusal::TeamCount.words());
    let is_unmeasured = !sized.set().is_measured;
    let (deck, parts) = (deck.unwrap_or_else(|| Deck::offered(home).swap_remove(0).0), sized.parts);
    let cards = deck.cards(home, &parts)?;
    let (faces, shown_cards) = match setup.printed || setup.automatic {
        true => (deck.faces(home, &parts)?, ShownCards::Claim),
        false => Default::default(),
    };
    // A card of paper is drawn whatever the referee thinks of it.
    let left_out = if setup.printed { Vec::new() } else { falling_cards(&cards, &parts) };
    let dealt = cards.iter().filter(|card| !left_out.contains(&card.name));
    let cards = dealt.map(|card| files::card_text(card, &parts)).collect();
    Ok(json!(Stored {
        setup: Setup { seed: rand::random(), shown_cards, ..setup },
        parts: files::parts_text(&parts),
        cards,
        left_out,
        is_unmeasured,
        faces: faces.into_iter().map(|(name, file)| (name, BASE64_STANDARD.encode(file))).collect(),
    }))
}

/// A game before its first card, or why there can be none.
pub fn new_game(setup: Setup, equipment: Arc<Equipment>) -> Result<Uggtect> {
    Uggtect::new(setup, equipment).map_err(|refusal| refusal.words().into())
}

impl Pairing for Uggtect {
    const NAME: &'static str = "uggtect";
    /// Nothing in this game is a race, so five looks a second will do.
    const LOOK_PERIOD: f64 = 0.19;
    const LIVE_LOOK_PERIOD: f64 = Self::LOOK_PERIOD;
    type Observer = MonumentObserver;

    fn from_setup(setup: Value) -> Result<Self> {
        let Stored { setup, parts, cards, left_out, is_unmeasured, faces } = serde_json::from_value(setup)?;
        let parts = files::parse_parts("the log's parts", &parts)?;
        let cards = cards.iter().map(|text| files::parse_card("a card in the log", text, &parts));
        let cards = cards.collect::<Result<_, _>>()?;
        let faces =
            faces.into_iter().filter_map(|(name, text)| Some((name, BASE64_STANDARD.decode(text).ok()?))).collect();
        new_game(setup, Arc::new(Equipment { cards, parts, left_out, is_unmeasured, faces }))
    }

    fn observer(&self, is_live: bool) -> MonumentObserver {
        MonumentObserver::new(self, is_live)
    }

    fn has_picture(event: &Event) -> bool {
        matches!(
            event,
            Event::Judged { .. }
                | Event::Voted { .. }
                | Event::Discarded { .. }
                | Event::Built { .. }
                | Event::Torn { .. }
        )
    }

    fn goes_on(event: &Event) -> bool {
        matches!(event, Event::Dealt { .. } | Event::Claimed { .. })
    }

    fn is_amendment(action: &Action) -> bool {
        matches!(action, Action::Overrule { .. } | Action::AddCall { time: Some(_), .. })
    }
}

impl Presented for Uggtect {
    fn names(&self) -> Vec<String> {
        let given = self.setup().teams.iter().map(|team| team.name.clone());
        given.chain((self.setup().teams.len()..self.book().teams.len()).map(words::team_name)).collect()
    }

    fn first_seats(&self) -> Vec<Spot> {
        let joined = |event: &Event| if let Event::Joined { at } = *event { Some(at) } else { None };
        self.history().standing().iter().filter_map(|entry| joined(&entry.event)).collect()
    }

    fn is_automatic(&self) -> bool {
        self.setup().automatic
    }

    fn hides_scores(&self) -> bool {
        self.setup().hidden_scores
    }

    fn secret_holder(&self, team: usize) -> usize {
        self.book().teams.get(team).map_or(0, |team| team.ugg_tect)
    }

    /// An ugg-tect does not judge their own monument, nor skip the taps.
    fn team_of(action: &Action) -> Option<usize> {
        match *action {
            Action::Team {
                does: TeamAction::Decide { .. } | TeamAction::Vote { .. } | TeamAction::Protest | TeamAction::LookNow,
                ..
            } => None,
            Action::Team { team, .. } => Some(team),
            _ => None,
        }
    }

    fn announcement(&self, remark: &Remark) -> Option<Announcement> {
        words::announcement(remark, &self.names(), &self.setup().teams, self.hides_scores())
    }

    fn narration(referee: &Referee<Self>, remarked: &Remarked<Self>, size: [usize; 2]) -> Option<Narration> {
        replay::narration(referee.session.game(), &remarked.remark, size)
    }

    fn step_words(&self, event: &Event) -> Text {
        words::step(event, &self.names())
    }

    fn calls(&self, viewer: Viewer, is_over: bool) -> Vec<Call> {
        view::calls(self, viewer, is_over)
    }

    fn view(session: &Session<Self>, viewer: Viewer) -> Value {
        view::of(session, viewer)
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
