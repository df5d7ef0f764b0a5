//! What one photo says about a card. There is a verdict only where all plausible scenes agree.

use nalgebra::Vector3;
use rayon::prelude::*;
use tableref_referee::uggtect::{Card, Comparison, Doubt, Flaw, FlawKind, Part, Pose, Tolerance, compare};

use super::Monument;
use super::better_view::better_view;
use super::fit::{FLOATING, PART_COST, Piece, Scene, TOPPLING};
use super::monument::placements;
use super::obstacle::obstacle;
use super::rivals::{flawed_scenes, levelled, pinned_scenes, right_scenes};
use super::sight::Sight;
use super::study::Study;

/// Score by which a right scene must beat every scene with a flaw, for the monument to be right.
const VALID_MARGIN: f32 = 10.0;
/// Score by which the best scene must beat every right one, for the monument to be wrong.
const INVALID_MARGIN: f32 = 34.0;
/// Score by which a scene with a part between fine and flaw must beat one with none.
const BORDER_MARGIN: f32 = 20.0;
/// The same as `INVALID_MARGIN`, for a best scene that may be a wrong reading.
const SHAKY_MARGIN: f32 = 200.0;
/// Share of a part's outline that must lie on edges for it to be blamed at the usual margin.
const CLEAR_OUTLINE: f32 = 0.68;
/// A part's cost guards against chance among the thousands of poses that a search tries. Checking one pose
/// that the card names needs only this much.
const CHECKED_PART_COST: f32 = 10.0;
/// The least share in view, and of its outline on edges, at which a part counts as checked.
const CHECKED: (f32, f32) = (0.12, 0.5);

/// Share of a part that must show for a clear outline to confirm it.
const CONFIRMING_VIEW: f32 = 0.3;
/// Share of a piece's outline on edges below which it may be only a shadow or a stain.
const GHOST_OUTLINE: f32 = 0.5;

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
    /// Whether another photo can be asked for. In a recording it cannot, so there a right scene need only be the best.
    pub can_ask_again: bool,
}

