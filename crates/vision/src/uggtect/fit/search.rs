//! The search for the scenes that explain a picture: propose pieces where evidence is left over, try
//! each in a whole scene that stands, and keep every scene that comes near the best.

use std::sync::atomic::Ordering;

use nalgebra::{Point3, Vector2};
use rayon::prelude::*;

use super::gravity::FLOATING;
use super::ground::{Anchor, ground};
use super::piece::Piece;
use super::pool::{Grids, Move, Pool};
use super::propose::Stage;
use super::refine::refine_scene;
use super::scene::{PART_COST, Scene};
use super::sprite::Sprite;
use super::touching::touching_proposals;
use super::{Fit, Pinhole};

/// Rough pieces fitted for each part of the set, in each round.
const PROPOSALS: usize = 8;
/// The same for white and grey parts, whose best rough piece is more often wrong.
const FAINT_PROPOSALS: usize = 14;
/// After the first try, their colour counts only this much, so that glare does not draw every proposal.
const FAINT_COLOUR_SHARE: f32 = 0.3;
/// Pixels from where the monument is expected within which a part is taken to belong to it.
const CENTRAL_PIXELS: f64 = 100.0;
/// A move is tried if it may lose no more than this, since standing better can make up for it.
const HOPELESS_LOSS: f32 = 60.0;
/// Most moves tried in one sweep, for each part that they concern.
const MOVES_PER_PART: usize = 3;
const MOST_SWEEPS: usize = 10;
/// Sweeps in a row that may find nothing better. A move's promise ignores gravity, so the best is often not first.
const MOST_IDLE_SWEEPS: usize = 3;
/// Share of the kit's thickness by which a piece is pushed.
const NUDGE: f64 = 0.3;
/// A scene must be better by this much to be worth another sweep.
const WORTHWHILE: f32 = 3.0;
/// Ways of standing the best scene's own pieces that are tried.
const REGROUNDINGS: usize = 4;
/// Heights of an unknown table that differ by less than this share of the kit's thickness are one.
const SAME_TABLE: f64 = 0.3;
const MOST_TABLES: usize = 4;
/// Scenes further than this below the best are forgotten.
const KEPT_MARGIN: f32 = 150.0;

/// The scenes that were tried, best first. There is always at least one.
pub struct Readings(Vec<Scene>);

impl Readings {
    pub fn starting_with(scene: Scene) -> Self {
        Self(vec![scene])
    }

    pub fn best(&self) -> &Scene {
        &self.0[0]
    }

    pub fn all(&self) -> &[Scene] {
        &self.0
    }

    /// Adds scenes, and says whether one is clearly the new best.
    pub fn extend(&mut self, scenes: Vec<Scene>) -> bool {
        let before = self.best().score;
        self.0.extend(scenes.into_iter().filter(|scene| scene.score.is_finite()));
        self.0.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = self.best().score;
        self.0.retain(|scene| scene.score > best - KEPT_MARGIN);
        best > before + WORTHWHILE
    }
}

/// A first scene, for a monument somewhere near `through`, and the pool that it was chosen from.
pub fn first_scene(fit: Fit, grids: &Grids, camera: Pinhole, through: Point3<f64>) -> (Scene, Pool) {
    let stage = Stage::upright(camera, through);
    let (easy, faint): (Vec<_>, Vec<_>) = (0..fit.kit.kinds.len()).partition(|&kind| fit.kit.is_easy(kind));
    let mut pool = Pool { camera, anchors: Vec::new() };
    let of_kind = |kind: usize| grids.propose(fit, &stage, kind, &[], PROPOSALS * fit.kit.kinds[kind].members.len());
    pool.add(fit, easy.into_par_iter().flat_map_iter(of_kind).collect());

    // White and grey are everywhere, so they are looked for beside the coloured parts.
    let placed: Vec<_> = pool.explain(fit).0.iter().map(|anchor| &anchor.sprite).collect();
    let is_central =
        |sprite: &&Sprite| (camera.project(&sprite.piece.centre()) - camera.project(&through)).norm() < CENTRAL_PIXELS;
    let stage = Stage { near: bounds(placed.iter().copied().filter(is_central)), ..stage };
    let of_kind =
        |kind: usize| grids.propose(fit, &stage, kind, &placed, FAINT_PROPOSALS * fit.kit.kinds[kind].members.len());
    let rough = faint.into_par_iter().flat_map_iter(of_kind).collect();
    pool.add(fit, rough);
    let chosen = pool.explain(fit).0;
    let mut tables = vec![0.0];
    if fit.free_camera.is_some() {
        // Any of the lowest pieces may be the one that stands on the table.
        tables = chosen.iter().map(|anchor| anchor.piece().bottom(fit.kit)).collect();
        tables.sort_by(f64::total_cmp);
        tables.dedup_by(|high, low| *high - *low < SAME_TABLE * fit.kit.thickness);
        tables.truncate(MOST_TABLES);
    }
    let mut readings = Readings::starting_with(Scene::new(fit, camera, Vec::new()));
    readings
        .extend(tables.par_iter().flat_map_iter(|&table| stand(fit, &camera, &chosen, table, REGROUNDINGS)).collect());
    (readings.best().clone(), pool)
}

