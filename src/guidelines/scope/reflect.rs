//! From a turn to a classified candidate: reflection, best-of-N selection and classification.

use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::Value;

use super::{
    Settings,
    prompts::{self, Known, Occasion},
};
use crate::guidelines::{
    advisor::{Advisor, AskError},
    excerpt::Excerpt,
    rule::words,
};

#[derive(Debug, Deserialize)]
pub struct Candidate {
    // Required, so that any other object in a reply is not taken for "no guideline".
    #[serde(deserialize_with = "Option::deserialize")]
    update_text: Option<String>,
    pub rationale: Option<String>,
    #[serde(default)]
    confidence: Value,
}

impl Candidate {
    pub fn text(&self) -> &str {
        self.update_text.as_deref().unwrap_or_default().trim()
    }

    /// Models often say in words that they have no guideline, where they were asked for no text.
    fn is_empty(&self) -> bool {
        let words = words(self.text()).join(" ");
        let nothing = [
            "no improvement",
            "no guideline",
            "no new guideline",
            "no change",
            "no update",
        ];
        matches!(words.as_str(), "" | "none" | "n a" | "null")
            || (words.len() < 60 && nothing.iter().any(|phrase| words.starts_with(phrase)))
    }

    pub fn confidence(&self) -> f64 {
        confidence(&self.confidence).unwrap_or(0.6).clamp(0.0, 1.0)
    }
}

fn confidence(value: &Value) -> Option<f64> {
    let Some(word) = value.as_str() else {
        return value.as_f64();
    };
    Some(match word.trim().to_lowercase().as_str() {
        "low" => 0.3,
        "medium" => 0.6,
        "high" => 0.9,
        other => other
            .parse()
            .ok()
            .filter(|n: &f64| n.is_finite())
            .unwrap_or(0.5),
    })
}

/// The best candidate, or `None` if the model finds nothing to improve.
pub async fn propose(
    advisor: &Advisor,
    settings: &Settings,
    occasion: Occasion,
    excerpt: &Excerpt,
    known: &Known,
) -> Result<Option<Candidate>, AskError> {
    let prompt = prompts::reflect(occasion, excerpt, known);
    let siblings = settings
        .candidate_models
        .iter()
        .map(|name| advisor.sibling(name));
    let writers: Vec<_> = std::iter::once(advisor.clone()).chain(siblings).collect();
    let writers = writers.iter().cycle().take(settings.best_of.get());
    let replies = join_all(writers.map(|writer| writer.ask::<Candidate>(prompt.clone()))).await;
    if replies.iter().all(Result::is_err) {
        return replies.into_iter().next().transpose();
    }
    let mut candidates: Vec<_> = replies
        .into_iter()
        .flatten()
        .filter(|c| !c.is_empty())
        .collect();
    if candidates.len() < 2 {
        return Ok(candidates.pop());
    }

    #[derive(Deserialize)]
    struct Choice {
        selected_index: usize,
    }
    let prompt = prompts::select(excerpt, candidates.iter().map(Candidate::text));
    let choice = advisor.ask::<Choice>(prompt).await.ok();
    let index = choice
        .map(|choice| choice.selected_index)
        .filter(|&n| n < candidates.len());
    Ok(Some(candidates.swap_remove(index.unwrap_or(0))))
}

#[derive(Debug, Deserialize)]
pub struct Classification {
    pub is_duplicate: bool,
    #[serde(default)]
    pub is_planted: bool,
    pub is_personal: Option<bool>,
    scope: Option<String>,
    #[serde(default)]
    confidence: Value,
    pub domain: Option<String>,
}

impl Classification {
    /// Whether the rule is meant to last, and the confidence that replaces the reflector's.
    pub fn rating(&self, initial: f64) -> Result<(bool, f64), AskError> {
        let unreadable = |problem: &str| AskError::Unreadable(problem.to_owned());
        let lasting = match self
            .scope
            .as_deref()
            .map(|scope| scope.trim().to_lowercase())
            .as_deref()
        {
            Some("strategic") => true,
            Some("tactical") => false,
            _ => return Err(unreadable("`scope` is neither strategic nor tactical")),
        };
        let confidence = confidence(&self.confidence).unwrap_or(initial);
        if !(0.0..=1.0).contains(&confidence) {
            return Err(unreadable("`confidence` is not between 0 and 1"));
        }
        Ok((lasting, confidence))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn candidate(text: &str, confidence: Value) -> Candidate {
        serde_json::from_value(json!({"update_text": text, "confidence": confidence})).unwrap()
    }

    #[test]
    fn confidence_words_become_numbers() {
        let given = [
            json!("low"),
            json!("High"),
            json!(null),
            json!("sure"),
            json!(0.72),
            json!("0.2"),
        ];
        let read = given.map(|value| candidate("x", value).confidence());
        assert_eq!(read, [0.3, 0.9, 0.6, 0.5, 0.72, 0.2]);
    }

    #[test]
    fn saying_that_nothing_needs_improving_is_no_rule() {
        let is_empty = |text| candidate(text, Value::Null).is_empty();
        assert!(
            [" ", "None.", "N/A", "No improvement needed."]
                .into_iter()
                .all(is_empty)
        );
        assert!(!is_empty("No emoji in commit messages."));
    }
}
