//! One monument in one home, with its card, and what the referee makes of it.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use nalgebra::{Point2, Vector2};
use tableref_referee::Verdict;
use tableref_referee::uggtect::{Card, FlawKind, Placement, Testimony, settle};
use tableref_vision::uggtect::{self, Plan, Setup, Shot, judge};
use tableref_vision::{Image, Lens, Stages};

use super::body::Body;
use super::flaws::{FLAWS, attempt};
use super::room::{self, Furnishing};
use super::set::Set;
use super::tracer::Rendering;
use super::view::{Angle, View, middle};
use super::{building, print};
use crate::camera::Camera;
use crate::dice::Dice;
use crate::light::Light;
use crate::paint::table::Table;

/// Pixels of a monument's photo. It is the middle of a larger one, since tracing that would take most of the time.
const PHOTO: [usize; 2] = [512, 352];
/// Pixels across a printed card, and of its photo.
const CARD_WIDTH: usize = 400;
const CARD_PHOTO: [usize; 2] = [660, 880];
/// In a clear view, this share of every part shows, where it is and where it belongs, and this many squares of a
/// part's thickness.
const CLEAR_VIEW: (f32, f32) = (0.3, 0.6);

/// What the referee is given besides the photo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Given {
    /// The card file, the parts file and the camera file.
    Camera,
    /// The card file and the parts file.
    Card,
    /// A photo of the printed card, and the parts file.
    Print,
    /// Only a photo of the printed card.
    Nothing,
}

/// What makes a photo hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[expect(missing_docs, reason = "the names say what they are")]
pub enum Hardship {
    None,
    Cloth,
    Clutter,
    CribSheet,
    HandBeside,
    Shadow,
    Tint,
    Dark,
    Blurred,
    Far,
    LowCamera,
    HighCamera,
    HandOver,
    SleeveOver,
    WrongSizes,
}

impl Hardship {
    /// In these, a right monument looks wrong. They are drawn only to fit the weights, and to test them.
    pub const TRAPS: [Self; 3] = [Self::HandOver, Self::SleeveOver, Self::WrongSizes];

    /// Those of the manual's figures.
    pub fn usual() -> Vec<Self> {
        Self::value_variants().iter().copied().filter(|hardship| !Self::TRAPS.contains(hardship)).collect()
    }
}

/// A scene with known truth.
pub struct Case {
    /// Its number in the seed.
    pub number: u64,
    /// What is wrong with the monument, if anything.
    pub flaw: Option<FlawKind>,
    /// What makes the photo hard.
    pub hardship: Hardship,
    /// Otherwise an unsure is as good as the right verdict.
    pub is_clear: bool,
    set: Set,
    card: Card,
    view: View,
    photo: Image,
    dice: Dice,
}

/// What the referee said of a case.
pub struct Answer {
    /// The case's number in the seed.
    pub number: u64,
    /// What it was given.
    pub given: Given,
    /// What was wrong, if anything.
    pub flaw: Option<FlawKind>,
    /// What made the photo hard.
    pub hardship: Hardship,
    /// Whether an unsure is a miss.
    pub is_clear: bool,
    /// What it said.
    pub verdict: Verdict,
    /// The numbers behind that.
    pub testimonies: Vec<Testimony>,
}

impl Case {
    /// Every second monument is right, and so is each one in a trap.
    pub fn draw(seed: u64, number: u64, hardships: &[Hardship]) -> Result<Self> {
        let dice = &mut Dice::new(seed, number);
        let hardship = hardships[(number / 2) as usize % hardships.len()];
        let is_trap = Hardship::TRAPS.contains(&hardship);
        let flaw = (number % 2 == 1 && !is_trap).then(|| dice.pick(&FLAWS));
        let (mut set, mut card, built) = loop {
            let set = Set::of_the_box(dice);
            let design = building::monument(dice, &set.parts);
            if let Some((card, built)) = attempt(dice, &set.parts, &design, flaw) {
                break (set, card, built);
            }
        };
        let elevation = match hardship {
            Hardship::LowCamera => dice.within(14.0..25.0),
            Hardship::HighCamera => dice.within(55.0..66.0),
            _ => dice.within(25.0..55.0),
        };
        let part_pixels = if hardship == Hardship::Far { dice.within(11.0..14.0) } else { dice.within(15.0..24.0) };
        let zoom = part_pixels / set.thickness;
        let distance = PHOTO[0] as f32 * dice.within(0.8..1.4) / zoom;
        let angle = Angle { elevation, azimuth: dice.around(180.0), roll: dice.around(4.0), distance };
        let target = middle(&built) + Vector2::new(dice.around(25.0), dice.around(25.0)).push(0.0);
        let view = View::of(target, angle, zoom, PHOTO);
        let furnishing = Furnishing {
            has_cloth: hardship == Hardship::Cloth,
            has_crib_sheet: hardship == Hardship::CribSheet,
            has_mat: hardship == Hardship::Clutter,
            clutter: if hardship == Hardship::Clutter { 12 } else { dice.pick(&[0, 2]) },
            clearing: 130.0,
        };
        let all = [built.clone(), building::spares(dice, &set.parts, &built)].concat();
        let mut rendering = room::render(dice, &set, &all, built.len(), view, furnishing);
        let mut put_in = |draw: fn(&mut Dice, &mut Rendering, Point2<f32>, f32, f32), away: Range<f32>| {
            let away = dice.within(away);
            draw(dice, &mut rendering, view.pixel(middle(&built)), away, zoom);
        };
        match hardship {
            Hardship::HandBeside => put_in(room::reach_in, 9.0..11.0),
            Hardship::HandOver => put_in(room::reach_in, 3.0..7.0),
            Hardship::SleeveOver => put_in(room::hold_in, -1.0..2.0),
            _ => {}
        }
        let blur =
            if hardship == Hardship::Blurred { dice.within(0.06..0.09) * part_pixels } else { dice.scale(0.45..0.9) };
        let noise = if hardship == Hardship::Dark { 3.5 } else { dice.scale(0.8..3.0) };
        let camera =
            Camera { blur: [blur; 2], noise, quality: dice.pick(&[75, 85, 93]), ..Camera::facing(PHOTO, part_pixels) };
        let mut light = Light::new(dice, camera.target);
        match hardship {
            Hardship::Shadow => light.shade(dice, camera.target),
            Hardship::Tint => light.tint(dice),
            Hardship::Dark => light.exposure *= 0.5,
            _ => {}
        }
        let photo = camera.reshoot(dice, &light, &rendering.colours)?;
        let is_clear = !is_trap
            && shows_all(&set, &all, built.len(), &view, part_pixels)
            && shows_all(&set, &card.placements, card.placements.len(), &view, part_pixels);
        if hardship == Hardship::WrongSizes {
            let filed = set.mismeasured(dice);
            card.placements = settle(&set.parts, &filed, &card.placements);
            set.parts = filed;
        }
        Ok(Self { number, flaw, hardship, is_clear, set, card, view, photo, dice: dice.fork() })
    }

