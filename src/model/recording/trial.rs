//! The replies of the model under test in one trial, with the prompts that they answered.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use serde::{Deserialize, Serialize};

use super::{
    Inputs, Mode, Recording, prompt_path,
    reply::Reply,
    stable::{differences, stable},
};
use crate::{
    evidence::{Blame, Evidence, Role, RunError},
    model::{ChatReply, Fault, lock, proxy::Origin, scripted::through_catalog, wire::Prompt},
};

const SUB_AGENT_REPORT: &str = "[Internal task completion event]";

/// One trial's file, as it is being written or played.
#[derive(Clone, Debug)]
pub struct Tape(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    recording: Recording,
    name: PathBuf,
    /// The file, in a replay.
    recorded: Option<Take>,
    progress: Mutex<Progress>,
}

/// One run of a trial.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Take {
    openclaw: Option<String>,
    inputs: Inputs,
    guidelines: Vec<String>,
    /// What the agent's first call of each turn was given.
    openings: Vec<Opening>,
    replies: Vec<Said>,
    /// The agent's own failure, such as its timeout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure: Option<RunError>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Opening {
    turn: usize,
    /// Its text, and in the file the name of the file with that text.
    system_prompt: String,
    /// Their names, sorted and joined by spaces.
    tools: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Said {
    turn: usize,
    by: Origin,
    #[serde(flatten)]
    reply: Reply,
}

#[derive(Debug, Default)]
struct Progress {
    take: Take,
    /// Whether the agent has asked for a reply that the recording lacks.
    ran_out: bool,
}

impl Recording {
    /// `name` is a file within the recording. A replay fails here if `inputs` have changed.
    pub fn trial(&self, name: PathBuf, inputs: Inputs) -> Result<Tape, Fault> {
        let mut recorded = self
            .replays()
            .then(|| self.read::<Take>(&name))
            .transpose()?;
        if let Some(recorded) = &mut recorded {
            let changes = inputs.changes_since(&recorded.inputs);
            if !changes.is_empty() {
                return Err(self.stale(changes.join(", ")));
            }
            for opening in &mut recorded.openings {
                opening.system_prompt = self.read_text(&prompt_path(&opening.system_prompt))?;
            }
        }
        let progress = Mutex::new(Progress {
            take: Take {
                inputs,
                ..Take::default()
            },
            ran_out: false,
        });
        Ok(Tape(Arc::new(Inner {
            recording: self.clone(),
            name,
            recorded,
            progress,
        })))
    }
}

impl Tape {
    /// Notes a request and, in a replay, answers it.
    pub(in crate::model) fn ask(
        &self,
        turn: usize,
        origin: Origin,
        prompt: &Prompt,
    ) -> Option<Result<ChatReply, Fault>> {
        let Progress { take, ran_out } = &mut *lock(&self.0.progress);
        if origin == Origin::Agent
            && take
                .openings
                .last()
                .is_none_or(|opening| opening.turn != turn)
        {
            let text = prompt.texts(Role::System).collect::<Vec<_>>().join("\n");
            let mut tools = prompt.tools.clone();
            tools.sort();
            let system_prompt = stable(&self.0.recording.redactor.text(&text));
            take.openings.push(Opening {
                turn,
                system_prompt,
                tools: tools.join(" "),
            });
        }
        let recorded = self.0.recorded.as_ref()?;
        // Other calls than the agent's may come in any turn.
        let alike =
            |said: &&Said| said.by == origin && (origin != Origin::Agent || said.turn == turn);
        let played = take.replies.iter().filter(alike).count();
        let Some(said) = recorded.replies.iter().filter(alike).nth(played) else {
            // A sub-agent's report may come after its trial has ended in one run, and before in another.
            let reported = prompt
                .texts(Role::User)
                .rev()
                .take(2)
                .any(|text| text.contains(SUB_AGENT_REPORT));
            if origin != Origin::Agent || reported {
                return Some(Ok(ChatReply::silence()));
            }
            *ran_out = true;
            let why = format!(
                "the agent calls the model more often in turn {turn} than the {played} times recorded"
            );
            return Some(Err(self.0.recording.stale(why)));
        };
        let mut reply = said.reply.clone().play(take.replies.len());
        // A later release may hide a tool that the recorded one offered.
        let was_offered = |name: &str| {
            recorded
                .openings
                .iter()
                .any(|opening| opening.tools.split(' ').any(|tool| tool == name))
        };
        for call in reply
            .tool_calls
            .iter_mut()
            .filter(|call| was_offered(&call.name))
        {
            through_catalog(call, prompt);
        }
        Some(Ok(reply))
    }

