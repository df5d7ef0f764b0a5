//! Measures what speaks for and against a reading in which the monument is wrong. The referee weighs it.

use tableref_referee::uggtect::{Accusation, Check, Cue, Cues, Doubt, Flaw, FlawKind, Misplaced, Weights};

use super::fit::{Footing, Layout, PART_COST, Scene, TOPPLING, refine_sizes};
use super::sight::Sight;
use super::study::Study;
use super::trace::{camouflage, faint_outline};

/// Share of its clarity that a flaw keeps in a scene that would not stand.
const UNSTEADY: f32 = 0.3;
/// A part's size is off if it differs by this share of the kit's thickness.
const WRONG_SIZE: f64 = 0.2;
/// A greater gain from other sizes says no more.
const MAX_RESIZING_GAIN: f32 = 0.3;
/// Share of a good reading's outline that lies on edges.
const GOOD_FIT: f32 = 0.9;

/// A wrong reading beside the best right one.
pub struct Dispute<'a> {
    pub study: &'a Study,
    pub wrong: &'a Scene,
    /// Of the wrong reading.
    pub layout: &'a Layout,
    pub lead: f32,
    /// Share of its outline that lies on edges.
    pub fit: f32,
    /// Whether a hand or a sleeve is at it.
    pub is_covered: bool,
    /// The right reading, and for each of the card's parts its check and the index of its piece there.
    pub right: Option<(Layout, Vec<(&'a Check, usize)>)>,
}

fn is_absence(flaw: &Flaw) -> bool {
    flaw.kind == FlawKind::Missing && flaw.parts[0].found.is_none()
}

impl Dispute<'_> {
    pub fn accusation(&self, flaws: Vec<Flaw>) -> Accusation {
        let (fit, (resizing_gain, sizes)) = (self.study.fit(), resized(self.study));
        let (lead, clarity) = self.lead_and_clarity(&flaws);
        let is_hidden = |flaw: &Flaw| {
            let place = self.place(flaw.parts.first().filter(|_| is_absence(flaw)));
            place.is_some_and(|(_, check, _)| check.visible < Weights::USUAL.min_visible)
        };
        let (hidden, flaws): (Vec<_>, Vec<_>) = flaws.into_iter().partition(is_hidden);
        let misplacings = || flaws.iter().filter(|flaw| flaw.kind != FlawKind::SlabSide && !flaw.parts.is_empty());
        let count = |kinds: &[FlawKind]| flaws.iter().filter(|flaw| kinds.contains(&flaw.kind)).count();
        let (missing, misplaced) = (count(&[FlawKind::Missing]), count(&[FlawKind::Moved, FlawKind::Turned]));
        let found = || misplacings().flat_map(|flaw| &flaw.parts).filter_map(|one| self.piece(one));
        let wanted = || misplacings().flat_map(|flaw| &flaw.parts).filter_map(|one| self.place(Some(one)));
        let absent = || misplacings().filter(|flaw| is_absence(flaw)).filter_map(|flaw| self.place(flaw.parts.first()));
        let kind = |layout: &Layout, index: usize| &fit.kit.kinds[layout.sprites[index].piece.kind];

        let amount = |cue: Cue| match cue {
            Cue::Prior => 1.0,
            Cue::Lead => Cue::of_lead(lead),
            Cue::Clarity => clarity,
            Cue::Edges => {
                let found = found().map(|index| faint_outline(fit, self.layout, index)).reduce(f32::max);
                let wanted = wanted().map(|(layout, _, index)| faint_outline(fit, layout, index)).reduce(f32::min);
                found.unwrap_or(0.0) - wanted.unwrap_or(0.0)
            }
            Cue::Mirrored => count(&[FlawKind::Mirrored]) as f32,
            Cue::Hidden => hidden.len() as f32,
            Cue::Neutral => absent()
                .filter(|(layout, _, index)| fit.kit.paints[kind(layout, *index).paint].is_neutral())
                .count() as f32,
            Cue::Camouflage if missing < misplacings().count() => 0.0,
            Cue::Camouflage => absent().map(|(layout, _, index)| camouflage(fit, layout, index)).fold(0.0, f32::max),
            Cue::FurtherFaults => (missing + misplaced).saturating_sub(1) as f32,
            Cue::MissingAndMisplaced => missing.min(misplaced) as f32,
            Cue::Slack => GOOD_FIT - self.fit,
            Cue::Covered => self.is_covered.into(),
            Cue::Unsteady => (!self.study.is_steady()).into(),
            Cue::OpenSlab => {
                found().any(|index| kind(self.layout, index).is_slab() && Sight::is_open(self.layout, index)).into()
            }
            Cue::ResizedParts => sizes.len() as f32,
            Cue::ResizingGain => resizing_gain,
        };
        let cues = Cues::from(Cue::ALL.map(amount));
        Accusation { flaws, hidden, lead, cues, size: sizes.into_iter().next() }
    }

    /// The index of a part's piece in the wrong reading, if it was found.
    fn piece(&self, at_fault: &Misplaced) -> Option<usize> {
        let found = at_fault.found?;
        self.wrong.pieces.iter().position(|piece| piece.pose.translation == found.translation)
    }

    /// The right reading, and a part's check and piece in it.
    fn place(&self, at_fault: Option<&Misplaced>) -> Option<(&Layout, &Check, usize)> {
        let ((layout, places), part) = (self.right.as_ref()?, at_fault.filter(|one| one.wanted.is_some())?.part);
        places.iter().find(|(check, _)| check.part == part).map(|&(check, index)| (layout, check, index))
    }

    /// What a reading earns with pieces that may not be there is taken off its lead. A flaw is not plain if its part
    /// is plainly in its right place too.
    fn lead_and_clarity(&self, flaws: &[Flaw]) -> (f32, f32) {
        let (fit, mut lead, mut clarity) = (self.study.fit(), self.lead, 0.0_f32);
        let counts = |flaw: &&Flaw| flaw.kind != FlawKind::SlabSide && (flaws.len() == 1 || !flaw.parts.is_empty());
        for flaw in flaws.iter().filter(counts) {
            let mut least = 1.0_f32;
            for index in flaw.parts.iter().filter_map(|one| self.piece(one)) {
                let sight = Sight::of(fit, self.layout, index);
                lead -= (1.0 - sight.clarity()) * sight.score.clamp(0.0, 2.0 * PART_COST);
                let stands = self.layout.standing_cost(fit, index) < TOPPLING;
                least = least.min(sight.clarity() * if stands { 1.0 } else { UNSTEADY });
            }
            let in_place = |one| self.place(Some(one)).map_or(0.0, |(_, check, _)| check.clarity);
            let alibi = flaw.parts.iter().map(in_place).reduce(f32::min).unwrap_or(0.0);
            clarity = clarity.max((1.0 - alibi * alibi) * if flaw.kind == FlawKind::Missing { 1.0 } else { least });
        }
        (lead, clarity * if self.wrong.floats(fit) { UNSTEADY } else { 1.0 })
    }
}

/// The share by which other sizes raise the best scene's score, and the parts that they change, the most changed first.
fn resized(study: &Study) -> (f32, Vec<Doubt>) {
    let (fit, best) = (study.fit(), study.best());
    let sizing = refine_sizes(&[(fit, best)], Footing::Standing);
    let errors =
        fit.kit.kinds.iter().zip(sizing.sizes).map(|(kind, size)| ((size - kind.part.size).amax(), kind, size));
    let mut off: Vec<_> = errors.filter(|(error, ..)| *error > WRONG_SIZE * fit.kit.thickness).collect();
    off.sort_by(|a, b| b.0.total_cmp(&a.0));
    let gain = (sizing.scenes[0].score - best.score) / best.score.max(PART_COST);
    let sizes = off.into_iter().map(|(_, kind, size)| Doubt::Size { part: kind.members[0], size: size.into() });
    (gain.clamp(0.0, MAX_RESIZING_GAIN), sizes.collect())
}
