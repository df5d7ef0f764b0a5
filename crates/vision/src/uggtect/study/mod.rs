//! One photo's monument: the evidence around it, and the scenes that explain it. No card is involved.

/// Borrows only the fields that a fit needs, so that the others can change meanwhile.
macro_rules! fit_of {
    ($study:expr) => {
        Fit {
            kit: &$study.kit,
            evidence: &$study.scope.evidence,
            free_camera: $study.free.map(|free| free.scaled($study.scope.window.scale)),
            remembered: &$study.remembered,
        }
    };
}

mod finding;

use std::sync::Arc;

use nalgebra::{Point2, Point3, Vector3};

pub use finding::chosen;

use super::fit::{
    Anchor, Fit, FreeCamera, Piece, Pool, Readings, Scene, TOPPLING, first_scene, further_proposals, improve, middle,
    nudged,
};
use super::intruders::{explained_share, unexplained_area};
use super::kit::Kit;
use super::outlook::Outlook;
use super::scope::{Framing, Scope};
use super::sight::Sight;
use super::stage_pictures;
use super::window::PART_PIXELS;
use crate::{Image, Result, Stages};

/// Most rounds of proposing pieces for what is left unexplained.
const MAX_ROUNDS: usize = 3;
/// A piece with this share of its outline on edges, and this share in view, needs no rival looked for.
const BEYOND_DOUBT: (f32, f32) = (0.85, 0.6);
/// A piece with less than this share in view has too few edges to have caught wrong ones.
const MOSTLY_HIDDEN: f32 = 0.25;
/// A monument is convincing with this many parts that have this share of their outline on edges.
const CONVINCING: (usize, f32) = (3, 0.6);
/// A monument that is off the window's scale by this factor gets a new window.
const MISFRAMED: f64 = 1.25;
/// Share of a monument's outline that lies on edges under the true camera and sizes.
const WELL_FITTED: f32 = 0.82;
/// The same under a camera that is about right, and the share of the blocks' pixels that are then explained.
const ROUGHLY_FITTED: f32 = 0.76;
const MOST: f64 = 0.8;
/// Squares of a part's thickness from which something unexplained may be a part.
const PART_OF_A_PART: f64 = 0.3;
/// Parts' thicknesses from the group that was studied, beyond which a part would not have been taken for one of it.
const BEYOND_THE_GROUP: f64 = 1.5;
/// Share of a shaky best scene's score from which another start is searched from too.
const RUNNER_UP: f32 = 0.55;
/// The cost of a part's rest from which it is likelier misread than built so.
const UNSTEADY: f32 = 0.8 * TOPPLING;

pub struct Study {
    pub kit: Arc<Kit>,
    pub scope: Arc<Scope>,
    pub readings: Readings,
    /// In the photo's pixels.
    pub free: Option<FreeCamera>,
    remembered: Vec<Piece>,
    pool: Pool,
    /// Where the monument was expected.
    expected: Point3<f64>,
}

impl Study {
    /// Makes a first scene of the parts around a point.
    pub fn begin(scope: &Arc<Scope>, kit: &Arc<Kit>, outlook: &Outlook, expected: Point3<f64>) -> Self {
        let _stage = tracing::debug_span!("first scene").entered();
        let fit = Fit::new(kit, &scope.evidence, outlook.free.map(|free| free.scaled(scope.window.scale)));
        let (scene, pool) = first_scene(fit, &scope.grids, outlook.through(&scope.window), expected);
        let (readings, remembered) = (Readings::starting_with(scene), Vec::new());
        Self { kit: kit.clone(), scope: scope.clone(), readings, free: outlook.free, remembered, pool, expected }
    }

    /// The same monument with its parts in other sizes. `scene` has those sizes.
    pub fn resized(&self, kit: &Arc<Kit>, scene: &Scene) -> Self {
        let fit = Fit::new(kit, &self.scope.evidence, self.fit().free_camera);
        Self {
            kit: kit.clone(),
            scope: self.scope.clone(),
            readings: Readings::starting_with(Scene::new(fit, scene.camera, scene.pieces.clone())),
            free: self.free,
            remembered: Vec::new(),
            pool: Pool { camera: scene.camera, anchors: Vec::new() },
            expected: scene.middle().unwrap_or(self.expected),
        }
    }

    /// A new search under the best scene's camera. That scene competes with what it finds.
    pub fn afresh(&self) -> Self {
        let mut study = Self::begin(&self.scope, &self.kit, &self.outlook(self.best()), self.middle());
        study.readings.extend(vec![self.best().clone()]);
        study.search();
        study
    }

