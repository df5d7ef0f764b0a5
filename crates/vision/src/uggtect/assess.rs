//! What one photo says about a card. There is a verdict only where all plausible scenes agree.

use tableref_referee::uggtect::{Card, Comparison, Flaw, FlawKind, Part, Pose, Tolerance, compare};

use super::Monument;
use super::doubt::{Doubt, better_view};
use super::fit::{FLOATING, PART_COST, Scene, resize};
use super::hand::Hands;
use super::monument::placements;
use super::rivals::{flawed_scenes, levelled, pinned_scenes, right_scenes};
use super::sight::Sight;
use super::study::Study;

/// Score by which the best scene must beat every scene with a flaw, for the monument to be right.
const VALID_MARGIN: f32 = 12.0;
/// Score by which it must beat every right scene, for the monument to be wrong.
const INVALID_MARGIN: f32 = 40.0;
/// The same for a scene that may be a wrong reading.
const SHAKY_MARGIN: f32 = 200.0;
/// Share of a part's outline that must lie on edges for it to be blamed at the usual margin.
const CLEAR_OUTLINE: f32 = 0.68;
/// The parts' sizes are off if two differ by this share of the kit's thickness, and resizing gains this factor.
const WRONG_SIZE: (f64, f32) = (0.14, 1.25);

/// With no flaws and no doubts, the monument is right.
pub struct Assessment {
    pub monument: Monument,
    pub flaws: Vec<Flaw>,
    pub doubts: Vec<Doubt>,
    /// The turn that lays the card on the monument.
    pub yaw: f64,
}

pub struct Question<'a> {
    pub parts: &'a [Part],
    pub card: &'a Card,
    pub tolerance: &'a Tolerance,
}

