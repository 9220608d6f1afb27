//! How numbers and long texts read in every report.

use std::borrow::Cow;

/// Stands for a figure that does not exist, which is not the same as zero.
pub const ABSENT: &str = "–";

pub fn score(value: Option<f64>) -> String {
    value.map_or(ABSENT.into(), |value| format!("{value:.2}"))
}

/// With its sign, and with a third decimal where two would show nothing.
pub fn difference(value: f64) -> String {
    match value.abs() {
        size if size < 0.0005 => "0.00".into(),
        size if size < 0.01 => format!("{value:+.3}"),
        _ => format!("{value:+.2}"),
    }
}

pub fn p_value(p: f64) -> String {
    match p < 0.001 {
        true => "p < 0.001".into(),
        false => format!("p = {p:.3}"),
    }
}

pub fn cost(usd: Option<f64>) -> String {
    match usd {
        None => "unknown".into(),
        Some(0.0) => "$0".into(),
        Some(usd) if usd < 0.0001 => "<$0.0001".into(),
        Some(usd) if usd < 1.0 => format!("${usd:.4}"),
        Some(usd) => format!("${usd:.2}"),
    }
}

pub fn seconds(value: Option<f64>) -> String {
    value.map_or(ABSENT.into(), |value| format!("{value:.1}s"))
}

pub fn tokens(count: u64) -> String {
    match count {
        0..1_000 => count.to_string(),
        1_000..999_950 => format!("{:.1}k", count as f64 / 1e3),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// A count with its noun, as in `1 pass` or `3 families`.
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        _ if noun.ends_with('s') => format!("{number} {noun}es"),
        _ => format!("{number} {noun}s"),
    }
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl std::fmt::Display]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<String> = names.iter().take(SHOWN).map(ToString::to_string).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// At most `limit` characters, and an ellipsis where more followed.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_free_and_tiny_costs_differ() {
        let shown = [None, Some(0.0), Some(0.000_02), Some(0.0123), Some(12.3)].map(cost);
        assert_eq!(shown, ["unknown", "$0", "<$0.0001", "$0.0123", "$12.30"]);
    }

    #[test]
    fn small_differences_keep_their_sign_and_zero_has_none() {
        assert_eq!(
            [-0.004, -1e-17, 0.156].map(difference),
            ["-0.004", "0.00", "+0.16"]
        );
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!((&*clip("ééé", 2), &*clip("ééé", 3)), ("éé…", "ééé"));
    }

    #[test]
    fn nouns_agree_with_their_count() {
        let shown = [
            count(1, "family"),
            count(2, "family"),
            count(0, "pass"),
            count(2, "case"),
        ];
        assert_eq!(shown, ["1 family", "2 families", "0 passes", "2 cases"]);
    }
}
