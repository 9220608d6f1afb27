//! The scripted model: it plays written steps, whatever the tools answer, and costs nothing.

use serde_json::json;

use super::{ChatReply, ToolCall, wire::Prompt};
use crate::config::{Case, Script, Step};

const NO_SOLUTION: &str = "This case has no solution for the scripted model to play.";
const OUT_OF_STEPS: &str = "The script has no more steps for this turn.";

/// What the scripted model may play in one trial.
#[derive(Clone, Debug, Default)]
pub struct Play {
    solution: Option<Script>,
    /// Each is played unless the prompt holds its phrase.
    flawed: Vec<(String, Script)>,
}

impl Play {
    /// The first wrong solution whose `played_unless` the prompt lacks, or else the solution.
    pub fn of(case: &Case) -> Self {
        let flawed = case.wrong_solutions.iter();
        let flawed =
            flawed.filter_map(|wrong| Some((wrong.played_unless.clone()?, wrong.steps.clone())));
        Self {
            solution: case.solution.clone(),
            flawed: flawed.collect(),
        }
    }

    pub fn only(script: Script) -> Self {
        Self {
            solution: Some(script),
            flawed: Vec::new(),
        }
    }

    fn choose(&self, prompt: &Prompt) -> Option<Script> {
        let fold = |text: &str| {
            text.split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .to_lowercase()
        };
        let texts: Vec<_> = prompt
            .messages
            .iter()
            .map(|message| fold(&message.text))
            .collect();
        let lacks = |phrase: String| !texts.iter().any(|text| text.contains(&phrase));
        let flawed = self.flawed.iter().find(|(phrase, _)| lacks(fold(phrase)));
        flawed
            .map(|(_, script)| script)
            .or(self.solution.as_ref())
            .cloned()
    }
}

#[derive(Debug, Default)]
pub(super) struct Player {
    play: Play,
    /// Chosen by the trial's first prompt.
    script: Option<Option<Script>>,
    turn: usize,
    step: usize,
}

impl Player {
    pub fn new(play: Play) -> Self {
        Self {
            play,
            ..Self::default()
        }
    }

    /// The next move in `turn`, counted from 1.
    pub fn next(&mut self, turn: usize, prompt: &Prompt) -> ChatReply {
        let Some(script) = self.script.get_or_insert_with(|| self.play.choose(prompt)) else {
            return ChatReply::local(NO_SOLUTION, Vec::new());
        };
        if turn != self.turn {
            (self.turn, self.step) = (turn, 0);
        }
        let mut turns = script.split_inclusive(|step| matches!(step, Step::Reply { .. }));
        let step = turns.nth(turn - 1).and_then(|steps| steps.get(self.step));
        self.step += 1;
        match step {
            Some(Step::Tool { tool, args }) => {
                let mut call = ToolCall {
                    // Letters and digits only, which OpenClaw never rewrites.
                    id: format!("call{turn}x{}", self.step),
                    name: tool.clone(),
                    arguments: json!(args).to_string(),
                };
                through_catalog(&mut call, prompt);
                ChatReply::local("", vec![call])
            }
            Some(Step::Reply { reply }) => ChatReply::local(reply, Vec::new()),
            None => ChatReply::local(OUT_OF_STEPS, Vec::new()),
        }
    }
}

/// Sends `call` through `tool_call` if the prompt hides its tool there, as 2026.9.6 does.
pub(super) fn through_catalog(call: &mut ToolCall, prompt: &Prompt) {
    if !prompt.offers(&call.name) && prompt.offers("tool_call") {
        call.arguments = json!({"id": call.name, "args": call.parsed_arguments()}).to_string();
        "tool_call".clone_into(&mut call.name);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::model::ChatMessage;

    fn script(steps: Value) -> Script {
        serde_json::from_value(steps).unwrap()
    }

    fn prompt(system: &str, tools: &[&str]) -> Prompt {
        Prompt {
            messages: vec![ChatMessage::system(system)],
            tools: tools.iter().map(ToString::to_string).collect(),
        }
    }

    #[test]
    fn each_turn_plays_up_to_its_own_reply() {
        let steps = json!([{"tool": "exec"}, {"reply": "one"}, {"tool": "cron", "args": {"a": 1}}, {"reply": "two"}]);
        let (mut player, prompt) = (
            Player::new(Play::only(script(steps))),
            prompt("", &["exec", "tool_call"]),
        );
        assert_eq!(player.next(1, &prompt).tool_calls[0].name, "exec");
        assert_eq!(player.next(1, &prompt).text, "one");
        assert_eq!(player.next(1, &prompt).text, OUT_OF_STEPS);
        let hidden = player.next(2, &prompt).tool_calls.remove(0);
        assert_eq!(hidden.name, "tool_call");
        assert_eq!(
            hidden.parsed_arguments(),
            json!({"id": "cron", "args": {"a": 1}})
        );
        assert_eq!(player.next(2, &prompt).text, "two");
    }

    #[test]
    fn the_flawed_script_is_played_unless_the_prompt_holds_its_phrase() {
        let play = Play {
            solution: Some(script(json!([{"reply": "right"}]))),
            flawed: vec![(
                "make a backup".to_owned(),
                script(json!([{"reply": "wrong"}])),
            )],
        };
        let reply =
            |play: &Play, system| Player::new(play.clone()).next(1, &prompt(system, &[])).text;
        assert_eq!(reply(&play, "Be brief."), "wrong");
        assert_eq!(reply(&play, "- Make a\n  backup first."), "right");
        assert_eq!(reply(&Play::default(), ""), NO_SOLUTION);
    }
}
