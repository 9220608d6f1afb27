//! Finds cases that ask nearly the same thing but count as independent in a verdict.

use std::collections::HashMap;

use super::{Finding, Flaw};
use crate::config::{Case, SelectedCase};
use crate::evidence::Role;

/// The share of word pairs in common. Two changed words in a request of twenty leave about 0.65;
/// requests that were written apart seldom pass 0.3.
const THRESHOLD: f64 = 0.6;

/// One finding for each case that resembles an earlier one of another family.
pub fn find(cases: &[&SelectedCase]) -> Vec<Finding> {
    // For each word pair, the earlier cases that have it, so that unlike cases never meet.
    let mut index: HashMap<(String, String), Vec<usize>> = HashMap::new();
    let (mut sizes, mut findings) = (Vec::new(), Vec::new());
    for (at, SelectedCase { case, .. }) in cases.iter().enumerate() {
        let pairs = word_pairs(case);
        sizes.push(pairs.len());
        let mut shared = vec![0; at];
        for pair in pairs {
            let holders = index.entry(pair).or_default();
            holders.iter().for_each(|&other| shared[other] += 1);
            holders.push(at);
        }
        let likeness =
            |other: usize| shared[other] as f64 / (sizes[at] + sizes[other] - shared[other]) as f64;
        if let Some(other) = (0..at)
            .find(|&other| likeness(other) >= THRESHOLD && cases[other].case.family != case.family)
        {
            let message = format!(
                "{:.0}% of its wording is that of `{}`, which is in another family",
                100.0 * likeness(other),
                cases[other].case.id
            );
            findings.push(Flaw::NearDuplicate.in_case(case, message));
        }
    }
    findings
}

/// The distinct pairs of neighbouring words in what the user says. All numbers are one word, and
/// system messages, which a whole suite may share, are left out.
fn word_pairs(case: &Case) -> Vec<(String, String)> {
    let said = case
        .messages
        .iter()
        .chain(&case.turns)
        .filter(|message| message.role != Role::System);
    let words = said
        .flat_map(|message| message.content.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty());
    let words = words.map(|word| {
        if word.chars().all(char::is_numeric) {
            "0".to_owned()
        } else {
            word.to_lowercase()
        }
    });
    let mut pairs: Vec<_> = [String::new()]
        .into_iter()
        .chain(words.clone())
        .zip(words)
        .collect();
    pairs.sort();
    pairs.dedup();
    pairs
}