    /// The same monument in a window that holds all of `scene` too, or `None` if this one does.
    pub fn widened_to(&self, photo: &Image, scene: &Scene) -> Result<Option<Self>> {
        let (framing, outlook) = (self.scope.framing, self.outlook(scene));
        let last = Point2::from(photo.size().map(|side| side as f64));
        // A part that was not found may have been put out of sight, and really stand as far away in any direction.
        let (middle, forward) = (self.middle(), scene.camera.forward());
        let around = |piece: &Piece| {
            let is_found =
                self.best().pieces.iter().any(|found| found.is_like(&self.kit, piece, self.kit.thickness, 1.0));
            let aside = Vector3::new(forward.y, -forward.x, 0.0) * (piece.centre() - middle).xy().norm();
            let beside = [middle + aside, middle - aside].into_iter().filter(move |_| !is_found);
            beside.chain([piece.centre()])
        };
        let centres =
            scene.pieces.iter().flat_map(around).map(|point| outlook.pixel(&point).sup(&Point2::origin()).inf(&last));
        let bounds = centres.fold(framing.bounds, |[low, high], pixel| [low.inf(&pixel), high.sup(&pixel)]);
        let beyond = (framing.bounds[0] - bounds[0]).sup(&(bounds[1] - framing.bounds[1])).max();
        if beyond < BEYOND_THE_GROUP * self.kit.thickness * framing.pixels_per_mm {
            return Ok(None);
        }
        let scope = Scope::of(photo, &self.kit, Framing { bounds, is_whole: true, ..framing })?;
        let mut study = Self::begin(&scope, &self.kit, &self.outlook(self.best()), self.middle());
        study.search();
        Ok(Some(study))
    }

    /// Where the monument is, or else was expected.
    pub fn middle(&self) -> Point3<f64> {
        self.monument_middle().unwrap_or(self.expected)
    }

    /// Takes the first scene to the best that can be found.
    pub fn finish(mut self, photo: &Image, stages: &Stages) -> Result<Self> {
        let _stage = tracing::debug_span!("search scenes").entered();
        if let Some(middle) = self.monument_middle().filter(|middle| self.is_misframed(middle)) {
            let outlook = self.outlook(self.best());
            let framing = Framing { pixels_per_mm: outlook.pixels_per_mm(&middle), ..self.scope.framing };
            let again = Self::begin(&Scope::of(photo, &self.kit, framing)?, &self.kit, &outlook, middle);
            if !again.best().pieces.is_empty() {
                self = again;
            }
        }
        stage_pictures::evidence(stages, &self.scope.evidence);
        stage_pictures::scene(stages, self.fit(), self.best(), "first");
        self.search();
        stage_pictures::scene(stages, self.fit(), self.best(), "final");
        Ok(self)
    }

    /// Proposes pieces for what the best scene leaves unexplained or fits badly.
    pub fn search(&mut self) {
        for round in 0..MAX_ROUNDS {
            let (fit, best) = (fit_of!(self), self.readings.best());
            let sights = Sight::of_all(fit, best);
            let doubtful =
                |index: usize| sights[index].outline < BEYOND_DOUBT.0 || sights[index].visible < BEYOND_DOUBT.1;
            let through = self.middle();
            // A clear piece had its rivals proposed in the first round.
            let wanted = |index: usize| doubtful(index) && (round == 0 || sights[index].outline < BEYOND_DOUBT.0);
            let rough = further_proposals(fit, &self.scope.grids, best, wanted, through);
            let nudged = nudged(fit, best, |index| wanted(index) && sights[index].visible > MOSTLY_HIDDEN);
            if self.free.is_some() {
                self.pool = self.pool.seen_anew(fit, best.camera);
            }
            self.pool.add(fit, rough);
            if !(self.readings.extend(nudged) | improve(fit, &mut self.readings, &mut self.pool)) {
                return;
            }
        }
    }

    pub fn best(&self) -> &Scene {
        self.readings.best()
    }

