//! One photo's monument: the evidence around it, and the scenes that explain it. No card is involved.

use nalgebra::{Isometry3, Point2, Point3};

use super::evidence::{Evidence, Tone};
use super::fit::{
    Anchor, Fit, Grids, Piece, Pinhole, Pool, Readings, Scene, carried, first_scene, further_proposals, improve,
};
use super::kit::Kit;
use super::locate::Overview;
use super::sight::Sight;
use super::window::{PART_PIXELS, Window};
use super::{Setup, stage_pictures, viewpoint};
use crate::{Camera, Image, Lens, Result, Stages};

/// Height of a typical monument's middle, in shares of the kit's thickness.
const MIDDLE_HEIGHT: f64 = 2.0;
/// Most rounds of proposing pieces for what is left unexplained.
const MOST_ROUNDS: usize = 3;
/// A part teaches its paint if this share of its outline lies on edges, and this many pixels of it show.
const TEACHES_PAINT: (f32, usize) = (0.5, 120);
/// A piece with this share of its outline on edges, and this share in view, needs no rival looked for.
const BEYOND_DOUBT: (f32, f32) = (0.75, 0.8);
/// Once a scene has this many parts in one monument, no other spot is tried.
const ENOUGH_PARTS: usize = 3;
/// A monument this share of the window's radius from its middle gets a window of its own.
const OFF_CENTRE: f64 = 0.55;

pub struct Study<'a> {
    pub kit: &'a Kit,
    pub window: Window,
    pub evidence: Evidence,
    pub usual_focal: Option<f64>,
    pub readings: Readings,
    pub pool: Pool,
}

impl<'a> Study<'a> {
    /// Finds the monument in a photo and fits it, or gives `None` if no part is there.
    pub fn of(photo: &Image, kit: &'a Kit, setup: &Setup, stages: &Stages) -> Result<Option<Self>> {
        let camera = setup.camera_for(photo)?;
        let study = match camera {
            Some(Camera { lens, camera_from_table: Some(camera_from_table) }) => {
                Self::with_table(photo, kit, (lens, camera_from_table), setup.near, stages)?
            }
            _ => viewpoint::study(photo, kit, camera.map(|camera| camera.lens), setup.near, stages)?,
        };
        Ok(study.filter(|study| !study.readings.best().pieces.is_empty()))
    }

    fn with_table(
        photo: &Image,
        kit: &'a Kit,
        (lens, camera_from_table): (Lens, Isometry3<f64>),
        near: Option<Point2<f64>>,
        stages: &Stages,
    ) -> Result<Option<Self>> {
        let table_from_camera = camera_from_table.inverse();
        let point_at = |pixel: Point2<f64>, height: f64| {
            let (eye, ray) = (table_from_camera.translation.vector, table_from_camera * lens.ray(&pixel));
            let depth = (height - eye.z) / ray.z;
            (depth > kit.thickness).then(|| Point3::from(eye + ray * depth))
        };
        let middle_at = |pixel: Point2<f64>| point_at(pixel, MIDDLE_HEIGHT * kit.thickness);
        let pixels_per_mm = |point: Point3<f64>| lens.focal.x / (camera_from_table * point).z;
        let study_at = |middle: Point3<f64>| -> Result<Self> {
            let (pixel, scale) = (lens.project(&(camera_from_table * middle)), pixels_per_mm(middle));
            let window = Window::around(lens, pixel, kit.radius * scale, PART_PIXELS / kit.thickness / scale);
            let camera = Pinhole { focal: window.focal(), centre: window.centre(), camera_from_table };
            let evidence = Evidence::gather(window.cut_from(photo)?, kit);
            let fit = Fit { kit, evidence: &evidence, usual_focal: None };
            let grids = Grids::of(fit);
            let (scene, pool) = first_scene(fit, &grids, camera, middle);
            let mut study =
                Self { kit, window, evidence, usual_focal: None, readings: Readings::starting_with(scene), pool };
            study.search(&grids, middle, stages);
            Ok(study)
        };

        let middles: Vec<_> = match near {
            Some(seat) => point_at(seat, 0.0)
                .into_iter()
                .map(|seat| Point3::new(seat.x, seat.y, MIDDLE_HEIGHT * kit.thickness))
                .collect(),
            None => {
                let spots = Overview::of(photo, kit)?.spots(kit, |pixel| middle_at(pixel).map(pixels_per_mm));
                spots.iter().filter_map(|spot| middle_at(spot.pixel)).collect()
            }
        };
        let mut best: Option<Self> = None;
        for middle in middles {
            let mut study = study_at(middle)?;
            if let Some(found) = study.monument_middle().filter(|found| near.is_none() && study.is_off_centre(found)) {
                study = study_at(found)?;
            }
            let size = study.monument().len();
            best = best.filter(|best| best.monument().len() >= size).or(Some(study));
            if size >= ENOUGH_PARTS {
                break;
            }
        }
        Ok(best)
    }