    /// A phone's photo of the printed card, in a style of its own.
    fn print(&self) -> Result<Image> {
        /// The card's width in the table's units.
        const WIDTH: f32 = 3.0;
        let dice = &mut self.dice.clone();
        let (card, _) = print::render(dice, &self.set, &self.card.placements, CARD_WIDTH);
        let (table, pixels) =
            (if dice.chance(0.25) { Table::cloth(dice) } else { Table::bare(dice) }, CARD_WIDTH as f32 / WIDTH);
        let camera = Camera {
            target: card.size.map(|side| side as f32 / pixels / 2.0 + dice.around(0.2)),
            focal: CARD_PHOTO[1] as f32 * dice.within(0.75..0.95),
            elevation: dice.within(60.0..88.0),
            azimuth: dice.around(180.0),
            roll: dice.around(8.0),
            blur: [dice.scale(0.6..1.4); 2],
            noise: dice.scale(0.8..3.0),
            quality: 85,
            ..Camera::facing(CARD_PHOTO, dice.within(75.0..105.0))
        };
        let light = Light::new(dice, camera.target);
        camera.shoot(dice, &light, |point| {
            card.between(point.map(|at| at * pixels)).unwrap_or_else(|| table.colour(point))
        })
    }

    /// The referee's verdict. Its stages are written into `folder`, if there is one.
    pub fn ask(&self, given: Given, folder: Option<&Path>) -> Result<Answer> {
        let lens = Lens::ideal(PHOTO, self.view.focal.into());
        let camera = tableref_vision::Camera { lens, camera_from_table: Some(self.view.camera_from_table()) };
        let setup = Setup { camera: (given == Given::Camera).then_some(camera), ..Setup::default() };
        let print = matches!(given, Given::Print | Given::Nothing).then(|| self.print()).transpose()?;
        let assumed = tableref_referee::uggtect::Part::default_set();
        let set = match given {
            Given::Nothing => uggtect::Set { parts: &assumed, is_measured: false },
            _ => uggtect::Set::measured(&self.set.parts),
        };
        let stages = folder.map_or_else(Stages::default, |folder| Stages::in_folder(folder.into()));
        for (name, photo) in [("photo.png", Some(&self.photo)), ("print.png", print.as_ref())] {
            if let Some((folder, photo)) = folder.zip(photo) {
                std::fs::write(folder.join(name), photo.encode("png")?)?;
            }
        }
        let plan = print.as_ref().map_or(Plan::Card(&self.card), Plan::Print);
        let judgement = judge(&[(Shot::Photo(&self.photo), setup)], set, plan, &stages)?;
        let Self { number, flaw, hardship, is_clear, .. } = *self;
        Ok(Answer {
            number,
            given,
            flaw,
            hardship,
            is_clear,
            verdict: judgement.verdict,
            testimonies: judgement.testimonies,
        })
    }
}

/// Whether each of the first `count` parts is plainly in view.
fn shows_all(set: &Set, placements: &[Placement], count: usize, view: &View, part_pixels: f32) -> bool {
    const STEP: usize = 3;
    let (bodies, [low, high]) = (Body::of_all(set, placements), view.bounds(&set.parts, &placements[..count]));
    let (mut whole, mut shown) = (vec![0.0; bodies.len()], vec![0.0; bodies.len()]);
    let steps = |axis: usize| (low[axis] as i32..high[axis] as i32).step_by(STEP).map(|at| at as f32);
    for pixel in steps(0).flat_map(|x| steps(1).map(move |y| Point2::new(x, y))) {
        let crossed = |(index, body): (usize, &Body)| Some((index, body.crossing(view.eye, view.ray(pixel))?.distance));
        let hits: Vec<_> = bodies.iter().enumerate().filter_map(crossed).collect();
        hits.iter().for_each(|&(index, _)| whole[index] += 1.0);
        let is_inside = (0..2).all(|axis| (0.0..view.size[axis] as f32).contains(&pixel[axis]));
        if let Some(&(index, _)) = hits.iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| is_inside) {
            shown[index] += 1.0;
        }
    }
    let least = CLEAR_VIEW.1 * (part_pixels / STEP as f32).powi(2);
    (0..count).all(|index| shown[index] >= (CLEAR_VIEW.0 * whole[index]).max(least))
}
