use std::collections::HashSet;

use nalgebra::Vector3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Verdict;
use crate::uggtect::{Pose, find_defect, stands};

fn assert_is_a_good_deck(parts: &[Part], deck: &[Card]) {
    assert_eq!(deck.iter().map(|card| &card.name).collect::<HashSet<_>>().len(), 24);
    assert_eq!(deck.iter().map(|card| card.points).collect::<HashSet<_>>(), HashSet::from([3, 4, 5]));
    let elsewhere = Pose::new(Vector3::new(40.0, -70.0, 0.0), Vector3::z() * 2.0);
    for card in deck {
        assert_eq!(find_defect(parts, &card.placements), None, "{card:?}");
        assert!(stands(parts, &card.placements), "{card:?}");
        let built: Vec<_> = card.placements.iter().map(|it| Placement { pose: elsewhere * it.pose, ..*it }).collect();
        for other in deck {
            let verdict = |stage: usize| compare(parts, other, &built[..stage], &Tolerance::default()).verdict();
            assert_eq!(verdict(built.len()), if card == other { Verdict::Valid } else { Verdict::Invalid });
            if other.placements.len() < built.len() {
                assert_eq!(
                    verdict(other.placements.len()),
                    Verdict::Invalid,
                    "{} is a stage of {}",
                    other.name,
                    card.name
                );
            }
        }
    }
}

/// The box's parts, each with a size of its own.
fn measured_set() -> impl Strategy<Value = Vec<Part>> {
    prop::collection::vec((0.75..1.3f64, 0.6..1.3f64), 6).prop_map(|factors| {
        let mut parts = Part::default_set();
        for (part, (across, along)) in parts.iter_mut().zip(factors) {
            part.size.component_mul_assign(&Vector3::new(across, across, along));
        }
        parts
    })
}

fn toy_blocks() -> impl Strategy<Value = Vec<Part>> {
    let shape = prop::sample::select(vec![PartShape::Column, PartShape::Cylinder, PartShape::Triangle]);
    let block = (shape, 20.0..40.0, 20.0..80.0, prop::sample::select(vec!["red", "blue", "yellow"]));
    prop::collection::vec(block, 3..10).prop_map(|blocks| {
        let others = blocks.into_iter().enumerate().map(|(index, (shape, across, along, colour))| {
            Part::new(&format!("block-{index}"), shape, [across, across, along], colour)
        });
        others.chain([Part::new("cube", PartShape::Column, [30.0; 3], "green")]).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn made_decks_stand_and_no_two_cards_match(parts in prop_oneof![measured_set(), toy_blocks()], seed: u64) {
        assert_is_a_good_deck(&parts, &new_deck(&parts, seed).unwrap());
    }
}

#[test]
fn the_slab_is_a_base_a_roof_a_ramp_and_a_wall() {
    // As measured, no two posts are quite equal.
    let mut parts = Part::default_set();
    parts.iter_mut().zip([0.0, 0.9, -0.8, 0.4, -0.3, 0.0]).for_each(|(part, error)| part.size.z += error);
    let deck = new_deck(&parts, 0).unwrap();
    assert_is_a_good_deck(&parts, &deck);
    let roles =
        deck.iter().flat_map(|card| &card.placements).filter(|placed| placed.part == 0).map(|slab| {
            match (slab.pose * Vector3::z()).z.abs() {
                0.999.. if slab.pose.translation.z < 2.0 => "base",
                0.999.. => "roof",
                0.01.. => "ramp",
                _ => "wall",
            }
        });
    assert_eq!(roles.collect::<HashSet<_>>().len(), 4);
}

#[test]
fn the_seed_decides_the_deck() {
    let deck = |seed| new_deck(&Part::default_set(), seed).unwrap();
    assert_eq!(deck(1), deck(1));
    assert_ne!(deck(1), deck(2));
}

#[test]
fn three_blocks_of_one_colour_are_enough() {
    let sizes = [("bar", [100.0, 25.0, 25.0]), ("left", [25.0, 25.0, 50.0]), ("right", [25.0, 25.0, 50.0])];
    let parts = sizes.map(|(name, size)| Part::new(name, PartShape::Column, size, "yellow"));
    assert_is_a_good_deck(&parts, &new_deck(&parts, 0).unwrap());
}

#[test]
fn one_cube_is_not_enough() {
    let cube = Part::new("cube", PartShape::Column, [30.0; 3], "red");
    assert_eq!(new_deck(&[cube], 0), Err(TooFewMonuments { found: 1 }));
    assert_eq!(new_deck(&[], 0), Err(TooFewMonuments { found: 0 }));
}
