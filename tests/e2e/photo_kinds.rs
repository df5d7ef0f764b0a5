//! Photos as people have them give the same answer as a clean one.

use crate::media::Scratch;
use crate::program::{Run, fixture, tableref};

const CLEAN: &str = "uggtect/roof.jpg";

/// A monument's verdict depends on the colours, on which way is up, and on the camera being scaled to the photo.
fn judge(photo: &str) -> Run {
    let (card, camera) = (fixture("uggtect/roof.card.toml"), fixture("uggtect/roof.camera.toml"));
    tableref(["judge", "uggtect", photo, "--card", &card, "--camera", &camera, "--json"])
}

#[track_caller]
fn assert_valid(photo: &str) {
    let run = judge(photo);
    assert!(run.status == 0 && run.json()["verdict"] == "valid", "{photo}: {run:?}");
}

#[track_caller]
fn assert_valid_as(options: &str, name: &str) {
    assert_valid(&Scratch::new().convert(&fixture(CLEAN), options, name));
}

#[track_caller]
fn assert_refused(photo: &str, cause: &str) {
    let run = judge(photo);
    assert!(run.status == 2 && run.stdout.is_empty(), "{run:?}");
    assert!(run.stderr.contains(photo) && run.stderr.contains(cause), "{run:?}");
}

fn clean_bytes() -> Vec<u8> {
    std::fs::read(fixture(CLEAN)).unwrap()
}

#[test]
fn clean_jpeg() {
    assert_valid(&fixture(CLEAN));
}

#[test]
fn png() {
    assert_valid_as("", "photo.png");
}

#[test]
fn webp() {
    assert_valid_as("-quality 90", "photo.webp");
}

#[test]
fn heic() {
    assert_valid(&fixture("uggtect/roof.heic"));
}

/// As iPhones write them since iOS 18.
#[test]
fn heic_with_a_gain_map() {
    assert_valid(&fixture("uggtect/roof.gain-map.heic"));
}

#[test]
fn avif() {
    assert_valid_as("-c:v libaom-av1 -still-picture 1 -cpu-used 8 -crf 12", "photo.avif");
}

#[test]
fn a_jpeg_that_lacks_only_its_end_mark() {
    assert_valid(&Scratch::new().write("photo.jpg", clean_bytes().strip_suffix(b"\xff\xd9").unwrap()));
}

#[test]
fn alpha_channel() {
    assert_valid_as("-pix_fmt rgba", "photo.png");
}

#[test]
fn sixteen_bits() {
    assert_valid_as("-pix_fmt rgb48be -compression_level 1", "photo.png");
}

#[test]
fn forty_eight_megapixels() {
    assert_valid_as("-vf scale=9248:5202:flags=bilinear -q:v 4", "photo.jpg");
}

#[test]
fn only_640_by_360() {
    assert_valid_as("-vf scale=640:360 -q:v 2", "photo.jpg");
}

#[test]
fn exif_rotation() {
    const TURN_CLOCKWISE_TO_VIEW: &[u8] =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let scratch = Scratch::new();
    let sideways = std::fs::read(scratch.convert(&fixture(CLEAN), "-vf transpose=cclock -q:v 2", "a.jpg")).unwrap();
    assert_valid(&scratch.write("b.jpg", [&sideways[..2], TURN_CLOCKWISE_TO_VIEW, &sideways[2..]].concat()));
}

#[test]
fn stray_bytes_before_within_and_after_a_jpeg() {
    let clean = clean_bytes();
    let (head, rest) = clean.split_at(clean.windows(2).position(|marker| marker == b"\xff\xdb").unwrap());
    assert_valid(&Scratch::new().write("photo.jpg", [b"\r\n", head, b"stray", rest, b"\xff\xd8 a trailer"].concat()));
}

#[test]
fn odd_names_and_wrong_extensions() {
    let scratch = Scratch::new();
    for name in ["Zoë's Türmchen (1).JPG", "really a jpeg.png", "no-extension"] {
        assert_valid(&scratch.write(name, clean_bytes()));
    }
}

#[test]
fn a_grey_photo_of_a_monument_needs_colour() {
    let scratch = Scratch::new();
    assert_refused(&scratch.convert(&fixture(CLEAN), "-pix_fmt gray", "grey.png"), "colour");
    assert_refused(&scratch.convert(&fixture(CLEAN), "-vf hue=s=0", "drained.jpg"), "colour");
}

#[test]
fn what_is_no_whole_photo_is_refused_by_name() {
    let (scratch, heic) = (Scratch::new(), std::fs::read(fixture("uggtect/roof.heic")).unwrap());
    assert_refused(&scratch.path("missing.jpg"), "cannot read");
    assert_refused(&scratch.path(""), "cannot read");
    assert_refused(&scratch.write("empty.jpg", ""), "empty");
    assert_refused(&scratch.write("text.jpg", "Dear diary, today we built a temple."), "not a picture");
    // `judge` takes a video, but `scan` does not.
    let video = tableref(["scan", "monument", &fixture("demo/ubongo.mp4")]);
    assert!(
        video.status == 2 && video.stderr.contains("ubongo.mp4") && video.stderr.contains("not a picture"),
        "{video:?}"
    );
    assert_refused(&scratch.write("cut.jpg", &clean_bytes()[..100_000]), "cut short");
    assert_refused(&scratch.write("half.jpg", [&clean_bytes()[..100_000], b"\xff\xd9"].concat()), "cut short");
    assert_refused(&scratch.write("cut.heic", &heic[..heic.len() / 2]), "cut short");
}

#[test]
fn a_board_and_its_cover_may_come_in_different_kinds() {
    let scratch = Scratch::new();
    let empty = scratch.convert(&fixture("ubongo/junior.empty.jpg"), "-vf scale=4032:-2 -q:v 3", "empty.jpg");
    for (attempt, status) in [("valid", 0), ("gap", 1)] {
        let photo = fixture(&format!("ubongo/junior.{attempt}.jpg"));
        let photo = scratch.convert(&photo, "-vf scale=640:-2", &format!("{attempt}.png"));
        let run = tableref(["judge", "ubongo", &photo, "--board", &empty]);
        assert_eq!(run.status, status, "{run:?}");
    }
}
