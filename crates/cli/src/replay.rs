//! What the replays of all games share: progress, calls printed as they happen, and the final report.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tableref_vision::Image;
use tableref_vision::source::Video;

use crate::frames::{Follower, follow};
use crate::report::{Report, Status};

/// Where there is no terminal to draw a bar on, progress is a line for each so many seconds of video.
const SECONDS_PER_PROGRESS_LINE: u64 = 60;

/// A recorded game, ready to be followed.
pub struct Replay {
    video: Video,
    announcer: Announcer,
}

/// Prints what happens without tearing the progress bar.
#[derive(Clone)]
pub struct Announcer {
    bar: ProgressBar,
    /// Standard output is then kept for the one JSON object.
    json: bool,
}

/// How much of a recording was seen.
#[derive(Serialize)]
pub struct Watched {
    seconds: f64,
    cut_short: bool,
    /// Why calls may be missing or late.
    warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Outcome {
    pub players: Vec<Player>,
    /// Only the calls that scored.
    pub calls: Vec<Call>,
    pub winners: Vec<String>,
    /// Whether the score rests on things that a silent video cannot show.
    pub provisional: bool,
}

#[derive(Serialize)]
pub struct Player {
    pub name: String,
    /// The pixel at which the player's work stood.
    pub seat: [f64; 2],
    pub score: i32,
}

#[derive(Serialize)]
pub struct Call {
    pub time: f64,
    pub player: String,
    pub points: u32,
    #[serde(flatten)]
    pub scored: Scored,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scored {
    Round(usize),
    Card(String),
}

impl Replay {
    pub fn open(path: &Path, json: bool) -> Result<Self> {
        let video = Video::open_skipping(path)?;
        let bar = video.seconds().map_or_else(ProgressBar::no_length, |seconds| ProgressBar::new(seconds as u64));
        bar.set_style(ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?);
        Ok(Self { video, announcer: Announcer { bar: bar.with_finish(ProgressFinish::AndClear), json } })
    }

    /// The upright frames' width and height.
    pub fn size(&self) -> [usize; 2] {
        self.video.size()
    }

    pub fn announcer(&self) -> Announcer {
        self.announcer.clone()
    }

    pub fn run(mut self, follower: &mut impl Follower) -> Result<Watched> {
        follow(&mut self.video, &mut WithProgress { follower, bar: &self.announcer.bar })?;
        self.announcer.bar.finish_and_clear();
        let warnings = self.video.faults().iter().map(ToString::to_string).collect();
        Ok(Watched { seconds: self.video.time(), cut_short: self.video.is_cut_short(), warnings })
    }
}

impl Announcer {
    pub fn say(&self, time: f64, text: &str) {
        let line = format!("{:>7}  {text}\n", clock(time));
        // A reader such as `head` may leave early, which is no reason to stop.
        self.bar.suspend(|| {
            let mut out: Box<dyn Write> =
                if self.json { Box::new(std::io::stderr()) } else { Box::new(std::io::stdout()) };
            out.write_all(line.as_bytes()).ok()
        });
    }
}

struct WithProgress<'a, F> {
    follower: &'a mut F,
    bar: &'a ProgressBar,
}

impl<F: Follower> Follower for WithProgress<'_, F> {
    const LOOK_PERIOD: f64 = F::LOOK_PERIOD;

    fn step(&mut self, time: f64, picture: &Image) -> Result<ControlFlow<()>> {
        let (before, now) = (self.bar.position(), time as u64);
        if now > before {
            self.bar.set_message(clock(now as f64));
            self.bar.set_position(now);
            if self.bar.is_hidden() && now / SECONDS_PER_PROGRESS_LINE > before / SECONDS_PER_PROGRESS_LINE {
                let length = self.bar.length().map(|length| format!(" of {length}")).unwrap_or_default();
                tracing::info!("watched {now}{length} seconds");
            }
        }

        self.follower.step(time, picture)
    }
}

/// Minutes and seconds, as a video player shows them.
pub fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

pub fn report(watched: &Watched, outcome: Outcome) -> Result<Report> {
    #[derive(Serialize)]
    struct Json<'a> {
        #[serde(flatten)]
        outcome: &'a Outcome,
        #[serde(flatten)]
        watched: &'a Watched,
    }
    let mut lines = [watched.warnings.clone(), outcome.lines()].concat();
    if watched.cut_short {
        lines.insert(0, format!("The recording is cut short. It was judged as far as {}.", clock(watched.seconds)));
    }
    let status = if outcome.players.is_empty() { Status::Unsure } else { Status::Done };
    Report::new(status, lines.join("\n"), &Json { outcome: &outcome, watched })
}

impl Outcome {
    fn lines(&self) -> Vec<String> {
        if self.players.is_empty() {
            return vec!["No game was found in this video. The camera must see the players' work from above.".into()];
        }
        let mut lines = vec![if self.provisional { "Provisional scores:" } else { "Scores:" }.to_owned()];
        let width = self.players.iter().map(|player| player.name.chars().count()).max().unwrap_or(0);
        lines.extend(self.players.iter().map(|player| format!("  {:width$}  {:>3}", player.name, player.score)));
        lines.push(match self.winners.as_slice() {
            [] => "Nobody has won.".into(),
            [winner] => format!("{winner} wins."),
            [others @ .., last] => format!("{} and {last} win together.", others.join(", ")),
        });
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_short_game_is_reported_with_its_calls() {
        let player = |name: &str| Player { name: name.into(), seat: [1.0, 2.0], score: 2 };
        let outcome = Outcome {
            players: vec![player("Ada"), player("Bo")],
            calls: vec![Call { time: 7.5, player: "Bo".into(), points: 2, scored: Scored::Round(1) }],
            winners: vec!["Ada".into(), "Bo".into()],
            provisional: false,
        };
        let report = report(&Watched { seconds: 119.97, cut_short: true, warnings: Vec::new() }, outcome).unwrap();
        assert_eq!(report.json["calls"], serde_json::json!([{"time": 7.5, "player": "Bo", "points": 2, "round": 1}]));
        assert_eq!(report.json["cut_short"], true);
        assert!(report.words.contains("as far as 2:00.0") && report.words.ends_with("Ada and Bo win together."));
    }
}
