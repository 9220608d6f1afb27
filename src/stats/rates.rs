//! Pass rates: their uncertainty, and what repeated attempts at one case would give.

use super::Interval;

/// The normal distribution's 97.5% quantile.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval for `passes` among `units` independent pass/fail units.
pub fn wilson(passes: usize, units: usize) -> Interval {
    if units == 0 {
        return Interval {
            low: 0.0,
            high: 1.0,
        };
    }
    let (passes, n) = (passes as f64, units as f64);
    let centre = (passes + Z * Z / 2.0) / (n + Z * Z);
    let reach = Z * (passes * (n - passes) / n + Z * Z / 4.0).sqrt() / (n + Z * Z);
    Interval {
        low: (centre - reach).max(0.0),
        high: (centre + reach).min(1.0),
    }
}

/// pass@k: the chance that at least one of `k` attempts passes. `None` for `k > repetitions`.
pub fn pass_at_k(repetitions: usize, passes: usize, k: usize) -> Option<f64> {
    pass_all_k(repetitions, repetitions - passes, k).map(|all_fail| 1.0 - all_fail)
}

/// pass^k: the chance that all of `k` attempts pass. `None` for `k > repetitions`.
pub fn pass_all_k(repetitions: usize, passes: usize, k: usize) -> Option<f64> {
    // C(c, k) / C(r, k) as a product, which cannot overflow.
    let draw = |drawn: usize| passes.saturating_sub(drawn) as f64 / (repetitions - drawn) as f64;
    (k <= repetitions).then(|| (0..k).map(draw).product())
}
