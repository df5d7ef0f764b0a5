//! The one matrix product that runs and trains the network.
//!
//! A general library first copies both matrices into packed blocks, which at 16 to 64 columns costs about as much
//! as the product. This reads them where they lie, so that a convolution needs no copy of its input either.

use multiversion::multiversion;

/// Columns that are summed at a time, at least.
pub const LANES: usize = 16;

/// A matrix whose rows may overlap in memory.
#[derive(Clone, Copy)]
pub struct Strided<'a> {
    /// From the first entry on.
    pub values: &'a [f32],
    /// From one row to the next.
    pub row_step: usize,
    /// From one column to the next.
    pub column_step: usize,
}

/// Adds `left * right` to `sums`. The last two have rows of `columns` entries, a multiple of [`LANES`].
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma", "aarch64+neon"))]
pub fn add_product(sums: &mut [f32], left: Strided, right: &[f32], columns: usize) {
    use multiversion::target::target_cfg_f;
    const IS_FUSED: bool = target_cfg_f!(any(target_feature = "fma", target_feature = "neon"));
    // The block fills most of the registers.
    if target_cfg_f!(target_feature = "avx512f") && columns.is_multiple_of(2 * LANES) {
        add_blocks::<8, { 2 * LANES }, IS_FUSED>(sums, left, right, columns);
    } else {
        add_blocks::<6, LANES, IS_FUSED>(sums, left, right, columns);
    }
}

#[inline(always)]
fn add_blocks<const ROWS: usize, const COLUMNS: usize, const IS_FUSED: bool>(
    sums: &mut [f32],
    left: Strided,
    right: &[f32],
    columns: usize,
) {
    let (rows, depth) = (sums.len() / columns, right.len() / columns);
    if rows == 0 || depth == 0 {
        return;
    }
    assert!(columns.is_multiple_of(COLUMNS));
    assert!((rows - 1) * left.row_step + (depth - 1) * left.column_step < left.values.len());
    for top in (0..rows).step_by(ROWS) {
        // The last block repeats its last row.
        let starts: [usize; ROWS] = std::array::from_fn(|row| (top + row).min(rows - 1) * left.row_step);
        for first in (0..columns).step_by(COLUMNS) {
            let mut block = [[0.0_f32; COLUMNS]; ROWS];
            for inner in 0..depth {
                // SAFETY: `inner < depth` and `first + COLUMNS <= columns`.
                let factors: [f32; COLUMNS] = unsafe { *right.as_ptr().add(inner * columns + first).cast() };
                for (sums, start) in block.iter_mut().zip(starts) {
                    // SAFETY: the assertion above holds the last entry of the last row within the values.
                    let value = unsafe { *left.values.get_unchecked(start + inner * left.column_step) };
                    for (sum, factor) in sums.iter_mut().zip(factors) {
                        *sum = if IS_FUSED { value.mul_add(factor, *sum) } else { value * factor + *sum };
                    }
                }
            }
            for (row, block) in (top..rows).zip(block) {
                sums[row * columns + first..][..COLUMNS].iter_mut().zip(block).for_each(|(sum, part)| *sum += part);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_rows_give_the_plain_product() {
        let (rows, depth, columns) = (13, 5, 2 * LANES);
        let values: Vec<f32> = (0..2 * rows + depth).map(|at| (at % 7) as f32).collect();
        let right: Vec<f32> = (0..depth * columns).map(|at| (at % 5) as f32 - 2.0).collect();
        let mut sums = vec![1.0; rows * columns];
        add_product(&mut sums, Strided { values: &values, row_step: 2, column_step: 1 }, &right, columns);
        for (at, sum) in sums.iter().enumerate() {
            let terms =
                (0..depth).map(|inner| values[at / columns * 2 + inner] * right[inner * columns + at % columns]);
            assert_eq!(*sum, 1.0 + terms.sum::<f32>());
        }
    }
}
