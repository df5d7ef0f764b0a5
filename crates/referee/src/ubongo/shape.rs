//! Shapes made of square cells: the pale areas and the tiles.

use std::fmt;

/// The most cells in a shape, and the most along one of its sides.
pub const MAX_CELLS: usize = 100;

/// A square of the lattice as (column, row). Columns count to the right and rows downwards.
pub type Cell = (i32, i32);

/// Why some cells or rows are not a shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    /// There are no cells.
    #[error("a shape needs at least one cell")]
    Empty,
    /// There are too many cells, or they lie too far apart.
    #[error("a shape may have at most {MAX_CELLS} cells, and be at most {MAX_CELLS} cells long")]
    TooLarge,
    /// A row holds something other than `#` and `.`.
    #[error("a shape is written with # and . only, not with {0:?}")]
    BadMark(char),
}

/// Between 1 and [`MAX_CELLS`] cells, slid so that the least column and the least row are 0.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    cells: Vec<Cell>,
}

impl Shape {
    /// The shape of these cells, wherever they lie. A repeated cell counts once.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Result<Self, ShapeError> {
        let mut distinct: Vec<Cell> = Vec::new();
        for cell in cells {
            let is_far = |first: &Cell| first.0.abs_diff(cell.0).max(first.1.abs_diff(cell.1)) as usize >= MAX_CELLS;
            if !distinct.contains(&cell) {
                if distinct.len() == MAX_CELLS || distinct.iter().any(is_far) {
                    return Err(ShapeError::TooLarge);
                }
                distinct.push(cell);
            }
        }
        if distinct.is_empty() { Err(ShapeError::Empty) } else { Ok(Self::normalised(distinct)) }
    }

    /// Reads rows of `#` and `.`, such as `["###", "##."]`.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, ShapeError> {
        let marks =
            || rows.iter().zip(0..).flat_map(|(row, y)| row.as_ref().chars().zip(0..).map(move |(m, x)| (m, (x, y))));
        match marks().find(|(mark, _)| !matches!(mark, '#' | '.')) {
            Some((mark, _)) => Err(ShapeError::BadMark(mark)),
            None => Self::new(marks().filter(|(mark, _)| *mark == '#').map(|(_, cell)| cell)),
        }
    }

    fn normalised(mut cells: Vec<Cell>) -> Self {
        let (left, top) = cells.iter().fold((i32::MAX, i32::MAX), |least, c| (least.0.min(c.0), least.1.min(c.1)));
        cells.iter_mut().for_each(|(x, y)| (*x, *y) = (*x - left, *y - top));
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        Self { cells }
    }

    /// Rows of `#` and `.`, all of one length.
    pub fn rows(&self) -> Vec<String> {
        let row = |y| (0..self.width()).map(|x| if self.contains((x, y)) { '#' } else { '.' }).collect();
        (0..self.height()).map(row).collect()
    }

    /// The cells in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// How many cells there are.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// In cells.
    pub fn width(&self) -> i32 {
        self.cells.iter().map(|cell| cell.0 + 1).max().unwrap_or(0)
    }

    /// In cells.
    pub fn height(&self) -> i32 {
        self.cells.last().map_or(0, |cell| cell.1 + 1)
    }

    /// Whether it fills its bounding box.
    pub fn is_rectangle(&self) -> bool {
        self.size() as i32 == self.width() * self.height()
    }

    /// Where `cell` comes in [`Self::cells`].
    pub fn index_of(&self, (x, y): Cell) -> Option<usize> {
        self.cells.binary_search_by_key(&(y, x), |&(x, y)| (y, x)).ok()
    }

    /// Whether `cell` is one of the cells.
    pub fn contains(&self, cell: Cell) -> bool {
        self.index_of(cell).is_some()
    }

    /// Whether every cell can be reached from every other across shared sides.
    pub fn is_connected(&self) -> bool {
        let mut reached = vec![self.cells[0]];
        let mut visited = 0;
        while let Some(&(x, y)) = reached.get(visited) {
            visited += 1;
            for neighbour in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
                if self.contains(neighbour) && !reached.contains(&neighbour) {
                    reached.push(neighbour);
                }
            }
        }
        reached.len() == self.size()
    }

    /// The sides of cells that have no cell beyond them, as pairs of lattice corners. Cell (x, y) spans
    /// corners (x, y) to (x + 1, y + 1). Each side runs clockwise: the shape is on its right.
    pub fn outline(&self) -> Vec<[Cell; 2]> {
        let sides = |&(x, y): &Cell| {
            [
                ((x, y - 1), [(x, y), (x + 1, y)]),
                ((x + 1, y), [(x + 1, y), (x + 1, y + 1)]),
                ((x, y + 1), [(x + 1, y + 1), (x, y + 1)]),
                ((x - 1, y), [(x, y + 1), (x, y)]),
            ]
        };
        self.cells.iter().flat_map(sides).filter(|(beyond, _)| !self.contains(*beyond)).map(|(_, side)| side).collect()
    }

    /// A quarter turn clockwise.
    pub fn turned(&self) -> Self {
        Self::normalised(self.cells.iter().map(|&(x, y)| (-y, x)).collect())
    }

    /// The mirror image, left for right.
    pub fn flipped(&self) -> Self {
        Self::normalised(self.cells.iter().map(|&(x, y)| (-x, y)).collect())
    }

    fn turns(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |shape| Some(shape.turned())).take(4)
    }

    /// Every different way to lay this tile, turned and flipped.
    pub fn orientations(&self) -> Vec<Self> {
        let mut all: Vec<Self> = self.clone().turns().chain(self.flipped().turns()).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// One form for an area, however it is turned. Its mirror image is another area.
    pub fn canonical_area(&self) -> Self {
        self.clone().turns().fold(self.clone(), Self::min)
    }

    /// One form for a tile, however it is turned and flipped.
    pub fn canonical_tile(&self) -> Self {
        self.canonical_area().min(self.flipped().canonical_area())
    }

    /// Whether turning and flipping can make one the other.
    pub fn is_same_tile(&self, other: &Self) -> bool {
        self.size() == other.size() && self.canonical_tile() == other.canonical_tile()
    }
}

