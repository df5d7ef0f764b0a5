//! Watches the building sites, and judges each claim once its taps have ended.

use std::sync::Arc;

use anyhow::Result;
use tableref_vision::uggtect::{Seen, Setup, Sighting, Watcher};
use tableref_vision::{Camera, Image};

use super::bench::{Bench, View};
use super::inquiry::Stage;
use super::record::Finding;
use super::{Logged, Uggtect};
use crate::files;
use crate::live::{Eyes, Journal, Spot, Table, Tone};

/// Seconds that three taps take at the least.
const TAPS: f64 = 1.5;
/// Seconds after which a claim is judged although the table is not still. A hand in the way then makes it unsure.
const LONGEST_WAIT: f64 = 8.0;

pub struct UggtectEyes {
    bench: Arc<Bench>,
    is_automatic: bool,
    /// With the calibration that it began from.
    watcher: Option<(Option<Camera>, Watcher)>,
    /// The team at each of the watcher's seats.
    teams: Vec<usize>,
    next_look: f64,
}

/// A claim that is ready to be looked at.
struct Job {
    team: usize,
    views: Vec<View>,
    /// `None` for a printed card that has not been shown.
    card: Option<String>,
}

impl UggtectEyes {
    pub fn new(game: &Uggtect) -> Self {
        Self {
            bench: game.bench.clone(),
            is_automatic: game.setup.automatic,
            watcher: None,
            teams: Vec::new(),
            next_look: 0.0,
        }
    }

    /// A new watcher whenever the players have calibrated again.
    fn take_watcher(&mut self, calibration: Option<Camera>) -> Watcher {
        if let Some((_, watcher)) = self.watcher.take().filter(|(began_from, _)| *began_from == calibration) {
            return watcher;
        }
        self.teams.clear();
        let mut setup = Setup::default();
        (setup.camera, setup.tolerance) = (calibration, self.bench.tolerance);
        let deck = if self.is_automatic { self.bench.cards.clone() } else { Vec::new() };
        Watcher::new(self.bench.parts.clone(), deck, setup)
    }

    /// Holds the game, unless another has started since this frame came.
    fn with_game<T: Default>(
        &self,
        table: &Table,
        work: impl FnOnce(&mut Uggtect, &mut Journal) -> Result<T>,
    ) -> Result<T> {
        table.with_play(
            |game: &mut Uggtect, journal| {
                if Arc::ptr_eq(&game.bench, &self.bench) { work(game, journal) } else { Ok(T::default()) }
            },
        )
    }

    fn work(&self, Job { team, views, card }: &Job, table: &Table) -> Result<()> {
        match card.as_ref().and_then(|name| self.bench.card(name)) {
            Some(card) => {
                let ruling = self.bench.judge(views, card)?;
                self.with_game(table, |game, journal| game.rule(journal, *team, &card.name, ruling))
            }
            None if self.bench.cards.is_empty() => Ok(()),
            None => {
                let nearest = self.bench.nearest_cards(&views[0])?;
                self.with_game(table, |game, _| {
                    game.inquiries[*team].nearest = nearest;
                    Ok(())
                })
            }
        }
    }
}

impl Eyes for UggtectEyes {
    fn look(&mut self, time: f64, picture: &Image, table: &Table) -> Result<()> {
        if time < self.next_look {
            return Ok(());
        }
        self.next_look = time + crate::uggtect::LOOK_PERIOD;
        let calibration = table.sight().camera_for(picture);
        let mut watcher = self.take_watcher(calibration);
        let (sightings, mut teams) = (watcher.step(time, picture), std::mem::take(&mut self.teams));
        let jobs: Result<Vec<Job>> = self.with_game(table, |game, journal| {
            game.follow_camera(watcher.camera(), journal);
            for sighting in &sightings? {
                let seat = Spot::of(watcher.seats()[sighting.seat], picture.size());
                if sighting.seat == teams.len() {
                    teams.push(game.seat_team(seat, &teams, journal)?);
                }
                game.take(teams[sighting.seat], sighting, picture, journal)?;
            }
            let team_count = game.inquiries.len();
            let job = |team| {
                let is_still = watcher.is_still(game.seat(team).unwrap_or(Spot(0.5, 0.6)).pixel(picture.size()));
                game.job(team, time, is_still, journal).transpose()
            };
            (0..team_count).filter_map(job).collect()
        });
        (self.watcher, self.teams) = (Some((calibration, watcher)), teams);
        for job in jobs? {
            let worked = self.work(&job, table);
            // Whatever came of it, the players are not left waiting. They may have shown their card meanwhile.
            self.with_game(table, |game, _| {
                if game.card_held(job.team) == job.card.as_deref() && game.inquiries[job.team].stage == Stage::Looking {
                    game.inquiries[job.team].stage = Stage::Players;
                }
                Ok(())
            })?;
            worked?;
        }
        Ok(())
    }
}

