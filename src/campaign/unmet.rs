//! Sets aside the imported tasks that need what this campaign cannot give. Running one would
//! score the machine, not the agent.

use std::collections::BTreeMap;

use super::CampaignError;
use crate::{
    config::{Need, Network, Selection},
    id::Id,
};

/// What each such task needs.
pub type NotRun = BTreeMap<Id, String>;

pub fn set_aside(selection: &mut Selection) -> Result<NotRun, CampaignError> {
    let network = selection
        .run_profile
        .openclaw
        .as_ref()
        .map_or(Network::None, |settings| settings.network);
    let mut not_run = NotRun::new();
    selection.cases.retain(|selected| {
        // In every arm or in none, so that the arms still meet the same cases.
        let online = || {
            selected
                .agents
                .iter()
                .all(|agent| network.for_agent(agent) == Network::Public)
        };
        let need = selected
            .case
            .imported
            .as_ref()
            .and_then(|task| task.need.as_ref());
        let unmet = need.filter(|need| **need != Need::Web || !online());
        not_run.extend(unmet.map(|need| (selected.case.id.clone(), need.to_string())));
        unmet.is_none()
    });
    match selection.cases.is_empty() {
        true => Err(CampaignError::Unmet(explain(&not_run))),
        false => Ok(not_run),
    }
}

/// One line for each need.
pub fn explain(not_run: &NotRun) -> Vec<String> {
    let mut by_need = BTreeMap::<_, Vec<_>>::new();
    for (id, need) in not_run {
        by_need.entry(need).or_default().push(id.as_str());
    }
    by_need
        .into_iter()
        .map(|(need, ids)| format!("not run, as each {need}: {}", ids.join(", ")))
        .collect()
}