/// The rows, with `/` between them.
impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.rows().join("/"))
    }
}

/// Reads rows with `/` between them, such as `###/##.`.
impl std::str::FromStr for Shape {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        Self::from_rows(&text.split('/').collect::<Vec<_>>())
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::with_cases(128) }
    }

    fn any_shape() -> impl Strategy<Value = Shape> {
        prop::collection::vec((-4..4, -4..4), 1..30).prop_map(|cells| Shape::new(cells).unwrap())
    }

    #[test]
    fn bad_shapes_are_refused() {
        assert_eq!("../..".parse::<Shape>(), Err(ShapeError::Empty));
        assert_eq!("#x".parse::<Shape>(), Err(ShapeError::BadMark('x')));
        assert_eq!(Shape::new([(i32::MIN, 0), (i32::MAX, 0)]), Err(ShapeError::TooLarge));
        assert_eq!(Shape::new((0..101).map(|n| (n % 10, n / 10))), Err(ShapeError::TooLarge));
        assert_eq!(Shape::new((0..100).map(|n| (n, 0))).map(|shape| shape.size()), Ok(100));
    }

    #[test]
    fn a_mirror_image_is_the_same_tile_but_another_area() {
        let shape: Shape = "###/#..".parse().unwrap();
        assert_eq!(shape.turned().rows(), ["##", ".#", ".#"]);
        assert!(shape.is_same_tile(&shape.flipped()));
        assert_ne!(shape.canonical_area(), shape.flipped().canonical_area());
        assert_eq!((shape.orientations().len(), shape.outline().len()), (8, 10));
        assert!(shape.is_connected() && !"#./.#".parse::<Shape>().unwrap().is_connected());
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn rows_give_the_shape_back(shape in any_shape()) {
            prop_assert_eq!(Shape::from_rows(&shape.rows()), Ok(shape));
        }

        #[test]
        fn canonical_forms_ignore_how_a_shape_lies(shape in any_shape()) {
            prop_assert_eq!(shape.turned().canonical_area(), shape.canonical_area());
            prop_assert!(shape.orientations().iter().all(|other| other.canonical_tile() == shape.canonical_tile()));
        }

        #[test]
        fn the_outline_encloses_the_cells(shape in any_shape()) {
            let twice_area: i32 = shape.outline().iter().map(|[a, b]| a.0 * b.1 - a.1 * b.0).sum();
            prop_assert_eq!(twice_area as usize, 2 * shape.size());
        }
    }
}