impl Question<'_> {
    pub fn assess(&self, study: &mut Study) -> Assessment {
        let _stage = tracing::debug_span!("assess").entered();
        let before = study.best().score;
        let mut right = self.try_card(study);
        if study.best().score > before + INVALID_MARGIN {
            right.extend(self.try_card(study));
        }
        let study = &*study;
        let near = study
            .readings
            .all()
            .iter()
            .chain(&right)
            .filter(|scene| scene.score > study.best().score - 2.0 * PART_COST);
        let mut near: Vec<_> =
            near.collect::<Vec<_>>().into_par_iter().map(|scene| (self.checked_score(study, scene), scene)).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_right = self.shape_flaws(study, near[0].1).is_empty();
        let scene = if is_right { near[0].1 } else { study.best() };

        let monument = Monument::of(study, scene);
        let comparison = compare(self.parts, self.card, &monument.placements(), self.tolerance);
        let (flaws, doubts) = if let Some(doubt) =
            obstacle(study, &monument, self.card, &comparison, is_right, right.first())
        {
            (Vec::new(), vec![doubt])
        } else if is_right {
            // A part is on the border only if the picture rules out that it is fine.
            let mut plausible = near.iter().take_while(|(score, _)| *score > near[0].0 - BORDER_MARGIN);
            let may_be_fine = plausible.any(|(_, scene)| {
                self.comparison(study, scene).borderline.is_empty() && self.shape_flaws(study, scene).is_empty()
            });
            let borderline = comparison.borderline.iter().filter(|_| !may_be_fine).cloned().map(Doubt::Borderline);
            with_slab_side(
                &monument,
                &comparison,
                self.doubts_of_right(study, &near).into_iter().chain(borderline).collect(),
            )
        } else {
            with_slab_side(&monument, &comparison, self.doubts_of_wrong(study, &right, self.margin_to_accuse(study)))
        };
        Assessment { monument, flaws, doubts, yaw: comparison.table_from_card.rotation.euler_angles().2 }
    }

    fn comparison(&self, study: &Study, scene: &Scene) -> Comparison {
        compare(self.parts, self.card, &placements(study.fit(), scene), self.tolerance)
    }

    /// How a scene differs from the card in all but the slab's side, which its shape does not show.
    fn shape_flaws(&self, study: &Study, scene: &Scene) -> Vec<Flaw> {
        let mut flaws = self.comparison(study, scene).flaws;
        let is_mirrored = matches!(&flaws[..], [only] if only.kind == FlawKind::Mirrored);
        flaws.retain(|flaw| is_mirrored || !matches!(flaw.kind, FlawKind::SlabSide | FlawKind::Mirrored));
        flaws
    }

    /// Lets the card add starting points to the search. Gives the right scenes that were tried.
    fn try_card(&self, study: &mut Study) -> Vec<Scene> {
        let (fit, best) = (study.fit(), study.best());
        let comparison = self.comparison(study, best);
        if comparison.borderline.is_empty() && comparison.flaws.iter().all(|flaw| flaw.kind == FlawKind::SlabSide) {
            return Vec::new();
        }
        let (mut scenes, lacking) = right_scenes(fit, best, self.card, &comparison, self.tolerance);
        if let Some(levelled) = levelled(fit, best, self.card) {
            scenes
                .extend(right_scenes(fit, &levelled, self.card, &self.comparison(study, &levelled), self.tolerance).0);
        }
        if fit.free_camera.is_some() {
            scenes.extend(pinned_scenes(fit, best, self.card));
        }
        study.also_try(scenes.clone(), lacking);
        scenes
    }

    fn is_on_card(&self, study: &Study, piece: &Piece) -> bool {
        self.card.placements.iter().any(|placement| study.kit.kind_of(placement.part) == Some(piece.kind))
    }

    fn checked_score(&self, study: &Study, scene: &Scene) -> f32 {
        let (fit, layout) = (study.fit(), scene.layout(study.fit()));
        let members = layout.members(fit).into_iter().filter(|&index| self.is_on_card(study, &scene.pieces[index]));
        let checked = members.filter(|&index| is_checked(&Sight::of(fit, &layout, index))).count();
        scene.score + (PART_COST - CHECKED_PART_COST) * checked.min(self.card.placements.len()) as f32
    }

    /// The first of `near` is right. These are its parts that were not seen, or that a scene almost as good has wrong.
    fn doubts_of_right(&self, study: &Study, near: &[(f32, &Scene)]) -> Vec<Doubt> {
        let (fit, (score, right)) = (study.fit(), near[0]);
        let unseen = |part: usize, scene: &Scene| {
            let index = scene.pieces.iter().position(|piece| Some(piece.kind) == fit.kit.kind_of(part))?;
            Some(Doubt::Unseen { part, look: better_view(fit, scene, index) })
        };
        let (layout, named) = (right.layout(fit), placements(fit, right));
        let hidden =
            layout.members(fit).into_iter().filter(|&index| Sight::of(fit, &layout, index).visible < CHECKED.0);
        let mut doubts: Vec<_> = hidden.filter_map(|index| unseen(named[index].part, right)).collect();

        let flawed = flawed_scenes(fit, right, self.tolerance);
        let flawed = flawed
            .iter()
            .filter(|scene| scene.score > right.score - PART_COST)
            .map(|scene| (self.checked_score(study, scene), scene));
        let differs = |rival: &Scene| {
            let is_kept = |piece| rival.pieces.iter().any(|other| other.is_like(fit.kit, piece, 2.0, 0.1));
            rival.pieces.len() != right.pieces.len() || !right.pieces.iter().all(is_kept)
        };
        // A flaw that fits as well as a part that is plainly where the card wants it would be a rare accident of the view.
        let is_confirmed = |part: usize| {
            let mut alike =
                (0..named.len()).filter(|&index| self.parts[named[index].part].stands_in_for(&self.parts[part]));
            alike.all(|index| {
                let sight = Sight::of(fit, &layout, index);
                sight.visible >= CONFIRMING_VIEW && sight.outline >= CLEAR_OUTLINE
            })
        };
        for (rival_score, rival) in near.iter().copied().chain(flawed) {
            if rival_score <= score - VALID_MARGIN || !differs(rival) {
                continue;
            }
            let is_ahead = rival_score > score;
            // A part that is not on the card must earn its cost before it raises a doubt, and a scene must stand.
            let is_unlikely = rival.pieces.len() > right.pieces.len() || (rival.floats(fit) && !right.floats(fit));
            if !is_ahead && (is_unlikely || !self.can_ask_again) {
                continue;
            }
            for flaw in self.shape_flaws(study, rival) {
                if is_ahead || !flaw.parts.iter().any(|one| one.wanted.is_some() && is_confirmed(one.part)) {
                    let at_fault = flaw
                        .parts
                        .iter()
                        .filter_map(|one| unseen(one.part, if one.wanted.is_some() { right } else { rival }));
                    doubts.extend(at_fault.chain((flaw.kind == FlawKind::Mirrored).then_some(Doubt::Unclear)));
                }
            }
        }
        doubts
    }

    /// By how much the best scene must beat every right one. What it earns with pieces that may not be there does not count.
    fn margin_to_accuse(&self, study: &Study) -> f32 {
        let (fit, best) = (study.fit(), study.best());
        let (layout, comparison) = (best.layout(fit), self.comparison(study, best));
        let members = layout.members(fit);
        let blamed = |index: usize| {
            let mut found = comparison.flaws.iter().flat_map(|flaw| &flaw.parts).filter_map(|one| one.found);
            found.any(|pose| pose.translation == best.pieces[index].pose.translation)
        };
        let is_ghost = |index: usize| {
            let is_adrift = !members.contains(&index) && layout.standing_cost(fit, index) >= FLOATING;
            blamed(index) && (is_adrift || Sight::of(fit, &layout, index).outline < GHOST_OUTLINE)
        };
        let solid = (0..best.pieces.len()).filter(|&index| !is_ghost(index)).map(|index| best.pieces[index]);
        let solid = Scene::new(fit, best.camera, solid.collect());
        (best.score - solid.score).max(0.0) + self.lead_needed(study, &solid)
    }

    /// A scene that floats, or blames only parts that it hardly sees, may be a wrong reading, so it needs a far wider lead.
    fn lead_needed(&self, study: &Study, scene: &Scene) -> f32 {
        let (fit, layout) = (study.fit(), scene.layout(study.fit()));
        let is_clear = |pose: Pose| {
            let index = scene.pieces.iter().position(|piece| piece.pose.translation == pose.translation);
            index.is_some_and(|index| {
                Sight::of(fit, &layout, index).outline >= CLEAR_OUTLINE && layout.standing_cost(fit, index) < TOPPLING
            })
        };
        let is_plain =
            |flaw: &Flaw| flaw.kind == FlawKind::Missing || flaw.parts.iter().filter_map(|one| one.found).all(is_clear);
        match (scene.floats(fit), fit.free_camera) {
            (true, Some(_)) if !study.fits_closely() => f32::INFINITY,
            (false, _) if self.comparison(study, scene).flaws.iter().any(is_plain) => INVALID_MARGIN,
            _ => SHAKY_MARGIN,
        }
    }

    /// The best scene is wrong. These are the parts that, unseen, would make a right one as good.
    fn doubts_of_wrong(&self, study: &Study, right: &[Scene], margin: f32) -> Vec<Doubt> {
        let (fit, best) = (study.fit(), study.best());
        // Hidden is not missing: a part that cannot be seen is not charged for.
        let charitable = |scene: &Scene| {
            let waived =
                Sight::of_all(fit, scene).into_iter().map(|sight| (PART_COST - sight.score).clamp(0.0, PART_COST));
            scene.score + waived.sum::<f32>()
        };
        let near = study.readings.all().iter().filter(|scene| scene.score > best.score - margin);
        let mut rivals: Vec<_> = right.iter().chain(near).map(|scene| (charitable(scene), scene)).collect();
        rivals.retain(|(score, _)| *score > best.score - margin);
        rivals.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((_, rival)) = rivals.iter().find(|(_, scene)| self.shape_flaws(study, scene).is_empty()) else {
            return Vec::new();
        };

        let (sights, named) = (Sight::of_all(fit, rival), placements(fit, rival));
        let is_found =
            |piece: &Piece| best.pieces.iter().any(|other| other.is_like(fit.kit, piece, self.tolerance.fine_mm, 0.3));
        let mut unseen: Vec<_> = (0..sights.len()).filter(|&index| !is_found(&rival.pieces[index])).collect();
        unseen.sort_by(|&a, &b| sights[a].score.total_cmp(&sights[b].score));
        // A part that the best scene has in addition is a doubt that no view of the card's parts settles.
        let has_more = best.pieces.len() + unseen.len() > rival.pieces.len();
        let doubts =
            unseen.iter().map(|&index| Doubt::Unseen { part: named[index].part, look: better_view(fit, rival, index) });
        doubts.chain((has_more || unseen.is_empty()).then_some(Doubt::Unclear)).collect()
    }
}

