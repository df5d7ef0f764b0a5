//! An invented board: its puzzle and its print. The area's corner is the origin, and the pictures lie below it.

use tableref_referee::ubongo::{Puzzle, Shape};
use tiny_skia::{Path, Transform};

use super::hardship::{Hardship, Hardships};
use super::puzzles::{self, Layout, shape_of, tiles_of};
use super::tiles::{Tile, TileSet, outline};
use crate::dice::Dice;
use crate::paint::colour::{BLACK, Rgb, WHITE};
use crate::paint::creature::creature;
use crate::paint::{Brush, Point, blob, disc, polyline, pose, rectangle, somewhere, squiggle, texture};

const DIE_ROWS: usize = 6;

/// One side of a board.
#[derive(Clone)]
pub struct Board {
    /// What it asks for.
    pub puzzle: Puzzle,
    /// A cover for each row.
    pub(super) covers: Vec<Layout>,
    /// Opposite corners of the card.
    pub(super) card: [Point; 2],
    pub(super) pictures: Vec<Tile>,
    /// From where to where down the card the pictures lie.
    band: [f32; 2],
    colour: Rgb,
    hardships: Hardships,
    /// Throws the same print each time.
    style: Dice,
}

/// Mostly Junior's green or yellow, or the original's red.
pub fn board_colour(dice: &mut Dice, hardships: &Hardships) -> Rgb {
    let hue = match dice.among(0..10) {
        0..7 if hardships.has(Hardship::SixRows) => dice.within(0.0..28.0),
        0..4 => dice.within(75.0..135.0),
        4..8 => dice.within(38.0..58.0),
        _ => dice.within(0.0..360.0),
    };
    Rgb::hsv(hue, dice.within(0.52..0.97), dice.within(0.5..0.97))
}

fn covers(dice: &mut Dice, has_six_rows: bool) -> Option<Vec<Layout>> {
    if !has_six_rows {
        let (count, sizes) = (dice.pick(&[2, 2, 3, 3, 3, 4]), dice.pick(&[2..=5, 3..=5, 3..=6, 4..=6]));
        return Some(vec![puzzles::layout(dice, count, sizes)?]);
    }
    let count = dice.among(3..=4);
    let mut covers = vec![puzzles::layout(dice, count, 3..=5)?];
    let area = shape_of(&covers[0].concat());
    while covers.len() < DIE_ROWS {
        let is_new = |layout: &Layout| covers.iter().all(|cover| tiles_of(cover) != tiles_of(layout));
        covers.push(puzzles::cut(dice, &area, count, 2..=5, is_new)?);
    }
    Some(covers)
}

impl Board {
    pub(super) fn new(dice: &mut Dice, hardships: &Hardships, colour: Rgb) -> Self {
        let has_six_rows = hardships.has(Hardship::SixRows);
        let covers = std::iter::repeat_with(|| covers(dice, has_six_rows)).flatten().next().expect("it never ends");
        let area = shape_of(&covers[0].concat());
        let [width, height] = [area.width(), area.height()].map(|cells| cells as f32);
        let scale = if has_six_rows { dice.within(0.18..0.27) } else { dice.within(0.27..0.48) };
        let is_tilted = hardships.has(Hardship::TiltedPictures) && !has_six_rows;
        let tilt = if is_tilted { dice.pick(&[15.0, 30.0, 45.0]) } else { 0.0 };
        let (slots, room) = (covers[0].len() as f32, if is_tilted { 5.1 } else { 4.5 });
        let pitch = scale * room + dice.within(0.0..if has_six_rows { 0.15 } else { 0.9 });
        let top = height + dice.within(0.3..if has_six_rows { 1.9 } else { 1.4 });
        let middle = width / 2.0 + dice.around(0.7);
        let (mut pictures, slot_pitch) = (Vec::new(), pitch * dice.within(0.72..0.9));
        for (row, cover) in covers.iter().enumerate() {
            for (slot, cells) in cover.iter().enumerate() {
                let (row, slot) = (row as f32, slot as f32);
                let at = match has_six_rows {
                    true => [
                        middle + (row - 2.5) * pitch + dice.around(0.05),
                        top + (slot + 0.5) * slot_pitch + dice.around(0.07),
                    ],
                    false => {
                        [middle + (slot - (slots - 1.0) / 2.0) * pitch, top + scale * room / 2.0 + dice.around(0.1)]
                    }
                };
                let shape = shape_of(cells).canonical_tile();
                let is_upright = (shape.height() > shape.width()) == has_six_rows;
                let turn = if has_six_rows { 90.0 * f32::from(is_upright) } else { dice.pick(&[0.0, 90.0]) };
                let placed = pose(at, turn + dice.pick(&[0.0, 180.0]) + dice.around(tilt)).pre_scale(scale, scale);
                let pose = placed.pre_translate(shape.width() as f32 / -2.0, shape.height() as f32 / -2.0);
                pictures.push(Tile { shape, pose, level: 0 });
            }
        }
        let (across, down) =
            if has_six_rows { (3.0 * pitch, slots * slot_pitch) } else { (slots * pitch / 2.0, scale * room) };
        let bottom = top + down + if has_six_rows { dice.within(1.0..1.7) } else { dice.within(0.15..0.9) };
        let [left, upper, right] = [0; 3].map(|_| dice.within(0.45..1.7));
        let card = [[(-left).min(middle - across - 0.2), -upper], [(width + right).max(middle + across + 0.2), bottom]];
        let puzzle = Puzzle::new(area, covers.iter().map(tiles_of).collect());
        let (band, hardships) = ([top - 0.1, top + down + 0.1], hardships.clone());
        Self { puzzle, covers, card, pictures, band, colour, hardships, style: dice.fork() }
    }

