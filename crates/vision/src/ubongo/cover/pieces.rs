//! The pieces that explanations are made of: each tile at each place, bare cells, and something else.

use std::collections::{BTreeSet, HashMap};
use std::sync::{LazyLock, OnceLock};

use nalgebra::{SMatrix, Vector2};
use ndarray::Array2;
use rayon::prelude::*;
use tableref_referee::ubongo::{Cell, FLAWED_OFFSET, Shape};

use super::evidence::{Element, Evidence};
use super::params::{Cue, Cues, cost};
use crate::Homography;
use crate::ubongo::cells::{middle, neighbours};
use crate::ubongo::looks::{Light, Looks, Palette};
use crate::ubongo::segmentation::Patch;

/// Cells in the largest tile that is not pictured.
const MAX_FOREIGN: usize = 6;
/// The offsets that are tried along each axis, in cells: those that the rules pass, and then those that they fail.
const OFFSETS: [f64; 7] = [0.0, -0.125, 0.125, -0.25, 0.25, -0.5, 0.5];
const FINE_OFFSETS: usize = 5;
/// Radians by which a loosely laid tile may be turned.
const TURNS: [f64; 4] = [-0.1, -0.05, 0.05, 0.1];
/// What a tile may cost for each of its cells and still be worth a closer look, and a place in the search.
const MAX_COST_PER_CELL: f32 = 7.0;
/// The log odds against a tile's colours, at most: its back may be up, or its picture a plain shape.
const MAX_UNLIKE: f32 = 1.0;
/// The log odds for them from which a cell looks just like the tile.
const ALIKE: f32 = 0.3;

/// Every shape that a tile which is not pictured may have, lying every way. One cell can be all that shows of a tile.
static FOREIGN: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let grown = |shapes: &BTreeSet<Shape>| {
        let with = |shape: &Shape, next: Cell| Shape::new(shape.cells().iter().copied().chain([next])).ok();
        let rims = shapes
            .iter()
            .flat_map(|shape| shape.cells().iter().flat_map(|cell| neighbours(*cell)).map(move |next| (shape, next)));
        Some(
            rims.filter(|(shape, next)| !shape.contains(*next)).filter_map(|(shape, next)| with(shape, next)).collect(),
        )
    };
    std::iter::successors(Some(Shape::new([(0, 0)]).into_iter().collect()), grown).take(MAX_FOREIGN).flatten().collect()
});

/// What a piece says is there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// The pictured tile with this index among the different ones.
    Pictured(usize),
    /// What shows of that tile from under another.
    Buried(usize),
    Foreign,
    Bare,
    Unexplained,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub kind: Kind,
    pub cells: Vec<Cell>,
    /// One bit for each of the area's cells that it accounts for.
    pub mask: u128,
    pub offset: Vector2<f64>,
    pub cues: Cues,
    pub cost: f32,
}

type Costs = SMatrix<f32, { OFFSETS.len() }, { OFFSETS.len() }>;

/// What many pieces share, for each cell that a tile may reach. Each is worked out once, by whichever core asks first.
struct Prices {
    /// Cells before the area's first, along each axis.
    margin: i32,
    cells: Array2<CellPrices>,
}

#[derive(Default)]
struct CellPrices {
    /// At each offset. Most are never asked for.
    elements: [OnceLock<Box<Costs>>; Element::SLOTS],
    /// See [`Evidence::exposed`].
    exposed: OnceLock<Cues>,
}

impl Prices {
    fn around(area: &Shape, margin: i32) -> Self {
        let [columns, rows] = [area.width(), area.height()].map(|side| (side + 2 * margin) as usize);
        Self { margin, cells: Array2::default((columns, rows)) }
    }

    fn at(&self, (x, y): Cell) -> &CellPrices {
        &self.cells[[x, y].map(|at| (at + self.margin) as usize)]
    }
}

/// Works out what each piece costs on one area.
pub(super) struct Appraiser<'a> {
    pub area: &'a Shape,
    pub patch: &'a Patch,
    pub evidence: &'a Evidence,
    pub looks: &'a Looks,
}

