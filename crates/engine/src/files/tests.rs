use nalgebra::{Isometry3, UnitQuaternion};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tableref_referee::uggtect::{Card, Part, Pose};

use super::document::Mistake;
use super::*;

const PARTS: &str = r#"[[part]]
name = "grey"
shape = "slab"
size = [100.0, 70.0, 3.0]

[[part]]
name = "post"
colour = "red"
shape = "column"
size = [20.0, 20.0, 60.0]
paint = [200, 30, 40]
"#;

const CARD: &str = r#"name = "post on a slab"
points = 3

[[part]]
name = "grey"
centre = [0.0, 0.0, 1.5]
rotation = [0.0, 0.0, 0.0]

[[part]]
name = "post"
centre = [10.0, 0.0, 13.0]
rotation = [0.0, 90.0, 30.0]
"#;

const CAMERA: &str = "size = [1280, 720]
focal = [1200.0, 1200.0]
centre = [639.5, 359.5]
distortion = [0.03, 0.0, 0.0, 0.0, 0.0]

[table]
rotation = [1.27, 1.81, -1.23]
translation = [78.5, 8.4, 604.0]
";

fn parts() -> Vec<Part> {
    parse_parts("parts.toml", PARTS).unwrap()
}

fn card(text: &str) -> Result<Card, Mistake> {
    parse_card("card.toml", text, &parts())
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(outcome: Result<T, Mistake>, place: &str, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.starts_with(&format!("{place}: ")) && message.contains(cause), "{message}");
}

#[test]
fn edited_files_read_as_clean_ones() {
    let edits: [fn(&str) -> String; 6] = [
        |text| format!("\u{feff}{text}"),
        |text| format!("version = 1\n{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace(".0,", ",").replace(".0]", "]").replace("points = 3", "points = 3.0"),
        |text| text.replace("\"red", "\"Red").replace("\"grey", "\"Gray").replace("\"slab", "\"SLAB"),
        |text| text.replace("colour", "color").replace("centre", "center"),
    ];
    for edit in edits {
        assert_eq!(parse_parts("", &edit(PARTS)).unwrap(), parts());
        assert_eq!(card(&edit(CARD)).unwrap(), card(CARD).unwrap());
        assert_eq!(parse_camera("", &edit(CAMERA)).unwrap(), parse_camera("", CAMERA).unwrap());
    }
}

#[test]
fn text_may_be_utf16_but_not_a_guess() {
    let wide: Vec<u8> = "\u{feff}name = \"Zoë\"".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(decode_text("a", &wide).unwrap(), "name = \"Zoë\"");
    assert_eq!(decode_text("a", "a\u{a0}= 1\rb = 2\r\n".as_bytes()).unwrap(), "a = 1\nb = 2\n");
    assert_says(decode_text("a", b"\nname = \"Zo\xeb\""), "a, line 2", "UTF-8");
}

#[test]
fn mistakes_in_parts_have_a_line_and_a_cause() {
    for (old, new, line, cause) in [
        ("colour", "colur", 8, "unknown key `colur`"),
        ("70.0", "-70.0", 4, "negative"),
        ("70.0", "nan", 4, "must be from"),
        ("3.0]", "3,5]", 4, "needs 3 numbers and has 4"),
        ("\"slab\"", "\"plank\"", 3, "unknown shape `plank`"),
        ("\"slab\"", "“slab”", 3, "straight quotes"),
        ("\"post\"", "\"Gray\"", 7, "two parts are named"),
        ("shape = \"column\"\n", "", 6, "missing key `shape`"),
        ("200", "300", 11, "`paint`"),
    ] {
        assert_says(parse_parts("p", &PARTS.replace(old, new)), &format!("p, line {line}"), cause);
    }
    assert_says(parse_parts("p", ""), "p, line 1", "no parts");
}

#[test]
fn mistakes_in_cards_have_a_line_and_a_cause() {
    for (old, new, line, cause) in [
        ("\"post\"", "\"pink\"", 10, "unknown part `pink`"),
        ("\"post\"", "\"grey\"", 10, "used twice"),
        ("13.0]", "40.0]", 11, "float"),
        ("13.0]", "8.0]", 11, "through"),
        ("points = 3", "points = 3.5", 2, "whole number"),
        ("points = 3", "pionts = 3", 2, "`pionts`"),
        ("points = 3", "points = \"3\"", 2, "expected a number"),
        ("points = 3", "version = 2\nstars = 3", 2, "newer tableref"),
    ] {
        assert_says(card(&CARD.replace(old, new)), &format!("card.toml, line {line}"), cause);
    }
}

#[test]
fn mistakes_in_cameras_have_a_line_and_a_cause() {
    for (old, new, line, cause) in [
        ("[1200.0,", "[0.0,", 2, "`focal`"),
        ("1.81", "104", 7, "`rotation`"),
        ("604.0", "-604.0", 8, "under the table"),
        ("[table]", "[tabel]", 6, "`tabel`"),
    ] {
        assert_says(parse_camera("c", &CAMERA.replace(old, new)), &format!("c, line {line}"), cause);
    }
}

