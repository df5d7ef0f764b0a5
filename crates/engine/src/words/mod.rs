//! The catalogue: the one place where remarks, flaws, doubts and refusals become sentences. What reaches the page is a
//! [`Text`], in a child's words and in every language. What only a terminal prints is a `String`, in English.

pub mod camera;
mod objections;
mod text;
pub mod ubongo;
pub mod uggtect;

use std::fmt;
use std::path::PathBuf;

pub use objections::Objection;
use serde::Serialize;
use tableref_referee::MAX_NAME_LETTERS;
pub(crate) use text::text;
pub use text::{Language, Text};

/// A typed value that is a sentence by itself.
pub trait Worded {
    /// For a person at the table.
    fn words(&self) -> Text;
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
    pub text: Text,
}

impl Announcement {
    fn new(tone: Tone, player: impl Into<Option<usize>>, text: Text) -> Self {
        Self { tone, player: player.into(), text }
    }
}

/// What is wrong with the disk that a game is saved on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiskTrouble {
    /// The log's lines are kept in memory.
    NotSaved {
        /// The log.
        path: PathBuf,
        /// In the system's words.
        cause: String,
    },
    /// Only the log still fits.
    NearlyFull,
}

impl Worded for DiskTrouble {
    fn words(&self) -> Text {
        match self {
            Self::NotSaved { path, cause } => {
                let path = path.display();
                text!(
                    "The game is not being saved: {cause}. Play on; it is saved once {path} has room.",
                    "Das Spiel wird nicht gespeichert: {cause}. Spielt weiter; es wird gespeichert, sobald {path} Platz hat."
                )
            }
            Self::NearlyFull => text!(
                "The disk is full. Calls are still saved, but not their pictures. Make some room.",
                "Die Festplatte ist voll. Wertungen werden noch gespeichert, ihre Bilder nicht. Schafft Platz."
            ),
        }
    }
}

fn bad_name() -> Text {
    text!(
        "A name has 1 to {MAX_NAME_LETTERS} letters, on one line.",
        "Ein Name hat 1 bis {MAX_NAME_LETTERS} Buchstaben, in einer Zeile."
    )
}

fn no_such_call() -> Text {
    text!("That call has been taken back.", "Diese Wertung wurde zurückgenommen.")
}

fn and() -> Text {
    text!(" and ", " und ")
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
pub fn damaged_lines(lines: &[usize]) -> Option<Text> {
    let (first, more) = (lines.first()?, lines.len() - 1);
    let others = if more > 0 { text!(" and {more} more", " (und {more} weitere)") } else { Text::default() };
    Some(text!(
        "Line {first}{others} of the log could not be read, so a call may be missing.",
        "Zeile {first}{others} des Protokolls ist nicht lesbar. Vielleicht fehlt eine Wertung.",
        others
    ))
}

/// The end of a live game.
pub fn victory(names: &[String], scores: &[i32], winners: &[usize]) -> Announcement {
    let who = Text::join(winners.iter().map(|&winner| Text::same(&names[winner])), &and());
    match scores {
        _ if winners.is_empty() => Announcement::new(Tone::Plain, None, undecided()),
        [score] => {
            let text = text!(
                "Well played, {who}! Your score is {score}.",
                "Gut gespielt, {who}! Das Ergebnis ist {score}.",
                who
            );
            Announcement::new(Tone::Cheer, None, text)
        }
        _ => Announcement::new(Tone::Cheer, None, text!("Victory for {who}!", "Sieg für {who}!", who)),
    }
}

fn undecided() -> Text {
    text!(
        "The recording stops before the game's end, so nobody has won.",
        "Die Aufnahme endet vor dem Spiel, also hat niemand gewonnen."
    )
}

/// A file that was sent as a video cannot be played. The cause and its remedy are known only in English.
pub fn unplayable(name: &str, cause: &str, remedy: &str) -> Text {
    text!(
        "{name}: {cause}. {remedy}",
        "{name} lässt sich nicht als Video abspielen. Nimm die Aufnahme selbst, und kopier sie ganz."
    )
}

/// A replay found nobody.
pub const NO_GAME_FOUND: &str = "No game was found in this video. The camera must see the players' work from above.";

/// The end of a replay.
pub fn standings(names: &[String], scores: &[i32], winners: &[String], is_provisional: bool) -> Vec<String> {
    let mut lines = vec![if is_provisional { "Provisional scores:" } else { "Scores:" }.to_owned()];
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    lines.extend(names.iter().zip(scores).map(|(name, score)| format!("  {name:width$}  {score:>3}")));
    lines.push(match winners {
        [] => undecided().en,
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

/// A button that changes a call.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each has its label")]
pub enum Amendment {
    Strike,
    Restore,
    ItWasWrong,
    ItWasRight,
}

impl Worded for Amendment {
    fn words(&self) -> Text {
        match self {
            Self::Strike => text!("Strike", "Streichen"),
            Self::Restore => text!("Restore", "Doch werten"),
            Self::ItWasWrong => text!("It was wrong", "Es war falsch"),
            Self::ItWasRight => text!("It was right", "Es war richtig"),
        }
    }
}
