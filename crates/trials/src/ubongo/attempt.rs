//! Lays tiles on a board, rightly or with one flaw.

use tableref_referee::ubongo::Cell;

use super::board::Board;
use super::puzzles::{self, Layout, neighbours, shape_of, tiles_of};
use super::tiles::Tile;
use crate::dice::Dice;

/// Random placings that are tried for a flaw.
const MAX_TRIES: usize = 200;
/// In cells: the most that the rules pass.
pub const MAX_PLAY: f32 = 0.25;

/// What a player has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Attempt {
    /// Nothing yet.
    Empty,
    /// Covered the area with the pictured tiles.
    Right,
    /// Left out a tile, or several.
    Gap,
    /// Laid a tile a cell or more over the outline.
    Overhang,
    /// Laid a tile on another.
    Overlap,
    /// Left a tile half a cell out of place.
    Slid,
    /// Covered the area with other tiles.
    WrongTile,
}

impl Attempt {
    /// Every kind of flaw.
    pub const FLAWS: [Self; 5] = [Self::Gap, Self::Overhang, Self::Overlap, Self::Slid, Self::WrongTile];

    /// The tiles, lowest first, with no corner more than `play` off. `None` if this board does not allow the flaw.
    pub(super) fn lay(self, dice: &mut Dice, board: &Board, row: usize, play: f32) -> Option<Vec<Tile>> {
        let mut layout = board.covers[row].clone();
        let odd_one = layout.swap_remove(dice.among(0..layout.len()));
        let others = layout.concat();
        let misplace = |dice: &mut Dice, is_flaw: &dyn Fn(usize, usize) -> bool| {
            (0..MAX_TRIES).map(|_| puzzles::beside(dice, &shape_of(&odd_one), &odd_one)).find(|cells| {
                let on_others = cells.iter().filter(|cell| others.contains(cell)).count();
                let outside = cells.iter().filter(|cell| !board.area().contains(**cell)).count();
                is_flaw(on_others, outside) && on_others + outside < cells.len()
            })
        };
        let mut slide = [0.0; 2];
        match self {
            Self::Empty => layout.clear(),
            Self::Right => layout.push(odd_one),
            Self::Gap => layout.truncate(dice.among(1..=2 * layout.len())),
            Self::Overhang => {
                layout.push(misplace(dice, &|on_others, outside| on_others == 0 && (1..4).contains(&outside))?)
            }
            Self::Overlap => layout.push(misplace(dice, &|on_others, outside| on_others > 0 && outside < 2)?),
            Self::Slid => {
                let is_free = |(dx, dy): &Cell| odd_one.iter().all(|(x, y)| !others.contains(&(x + dx, y + dy)));
                let ways: Vec<Cell> = neighbours((0, 0)).into_iter().filter(is_free).collect();
                let ((dx, dy), length) = ((!ways.is_empty()).then(|| dice.pick(&ways))?, dice.within(0.5..0.7));
                slide = [dx as f32 * length, dy as f32 * length];
                layout.push(odd_one);
            }
            Self::WrongTile => {
                let is_wrong = |cover: &Layout| tiles_of(cover) != board.puzzle.choices[row];
                layout = (0..4).find_map(|_| {
                    let count = (layout.len() + dice.pick(&[0, 1, 1, 1, 2])).max(2);
                    puzzles::cut(dice, board.area(), count, 2..=6, is_wrong)
                })?;
            }
        }
        let mut tiles: Vec<Tile> = layout.iter().map(|cells| Tile::on(dice, cells)).collect();
        // A slid tile keeps its distance, so that the flaw is plainly one.
        let still = usize::from(self == Self::Slid);
        if let Some(last) = tiles.last_mut() {
            *last = Tile { level: u8::from(self == Self::Overlap), ..last.nudged(slide, 0.0) };
        }
        loosen(dice, &mut tiles, still, play);
        Some(tiles)
    }
}

/// Nudges all but the last `still` tiles, without pushing one into another.
fn loosen(dice: &mut Dice, tiles: &mut [Tile], still: usize, play: f32) {
    /// In cells: tiles are a little smaller than their cells.
    const GIVE: f32 = 0.02;
    let exact = tiles.to_vec();
    for index in (0..tiles.len() - still).cycle().take(6 * (tiles.len() - still)) {
        let nudged = exact[index].nudged([dice.around(play), dice.around(play)], dice.around(20.0 * play));
        let is_close =
            nudged.corners().zip(exact[index].corners()).all(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]) <= play);
        let collides = |other: &Tile| {
            other.level == nudged.level && (intrudes(&nudged, other, GIVE) || intrudes(other, &nudged, GIVE))
        };
        if is_close && !tiles.iter().enumerate().any(|(at, other)| at != index && collides(other)) {
            tiles[index] = nudged;
        }
    }
}

/// Whether a point just inside one tile's outline lies on another tile.
pub(super) fn intrudes(tile: &Tile, other: &Tile, give: f32) -> bool {
    let Some(back) = other.pose.invert() else { return false };
    let probes =
        |&(x, y): &Cell| [give, 1.0 - give].map(|dx| [give, 1.0 - give].map(|dy| [x as f32 + dx, y as f32 + dy]));
    tile.shape.cells().iter().flat_map(probes).flatten().any(|probe| {
        let [x, y] = crate::paint::moved(back.pre_concat(tile.pose), probe);
        other.shape.contains((x.floor() as i32, y.floor() as i32))
    })
}