    pub fn fit(&self) -> Fit<'_> {
        Fit { kit: self.kit, evidence: &self.evidence, usual_focal: self.usual_focal }
    }

    /// The indices of the best scene's pieces that make up the monument.
    pub fn monument(&self) -> Vec<usize> {
        super::monument::members(self.fit(), self.readings.best())
    }

    fn monument_middle(&self) -> Option<Point3<f64>> {
        let pieces: Vec<_> = self.monument().iter().map(|&index| self.readings.best().pieces[index]).collect();
        super::fit::middle(&pieces)
    }

    fn is_off_centre(&self, point: &Point3<f64>) -> bool {
        let pixel = self.readings.best().camera.project(point);
        (pixel - self.window.middle).norm() > OFF_CENTRE * self.kit.radius * PART_PIXELS / self.kit.thickness
    }

    /// Takes the first scene to the best that can be found.
    pub fn search(&mut self, grids: &Grids, through: Point3<f64>, stages: &Stages) {
        stage_pictures::evidence(stages, self, "first");
        self.learn_paints();
        for round in 0..MOST_ROUNDS {
            let (fit, best) =
                (Fit { evidence: &self.evidence, kit: self.kit, usual_focal: self.usual_focal }, self.readings.best());
            let sights = Sight::of_all(fit, best);
            let doubtful =
                |index: usize| sights[index].outline < BEYOND_DOUBT.0 || sights[index].visible < BEYOND_DOUBT.1;
            let rough = further_proposals(fit, grids, best, doubtful, through);
            if self.usual_focal.is_some() {
                self.pool = self.pool.seen_anew(fit, best.camera);
            }
            self.pool.add(fit, rough);
            if !improve(fit, &mut self.readings, &self.pool) {
                break;
            }
            if round == 0 {
                self.learn_paints();
            }
        }
        stage_pictures::evidence(stages, self, "final");
    }

    /// Narrows each paint to what the well-fitted parts show in this light, and scores everything again.
    fn learn_paints(&mut self) {
        let (fit, best) = (self.fit(), self.readings.best().clone());
        let (layout, palette) = (best.layout(fit), &self.evidence.palette);
        let mut paints = self.kit.expected_paints(palette.bright_level());
        let mut shown: Vec<Vec<Tone>> = vec![Vec::new(); paints.len()];
        for (index, sight) in Sight::of_all(fit, &best).iter().enumerate() {
            let paint = self.kit.kinds[best.pieces[index].kind].paint;
            if sight.outline >= TEACHES_PAINT.0 {
                let tones =
                    layout.inner_pixels(fit, index).into_iter().map(|at| palette.tones[palette.indices[at] as usize]);
                shown[paint].extend(tones.filter(|tone| paints[paint].suits(tone) > 0.0));
            }
        }
        for (paint, tones) in paints.iter_mut().zip(&shown).filter(|(_, tones)| tones.len() >= TEACHES_PAINT.1) {
            *paint = paint.fitted_to(tones);
        }
        self.evidence.repaint(&paints);
        let fit = Fit { evidence: &self.evidence, kit: self.kit, usual_focal: self.usual_focal };
        self.readings = Readings::starting_with(Scene::new(fit, best.camera, best.pieces));
        self.pool = self.pool.seen_anew(fit, self.pool.camera);
    }

    /// Tries whole scenes, and each of their pieces on its own. They compete on the evidence like any other.
    pub fn also_try(&mut self, scenes: Vec<Scene>, pieces: Vec<Piece>) {
        let fit = Fit { evidence: &self.evidence, kit: self.kit, usual_focal: self.usual_focal };
        let camera = self.readings.best().camera;
        let anchors =
            pieces.iter().map(|piece| Anchor::at(fit, &self.pool.camera, carried(piece, &camera, &self.pool.camera)));
        let mut starts = Pool { camera: self.pool.camera, anchors: anchors.collect() };
        starts.add(fit, starts.anchors.iter().map(|anchor| *anchor.piece()).collect());
        let is_better = self.readings.extend(scenes);
        if (!pieces.is_empty() && improve(fit, &mut self.readings, &starts)) || is_better {
            self.pool.anchors.extend(starts.anchors);
            improve(fit, &mut self.readings, &self.pool);
        }
    }
}