    pub fn fit(&self) -> Fit<'_> {
        fit_of!(self)
    }

    pub fn outlook(&self, scene: &Scene) -> Outlook {
        Outlook::of(&self.scope.window, &scene.camera, self.free)
    }

    /// Whether any part stands on another, as it does in a monument and not among spare parts.
    pub fn has_a_stack(&self) -> bool {
        let layout = self.best().layout(self.fit());
        (0..layout.sprites.len()).any(|index| layout.is_stacked(self.fit(), index))
    }

    /// Whether no part of the best scene's monument floats, topples or balances.
    pub fn is_steady(&self) -> bool {
        let (fit, layout) = (self.fit(), self.best().layout(self.fit()));
        layout.members(fit).into_iter().all(|index| layout.standing_cost(fit, index) < UNSTEADY)
    }

    /// How well each part of the best scene's monument was seen.
    pub fn monument_sights(&self) -> Vec<(Piece, Sight)> {
        let (fit, layout) = (self.fit(), self.best().layout(self.fit()));
        let seen = |index: usize| (layout.sprites[index].piece, Sight::of(fit, &layout, index));
        layout.members(fit).into_iter().map(seen).collect()
    }

    /// How much of a monument the best scene has. Unlike a score, it does not depend on the window's scale.
    pub fn monument_score(&self) -> f32 {
        self.monument_sights().iter().map(|(_, sight)| sight.visible.sqrt() * sight.outline.powi(3)).sum()
    }

    pub fn is_convincing(&self) -> bool {
        self.monument_sights().iter().filter(|(_, sight)| sight.outline >= CONVINCING.1).count() >= CONVINCING.0
    }

    fn monument_middle(&self) -> Option<Point3<f64>> {
        middle(&self.monument_sights().into_iter().map(|(piece, _)| piece).collect::<Vec<_>>())
    }

    fn is_misframed(&self, middle: &Point3<f64>) -> bool {
        let (camera, wanted_scale) = (self.best().camera, PART_PIXELS / self.kit.thickness);
        (camera.focal / camera.depth(middle) / wanted_scale).ln().abs() > MISFRAMED.ln()
    }

    /// Tries whole scenes, and pieces in the frame of the best one. They compete on the evidence like any other.
    pub fn also_try(&mut self, scenes: Vec<Scene>, pieces: Vec<Piece>) {
        let (fit, camera) = (fit_of!(self), self.readings.best().camera);
        let mut starts =
            Pool { camera, anchors: pieces.iter().map(|&piece| Anchor::at(fit, &camera, piece)).collect() };
        starts.add(fit, pieces);
        let has_improved = improve(fit, &mut self.readings, &mut starts);
        let runner_up = scenes.iter().max_by(|a, b| a.score.total_cmp(&b.score)).cloned();
        if self.readings.extend(scenes) || has_improved {
            self.search();
        } else if let Some(start) =
            runner_up.filter(|start| self.is_shaky() && start.score > RUNNER_UP * self.best().score)
        {
            // The way from a wrong reading to the true one may be too long for one piece at a time.
            let earlier = std::mem::replace(&mut self.readings, Readings::starting_with(start));
            self.search();
            self.readings.extend(earlier.all().to_vec());
        }
    }

    /// From now on, these pieces count as seen, where the picture allows them.
    pub fn remember(&mut self, pieces: Vec<Piece>) {
        self.remembered = pieces.clone();
        let (fit, best, mut together) = (self.fit(), self.best(), pieces.clone());
        for piece in &best.pieces {
            let alike = together.iter().filter(|other| other.kind == piece.kind).count();
            if alike < self.kit.kinds[piece.kind].members.len() && fit.recalled(piece) == 0.0 {
                together.push(*piece);
            }
        }
        let together = Scene::new(fit, best.camera, together);
        let rescored = |scene: &Scene| Scene::new(fit, scene.camera, scene.pieces.clone());
        let mut readings = Readings::starting_with(together);
        readings.extend(self.readings.all().iter().map(rescored).collect());
        self.readings = readings;
        self.also_try(Vec::new(), pieces);
    }

    /// Whether the best scene floats, fits badly or leaves something out.
    pub fn is_shaky(&self) -> bool {
        self.mean_outline() < WELL_FITTED || self.leaves_something_out() || !self.explains_most()
    }

    /// Whether the best scene stands, and covers most of what looks like a block. Otherwise the camera is likely wrong.
    pub fn explains_most(&self) -> bool {
        !self.best().floats(self.fit())
            && self.mean_outline() > ROUGHLY_FITTED
            && explained_share(self.fit(), self.best()) > MOST
    }

    pub fn leaves_something_out(&self) -> bool {
        unexplained_area(self.fit(), self.best()) > PART_OF_A_PART
    }

    /// The share of the monument's visible outline that lies on edges.
    pub fn mean_outline(&self) -> f32 {
        Sight::mean_outline(self.monument_sights().iter().map(|(_, sight)| sight))
    }
}
