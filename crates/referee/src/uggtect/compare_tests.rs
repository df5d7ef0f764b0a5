//! Tests of the geometry and of comparing a monument with its card.

use nalgebra::{Vector2, Vector3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Verdict;

use super::samples::*;

fn card() -> Card {
    let placements = vec![
        at(GREY, [0.0, 0.0, 1.5], [0.0; 3]),
        at(YELLOW, [-30.0, 20.0, 33.0], [0.0; 3]),
        at(RED, [-30.0, 20.0, 78.0], [0.0; 3]),
        at(BLUE, [35.0, 20.0, 33.0], [0.0; 3]),
        at(WHITE, [10.0, -20.0, 13.0], [0.0, 90.0, 0.0]),
    ];
    Card::new("test", 3, placements)
}

/// The kinds and parts blamed, once `change` has spoilt a right build.
fn blamed(change: impl FnOnce(&mut Vec<Placement>)) -> Vec<(FlawKind, Vec<usize>)> {
    let mut built = card().placements;
    change(&mut built);
    let whole = Pose::new(Vector3::new(40.0, -70.0, 0.0), Vector3::z() * 2.0);
    built.iter_mut().for_each(|placement| placement.pose = whole * placement.pose);
    let flaws = compare(&Part::default_set(), &card(), &built, &Tolerance::default()).flaws;
    flaws.iter().map(|flaw| (flaw.kind, flaw.parts.iter().map(|one| one.part).collect())).collect()
}

#[test]
fn each_kind_of_flaw_blames_only_its_parts() {
    assert_eq!(blamed(|built| built[4].pose.translation.x -= 18.0), [(FlawKind::Moved, vec![WHITE])]);
    assert_eq!(
        blamed(|built| built[2] = at(RED, [-30.0, 20.0, 78.0], [0.0, 0.0, 50.0])),
        [(FlawKind::Turned, vec![RED])]
    );
    assert_eq!(blamed(|built| built[0].pose = turned_over(&built[0].pose)), [(FlawKind::SlabSide, vec![GREY])]);
    assert_eq!(blamed(|built| built.truncate(4)), [(FlawKind::Missing, vec![WHITE])]);
    assert_eq!(blamed(|built| built.push(at(GREEN, [70.0, 0.0, 30.0], [0.0; 3]))), [(FlawKind::Extra, vec![GREEN])]);
    assert_eq!(blamed(|built| built[1].part = GREEN), [(FlawKind::Swapped, vec![GREEN, YELLOW])]);
    assert_eq!(
        blamed(|built| (built[1].part, built[3].part) = (BLUE, YELLOW)),
        [(FlawKind::Swapped, vec![YELLOW, BLUE])]
    );
    let mirror = |built: &mut Vec<Placement>| built.iter_mut().for_each(|one| one.pose.translation.y *= -1.0);
    assert_eq!(blamed(mirror), [(FlawKind::Mirrored, vec![])]);
}

#[test]
fn a_part_carried_by_a_faulty_one_is_not_blamed() {
    let lay_yellow_down = |built: &mut Vec<Placement>| {
        built[1] = at(YELLOW, [-30.0, 20.0, 13.0], [0.0, 90.0, 0.0]);
        built[2].pose.translation.z -= 40.0;
    };
    assert_eq!(blamed(lay_yellow_down), [(FlawKind::Turned, vec![YELLOW])]);
}

#[test]
fn spare_parts_and_unseen_turns_are_no_flaw() {
    assert_eq!(blamed(|built| built.push(at(GREEN, [160.0, 0.0, 30.0], [0.0; 3]))), []);
    assert_eq!(blamed(|built| built[1] = at(YELLOW, [-30.0, 20.0, 33.0], [180.0, 0.0, 90.0])), []);
}

#[test]
fn between_the_tolerances_is_unsure_and_beyond_is_told_from_the_players_side() {
    let (parts, mut built) = (Part::default_set(), card().placements);
    built[4].pose.translation.x -= 13.0;
    assert_eq!(compare(&parts, &card(), &built, &Tolerance::default()).verdict(), Verdict::Unsure);
    built[4].pose.translation.x -= 11.0;
    let flaws = compare(&parts, &card(), &built, &Tolerance::default()).flaws;
    assert_eq!(
        flaws[0].seen_from(&parts, Vector2::y()),
        super::Fault::Moved { part: 4, by: vec![(24, super::Direction::Left)] }
    );
}

fn pose() -> impl Strategy<Value = Pose> {
    (prop::array::uniform3(-60.0..60.0), prop::array::uniform3(-3.0..3.0))
        .prop_map(|(at, turn)| Pose::new(at.into(), turn.into()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_careful_build_is_valid_anywhere(x in -300.0..300.0, yaw in -3.2..3.2, errors in prop::array::uniform10(-2.5..2.5)) {
        let whole = Pose::new(Vector3::new(x, x / 2.0, 0.0), Vector3::z() * yaw);
        let built: Vec<_> = (card().placements.iter().zip(errors.chunks(2)))
            .map(|(one, error)| Placement { pose: whole * Pose::translation(error[0], error[1], 0.0) * one.pose, ..*one })
            .collect();
        prop_assert_eq!(compare(&Part::default_set(), &card(), &built, &Tolerance::default()).verdict(), Verdict::Valid);
    }

    #[test]
    fn the_separating_plane_parts_the_vertices(one in 0..6usize, other in 0..6usize, first in pose(), second in pose()) {
        let parts = Part::default_set();
        let apart = parts[one].separation(&first, &parts[other], &second);
        for (part, pose, side) in [(one, first, -1.0), (other, second, 1.0)] {
            let nearest = parts[part].solid().vertices.iter()
                .map(|vertex| side * ((pose * vertex).coords.dot(&apart.normal) - apart.offset))
                .fold(f64::INFINITY, f64::min);
            prop_assert!((nearest - apart.gap / 2.0).abs() < 0.15, "{nearest} for a gap of {}", apart.gap);
        }
    }

    #[test]
    fn every_rest_lies_flat_and_faces_point_outwards(part in 0..6usize) {
        let part = &Part::default_set()[part];
        let solid = part.solid();
        for rest in part.rests() {
            prop_assert!(solid.faces.iter().any(|face| (rest * face.normal).z < -0.98));
        }
        for face in &solid.faces {
            let plane = face.normal.dot(&solid.vertices[face.corners[0]].coords);
            prop_assert!(solid.vertices.iter().all(|vertex| face.normal.dot(&vertex.coords) <= plane + 1e-9));
        }
    }
}
