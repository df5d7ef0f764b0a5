//! The catalogue: the one place where remarks, flaws, doubts and refusals become sentences. Another language is another
//! copy of this folder.

pub mod ubongo;
pub mod uggtect;

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use tableref_referee::MAX_NAME_LETTERS;

/// A typed value that is a sentence by itself.
pub trait Worded {
    /// For a person at the table.
    fn words(&self) -> String;
}

/// How the page shows and sounds an announcement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    /// A beat of the countdown.
    Count,
    /// News.
    Plain,
    /// Points.
    Cheer,
    /// Something to mend, or a loss.
    Warn,
}

/// Something said aloud, and shown on every screen. It can therefore hold no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Announcement {
    /// How it sounds.
    pub tone: Tone,
    /// Whom it is about.
    pub player: Option<usize>,
    /// What is said.
    pub text: String,
}

impl Announcement {
    fn new(tone: Tone, player: impl Into<Option<usize>>, text: impl Into<String>) -> Self {
        Self { tone, player: player.into(), text: text.into() }
    }
}

/// Why a request is refused, whatever the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its sentence")]
pub enum Objection {
    #[error("No game is being played.")]
    NoGame,
    #[error("That was meant for another game.")]
    OtherGame,
    #[error("There is no such game.")]
    NoSuchGame,
    #[error("This game was played from another video or camera. Start tableref with that as its --source.")]
    OtherSource,
    #[error("The game has been ended. Press Play on first.")]
    Ended,
    #[error("Something else has happened since. Look again at what the button would do.")]
    NotTheLatestStep,
    #[error("This link is only for your team's card.")]
    NotForThisLink,
    #[error("Only that team's ugg-tect may see this.")]
    Secret,
    #[error("The camera has no picture. Mend that, or use a photo.")]
    NoPicture,
    #[error("No video was recorded at this moment.")]
    NotFilmed,
    #[error("The referee failed at this. The game goes on.")]
    Failed,
}

/// What is wrong with the disk that a game is saved on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DiskTrouble {
    /// The log's lines are kept in memory.
    #[error("The game is not being saved: {cause}. Play on; it is saved once {} has room.", path.display())]
    NotSaved {
        /// The log.
        path: PathBuf,
        /// In the system's words.
        cause: String,
    },
    /// Only the log still fits.
    #[error("The disk is full. Calls are still saved, but not their pictures. Make some room.")]
    NearlyFull,
}

fn bad_name() -> String {
    format!("A name has 1 to {MAX_NAME_LETTERS} letters, on one line.")
}

fn counted(count: impl fmt::Display, thing: &str) -> String {
    let count = count.to_string();
    format!("{count} {thing}{}", if count == "1" { "" } else { "s" })
}

/// Minutes and seconds, as a video player shows them.
pub fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// What a log that opened in spite of damage has lost.
pub fn damaged_lines(lines: &[usize]) -> Option<String> {
    let others = if lines.len() > 1 { format!(" and {} more", lines.len() - 1) } else { String::new() };
    Some(format!("Line {}{others} of the log could not be read, so a call may be missing.", lines.first()?))
}

/// The end of a live game.
pub fn victory(names: &[String], scores: &[i32], winners: &[usize]) -> Announcement {
    let text = match winners.iter().map(|&winner| names[winner].as_str()).collect::<Vec<_>>()[..] {
        [] => return Announcement::new(Tone::Plain, None, UNDECIDED),
        [only] if names.len() == 1 => format!("Well played, {only}! Your score is {}.", scores[0]),
        ref winners => format!("Victory for {}!", winners.join(" and ")),
    };
    Announcement::new(Tone::Cheer, None, text)
}

const UNDECIDED: &str = "The recording stops before the game's end, so nobody has won.";
/// A replay found nobody.
pub const NO_GAME_FOUND: &str = "No game was found in this video. The camera must see the players' work from above.";

/// The end of a replay.
pub fn standings(names: &[String], scores: &[i32], winners: &[String], is_provisional: bool) -> Vec<String> {
    let mut lines = vec![if is_provisional { "Provisional scores:" } else { "Scores:" }.to_owned()];
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    lines.extend(names.iter().zip(scores).map(|(name, score)| format!("  {name:width$}  {score:>3}")));
    lines.push(match winners {
        [] => UNDECIDED.into(),
        [winner] => format!("{winner} wins."),
        [others @ .., last] => format!("{} and {last} win together.", others.join(", ")),
    });
    lines
}

/// A replay's file ended too soon.
pub fn cut_short(seconds: f64) -> String {
    format!("The recording is cut short. It was judged as far as {}.", clock(seconds))
}

/// One call on which a log and its video differ.
pub fn difference(time: f64, player: &str, about: &str, log: &str, video: &str) -> String {
    format!("{time:7.1} s  {player}, {about}: the log says {log}, and the video says {video}.")
}

/// The end of judging a log again.
pub fn agreement(calls: usize, checked: usize, differences: usize) -> String {
    let verdict = match (checked, differences) {
        (0, 0) if calls > 0 => "So the video says nothing about this log.".into(),
        (_, 0) => "The video and the log do not differ.".into(),
        (_, count) => format!("Calls on which the video and the log differ: {count}."),
    };
    format!("{checked} of the log's {} could be checked. {verdict}", counted(calls, "call"))
}

/// The button that takes a call's points away.
pub const STRIKE: &str = "Strike";
/// The button that gives them back.
pub const RESTORE: &str = "Restore";
