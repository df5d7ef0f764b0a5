//! The two sums that every reader needs to turn measurements into soft evidence.

/// 0 at `from`, 1 at `to`, straight between them and level beyond. `from` may be the greater.
pub(crate) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// The value that `share` of the values do not exceed, or 0 if there are none. NaN counts as the greatest.
pub(crate) fn quantile<T: Copy + PartialOrd + Default>(values: impl IntoIterator<Item = T>, share: f32) -> T {
    let mut values: Vec<T> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return T::default() };
    let is_nan = |value: &T| value.partial_cmp(value).is_none();
    let order = |a: &T, b: &T| a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)));
    *values.select_nth_unstable_by((last as f32 * share).round() as usize, order).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_span_the_values_and_nan_comes_last() {
        let values = [3.0, f32::NAN, 1.0, 4.0, 2.0];
        assert_eq!([0.0, 0.5, 0.75].map(|share| quantile(values, share)), [1.0, 3.0, 4.0]);
        assert_eq!(quantile(Vec::<u8>::new(), 0.5), 0);
    }
}
