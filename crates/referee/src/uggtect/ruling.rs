//! The verdict on a monument, from the sum of what its views say.

use super::cues::odds;
use super::{Accusation, Check, Cue, Doubt, Flaw, FlawKind, RIVALS, Testimony};
use crate::Verdict;

/// With those of [`Cue`], every number that decides a verdict on a monument. They were set from the practice renders
/// and the trials' misses. `trials monuments --fit` proposes others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// By how much a part in its place must beat each rival.
    pub valid_margin: f32,
    /// How much less is needed for a part that is plainly seen. A flaw that looks just the same is a rare accident.
    pub trust: f32,
    /// Share of a part that must show, over all views.
    pub min_visible: f32,
    /// By how much a reading with a flaw must beat every right one, whatever else speaks for it.
    pub min_lead: f32,
    /// The log odds of a flaw from which a monument is invalid.
    pub invalid_odds: f32,
    /// The log odds that the signs of a misreading may take from a view, before it is left out.
    pub max_misreading: f32,
    /// By how much a part between fine and flaw must beat a fine one.
    pub border_margin: f32,
    /// By how much a reading with a part too many may lead, before it raises a doubt.
    pub surplus_margin: f32,
    /// Share of the outline on edges from which a view counts.
    pub min_fit: f32,
    /// Squares of a part's thickness that may be left unexplained.
    pub max_unexplained: f32,
    /// The log odds from which a slab is believed to show its right side.
    pub right_side_odds: f32,
    /// The same for its wrong side.
    pub wrong_side_odds: f32,
}

impl Weights {
    /// For a claim or a dispute, where another look can be asked for.
    pub const USUAL: Self = Self {
        valid_margin: 14.0,
        trust: 22.0,
        min_visible: 0.12,
        min_lead: 30.0,
        invalid_odds: 1.8,
        max_misreading: 2.0,
        border_margin: 20.0,
        surplus_margin: 5.0,
        min_fit: 0.62,
        max_unexplained: 0.45,
        right_side_odds: 0.5,
        wrong_side_odds: 3.2,
    };

    /// A recording gives no other look, so there a right reading need only be the best.
    pub const FOR_RECORDINGS: Self = Self { valid_margin: 0.0, trust: 5.0, ..Self::USUAL };
}

/// The verdict of all views together.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    /// Whether the monument matches the card.
    pub verdict: Verdict,
    /// Index of the view that shows it best. The flaws and the doubt are in its frame.
    pub view: usize,
    /// What is wrong, if it is invalid.
    pub flaws: Vec<Flaw>,
    /// Why, if it is unsure.
    pub doubt: Option<Doubt>,
}

impl Ruling {
    /// No verdict, for this reason.
    pub fn unsure(view: usize, doubt: Doubt) -> Self {
        Self { verdict: Verdict::Unsure, view, flaws: Vec::new(), doubt: Some(doubt) }
    }
}

type View<'a> = (usize, &'a Testimony);

