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

/// Adds `left * right` to `sums`, where the parts of `left` stand side by side and are equally wide. The other two
/// have rows of `columns` entries, a multiple of [`LANES`].
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma", "aarch64+neon"))]
pub fn add_product(sums: &mut [f32], left: &[Strided], right: &[f32], columns: usize) {
    use multiversion::target::target_cfg_f;
    const IS_FUSED: bool = target_cfg_f!(any(target_feature = "fma", target_feature = "neon"));
    // The block fills most of the registers.
    if !target_cfg_f!(target_feature = "avx512f") {
        add_blocks::<6, LANES, IS_FUSED>(sums, left, right, columns);
    } else if columns.is_multiple_of(2 * LANES) {
        add_blocks::<8, { 2 * LANES }, IS_FUSED>(sums, left, right, columns);
    } else {
        add_blocks::<12, LANES, IS_FUSED>(sums, left, right, columns);
    }
}

#[inline(always)]
fn add_blocks<const ROWS: usize, const COLUMNS: usize, const IS_FUSED: bool>(
    sums: &mut [f32],
    left: &[Strided],
    right: &[f32],
    columns: usize,
) {
    assert!(columns.is_multiple_of(COLUMNS));
    let (whole, rest) = sums.split_at_mut(sums.len() / (ROWS * columns) * ROWS * columns);
    for (index, sums) in whole.chunks_exact_mut(ROWS * columns).enumerate() {
        add_rows::<ROWS, COLUMNS, IS_FUSED>(sums, index * ROWS, left, right, columns);
    }
    for (index, sums) in rest.chunks_exact_mut(columns).enumerate() {
        add_rows::<1, COLUMNS, IS_FUSED>(sums, whole.len() / columns + index, left, right, columns);
    }
}

/// The rows of the product from `top` on.
#[inline(always)]
fn add_rows<const ROWS: usize, const COLUMNS: usize, const IS_FUSED: bool>(
    sums: &mut [f32],
    top: usize,
    left: &[Strided],
    right: &[f32],
    columns: usize,
) {
    let depth = right.len() / columns / left.len();
    for first in (0..columns).step_by(COLUMNS) {
        let mut block = [[0.0_f32; COLUMNS]; ROWS];
        for (index, part) in left.iter().enumerate() {
            let (values, right) = (&part.values[top * part.row_step..], &right[index * depth * columns + first..]);
            let part = Strided { values, ..*part };
            // With a step that the compiler knows, all rows share one register for their addresses.
            match part.row_step {
                1 => accumulate::<ROWS, COLUMNS, IS_FUSED>(&mut block, part, 1, right, [depth, columns]),
                LANES => accumulate::<ROWS, COLUMNS, IS_FUSED>(&mut block, part, LANES, right, [depth, columns]),
                step => accumulate::<ROWS, COLUMNS, IS_FUSED>(&mut block, part, step, right, [depth, columns]),
            }
        }
        for (row, block) in block.iter().enumerate() {
            sums[row * columns + first..][..COLUMNS].iter_mut().zip(block).for_each(|(sum, part)| *sum += part);
        }
    }
}

#[inline(always)]
fn accumulate<const ROWS: usize, const COLUMNS: usize, const IS_FUSED: bool>(
    block: &mut [[f32; COLUMNS]; ROWS],
    left: Strided,
    row_step: usize,
    right: &[f32],
    [depth, columns]: [usize; 2],
) {
    assert!(depth > 0 && (depth - 1) * columns + COLUMNS <= right.len());
    assert!((ROWS - 1) * row_step + (depth - 1) * left.column_step < left.values.len());
    for inner in 0..depth {
        // SAFETY: the first assertion holds the last run of factors within `right`.
        let factors: [f32; COLUMNS] = unsafe { *right.as_ptr().add(inner * columns).cast() };
        for (row, sums) in block.iter_mut().enumerate() {
            // SAFETY: the second holds the last entry of the last row within the values.
            let value = unsafe { *left.values.get_unchecked(row * row_step + inner * left.column_step) };
            for (sum, factor) in sums.iter_mut().zip(factors) {
                *sum = if IS_FUSED { value.mul_add(factor, *sum) } else { value * factor + *sum };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_rows_give_the_plain_product() {
        let (rows, depth) = (13, 5);
        for (row_step, column_step, columns) in [(2, 1, 2 * LANES), (1, 3, 3 * LANES), (LANES, 1, LANES)] {
            let values: Vec<f32> = (0..row_step * rows + 4 * depth).map(|at| (at % 7) as f32).collect();
            let right: Vec<f32> = (0..2 * depth * columns).map(|at| (at % 5) as f32 - 2.0).collect();
            let parts = [0, 3].map(|first| Strided { values: &values[first..], row_step, column_step });
            let mut sums = vec![1.0; rows * columns];
            add_product(&mut sums, &parts, &right, columns);
            for (at, sum) in sums.iter().enumerate() {
                let left =
                    |inner: usize| parts[inner / depth].values[at / columns * row_step + inner % depth * column_step];
                let terms = (0..2 * depth).map(|inner| left(inner) * right[inner * columns + at % columns]);
                assert_eq!(*sum, 1.0 + terms.sum::<f32>());
            }
        }
    }
}
