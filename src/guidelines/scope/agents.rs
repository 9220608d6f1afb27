//! What the `scope` learner keeps in memory alone: the rules accepted in each conversation.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Scope, Skip};
use crate::{
    guidelines::{
        memory::{SaveError, State, Verdict},
        rule::{Rule, RuleId},
    },
    sync::lock,
};

/// For each agent. A plugin that never reports the end of a conversation must not fill the memory.
const MOST_TASKS: usize = 1000;

/// What is known of an agent until the process ends.
#[derive(Default)]
pub(super) struct Agent {
    pub turns_without_error: u64,
    ids_given: u64,
    /// The rules accepted in each conversation, with their domains.
    tasks: IndexMap<String, Vec<(String, Rule)>>,
    /// Held while a rule is stored, so that one optimiser runs at a time.
    pub storing: Arc<tokio::sync::Mutex<()>>,
}

impl Scope {
    /// Forgets one conversation's rules, or those of all of the agent's.
    pub fn reset(&self, agent: &str, task: Option<&str>) {
        if let Some(agent) = lock(&self.agents).get_mut(agent) {
            agent
                .tasks
                .retain(|id, _| task.is_some_and(|task| task != id));
        }
    }

    /// Applies the user's verdict to a strategic, tactical or rejected rule, if there is one.
    pub async fn judge(
        &self,
        agent: &str,
        id: &RuleId,
        verdict: Verdict,
    ) -> Result<Option<Rule>, SaveError> {
        let tactical = lock(&self.agents).get_mut(agent).and_then(|agent| {
            let entry = agent
                .tasks
                .values_mut()
                .flatten()
                .find(|(_, rule)| rule.id == *id)?;
            if let Verdict::Helpful | Verdict::Harmful = verdict {
                verdict.count_on(&mut entry.1);
            }
            Some(entry.clone())
        });
        let (name, key, fallback) = (agent.to_owned(), id.clone(), tactical.clone());
        let judged = self
            .memory
            .update(move |state| state.judge(&name, &key, verdict, fallback))
            .await?;
        if verdict == Verdict::Reject {
            self.forget(agent, id);
        }
        Ok(judged.or(tactical.map(|(_, rule)| rule)))
    }

    /// The texts of the rules that hold in a conversation, if it has room for another.
    pub(super) fn in_force(
        &self,
        state: &State,
        agent: &str,
        task: &str,
    ) -> Result<Vec<String>, Skip> {
        self.with_agent(agent, |own| {
            let accepted = own.tasks.get(task).map_or(&[][..], Vec::as_slice);
            if accepted.len() >= self.settings.rules_per_task {
                return Err(Skip::TaskFull(self.settings.rules_per_task));
            }
            let stored = state.rules(agent).map(|(_, rule)| rule);
            let tactical = accepted.iter().map(|(_, rule)| rule);
            let tactical = tactical.filter(|rule| state.find(agent, &rule.id).is_none());
            Ok(stored
                .chain(tactical)
                .map(|rule| rule.text.clone())
                .collect())
        })
    }

    /// Gives `rule` its id and a place in its conversation. Other steps ran during the model's
    /// calls, so the cap and the duplicates are checked again.
    pub(super) fn accept(
        &self,
        agent: &str,
        task: &str,
        domain: &str,
        mut rule: Rule,
    ) -> Result<Rule, Skip> {
        let state = self.memory.read();
        if state.was_rejected(agent, &rule.text) {
            return Err(Skip::Rejected);
        }
        self.with_agent(agent, |own| {
            let accepted = own.tasks.entry(task.to_owned()).or_default();
            if accepted.len() >= self.settings.rules_per_task {
                return Err(Skip::TaskFull(self.settings.rules_per_task));
            }
            if accepted.iter().any(|(_, other)| other.text == rule.text) {
                return Err(Skip::Nothing);
            }
            // The counter starts again with the process, which may restart within the second.
            let now = jiff::Timestamp::now().as_second();
            let is_taken = |id: &RuleId| {
                state
                    .rules(agent)
                    .chain(state.rejected(agent))
                    .any(|(_, r)| r.id == *id)
            };
            loop {
                rule.id = format!("{agent}_{}_{now}", own.ids_given).into();
                own.ids_given += 1;
                if !is_taken(&rule.id) {
                    break;
                }
            }
            accepted.push((domain.to_owned(), rule.clone()));
            if own.tasks.len() > MOST_TASKS {
                own.tasks.shift_remove_index(0);
            }
            Ok(rule)
        })
    }

    pub(super) fn forget(&self, agent: &str, id: &RuleId) {
        self.with_agent(agent, |agent| {
            agent
                .tasks
                .values_mut()
                .for_each(|rules| rules.retain(|(_, rule)| rule.id != *id));
        });
    }

    pub(super) fn with_agent<T>(&self, name: &str, act: impl FnOnce(&mut Agent) -> T) -> T {
        act(lock(&self.agents).entry(name.to_owned()).or_default())
    }
}
