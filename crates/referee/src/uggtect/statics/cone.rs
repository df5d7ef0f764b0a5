//! Whether a load is a non-negative mix of given forces: the first phase of the simplex method.

use nalgebra::{DMatrix, DVector};

/// Smaller entries are rounding noise.
const ZERO: f64 = 1e-9;
/// The share of the load that may stay unbalanced.
const SLACK: f64 = 1e-6;
/// Degenerate pivots could cycle. A solution needs about two pivots for each row.
const PIVOTS_PER_ROW: usize = 20;

/// Whether some `x >= 0` has `forces * x = load`.
pub fn contains(forces: &DMatrix<f64>, load: &DVector<f64>) -> bool {
    let (equations, unknowns) = forces.shape();
    // Each equation is stored as a column, which nalgebra keeps contiguous, with its load last.
    let mut table = DMatrix::from_fn(unknowns + 1, equations, |unknown, equation| {
        load[equation].signum() * if unknown < unknowns { forces[(equation, unknown)] } else { load[equation] }
    });
    let mut unbalanced = table.column_sum();
    let allowed = SLACK * unbalanced[unknowns];
    for _ in 0..PIVOTS_PER_ROW * equations {
        if unbalanced[unknowns] <= allowed || unknowns == 0 {
            break;
        }
        let (entering, gain) = unbalanced.rows(0, unknowns).argmax();
        let room = |equation: usize| (table[(unknowns, equation)].max(0.0) + ZERO) / table[(entering, equation)];
        let leaving = (0..equations)
            .filter(|&equation| table[(entering, equation)] > ZERO)
            .min_by(|&a, &b| room(a).total_cmp(&room(b)));
        let Some(leaving) = leaving.filter(|_| gain > ZERO) else { break };
        let pivot = table.column(leaving) / table[(entering, leaving)];
        for mut equation in table.column_iter_mut() {
            equation.axpy(-equation[entering], &pivot, 1.0);
        }
        table.set_column(leaving, &pivot);
        unbalanced.axpy(-gain, &pivot, 1.0);
    }
    unbalanced[unknowns] <= allowed
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn forces_that_all_push_up_balance_their_mixes_but_no_pull(
            entries in prop::collection::vec(-1.0..1.0f64, 6 * 15),
            mix in prop::collection::vec(0.1..1.0f64, 15),
        ) {
            let mut forces = DMatrix::from_vec(6, 15, entries);
            forces.row_mut(0).fill(1.0);
            let load = &forces * DVector::from_vec(mix);
            prop_assert!(contains(&forces, &load));
            prop_assert!(!contains(&forces, &-load));
        }
    }
}
