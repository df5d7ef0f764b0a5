//! What pairs a game's rules with the part of vision that watches it.

use std::any::Any;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tableref_referee::Game;
use tableref_vision::{Camera, Image};

use crate::home::Home;
use crate::words::Worded;

/// A game that the engine can run.
pub trait Pairing:
    Game<
        Event: Serialize + DeserializeOwned + Clone + Send,
        Action: DeserializeOwned,
        Observation: Send,
        Request: Send,
        Remark: Send,
        Refusal: Worded,
    > + Send
    + 'static
{
    /// Its name in logs, routes and commands.
    const NAME: &'static str;
    /// The least seconds between the frames that are looked at in a recording, which need not keep up with anything.
    const LOOK_PERIOD: f64;
    /// The same at a live table.
    const LIVE_LOOK_PERIOD: f64;
    /// What turns its frames into observations.
    type Observer: Observer<Self>;

    /// The game that a log's first line describes.
    fn from_setup(setup: Value) -> Result<Self>;
    /// A live observer does its slow work on the side, and any other waits for it.
    fn observer(&self, is_live: bool) -> Self::Observer;
    /// Whether an event is worth the picture that it was based on.
    fn has_picture(event: &Self::Event) -> bool;
    /// Whether later calls are judged against the table as it is at this event, so that a report needs its frame.
    fn sets_scene(_event: &Self::Event) -> bool {
        false
    }
    /// Whether a press that leads to this event also means "go on", with or without the camera.
    fn goes_on(event: &Self::Event) -> bool;
    /// Whether an action corrects the past, and so is allowed in a game that was ended.
    fn is_amendment(action: &Self::Action) -> bool;
}

/// One picture of the table.
pub struct Frame<'a> {
    /// When it was captured, in table time.
    pub time: f64,
    /// What it shows.
    pub picture: &'a Image,
    /// The camera's calibration, for pictures of any size.
    pub calibration: Option<Camera>,
    /// Whether it is known not to be a mirror image.
    pub is_handedness_known: bool,
    /// The latest of the second camera, if there is one.
    pub second: Option<SecondFrame>,
}

/// The table as a second camera sees it. Nothing is known of where that stands.
#[derive(Clone)]
pub struct SecondFrame {
    /// When it was captured, in table time.
    pub time: f64,
    /// What it shows.
    pub picture: Arc<Image>,
}

/// What a game asks of a frame.
pub struct Wanted<G: Game> {
    /// What to look at.
    pub request: G::Request,
    /// The frame's time on the game's clock.
    pub game_time: f64,
}

/// An observation on its way to the game.
pub struct Seen<G: Game> {
    /// The table time at which it was first in view, where its order among others counts.
    pub since: Option<f64>,
    /// What it is.
    pub observation: G::Observation,
    /// The frame with the reading drawn on it.
    pub picture: Option<Image>,
    /// What was judged, with nothing drawn on it.
    pub frames: Vec<Arc<Image>>,
}

impl<G: Game> Seen<G> {
    /// Something that is so just now.
    pub fn now(observation: G::Observation) -> Self {
        Self { since: None, observation, picture: None, frames: Vec::new() }
    }
}

/// Looks at frames for one game. It decides nothing.
pub trait Observer<G: Game>: Any + Send {
    /// What the page draws over the picture, which the rules have no use for.
    type Scenery: Default + Send;

    /// Takes in a frame.
    fn observe(&mut self, frame: &Frame, wanted: &Wanted<G>) -> Result<Vec<Seen<G>>>;
    /// At a live table, puts away what it has learnt of the family's set.
    fn keep_lessons(&mut self, _home: &Home) {}
    /// As of the latest frame.
    fn scenery(&self) -> Self::Scenery;
}
