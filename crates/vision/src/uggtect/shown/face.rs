//! What a card looks like, and how like that a quadrilateral in a picture is.

use nalgebra::{DVector, Point2, Vector2, Vector3};

use super::{Corners, scaled};
use crate::boxes::corners;
use crate::uggtect::find_card;
use crate::{Homography, Image, Result, rectify};

/// Pixels on the side of a patch: a quadrilateral made square, with a margin all round.
const PATCH_SIDE: usize = 64;
/// The quadrilateral's share of that side.
const PATCH_SHARE: f64 = 2.0 / 3.0;
/// Samples on the side of the grid that is compared, and its share of a card's side. The rim is the same on all cards.
const GRID_SIDE: usize = 24;
const GRID_SHARE: f64 = 0.8;
/// Added to the sum of a pixel's levels, so that dark pixels have little hue.
const DARK: f32 = 60.0;
/// Standard deviation under which a channel is taken to show only noise. Brightness runs from 0 to 1.
const MIN_CONTRAST: f32 = 0.006;
/// How much larger a card may be than the outline that was found, which may be that of its paper or of its shadow.
const SCALES: [f64; 3] = [1.0, 1.15, 0.87];
/// Correlations: of a first placing that is worth refining, and of one that is worth refining further.
const MIN_ROUGH: f32 = 0.36;
const MIN_REFINED: f32 = 0.55;
/// A card's own face reaches 0.94 or more, and others of its deck 0.76 at most.
const MIN_LIKENESS: f32 = 0.85;
/// By which the likest card must beat the next.
const MIN_MARGIN: f32 = 0.05;
const MAX_REFINED: usize = 3;
/// Patch pixels by which corners are moved, and the rounds of that for each.
const STEPS: [f64; 3] = [2.0, 1.0, 0.5];
const MAX_ROUNDS: usize = 4;

/// The looks of one printed card.
#[derive(Clone, Debug)]
pub struct Face {
    picture: Image,
    samples: DVector<f32>,
}

/// A face that was found.
pub(super) struct Recognised {
    pub face: usize,
    /// Those of the face's own corners, and so anticlockwise in a mirror image.
    pub corners: Corners,
}

impl Face {
    /// From a photo that is mostly one card, or a scan of one.
    pub fn of_photo(photo: &Image) -> Result<Self> {
        let whole = corners([Point2::origin(), Point2::from(photo.size().map(|side| side as f64 - 1.0))]);
        Self::of_patch(&Patch::picture(photo, &find_card(photo)?.unwrap_or(whole))?)
    }

    /// From what [`Face::patch`] gave.
    pub fn of_patch(patch: &Image) -> Result<Self> {
        let picture = patch.resized(PATCH_SIDE, PATCH_SIDE)?;
        Ok(Self { samples: Patch::of(&picture).samples(&Patch::corners()), picture })
    }

    /// A small picture that holds all of it.
    pub fn patch(&self) -> &Image {
        &self.picture
    }

    /// Whether it still lies where it was found.
    pub(super) fn is_at(&self, picture: &Image, corners: &Corners) -> Result<bool> {
        Ok(Patch::of(&Patch::picture(picture, corners)?).samples(&Patch::corners()).dot(&self.samples) >= MIN_LIKENESS)
    }
}

/// Which of the faces an outline shows, in any turn and either way round, if it plainly shows one.
pub(super) fn recognise(picture: &Image, outline: &Corners, faces: &[Face]) -> Result<Option<Recognised>> {
    let patch = Patch::of(&Patch::picture(picture, outline)?);
    let turns = |corners: Corners| {
        (0..4).flat_map(move |turn| [1, 3].map(|way| [0, 1, 2, 3].map(|corner| corners[(turn + way * corner) % 4])))
    };
    let placings = SCALES.iter().flat_map(|scale| turns(scaled(&Patch::corners(), *scale)));
    let placings: Vec<_> = placings.map(|corners| (corners, patch.samples(&corners))).collect();
    let rough = |(index, face): (usize, &Face)| {
        let likenesses = placings.iter().map(|(corners, samples)| (samples.dot(&face.samples), index, *corners));
        likenesses.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 >= MIN_ROUGH)
    };
    let mut likest: Vec<_> = faces.iter().enumerate().filter_map(rough).collect();
    likest.sort_by(|a, b| b.0.total_cmp(&a.0));
    likest.truncate(MAX_REFINED);
    for (likeness, face, corners) in &mut likest {
        patch.refine(&faces[*face], likeness, corners);
    }
    likest.sort_by(|a, b| b.0.total_cmp(&a.0));
    let needed = likest.get(1).map_or(MIN_LIKENESS, |next| MIN_LIKENESS.max(next.0 + MIN_MARGIN));
    let picture_from_patch = between(&Patch::corners(), outline);
    Ok(likest.first().filter(|best| best.0 >= needed).map(|&(_, face, corners)| Recognised {
        face,
        corners: corners.map(|corner| picture_from_patch.apply(corner)),
    }))
}

