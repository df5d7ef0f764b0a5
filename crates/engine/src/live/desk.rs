//! What the game's thread owns: the game on the table, and what has been announced of it.

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use tableref_referee::Pace;

use super::Play;
use crate::session::{Sight, Stretch};
use crate::words::{Announcement, Objection};

/// Enough for a page that was busy for a moment to catch up.
const KEPT_ANNOUNCEMENTS: usize = 8;

#[derive(Serialize)]
pub struct Numbered {
    number: u64,
    #[serde(flatten)]
    announcement: Announcement,
}

/// What the camera's thread needs to know of the game, so that it never waits for the game's own.
#[derive(Clone)]
pub struct Progress {
    /// Another each time that a game is put on the table.
    pub sitting: u64,
    pub folder: PathBuf,
    pub clock: Stretch,
    pub is_over: bool,
}

#[derive(Default)]
pub struct Desk {
    pub play: Option<Box<dyn Play>>,
    pub sitting: u64,
    pub announcements: VecDeque<Numbered>,
    was_over: bool,
    /// Games that have left the table with lines that the disk has yet to take.
    unsaved: Vec<Box<dyn Play>>,
}

impl Desk {
    /// The game on the table, which must be the one of this id.
    pub fn game(&mut self, id: &str) -> Result<&mut dyn Play> {
        let play = self.play.as_deref_mut().ok_or(Objection::NoGame)?;
        Ok(if play.journal().id() == id { Ok(play) } else { Err(Objection::OtherGame) }?)
    }

    pub fn put(&mut self, play: Option<Box<dyn Play>>) {
        self.was_over = play.as_ref().is_some_and(|play| play.pace() == Pace::Over);
        let mut before = std::mem::replace(&mut self.play, play);
        if let Some(before) = &mut before {
            before.journal_mut().pause();
        }
        self.unsaved.extend(before.filter(|before| before.journal().is_behind()));
        self.announcements.clear();
        self.sitting += 1;
    }

    /// Takes out a game that has left the table, if its log is behind.
    pub fn take_unsaved(&mut self, id: &str) -> Option<Box<dyn Play>> {
        self.unsaved.extract_if(.., |play| play.journal().id() == id).next()
    }

    /// Brings the game up to the present, and gives what has been announced since the last tick.
    pub fn tick(&mut self, table_time: f64, sight: Sight) -> Vec<Announcement> {
        let Some(play) = &mut self.play else { return Vec::new() };
        let mut news = play.tick(table_time, sight);
        let is_over = play.pace() == Pace::Over;
        if !std::mem::replace(&mut self.was_over, is_over) && is_over {
            news.push(play.victory());
        }
        for announcement in news.iter().cloned() {
            let number = self.announcements.back().map_or(1, |last| last.number + 1);
            if self.announcements.len() == KEPT_ANNOUNCEMENTS {
                self.announcements.pop_front();
            }
            self.announcements.push_back(Numbered { number, announcement });
        }
        news
    }

    pub fn progress(&self) -> Option<Progress> {
        let journal = self.play.as_ref()?.journal();
        Some(Progress {
            sitting: self.sitting,
            folder: journal.folder.clone(),
            clock: journal.stretch(),
            is_over: self.was_over,
        })
    }

    /// Offers the disk again what it has refused.
    pub fn catch_up(&mut self) {
        let logs = self.play.iter_mut().chain(&mut self.unsaved).filter_map(|play| play.journal_mut().log.as_mut());
        logs.filter(|log| log.is_behind()).for_each(|log| log.catch_up());
        self.unsaved.retain(|play| play.journal().is_behind());
    }

    /// Clears the table as the program ends. A log that still cannot be written is put somewhere else.
    pub fn close(&mut self) {
        self.put(None);
        self.catch_up();
        for play in self.unsaved.drain(..) {
            let journal = play.journal();
            let place = journal.folder.join(crate::log::FILE_NAME);
            match journal.log.as_ref().map(crate::log::Log::rescue) {
                Some(Ok(copy)) => tracing::warn!("Once there is room, move {} to {}.", copy.display(), place.display()),
                _ => tracing::warn!("{}: the end of this game could not be saved.", place.display()),
            }
        }
    }
}
