//! The pool's books for one subject: its runtimes, and the trials that want them.

use std::{collections::VecDeque, mem, sync::Arc};

use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::runtime::Runtime;
use crate::{config::Isolation, evidence::RunError, runner::Subject};

pub struct Group {
    pub subject: Arc<Subject>,
    pub idle: Vec<Runtime>,
    /// Being booted or reset.
    pub coming: usize,
    /// Those of `coming` that have no container yet, and what calls them off.
    pub placing: usize,
    pub call_off: CancellationToken,
    pub busy: usize,
    pub waiting: VecDeque<oneshot::Sender<Result<Runtime, RunError>>>,
    /// Trials that are expected and have not asked for a runtime yet.
    pub expected: usize,
    /// Whether a trial has asked for a runtime.
    pub begun: bool,
    /// Trials that have ended, and how many of them cost their runtime.
    pub served: usize,
    pub retired: usize,
    /// Whether the last boot failed, so that only a waiting trial should cause another.
    pub boot_failed: bool,
    /// Why no runtime of this subject can ever boot.
    pub broken: Option<RunError>,
}

impl Group {
    pub fn new(subject: Arc<Subject>) -> Self {
        Self {
            idle: Vec::new(),
            coming: 0,
            placing: 0,
            call_off: CancellationToken::new(),
            busy: 0,
            waiting: VecDeque::new(),
            expected: 0,
            begun: false,
            served: 0,
            retired: 0,
            boot_failed: false,
            broken: None,
            subject,
        }
    }

    pub fn size(&self) -> usize {
        self.idle.len() + self.coming + self.busy
    }

    pub fn is_needed(&self) -> bool {
        self.expected > 0 || !self.waiting.is_empty()
    }

    /// Lends idle runtimes to those who wait, first come first served.
    pub fn serve(&mut self) {
        self.waiting.retain(|waiter| !waiter.is_closed());
        if let Some(error) = &self.broken {
            self.waiting
                .drain(..)
                .for_each(|waiter| drop(waiter.send(Err(error.clone()))));
        }
        while !self.idle.is_empty()
            && let Some(waiter) = self.waiting.pop_front()
        {
            self.busy += usize::from(waiter.send(Ok(self.idle.remove(0))).is_ok());
        }
    }

    /// A spare is worth its boot where runtimes are used up often, not after one mishap.
    fn wants_spares(&self) -> bool {
        let often = self.retired > 1 && self.retired * 20 > self.served;
        !self.boot_failed && (often || self.subject.isolation == Isolation::Fresh)
    }

    /// How many more runtimes should be booting, for those who wait and as spares.
    pub fn shortfall(&self) -> (usize, usize) {
        let spares = if self.wants_spares() {
            self.busy.min(self.expected)
        } else {
            0
        };
        let unclaimed = (self.idle.len() + self.coming).saturating_sub(self.waiting.len());
        (
            self.waiting.len().saturating_sub(self.coming),
            spares.saturating_sub(unclaimed),
        )
    }
}

/// Sees to it that the `blocked` containers, for which the engine has no room, do not wait for ever
/// on runtimes that nobody is using. It takes one step, and is called for as long as they wait.
pub fn make_room(groups: &mut [Group], blocked: usize) {
    // These would only take the room that is freed.
    let is_unwanted = |group: &Group| group.placing > 0 && group.waiting.is_empty();
    if groups.iter().any(is_unwanted) {
        for group in groups.iter_mut().filter(|group| is_unwanted(group)) {
            mem::take(&mut group.call_off).cancel();
        }
        return;
    }
    // A group that has a runtime moves on without another. Other containers are for grading or probes.
    let is_stuck = |group: &Group| !group.waiting.is_empty() && group.size() == group.placing;
    let placing: usize = groups.iter().map(|group| group.placing).sum();
    if blocked > placing || groups.iter().any(is_stuck) {
        end_an_idle_runtime(groups);
    }
}

/// It is booted again when it is needed.
pub fn end_an_idle_runtime(groups: &mut [Group]) {
    let fullest = groups.iter_mut().max_by_key(|group| group.idle.len());
    drop(fullest.and_then(|group| group.idle.pop()));
}