/// Corners that fix no map give one that takes everything to one point, which is like no face.
fn between(from: &Corners, to: &Corners) -> Homography {
    Homography::fit(&[0, 1, 2, 3].map(|corner| (from[corner], to[corner])))
        .unwrap_or(Homography::scaling(0.0, Vector2::zeros()))
}

/// Brightness and two hues, row after row.
struct Patch(Vec<Vector3<f32>>);

impl Patch {
    fn corners() -> Corners {
        let far = PATCH_SIDE as f64 - 0.5;
        scaled(&corners([Point2::new(-0.5, -0.5), Point2::new(far, far)]), PATCH_SHARE)
    }

    /// By way of one twice as large, which blurs a near card as much as a far one is.
    fn picture(source: &Image, corners: &Corners) -> Result<Image> {
        let source_from_large = between(&Self::corners(), corners) * Homography::scaling(0.5, Vector2::repeat(-0.25));
        rectify(source, source_from_large, [2 * PATCH_SIDE; 2])?.resized(PATCH_SIDE, PATCH_SIDE)
    }

    fn of(picture: &Image) -> Self {
        let colour = |pixel: &[u8; 3]| {
            let [blue, green, red] = pixel.map(f32::from);
            let sum = blue + green + red + DARK;
            Vector3::new(sum / (3.0 * 255.0), (red - green) / sum, (red + green - 2.0 * blue) / sum / 2.0)
        };
        let mut colours: Vec<_> = picture.pixels().iter().map(colour).collect();
        for step in [1, PATCH_SIDE] {
            let beside = |at: usize, other: usize| colours.get(other).unwrap_or(&colours[at]) / 4.0;
            let blurred = |at: usize| colours[at] / 2.0 + beside(at, at.wrapping_sub(step)) + beside(at, at + step);
            colours = (0..colours.len()).map(blurred).collect();
        }
        Self(colours)
    }

    fn at(&self, point: Point2<f64>) -> Vector3<f32> {
        let [x, y] = [point.x, point.y].map(|at| (at as f32).clamp(0.0, PATCH_SIDE as f32 - 1.001));
        let first = y as usize * PATCH_SIDE + x as usize;
        let row = |first: usize| self.0[first].lerp(&self.0[first + 1], x.fract());
        row(first).lerp(&row(first + PATCH_SIDE), y.fract())
    }

    /// Scaled so that the dot product of two is the mean of their channels' correlations, whatever the light.
    fn samples(&self, card: &Corners) -> DVector<f32> {
        let last = GRID_SIDE as f64 - 1.0;
        let grid = scaled(&corners([Point2::origin(), Point2::new(last, last)]), 1.0 / GRID_SHARE);
        let patch_from_grid = between(&grid, card);
        let point = |index: usize| Point2::new(index % GRID_SIDE, index / GRID_SIDE).cast();
        let colours: Vec<_> = (0..GRID_SIDE.pow(2)).map(|index| self.at(patch_from_grid.apply(point(index)))).collect();
        let count = colours.len() as f32;
        let mean = colours.iter().sum::<Vector3<f32>>() / count;
        let squares = colours.iter().map(|colour| (colour - mean).map(|it| it * it)).sum::<Vector3<f32>>();
        let lengths = squares.map(|sum| (3.0 * sum.max(count * MIN_CONTRAST.powi(2))).sqrt());
        let levels = colours.iter().flat_map(|colour| <[f32; 3]>::from((colour - mean).component_div(&lengths)));
        DVector::from_iterator(3 * colours.len(), levels)
    }

    /// Moves the whole and each corner for as long as that raises the likeness.
    fn refine(&self, face: &Face, likeness: &mut f32, corners: &mut Corners) {
        for step in STEPS {
            for _ in 0..MAX_ROUNDS {
                let before = *likeness;
                for moved in [0..4, 0..1, 1..2, 2..3, 3..4] {
                    for way in [Vector2::x(), -Vector2::x(), Vector2::y(), -Vector2::y()] {
                        let mut tried = *corners;
                        tried[moved.clone()].iter_mut().for_each(|corner| *corner += way * step);
                        let own = self.samples(&tried).dot(&face.samples);
                        if own > *likeness {
                            (*likeness, *corners) = (own, tried);
                        }
                    }
                }
                if *likeness == before {
                    break;
                }
            }
            if *likeness < MIN_REFINED {
                return;
            }
        }
    }
}
