use proptest::prelude::*;

use super::CoverFlawKind::*;
use super::*;
use crate::ubongo::shape::tests::seeded;
use crate::ubongo::{Shape, all_covers};

/// A 4 x 2 area. The first row pictures two L tiles, the second two squares.
fn puzzle() -> Puzzle {
    let row = |tile: &str| vec![tile.parse::<Shape>().unwrap(); 2];
    Puzzle::new("####/####".parse().unwrap(), vec![row("###/#.."), row("##/##")])
}

/// Each letter is a tile, and `?` is something else.
fn reading(picture: &str, margin: f64) -> CoverReading {
    let marks = || picture.split('/').zip(0..).flat_map(|(row, y)| row.chars().zip(0..).map(move |(m, x)| (m, (x, y))));
    let cells = |letter| marks().filter(|(mark, _)| *mark == letter).map(|(_, cell)| cell).collect::<Vec<_>>();
    let tiles = ('a'..='d').map(cells).filter(|cells| !cells.is_empty());
    let tiles = tiles.map(|cells| SeenTile { cells, offset: [0.0; 2] }).collect();
    CoverReading { tiles, unexplained: cells('?'), margin }
}

fn judged(readings: Vec<CoverReading>, die: Option<u8>) -> CoverRuling {
    judge_cover(&puzzle(), die, &CoverSight { readings, ..CoverSight::default() })
}

fn kinds(ruling: &CoverRuling) -> Vec<CoverFlawKind> {
    ruling.flaws.iter().map(|flaw| flaw.kind).collect()
}

#[test]
fn the_die_says_which_row_counts() {
    let verdict = |die| judged(vec![reading("aabb/aabb", 0.0)], die).verdict;
    assert_eq!([None, Some(1), Some(2)].map(verdict), [Verdict::Valid, Verdict::Invalid, Verdict::Valid]);
    assert_eq!(verdict(Some(6)), Verdict::Unsure);
}

#[test]
fn each_flaw_is_named_with_its_cells() {
    let ruling = |picture| judged(vec![reading(picture, 0.0)], Some(2));
    assert_eq!(kinds(&ruling("aa../aa..")), [Gap]);
    assert_eq!(kinds(&ruling("aaaa/bbbb")), [WrongTile, WrongTile]);
    let overhang = ruling("aa.bb/aa.bb");
    assert_eq!((kinds(&overhang), &overhang.flaws[0].cells), (vec![Overhang, Gap], &vec![(4, 0), (4, 1)]));
    let overlap = ruling("abb./abb.");
    assert_eq!((kinds(&overlap), &overlap.flaws[0].cells), (vec![Overlap, Gap], &vec![(1, 0), (1, 1)]));
}

#[test]
fn a_quarter_of_a_cell_is_fine_and_half_is_a_flaw() {
    let slid = |offset| {
        let mut slid = reading("aabb/aabb", 0.0);
        slid.tiles[1].offset = offset;
        judged(vec![slid], None)
    };
    assert_eq!(slid([0.25, -0.25]).verdict, Verdict::Valid);
    let mut rival = reading("aabb/aabb", 1.0);
    rival.tiles[1].offset = [0.5, 0.0];
    assert_eq!(judged(vec![reading("aabb/aabb", 0.0), rival], None).doubt, Some(CoverDoubt::Loose));
    assert_eq!(kinds(&slid([0.5, 0.0])), [Overhang, Gap]);
    assert_eq!(kinds(&slid([-0.5, 0.0])), [Overlap, Gap]);
}

#[test]
fn only_a_close_rival_with_another_verdict_casts_doubt() {
    let with_rival = |rival, margin| judged(vec![reading("aabb/aabb", 0.0), reading(rival, margin)], None).verdict;
    assert_eq!(with_rival("aaaa/bbbb", 1.0), Verdict::Unsure);
    assert_eq!(with_rival("aaaa/bbbb", 5.0), Verdict::Valid);
    assert_eq!(with_rival("aaab/abbb", 1.0), Verdict::Valid);
}

#[test]
fn hidden_is_not_missing_but_a_gap_in_view_still_counts() {
    let ruling = |picture| {
        let (readings, hindrance) = (vec![reading(picture, 0.0)], Some(CoverDoubt::Hidden));
        judge_cover(&puzzle(), None, &CoverSight { readings, hidden: vec![(3, 0)], hindrance })
    };
    assert_eq!(ruling("aa??/aa??").doubt, Some(CoverDoubt::Hidden));
    assert_eq!(kinds(&ruling("aa??/aa.?")), [Gap]);
}

#[test]
fn with_the_pictures_unread_only_a_gap_gives_a_verdict() {
    let unread = Puzzle::new(puzzle().area, Vec::new());
    let ruling = |picture| {
        judge_cover(&unread, None, &CoverSight { readings: vec![reading(picture, 0.0)], ..CoverSight::default() })
    };
    assert_eq!(ruling("aabb/aabb").doubt, Some(CoverDoubt::PuzzleUnknown));
    assert_eq!(kinds(&ruling("aa../aa..")), [Gap]);
}

#[test]
fn guessed_pictures_can_be_borne_out_but_make_no_tile_wrong() {
    let ruling = |picture| judged(vec![reading(picture, 0.0)], Some(2)).on_a_guess();
    assert_eq!(ruling("aabb/aabb").verdict, Verdict::Valid);
    assert_eq!(ruling("aaaa/bbbb").doubt, Some(CoverDoubt::PuzzleUnknown));
    assert_eq!(kinds(&ruling("aaaa/....")), [Gap]);
}

#[test]
fn a_poor_view_is_named_only_when_there_is_no_verdict() {
    let ruling = |readings| {
        judge_cover(&puzzle(), None, &CoverSight { readings, hidden: Vec::new(), hindrance: Some(CoverDoubt::TooDark) })
    };
    assert_eq!(ruling(vec![reading("aabb/aabb", 0.0)]).verdict, Verdict::Valid);
    assert_eq!(ruling(Vec::new()).doubt, Some(CoverDoubt::TooDark));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn valid_means_that_the_solver_knows_the_cover(marks in "[ab.]{4}/[ab]{4}|a[ab]{2}b/a[ab]{2}b") {
        let (seen, puzzle) = (reading(&marks, 0.0), puzzle());
        let mut covers = puzzle.choices.iter().flat_map(|row| all_covers(&puzzle.area, row).unwrap());
        let known = covers.any(|cover| cover.iter().all(|placed| seen.tiles.iter().any(|tile| tile.cells == placed.cells)));
        prop_assert_eq!(judged(vec![seen], None).verdict, if known { Verdict::Valid } else { Verdict::Invalid });
    }
}
