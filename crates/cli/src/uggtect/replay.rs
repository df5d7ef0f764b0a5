//! `tableref replay uggtect`: referees a recorded game.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tableref_referee::Rules;
use tableref_referee::uggtect::game::{Event, Game, Settings};
use tableref_referee::uggtect::{Card, Flaw, Part};
use tableref_vision::Image;
use tableref_vision::uggtect::{Monument, Seen, Sighting, Watcher};

use super::sitting::Sitting;
use crate::frames::Follower;
use crate::live::rejudge;
use crate::replay::{self, Announcer, Call, Outcome, Player, Replay, Scored};
use crate::report::Report;
use crate::{files, save};

/// A video does not show how many play. The smallest team will do.
const TEAM_SIZE: usize = 2;

/// Referee a recorded game of Ugg-Tect
#[derive(Args)]
#[command(after_help = "Examples:\n  tableref replay uggtect game.mp4 --deck cards\n  \
                        tableref replay uggtect game.mp4 --deck cards --camera camera.toml --pictures calls")]
pub struct ReplayUggtect {
    /// The recorded game: a video, or the log of a game played with --record
    video: PathBuf,
    /// The folder of cards that were played with. A video needs it; a log has its own
    #[arg(long, value_name = "FOLDER")]
    deck: Option<PathBuf>,
    #[command(flatten)]
    sitting: Sitting,
    /// Write a picture of each call and each near miss into this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

impl ReplayUggtect {
    pub fn run(self, json: bool) -> Result<Report> {
        if rejudge::is_log(&self.video) {
            return rejudge::run(&self.video);
        }
        let folder = self.deck.context("a video needs --deck FOLDER, with the cards that were played")?;
        let files::SizedParts { parts, source } = self.sitting.parts_for_deck(&folder)?;
        let deck = files::read_deck(&folder, &parts)?;
        let replay = Replay::open(&self.video, json)?;
        if let Some(folder) = &self.pictures {
            save::folder_for("--pictures", folder)?;
        }
        let mut referee = Referee {
            watcher: Watcher::new(parts.clone(), deck.clone(), self.sitting.setup([replay.size()])?),
            game: Game::new(Settings::new(vec![TEAM_SIZE], deck.len()))?,
            parts,
            deck,
            built: Vec::new(),
            announcer: replay.announcer(),
            pictures: self.pictures,
        };
        let watched = replay.run(&mut referee)?;
        let mut report = replay::report(&watched, referee.outcome())?;
        report.words = format!("{}\n{}", report.words.trim_end(), source.sentence());
        report.json["sizes"] = serde_json::to_value(source)?;
        Ok(report)
    }
}

struct Referee {
    watcher: Watcher,
    parts: Vec<Part>,
    deck: Vec<Card>,
    game: Game,
    /// The events so far. The game is folded again when a second team shows up.
    built: Vec<(f64, Event)>,
    announcer: Announcer,
    pictures: Option<PathBuf>,
}

impl Follower for Referee {
    const LOOK_PERIOD: f64 = super::LOOK_PERIOD;

    fn step(&mut self, time: f64, picture: &Image) -> Result<ControlFlow<()>> {
        for sighting in self.watcher.step(time, picture)? {
            self.take(&sighting, picture)?;
        }
        Ok(if self.game.ending(time).is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Referee {
    fn take(&mut self, sighting: &Sighting, picture: &Image) -> Result<()> {
        let (time, team) = (sighting.time, name(sighting.seat));
        match &sighting.seen {
            Seen::Seated => {
                let seats = self.watcher.seats();
                self.game = Game::new(Settings::new(vec![TEAM_SIZE; seats.len()], self.deck.len()))?;
                self.built.retain(|(time, event)| self.game.apply(*time, event).is_ok());
                self.announcer.say(
                    time,
                    &format!("{team} builds at pixel {:.0}, {:.0}", seats[sighting.seat].x, seats[sighting.seat].y),
                );
            }
            Seen::Finished { card, monument, .. } => {
                let card = &self.deck[*card];
                let event = Event::Built { team: sighting.seat, face: card.into() };
                if self.game.apply(time, &event).is_ok() {
                    self.built.push((time, event));
                    self.announcer
                        .say(time, &format!("Ugg-tect! {team} has built {:?}, for {} points", card.name, card.points));
                    self.keep_picture(sighting, picture, monument, &[])?;
                }
            }
            Seen::NearMiss { card, flaws, monument, .. } if !self.game.is_drawn(&self.deck[*card].name) => {
                let texts: Vec<_> = flaws.iter().map(|flaw| flaw.text(&self.parts, monument.forward())).collect();
                self.announcer
                    .say(time, &format!("{team} nearly has {:?}, but {}", self.deck[*card].name, texts.join(", and ")));
                self.keep_picture(sighting, picture, monument, flaws)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn keep_picture(&self, sighting: &Sighting, picture: &Image, monument: &Monument, flaws: &[Flaw]) -> Result<()> {
        let Some(folder) = &self.pictures else { return Ok(()) };
        let mut picture = picture.clone();
        monument.draw(&mut picture, &self.parts, flaws)?;
        let kind = if flaws.is_empty() { "call" } else { "near-miss" };
        save::picture(&folder.join(format!("{:06.1}s-team-{}-{kind}.jpg", sighting.time, sighting.seat + 1)), &picture)
    }

    fn outcome(&self) -> Outcome {
        let seats = self.watcher.seats();
        let players = seats.iter().zip(self.game.scores()).enumerate();
        let calls = self.game.calls().iter().map(|call| Call {
            time: (call.time * 100.0).round() / 100.0,
            player: name(call.team),
            points: call.points() as u32,
            scored: Scored::Card(call.face.as_ref().map(|face| face.name.clone()).unwrap_or_default()),
        });
        Outcome {
            players: players
                .map(|(team, (seat, score))| Player { name: name(team), seat: seat.map(f64::round).into(), score })
                .collect(),
            calls: calls.collect(),
            winners: self.game.leaders().into_iter().filter(|&team| team < seats.len()).map(name).collect(),
            provisional: true,
        }
    }
}

fn name(team: usize) -> String {
    format!("Team {}", team + 1)
}
