//! One photo's monument: the evidence around it, and the scenes that explain it. No card is involved.

/// Borrows only the fields that a fit needs, so that the others can change meanwhile.
macro_rules! fit_of {
    ($study:expr) => {
        Fit {
            kit: $study.kit,
            evidence: &$study.evidence,
            free_camera: $study.free.map(|free| free.scaled($study.window.scale)),
        }
    };
}

mod finding;
mod paints;

use nalgebra::Point3;

use super::evidence::Evidence;
use super::fit::{
    Anchor, Fit, FreeCamera, Grids, Piece, Pinhole, Pool, Readings, Scene, first_scene, further_proposals, improve,
    nudged,
};
use super::kit::Kit;
use super::outlook::Outlook;
use super::sight::Sight;
use super::stage_pictures;
use super::window::{PART_PIXELS, Window};
use crate::{Image, Result, Stages};

/// Height of a typical monument's middle, in shares of the kit's thickness.
const MIDDLE_HEIGHT: f64 = 2.0;
/// Most rounds of proposing pieces for what is left unexplained.
const MOST_ROUNDS: usize = 3;
/// A piece with this share of its outline on edges, and this share in view, needs no rival looked for.
const BEYOND_DOUBT: (f32, f32) = (0.8, 0.8);
/// A piece with less than this share in view has too few edges to have caught wrong ones.
const MOSTLY_HIDDEN: f32 = 0.25;
/// Once a monument has this many parts with this share of their outline on edges, no other spot is tried.
const CONVINCING: (usize, f32) = (3, 0.6);
/// A monument this share of the window's radius from its middle, or this factor off its scale, gets a new window.
const MISFRAMED: (f64, f64) = (0.5, 1.25);

/// Share of a monument's outline that lies on edges under a camera that has not moved.
const WELL_FITTED: f32 = 0.76;

/// Share of a shaky best scene's score from which another start is searched from too.
const RUNNER_UP: f32 = 0.55;

pub struct Study<'a> {
    pub kit: &'a Kit,
    pub window: Window,
    pub evidence: Evidence,
    pub readings: Readings,
    /// In the photo's pixels.
    free: Option<FreeCamera>,
    grids: Grids,
    pool: Pool,
    /// Where the monument was expected.
    expected: Point3<f64>,
}

impl<'a> Study<'a> {
    /// As [`Self::begin`], for what stands at a point of the table.
    pub fn at_seat(photo: &Image, kit: &'a Kit, outlook: &Outlook, seat: Point3<f64>) -> Result<Self> {
        Self::begin(photo, kit, outlook, Point3::new(seat.x, seat.y, MIDDLE_HEIGHT * kit.thickness))
    }

    /// Whether any part stands on another, as it does in a monument and not among spare parts.
    pub fn has_a_stack(&self) -> bool {
        let layout = self.readings.best().layout(self.fit());
        (0..layout.sprites.len()).any(|index| layout.is_stacked(self.fit(), index))
    }

    /// Gathers the evidence around a point, and makes a first scene of it.
    pub fn begin(photo: &Image, kit: &'a Kit, outlook: &Outlook, expected: Point3<f64>) -> Result<Self> {
        let _stage = tracing::debug_span!("first scene").entered();
        let scale = outlook.pixels_per_mm(&expected);
        let window = Window::around(
            outlook.lens,
            outlook.pixel(&expected),
            kit.radius * scale,
            PART_PIXELS / kit.thickness / scale,
        );
        let camera =
            Pinhole { focal: window.focal(), centre: window.centre(), camera_from_table: outlook.camera_from_table };
        let evidence = Evidence::gather(window.cut_from(photo)?, kit);
        let fit = Fit { kit, evidence: &evidence, free_camera: outlook.free.map(|free| free.scaled(window.scale)) };
        let grids = Grids::of(fit);
        let (scene, pool) = first_scene(fit, &grids, camera, expected);
        Ok(Self {
            kit,
            window,
            evidence,
            readings: Readings::starting_with(scene),
            free: outlook.free,
            grids,
            pool,
            expected,
        })
    }

