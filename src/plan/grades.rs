//! Finds the stored grade of each stored run.

use super::{GradeFingerprint, Planned, Search, Stored};
use crate::{
    config::DEFAULT_PASS_THRESHOLD,
    store::{Address, GradeIndex, GradeSlot, RunIndex, StoreError},
};

type Grade = Stored<GradeSlot, GradeIndex>;

impl Search<'_> {
    pub(super) fn grade(
        &self,
        trial: &Planned,
        fingerprint: GradeFingerprint,
    ) -> Result<Option<Grade>, StoreError> {
        let address = self.design.address(trial.key);
        let run = trial.run.as_ref().map(|run| &run.index);
        let Some(run) = run.filter(|run| run.fault().is_none()) else {
            // A newer clawlab's grade is refused now, rather than once the run is paid for.
            let slot = self.store.grade_slot(address, &self.design.evaluation);
            return slot.index().map(|_| None);
        };
        if run.origin.is_none() {
            return self.pae_grade(address, run);
        }
        let case_digest = self.design.grading[trial.key.case];
        let wanted = fingerprint(case_digest, &run.run_id);
        let matching = |slot: GradeSlot| {
            let index = slot.index()?.ours().filter(|index| {
                // The folder's name covers the evaluation profile, but not the environment.
                let same_files =
                    index.run_id == run.run_id && index.case_digest == Some(case_digest);
                index.grade_fingerprint == Some(wanted) || (self.reads() && same_files)
            });
            Ok::<_, StoreError>(index.map(|index| Stored { slot, index }))
        };
        let whole = |grade: &Grade| grade.index.fault.is_none();

        let in_place = matching(self.store.grade_slot(address, &self.design.evaluation))?;
        if in_place.as_ref().is_some_and(whole) {
            return Ok(in_place);
        }
        for profile in &self.profiles {
            let slot = self
                .store
                .grade_slot(Address { profile, ..address }, &self.design.evaluation);
            let older = self.store.superseded(&slot)?;
            for slot in (profile != address.profile)
                .then_some(slot)
                .into_iter()
                .chain(older)
            {
                if let Some(grade) = matching(slot)?.filter(whole) {
                    return Ok(Some(grade));
                }
            }
        }
        Ok(in_place)
    }

    /// Older versions of pae hashed profiles differently, so any hash after the id will do. pae
    /// always has a judge, so where no profile is named, any will do.
    fn pae_grade(&self, address: Address, run: &RunIndex) -> Result<Option<Grade>, StoreError> {
        let profile = self.design.selection.evaluation_profile.as_ref();
        let threshold = profile.map_or(DEFAULT_PASS_THRESHOLD, |it| it.pass_threshold);
        let others = self.store.evaluations(address.suite, address.profile)?;
        let others = others.iter().filter(|name| {
            let id = name.rsplit_once('_').map(|(id, _)| id);
            profile.is_none_or(|profile| id == Some(&profile.id))
        });
        for evaluation in [&self.design.evaluation].into_iter().chain(others) {
            let slot = self.store.grade_slot(address, evaluation);
            if let Some(index) = slot.pae_index(run, threshold)? {
                return Ok(Some(Stored { slot, index }));
            }
        }
        Ok(None)
    }
}
