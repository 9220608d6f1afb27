//! What calls cost: prices, running totals, and the limit of `--max-cost`.

use std::sync::{Arc, Mutex};

use super::{Fault, FaultKind, lock};
use crate::{config::Model, evidence::Usage};

/// Sums the usage of calls. A clone adds to the same sum.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Mutex<Usage>>);

impl Meter {
    pub fn add(&self, usage: Usage) {
        *lock(&self.0) += usage;
    }

    pub fn total(&self) -> Usage {
        *lock(&self.0)
    }
}

/// What a provider says that a call used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bill {
    pub usage: Usage,
    /// Those of the cache-writing tokens that Anthropic keeps for an hour, at a higher price.
    pub hour_cache_tokens: u64,
}

/// Completes what a reply reported. The provider's own cost wins over configured prices.
pub(super) fn priced(bill: Option<Bill>, model: &Model) -> Usage {
    let Some(Bill {
        usage,
        hour_cache_tokens,
    }) = bill
    else {
        // Without token counts, only a free model has a known cost.
        let free = model
            .prices()
            .is_some_and(|prices| prices.input == 0.0 && prices.output == 0.0);
        return Usage {
            cost_usd: free.then_some(0.0),
            ..Usage::default()
        };
    };
    let from_prices = model.prices().map(|prices| {
        let cached = usage
            .cached_input_tokens
            .saturating_add(usage.cache_write_tokens);
        let parts = [
            (usage.input_tokens.saturating_sub(cached), prices.input),
            (
                usage.cached_input_tokens,
                prices.cache_read.unwrap_or(prices.input),
            ),
            (
                usage.cache_write_tokens.saturating_sub(hour_cache_tokens),
                prices.cache_write.unwrap_or(prices.input),
            ),
            (
                hour_cache_tokens,
                prices.cache_write_1h.unwrap_or(2.0 * prices.input),
            ),
            (usage.output_tokens, prices.output),
        ];
        parts
            .iter()
            .map(|&(tokens, price)| tokens as f64 * price)
            .sum::<f64>()
            / 1e6
    });
    Usage {
        cost_usd: usage.cost_usd.or(from_prices),
        ..usage
    }
}

/// One limit over every call of a command. A clone draws on the same money.
#[derive(Clone, Debug)]
pub struct Budget {
    limit_usd: f64,
    spending: Arc<Mutex<Spending>>,
}

#[derive(Debug, Default)]
struct Spending {
    usd: f64,
    /// Set by the first reply of unknown cost.
    unknown: Option<Fault>,
}

impl Budget {
    pub fn new(limit_usd: f64) -> Self {
        Self {
            limit_usd,
            spending: Arc::default(),
        }
    }

    pub(super) fn charge(&self, model: &Model, usage: &Usage) {
        let mut spending = lock(&self.spending);
        match usage.cost_usd {
            Some(cost) => spending.usd += cost,
            None => {
                let message = format!(
                    "--max-cost cannot be kept: the cost of a reply from `{}` is unknown\n\
                     help: give its prices under endpoint `{}` in configs/endpoints.yaml",
                    model.name, model.endpoint.id
                );
                spending
                    .unknown
                    .get_or_insert(Fault::new(FaultKind::UnknownCost, message));
            }
        }
    }

    /// Fails if what has been spent is not known.
    pub fn account(&self) -> Result<(), Fault> {
        lock(&self.spending).unknown.clone().map_or(Ok(()), Err)
    }

    /// Whether one more request may be sent.
    pub fn check(&self) -> Result<(), Fault> {
        self.account()?;
        let spending = lock(&self.spending);
        // Ten calls of $0.10 add up to a little under $1 in binary.
        if spending.usd < self.limit_usd - 1e-12 {
            return Ok(());
        }
        let message = format!(
            "${:.4} is spent, which reaches --max-cost {}",
            spending.usd, self.limit_usd
        );
        Err(Fault::new(FaultKind::BudgetSpent, message))
    }
}