    pub(in crate::model) fn note(&self, turn: usize, by: Origin, reply: &ChatReply) {
        lock(&self.0.progress).take.replies.push(Said {
            turn,
            by,
            reply: Reply::of(reply),
        });
    }

    /// Writes the trial's file or, in a replay, fails `evidence` if its prompt was another.
    /// Returns the recorded and the present release of OpenClaw where a replay crossed them.
    pub fn conclude(&self, evidence: &mut Evidence) -> Option<[String; 2]> {
        let Progress { mut take, ran_out } = std::mem::take(&mut *lock(&self.0.progress));
        let faulted = evidence
            .error
            .as_ref()
            .is_some_and(|error| error.blame != Blame::Agent);
        if faulted && !ran_out {
            return None;
        }
        take.openclaw = evidence
            .openclaw
            .as_ref()
            .map(|openclaw| openclaw.version.clone());
        take.guidelines = evidence
            .guidelines
            .iter()
            .map(|rule| self.0.recording.redactor.text(rule).into_owned())
            .collect();
        take.failure.clone_from(&evidence.error);
        let outcome = match &self.0.recorded {
            None => self.write(take).map(|()| None),
            Some(recorded) => self.compare(recorded, &take).inspect(|_| {
                // The recorded agent got no further either.
                if ran_out && recorded.failure.is_some() {
                    evidence.error.clone_from(&recorded.failure);
                }
            }),
        };
        outcome.unwrap_or_else(|fault| {
            evidence.error = Some(fault.into());
            None
        })
    }

    fn write(&self, mut take: Take) -> Result<(), Fault> {
        for opening in &mut take.openings {
            opening.system_prompt = self.0.recording.keep_prompt(&opening.system_prompt)?;
        }
        self.0.recording.write(&self.0.name, take)
    }

    fn compare(&self, then: &Take, now: &Take) -> Result<Option<[String; 2]>, Fault> {
        let recording = &self.0.recording;
        let same = |what: &str, then: &str, now: &str| match then == now {
            true => Ok(()),
            false => Err(recording.stale(format!("{what} changed:{}", differences(then, now)))),
        };
        let lines = |items: &mut dyn Iterator<Item = &str>| {
            items.flat_map(|item| [item, "\n"]).collect::<String>()
        };
        let rules = |take: &Take| lines(&mut take.guidelines.iter().map(String::as_str));
        same("the guidelines", &rules(then), &rules(now))?;
        if let (Some(old), Some(new)) = (&then.openclaw, &now.openclaw)
            && old != new
        {
            return match recording.mode {
                Mode::ReplayAfterUpgrade => Ok(Some([old.clone(), new.clone()])),
                _ => Err(recording.stale(format!(
                    "it was made on OpenClaw {old}, and {new} has a prompt of its own \
                     (--allow-upgrade replays it to test the tools alone)"
                ))),
            };
        }
        for (then, now) in then.openings.iter().zip(&now.openings) {
            same("the system prompt", &then.system_prompt, &now.system_prompt)?;
            same(
                "the tools",
                &lines(&mut then.tools.split(' ')),
                &lines(&mut now.tools.split(' ')),
            )?;
        }
        Ok(None)
    }
}
