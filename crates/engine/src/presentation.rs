//! What a game provides in order to be shown: on the page, in a replay's report, and to other programs.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;
use tableref_referee::{Spot, Verdict};

use crate::case::Exhibits;
use crate::rejudge::Comparison;
use crate::session::{Pairing, Referee, Remarked, Session};
use crate::words::{Announcement, Text};

/// Who is looking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Viewer {
    /// The computer that runs the referee.
    Table,
    /// A phone that may do what players do, but sees no secret.
    Phone,
    /// A browser that sends frames, and may do nothing else.
    Camera,
    /// The phone of one member of a team. It gets that team's secrets for as long as they are that member's to know.
    Team {
        /// Counted from 0.
        team: usize,
        /// The same.
        member: usize,
    },
}

impl Viewer {
    /// The team whose link this is.
    pub fn team(self) -> Option<usize> {
        if let Self::Team { team, .. } = self { Some(team) } else { None }
    }
}

/// A decision that is listed, and that the players can change.
#[derive(Serialize)]
pub struct Call {
    /// The entry that made it.
    pub number: usize,
    /// On the game's clock.
    pub time: f64,
    /// Whom it is for.
    pub player: usize,
    /// What it adds to their score.
    pub points: i32,
    /// What it was for.
    #[serde(flatten)]
    pub about: About,
    /// What it was, and why.
    pub text: Text,
    /// False once the players have overruled it.
    pub by_camera: bool,
    /// Whether this viewer may see its picture.
    #[serde(skip)]
    pub shows_picture: bool,
    /// Whether what it was about is still kept from this viewer.
    #[serde(skip)]
    pub is_face_down: bool,
    /// Buttons, each with its label and the action that it sends.
    pub changes: Vec<(Text, Value)>,
}

/// What a call was for.
#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum About {
    /// Counted from 1.
    Round(usize),
    /// `None` if it is secret or unknown.
    Card(Option<String>),
}

/// A call that changed the score, as other programs get it.
#[derive(Serialize)]
pub struct Scored {
    time: f64,
    player: String,
    points: i32,
    #[serde(flatten)]
    about: About,
}

/// A line of a replay's commentary.
pub struct Narration {
    /// What happened.
    pub text: String,
    /// Set if it is a verdict, and so worth a picture.
    pub moment: Option<Moment>,
}

/// A verdict in a replay.
#[derive(Serialize)]
pub struct Moment {
    /// Whose work it is about.
    pub player: usize,
    /// On that work, whether or not it scores.
    pub verdict: Verdict,
    /// What is wrong.
    pub findings: Vec<Text>,
    /// The name of the card that it was judged against.
    pub card: Option<String>,
    /// How the name of its picture ends.
    #[serde(skip)]
    pub picture_name: String,
}

/// A game that can be shown.
pub trait Presented: Pairing {
    /// Of the players, or the teams.
    fn names(&self) -> Vec<String>;
    /// Where the camera first found each.
    fn first_seats(&self) -> Vec<Spot>;
    /// Whether it goes on with no presses, and so ends with a video that stands in for the camera.
    fn is_automatic(&self) -> bool;
    /// Whether scores are secret until the end.
    fn hides_scores(&self) -> bool {
        false
    }
    /// The member of a team who may know its secrets.
    fn secret_holder(&self, _team: usize) -> usize {
        0
    }
    /// The team whose own link may send this action.
    fn team_of(_action: &Self::Action) -> Option<usize> {
        None
    }

    /// What is said aloud at a live table.
    fn announcement(&self, remark: &Self::Remark) -> Option<Announcement>;
    /// What a replay of pictures of this size prints.
    fn narration(referee: &Referee<Self>, remarked: &Remarked<Self>, size: [usize; 2]) -> Option<Narration>;
    /// What Undo or Redo would do to this event.
    fn step_words(&self, event: &Self::Event) -> Text;
    /// In order of time, with what the viewer may know. Once the game is over, nothing is secret.
    fn calls(&self, viewer: Viewer, is_over: bool) -> Vec<Call>;
    /// What the game's own screen shows.
    fn view(session: &Session<Self>, viewer: Viewer) -> Value;
    /// How well the camera sees the table, for whoever is placing it.
    fn framing(session: &Session<Self>) -> Option<Text>;
    /// What a report of a call needs besides its frames. `None` if the camera could have no opinion on it.
    fn exhibits(session: &Session<Self>, call: usize) -> Option<Exhibits>;
    /// Judges the game's videos afresh, and compares the result with its log.
    fn judge_again(session: &Session<Self>) -> Result<Comparison>;

    /// The calls that changed the score, with nothing secret.
    fn scored(&self, is_over: bool) -> Vec<Scored> {
        let names = self.names();
        let calls = self.calls(Viewer::Phone, is_over).into_iter().filter(|call| call.points != 0);
        let scored = |Call { time, player, points, about, .. }| Scored {
            time: (time * 100.0_f64).round() / 100.0,
            player: String::clone(&names[player]),
            points,
            about,
        };
        calls.map(scored).collect()
    }
}
