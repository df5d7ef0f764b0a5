//! Properties of the fit's geometry.

use nalgebra::{Isometry3, Point2, Point3, Vector2, Vector3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tableref_referee::uggtect::{Part, Pose};

use super::pinhole::CameraStep;
use super::silhouette::Silhouette;
use super::{Piece, Pinhole};
use crate::uggtect::kit::Kit;

fn camera() -> Pinhole {
    let camera_from_table = Isometry3::new(Vector3::new(10.0, 20.0, 500.0), Vector3::x() * 2.3);
    Pinhole { focal: 900.0, centre: Point2::new(320.0, 240.0), camera_from_table }
}

fn piece() -> impl Strategy<Value = Piece> {
    (0..6usize, prop::array::uniform3(-30.0..30.0), prop::array::uniform3(-3.0..3.0))
        .prop_map(|(kind, at, turn)| Piece { kind, pose: Pose::new(at.into(), turn.into()) })
}

fn silhouette(piece: &Piece) -> Silhouette {
    Silhouette::of(&piece.lines(&Kit::new(&Part::default_set()), &camera()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Default::default() })]

    #[test]
    fn outer_normals_point_away_from_every_vertex(piece in piece()) {
        let kit = Kit::new(&Part::default_set());
        let outer: Vec<_> = piece.lines(&kit, &camera()).into_iter().filter(|line| line.outer).collect();
        prop_assert!(outer.len() >= 3);
        for vertex in &kit.kinds[piece.kind].solid.vertices {
            let pixel = camera().project(&(piece.pose * vertex)).coords.cast::<f32>();
            prop_assert!(outer.iter().all(|line| (pixel - line.pixels[0]).dot(&line.normal) < 0.05));
        }
    }

    #[test]
    fn two_pieces_cover_the_same_pixels_whichever_is_in_front(one in piece(), other in piece()) {
        let (one, other) = (silhouette(&one), silhouette(&other));
        let covered = |back: &Silhouette, front: &Silhouette| {
            let mut area = front.area();
            back.for_each_visible(&[front], |_, [left, right]| area += right - left);
            area
        };
        prop_assert!((covered(&one, &other) - covered(&other, &one)).abs() < 0.5);
        prop_assert!(covered(&one, &other) >= one.area().max(other.area()) - 0.5);
    }

    #[test]
    fn a_camera_step_moves_a_pixel_as_its_sensitivity_says(at in prop::array::uniform3(-80.0..80.0), term in 0..7usize) {
        let (point, pivot, normal) = (Point3::from(at), Point3::new(5.0, -9.0, 480.0), Vector2::new(0.6, -0.8));
        let step = CameraStep::ith(term, 1e-5);
        let moved = (camera().stepped(&step, &pivot).project(&point) - camera().project(&point)).dot(&normal);
        let expected = camera().step_sensitivity(&(camera().camera_from_table * point), normal, &pivot).dot(&step);
        prop_assert!((moved - expected).abs() < 1e-6, "{moved} for {expected}");
    }
}
