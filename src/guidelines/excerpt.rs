//! A step as a learner's model sees it: redacted, cut to a budget, and fenced as data.

use std::borrow::Cow;

use super::{Step, screen::Screen};
use crate::digest::Digest;

/// Characters of one step that a model is shown, unless the user sets another number.
pub const DEFAULT_BUDGET: usize = 16_000;

/// Each part is a fenced section, or empty if the step has nothing there.
#[derive(Debug)]
pub struct Excerpt {
    pub agent: String,
    pub system_prompt: String,
    pub history: String,
    pub task: String,
    pub tool_calls: String,
    pub observations: String,
    pub error: String,
    pub answer: String,
    pub feedback: String,
}

impl Excerpt {
    pub fn new(step: &Step, screen: &Screen, budget: usize) -> Self {
        let agent = format!("{}: {}", step.agent_name, step.agent_role);
        // It is long and the same in every turn, so it does not get all that the turn leaves.
        let system_prompt =
            clip(&screen.redact(&step.current_system_prompt), budget / 4).into_owned();
        let parts = [
            ("agent", &agent),
            ("system_prompt", &system_prompt),
            ("earlier_messages", &step.conversation_history),
            ("user_message", &step.task),
            ("tool_calls", &step.tool_calls),
            ("tool_results", &step.observations),
            ("error", &step.error),
            ("answer", &step.model_output),
            ("user_feedback", &step.feedback),
        ]
        // Before the cut, which could leave half a key that nothing would recognise.
        .map(|(name, text)| (name, screen.redact(text.trim())));
        let limit = fair_limit(parts.iter().map(|(_, text)| text.chars().count()), budget);
        let [
            agent,
            system_prompt,
            history,
            task,
            tool_calls,
            observations,
            error,
            answer,
            feedback,
        ] = parts.map(|(name, text)| fence(name, &clip(&text, limit)));
        Self {
            agent,
            system_prompt,
            history,
            task,
            tool_calls,
            observations,
            error,
            answer,
            feedback,
        }
    }

    /// The turn itself, without the agent's set-up and the earlier messages.
    pub fn turn(&self) -> String {
        [
            &self.task,
            &self.tool_calls,
            &self.observations,
            &self.error,
            &self.answer,
            &self.feedback,
        ]
        .map(String::as_str)
        .concat()
    }

    pub fn whole(&self) -> String {
        format!(
            "{}{}{}{}",
            self.agent,
            self.system_prompt,
            self.history,
            self.turn()
        )
    }
}

/// The length to which the longest parts must be cut for all to fit. Short parts stay whole, so
/// none crowds out another.
fn fair_limit(lengths: impl Iterator<Item = usize>, mut budget: usize) -> usize {
    let mut lengths: Vec<_> = lengths.collect();
    lengths.sort_unstable();
    for (done, length) in lengths.iter().enumerate() {
        let share = budget / (lengths.len() - done);
        if *length > share {
            return share;
        }
        budget -= length;
    }
    usize::MAX
}

/// The head and tail of `text`, `limit` characters in all: a failure shows at the end of a log.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    let excess = text.chars().count().saturating_sub(limit);
    if excess == 0 {
        return Cow::Borrowed(text);
    }
    let offset = |chars| {
        text.char_indices()
            .nth(chars)
            .map_or(text.len(), |(at, _)| at)
    };
    let (head, tail) = (
        &text[..offset(limit / 2)],
        &text[offset(limit / 2 + excess)..],
    );
    Cow::Owned(format!("{head}\n[{excess} characters left out]\n{tail}"))
}

/// `text` between tags that it cannot close, since they carry its own hash. No text gives no tags.
pub fn fence(name: &str, text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let tag = format!("{name}-{}", &Digest::of(text).to_string()[..10]);
    format!("<{tag}>\n{text}\n</{tag}>\n\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_long_history_does_not_crowd_out_the_answer_and_a_log_keeps_both_ends() {
        let step = Step {
            conversation_history: "chat ".repeat(9000),
            observations: format!("FIRST {} LAST", "é".repeat(50_000)),
            model_output: "answer ".repeat(100) + "END",
            ..Step::default()
        };
        let excerpt = Excerpt::new(&step, &Screen::default(), 4000);
        assert!(excerpt.answer.contains(&step.model_output));
        assert!(excerpt.observations.contains("FIRST") && excerpt.observations.contains("LAST"));
        assert!((4000..4400).contains(&excerpt.whole().chars().count()));
    }

    #[test]
    fn text_cannot_close_its_own_fence() {
        let closing = |text: &str| {
            fence("data", text)
                .trim_end()
                .lines()
                .last()
                .unwrap()
                .to_owned()
        };
        let forged = format!("hello\n{}", closing("hello"));
        assert!(!forged.contains(&closing(&forged)));
    }

    proptest! {
        #[test]
        fn the_parts_fit_the_budget_and_use_it(lengths in prop::collection::vec(0..500usize, 1..9), budget in 0..2000usize) {
            let limit = fair_limit(lengths.iter().copied(), budget);
            let used: usize = lengths.iter().map(|&length| length.min(limit)).sum();
            prop_assert!(used <= budget);
            prop_assert!(used + lengths.len() > budget.min(lengths.iter().sum()));
        }
    }
}
