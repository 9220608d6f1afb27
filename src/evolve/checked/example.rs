//! Gives a rule an example of the wrong and the right form. A small model that ignores a rule about
//! form often follows one that shows it.

use serde::{Deserialize, Serialize};

use super::question;
use crate::evolve::{Lab, Result};

/// The model sees no trial here, so its example cannot come from one.
const SYSTEM: &str = r#"You show what a rule for an assistant means, with one tiny invented example: a few words that break the rule, and the same words corrected.
Rule: Give temperatures in Celsius.
{"wrong": "68°F", "right": "20°C"}
Rule: Ask me before you delete a file.
{"wrong": "", "right": ""}
Rule: Begin a warning with "Careful:".
{"wrong": "The pan is hot.", "right": "Careful: the pan is hot."}
Rule: Put the surname first, in capitals.
{"wrong": "Ada Lovelace", "right": "LOVELACE Ada"}
Answer in JSON, in the same way."#;

const LEAD: &str = " Not \"";
/// In characters. A longer example would outweigh its rule.
const LONGEST: usize = 100;

#[derive(Deserialize, Serialize)]
struct Example {
    wrong: String,
    right: String,
}

/// `None` if the model has no example, as for a rule about how to act.
pub(super) async fn illustrate(lab: &mut Lab, rule: &str) -> Result<Option<String>> {
    let prompt = format!("Rule: {rule}");
    let example: Option<Example> = question::ask(lab, SYSTEM, prompt, &["wrong", "right"]).await?;
    Ok(example.and_then(|example| example.after(rule)))
}

/// The rule as it was before [`illustrate`].
pub(super) fn bare(rule: &str) -> &str {
    rule.split_once(LEAD).map_or(rule, |(rule, _)| rule)
}

impl Example {
    fn after(&self, rule: &str) -> Option<String> {
        let [wrong, right] =
            [&self.wrong, &self.right].map(|it| Vec::from_iter(it.split_whitespace()).join(" "));
        let fits = |text: &str| (1..=LONGEST).contains(&text.chars().count());
        let stop = if rule.ends_with('.') { "" } else { "." };
        (wrong != right && fits(&wrong) && fits(&right))
            .then(|| format!("{rule}{stop}{LEAD}{wrong}\" but \"{right}\"."))
    }
}
