//! Checks every file of a project, selected or not.

use super::{Agents, agent_places, cases};
use crate::config::{Problem, Project, load, project::Named, yaml::Place};

/// What a project holds, and all that is wrong with it.
#[derive(Debug, Default, serde::Serialize)]
pub struct Survey {
    pub agents: usize,
    pub cases: usize,
    pub suites: usize,
    pub run_profiles: usize,
    pub evaluation_profiles: usize,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Project {
    pub fn survey(&self) -> Survey {
        let (top, mut survey) = (self.top(), Survey::default());
        let mut findings = self.findings();
        let endpoints = self.endpoints(&mut findings);
        let mut agents = Agents::new(self);

        let folder = top.child("configs/agents");
        for name in folder.names().iter().filter(|name| folder.has_folder(name)) {
            survey.agents += 1;
            agents.get(name, &Place::default(), &mut findings);
        }

        // Many suites may share a folder of cases, which is loaded once.
        let suites = Named::Suite.list(&top);
        let folders = suites.iter().map(|(_, source)| self.cases_of(source));
        let mut shelf = Vec::new();
        for folder in folders.chain([top.child("configs/cases")]) {
            if shelf.iter().all(|(known, _)| *known != folder) {
                let loaded = cases::load_all(self, &folder, |_| true);
                survey.cases += loaded.len();
                loaded
                    .iter()
                    .for_each(|case| findings.absorb(&case.findings));
                shelf.push((folder, loaded));
            }
        }
        for (name, source) in suites {
            survey.suites += 1;
            findings.ok(self.locate(Named::Suite, &name));
            let chosen = cases::load_suite(self, &source, &[], &shelf, &endpoints, &mut findings)
                .map(|(_, chosen)| chosen);
            for (id, place) in chosen
                .iter()
                .flatten()
                .filter_map(|chosen| chosen.assigned.as_ref())
            {
                agents.get(id, place, &mut findings);
            }
        }

        for (name, source) in Named::RunProfile.list(&top) {
            survey.run_profiles += 1;
            findings.ok(self.locate(Named::RunProfile, &name));
            let Some(mut doc) = source.parse(&mut findings) else {
                continue;
            };
            let Some(profile) = load::run_profile::load(&mut doc, &source.folder, &endpoints)
            else {
                continue;
            };
            self.check_variables(&mut doc, &profile, &endpoints);
            for (arm, place) in profile.arms.iter().zip(agent_places(&doc, &profile)) {
                if let Some(agent) = arm
                    .agent_id
                    .as_ref()
                    .and_then(|id| agents.get(id, &place, &mut findings))
                {
                    findings
                        .warnings
                        .extend(crate::agents::cuts(&agent, arm.image.as_deref()));
                }
            }
        }
        for (name, source) in Named::EvaluationProfile.list(&top) {
            survey.evaluation_profiles += 1;
            findings.ok(self.locate(Named::EvaluationProfile, &name));
            load::evaluation_profile::load(&source, &endpoints, &mut findings);
        }
        findings.tidy();
        Survey {
            errors: findings.errors,
            warnings: findings.warnings,
            ..survey
        }
    }
}
