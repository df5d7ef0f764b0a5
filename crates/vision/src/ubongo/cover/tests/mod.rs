mod painter;

use nalgebra::Vector2;
use tableref_referee::Verdict::{Invalid, Unsure, Valid};
use tableref_referee::ubongo::{Cell, Shape};

use self::painter::{Style, Table};
use super::judge_again;
use crate::Stages;

/// Each letter is a tile. The first two pictures are the right cover, and the others are wrong.
const ATTEMPTS: [&str; 5] =
    ["aaab/accb/.cbb/.c..", "aaab/accb/.cbb/.c..", "aaaa/bbcc/.bcc/.b..", "aaa./acc./.c../.c..", "aaab/aacb/.ccb/.c.."];

fn tiles(picture: &str) -> Vec<Vec<Cell>> {
    let marks =
        || picture.split('/').zip(0..).flat_map(|(row, y)| row.chars().zip(0..).map(move |(mark, x)| (mark, (x, y))));
    let cells = |letter| marks().filter(|(mark, _)| *mark == letter).map(|(_, cell)| cell).collect::<Vec<_>>();
    ('a'..='c').map(cells).filter(|cells| !cells.is_empty()).collect()
}

/// Asserts that no verdict is wrong, and gives how many were unsure.
fn doubts(style: Style) -> usize {
    let right = tiles(ATTEMPTS[0]);
    let shapes: Vec<Shape> = right.iter().map(|cells| Shape::new(cells.clone()).unwrap()).collect();
    let mut doubts = Vec::new();
    for seed in 0..4 {
        let mut table = Table::new(Shape::new(right.concat()).unwrap(), shapes.clone(), style, seed);
        let empty = table.photo(&[]);
        for attempt in ATTEMPTS {
            let photo = table.photo(&tiles(attempt));
            let ruling = judge_again(&photo, &empty, &table.board, None, &Stages::default()).unwrap().ruling;
            let wrong = if attempt == ATTEMPTS[0] { Invalid } else { Valid };
            assert_ne!(ruling.verdict, wrong, "{style:?}, seed {seed}, {attempt}: {ruling:?}");
            doubts.extend((ruling.verdict == Unsure).then_some((seed, attempt, ruling.doubt)));
        }
    }
    println!("{style:?} left unsure: {doubts:?}");
    doubts.len()
}

#[test]
fn plain_tiles_are_told_apart() {
    assert_eq!(doubts(Style::Plain), 0);
}

#[test]
fn a_bar_that_has_slid_sideways_off_the_area_is_no_white_tile() {
    let right = tiles("aaa./bbcc/.bcc/.b..");
    let shapes: Vec<Shape> = right.iter().map(|cells| Shape::new(cells.clone()).unwrap()).collect();
    for (slide, seed) in [0.55, 0.6, 0.65, 0.8, 1.0].into_iter().zip(0..) {
        let mut table = Table::new(Shape::new(right.concat()).unwrap(), shapes.clone(), Style::Plain, seed);
        let (empty, photo) = (table.photo(&[]), table.photo_with_first_slid(&right, Vector2::new(0.0, -slide)));
        let ruling = judge_again(&photo, &empty, &table.board, None, &Stages::default()).unwrap().ruling;
        assert_eq!(ruling.verdict, Invalid, "slid by {slide}: {ruling:?}");
    }
}

#[test]
fn tiles_of_one_colour_are_told_apart_by_their_seams() {
    assert!(doubts(Style::OneColour) <= 1);
}

#[test]
fn drawings_on_tiles_of_one_colour_are_not_seams() {
    assert!(doubts(Style::OneColourDrawn) <= 2);
}

/// A known limit: with every tile as pale as the area, the eight right covers are left unsure.
#[test]
fn white_tiles_get_no_wrong_verdict() {
    assert!(doubts(Style::White) <= 8);
}

#[test]
fn a_change_of_colour_within_a_tile_is_not_a_seam() {
    assert!(doubts(Style::Painted) <= 2);
}
