//! One family's table: their set, a board, their camera and their light.

use anyhow::Result;
use tableref_vision::Image;
use tiny_skia::Transform;

use super::attempt::{Attempt, MAX_PLAY, intrudes};
use super::board::{Board, board_colour};
use super::hardship::{Hardship, Hardships};
use super::puzzles;
use super::scene::Scene;
use super::tiles::{Tile, TileSet};
use crate::camera::Camera;
use crate::dice::Dice;
use crate::light::Light;
use crate::paint::colour::Rgb;
use crate::paint::hand::Hand;
use crate::paint::table::Table;
use crate::paint::{Point, moved, pose, step};

/// Pixels of a photo.
const PHOTO_SIZE: [usize; 2] = [960, 640];

/// Everything that stays the same between photos.
#[derive(Clone)]
pub struct Home {
    /// What makes it hard.
    pub hardships: Hardships,
    /// It lies with its area's corner at the origin, unless it has been moved.
    pub board: Board,
    /// The printed row that counts.
    pub row: usize,
    /// As it stands for the photo of the empty board.
    pub camera: Camera,
    /// The same.
    pub light: Light,
    /// Cells around the camera's target within which things are drawn.
    pub reach: f32,
    pub(super) set: TileSet,
    table: Table,
    colour: Rgb,
}

/// What is on the table for one photo, and how it is taken.
#[derive(Clone)]
pub struct Shot {
    /// The things.
    pub scene: Scene,
    /// Where from.
    pub camera: Camera,
    /// In what light.
    pub light: Light,
}

impl Home {
    /// With everything invented anew.
    pub fn new(dice: &mut Dice, hardships: Hardships) -> Self {
        let colour = board_colour(dice, &hardships);
        let board = Board::new(dice, &hardships, colour);
        let table = if hardships.has(Hardship::Cloth) { Table::cloth(dice) } else { Table::bare(dice) };
        let (set, row) = (TileSet::new(dice, &hardships, colour), dice.among(0..board.covers.len()));
        let (camera, light) = (camera(dice, &hardships, &board), light(dice, &hardships, area_centre(&board)));
        Self { hardships, board, row, camera, light, reach: 13.0, set, table, colour }
    }

    /// The roll that picks the row, if the board has several.
    pub fn die(&self) -> Option<u8> {
        (self.board.covers.len() > 1).then_some(self.row as u8 + 1)
    }

    /// Another board from the same box.
    pub fn next_board(&self, dice: &mut Dice) -> Board {
        Board::new(dice, &self.hardships, self.colour)
    }

    /// The board with an attempt on it, and the things around it. `None` if the board does not allow that flaw.
    pub fn stage(&self, dice: &mut Dice, attempt: Attempt) -> Option<Shot> {
        let (has, centre) = (|hardship| self.hardships.has(hardship), area_centre(&self.board));
        let play = if has(Hardship::LooseTiles) { MAX_PLAY } else { dice.within(0.02..0.12) };
        let mut scene = Scene { tiles: attempt.lay(dice, &self.board, self.row, play)?, ..Scene::default() };
        scene.boards.push((self.board.clone(), Transform::identity()));
        let spares = if has(Hardship::SpareTiles) { 14 } else { dice.among(0..5) };
        (0..spares)
            .for_each(|_| self.add_spare(dice, &mut scene, has(Hardship::SpareTiles) && attempt != Attempt::Empty));
        for _ in 0..dice.among(0..3) {
            let at = step(self.camera.target, dice.around(3.2), dice.within(6.0..9.5));
            scene.clutter.push((dice.fork(), pose(at, dice.around(180.0))));
        }
        if has(Hardship::Neighbour) {
            let (other, [[left, _], [right, _]]) = (self.next_board(dice), self.board.card);
            let gap = dice.within(0.5..1.5);
            let x = if dice.chance(0.5) { right + gap - other.card[0][0] } else { left - gap - other.card[1][0] };
            scene.boards.push((other, pose([x, dice.around(2.0)], dice.around(4.0))));
        }
        let (mut camera, mut light) = (self.camera.clone(), self.light.clone());
        if has(Hardship::Flicker) {
            light.flicker(dice);
        }
        if attempt == Attempt::Empty {
            return Some(Shot { scene, camera, light });
        }
        if has(Hardship::Hand) {
            let from = dice.around(3.2);
            let heading = from.to_degrees() + 180.0 + dice.around(30.0);
            scene.hands.push((Hand::new(dice), pose(step(centre, from, dice.within(1.0..9.0)), heading)));
        }
        let (turn, slide) = if has(Hardship::BoardTurned) { (180.0, 1.0) } else { (2.0, 0.15) };
        let [x, y] = camera.target;
        scene.shift(
            Transform::from_rotate_at(dice.around(turn), x, y).post_translate(dice.around(slide), dice.around(slide)),
        );
        if has(Hardship::LampSwitched) {
            light = self::light(dice, &self.hardships, centre);
            light.tint(dice);
        }
        light.drift(dice);
        if has(Hardship::Shadow) && dice.chance(0.8) {
            light.shade(dice, centre);
        }
        if has(Hardship::PhoneMoved) {
            camera.azimuth += dice.around(40.0);
            camera.elevation = (camera.elevation + dice.around(12.0)).clamp(35.0, 90.0);
            camera.zoom *= dice.within(0.85..1.1);
            camera.size = [camera.size[0] - dice.among(0..120), camera.size[1] - dice.among(0..20)];
            camera.off_centre = camera.off_centre.map(|pixels| pixels * dice.around(1.0));
        }
        Some(Shot { scene, camera, light })
    }

