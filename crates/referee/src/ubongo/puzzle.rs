//! What one side of a board asks for.

use super::{Cover, PlacedTile, SearchTooLong, Shape, solve};

/// A pale area and the tiles pictured beside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    /// The cells to cover, as seen from above.
    pub area: Shape,
    /// One list of tiles for each printed row, in die order. A Junior or Mini board has one.
    pub choices: Vec<Vec<Shape>>,
}

impl Puzzle {
    /// A puzzle as given. Whether it can be solved is not checked.
    pub fn new(area: Shape, choices: Vec<Vec<Shape>>) -> Self {
        Self { area, choices }
    }

    /// The rows that count after a roll of 1 to 6: all of them if the roll is not known or the board has
    /// a single row, and none if the board has no such row.
    pub fn rows_for(&self, die: Option<u8>) -> &[Vec<Shape>] {
        match die {
            Some(roll) if self.choices.len() > 1 => {
                let row = usize::from(roll).checked_sub(1).and_then(|index| self.choices.get(index));
                row.map_or(&[], std::slice::from_ref)
            }
            _ => &self.choices,
        }
    }

    /// Whether there is a row, and every row is proven to cover the area.
    pub fn is_solvable(&self) -> bool {
        !self.choices.is_empty() && self.choices.iter().all(|row| matches!(solve(&self.area, row), Ok(Some(_))))
    }

    /// A cover by the first row that counts and has one.
    pub fn solution(&self, die: Option<u8>) -> Result<Option<Cover>, SearchTooLong> {
        self.rows_for(die).iter().find_map(|row| solve(&self.area, row).transpose()).transpose()
    }

    /// The tile of [`Self::solution`] that helps most: the largest.
    pub fn hint(&self, die: Option<u8>) -> Result<Option<PlacedTile>, SearchTooLong> {
        Ok(self.solution(die)?.and_then(|cover| cover.into_iter().max_by_key(|placed| placed.cells.len())))
    }

    /// One form for a puzzle, however the board is turned and its tiles are pictured.
    pub fn canonical(&self) -> Self {
        let sorted = |row: &Vec<Shape>| {
            let mut tiles: Vec<Shape> = row.iter().map(Shape::canonical_tile).collect();
            tiles.sort_unstable();
            tiles
        };
        Self::new(self.area.canonical_area(), self.choices.iter().map(sorted).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes(text: &str) -> Vec<Shape> {
        text.split(' ').map(|shape| shape.parse().unwrap()).collect()
    }

    #[test]
    fn the_die_chooses_a_row() {
        let puzzle = Puzzle::new("###/###".parse().unwrap(), vec![shapes("### ###"), shapes("## ##/##")]);
        assert!(puzzle.is_solvable());
        assert_eq!([None, Some(0), Some(2), Some(3)].map(|die| puzzle.rows_for(die).len()), [2, 0, 1, 0]);
        assert_eq!(puzzle.hint(Some(2)).unwrap().map(|placed| (placed.tile, placed.cells.len())), Some((1, 4)));
    }

    #[test]
    fn a_single_row_ignores_the_die() {
        let puzzle = Puzzle::new("###/###".parse().unwrap(), vec![shapes("### ##/#.")]);
        assert_eq!(puzzle.rows_for(Some(5)).len(), 1);
        assert!(!puzzle.is_solvable());
        assert_eq!(puzzle.hint(None), Ok(None));
    }
}
