//! The two-sided sign-flip permutation test, and the interval that inverts it.
//!
//! Both work on subsets of the differences. Flipping the signs of a subset turns the total `T`
//! into `T - 2·sum(subset)`, and the shifts that the test accepts lie between two order statistics
//! of the subsets' means.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::Serialize;

use super::{ALPHA, Interval, TIE};

/// Up to this many differences, every subset is visited.
const ENUMERATION_LIMIT: usize = 20;

/// How subsets are drawn when there are too many to visit. Recorded with each result.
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
    let is_extreme = |flipped: f64| (total - 2.0 * flipped).abs() >= total.abs() - TIE;

    if values.len() <= ENUMERATION_LIMIT {
        let sums = all_sums(&values);
        sums.iter().filter(|&&sum| is_extreme(sum)).count() as f64 / sums.len() as f64
    } else {
        let hits = draw(&values, sampling)
            .iter()
            .filter(|subset| is_extreme(subset.sum))
            .count();
        (hits + 1) as f64 / (sampling.draws + 1) as f64
    }
}

/// Every shift of the differences that the test accepts.
pub(super) fn interval(differences: &[f64], sampling: Sampling) -> Interval {
    let values = canonical(differences);
    let mut means: Vec<f64> = if values.len() <= ENUMERATION_LIMIT {
        let sums = all_sums(&values).into_iter().enumerate().skip(1);
        sums.map(|(members, sum)| sum / f64::from(members.count_ones()))
            .collect()
    } else {
        let subsets = draw(&values, sampling)
            .into_iter()
            .filter(|subset| subset.size > 0);
        subsets
            .map(|subset| subset.sum / f64::from(subset.size))
            .collect()
    };

    let k = ((means.len() + 1) as f64 * ALPHA / 2.0 + TIE) as usize;
    if k == 0 {
        return Interval::UNBOUNDED;
    }
    let (_, &mut low, above) = means.select_nth_unstable_by(k - 1, f64::total_cmp);
    let (_, &mut high, _) = above.select_nth_unstable_by(above.len() - k, f64::total_cmp);
    Interval { low, high }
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
fn all_sums(values: &[f64]) -> Vec<f64> {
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
