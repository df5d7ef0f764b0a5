//! One photo's monument: the evidence around it, and the scenes that explain it. No card is involved.

use nalgebra::{Isometry3, Point2, Point3, Rotation2, UnitQuaternion};

use super::evidence::{Evidence, Tone};
use super::fit::{
    Anchor, FLOATING, Fit, FreeCamera, Grids, Piece, Pinhole, Pool, Readings, Scene, first_scene, further_proposals,
    improve, stand,
};
use super::hand::Hands;
use super::kit::Kit;
use super::locate::Overview;
use super::sight::Sight;
use super::window::{PART_PIXELS, Window};
use super::{Monument, Setup, stage_pictures, viewpoint};
use crate::{Camera, Image, Lens, Result, Stages};

/// Height of a typical monument's middle, in shares of the kit's thickness.
const MIDDLE_HEIGHT: f64 = 2.0;
/// Most rounds of proposing pieces for what is left unexplained.
const MOST_ROUNDS: usize = 3;
/// A part teaches its paint if this share of its outline lies on edges, and this many pixels of it show.
const TEACHES_PAINT: (f32, usize) = (0.55, 120);
/// A piece with this share of its outline on edges, and this share in view, needs no rival looked for.
const BEYOND_DOUBT: (f32, f32) = (0.8, 0.8);
/// Once a monument has this many parts with this share of their outline on edges, no other spot is tried.
const CONVINCING: (usize, f32) = (3, 0.6);
/// A monument this share of the window's radius from its middle, or this factor off its scale, gets a new window.
const MISFRAMED: (f64, f64) = (0.5, 1.25);

/// Share of a monument's outline that lies on edges under a camera that has not moved.
const WELL_FITTED: f64 = 0.76;
/// Factor by which a camera found from the parts must fit better, to be believed over the one given.
const MOVED_CAMERA_GAIN: f32 = 1.25;

/// A camera in the photo's own pixels.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub lens: Lens,
    pub camera_from_table: Isometry3<f64>,
    /// Present if the camera is a guess, to be fitted with the scene.
    pub free: Option<FreeCamera>,
}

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

impl Outlook {
    /// A calibrated camera, if it knows the table.
    pub fn given(camera: Camera) -> Option<Self> {
        Some(Self { lens: camera.lens, camera_from_table: camera.camera_from_table?, free: None })
    }

    /// The same camera as only a starting point, since it may have moved.
    pub fn loosened(self) -> Self {
        Self { free: self.free.or(Some(FreeCamera { usual_focal: self.lens.focal.x, focal_is_known: true })), ..self }
    }

    pub fn of(window: &Window, camera: &Pinhole, free: Option<FreeCamera>) -> Self {
        let lens = Lens { focal: window.lens.focal * camera.focal / window.focal(), ..window.lens };
        Self { lens, camera_from_table: camera.camera_from_table, free }
    }

    pub fn pixel(&self, point: &Point3<f64>) -> Point2<f64> {
        self.lens.project(&(self.camera_from_table * point))
    }

    pub fn pixels_per_mm(&self, point: &Point3<f64>) -> f64 {
        self.lens.focal.x / (self.camera_from_table * point).z.abs().max(1.0)
    }

    /// The point at `height` that a pixel shows, unless it looks above that.
    pub fn point_at(&self, pixel: Point2<f64>, height: f64) -> Option<Point3<f64>> {
        let table_from_camera = self.camera_from_table.inverse();
        let (eye, ray) = (table_from_camera.translation.vector, table_from_camera * self.lens.ray(&pixel));
        let depth = (height - eye.z) / ray.z;
        (depth.is_finite() && depth > 1.0).then(|| Point3::from(eye + ray * depth))
    }
}

