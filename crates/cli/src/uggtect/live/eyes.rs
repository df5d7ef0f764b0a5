//! Watches the building sites, and judges each claim once its taps have ended.

use std::sync::Arc;

use anyhow::Result;
use tableref_vision::Image;

use super::bench::{Bench, View};
use super::inquiry::Stage;
use super::{Logged, Uggtect};
use crate::files;
use crate::live::{Eyes, Journal, Table};

/// Seconds that three taps take at the least.
const TAPS: f64 = 1.5;

pub struct UggtectEyes {
    bench: Arc<Bench>,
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
        Self { bench: game.bench.clone() }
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
        let jobs: Vec<Job> = self.with_game(table, |game, journal| {
            game.camera = journal.sight.camera_for(picture);
            (0..game.inquiries.len()).filter_map(|team| game.job(team, time, journal).transpose()).collect()
        })?;
        for job in jobs {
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
    fn job(&mut self, team: usize, time: f64, journal: &mut Journal) -> Result<Option<Job>> {
        let inquiry = &mut self.inquiries[team];
        let taps_have_ended = inquiry.stage == Stage::Taps && time >= *inquiry.since.get_or_insert(time) + TAPS;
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