fn is_checked(sight: &Sight) -> bool {
    sight.visible >= CHECKED.0 && sight.outline >= CHECKED.1
}

/// The flaws that stand and the doubts that remain, once the slab's side is taken into account too.
fn with_slab_side(monument: &Monument, comparison: &Comparison, mut doubts: Vec<Doubt>) -> (Vec<Flaw>, Vec<Doubt>) {
    let unsure = monument.parts.iter().find(|found| !found.side_is_sure);
    let mut flaws = comparison.flaws.clone();
    // An upright slab's side depends on how the card is lined up. A level one's decides, whatever else is hidden.
    let lies_level =
        |flaw: &Flaw| flaw.parts[0].wanted.is_some_and(|pose| (pose.rotation * Vector3::z()).z.abs() > 0.5);
    flaws.retain(|flaw| match flaw.kind {
        FlawKind::SlabSide => unsure.is_none() && (doubts.is_empty() || lies_level(flaw)),
        _ => doubts.is_empty(),
    });
    if !flaws.is_empty() {
        return (flaws, Vec::new());
    }
    let disputed = comparison.flaws.iter().find(|flaw| flaw.kind == FlawKind::SlabSide).map(|flaw| flaw.parts[0].part);
    doubts.extend(unsure.map(|slab| slab.placement.part).or(disputed).map(Doubt::SlabSide));
    (flaws, doubts)
}
