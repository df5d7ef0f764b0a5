//! The referee's three answers.

use serde::{Deserialize, Serialize};

/// Whether a piece of work is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every plausible reading of the picture is right.
    Valid,
    /// Every plausible reading has a flaw.
    Invalid,
    /// The readings disagree, or the deciding part is out of sight.
    Unsure,
}

impl Verdict {
    /// The word used in reports and JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Unsure => "unsure",
        }
    }
}