impl Appraiser<'_> {
    /// Every piece that the picture allows, for tiles in their canonical form. Anything may be on `hidden` cells.
    pub fn pieces(&self, pictured: &[Shape], hidden: &[Cell]) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for cell in self.area.cells() {
            let unexplained = Cue::Unexplained.times(f32::from(!hidden.contains(cell)));
            pieces.push(self.piece(Kind::Unexplained, vec![*cell], Vector2::zeros(), unexplained));
            // Beside a hand, what looks like paper may be a pale finger.
            if hidden.iter().all(|(x, y)| (x - cell.0).abs().max((y - cell.1).abs()) > 1) {
                pieces.push(self.piece(Kind::Bare, vec![*cell], Vector2::zeros(), self.evidence.bare(*cell)));
            }
        }
        let lying: Vec<(Shape, usize)> = pictured
            .iter()
            .enumerate()
            .flat_map(|(index, tile)| tile.orientations().into_iter().map(move |way| (way, index)))
            .collect();
        let foreign = FOREIGN.iter().filter(|shape| lying.iter().all(|(way, _)| way != *shape));
        let longest = pictured.iter().map(|tile| tile.width().max(tile.height())).fold(1, i32::max);
        let prices = Prices::around(self.area, longest);
        let own = lying.iter().map(|(way, index)| (way, Kind::Pictured(*index)));
        let shapes: Vec<_> = own.chain(foreign.map(|shape| (shape, Kind::Foreign))).collect();
        pieces.par_extend(shapes.into_par_iter().flat_map_iter(|(shape, kind)| {
            let mut pieces = Vec::new();
            let is_in_view = |cells: &Vec<Cell>| cells.iter().all(|cell| !hidden.contains(cell));
            for cells in self.places(shape, kind != Kind::Foreign).filter(is_in_view) {
                self.add_tile(kind, cells, &prices, &mut pieces);
            }
            pieces
        }));
        pieces.extend(buried(&pieces, &lying));
        pieces.retain(|piece| piece.kind != Kind::Foreign || piece.cells.len() > 1);
        self.weigh_colours(pictured, &mut pieces);
        pieces
    }

    fn piece(&self, kind: Kind, cells: Vec<Cell>, offset: Vector2<f64>, cues: Cues) -> Piece {
        let mask = cells.iter().filter_map(|cell| self.area.index_of(*cell)).fold(0, |mask, index| mask | 1 << index);
        Piece { kind, cells, mask, offset, cues, cost: cost(&cues) }
    }

    fn places(&self, shape: &Shape, may_overhang: bool) -> impl Iterator<Item = Vec<Cell>> {
        let (left, top) = if may_overhang { (1 - shape.width(), 1 - shape.height()) } else { (0, 0) };
        let corners = (left..self.area.width()).flat_map(move |x| (top..self.area.height()).map(move |y| (x, y)));
        corners.filter_map(move |(left, top)| {
            let mut cells = shape.cells().iter().map(|(x, y)| (x + left, y + top));
            let (all, is_inside) = (cells.clone(), |cell: Cell| self.area.contains(cell));
            if may_overhang { cells.any(is_inside) } else { cells.all(is_inside) }.then(|| all.collect())
        })
    }

    /// Adds a tile at its best offset of those that pass and, if it is pictured, of those that fail.
    fn add_tile(&self, kind: Kind, cells: Vec<Cell>, prices: &Prices, pieces: &mut Vec<Piece>) {
        let offset = |(x, y): (usize, usize)| Vector2::new(OFFSETS[x], OFFSETS[y]);
        let mut sum = Costs::zeros();
        let elements: Vec<Element> = Element::of(&cells, self.area).collect();
        for &element in &elements {
            let at = |x, y| element.cue().weight() * self.evidence.surprise(element, offset((x, y)));
            let (cell, slot) = element.slot();
            sum += &**prices.at(cell).elements[slot].get_or_init(|| Box::new(Costs::from_fn(at)));
        }
        let overhangs = cells.iter().any(|cell| !self.area.contains(*cell));
        let prior = Cue::Foreign.times(f32::from(kind == Kind::Foreign)) + Cue::Overhang.times(f32::from(overhangs));
        for is_slid in [false, true].into_iter().filter(|is_slid| !is_slid || kind != Kind::Foreign) {
            let tried =
                ndarray::indices(sum.shape()).into_iter().filter(|(x, y)| (*x.max(y) >= FINE_OFFSETS) == is_slid);
            let Some(best) = tried.min_by(|a, b| sum[*a].total_cmp(&sum[*b])) else { continue };
            if sum[best] < MAX_COST_PER_CELL * cells.len() as f32 {
                let turns: &[f64] = if sum[best] < MAX_COST_PER_CELL / 2.0 * cells.len() as f32 { &TURNS } else { &[] };
                let turned = [0.0].iter().chain(turns).map(|turn| self.cues(&cells, &elements, offset(best), *turn));
                let cues = turned.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default();
                let lying =
                    if is_slid { self.slid(&cells, offset(best)) } else { self.in_place(&cells, offset(best), prices) };
                pieces.push(self.piece(kind, cells.clone(), offset(best), cues + prior + lying));
            }
        }
    }

    /// A tile that has slid shows paper behind it.
    fn slid(&self, cells: &[Cell], offset: Vector2<f64>) -> Cues {
        let mut cues = Cue::Slid.times(1.0);
        for axis in (0..2).filter(|axis| offset[*axis].abs() >= FLAWED_OFFSET) {
            let way: Vector2<f64> = Vector2::ith(axis, offset[axis].signum());
            let is_last = |(x, y): &&Cell| !cells.contains(&(x - way.x as i32, y - way.y as i32));
            let last = cells.iter().filter(is_last).filter(|cell| self.area.contains(**cell));
            cues += last.map(|cell| self.evidence.vacated(*cell, way)).sum::<Cues>();
        }
        cues
    }

    fn in_place(&self, cells: &[Cell], offset: Vector2<f64>, prices: &Prices) -> Cues {
        let exposed = |cell: &Cell| *prices.at(*cell).exposed.get_or_init(|| self.evidence.exposed(*cell));
        cells.iter().map(exposed).sum::<Cues>() + Cue::Loose.times((4.0 * offset).norm_squared() as f32)
    }

    fn cues(&self, cells: &[Cell], elements: &[Element], offset: Vector2<f64>, turn: f64) -> Cues {
        let centre = cells.iter().map(|cell| middle(*cell).coords).sum::<Vector2<f64>>() / cells.len() as f64;
        let mut cues = Cues::zeros();
        for &element in elements {
            let arm = element.point() - centre;
            cues[element.cue() as usize] +=
                self.evidence.surprise(element, offset + Vector2::new(-arm.y, arm.x) * turn);
        }
        cues
    }

    /// Lets each pictured tile gain or lose by how much the cells under it look like it.
    fn weigh_colours(&self, pictured: &[Shape], pieces: &mut [Piece]) {
        let (light, placed) = (Light::around(self.patch, self.area), Homography::scaling(1.0, self.evidence.parallax));
        let everything = Palette::of(self.patch, light, self.area.cells(), &placed);
        let mut known: HashMap<(usize, Cell), Vec<f32>> = HashMap::new();
        for piece in pieces {
            let (Kind::Pictured(tile) | Kind::Buried(tile)) = piece.kind else { continue };
            let palettes = self.looks.of(&pictured[tile]);
            let (mut sums, mut excused) = (vec![0.0; palettes.len()], 0.0_f32);
            for cell in piece.cells.iter().filter(|cell| self.area.contains(**cell)) {
                let likenesses = known.entry((tile, *cell)).or_insert_with(|| {
                    let seen = Palette::of(self.patch, light, &[*cell], &placed);
                    palettes.iter().map(|palette| palette.likeness(&seen, &everything)).collect()
                });
                let alike = likenesses.iter().fold(0.0_f32, |most, next| next.max(most)).min(ALIKE) / ALIKE;
                excused += alike * self.evidence.surprise(Element::Face(*cell), piece.offset);
                sums.iter_mut().zip(likenesses).for_each(|(sum, likeness)| *sum += *likeness);
            }
            piece.cues += Cue::Unlike.times((-sums.into_iter().reduce(f32::max).unwrap_or(0.0)).min(MAX_UNLIKE));
            let excused = excused.min(piece.cues[Cue::Covered as usize]);
            piece.cues += Cue::Lookalike.times(excused) - Cue::Covered.times(excused);
            piece.cost = cost(&piece.cues);
        }
    }
}

/// Each foreign piece again as a part of every pictured tile that could hold it. `lying` has those every way round.
fn buried(pieces: &[Piece], lying: &[(Shape, usize)]) -> Vec<Piece> {
    let holds = |whole: &Shape, part: &[Cell]| {
        let (first_x, first_y) = part[0];
        let fits_at =
            |(x, y): &Cell| part.iter().all(|cell| whole.contains((cell.0 - first_x + x, cell.1 - first_y + y)));
        part.len() < whole.size() && whole.cells().iter().any(fits_at)
    };
    let as_parts = |piece: &Piece| {
        let tiles: BTreeSet<usize> =
            lying.iter().filter(|(way, _)| holds(way, &piece.cells)).map(|way| way.1).collect();
        let cues = piece.cues - Cue::Foreign.times(1.0) + Cue::Buried.times(1.0);
        tiles.into_iter().map(|tile| Piece { kind: Kind::Buried(tile), cues, ..piece.clone() }).collect::<Vec<_>>()
    };
    pieces.par_iter().filter(|piece| piece.kind == Kind::Foreign).flat_map_iter(as_parts).collect()
}
