//! `replay ubongo`: referees a recorded game.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tableref_referee::ubongo::game::Game;
use tableref_vision::Image;
use tableref_vision::ubongo::{Seen, Sighting, Watcher};

use super::rounds::Rounds;
use crate::frames::Follower;
use crate::live::rejudge;
use crate::replay::{self, Announcer, Call, Outcome, Player, Replay, Scored};
use crate::report::Report;
use crate::save;

const EXAMPLES: &str = "Examples:
  tableref replay ubongo game.mp4
  tableref replay ubongo game.mp4 --hourglass 60 --pictures calls";

/// Seconds after the last round in which a finish within it may still be reported.
const AFTERMATH: f64 = 3.0;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The recorded game, or the log of one played with --record
    video: PathBuf,
    /// How long the sand runs
    #[arg(long, value_name = "SECONDS", default_value_t = 45.0)]
    hourglass: f64,
    /// Write a picture of each call and each rejected attempt into this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<Report> {
    if rejudge::is_log(&arguments.video) {
        return rejudge::run(&arguments.video);
    }
    let rounds = Rounds::new(arguments.hourglass);
    let game = rounds.game().context("--hourglass")?;
    let replay = Replay::open(&arguments.video, json)?;
    if let Some(folder) = &arguments.pictures {
        save::folder_for("--pictures", folder)?;
    }
    let mut referee = Referee {
        watcher: Watcher::new(),
        rounds,
        game,
        seats: Vec::new(),
        announcer: replay.announcer(),
        pictures: arguments.pictures,
    };
    let watched = replay.run(&mut referee)?;
    replay::report(&watched, referee.outcome())
}

struct Referee {
    watcher: Watcher,
    rounds: Rounds,
    game: Game,
    /// The pixel at which each player's first board lay.
    seats: Vec<[f64; 2]>,
    announcer: Announcer,
    pictures: Option<PathBuf>,
}

impl Follower for Referee {
    /// Finishes further apart than this are put in order.
    const LOOK_PERIOD: f64 = 0.125;

    fn step(&mut self, time: f64, picture: &Image) -> Result<ControlFlow<()>> {
        for sighting in self.watcher.step(time, picture)? {
            if let Some(player) = self.rounds.add(&sighting) {
                let before = std::mem::replace(&mut self.game, self.rounds.game()?);
                self.announce_round(&before);
                self.announce(&sighting, player, &before, picture)?;
            }
        }
        Ok(if self.game.is_over(time - AFTERMATH) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Referee {
    /// The first round is not announced: its start is known only once every player has laid a tile.
    fn announce_round(&self, before: &Game) {
        if let Some(round) = self.game.rounds().iter().skip(before.rounds().len().max(1)).next_back() {
            self.announcer.say(round.started(), &format!("Round {}", round.number()));
        }
    }

    fn announce(&mut self, sighting: &Sighting, player: usize, before: &Game, picture: &Image) -> Result<()> {
        let (name, judged) = (name(player), self.watcher.judged(sighting.place));
        let (text, picture_name) = match &sighting.seen {
            Seen::Seated => {
                let place = self.watcher.places().into_iter().find(|place| place.id == sighting.place);
                let [x, y] = place.map_or([0.0; 2], |place| place.centre.map(f64::round).into());
                self.seats.push([x, y]);
                let late = if before.awards().is_empty() { "" } else { ", so each call so far is worth one gem more" };
                (format!("{name} plays at pixel {x}, {y}{late}"), None)
            }
            Seen::Finished => match self.game.awards().iter().find(|a| a.player == player && a.time == sighting.time) {
                Some(award) if award.gems == 1 => (format!("Ubongo! {name} takes 1 gem"), Some("call")),
                Some(award) => (format!("Ubongo! {name} takes {} gems", award.gems), Some("call")),
                None => (format!("{name} finishes too late for a gem"), Some("late")),
            },
            Seen::Rejected(flaws) => {
                let flaws: Vec<String> = flaws.iter().filter_map(|flaw| Some(judged?.describe(flaw))).collect();
                (format!("Not yet, {name}: {}", flaws.join("; ")), Some("rejected"))
            }
            _ => return Ok(()),
        };
        self.announcer.say(sighting.time, &text);
        if let (Some(folder), Some(kind), Some(judged)) = (&self.pictures, picture_name, judged) {
            let mut picture = picture.clone();
            judged.draw(&mut picture)?;
            save::picture(&folder.join(format!("{:06.1}s-player-{}-{kind}.jpg", sighting.time, player + 1)), &picture)?;
        }
        Ok(())
    }

    fn outcome(&self) -> Outcome {
        let seated = self.seats.iter().zip(self.game.scores()).enumerate();
        let players =
            seated.map(|(player, (seat, gems))| Player { name: name(player), seat: *seat, score: gems as i32 });
        let calls = self.game.awards().into_iter().map(|award| Call {
            time: (award.time * 100.0).round() / 100.0,
            player: name(award.player),
            points: award.gems,
            scored: Scored::Round(award.round),
        });
        let winners = self.game.leaders().into_iter().filter(|player| *player < self.seats.len());
        Outcome {
            players: players.collect(),
            calls: calls.collect(),
            winners: winners.map(name).collect(),
            provisional: false,
        }
    }
}

fn name(player: usize) -> String {
    format!("Player {}", player + 1)
}
