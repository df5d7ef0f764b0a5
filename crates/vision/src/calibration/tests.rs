use nalgebra::{Isometry3, Point2, Point3, Vector3};
use opencv::core::{Point, Scalar, Vector};
use opencv::imgproc;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::Lens;

const SIZE: [usize; 2] = [960, 540];

fn lens(focal: f64, k1: f64) -> Lens {
    Lens { distortion: [k1, 0.0, 0.0, 0.0, 0.0], ..Lens::ideal(SIZE, focal) }
}

/// A camera `distance` away that looks at `target` from so many degrees above and around.
fn pose(distance: f64, above: f64, around: f64, target: [f64; 2]) -> Isometry3<f64> {
    let (above, around) = (above.to_radians(), around.to_radians());
    let target = Point3::new(target[0], target[1], 0.0);
    let eye = target + distance * Vector3::new(above.cos() * around.cos(), above.cos() * around.sin(), above.sin());
    Isometry3::look_at_lh(&eye, &target, &-Vector3::z())
}

/// Black squares on white, drawn larger and then shrunk.
fn render(ink: &[(Point2<f64>, f64)], lens: &Lens, pose: &Isometry3<f64>) -> Image {
    const LARGER: usize = 3;
    const FRACTION_BITS: i32 = 6;
    let lens = lens.scaled_to(SIZE.map(|side| side * LARGER)).unwrap();
    let mut image = Image::new(lens.size[0], lens.size[1]);
    image.pixels_mut().fill([210; 3]);
    let outline = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];
    for (centre, side) in ink {
        let corners = outline.map(|(x, y)| {
            let point = Point3::new(centre.x, centre.y, 0.0) + Vector3::new(x, y, 0).cast() * (side / 2.0);
            let pixel = lens.project(&(pose * point)) * f64::from(1 << FRACTION_BITS);
            Point::new(pixel.x as i32, pixel.y as i32)
        });
        let (corners, black) = (Vector::from_slice(&corners), Scalar::all(30.0));
        imgproc::fill_convex_poly(&mut image.mat_mut().unwrap(), &corners, black, imgproc::LINE_8, FRACTION_BITS)
            .unwrap();
    }
    image.resized(SIZE[0], SIZE[1]).unwrap()
}

fn sheet(lens: &Lens, pose: &Isometry3<f64>) -> Image {
    render(&pattern::ink(), lens, pose)
}

fn calibrate(photo: &Image) -> Outcome<Calibration> {
    from_sheet(photo, &Stages::default()).unwrap()
}

#[test]
fn one_picture_gives_the_lens_and_the_table() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..8 {
        let lens = lens(random.random_range(550.0..1100.0), random.random_range(-0.2..0.05));
        let (above, around) = (random.random_range(30.0..58.0), random.random_range(0.0..360.0));
        let pose = pose(lens.focal.x * 0.65, above, around, [30.0, -20.0]);
        let found = calibrate(&sheet(&lens, &pose)).unwrap();
        assert!((found.camera.lens.focal.x / lens.focal.x - 1.0).abs() < 0.01, "{found:?} for {lens:?}");
        let table = found.camera.camera_from_table.unwrap();
        assert!(table.rotation.angle_to(&pose.rotation).to_degrees() < 0.3);
        assert!((table.translation.vector - pose.translation.vector).norm() < 0.01 * pose.translation.vector.norm());
    }
}

#[test]
fn a_view_that_cannot_work_says_why() {
    let lens = lens(800.0, -0.03);
    assert_eq!(calibrate(&sheet(&lens, &pose(500.0, 88.0, 20.0, [0.0; 2]))).unwrap_err(), Obstacle::FromAbove);
    assert_eq!(calibrate(&Image::new(320, 240)).unwrap_err(), Obstacle::NoSheet);
    let mut mirrored = sheet(&lens, &pose(500.0, 45.0, 20.0, [0.0; 2]));
    mirrored.mirror();
    assert_eq!(calibrate(&mirrored).unwrap_err(), Obstacle::Mirrored);
}

#[test]
fn noise_is_refused_and_a_grainy_sheet_is_not() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut noise = Image::new(2000, 1500);
    random.fill(noise.pixels_mut().as_flattened_mut());
    assert_eq!(calibrate(&noise).unwrap_err(), Obstacle::Noise);
    assert_eq!(ChessboardViews::new([8, 6]).add(&noise, &Stages::default()).unwrap(), Err(Obstacle::Noise));
    let mut grainy = sheet(&lens(800.0, 0.0), &pose(450.0, 45.0, 20.0, [0.0; 2]));
    grainy.pixels_mut().as_flattened_mut().iter_mut().for_each(|level| *level += random.random_range(0..30));
    assert!((calibrate(&grainy).unwrap().camera.lens.focal.x - 800.0).abs() < 16.0);
}

#[test]
fn a_steep_view_works_with_advice() {
    let found = calibrate(&sheet(&lens(800.0, 0.0), &pose(450.0, 68.0, 70.0, [0.0; 2]))).unwrap();
    assert!(found.advice.contains(&Advice::LowerCamera), "{found:?}");
}

#[test]
fn the_first_photo_gives_the_table_at_the_prints_scale() {
    let mut views = SheetViews::new(SQUARE_MM * 0.9);
    for above in [30.0, 50.0] {
        let photo = sheet(&lens(800.0, 0.0), &pose(500.0, above, 80.0, [0.0; 2]));
        views.add(&photo, &Stages::default()).unwrap().unwrap();
    }
    let (height, angle) = views.calibrate().unwrap().unwrap().height_and_angle().unwrap();
    assert!((height - 225.0).abs() < 2.0 && (angle - 30.0).abs() < 0.3, "{height} mm at {angle} degrees");
}

fn chessboard(lens: &Lens, poses: &[Isometry3<f64>]) -> Outcome<Calibration> {
    let centre = |square: i32| Point2::new(f64::from(square % 9 - 4), f64::from(square / 9 - 3)) * 25.0;
    let ink: Vec<_> = (0..63).step_by(2).map(|square| (centre(square), 25.0)).collect();
    let mut views = ChessboardViews::new([8, 6]);
    for pose in poses {
        views.add(&render(&ink, lens, pose), &Stages::default()).unwrap()?;
    }
    views.calibrate().unwrap()
}

#[test]
fn chessboards_give_the_lens_if_their_tilts_differ() {
    let lens = Lens { centre: Point2::new(495.0, 262.0), ..lens(700.0, -0.1) };
    let rolled = |roll: f64| {
        Isometry3::rotation(Vector3::z() * roll.to_radians()) * pose(500.0, 55.0, 90.0 + roll, [30.0, 10.0])
    };
    let poses = [10.0, 80.0, 150.0, 220.0, 290.0].map(rolled);
    let found = chessboard(&lens, &poses).unwrap().camera;
    assert!(
        (found.lens.focal - lens.focal).norm() < 10.0 && (found.lens.centre - lens.centre).norm() < 6.0,
        "{found:?}"
    );
    assert_eq!(found.camera_from_table, None);
    assert_eq!(chessboard(&lens, &poses[..2]).unwrap_err(), Obstacle::TooFewPhotos);
    assert_eq!(chessboard(&lens, &[poses[0]; 3]).unwrap_err(), Obstacle::TooLittlePerspective);
}
