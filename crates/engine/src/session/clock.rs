//! Two times: the table's, which frames carry and which goes on through everything, and the game's, which can stop.

use std::collections::VecDeque;

/// Seconds. The rules take two finishes within a millisecond for a tie.
const MIN_STEP: f64 = 0.002;
/// A press during a pause leaves room before it for this many finishes that the camera has yet to report.
const STEPS_PER_PRESS: f64 = 5.0;
/// A sighting reaches back over no more pauses and presses than this.
const MAX_STRETCHES: usize = 256;

/// A while during which the game's clock ran, or stood.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stretch {
    /// In table time.
    since: f64,
    /// What the clock showed then.
    reading: f64,
    pub runs: bool,
}

impl Stretch {
    /// The game time of a table time, to the millisecond.
    pub fn at(&self, table_time: f64) -> f64 {
        let run = if self.runs { (table_time - self.since).max(0.0) } else { 0.0 };
        ((self.reading + run) * 1000.0).round() / 1000.0
    }
}

/// The game's clock. It moves on by a hair for whatever happens during a pause, so that the order is kept.
#[derive(Clone, Debug)]
pub struct Clock {
    pub current: Stretch,
    earlier: VecDeque<Stretch>,
    /// The table time of the latest sighting during a pause.
    last_sighting: Option<f64>,
}

impl Clock {
    pub fn stopped_at(reading: f64) -> Self {
        Self { current: Stretch { reading, ..Stretch::default() }, earlier: VecDeque::new(), last_sighting: None }
    }

    /// Shows the table's own time.
    pub fn running() -> Self {
        Self { current: Stretch { runs: true, ..Stretch::default() }, ..Self::stopped_at(0.0) }
    }

    pub fn at(&self, table_time: f64) -> f64 {
        let mut latest_first = [&self.current].into_iter().chain(self.earlier.iter().rev());
        let oldest = self.earlier.front().unwrap_or(&self.current);
        latest_first.find(|stretch| stretch.since <= table_time).unwrap_or(oldest).at(table_time)
    }

    /// The game time of something first seen at a table time. What one frame shows has one time.
    pub fn time_of_sighting(&mut self, table_time: f64) -> f64 {
        let stretch = self.earlier.iter_mut().chain([&mut self.current]).rfind(|stretch| stretch.since <= table_time);
        if let Some(pause) = stretch.filter(|stretch| !stretch.runs)
            && self.last_sighting.replace(table_time) != Some(table_time)
        {
            pause.reading += MIN_STEP;
        }
        self.at(table_time)
    }

    /// Makes the present later than any moment before it.
    pub fn step_on(&mut self, table_time: f64) {
        if self.current.runs { self.current.reading += MIN_STEP } else { self.begin(false, table_time) }
    }

    pub fn set_running(&mut self, runs: bool, table_time: f64) {
        if runs != self.current.runs {
            self.begin(runs, table_time);
        }
    }

    fn begin(&mut self, runs: bool, since: f64) {
        let room = if self.current.runs { 0.0 } else { STEPS_PER_PRESS * MIN_STEP };
        if self.earlier.len() == MAX_STRETCHES {
            self.earlier.pop_front();
        }
        self.earlier.push_back(self.current);
        self.current = Stretch { since, reading: self.current.at(since) + room, runs };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paused_at_103() -> Clock {
        let mut clock = Clock::stopped_at(10.0);
        clock.set_running(true, 100.0);
        clock.set_running(false, 103.0);
        clock
    }

    #[test]
    fn a_pause_takes_no_game_time_and_a_late_report_keeps_its_moment() {
        let mut clock = paused_at_103();
        clock.set_running(true, 200.0);
        assert_eq!([102.0, 150.0, 201.5].map(|time| clock.at(time)), [12.01, 13.01, 14.52]);
    }

    #[test]
    fn finishes_during_a_pause_keep_their_order_and_only_one_frame_ties() {
        let mut clock = paused_at_103();
        let [first, second, with_second] = [110.0, 115.0, 115.0].map(|time| clock.time_of_sighting(time));
        clock.step_on(120.0);
        let (pressed, seen_before_the_press) = (clock.at(120.0), clock.time_of_sighting(119.9));
        let times = [first, second, seen_before_the_press, pressed];
        assert!(times.windows(2).all(|pair| pair[1] - pair[0] > 0.0015) && second == with_second, "{times:?}");
    }
}