/// The box around some sprites.
fn bounds<'a>(sprites: impl Iterator<Item = &'a Sprite>) -> Option<[Vector2<f32>; 2]> {
    sprites.map(|sprite| sprite.silhouette.bounds).reduce(|all, one| [all[0].inf(&one[0]), all[1].sup(&one[1])])
}

/// Whole scenes, refined, from the best `count` ways of standing the anchors on a table at height `table`.
pub fn stand(fit: Fit, camera: &Pinhole, anchors: &[&Anchor], table: f64, count: usize) -> Vec<Scene> {
    if table != 0.0 {
        let moved = camera.with_table_at(table);
        let anchors: Vec<_> = anchors.iter().map(|anchor| anchor.seen_anew(fit, camera, &moved)).collect();
        return stand(fit, &moved, &anchors.iter().collect::<Vec<_>>(), 0.0, count);
    }
    ground(fit, camera, anchors, count).into_iter().map(|pieces| refine_scene(fit, *camera, pieces)).collect()
}

/// Rough pieces for each part that the scene lacks, and in place of each that it has, where `wanted`.
pub fn further_proposals(
    fit: Fit,
    grids: &Grids,
    scene: &Scene,
    wanted: impl Fn(usize) -> bool,
    through: Point3<f64>,
) -> Vec<Piece> {
    let layout = scene.layout(fit);
    let (members, sprites) = (layout.members(fit), &layout.sprites);
    let seen: Vec<_> = sprites.iter().map(|sprite| sprite.piece).collect();
    let stage = Stage::upright(scene.camera, through);
    let lacking = (0..fit.kit.kinds.len())
        .filter(|&kind| seen.iter().filter(|piece| piece.kind == kind).count() < fit.kit.kinds[kind].members.len())
        .map(|kind| (kind, None));
    let replaced = (0..seen.len())
        .filter(|&index| {
            wanted(index)
                || layout.standing_cost(fit, index) >= FLOATING
                || !(members.contains(&index) || fit.kit.is_easy(seen[index].kind))
        })
        .map(|index| (seen[index].kind, Some(index)));
    let searches: Vec<_> = lacking.chain(replaced).collect();
    let search = |(kind, leaving): (usize, Option<usize>)| {
        let placed: Vec<&Sprite> =
            (0..sprites.len()).filter(|&index| Some(index) != leaving).map(|index| &sprites[index]).collect();
        let hosts: Vec<_> =
            members.iter().filter(|&&index| Some(index) != leaving).map(|&index| &sprites[index]).collect();
        let mut rough = match fit.kit.is_easy(kind) {
            true => grids.propose(fit, &stage, kind, &placed, PROPOSALS),
            false => {
                let by_edges = Stage { near: bounds(hosts.iter().copied()), colour_share: FAINT_COLOUR_SHARE, ..stage };
                grids.propose(fit, &by_edges, kind, &placed, FAINT_PROPOSALS)
            }
        };
        if let Some(index) = leaving.filter(|&index| layout.standing_cost(fit, index) >= FLOATING) {
            // It may be a spare that lies far behind the monument, and so looks smaller than was looked for.
            let on_table = Stage { is_flat: true, near: Some(sprites[index].silhouette.bounds), ..stage };
            rough.extend(grids.propose(fit, &on_table, kind, &placed, PROPOSALS / 2));
        }
        if !fit.kit.kinds[kind].is_slab() {
            rough.extend(touching_proposals(fit, &scene.camera, kind, &hosts));
        }
        rough
    };
    searches.into_par_iter().flat_map_iter(search).collect()
}

