//! Two times: the table's, which never stops, and the game's, which can be paused.

use std::sync::LazyLock;
use std::time::Instant;

/// Seconds since the program first asked. Frames carry this time.
pub fn table_time() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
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
