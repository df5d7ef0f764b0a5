//! Turns a file's timestamps into times that start at zero and only rise, and notes where frames are lost.

use super::VideoFault;

/// Seconds. A longer step back is a clock that was reset, as where two recordings were joined.
const MAX_JITTER: f64 = 0.5;
/// Seconds. No game goes on after a longer step forward, so that is a wrong timestamp.
const MAX_GAP: f64 = 3600.0;
/// Seconds with no frame in which a finished board could come and go.
const MIN_GAP: f64 = 2.0;
/// Seconds within which two damaged frames are one stretch of damage.
const MIN_CLEAN_STRETCH: f64 = 2.0;
/// Seconds between frames from which a finished board may be in too few of them to be called.
const MIN_TIME_LAPSE_PERIOD: f64 = 0.4;
/// Further stretches only lengthen the last one.
const MAX_FAULTS: usize = 20;
/// Seconds. Containers round their times to this.
pub const SAME_TIME: f64 = 0.001;

pub struct Timeline {
    /// The timestamp that is time zero.
    origin: f64,
    /// Seconds from frame to frame, for those that have no timestamp.
    period: f64,
    time: Option<f64>,
    /// From frame to frame: how many steps there were, how many of them long, and the long ones' seconds.
    steps: usize,
    long_steps: usize,
    long_seconds: f64,
    damage: Vec<[f64; 2]>,
    gaps: Vec<[f64; 2]>,
}

impl Timeline {
    pub fn new(origin: f64, period: f64) -> Self {
        let (damage, gaps) = (Vec::new(), Vec::new());
        Self { origin, period, time: None, steps: 0, long_steps: 0, long_seconds: 0.0, damage, gaps }
    }

    /// Of the latest frame.
    pub fn time(&self) -> f64 {
        self.time.unwrap_or(0.0)
    }

    pub fn timestamp_at(&self, time: f64) -> f64 {
        self.origin + time
    }

    /// The next frame does not follow the latest.
    pub fn jump(&mut self) {
        self.time = None;
    }

    /// Takes in a frame, and gives its time.
    pub fn add(&mut self, timestamp: Option<f64>, is_after_damage: bool) -> f64 {
        let stated = timestamp.map(|timestamp| timestamp - self.origin);
        let time = match (self.time, stated) {
            (None, stated) => stated.unwrap_or(0.0).max(0.0),
            (Some(last), None) => last + self.period,
            (Some(last), Some(stated)) if (-MAX_JITTER..=MAX_GAP).contains(&(stated - last)) => {
                stated.max(last + SAME_TIME)
            }
            (Some(last), Some(stated)) => {
                self.origin += stated - (last + self.period);
                last + self.period
            }
        };
        let last = self.time.replace(time);
        if is_after_damage {
            note(&mut self.damage, [last.unwrap_or(time), time], MIN_CLEAN_STRETCH);
        }
        if let Some(last) = last {
            self.add_step(last, time);
        }
        time
    }

    fn add_step(&mut self, from: f64, to: f64) {
        self.steps += 1;
        if to - from >= MIN_TIME_LAPSE_PERIOD {
            self.long_steps += 1;
            self.long_seconds += to - from;
        }
        self.note_no_frames(from, to);
    }

    /// Notes a stretch with no frame, if it is long enough to matter.
    pub fn note_no_frames(&mut self, from: f64, to: f64) {
        if to - from >= MIN_GAP {
            note(&mut self.gaps, [from, to], 0.0);
        }
    }

    /// Those met so far.
    pub fn faults(&self) -> Vec<VideoFault> {
        let damage = self.damage.iter().map(|&[from, to]| VideoFault::Damaged { from, to });
        if 2 * self.long_steps > self.steps {
            let seconds_per_frame = Some(self.long_seconds / self.long_steps as f64);
            return damage.chain([VideoFault::TimeLapse { seconds_per_frame }]).collect();
        }
        let is_damage = |gap: &&[f64; 2]| self.damage.iter().any(|[from, to]| *from <= gap[0] && gap[1] <= *to);
        let gaps = self.gaps.iter().filter(|gap| !is_damage(gap));
        damage.chain(gaps.map(|&[from, to]| VideoFault::NoFrames { from, to })).collect()
    }
}

/// Adds a stretch, or lengthens the last one if that ends within `reach` of it.
fn note(stretches: &mut Vec<[f64; 2]>, [from, to]: [f64; 2], reach: f64) {
    let is_full = stretches.len() >= MAX_FAULTS;
    match stretches.last_mut() {
        Some([_, end]) if is_full || from <= *end + reach => *end = end.max(to),
        _ => stretches.push([from, to]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn times(timestamps: &[f64]) -> Vec<f64> {
        let mut timeline = Timeline::new(timestamps[0], 0.25);
        timestamps.iter().map(|&timestamp| timeline.add(Some(timestamp), false)).collect()
    }

    #[test]
    fn time_goes_on_where_the_clock_is_reset_or_one_timestamp_is_wild() {
        assert_eq!(times(&[500.0, 500.25, 7.0, 7.25]), [0.0, 0.25, 0.5, 0.75]);
        assert_eq!(times(&[0.0, 0.25, 90_000.0, 0.75]), [0.0, 0.25, 0.5, 0.75]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn times_rise_and_faults_are_few_whatever_the_timestamps(
            frames in prop::collection::vec((prop::option::of(prop_oneof![-9.0..9.0, -1e4..1e4]), any::<bool>()), 1..200),
        ) {
            let mut timeline = Timeline::new(0.0, 0.04);
            let times: Vec<_> = frames.into_iter().map(|(timestamp, is_damaged)| timeline.add(timestamp, is_damaged)).collect();
            prop_assert!(times[0] >= 0.0 && times.is_sorted_by(|one, next| one < next));
            prop_assert!(timeline.faults().len() <= 2 * MAX_FAULTS);
        }
    }
}