/// Adds up the views of one monument against one card.
pub fn weigh(views: &[&Testimony], weights: &Weights) -> Ruling {
    let counts = |(_, view): &View| hindrance(view, weights).is_none();
    let counted: Vec<View> = views.iter().copied().enumerate().filter(counts).collect();
    let or_hand =
        |view: usize, doubt: Doubt| Ruling::unsure(view, if views[view].has_hand { Doubt::Hand } else { doubt });
    let Some(&(first, _)) = counted.first() else {
        let obstacle = views.first().and_then(|view| hindrance(view, weights));
        return obstacle.map_or(Ruling::unsure(0, Doubt::Nothing), |doubt| or_hand(0, doubt));
    };
    // A view with something in the way, or that is misread, proves nothing against one that finds all right.
    let is_enough = |other: &View| counted.len() > 1 && weigh(&[other.1], weights).verdict == Verdict::Valid;
    let is_settled = |(view, doubt): &(usize, Doubt)| {
        (matches!(doubt, Doubt::Unseen { .. }) || views[*view].accusation.is_some()) && counted.iter().any(is_enough)
    };
    let doubt = doubt(&counted, weights).filter(|doubt| !is_settled(doubt));
    let convicting =
        counted.iter().find_map(|&(index, view)| Some((index, proven(view, &counted, weights)?.flaws.clone())));
    let wrong_side = || {
        let mut sides = counted.iter().flat_map(|&(index, view)| view.sides.iter().map(move |side| (index, side)));
        sides.find_map(|(index, side)| {
            Some((
                index,
                vec![
                    side.flaw
                        .clone()
                        .filter(|_| side.odds > weights.wrong_side_odds && (side.is_level || doubt.is_none()))?,
                ],
            ))
        })
    };
    if let Some((view, flaws)) = convicting.or_else(wrong_side) {
        // A part too many may be hidden from a view that finds all else right.
        let is_disputed = flaws.iter().any(|flaw| flaw.kind != FlawKind::Extra) && counted.iter().any(is_enough);
        return match is_disputed {
            true => Ruling::unsure(view, Doubt::Conflict),
            false => Ruling { verdict: Verdict::Invalid, view, flaws, doubt: None },
        };
    }
    match doubt.or_else(|| Some((first, Doubt::SlabSide(unsettled_side(&counted, weights)?)))) {
        Some((view, doubt @ Doubt::Borderline(_))) => Ruling::unsure(view, doubt),
        Some((view, doubt)) => or_hand(view, doubt),
        None => {
            let view = counted.iter().find(|(_, view)| view.accusation.is_none()).map_or(first, |view| view.0);
            Ruling { verdict: Verdict::Valid, view, flaws: Vec::new(), doubt: None }
        }
    }
}

/// Why a view is left out, if it is.
fn hindrance(view: &Testimony, weights: &Weights) -> Option<Doubt> {
    let unproven = view.accusation.as_ref().filter(|_| proven(view, &[], weights).is_none());
    let misread = unproven.and_then(|Accusation { cues, size, .. }| {
        let [by_sizes, otherwise] = [-odds(cues, &Cue::OF_SIZES), -odds(cues, &Cue::OF_MISREADING)];
        let doubt = size.clone().filter(|_| by_sizes > otherwise).unwrap_or(Doubt::PoorFit);
        (by_sizes + otherwise > weights.max_misreading).then_some(doubt)
    });
    view.obstacle.clone().or(misread).or((view.fit < weights.min_fit).then_some(Doubt::PoorFit))
}

impl Testimony {
    /// Its accusation, if that is of a part's place, and nothing could be lying over a part that it misses.
    pub fn charge(&self, weights: &Weights) -> Option<&Accusation> {
        let accusation = self.accusation.as_ref()?;
        let has = |is_it: fn(FlawKind) -> bool| accusation.flaws.iter().any(|flaw| is_it(flaw.kind));
        let may_be_covered = self.has_hand || self.unexplained > weights.max_unexplained;
        (has(|kind| kind != FlawKind::SlabSide) && !(may_be_covered && has(|kind| kind == FlawKind::Missing)))
            .then_some(accusation)
    }
}

/// A view's accusation, if it is likely enough, with the leads of all views that blame one of the same parts.
fn proven<'a>(view: &'a Testimony, all: &[View], weights: &Weights) -> Option<&'a Accusation> {
    let own = view.charge(weights)?;
    let blamed = |accusation: &Accusation| -> Vec<usize> {
        accusation.flaws.iter().flat_map(|flaw| &flaw.parts).map(|at_fault| at_fault.part).collect()
    };
    let agrees = |other: &&Accusation| blamed(other).iter().any(|part| blamed(own).contains(part));
    let agreeing = all.iter().filter_map(|(_, other)| other.accusation.as_ref()).filter(agrees);
    let (mut cues, lead) = (own.cues, agreeing.map(|other| other.lead).sum::<f32>().max(own.lead));
    cues[Cue::Lead as usize] = Cue::of_lead(lead);
    (lead > weights.min_lead && odds(&cues, &Cue::ALL) > weights.invalid_odds).then_some(own)
}