impl Question<'_> {
    /// How a scene differs from the card in all but the slab's side, which shape does not show.
    fn shape_comparison(&self, study: &Study, scene: &Scene) -> Comparison {
        let mut comparison = compare(self.parts, self.card, &placements(study.fit(), scene), self.tolerance);
        comparison.flaws.retain(|flaw| flaw.kind != FlawKind::SlabSide);
        if matches!(&comparison.flaws[..], [only] if only.kind == FlawKind::Mirrored) {
            return comparison;
        }
        comparison.flaws.retain(|flaw| flaw.kind != FlawKind::Mirrored);
        comparison
    }

    /// Lets the card add starting points to the search. Gives the right scenes that were tried.
    fn try_card(&self, study: &mut Study) -> Vec<Scene> {
        let comparison = self.shape_comparison(study, study.readings.best());
        if comparison.flaws.is_empty() && comparison.borderline.is_empty() {
            return Vec::new();
        }
        let (mut scenes, lacking) =
            right_scenes(study.fit(), study.readings.best(), self.card, &comparison, self.tolerance);
        if let Some(levelled) = levelled(study.fit(), study.readings.best(), self.card) {
            let comparison = self.shape_comparison(study, &levelled);
            scenes.extend(right_scenes(study.fit(), &levelled, self.card, &comparison, self.tolerance).0);
        }
        if study.fit().free_camera.is_some() {
            scenes.extend(pinned_scenes(study.fit(), study.readings.best(), self.card));
        }
        study.also_try(scenes.clone(), lacking);
        scenes
    }

    pub fn assess(&self, study: &mut Study) -> Assessment {
        let before = study.readings.best().score;
        let mut right = self.try_card(study);
        if study.readings.best().score > before + INVALID_MARGIN {
            right.extend(self.try_card(study));
        }
        let (study, best) = (&*study, study.readings.best());
        let monument = Monument::of(study, best);
        if std::env::var_os("TRACE").is_some() {
            for s in study.readings.all().iter().take(1).chain(right.iter().max_by(|a, b| a.score.total_cmp(&b.score)))
            {
                let l = s.layout(study.fit());
                eprintln!("scene {:.0} f {:.0}", s.score, s.camera.focal / study.window.scale);
                for (i, (p, g)) in s.pieces.iter().zip(Sight::of_all(study.fit(), s)).enumerate() {
                    let c = p.centre();
                    eprintln!(
                        "  {:8} {:6.1} {:6.1} {:6.1} up {:.2} vis {:.2} out {:.2} score {:.0} stand {:.0}",
                        study.kit.kinds[p.kind].part.name,
                        c.x,
                        c.y,
                        c.z,
                        (p.pose.rotation * nalgebra::Vector3::z()).z,
                        g.visible,
                        g.outline,
                        g.score,
                        l.standing_cost(study.fit(), i)
                    );
                }
            }
        }
        let whole = compare(self.parts, self.card, &monument.placements(), self.tolerance);
        let yaw = whole.table_from_card.rotation.euler_angles().2;
        let mut doubts = Vec::new();
        let shape = self.shape_comparison(study, best);
        if let Some(doubt) = self.obstacle(study, &monument, &shape, &right) {
            return Assessment { yaw, monument, flaws: Vec::new(), doubts: vec![doubt] };
        } else if shape.flaws.is_empty() {
            doubts = self.doubts_of_right(study);
        } else {
            doubts.extend(self.doubts_of_wrong(study, &right, margin_to_accuse(study, &whole)));
            if doubts.is_empty() {
                return Assessment { yaw, flaws: sure_flaws(whole.flaws, &monument), monument, doubts };
            }
        }

        // The slab's side decides on its own, whatever else is hidden.
        let wrong_side = whole.flaws.iter().find(|flaw| flaw.kind == FlawKind::SlabSide);
        match (monument.parts.iter().find(|found| !found.side_is_sure), wrong_side) {
            (Some(slab), _) => doubts.push(Doubt::SlabSide(slab.placement.part)),
            (None, Some(flaw)) if doubts.is_empty() || lies_level(flaw) => {
                return Assessment { yaw, flaws: vec![flaw.clone()], monument, doubts: Vec::new() };
            }
            (None, Some(flaw)) => doubts.push(Doubt::SlabSide(flaw.parts[0].part)),
            (None, None) if doubts.is_empty() && !whole.flaws.is_empty() => {
                return Assessment { yaw, flaws: whole.flaws, monument, doubts };
            }
            (None, None) => {}
        }
        doubts.extend(whole.borderline.into_iter().map(Doubt::Borderline));
        Assessment { yaw, monument, flaws: Vec::new(), doubts }
    }

    /// A reason why the best scene must not be taken for the monument at all.
    fn obstacle(&self, study: &Study, monument: &Monument, shape: &Comparison, right: &[Scene]) -> Option<Doubt> {
        let (fit, best) = (study.fit(), study.readings.best());
        if monument.fits_well() && shape.flaws.is_empty() {
            return None;
        }
        let is_sparse = 2 * monument.parts.len() < self.card.placements.len();
        if !monument.fits_well() || shape.flaws.iter().any(|flaw| flaw.kind == FlawKind::Missing) {
            let hands = Hands::beside(fit, best);
            let is_hidden = right.iter().take(1).chain([best]).any(|scene| hands.reach(fit, scene));
            if is_hidden || (hands.are_in_view() && !study.is_convincing()) {
                return Some(Doubt::Hand);
            }
        }
        let poor_fit = (!monument.fits_well()).then_some(Doubt::PoorFit);
        wrong_size(study).or(poor_fit).or(is_sparse.then_some(Doubt::Nothing))
    }

    /// The best scene is right. These are the parts that a scene almost as good has wrong.
    fn doubts_of_right(&self, study: &Study) -> Vec<Doubt> {
        let (fit, best) = (study.fit(), study.readings.best());
        let flawed = flawed_scenes(fit, best, self.tolerance);
        let close = study.readings.all().iter().chain(&flawed).filter(|rival| rival.score > best.score - VALID_MARGIN);
        let differs = |rival: &&Scene| {
            let is_kept = |piece| rival.pieces.iter().any(|other| other.is_like(fit.kit, piece, 2.0, 0.1));
            rival.pieces.len() != best.pieces.len() || !best.pieces.iter().all(is_kept)
        };
        let mut doubts = Vec::new();
        for rival in close.filter(differs) {
            for at_fault in self.shape_comparison(study, rival).flaws.iter().flat_map(|flaw| &flaw.parts) {
                if std::env::var_os("TRACE").is_some() {
                    eprintln!(
                        "rival {:.0} {} {:?} {:?}",
                        rival.score - best.score,
                        self.parts[at_fault.part].name,
                        at_fault.found.map(|p| (
                            p.translation.vector.map(f64::round).data,
                            (p.rotation * nalgebra::Vector3::z()).map(|v| (v * 10.).round()).data
                        )),
                        self.shape_comparison(study, rival).flaws.iter().map(|f| f.kind).collect::<Vec<_>>()
                    );
                }
                let kind = fit.kit.kind_of(at_fault.part);
                let scene = if at_fault.wanted.is_some() { best } else { rival };
                let index = scene.pieces.iter().position(|piece| Some(piece.kind) == kind);
                doubts.extend(
                    index.map(|index| Doubt::Unseen { part: at_fault.part, look: better_view(fit, scene, index) }),
                );
            }
        }
        doubts
    }

    /// The best scene is wrong. These are the parts that, unseen, would make a right one as good.
    fn doubts_of_wrong(&self, study: &Study, right: &[Scene], margin: f32) -> Vec<Doubt> {
        let (fit, best) = (study.fit(), study.readings.best());
        // Hidden is not missing: a part that cannot be seen is not charged for.
        let charitable = |scene: &Scene| {
            let waived =
                Sight::of_all(fit, scene).into_iter().map(|sight| (PART_COST - sight.score).clamp(0.0, PART_COST));
            scene.score + waived.sum::<f32>()
        };
        let near = study.readings.all().iter().filter(|scene| scene.score > best.score - margin);
        let mut rivals: Vec<_> = right.iter().chain(near).map(|scene| (charitable(scene), scene)).collect();
        if std::env::var_os("TRACE").is_some() {
            eprintln!("MARGIN {:.0}", best.score - right.iter().map(charitable).fold(-9999.0, f32::max));
        }
        rivals.retain(|(score, _)| *score > best.score - margin);
        rivals.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((_, rival)) = rivals.iter().find(|(_, scene)| self.shape_comparison(study, scene).flaws.is_empty())
        else {
            return Vec::new();
        };
        let sights = Sight::of_all(fit, rival);
        let is_unseen = |&index: &usize| {
            let is_found = best
                .pieces
                .iter()
                .any(|piece| piece.is_like(fit.kit, &rival.pieces[index], self.tolerance.fine_mm / 2.0, 0.3));
            !is_found || sights[index].score < PART_COST + VALID_MARGIN
        };
        let parts = placements(fit, rival);
        let unseen = (0..sights.len())
            .filter(is_unseen)
            .map(|index| Doubt::Unseen { part: parts[index].part, look: better_view(fit, rival, index) });
        let doubts: Vec<_> = unseen.collect();
        if doubts.is_empty() { vec![Doubt::Unclear] } else { doubts }
    }
}

