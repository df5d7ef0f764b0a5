//! A monument as it was seen: the pose of each part, and the camera that saw it.

use nalgebra::{Point2, Point3, Vector2, Vector3};
use tableref_referee::uggtect::{Placement, turned_over};

use super::fit::{Fit, Scene};
use super::sight::Sight;
use super::slab_side::shown_side;
use super::study::Study;
use crate::Camera;

/// Share of a monument's outline that must lie on edges for any verdict.
const LEAST_FIT: f64 = 0.58;

/// A part that was found.
#[derive(Clone, Copy, Debug)]
pub struct FoundPart {
    /// Which part, and where.
    pub placement: Placement,
    /// From 0 to 1: the share of it that is in the picture and behind no other part.
    pub visible: f64,
    /// From 0 to 1: the share of its visible outline that lies on edges of the picture.
    pub fit: f64,
    /// False for a slab whose light and dark sides could not be told apart.
    pub side_is_sure: bool,
}

/// The parts found in one photo.
#[derive(Clone, Debug)]
pub struct Monument {
    /// The parts that stand together.
    pub parts: Vec<FoundPart>,
    /// Parts that lie clear of it, but near enough to have been looked at.
    pub spares: Vec<FoundPart>,
    /// The camera for this photo, with its table: the one given, or the one found from the parts.
    pub camera: Camera,
}

impl Monument {
    pub(super) fn of(study: &Study, scene: &Scene) -> Self {
        let (fit, layout) = (study.fit(), scene.layout(study.fit()));
        let (members, eye) = (layout.members(fit), scene.camera.eye());
        let (mut parts, mut spares) = (Vec::new(), Vec::new());
        for (index, mut placement) in placements(fit, scene).into_iter().enumerate() {
            let mut side_is_sure = true;
            if fit.kit.kinds[scene.pieces[index].kind].is_slab() {
                let side = shown_side(fit, scene, &layout, index);
                if (placement.pose.inverse_transform_point(&eye).z > 0.0) != side.is_light {
                    placement.pose = turned_over(&placement.pose);
                }
                side_is_sure = side.is_sure;
            }
            let sight = Sight::of(fit, &layout, index);
            let found = FoundPart { placement, visible: sight.visible.into(), fit: sight.outline.into(), side_is_sure };
            if members.contains(&index) { &mut parts } else { &mut spares }.push(found);
        }
        let lens = study.outlook(scene).lens;
        Self { parts, spares, camera: Camera { lens, camera_from_table: Some(scene.camera.camera_from_table) } }
    }

    /// The poses of its parts and then of the spares, as comparing with a card needs them.
    pub fn placements(&self) -> Vec<Placement> {
        self.parts.iter().chain(&self.spares).map(|found| found.placement).collect()
    }

    /// The pixel at which it stands.
    pub fn seat(&self) -> Point2<f64> {
        let sum: Vector2<f64> = self.parts.iter().map(|found| found.placement.pose.translation.vector.xy()).sum();
        self.pixel(&(sum / self.parts.len().max(1) as f64).push(0.0).into())
    }

    /// The level direction in which the camera looks, in the table's frame.
    pub fn forward(&self) -> Vector2<f64> {
        let right = self.camera.camera_from_table.unwrap_or_default().inverse_transform_vector(&Vector3::x());
        Vector2::new(-right.y, right.x).try_normalize(1e-9).unwrap_or(Vector2::y())
    }

    /// Otherwise, the models are not what is in the picture.
    pub(super) fn fits_well(&self) -> bool {
        self.parts.iter().map(|found| (found.fit - LEAST_FIT) * found.visible).sum::<f64>() > 0.0
    }

    pub(super) fn pixel(&self, point: &Point3<f64>) -> Point2<f64> {
        self.camera.lens.project(&(self.camera.camera_from_table.unwrap_or_default() * point))
    }
}

/// A scene's pieces as parts of the set, in the same order. Parts that look alike are named in turn.
pub(super) fn placements(fit: Fit, scene: &Scene) -> Vec<Placement> {
    let mut used = vec![0; fit.kit.kinds.len()];
    let name = |piece: &super::fit::Piece| {
        let members = &fit.kit.kinds[piece.kind].members;
        used[piece.kind] += 1;
        Placement { part: members[(used[piece.kind] - 1) % members.len()], pose: piece.pose }
    };
    scene.pieces.iter().map(name).collect()
}