    /// Leaves a board that nobody could read.
    pub fn erase_pictures(&mut self) {
        self.pictures.clear();
    }

    pub(super) fn area(&self) -> &Shape {
        &self.puzzle.area
    }

    pub(super) fn edge(&self) -> Path {
        rectangle(self.card[0], self.card[1])
    }

    pub(super) fn draw(&self, brush: &mut Brush, set: &TileSet) {
        let (dice, edge) = (&mut self.style.clone(), self.edge());
        let paper = Rgb::pale(dice);
        brush.inside(&edge, |brush| {
            self.draw_ground(brush, dice);
            self.draw_ornaments(brush, dice);
            self.draw_pictures(brush, dice, set, paper);
            self.draw_border(brush, dice);
        });
        self.draw_area(brush, dice, paper);
    }

    fn draw_ground(&self, brush: &mut Brush, dice: &mut Dice) {
        let (edge, shades) = (self.edge(), [0; 2].map(|_| self.colour.near(dice, 0.06)));
        texture::fade(brush, &edge, self.card, shades);
        let strength = dice.within(-0.1..0.55);
        if strength > 0.0 {
            texture::mottle(brush, dice, &edge, strength);
        }
        let accent = self.colour.mix(Rgb::any(dice), dice.within(0.25..0.8));
        for _ in 0..dice.among(0..5) {
            let at = somewhere(dice, &edge);
            texture::spray(brush, dice, at, accent);
        }
        if dice.chance(0.35) {
            let shade = self.colour.mix(BLACK, dice.within(0.1..0.5));
            for _ in 0..dice.among(15..70) {
                let (at, radii) = (somewhere(dice, &edge), [dice.within(0.2..0.7), dice.within(0.03..0.14)]);
                brush.fill(&blob(dice, at, radii, 0.1), shade);
            }
        }
        if dice.chance(if self.hardships.has(Hardship::SixRows) { 0.8 } else { 0.03 }) {
            let from = [self.card[0][0], self.band[0] - dice.within(1.0..8.0)];
            let (zone, width, ink) =
                (rectangle(from, [self.card[1][0], self.band[0]]), dice.within(0.1..0.3), Rgb::ink(dice));
            brush.inside(&zone, |brush| texture::stripes(brush, dice, &zone, width, ink));
        }
    }

    /// Drawings and lettering, clear of the pictures.
    fn draw_ornaments(&self, brush: &mut Brush, dice: &mut Dice) {
        let drawings = if self.hardships.has(Hardship::MarginDrawings) { dice.among(8..20) } else { 0 };
        let lettering = dice.among(1..if self.hardships.has(Hardship::SixRows) { 25 } else { 5 });
        for index in 0..drawings + lettering {
            let (at, size) = (somewhere(dice, &self.edge()), dice.within(0.3..0.7));
            let is_near = |picture: &Tile| picture.corners().any(|[x, y]| (x - at[0]).hypot(y - at[1]) < 1.4 * size);
            if self.pictures.iter().any(is_near) {
                continue;
            }
            if index < drawings {
                creature(&mut brush.at(pose(at, dice.around(180.0)).pre_scale(size, size)), dice);
                continue;
            }
            let ink = if dice.chance(0.8) { Rgb::ink(dice) } else { WHITE };
            for letter in 0..dice.among(1..6_u8) {
                let from = [at[0] + (f32::from(letter) - 2.0) * size / 3.0, at[1]];
                brush.stroke(&squiggle(dice, from, 1.5, size, 1.4), 0.1 * size, ink);
            }
        }
    }