impl Uggtect {
    fn follow_camera(&mut self, camera: Option<Camera>, journal: &mut Journal) {
        let knows_table = |camera: Option<Camera>| camera.map(|camera| camera.camera_from_table.is_some());
        if (knows_table(self.camera), knows_table(camera)) == (Some(true), Some(false)) {
            journal.announce(Tone::Plain, None, "The camera moved. Play on: I will find the table again.");
        }
        self.camera = camera;
    }

    /// The team that builds at a new seat: the nearest that has none yet.
    fn seat_team(&mut self, at: Spot, seated: &[usize], journal: &mut Journal) -> Result<usize> {
        let distance = |team: &usize| self.seat(*team).map_or(0.0, |seat| seat.distance(at));
        let free = (0..self.seats.len()).filter(|team| !seated.contains(team));
        let team = free.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        journal.record(self, journal.now(), &Logged::Seat { team, at }, None).map(|()| team)
    }

    /// In a game with no claims, a monument scores when it stands finished.
    fn take(&mut self, team: usize, sighting: &Sighting, picture: &Image, journal: &mut Journal) -> Result<()> {
        let bench = self.bench.clone();
        let is_open = |card: usize| !self.game().is_drawn(&bench.cards[card].name) && !journal.has_ended();
        match &sighting.seen {
            Seen::Finished { card, monument, .. } if is_open(*card) => {
                let drawn = bench.close_up(picture, monument, &[])?;
                self.log_camera(journal)?;
                let (near, seen) = (Some(Spot::of(monument.seat(), picture.size())), Some(journal.now()));
                let finding = Some(Finding { seen, near, ..Finding::default() });
                let built = Logged::Built { team, card: (&bench.cards[*card]).into(), finding };
                // The rules refuse a monument that was finished after the game's end.
                if journal.record(self, journal.game_time(sighting.time), &built, journal.keep(&drawn)).is_ok() {
                    self.announce_outcome(journal, team);
                }
            }
            Seen::NearMiss { card, flaws, monument, .. }
                if is_open(*card) && self.game().ending(journal.now()).is_none() =>
            {
                let forward = bench.workers.forward(monument.forward());
                let texts: Vec<_> = flaws.iter().map(|flaw| flaw.text(&bench.parts, forward)).collect();
                journal.announce(Tone::Warn, Some(team), format!("Nearly, but {}.", texts.join(", and ")));
            }
            _ => {}
        }
        Ok(())
    }

    fn job(&mut self, team: usize, time: f64, is_still: bool, journal: &mut Journal) -> Result<Option<Job>> {
        let (inquiry, wait) = (&mut self.inquiries[team], if is_still { TAPS } else { LONGEST_WAIT });
        let taps_have_ended = inquiry.stage == Stage::Taps && time >= *inquiry.since.get_or_insert(time) + wait;
        if let Some(picture) = journal.sight.picture.clone().filter(|_| taps_have_ended) {
            self.log_camera(journal)?;
            let view =
                View { picture, camera: self.camera, near: self.seat(team), seen: Some(journal.game_time(time)) };
            (self.inquiries[team].views, self.inquiries[team].stage) = (vec![view], Stage::Looking);
        }
        let (inquiry, card) = (&self.inquiries[team], self.card_held(team).map(String::from));
        Ok((inquiry.stage == Stage::Looking).then(|| Job { team, views: inquiry.views.clone(), card }))
    }

    /// Judging the log again needs the camera that each call was made with.
    fn log_camera(&mut self, journal: &mut Journal) -> Result<()> {
        let file = self.camera.as_ref().map(files::camera_text);
        if self.cameras.last().and_then(|(_, file)| file.as_ref()) == file.as_ref() {
            return Ok(());
        }
        journal.record(self, journal.now(), &Logged::Camera { file }, None)
    }
}
