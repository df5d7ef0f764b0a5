//! Two times: the table's, which goes on through everything, and the game's, which can be paused.

use std::time::Instant;

/// Seconds. The rules take two finishes within a millisecond for a tie.
const LEAST_STEP: f64 = 0.002;

/// The time that frames carry.
#[derive(Debug)]
pub struct TableClock {
    reading: f64,
    read_at: Instant,
    /// It goes no further than this. A camera never waits for a slow computer, but a video can.
    pub ceiling: Option<f64>,
}

impl Default for TableClock {
    fn default() -> Self {
        Self { reading: 0.0, read_at: Instant::now(), ceiling: None }
    }
}

impl TableClock {
    /// In seconds.
    pub fn read(&mut self) -> f64 {
        let now = Instant::now();
        let run = self.reading + (now - std::mem::replace(&mut self.read_at, now)).as_secs_f64();
        self.reading = self.ceiling.map_or(run, |ceiling| run.min(ceiling)).max(self.reading);
        self.reading
    }
}

/// The game's clock.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// What it showed when it was last started or stopped.
    reading: f64,
    /// The table time since which it has run.
    running_since: Option<f64>,
}

impl Clock {
    pub fn stopped_at(reading: f64) -> Self {
        Self { reading, running_since: None }
    }

    pub fn is_running(&self) -> bool {
        self.running_since.is_some()
    }

    /// The game time of a table time, to the millisecond. All that happened during a pause happened at its moment.
    pub fn at(&self, table_time: f64) -> f64 {
        let run = self.running_since.map_or(0.0, |since| (table_time - since).max(0.0));
        ((self.reading + run) * 1000.0).round() / 1000.0
    }

    /// Moves on by the least step that the rules can tell, even during a pause.
    pub fn nudge(&mut self) {
        self.reading += LEAST_STEP;
    }

    pub fn set_running(&mut self, running: bool, table_time: f64) {
        if running != self.is_running() {
            *self = Self { reading: self.at(table_time), running_since: running.then_some(table_time) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_takes_no_game_time() {
        let mut clock = Clock::stopped_at(10.0);
        clock.set_running(true, 100.0);
        clock.set_running(false, 103.0);
        assert_eq!(clock.at(150.0), 13.0);
        clock.set_running(true, 200.0);
        assert_eq!([199.0, 201.5].map(|time| clock.at(time)), [13.0, 14.5]);
    }
}
