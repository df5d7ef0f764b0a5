//! A monument as it was seen: the pose of each part, and the camera that saw it.

use nalgebra::{Point2, Point3, Vector2};
use tableref_referee::uggtect::{Placement, turned_over};

use super::fit::{Fit, Pinhole, Scene};
use super::outlook::Outlook;
use super::sight::Sight;
use super::slab_side::shown_side;
use super::study::Study;
use crate::Camera;

/// With less of its outline on edges, what was taken for the slab may be a shadow or the table.
const MIN_SLAB_OUTLINE: f32 = 0.35;

/// A part that was found.
#[derive(Clone, Copy, Debug)]
pub struct FoundPart {
    /// Which part, and where.
    pub placement: Placement,
    /// From 0 to 1: the share of it that is in the picture and behind no other part.
    pub visible: f64,
    /// From 0 to 1: the share of its visible outline that lies on edges of the picture.
    pub fit: f64,
    /// For a slab: the log odds that it shows the side that its pose says.
    pub side_odds: Option<f32>,
    /// It is out of sight now, and was seen in this place before.
    pub is_remembered: bool,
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
            let (sight, mut side_odds) = (Sight::of(fit, &layout, index), None);
            if fit.kit.kinds[scene.pieces[index].kind].is_slab() {
                let side = shown_side(fit, scene, &layout, index);
                if (placement.pose.inverse_transform_point(&eye).z > 0.0) != side.is_light {
                    placement.pose = turned_over(&placement.pose);
                }
                side_odds = Some(if sight.outline > MIN_SLAB_OUTLINE { side.odds } else { 0.0 });
            }
            let is_remembered = sight.is_remembered;
            let (visible, fit) = if is_remembered { (0.0, 1.0) } else { (sight.visible.into(), sight.outline.into()) };
            let found = FoundPart { placement, visible, fit, side_odds, is_remembered };
            if members.contains(&index) { &mut parts } else { &mut spares }.push(found);
        }
        let Outlook { lens, camera_from_table, .. } = study.outlook(scene);
        Self { parts, spares, camera: Camera { lens, camera_from_table: Some(camera_from_table) } }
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
        let camera_from_table = self.camera.camera_from_table.unwrap_or_default();
        Pinhole { focal: self.camera.lens.focal.x, centre: self.camera.lens.centre, camera_from_table }.forward()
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
