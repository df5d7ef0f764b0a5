//! Counts how some answers fared.

use std::fmt;

/// How some answers fared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many there were.
    pub all: usize,
    /// How many of those were wrong.
    pub wrong: usize,
    /// How many had a clear view.
    pub clear: usize,
    /// How many of those were right.
    pub right: usize,
}

impl Tally {
    /// For each answer: whether the view was clear, whether it was right, and whether it was wrong.
    pub fn of(answers: impl Iterator<Item = (bool, bool, bool)>) -> Self {
        answers.fold(Self::default(), |sum, (is_clear, is_right, is_wrong)| Self {
            all: sum.all + 1,
            wrong: sum.wrong + usize::from(is_wrong),
            clear: sum.clear + usize::from(is_clear),
            right: sum.right + usize::from(is_clear && is_right),
        })
    }

    /// The share of clear views that were right.
    pub fn share(self) -> f64 {
        self.right as f64 / self.clear as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.all == 0 {
            return Ok(());
        }
        write!(out, "{} of {} ({:.1}%)", self.right, self.clear, 100.0 * self.share())?;
        if self.wrong > 0 { write!(out, ", **{} wrong**", self.wrong) } else { Ok(()) }
    }
}

/// An option's value as words.
pub fn word(value: &impl clap::ValueEnum) -> String {
    value.to_possible_value().map_or(String::new(), |value| value.get_name().replace('-', " "))
}
