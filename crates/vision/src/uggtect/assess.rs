//! What one photo says about a card. There is a verdict only where all plausible scenes agree.

use tableref_referee::uggtect::{Card, Comparison, Flaw, FlawKind, Part, Tolerance, compare};

use super::Monument;
use super::doubt::{Doubt, better_view};
use super::fit::{PART_COST, Scene};
use super::monument::placements;
use super::rivals::{flawed_scenes, right_scenes};
use super::sight::Sight;
use super::study::Study;

/// Score by which the best scene must beat every scene with a flaw, for the monument to be right.
const VALID_MARGIN: f32 = 12.0;
/// Score by which it must beat every right scene, for the monument to be wrong.
const INVALID_MARGIN: f32 = 40.0;
/// Share of the monument's outline that must lie on edges. Below it, the model is not what is in the picture.
const LEAST_OUTLINE: f32 = 0.55;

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
        let (scenes, lacking) =
            right_scenes(study.fit(), study.readings.best(), self.card, &comparison, self.tolerance);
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
        if !fits_well(&monument) {
            return Assessment { yaw, monument, flaws: Vec::new(), doubts: vec![Doubt::PoorFit] };
        }
        let mut doubts = if self.shape_comparison(study, best).flaws.is_empty() {
            self.doubts_of_right(study)
        } else {
            match self.doubts_of_wrong(study, &right) {
                doubts if doubts.is_empty() => {
                    return Assessment { yaw, flaws: sure_flaws(whole.flaws, &monument), monument, doubts };
                }
                doubts => doubts,
            }
        };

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
    fn doubts_of_wrong(&self, study: &Study, right: &[Scene]) -> Vec<Doubt> {
        let (fit, best) = (study.fit(), study.readings.best());
        // Hidden is not missing: a part that cannot be seen is not charged for.
        let charitable = |scene: &Scene| {
            let waived =
                Sight::of_all(fit, scene).into_iter().map(|sight| (PART_COST - sight.score).clamp(0.0, PART_COST));
            scene.score + waived.sum::<f32>()
        };
        let near = study.readings.all().iter().filter(|scene| scene.score > best.score - INVALID_MARGIN);
        let mut rivals: Vec<_> = right.iter().chain(near).map(|scene| (charitable(scene), scene)).collect();
        if std::env::var_os("TRACE").is_some() {
            eprintln!("MARGIN {:.0}", best.score - right.iter().map(charitable).fold(-9999.0, f32::max));
        }
        rivals.retain(|(score, _)| *score > best.score - INVALID_MARGIN);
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

fn fits_well(monument: &Monument) -> bool {
    let (on_edges, seen) = monument
        .parts
        .iter()
        .fold((0.0, 0.0), |(on_edges, seen), found| (on_edges + found.fit * found.visible, seen + found.visible));
    on_edges > f64::from(LEAST_OUTLINE) * seen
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