#[test]
fn limits_are_enforced() {
    let set = |count: usize| -> String {
        (0..count).map(|n| format!("[[part]]\nname='{n}'\ncolour='red'\nshape='slab'\nsize=[9,9,1]\n")).collect()
    };
    assert_eq!(parse_parts("p", &set(64)).unwrap().len(), 64);
    assert_says(parse_parts("p", &set(65)), "p, line 322", "at most 64");
    assert_says(parse_parts("p", &"#".repeat(2 << 20)), "p", "1 MB");
    assert!(parse_parts("p", &format!("part = {}", "[".repeat(100_000))).is_err());
}

#[test]
fn written_files_read_back() {
    assert_eq!(parse_parts("", &parts_text(&parts())).unwrap(), parts());
    let mut original = card(CARD).unwrap();
    original.name = "<b>\"Zoë's\"</b> \\".into();
    assert_eq!(card(&card_text(&original, &parts())).unwrap(), original);
    let written = camera_text(&parse_camera("", CAMERA).unwrap());
    assert!(written.ends_with(CAMERA), "{written}");
}

#[test]
fn a_written_card_settles_on_parts_measured_anew() {
    let written = card_text(&card(CARD).unwrap(), &parts());
    let thicker = parse_parts("", &PARTS.replace("3.0]", "13.0]")).unwrap();
    let settled = parse_card("", &written, &thicker).unwrap();
    assert!((settled.placements[1].pose.translation.z - 23.0).abs() < 0.1, "{settled:?}");
}

#[test]
fn a_camera_is_scaled_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("camera.toml");
    std::fs::write(&path, CAMERA).unwrap();
    let lens = read_camera_for(&path, [640, 360]).unwrap().lens;
    assert_eq!((lens.focal.x, lens.centre.x, lens.centre.y), (600.0, 319.5, 179.5));
    assert_says(read_camera_for(&path, [640, 480]), &path.display().to_string(), "aspect");
}

#[test]
fn other_files_do_a_deck_no_harm_but_a_broken_card_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("a.toml", CARD.as_bytes());
    write("a copy.toml", CARD.as_bytes());
    write("B.TOML", CARD.replace("post on a slab", "second").as_bytes());
    write("parts.toml", PARTS.as_bytes());
    write("camera.toml", CAMERA.as_bytes());
    write("notes.toml", b"not even TOML \xff");
    write("._a.toml", b"\0\x05\x16\x07");
    write("a.toml~", b"points = ");
    std::fs::create_dir(folder.path().join("old.toml")).unwrap();
    let names: Vec<_> = read_deck(folder.path(), &parts()).unwrap().into_iter().map(|card| card.name).collect();
    assert_eq!(names, ["second", "post on a slab"]);

    write("c.toml", CARD.replace("points", "pionts").as_bytes());
    let place = format!("{}, line 2", folder.path().join("c.toml").display());
    assert_says(read_deck(folder.path(), &parts()), &place, "pionts");
}

const SPLICES: [&str; 16] =
    ["", "-", "9e99", "nan", "inf", "0", "\"", "[", "]", ",", "\n", "=", "ë", "\u{feff}", "[[part]]", "size=[1,1,1]\n"];

fn mutated(text: &str, edits: &[(prop::sample::Index, usize, &str)]) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for (at, length, splice) in edits {
        let start = at.index(letters.len());
        letters.splice(start..(start + length).min(letters.len()), splice.chars());
    }
    letters.into_iter().collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_mutated_file_is_refused_with_a_line_or_can_be_written_and_read_again(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4_usize, prop::sample::select(&SPLICES)), 1..3),
    ) {
        let again = [
            parse_parts("f", &mutated(PARTS, &edits)).map(|parts| parse_parts("f", &parts_text(&parts)).is_ok()),
            card(&mutated(CARD, &edits)).map(|read| card(&card_text(&read, &parts())).is_ok()),
            parse_camera("f", &mutated(CAMERA, &edits)).map(|camera| parse_camera("f", &camera_text(&camera)).is_ok()),
        ];
        for outcome in again {
            prop_assert!(outcome.unwrap_or_else(|mistake| mistake.to_string().contains(", line ")));
        }
    }

    #[test]
    fn angles_give_back_their_rotation(steps in prop::array::uniform3(-12..=12)) {
        let turn = |[x, y, z]: [f64; 3]| UnitQuaternion::from_euler_angles(x.to_radians(), y.to_radians(), z.to_radians());
        let pose: Pose = Isometry3::from_parts(Default::default(), turn(steps.map(|step| f64::from(step) * 15.0)));
        prop_assert!(turn(rotation_degrees(&pose)).angle_to(&pose.rotation) < 1e-6);
    }
}