impl<'a> Study<'a> {
    /// Finds the monument in a photo and fits it, or gives `None` if no part is there.
    pub fn of(photo: &Image, kit: &'a Kit, setup: &Setup, stages: &Stages) -> Result<Option<Self>> {
        let camera = setup.camera_for(photo)?;
        let study = match camera.and_then(Outlook::given) {
            Some(outlook) => Self::with_table(photo, kit, &outlook, setup.near, stages)?
                .map(|study| study.or_with_camera_moved(photo, setup.near, stages))
                .transpose()?,
            None => viewpoint::study(photo, kit, camera.map(|camera| camera.lens), setup.near, stages)?,
        };
        Ok(study.filter(|study| !study.readings.best().pieces.is_empty()))
    }

    fn with_table(
        photo: &Image,
        kit: &'a Kit,
        outlook: &Outlook,
        near: Option<Point2<f64>>,
        stages: &Stages,
    ) -> Result<Option<Self>> {
        if let Some(seat) = near {
            let Some(seat) = outlook.point_at(seat, 0.0) else { return Ok(None) };
            return Self::at_seat(photo, kit, outlook, seat)?.finish(photo, stages).map(Some);
        }
        let middle_at = |pixel: Point2<f64>| outlook.point_at(pixel, MIDDLE_HEIGHT * kit.thickness);
        let spots =
            Overview::of(photo, kit)?.spots(kit, |pixel| middle_at(pixel).map(|point| outlook.pixels_per_mm(&point)));
        let mut best: Option<Self> = None;
        for middle in spots.iter().filter_map(|spot| middle_at(spot.pixel)) {
            let study = Self::begin(photo, kit, outlook, middle)?.finish(photo, stages)?;
            let is_enough = study.is_convincing();
            best = best.filter(|best| best.monument_score() >= study.monument_score()).or(Some(study));
            if is_enough {
                break;
            }
        }
        Ok(best)
    }

    /// As [`Self::begin`], for what stands at a point of the table.
    pub fn at_seat(photo: &Image, kit: &'a Kit, outlook: &Outlook, seat: Point3<f64>) -> Result<Self> {
        Self::begin(photo, kit, outlook, Point3::new(seat.x, seat.y, MIDDLE_HEIGHT * kit.thickness))
    }

    /// A knocked camera makes everything fit badly. If so, this finds it again from the parts.
    pub fn or_with_camera_moved(mut self, photo: &Image, near: Option<Point2<f64>>, stages: &Stages) -> Result<Self> {
        let (fit, best) = (self.fit(), self.readings.best());
        let layout = best.layout(fit);
        let stands = layout.members(fit).into_iter().all(|index| layout.standing_cost(fit, index) < FLOATING);
        if (stands && Monument::of(&self, best).mean_fit() >= WELL_FITTED) || Hands::beside(fit, best).reach(fit, best)
        {
            return Ok(self);
        }
        let lens = self.free.is_none_or(|free| free.focal_is_known).then_some(self.window.lens);
        let is_better = |found: &Self, own: &Self| {
            found.is_convincing() && found.monument_score() > MOVED_CAMERA_GAIN * own.monument_score()
        };
        let Some(found) =
            viewpoint::study(photo, self.kit, lens, near, stages)?.filter(|found| is_better(found, &self))
        else {
            return Ok(self);
        };
        // The camera may be right and the search at fault, so it gets a chance at what was found.
        let (theirs, ours) = (found.readings.best(), best.camera);
        let turn = Rotation2::rotation_between(&theirs.camera.forward(), &ours.forward()).angle();
        let seen_here = |piece: &Piece| {
            let centre = ours.camera_from_table.inverse() * theirs.camera.camera_from_table * piece.centre();
            Piece {
                pose: Isometry3::from_parts(
                    centre.into(),
                    UnitQuaternion::from_euler_angles(0.0, 0.0, turn) * piece.pose.rotation,
                ),
                ..*piece
            }
        };
        let pieces: Vec<_> = theirs.pieces.iter().map(seen_here).collect();
        let anchors: Vec<_> = pieces.iter().map(|&piece| Anchor::at(fit, &ours, piece)).collect();
        let scenes = stand(fit, &ours, &anchors.iter().collect::<Vec<_>>(), 0.0, 2);
        self.also_try(scenes, pieces);
        Ok(if is_better(&found, &self) { found } else { self })
    }