/// Changes the best scene by one piece of the pool at a time, for as long as that helps. Says whether it did.
pub fn improve(fit: Fit, readings: &mut Readings, pool: &mut Pool) -> bool {
    let (mut tried, mut has_improved, mut idle_sweeps) = (Vec::new(), false, 0);
    for _ in 0..MOST_SWEEPS {
        let Scene { camera, pieces, .. } = readings.best().clone();
        if fit.free_camera.is_some() {
            *pool = pool.seen_anew(fit, camera);
        }
        let own: Vec<_> = pieces.iter().map(|&piece| Anchor::at(fit, &camera, piece)).collect();
        let chosen: Vec<_> = own.iter().collect();
        let layout = readings.best().layout(fit);
        let members = layout.members(fit);
        let spares: Vec<_> = (0..pieces.len()).filter(|index| !members.contains(index)).collect();
        let mut moves = pool.moves(fit, &chosen, &spares);
        for one in &mut moves {
            one.gain += one.leaving.iter().map(|&index| layout.standing_cost(fit, index)).sum::<f32>();
        }
        // Once a sweep has found nothing, only the moves that still promise a gain are gone through.
        let least_gain = if idle_sweeps == 0 { -HOPELESS_LOSS } else { -PART_COST / 2.0 };
        moves.retain(|one| one.gain > least_gain && !changes_nothing(fit, &camera, one, &chosen));
        moves.retain(|one| {
            idle_sweeps == 0 || one.joining.is_some_and(|anchor| !anchor.is_spent.load(Ordering::Relaxed))
        });
        moves.sort_by(|a, b| b.gain.total_cmp(&a.gain));

        let mut counts = vec![0; fit.kit.kinds.len()];
        let mut trials = if idle_sweeps == 0 { vec![(chosen.clone(), 0.0, REGROUNDINGS)] } else { Vec::new() };
        for one in moves {
            let kinds: Vec<_> = one.leaving.iter().map(|&index| pieces[index].kind).collect();
            let kind = one.joining.map_or_else(|| kinds[0], |anchor| anchor.piece().kind);
            let key = (
                kinds,
                one.joining.and_then(|joining| pool.anchors.iter().position(|anchor| std::ptr::eq(anchor, joining))),
            );
            let tries = tried.iter().filter(|&other| *other == key).count();
            // A move that failed is worth another try only if it still promises a gain in the changed scene.
            if counts[kind] < MOVES_PER_PART * fit.kit.kinds[kind].members.len()
                && tries < 1 + usize::from(idle_sweeps == 0 && one.gain > WORTHWHILE)
            {
                counts[kind] += 1;
                tried.push(key);
                if let Some(anchor) = one.joining.filter(|_| idle_sweeps > 0) {
                    anchor.is_spent.store(true, Ordering::Relaxed);
                }
                let (anchors, bottom) =
                    (one.applied_to(&chosen), one.joining.map_or(0.0, |anchor| anchor.piece().bottom(fit.kit)));
                if fit.free_camera.is_some() && one.gain > 0.0 && bottom < -fit.kit.thickness / 2.0 {
                    trials.push((anchors.clone(), bottom, 1));
                }
                trials.push((anchors, 0.0, 1));
            }
        }
        let scenes =
            trials.par_iter().flat_map_iter(|(anchors, table, count)| stand(fit, &camera, anchors, *table, *count));
        let is_better = readings.extend(scenes.collect());
        (has_improved, idle_sweeps) = (has_improved || is_better, if is_better { 0 } else { idle_sweeps + 1 });
        if trials.is_empty() || idle_sweeps == MOST_IDLE_SWEEPS {
            break;
        }
    }
    has_improved
}

/// The best scene refined again from starts where one of the `doubtful` pieces is pushed aside, in case it had
/// caught the wrong edges.
pub fn nudged(fit: Fit, scene: &Scene, doubtful: impl Fn(usize) -> bool) -> Vec<Scene> {
    let (forward, mm) = (scene.camera.forward(), NUDGE * fit.kit.thickness);
    let pushes = [forward, -forward, Vector2::new(forward.y, -forward.x), Vector2::new(-forward.y, forward.x)];
    let starts: Vec<_> = (0..scene.pieces.len())
        .filter(|&index| doubtful(index))
        .flat_map(|index| pushes.map(|push| (index, push)))
        .collect();
    let refined = |(index, push): (usize, Vector2<f64>)| {
        let mut pieces = scene.pieces.clone();
        pieces[index] = pieces[index].shifted(push.push(0.0) * mm);
        refine_scene(fit, scene.camera, pieces)
    };
    starts.into_par_iter().map(refined).collect()
}

/// Whether a move only exchanges a piece for one that looks the same.
fn changes_nothing(fit: Fit, camera: &Pinhole, one: &Move, chosen: &[&Anchor]) -> bool {
    let (Some(joining), [leaving]) = (one.joining.map(Anchor::piece), &one.leaving[..]) else { return false };
    let leaving = chosen[*leaving].piece();
    joining.is_like(fit.kit, leaving, fit.kit.thickness, 0.08)
        && (camera.project(&joining.centre()) - camera.project(&leaving.centre())).norm() < 1.2
}

/// The piece that looks under camera `to` as `piece` does under `from`, if the two differ little.
pub fn carried(piece: &Piece, from: &Pinhole, to: &Pinhole) -> Piece {
    let centre = piece.centre();
    let moved = to.eye() + to.ray(from.project(&centre)) * from.depth(&centre) * to.focal / from.focal;
    piece.shifted(moved - centre)
}
