//! The pool's books for one subject: its runtimes, and the trials that want them.

use std::{collections::VecDeque, sync::Arc};

use tokio::sync::oneshot;

use super::runtime::Runtime;
use crate::{config::Isolation, evidence::RunError, runner::Subject};

pub struct Group {
    pub subject: Arc<Subject>,
    pub idle: Vec<Runtime>,
    /// Being booted or reset.
    pub coming: usize,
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