/// What keeps the monument's shape from being called right, and the view that says so.
fn doubt(views: &[View], weights: &Weights) -> Option<(usize, Doubt)> {
    let (first, checks) = (views[0].0, &views[0].1.checks);
    let borderline = views.iter().find_map(|(index, view)| {
        let (flaw, _) = view.borderline.clone().filter(|(_, lead)| *lead > weights.border_margin)?;
        Some((*index, Doubt::Borderline(flaw)))
    });
    let shortfalls = (0..checks.len()).map(|place| {
        let all: Vec<_> = views.iter().filter_map(|(_, view)| view.checks.get(place)).collect();
        (shortfall(&all, weights), &checks[place])
    });
    let weakest = shortfalls.filter(|(short, _)| *short > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
    let unseen = weakest.map(|(_, check)| (first, Doubt::Unseen { part: check.part, look: check.look }));
    let besides = views.iter().find_map(|(index, view)| match view {
        _ if view.unexplained > weights.max_unexplained => Some((*index, Doubt::Stranger)),
        _ if view.surplus > weights.surplus_margin || view.checks.is_empty() => Some((*index, Doubt::Unclear)),
        _ => None,
    });
    borderline.or(unseen).or(besides)
}

/// By how much one part's checks together fall short of confirming it.
fn shortfall(checks: &[&Check], weights: &Weights) -> f32 {
    if checks.iter().map(|check| check.visible).sum::<f32>() < weights.min_visible {
        return f32::INFINITY;
    }
    let margins = (0..RIVALS).map(|rival| checks.iter().map(|check| check.margins[rival]).sum::<f32>());
    let clarity = checks.iter().map(|check| check.clarity).fold(0.0, f32::max);
    weights.valid_margin - weights.trust * clarity - margins.fold(f32::MAX, f32::min)
}

/// A slab that no view surely sees from its right side.
fn unsettled_side(views: &[View], weights: &Weights) -> Option<usize> {
    let sides = || views.iter().flat_map(|(_, view)| &view.sides);
    sides().map(|side| side.part).find(|&part| {
        !sides().any(|side| side.part == part && side.odds > weights.right_side_odds && side.flaw.is_none())
    })
}

/// Whether one mend would make a monument right. With a part missing, it is only not finished yet.
pub fn is_near_miss(flaws: &[Flaw]) -> bool {
    let mut mends = flaws.iter().filter(|flaw| flaw.kind != FlawKind::Mirrored);
    !flaws.is_empty() && mends.clone().count() <= 1 && mends.all(|flaw| flaw.kind != FlawKind::Missing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::uggtect::{Cues, Direction, Misplaced, Viewpoint};

    const LOOK: Viewpoint = Viewpoint { side: Direction::Back, is_low: false };
    const TOO_LONG: Doubt = Doubt::Size { part: 0, size: [20.0, 20.0, 90.0] };
    const WEIGHTS: Weights = Weights::USUAL;

    fn view(margins: [f32; 2]) -> Testimony {
        let check =
            |part: usize| Check { part, visible: 0.5, clarity: 0.0, margins: [margins[part]; RIVALS], look: LOOK };
        Testimony { fit: 0.9, checks: vec![check(0), check(1)], ..Testimony::default() }
    }

    fn accusing(kind: FlawKind, lead: f32) -> Testimony {
        let flaws = vec![Flaw { kind, parts: vec![Misplaced { part: 1, found: None, wanted: None }] }];
        let cues = Cues::ith(Cue::Prior as usize, 1.0) + Cues::ith(Cue::Clarity as usize, 1.0);
        let accusation = Accusation { flaws, hidden: Vec::new(), lead, cues, size: Some(TOO_LONG) };
        Testimony { accusation: Some(accusation), ..view([100.0, -lead]) }
    }

    fn with_cues(mut view: Testimony, amounts: &[(Cue, f32)]) -> Testimony {
        for (cue, amount) in amounts {
            view.accusation.as_mut().unwrap().cues[*cue as usize] = *amount;
        }
        view
    }

    #[test]
    fn a_part_that_is_seen_badly_twice_is_placed() {
        let faint = view([100.0, 0.7 * WEIGHTS.valid_margin]);
        assert_eq!(weigh(&[&faint], &WEIGHTS), Ruling::unsure(0, Doubt::Unseen { part: 1, look: LOOK }));
        assert_eq!(weigh(&[&faint, &faint], &WEIGHTS).verdict, Verdict::Valid);
    }

    #[test]
    fn two_faint_sights_of_one_flaw_prove_it() {
        let faint = accusing(FlawKind::Moved, 22.0);
        assert_eq!(weigh(&[&faint], &WEIGHTS).verdict, Verdict::Unsure);
        assert_eq!(weigh(&[&faint, &faint], &WEIGHTS).verdict, Verdict::Invalid);
    }

    #[test]
    fn a_right_view_disputes_a_wrong_one_unless_the_flaw_may_be_hidden_from_it() {
        let right = view([100.0; 2]);
        assert_eq!(weigh(&[&right, &accusing(FlawKind::Moved, 300.0)], &WEIGHTS), Ruling::unsure(1, Doubt::Conflict));
        assert_eq!(weigh(&[&right, &accusing(FlawKind::Extra, 300.0)], &WEIGHTS).verdict, Verdict::Invalid);
    }

    #[test]
    fn a_part_that_leaves_a_trace_is_not_called_missing() {
        let mut view = accusing(FlawKind::Missing, 300.0);
        assert_eq!(weigh(&[&view], &WEIGHTS).verdict, Verdict::Invalid);
        view = with_cues(view, &[(Cue::Edges, -0.6)]);
        assert_eq!(weigh(&[&view], &WEIGHTS).doubt, Some(Doubt::Unseen { part: 1, look: LOOK }));
    }

    #[test]
    fn a_reading_that_barely_leads_convicts_nobody() {
        let mirrored = |lead| with_cues(accusing(FlawKind::Mirrored, lead), &[(Cue::Mirrored, 1.0)]);
        assert_eq!(weigh(&[&mirrored(0.5 * WEIGHTS.min_lead)], &WEIGHTS).verdict, Verdict::Unsure);
        assert_eq!(weigh(&[&mirrored(2.0 * WEIGHTS.min_lead)], &WEIGHTS).verdict, Verdict::Invalid);
    }

    #[test]
    fn a_misread_view_names_the_weightier_cause_and_does_not_count_against_others() {
        let misread = |amounts| with_cues(accusing(FlawKind::Moved, 100.0), amounts);
        let resized = misread(&[(Cue::ResizedParts, 2.0), (Cue::ResizingGain, 0.15), (Cue::Slack, 0.1)]);
        assert_eq!(weigh(&[&resized], &WEIGHTS).doubt, Some(TOO_LONG));
        let loose = misread(&[(Cue::ResizedParts, 1.0), (Cue::FurtherFaults, 2.0), (Cue::Slack, 0.15)]);
        assert_eq!(weigh(&[&loose], &WEIGHTS).doubt, Some(Doubt::PoorFit));
        let faint = view([100.0, 0.7 * WEIGHTS.valid_margin]);
        assert_eq!(weigh(&[&loose, &faint, &faint], &WEIGHTS).verdict, Verdict::Valid);
    }

    #[test]
    fn nothing_is_missing_under_a_hand_and_nothing_is_right_with_a_stranger_on_it() {
        let covered = Testimony { has_hand: true, ..accusing(FlawKind::Missing, 300.0) };
        assert_eq!(weigh(&[&covered], &WEIGHTS).doubt, Some(Doubt::Hand));
        let burdened = Testimony { unexplained: 2.0, ..view([100.0; 2]) };
        assert_eq!(weigh(&[&burdened], &WEIGHTS).doubt, Some(Doubt::Stranger));
        assert_eq!(weigh(&[], &WEIGHTS).doubt, Some(Doubt::Nothing));
    }
}
