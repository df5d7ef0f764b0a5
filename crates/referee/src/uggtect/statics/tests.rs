use nalgebra::Vector3;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::uggtect::{Part, Placement, Pose};

use crate::uggtect::samples::*;

fn ramp() -> Vec<Placement> {
    vec![
        at(GREY, [-29.42, 0.0, 13.95], [180.0, -14.48, 0.0]),
        at(YELLOW, [10.0, 0.0, 10.0], ALONG_Y),
        at(GREEN, [55.0, -45.0, 30.0], UPRIGHT),
        at(BLUE, [55.0, 0.0, 10.0], ALONG_X),
        at(WHITE, [55.0, -45.0, 70.0], ALONG_Y),
    ]
}

fn roof() -> Vec<Placement> {
    vec![
        at(RED, [15.0, 10.0, 78.0], [0.0, 0.0, 90.0]),
        at(GREEN, [-30.0, 0.0, 30.0], UPRIGHT),
        at(WHITE, [30.0, 0.0, 30.0], UPRIGHT),
        at(GREY, [0.0, 0.0, 61.5], UPRIGHT),
        at(BLUE, [-10.0, -10.0, 93.0], UPRIGHT),
    ]
}

fn wall() -> Vec<Placement> {
    vec![
        at(GREY, [0.0, 0.0, 35.0], ALONG_Y),
        at(GREEN, [-15.0, -11.5, 30.0], UPRIGHT),
        at(YELLOW, [0.0, 11.5, 10.0], ALONG_X),
        at(BLUE, [10.0, -18.5, 30.0], UPRIGHT),
        at(WHITE, [10.0, -18.5, 70.0], ALONG_X),
    ]
}

fn base() -> Vec<Placement> {
    vec![
        at(GREY, [0.0, 0.0, 1.5], UPRIGHT),
        at(YELLOW, [-20.0, 0.0, 33.0], UPRIGHT),
        at(BLUE, [20.0, 0.0, 33.0], UPRIGHT),
        at(GREEN, [0.0, 0.0, 73.0], ALONG_X),
        at(RED, [0.0, 0.0, 98.0], UPRIGHT),
        at(WHITE, [60.0, 10.0, 30.0], UPRIGHT),
    ]
}

/// Every part touches something under it, and none passes through another.
fn assert_at_rest(parts: &[Part], placements: &[Placement]) {
    let bodies = bodies(parts, placements);
    for (index, body) in bodies.iter().enumerate() {
        let others = bodies.iter().enumerate().filter(|(other, _)| *other != index);
        let nearest = others.map(|(_, other)| Meeting::of(body, other).parting().1).fold(body.bottom(), f64::min);
        assert!(nearest.abs() < 0.4, "part {index} is {nearest} mm from rest in {placements:?}");
    }
    assert!(stands(parts, placements), "{placements:?}");
}

#[test]
fn bases_roofs_ramps_and_walls_are_sound() {
    let parts = Part::default_set();
    for monument in [base(), roof(), ramp(), wall()] {
        assert_eq!(find_defect(&parts, &monument), None);
        assert_at_rest(&parts, &monument);
    }
}

#[test]
fn floating_and_overlapping_parts_are_named() {
    let cause = |second| find_defect(&Part::default_set(), &[at(YELLOW, [0.0, 0.0, 30.0], UPRIGHT), second]).unwrap();
    assert!(cause(at(GREEN, [0.0, 0.0, 98.0], UPRIGHT)).cause.starts_with("`green` floats 8 mm"));
    assert!(cause(at(GREEN, [20.0, 0.0, 50.0], UPRIGHT)).cause.starts_with("`green` floats 20 mm"));
    assert!(cause(at(BLUE, [12.0, 0.0, 30.0], UPRIGHT)).cause.starts_with("`blue` passes 8 mm through `yellow`"));
    assert_eq!(cause(at(BLUE, [50.0, 0.0, 0.0], UPRIGHT)).placement, 1);
}

#[test]
fn an_overhang_falls_unless_it_has_a_counterweight() {
    let parts = Part::default_set();
    let mut monument = vec![at(YELLOW, [0.0, 0.0, 30.0], UPRIGHT), at(GREEN, [14.0, 0.0, 70.0], ALONG_X)];
    assert!(!stands(&parts, &monument));
    monument.push(at(BLUE, [-5.0, 0.0, 110.0], UPRIGHT));
    assert!(stands(&parts, &monument));
}

#[test]
fn a_load_can_topple_what_carries_it() {
    let beam = [at(YELLOW, [0.0, 0.0, 30.0], UPRIGHT), at(GREEN, [5.0, 0.0, 70.0], ALONG_X)];
    assert!(stands(&Part::default_set(), &beam));
    assert!(!stands(&Part::default_set(), &[beam[0], beam[1], at(BLUE, [25.0, 0.0, 110.0], UPRIGHT)]));
}

