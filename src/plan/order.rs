//! The order in which trials start.

use std::collections::HashMap;

use super::{Design, Planned, Reason};
use crate::{config::SelectedCase, digest::Digest};

/// Each case's place in one pass of a learning arm. The first pass goes by id; each later one is
/// a shuffle that depends on nothing but the pass and the ids.
pub(super) fn positions(cases: &[SelectedCase], pass: u32) -> Vec<u32> {
    let mut order: Vec<_> = (0..cases.len()).collect();
    if pass > 0 {
        order.sort_by_cached_key(|&case| Digest::of(format!("{pass} {}", cases[case].case.id)));
    }
    let mut positions = vec![0; cases.len()];
    for (position, case) in (0..).zip(order) {
        positions[case] = position;
    }
    positions
}

/// The indices of the trials that are due, in the order in which they start.
///
/// The arms of one case follow each other, so that drift in a provider or the machine hits all
/// alike. Models and agents take turns, so that few runtimes are needed at a time.
pub fn schedule(design: &Design, trials: &[Planned]) -> Vec<usize> {
    let mut due: Vec<_> = (0..trials.len())
        .filter(|&at| trials[at].due.is_some())
        .collect();
    if design.learns() {
        due.sort_by_key(|&at| {
            let key = trials[at].key;
            (key.model, key.repetition, design.position(key))
        });
    } else {
        let turns = agent_turns(&design.selection.cases);
        due.sort_by_key(|&at| {
            let Planned { key, due, .. } = &trials[at];
            // Retries go last: a fault that never heals must not stop the rest every time.
            (*due == Some(Reason::Fault), key.model, turns[key.case])
        });
    }
    due
}

/// For each case, when its agents have their turn. A probe has none, and stays where it is.
fn agent_turns(cases: &[SelectedCase]) -> Vec<usize> {
    let mut seen = HashMap::new();
    let mut turn = 0;
    let turns = cases.iter().map(|case| {
        if !case.agents.is_empty() {
            let next = seen.len();
            let agents: Vec<_> = case.agents.iter().map(|agent| &agent.id).collect();
            turn = *seen.entry(agents).or_insert(next);
        }
        turn
    });
    turns.collect()
}
