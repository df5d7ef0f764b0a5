//! `scan board`, `scan tiles` and `solve`, on rendered photos.

use serde_json::Value;
use tableref_referee::ubongo::{Puzzle, Shape};

use crate::program::{fixture, tableref};

fn shape(rows: &Value) -> Shape {
    Shape::from_rows(&serde_json::from_value::<Vec<String>>(rows.clone()).unwrap()).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn sorted_tiles(tiles: impl Iterator<Item = Shape>) -> Vec<Shape> {
    let mut tiles: Vec<Shape> = tiles.map(|tile| tile.canonical_tile()).collect();
    tiles.sort();
    tiles
}

fn parsed(text: &str) -> impl Iterator<Item = Shape> {
    text.split(' ').map(|tile| tile.parse().unwrap())
}

fn scanned_puzzles(photo: &str) -> Vec<Puzzle> {
    let run = tableref(["scan", "board", &fixture(photo), "--json"]);
    assert_eq!(run.status, 0, "{run:?}");
    let rows =
        |board: &Value| list(&board["choices"]).iter().map(|row| list(row).iter().map(shape).collect()).collect();
    list(&run.json()["boards"])
        .iter()
        .map(|board| Puzzle::new(shape(&board["area"]), rows(board)).canonical())
        .collect()
}

fn puzzle(area: &str, tiles: &str) -> Puzzle {
    Puzzle::new(area.parse().unwrap(), vec![parsed(tiles).collect()]).canonical()
}

#[test]
fn a_yellow_tile_pictured_on_yellow_is_read_in_dim_light() {
    assert_eq!(scanned_puzzles("ubongo/dim-board.jpg"), [puzzle("..#../####./..###/.####", "###/##. ##/#. ###/#..")]);
}

#[test]
fn each_of_four_boards_gets_its_own_tiles() {
    let found = scanned_puzzles("ubongo/four-boards.jpg");
    assert_eq!(found.len(), 4);
    for (area, tiles) in [
        (".##./####/####/.#..", "##/#. ###/#.. ##./.##"),
        (".##../#####/.###./...#.", "### ###/.#. ###/#.."),
        ("#####/#####/###..", "###/##. ###/#.. ##/##"),
        ("..##./#####/#####", "###/#.. #### ##./.##"),
    ] {
        assert!(found.contains(&puzzle(area, tiles)), "{area} is not in {found:?}");
    }
}

#[test]
fn loose_tiles_are_read_and_pictured_ones_are_not() {
    for (photo, tiles) in [
        ("ubongo/nine-tiles.jpg", "##/## #### ###/#.. ###/##. ###/.#. ##./.## ##/#. ### #.#/###"),
        ("ubongo/dim-board.jpg", "###/##. ##/#. ###/#.."),
    ] {
        let json = tableref(["scan", "tiles", &fixture(photo), "--json"]).json();
        assert_eq!(
            sorted_tiles(list(&json["tiles"]).iter().map(|tile| shape(&tile["shape"]))),
            sorted_tiles(parsed(tiles))
        );
    }
}

#[test]
fn a_solution_fills_the_area_and_a_hint_shows_one_tile() {
    let open_cells = |options: &[&str]| {
        let json = tableref([&["solve", &fixture("ubongo/dim-board.jpg"), "--json"], options].concat()).json();
        json["boards"][0]["solution"]
            .to_string()
            .chars()
            .filter(|mark| "#ABC".contains(*mark))
            .map(|mark| mark == '#')
            .collect::<Vec<_>>()
    };
    assert_eq!(open_cells(&[]), [false; 12]);
    assert_eq!(open_cells(&["--hint"]).iter().filter(|&&is_open| is_open).count(), 7);
}

#[test]
fn a_photo_with_no_board_says_so() {
    let photo = fixture("ubongo/nine-tiles.jpg");
    for command in [&["scan", "board"][..], &["solve"]] {
        let run = tableref([command, &[&photo]].concat());
        assert!(run.status == 3 && run.stdout.contains("nine-tiles.jpg: no board found"), "{run:?}");
    }
    let run = tableref(["scan", "board", &photo, "--json"]);
    assert_eq!((run.status, list(&run.json()["boards"]).len()), (3, 0));
}

#[test]
fn the_reading_and_its_stages_are_drawn() {
    let (folder, photo) = (tempfile::tempdir().unwrap(), fixture("ubongo/dim-board.jpg"));
    let [picture, stages] = ["read.png", "stages"].map(|name| folder.path().join(name).display().to_string());
    let read = |path: &str| tableref_vision::source::read_photo(path.as_ref()).unwrap();
    for command in [&["scan", "board"][..], &["scan", "tiles"], &["solve"]] {
        assert_eq!(tableref([command, &[&photo, "--picture", &picture, "--debug", &stages]].concat()).status, 0);
        let (drawn, plain) = (read(&picture), read(&photo));
        assert!(drawn.size() == plain.size() && drawn != plain);
        std::fs::remove_file(&picture).unwrap();
    }
    assert!(std::fs::read_dir(stages).unwrap().count() >= 3);
}