    /// Whether any part stands on another, as it does in a monument and not among spare parts.
    pub fn has_a_stack(&self) -> bool {
        self.readings.best().pieces.iter().any(|piece| piece.bottom(self.kit) > 0.5 || piece.hinge(self.kit).is_some())
    }

    /// Gathers the evidence around a point, and makes a first scene of it.
    pub fn begin(photo: &Image, kit: &'a Kit, outlook: &Outlook, expected: Point3<f64>) -> Result<Self> {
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
        if let Some(middle) = self.monument_middle().filter(|middle| self.is_misframed(middle)) {
            let again = Self::begin(photo, self.kit, &self.outlook(self.readings.best()), middle)?;
            if !again.readings.best().pieces.is_empty() {
                self = again;
            }
        }
        stage_pictures::study(stages, &self, "first");
        self.learn_paints();
        if self.search() {
            self.learn_paints();
            let fit = fit_of!(self);
            improve(fit, &mut self.readings, &mut self.pool);
        }
        stage_pictures::study(stages, &self, "final");
        Ok(self)
    }

    /// Proposes pieces for what the best scene leaves unexplained or fits badly. Says whether that helped.
    fn search(&mut self) -> bool {
        for round in 0..MOST_ROUNDS {
            let (fit, best) = (fit_of!(self), self.readings.best());
            let sights = Sight::of_all(fit, best);
            let doubtful =
                |index: usize| sights[index].outline < BEYOND_DOUBT.0 || sights[index].visible < BEYOND_DOUBT.1;
            let rough =
                further_proposals(fit, &self.grids, best, doubtful, self.monument_middle().unwrap_or(self.expected));
            if self.free.is_some() {
                self.pool = self.pool.seen_anew(fit, best.camera);
            }
            self.pool.add(fit, rough);
            if !improve(fit, &mut self.readings, &mut self.pool) {
                return round > 0;
            }
        }
        true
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

    /// Narrows each paint to what the monument's well-fitted parts show in this light, and scores again.
    fn learn_paints(&mut self) {
        let (fit, best) = (self.fit(), self.readings.best().clone());
        let (layout, palette) = (best.layout(fit), &self.evidence.palette);
        let mut paints = self.kit.expected_paints(palette.bright_level());
        let mut shown: Vec<Vec<Tone>> = vec![Vec::new(); paints.len()];
        for index in layout.members(fit) {
            let paint = self.kit.kinds[best.pieces[index].kind].paint;
            if Sight::of(fit, &layout, index).outline >= TEACHES_PAINT.0 {
                let tones =
                    layout.inner_pixels(fit, index).into_iter().map(|at| palette.tones[palette.indices[at] as usize]);
                shown[paint].extend(tones.filter(|tone| paints[paint].suits(tone) > 0.0));
            }
        }
        for (paint, tones) in paints.iter_mut().zip(&shown).filter(|(_, tones)| tones.len() >= TEACHES_PAINT.1) {
            *paint = paint.fitted_to(tones);
        }
        self.evidence.repaint(&paints);
        let fit = fit_of!(self);
        self.readings = Readings::starting_with(Scene::new(fit, best.camera, best.pieces));
        self.pool = self.pool.seen_anew(fit, self.pool.camera);
    }

    /// Tries whole scenes, and pieces in the frame of the best one. They compete on the evidence like any other.
    pub fn also_try(&mut self, scenes: Vec<Scene>, pieces: Vec<Piece>) {
        let (fit, camera) = (fit_of!(self), self.readings.best().camera);
        let mut starts =
            Pool { camera, anchors: pieces.iter().map(|&piece| Anchor::at(fit, &camera, piece)).collect() };
        starts.add(fit, pieces);
        if improve(fit, &mut self.readings, &mut starts) | self.readings.extend(scenes) {
            self.search();
        }
    }
}
