//! A small polyomino laid over a picture, as a set of bits.

use tableref_referee::ubongo::{Cell, Shape};

/// Cells along each side of the grid that is laid over a blob. The last column stays empty.
pub(super) const GRID: usize = 8;

/// One way to read a blob.
#[derive(Clone, Debug)]
pub(super) struct Fit {
    /// One bit for each cell of the grid, row after row.
    pub cells: u64,
    /// The grid's top left corner, where pixel (0, 0) spans 0 to 1.
    pub origin: [f32; 2],
    /// In pixels.
    pub cell: f32,
    /// Ranks the readings of one blob: each plain cell or side is worth about 1 or 0.5.
    pub support: f32,
    /// How like a tile it is, from 0 to 1: the step across its sides, the weakest counting most.
    pub quality: f32,
}

impl Fit {
    pub fn size(&self) -> usize {
        self.cells.count_ones() as usize
    }

    pub fn shape(&self) -> Shape {
        shape_of(self.cells)
    }

    /// See [`tile_of`].
    pub fn tile(&self) -> u64 {
        tile_of(self.cells)
    }

    /// The least and the greatest x and y that it reaches.
    pub fn bounds(&self) -> [[f32; 2]; 2] {
        let far = [[i32::MAX; 2], [0; 2]];
        let cells = columns_and_rows(self.cells)
            .fold(far, |[a, b], (x, y)| [[a[0].min(x), a[1].min(y)], [b[0].max(x + 1), b[1].max(y + 1)]]);
        cells.map(|corner| [0, 1].map(|axis| self.origin[axis] + corner[axis] as f32 * self.cell))
    }
}

fn columns_and_rows(cells: u64) -> impl Iterator<Item = Cell> {
    bits(cells).map(|bit| ((bit % GRID) as i32, (bit / GRID) as i32))
}

/// For a set that is not empty, as are the next two.
pub(super) fn shape_of(cells: u64) -> Shape {
    Shape::new(columns_and_rows(cells)).expect("there are a few cells")
}

/// The bit at the top left corner of the box around the cells.
pub(super) fn corner_bit(cells: u64) -> usize {
    let columns = cells.to_le_bytes().iter().fold(0, |all, row| all | row);
    cells.trailing_zeros() as usize / GRID * GRID + columns.trailing_zeros() as usize
}

/// The same for every set that is the same tile, however it is turned or flipped.
pub(super) fn tile_of(cells: u64) -> u64 {
    let transposed = bits(cells).fold(0, |cells, bit| cells | 1_u64 << (bit % GRID * GRID + bit / GRID));
    let flips = |cells: u64| [cells, cells.swap_bytes(), cells.reverse_bits(), cells.reverse_bits().swap_bytes()];
    [cells, transposed].into_iter().flat_map(flips).map(|cells| cells >> corner_bit(cells)).fold(u64::MAX, u64::min)
}

/// The indices of the bits that are set.
pub(super) fn bits(set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}

/// The cells of `set` that are joined to `seed`.
pub(super) fn joined(set: u64, seed: u64) -> u64 {
    let grown = (seed | seed << 1 | seed >> 1 | seed << GRID | seed >> GRID) & set;
    if grown == seed { seed } else { joined(set, grown) }
}
