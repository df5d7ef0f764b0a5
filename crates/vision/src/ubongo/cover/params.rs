//! Every weight of the cover judge. `trials fit` gives them.

use nalgebra::SVector;

/// What an explanation of the picture pays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The surprise, in nats, that the cells under its tiles look as they do.
    Covered,
    /// The same, where they look as that tile is known to: a white tile is easily taken for paper.
    Lookalike,
    /// The same for the cells that it leaves bare.
    Bare,
    /// The same for each side of a tile that lies within the area, where there should be a seam.
    Seam,
    /// The same for its other sides, which may be hard to see against the print.
    Outline,
    /// The same for each side within a tile, where there should be none.
    Within,
    /// The share of each cell under its tiles that is as it was on the empty board.
    Unchanged,
    /// The share of each bare cell that is not.
    Changed,
    /// The share of each cell that is paper, beyond what a tile that is in its place can leave.
    Exposed,
    /// The same for the widest strip of paper through each cell.
    Strip,
    /// The log odds against each pictured tile's colours.
    Unlike,
    /// Each bare cell.
    Gap,
    /// That any cell is bare.
    Open,
    /// Each tile that is not pictured.
    Foreign,
    /// Each piece of a pictured tile that shows from under another.
    Buried,
    /// That there are both such a tile and a bare cell.
    Mixed,
    /// The square of each offset that the rules pass, in quarters of a cell.
    Loose,
    /// Each tile half a cell out of place.
    Slid,
    /// The surprise at each strip that such a tile should have left bare.
    Vacated,
    /// Each tile over the outline.
    Overhang,
    /// Each cell on which something else lies.
    Unexplained,
}

impl Cue {
    /// In the order of [`Cues`].
    pub const ALL: [Self; 21] = {
        use Cue::*;
        [
            Covered,
            Lookalike,
            Bare,
            Seam,
            Outline,
            Within,
            Unchanged,
            Changed,
            Exposed,
            Strip,
            Unlike,
            Gap,
            Open,
            Foreign,
            Buried,
            Mixed,
            Loose,
            Slid,
            Vacated,
            Overhang,
            Unexplained,
        ]
    };

    /// So much of this cue alone.
    pub(super) fn times(self, amount: f32) -> Cues {
        Cues::ith(self as usize, amount)
    }

    /// What a unit of it costs, in natural log odds.
    pub const fn weight(self) -> f32 {
        match self {
            Self::Covered => 1.03,
            Self::Lookalike => 0.37,
            Self::Bare => 1.52,
            Self::Seam => 0.47,
            Self::Outline => 0.27,
            Self::Within => 1.30,
            Self::Unchanged => 1.20,
            Self::Changed => 1.28,
            Self::Exposed => 5.02,
            Self::Strip => 4.59,
            Self::Unlike => 3.00,
            Self::Gap => 0.22,
            Self::Open => 0.48,
            Self::Foreign => 3.39,
            Self::Buried => 2.27,
            Self::Mixed => 2.03,
            Self::Loose => 0.48,
            Self::Slid => 3.03,
            Self::Vacated => 0.16,
            Self::Overhang => 0.68,
            Self::Unexplained => 10.26,
        }
    }
}

/// An amount of each [`Cue`].
pub type Cues = SVector<f32, { Cue::ALL.len() }>;

/// In natural log odds.
pub(super) fn cost(cues: &Cues) -> f32 {
    Cue::ALL.iter().zip(cues).map(|(cue, amount)| cue.weight() * amount).sum()
}