    fn draw_pictures(&self, brush: &mut Brush, dice: &mut Dice, set: &TileSet, paper: Rgb) {
        let (has_six_rows, has_panels) = (self.hardships.has(Hardship::SixRows), self.hardships.has(Hardship::Panels));
        let panel = match dice.among(0..4) {
            _ if has_six_rows => Rgb::ink(dice),
            0 | 1 if has_panels => paper,
            0 => Rgb::ink(dice),
            1 => Rgb::any(dice),
            _ => self.colour.mix(Rgb::ink(dice), dice.within(0.4..0.8)),
        };
        let has_panel = has_panels || has_six_rows || dice.chance(0.3);
        if has_panels && !has_six_rows {
            let (radius, is_round) = ((self.band[1] - self.band[0]) / 2.0, dice.chance(0.6));
            for picture in &self.pictures {
                let [x, y] = crate::paint::moved(
                    picture.pose,
                    [picture.shape.width(), picture.shape.height()].map(|cells| cells as f32 / 2.0),
                );
                let square = rectangle([x - radius * 0.9, y - radius * 0.9], [x + radius * 0.9, y + radius * 0.9]);
                brush.fill(&if is_round { disc([x, y], radius) } else { square }, panel);
            }
        } else if has_panel {
            let inset = dice.within(0.0..0.2);
            brush.fill(
                &rectangle([self.card[0][0] + inset, self.band[0]], [self.card[1][0] - inset, self.band[1]]),
                panel,
            );
        }
        let is_plain = self.hardships.has(Hardship::PlainPictures);
        let silhouette = (is_plain && !has_six_rows && dice.chance(0.4)).then(|| Rgb::any(dice));
        let is_on_dark = has_panel && panel.0.iter().all(|level| *level < 0.4);
        let ink = if is_on_dark && dice.chance(0.8) { Rgb::pale(dice) } else { Rgb::ink(dice) };
        let line = dice.within(0.05..0.17);
        for picture in &self.pictures {
            let (mut brush, edge) = (brush.at(picture.pose), outline(&picture.shape, 0.0, set.corner_radius));
            let colour = silhouette.unwrap_or(set.colour(&picture.shape));
            match is_plain {
                true => brush.fill(&edge, colour),
                false => set.draw_face(&mut brush, &picture.shape, &edge, false),
            }
            // No printer would leave a picture that fades into its ground without a line around it.
            let fades = |picture: &Tile| {
                let colour = silhouette.unwrap_or(set.colour(&picture.shape));
                [self.colour, panel].iter().any(|ground| (0..3).all(|at| (ground.0[at] - colour.0[at]).abs() < 0.3))
            };
            if !has_six_rows && (line > 0.09 || self.pictures.iter().any(fades)) {
                brush.stroke(&edge, line.max(0.08), ink);
            }
        }
    }

    fn draw_border(&self, brush: &mut Brush, dice: &mut Dice) {
        let colour = if dice.chance(0.7) { Rgb::ink(dice) } else { Rgb::any(dice) };
        let ([[left, top], [right, bottom]], width) = (self.card, dice.within(0.05..0.36));
        if self.hardships.has(Hardship::SixRows) {
            let frame = rectangle([left + 0.3, self.band[1] + 0.15], [right - 0.3, bottom - 0.25]);
            brush.stroke(&frame, 0.05, Rgb::bright(dice));
        }
        match dice.among(0..3) {
            0 => brush.stroke(&self.edge(), width, colour),
            1 => {
                let ends = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
                let along =
                    |side: &[Point], share: f32| [0, 1].map(|at| side[0][at] + (side[1][at] - side[0][at]) * share);
                let even = ends.windows(2).flat_map(|side| (0..12_u8).map(move |at| along(side, f32::from(at) / 12.0)));
                brush.stroke(&polyline(even.map(|point| point.map(|at| at + dice.around(0.08))), true), width, colour);
            }
            _ => {}
        }
    }

    fn draw_area(&self, brush: &mut Brush, dice: &mut Dice, paper: Rgb) {
        let (edge, ink, is_original) =
            (outline(self.area(), 0.0, 0.0), Rgb::ink(dice), self.hardships.has(Hardship::SixRows));
        if dice.chance(if is_original { 0.8 } else { 0.15 }) {
            brush.stroke(&edge, dice.within(0.1..0.4), ink);
        }
        brush.fill(&edge, paper);
        let shading =
            dice.chance(if is_original { 0.8 } else { 0.15 }).then(|| paper.mix(BLACK, dice.within(0.08..0.3)));
        let grid = dice
            .chance(0.7)
            .then(|| paper.mix(if dice.chance(0.7) { ink } else { Rgb::bright(dice) }, dice.within(0.15..0.7)));
        let (width, towards) = (dice.within(0.015..0.05), dice.around(3.2));
        for (x, y) in self.area().cells() {
            let (mut brush, cell) =
                (brush.at(Transform::from_translate(*x as f32, *y as f32)), rectangle([0.0; 2], [1.0; 2]));
            if let Some(shade) = shading {
                let ends = [-0.3, 0.7].map(|length| crate::paint::step([0.5; 2], towards, length));
                texture::fade(&mut brush, &cell, ends, [paper, shade]);
            }
            if let Some(grid) = grid {
                brush.stroke(&cell, width, grid);
            }
        }
        if dice.chance(0.45) {
            texture::mottle(brush, dice, &edge, 0.1);
        }
        if dice.chance(0.75) {
            brush.stroke(&edge, dice.within(0.025..0.09), ink.mix(self.colour, dice.within(0.0..0.5)));
        }
    }
}