#[test]
fn a_cylinder_rolls_off_a_ramp_where_a_column_stays() {
    let parts = Part::default_set();
    for (part, stays) in [(GREEN, true), (BLUE, false)] {
        let mut monument = ramp()[..2].to_vec();
        let on_slope = Pose::translation(0.0, 0.0, -11.5) * at(part, [0.0; 3], ALONG_Y).pose;
        monument.push(Placement { part, pose: monument[0].pose * on_slope });
        assert_eq!(stands(&parts, &monument), stays);
    }
}

#[test]
fn a_wall_is_sturdy_only_between_props() {
    let parts = Part::default_set();
    assert!(stands(&parts, &wall()[..1]));
    assert!(!withstands(&bodies(&parts, &wall()[..2]), Margin::STURDY));
    assert!(withstands(&bodies(&parts, &wall()[..3]), Margin::STURDY));
}

#[test]
fn a_slab_dropped_over_an_edge_becomes_a_ramp() {
    let parts = Part::default_set();
    let dropped =
        drop_in_order(&parts, &[at(YELLOW, [10.0, 0.0, 0.0], ALONG_Y), at(GREY, [-29.42, 0.0, 0.0], UPRIGHT)]);
    assert!((dropped[1].pose.rotation.euler_angles().1.to_degrees() + 14.48).abs() < 0.1);
    assert_at_rest(&parts, &dropped);
}

#[test]
fn a_dropped_part_slides_off_a_sliver_and_an_overhang_keeps_its_counterweight() {
    let parts = Part::default_set();
    let beside = drop_in_order(&parts, &[at(YELLOW, [0.0; 3], UPRIGHT), at(GREEN, [18.0, 0.0, 0.0], UPRIGHT)]);
    assert!((beside[1].pose.translation.vector - Vector3::new(20.0, 0.0, 30.0)).norm() < 1e-6);
    let balanced =
        [at(YELLOW, [0.0; 3], UPRIGHT), at(GREEN, [14.0, 0.0, 0.0], ALONG_X), at(BLUE, [-5.0, 0.0, 0.0], UPRIGHT)];
    assert!((drop_in_order(&parts, &balanced)[2].pose.translation.z - 110.0).abs() < 1e-6);
}

#[test]
fn cards_settle_for_other_sizes() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let made_for = Part::default_set();
    for monument in [base(), roof(), ramp(), wall()].iter().cycle().take(40) {
        let (thick, long) = (random.random_range(0.8..1.25), random.random_range(0.8..1.25));
        let mut parts = made_for.clone();
        parts[GREY].size.component_mul_assign(&Vector3::new(long, random.random_range(0.8..1.25), 1.0));
        parts[1..RED].iter_mut().for_each(|part| part.size.component_mul_assign(&Vector3::new(thick, thick, long)));
        let settled = settle(&made_for, &parts, monument);
        assert_at_rest(&parts, &settled);
        for (before, after) in monument.iter().zip(&settled) {
            assert!(before.pose.rotation.angle_to(&after.pose.rotation).to_degrees() < 12.0);
            assert!((0.6..1.5).contains(&(after.pose.translation.z / before.pose.translation.z)));
        }
    }
}

#[test]
fn thinner_props_stay_against_their_wall() {
    let mut parts = Part::default_set();
    parts[1..RED].iter_mut().for_each(|part| part.size = Vector3::new(15.0, 15.0, 60.0));
    let settled = settle(&Part::default_set(), &parts, &wall()[..3]);
    assert!(withstands(&bodies(&parts, &settled), Margin::STURDY));
}

#[test]
fn rough_poses_are_tidied() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let parts = Part::default_set();
    for monument in [base(), roof(), ramp(), wall()].iter().cycle().take(80) {
        let anywhere = Pose::new(Vector3::new(90.0, -40.0, 0.0), Vector3::z() * random.random_range(-0.6..0.6));
        let mut noise = |most: f64| Vector3::from_fn(|_, _| random.random_range(-most..most));
        let mut roughly = |placed: &Placement| Placement {
            pose: anywhere * placed.pose * Pose::new(noise(1.5), noise(3f64.to_radians())),
            ..*placed
        };
        let tidied = tidy(&parts, &monument.iter().map(&mut roughly).collect::<Vec<_>>());
        assert_at_rest(&parts, &tidied);
        for (meant, got) in centred(&parts, monument.clone()).iter().zip(&tidied) {
            let off = meant.pose.translation.vector - got.pose.translation.vector;
            assert!(off.norm() < 7.0 && off.z.abs() < 1.0, "{off:?} in {tidied:?}");
            assert!(parts[meant.part].turn_between(&meant.pose.rotation, &got.pose.rotation).to_degrees() < 1.5);
        }
    }
}
