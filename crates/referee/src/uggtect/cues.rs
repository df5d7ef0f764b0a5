//! What speaks for and against a reading in which the monument is wrong. `trials monuments --fit` gives the weights.

use nalgebra::SVector;

/// Something about a reading that makes its flaws likelier to be real, or less likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Always 1.
    Prior,
    /// The logarithm of its lead over the best right reading, in hundreds.
    Lead,
    /// From 0 to 1: how plainly its clearest flaw is seen.
    Clarity,
    /// By how much the picture's own edges follow a part where it was found, more than where it belongs.
    Edges,
    /// That it is the card's mirror image, which chance hardly makes.
    Mirrored,
    /// Each part that was not found, and whose place does not show.
    Hidden,
    /// Each part that was not found, and is white or grey.
    Neutral,
    /// Where parts are only missing: the share of one's place that has its hue anyway.
    Camouflage,
    /// Each part after the first that is missing or misplaced.
    FurtherFaults,
    /// Each missing part that has a misplaced one beside it, as when something hides one and cuts another short.
    MissingAndMisplaced,
    /// By how much less than nine tenths of the outline lies on edges.
    Slack,
    /// That a hand or a sleeve is at the monument.
    Covered,
    /// That it would not stand.
    Unsteady,
    /// That it blames a slab which may be something larger.
    OpenSlab,
    /// Each part that fits better in another size.
    ResizedParts,
    /// The share by which other sizes raise its score.
    ResizingGain,
}

impl Cue {
    /// In the order of [`Cues`].
    pub const ALL: [Self; 16] = {
        use Cue::*;
        [
            Prior,
            Lead,
            Clarity,
            Edges,
            Mirrored,
            Hidden,
            Neutral,
            Camouflage,
            FurtherFaults,
            MissingAndMisplaced,
            Slack,
            Covered,
            Unsteady,
            OpenSlab,
            ResizedParts,
            ResizingGain,
        ]
    };

    /// Those that say that the parts are not of the sizes in their file.
    pub(super) const OF_SIZES: [Self; 2] = [Self::ResizedParts, Self::ResizingGain];
    /// Those that say in any other way that the whole view is misread.
    pub(super) const OF_MISREADING: [Self; 6] =
        [Self::FurtherFaults, Self::MissingAndMisplaced, Self::Slack, Self::Covered, Self::Unsteady, Self::OpenSlab];

    /// What a unit of it adds to the natural log odds that the monument has a flaw.
    pub const fn weight(self) -> f32 {
        match self {
            Self::Prior => 1.96,
            Self::Lead => 0.82,
            Self::Clarity => 0.78,
            Self::Edges => 3.30,
            Self::Mirrored => 3.48,
            Self::Hidden => -0.65,
            Self::Neutral => -0.83,
            Self::Camouflage => -1.24,
            Self::FurtherFaults => -0.57,
            Self::MissingAndMisplaced => -0.74,
            Self::Slack => -6.52,
            Self::Covered => -1.00,
            Self::Unsteady => -0.47,
            Self::OpenSlab => -0.35,
            Self::ResizedParts => -0.38,
            Self::ResizingGain => -10.01,
        }
    }

    /// The amount of [`Self::Lead`] for a lead in the unit of vision's scores.
    pub fn of_lead(lead: f32) -> f32 {
        /// Less is noise, and more is as likely in a gross misreading as in a true flaw.
        const TELLING: [f32; 2] = [5.0, 400.0];
        (lead.clamp(TELLING[0], TELLING[1]) / 100.0).ln()
    }
}

/// An amount of each [`Cue`].
pub type Cues = SVector<f32, { Cue::ALL.len() }>;

/// What `some` of the cues add to the log odds.
pub(super) fn odds(cues: &Cues, some: &[Cue]) -> f32 {
    some.iter().map(|cue| cue.weight() * cues[*cue as usize]).sum()
}
