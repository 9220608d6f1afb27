//! The two-sided sign-flip permutation test, and the interval that inverts it.
//!
//! Both work on subsets of the differences. Flipping the signs of a subset turns the total `T`
//! into `T - 2·sum(subset)`, and the shifts that the test accepts lie between two order statistics
//! of the subsets' means.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::Serialize;

use super::{ALPHA, Interval, TIE};

/// Up to this many differences, every subset is counted.
const ENUMERATION_LIMIT: usize = 20;

/// How subsets are drawn when there are too many to count. Recorded with each result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Sampling {
    pub seed: u64,
    pub draws: usize,
}

impl Default for Sampling {
    /// The seed is fixed, so that the same scores always give the same report.
    fn default() -> Self {
        Self {
            seed: 0,
            draws: 99_999,
        }
    }
}

/// The chance of a total at least as far from zero, were each sign a coin flip.
pub(super) fn p_value(differences: &[f64], sampling: Sampling) -> f64 {
    let mut values = canonical(differences);
    values.retain(|&value| value != 0.0);
    let total: f64 = values.iter().sum();

    if values.len() <= ENUMERATION_LIMIT {
        // Flipping the complement instead gives the opposite total, so the tails are equal.
        let tail = count_at_most(&values, (total - total.abs() + TIE) / 2.0);
        return (2.0 * tail as f64 / f64::from(1 << values.len())).min(1.0);
    }
    let is_extreme = |flipped: &&Subset| (total - 2.0 * flipped.sum).abs() >= total.abs() - TIE;
    let hits = draw(&values, sampling).iter().filter(is_extreme).count();
    (hits + 1) as f64 / (sampling.draws + 1) as f64
}

/// Every shift of the differences that the test accepts.
pub(super) fn interval(differences: &[f64], sampling: Sampling) -> Interval {
    let values = canonical(differences);
    let is_exact = values.len() <= ENUMERATION_LIMIT;
    let assignments = if is_exact {
        1 << values.len()
    } else {
        sampling.draws + 1
    };
    let k = (assignments as f64 * ALPHA / 2.0 + TIE) as usize;
    if k == 0 {
        return Interval::UNBOUNDED;
    }
    if is_exact {
        let negated: Vec<f64> = values.iter().map(|value| -value).collect();
        // Subtracting from zero, unlike negating, never gives -0.
        return Interval {
            low: kth_smallest_mean(&values, k),
            high: 0.0 - kth_smallest_mean(&negated, k),
        };
    }
    let subsets = draw(&values, sampling)
        .into_iter()
        .filter(|subset| subset.size > 0);
    let mut means: Vec<f64> = subsets
        .map(|subset| subset.sum / f64::from(subset.size))
        .collect();
    let (_, &mut low, above) = means.select_nth_unstable_by(k - 1, f64::total_cmp);
    let (_, &mut high, _) = above.select_nth_unstable_by(above.len() - k, f64::total_cmp);
    Interval { low, high }
}

/// Among the non-empty subsets, to nine decimals. It is found by bisection, since listing the
/// million subsets of twenty values would take longer than all the rest of a report.
fn kth_smallest_mean(values: &[f64], k: usize) -> f64 {
    let (mut low, mut high) = (-1.0, 1.0);
    while high - low > TIE / 10.0 {
        let middle = f64::midpoint(low, high);
        let shifted: Vec<f64> = values.iter().map(|value| value - middle).collect();
        // The count includes the empty subset.
        match count_at_most(&shifted, 0.0) > k {
            true => high = middle,
            false => low = middle,
        }
    }
    // Adding zero turns -0 into 0.
    (high * 1e9).round() / 1e9 + 0.0
}

/// How many subsets sum to at most `limit`, each being one subset of either half of the values.
fn count_at_most(values: &[f64], limit: f64) -> usize {
    let (first, second) = values.split_at(values.len() / 2);
    let second = sorted_sums(second);
    let mut fitting = second.len();
    let partners = |sum: f64| {
        while fitting > 0 && sum + second[fitting - 1] > limit {
            fitting -= 1;
        }
        fitting
    };
    sorted_sums(first).into_iter().map(partners).sum()
}

fn sorted_sums(values: &[f64]) -> Vec<f64> {
    let mut sums = Vec::with_capacity(1 << values.len());
    sums.push(0.0);
    for value in values {
        let half = sums.len();
        sums.extend_from_within(..);
        sums[half..].iter_mut().for_each(|sum| *sum += value);
        // Two sorted runs, which the stable sort merges in one pass.
        sums.sort_by(f64::total_cmp);
    }
    sums
}

/// Sorted, with ties last. Results then ignore the order of the cases, and the test, which drops
/// the ties, draws the same subsets as the interval, which keeps them.
fn canonical(differences: &[f64]) -> Vec<f64> {
    let mut values: Vec<f64> = differences
        .iter()
        .copied()
        .filter(|d| d.abs() >= TIE)
        .collect();
    values.sort_unstable_by(f64::total_cmp);
    values.resize(differences.len(), 0.0);
    values
}

/// The sum of every subset, indexed by the bit mask of its members.
pub(super) fn all_sums(values: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; 1 << values.len()];
    for (bit, value) in values.iter().enumerate() {
        let (without, with) = sums.split_at_mut(1 << bit);
        for (sum, rest) in with.iter_mut().zip(without) {
            *sum = *rest + value;
        }
    }
    sums
}

#[derive(Clone, Copy, Default)]
struct Subset {
    sum: f64,
    size: u32,
}

/// Random subsets. One random word picks among 64 values at once, each of its bytes looking up the
/// sum of eight; the eight tables stay in the processor's cache while all draws pass over them.
fn draw(values: &[f64], sampling: Sampling) -> Vec<Subset> {
    let mut random = ChaCha8Rng::seed_from_u64(sampling.seed);
    let mut subsets = vec![Subset::default(); sampling.draws];
    for block in values.chunks(64) {
        let mut tables = [[0.0; 256]; 8];
        for (table, eight) in tables.iter_mut().zip(block.chunks(8)) {
            table[..1 << eight.len()].copy_from_slice(&all_sums(eight));
        }
        let present = u64::MAX >> (64 - block.len());
        for subset in &mut subsets {
            let members = random.next_u64() & present;
            let sums = tables.iter().zip(members.to_le_bytes());
            subset.sum += sums
                .map(|(table, byte)| table[usize::from(byte)])
                .sum::<f64>();
            subset.size += members.count_ones();
        }
    }
    subsets
}
