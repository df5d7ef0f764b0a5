use nalgebra::{Point2, Rotation2, Vector2};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const CARD: Vector2<f64> = Vector2::new(1.0, 1.4);

/// A table with one card of a deck on it. All have the same paper and rim, and each has blocks of its own.
fn table_with(card: u64, size: [usize; 2], width: f64, angle: f64, slant: f64) -> Image {
    let mut rng = ChaCha8Rng::seed_from_u64(card);
    let paints = [[40, 40, 200], [40, 200, 220], [60, 150, 50], [190, 80, 30], [120, 120, 120]];
    let blocks = paints.map(|paint| (Vector2::new(rng.random_range(-0.3..0.3), rng.random_range(-0.45..0.45)), paint));
    let mut picture = Image::new(size[0], size[1]);
    let centre = Point2::from(size.map(|side| side as f64 / 2.0));
    for (index, pixel) in picture.pixels_mut().iter_mut().enumerate() {
        let seen = Point2::new(index % size[0], index / size[0]).cast() - centre;
        let at = Rotation2::new(angle) * Vector2::new(seen.x, seen.y / slant) / width;
        let block = blocks.iter().find(|(middle, _)| (at - middle).abs() < Vector2::new(0.09, 0.18));
        *pixel = match at.component_div(&CARD).amax() {
            0.5.. => [70, 100, 140],
            0.46.. => [40, 60, 120],
            _ => block.map_or([190, 220, 230], |block| block.1),
        };
    }
    picture
}

fn watcher() -> CardWatcher {
    let photo = |card| table_with(card, [300, 400], 170.0, 0.1, 1.0);
    CardWatcher::new((0..8).map(|card| Face::of_photo(&photo(card)).unwrap()).collect())
}

/// The cards that are reported while a picture is shown for a second.
fn show(watcher: &mut CardWatcher, from: f64, picture: &Image) -> Vec<(usize, f64, bool)> {
    let shown = (0..5).flat_map(|look| watcher.step(from + 0.2 * f64::from(look), picture).unwrap());
    shown.map(|card| (card.face, card.since, card.is_mirrored)).collect()
}

#[test]
fn a_known_card_is_recognised_in_any_turn_and_a_stranger_is_not() {
    let (mut watcher, mut rng) = (watcher(), ChaCha8Rng::seed_from_u64(1));
    for card in 0..16 {
        let (width, angle, slant) =
            (rng.random_range(55.0..140.0), rng.random_range(0.0..6.3), rng.random_range(0.55..1.0));
        let (mut picture, is_mirrored) = (table_with(card, [1280, 720], width, angle, slant), card % 3 == 2);
        if is_mirrored {
            picture.mirror();
        }
        let time = 10.0 * card as f64;
        let expected = Vec::from_iter((card < 8).then_some((card as usize, time, is_mirrored)));
        assert_eq!(show(&mut watcher, time, &picture), expected, "card {card}");
    }
}

#[test]
fn a_card_is_reported_once_for_each_showing_and_is_covered() {
    let mut watcher = watcher();
    let [card, bare] = [90.0, 0.01].map(|width| table_with(3, [1280, 720], width, 1.0, 0.7));
    assert_eq!(show(&mut watcher, 0.0, &card).len(), 1);
    assert!(watcher.covered(&card).unwrap().pixels().iter().all(|pixel| *pixel == [70, 100, 140]));
    let reports =
        [(1.0, &bare), (2.0, &card), (3.0, &bare), (9.0, &card)].map(|(at, it)| show(&mut watcher, at, it).len());
    assert_eq!(reports, [0, 0, 0, 1]);
}
