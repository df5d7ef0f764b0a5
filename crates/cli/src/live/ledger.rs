//! A game's history, with the line of the log that each event came from.

use anyhow::Result;
use tableref_referee::{Entry, History, Rules};

use super::Line;

pub struct Ledger<Game: Rules> {
    history: History<Game>,
    /// The log's line for each event that stands.
    lines: Vec<Line>,
}

impl<Game: Rules> Ledger<Game> {
    pub fn new(game: Game) -> Self {
        Self { history: History::new(game), lines: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        self.history.game()
    }

    pub fn add(&mut self, line: &Line, event: Game::Event) -> Result<()> {
        self.history.add(Entry::Event(line.time, event))?;
        self.lines.push(line.clone());
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.history.add(Entry::Undo)?;
        self.lines.pop();
        Ok(())
    }

    /// The events that have not been undone, oldest first.
    pub fn standing(&self) -> impl DoubleEndedIterator<Item = (&Game::Event, &Line)> {
        self.history.standing().iter().map(|(_, event)| event).zip(&self.lines)
    }
}