/// A scene that floats, or blames a part that it hardly sees, may be a wrong reading, so it needs a far wider lead.
fn margin_to_accuse(study: &Study, comparison: &Comparison) -> f32 {
    let (fit, best) = (study.fit(), study.readings.best());
    let layout = best.layout(fit);
    let floats = layout.members(fit).into_iter().any(|index| layout.standing_cost(fit, index) >= FLOATING);
    let is_clear = |pose: Pose| {
        let index = best.pieces.iter().position(|piece| piece.pose.translation == pose.translation);
        index.is_some_and(|index| Sight::of(fit, &layout, index).outline >= CLEAR_OUTLINE)
    };
    let has_clear_flaw = comparison
        .flaws
        .iter()
        .any(|flaw| flaw.kind == FlawKind::Missing || flaw.parts.iter().filter_map(|one| one.found).all(is_clear));
    match (floats, fit.free_camera) {
        (true, Some(_)) => f32::INFINITY,
        (false, _) if has_clear_flaw => INVALID_MARGIN,
        _ => SHAKY_MARGIN,
    }
}

/// The part whose size is furthest off, if the monument fits far better with its parts resized.
fn wrong_size(study: &Study) -> Option<Doubt> {
    let (fit, best) = (study.fit(), study.readings.best());
    let layout = best.layout(fit);
    let (mut before, mut after, mut off) = (0.0, 0.0, Vec::new());
    for index in layout.members(fit) {
        let (piece, sight) = (&best.pieces[index], Sight::of(fit, &layout, index));
        let (resized, kind) =
            (resize(fit, &best.camera, piece, &layout.in_front_of(index)), &fit.kit.kinds[piece.kind]);
        (before, after) = (before + sight.score.max(0.0), after + resized.score.max(sight.score).max(0.0));
        if (resized.size - kind.part.size).amax() > WRONG_SIZE.0 * fit.kit.thickness
            && resized.score > sight.score + VALID_MARGIN
        {
            off.push((resized.score - sight.score, Doubt::Size { part: kind.members[0], size: resized.size }));
        }
    }
    let worst = off.iter().max_by(|a, b| a.0.total_cmp(&b.0));
    worst.filter(|_| off.len() >= 2 && after > WRONG_SIZE.1 * before).map(|(_, doubt)| doubt.clone())
}

/// An upright slab's side depends on how the card is lined up. A level one's does not.
fn lies_level(flaw: &Flaw) -> bool {
    flaw.parts[0].wanted.is_some_and(|pose| (pose.rotation * nalgebra::Vector3::z()).z.abs() > 0.5)
}

/// Leaves out a slab's side that was only a guess.
fn sure_flaws(mut flaws: Vec<Flaw>, monument: &Monument) -> Vec<Flaw> {
    flaws.retain(|flaw| flaw.kind != FlawKind::SlabSide || monument.parts.iter().all(|found| found.side_is_sure));
    flaws
}
