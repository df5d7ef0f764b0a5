use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Dark, with a bright top left corner.
fn marked(width: usize, height: usize) -> Image {
    let mut image = Image::new(width, height);
    for (index, pixel) in image.pixels_mut().iter_mut().enumerate() {
        *pixel = if index % width < width / 4 && index / width < height / 4 { [250; 3] } else { [60, 30, 10] };
    }
    image
}

fn jpeg_with_orientation(orientation: u8) -> Vec<u8> {
    let mut bytes = marked(96, 64).encode("jpg").unwrap();
    let start = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    bytes.splice(2..2, [start.as_slice(), &[orientation], &[0; 6]].concat());
    bytes
}

fn refusal(bytes: &[u8]) -> String {
    decode_photo("photo", bytes).unwrap_err().to_string()
}

#[test]
fn all_eight_orientations_agree_with_opencv() {
    for orientation in 1..=8 {
        let bytes = jpeg_with_orientation(orientation);
        let expected = imgcodecs::imdecode(&bytes.as_slice(), imgcodecs::IMREAD_COLOR).unwrap();
        let photo = Photo::decode("photo", &bytes).unwrap();
        assert!(photo.image == Image::from_mat(&expected).unwrap(), "orientation {orientation}");
        assert_eq!(photo.full_size, if orientation < 5 { [96, 64] } else { [64, 96] });
    }
}

#[test]
fn a_large_photo_is_shrunk_and_remembers_its_size() {
    for (kind, size) in [("jpg", [2016, 100]), ("png", [2048, 102])] {
        let photo = Photo::decode("photo", &marked(4032, 200).encode(kind).unwrap()).unwrap();
        assert_eq!((photo.image.size(), photo.full_size), (size, [4032, 200]));
    }
}

#[test]
fn a_photo_cut_anywhere_is_refused() {
    for kind in ["jpg", "png", "webp"] {
        let bytes = marked(96, 64).encode(kind).unwrap();
        for length in (40..bytes.len() - 12).step_by(37) {
            assert!(refusal(&bytes[..length]).contains("cut short"), "{kind} cut at {length}");
        }
    }
}

/// A photo in each of JPEG's ways of coding: baseline, progressive, and with restart marks.
fn jpeg_codings() -> [Vec<u8>; 3] {
    let photo = read_photo(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/uggtect/roof.jpg").as_ref()).unwrap();
    let photo = photo.resized(333, 187).unwrap();
    [
        [imgcodecs::IMWRITE_JPEG_OPTIMIZE, 1],
        [imgcodecs::IMWRITE_JPEG_PROGRESSIVE, 1],
        [imgcodecs::IMWRITE_JPEG_RST_INTERVAL, 5],
    ]
    .map(|options| {
        let mut bytes = core::Vector::new();
        imgcodecs::imencode(".jpg", &photo.mat().unwrap(), &mut bytes, &core::Vector::from_slice(&options)).unwrap();
        bytes.into()
    })
}

#[test]
fn a_jpeg_that_lacks_only_its_end_mark_is_whole() {
    for bytes in jpeg_codings() {
        let whole = decode_photo("photo", &bytes).unwrap();
        for lost in [1, 2] {
            assert!(decode_photo("photo", &bytes[..bytes.len() - lost]).unwrap() == whole);
        }
    }
}

#[test]
fn a_part_of_a_jpeg_is_refused_although_it_has_an_end_mark() {
    for (coding, bytes) in jpeg_codings().iter().enumerate() {
        for percent in (5..100).step_by(5) {
            let part = [&bytes[..bytes.len() * percent / 100], &jpeg::END_MARK].concat();
            assert!(decode_photo("photo", &part).is_err(), "{percent}% of coding {coding}");
        }
    }
}

#[test]
fn a_thumbnails_end_mark_is_not_the_photos() {
    let mut bytes = marked(96, 64).encode("jpg").unwrap();
    let thumbnail = marked(8, 8).encode("jpg").unwrap();
    bytes.splice(2..2, [&[0xff, 0xe1], &(thumbnail.len() as u16 + 2).to_be_bytes(), thumbnail.as_slice()].concat());
    assert_eq!(decode_photo("photo", &bytes).unwrap().size(), [96, 64]);
    assert!(refusal(&bytes[..bytes.len() - 20]).contains("cut short"));
}

#[test]
fn a_header_over_the_limit_is_refused_unread() {
    let mut png = marked(96, 64).encode("png").unwrap();
    png[16..24].copy_from_slice(&[20_000_u32.to_be_bytes(); 2].concat());
    assert!(refusal(&png).contains("20000 x 20000 pixels, over the limit"));
    assert!(refusal(&marked(8, 8).encode("png").unwrap()).contains("too small"));
}

#[test]
fn grey_is_told_from_colour() {
    let mut image = Image::new(200, 200);
    image.pixels_mut().fill([120, 122, 119]);
    assert!(image.is_grey());
    image.pixels_mut()[..40].fill([30, 40, 200]);
    assert!(!image.is_grey());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_mutated_jpeg_is_refused_by_name_or_read_at_the_size_that_was_checked(
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(0xff), any::<u8>()]), 1..6),
    ) {
        let mut bytes = jpeg_with_orientation(1);
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        match Photo::decode("photo", &bytes) {
            Ok(photo) if photo.full_size.iter().all(|&side| side <= WORKING_SIDE) => {
                prop_assert_eq!(photo.image.size(), photo.full_size);
            }
            Ok(photo) => prop_assert!(photo.image.size().iter().all(|&side| side <= WORKING_SIDE)),
            Err(error) => prop_assert!(error.to_string().starts_with("photo: ")),
        }
    }
}