    /// Drops a tile near the board, unless it would touch the area, a picture or another tile.
    fn add_spare(&self, dice: &mut Dice, scene: &mut Scene, may_lie_on_board: bool) {
        let shape = puzzles::tile(dice, 2..=5).canonical_tile();
        let at =
            step(self.camera.target, dice.around(3.2), dice.within(if may_lie_on_board { 3.0..8.5 } else { 5.5..9.5 }));
        let tile = Tile { shape, pose: pose(at, dice.around(180.0)), level: 0 };
        let area = Tile { shape: self.board.area().clone(), pose: Transform::identity(), level: 0 };
        let touches = |other: &Tile| {
            [-0.3, 0.1, 0.5].iter().any(|give| intrudes(&tile, other, *give) || intrudes(other, &tile, *give))
        };
        if !scene.tiles.iter().chain(&self.board.pictures).chain([&area]).any(touches) {
            scene.tiles.insert(0, tile);
        }
    }

    /// The photo.
    pub fn shoot(&self, dice: &mut Dice, shot: &Shot) -> Result<Image> {
        let canvas = shot.scene.paint(dice, &self.set, &shot.camera, self.reach);
        shot.camera.shoot(dice, &shot.light, |point| canvas.over(&self.table, point))
    }
}

impl Shot {
    /// The middle of the first board's area, on the table.
    pub fn area_centre(&self) -> Point {
        self.scene.boards.first().map_or(self.camera.target, |(board, pose)| moved(*pose, area_centre(board)))
    }
}

impl Scene {
    /// Moves all but the clutter.
    pub fn shift(&mut self, by: Transform) {
        let poses =
            self.boards.iter_mut().map(|board| &mut board.1).chain(self.hands.iter_mut().map(|hand| &mut hand.1));
        poses.chain(self.tiles.iter_mut().map(|tile| &mut tile.pose)).for_each(|pose| *pose = pose.post_concat(by));
    }
}

fn area_centre(board: &Board) -> Point {
    [board.area().width(), board.area().height()].map(|cells| cells as f32 / 2.0)
}

fn camera(dice: &mut Dice, hardships: &Hardships, board: &Board) -> Camera {
    let [[left, top], [right, bottom]] = board.card;
    let (diagonal, has) = ((right - left).hypot(bottom - top), |hardship| hardships.has(hardship));
    // The small pictures of six rows need more pixels.
    let need = if has(Hardship::SixRows) { 1.35 } else { 1.0 };
    let wanted = need * if has(Hardship::Far) { dice.within(17.0..22.0) } else { dice.scale(24.0..48.0) };
    let zoom = wanted.min(0.85 * PHOTO_SIZE[1] as f32 / diagonal);
    let blur = if has(Hardship::Blurred) { zoom / need * dice.within(0.04..0.065) } else { dice.within(0.45..0.95) };
    Camera {
        size: PHOTO_SIZE,
        focal: dice.scale(650.0..1400.0),
        target: [(left + right) / 2.0, (top + bottom) / 2.0],
        off_centre: PHOTO_SIZE.map(|side| dice.around(0.3 * (side as f32 - diagonal * zoom))),
        zoom,
        elevation: if has(Hardship::LowCamera) { dice.within(30.0..40.0) } else { dice.within(42.0..90.0) },
        azimuth: dice.around(180.0),
        roll: dice.around(6.0),
        distortion: dice.within(-0.05..0.14),
        blur: [0; 2].map(|_| blur * dice.within(0.8..1.2)),
        sharpening: dice.within(-0.6..0.8).max(0.0),
        noise: if has(Hardship::Dark) { dice.within(3.0..8.0) } else { dice.within(1.0..7.0) },
        quality: dice.among(60..95),
    }
}

fn light(dice: &mut Dice, hardships: &Hardships, centre: Point) -> Light {
    let mut light = Light::new(dice, centre);
    if hardships.has(Hardship::Overexposed) {
        light.exposure = dice.within(1.2..1.6);
    } else if hardships.has(Hardship::Dark) {
        light.exposure = dice.within(0.3..0.55);
        light.tint(dice);
    }
    if hardships.has(Hardship::Shadow) {
        // The camera exposes for the shade too, so what is lit may be clipped.
        light.exposure *= dice.within(1.0..1.25);
        if dice.chance(0.7) {
            light.shade(dice, centre);
        }
    }
    if hardships.has(Hardship::Glare) {
        light.dazzle(dice, centre);
    }
    light
}