    /// Takes the first scene to the best that can be found.
    pub fn finish(mut self, photo: &Image, stages: &Stages) -> Result<Self> {
        let _stage = tracing::debug_span!("search scenes").entered();
        if let Some(middle) = self.monument_middle().filter(|middle| self.is_misframed(middle)) {
            let again = Self::begin(photo, self.kit, &self.outlook(self.readings.best()), middle)?;
            if !again.readings.best().pieces.is_empty() {
                self = again;
            }
        }
        stage_pictures::study(stages, self.fit(), self.best(), "first");
        self.learn_paints();
        if self.search() | self.seek_faint_slab() {
            self.learn_paints();
            let fit = fit_of!(self);
            improve(fit, &mut self.readings, &mut self.pool);
        }
        stage_pictures::study(stages, self.fit(), self.best(), "final");
        Ok(self)
    }

    /// Proposes pieces for what the best scene leaves unexplained or fits badly. Says whether that helped.
    fn search(&mut self) -> bool {
        for round in 0..MOST_ROUNDS {
            let (fit, best) = (fit_of!(self), self.readings.best());
            let sights = Sight::of_all(fit, best);
            let doubtful =
                |index: usize| sights[index].outline < BEYOND_DOUBT.0 || sights[index].visible < BEYOND_DOUBT.1;
            let through = self.monument_middle().unwrap_or(self.expected);
            // A clear piece had its rivals proposed in the first round.
            let wanted = |index: usize| doubtful(index) && (round == 0 || sights[index].outline < BEYOND_DOUBT.0);
            let rough = further_proposals(fit, &self.grids, best, wanted, through);
            let nudged = nudged(fit, best, |index| wanted(index) && sights[index].visible > MOSTLY_HIDDEN);
            if self.free.is_some() {
                self.pool = self.pool.seen_anew(fit, best.camera);
            }
            self.pool.add(fit, rough);
            if !(self.readings.extend(nudged) | improve(fit, &mut self.readings, &mut self.pool)) {
                return round > 0;
            }
        }
        true
    }

    pub fn best(&self) -> &Scene {
        self.readings.best()
    }

    pub fn fit(&self) -> Fit<'_> {
        fit_of!(self)
    }

    pub fn outlook(&self, scene: &Scene) -> Outlook {
        Outlook::of(&self.window, &scene.camera, self.free)
    }

    /// How well each part of the best scene's monument was seen.
    fn monument_sights(&self) -> Vec<(Piece, Sight)> {
        let (fit, layout) = (self.fit(), self.readings.best().layout(self.fit()));
        layout
            .members(fit)
            .into_iter()
            .map(|index| (layout.sprites[index].piece, Sight::of(fit, &layout, index)))
            .collect()
    }

    /// How much of a monument the best scene has. Unlike a score, it does not depend on the window's scale.
    pub fn monument_score(&self) -> f32 {
        self.monument_sights().iter().map(|(_, sight)| sight.visible.sqrt() * sight.outline.powi(3)).sum()
    }

    pub fn is_convincing(&self) -> bool {
        self.monument_sights().iter().filter(|(_, sight)| sight.outline >= CONVINCING.1).count() >= CONVINCING.0
    }

    fn monument_middle(&self) -> Option<Point3<f64>> {
        super::fit::middle(&self.monument_sights().into_iter().map(|(piece, _)| piece).collect::<Vec<_>>())
    }

    fn is_misframed(&self, middle: &Point3<f64>) -> bool {
        let (camera, wanted_scale) = (self.readings.best().camera, PART_PIXELS / self.kit.thickness);
        (camera.project(middle) - self.window.middle).norm() > MISFRAMED.0 * self.kit.radius * wanted_scale
            || (camera.focal / camera.depth(middle) / wanted_scale).ln().abs() > MISFRAMED.1.ln()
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
            runner_up.filter(|start| self.is_shaky() && start.score > RUNNER_UP * self.readings.best().score)
        {
            // The way from a wrong reading to the true one may be too long for one piece at a time.
            let earlier = std::mem::replace(&mut self.readings, Readings::starting_with(start));
            self.search();
            self.readings.extend(earlier.all().to_vec());
        }
    }

    /// Whether the best scene floats or fits badly.
    fn is_shaky(&self) -> bool {
        self.best().floats(self.fit()) || !self.fits_closely()
    }

    pub fn fits_closely(&self) -> bool {
        Sight::mean_outline(self.monument_sights().iter().map(|(_, sight)| sight)) >= WELL_FITTED
    }
}
