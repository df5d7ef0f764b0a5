//! Plays a logged game's rounds again, with only the finishes that its video shows.

use std::ops::ControlFlow;

use anyhow::Result;
use tableref_referee::Rules;
use tableref_referee::ubongo::game::{Award, Event};
use tableref_vision::Image;
use tableref_vision::ubongo::{self, Watcher};

use super::eyes::Seen;
use super::routes::tell_watcher;
use super::{Logged, Seating, Ubongo};
use crate::frames::Follower;
use crate::live::{Difference, Footage};

struct SecondLook<'a> {
    logged: &'a Ubongo,
    watcher: Watcher,
    seating: Seating,
    /// How many of the log's seats and corrections have been passed on.
    told: usize,

    finishes: Vec<(f64, Event)>,
}

impl Follower for SecondLook<'_> {
    /// A little under a recording's frame interval.
    const LOOK_PERIOD: f64 = 0.09;

    fn step(&mut self, time: f64, picture: &Image) -> Result<ControlFlow<()>> {
        let round = self.logged.game().rounds().iter().filter(|round| round.started() <= time).count();
        self.watcher.set_die(self.logged.dice.get(&round).copied());
        let sightings = self.watcher.step(time, picture)?;
        let candidates = Seen::of(&self.watcher, picture).candidates();
        while let Some((_, told)) = self.logged.told.get(self.told).filter(|(at, _)| *at <= time) {
            self.told += 1;
            match told {
                Logged::Seat { player, at } => self.seating.name(*player, *at),
                Logged::Corrected(correction) => {
                    self.seating.update(&candidates);
                    let (place, spot) = (self.seating.place(correction.player), self.seating.spot(correction.player));
                    tell_watcher(&mut self.watcher, correction, place, spot, picture)?;
                }
                _ => {}
            }
        }
        self.seating.update(&candidates);
        for sighting in sightings.iter().filter(|sighting| sighting.seen == ubongo::Seen::Finished) {
            let player = self.seating.player_at(sighting.place);
            self.finishes.extend(player.map(|player| (sighting.time, Event::Finished(player))));
        }
        Ok(ControlFlow::Continue(()))
    }
}

pub fn differences(logged: &Ubongo, footage: &Footage) -> Result<Vec<Difference>> {
    let players = logged.setup.players.len();
    let (watcher, seating) = (Watcher::new(), Seating::new(players));
    let mut look = SecondLook { logged, watcher, seating, told: 0, finishes: Vec::new() };
    footage.follow(&mut look)?;

    let standing = logged.ledger.standing().map(|(event, line)| (line.time, *event));
    let mut events: Vec<_> =
        standing.filter(|(_, event)| matches!(event, Event::RoundStarted | Event::SandRanOut)).collect();
    events.extend(look.finishes);
    events.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut game = logged.setup.new_game()?;
    for (time, event) in events {
        // The rules refuse a finish that came after the sand, just as they did at the table.
        game.apply(time, &event).ok();
    }

    let both = [logged.game().awards(), game.awards()];
    let compare = |(round, player)| {
        let [log, video] =
            both.each_ref().map(|awards| awards.iter().find(|it| (it.round, it.player) == (round, player)));
        let time = log.or(video)?.time;
        let (player, about) = (logged.name(player).into(), format!("round {round}"));
        (in_words(log) != in_words(video)).then(|| Difference {
            time,
            player,
            about,
            log: in_words(log),
            video: in_words(video),
        })
    };
    let seats = (1..=game.rounds().len()).flat_map(|round| (0..players).map(move |player| (round, player)));
    Ok(seats.filter_map(compare).collect())
}

fn in_words(award: Option<&Award>) -> String {
    match award.map(|award| award.gems) {
        None => "not finished".into(),
        Some(1) => "1 gem".into(),
        Some(gems) => format!("{gems} gems"),
    }
}
