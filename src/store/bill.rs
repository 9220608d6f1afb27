//! What was paid, whatever became of it. Trials that were killed, stopped or pruned leave no
//! record of their own, so each reply is also added to a file in `outputs/spending/` as it arrives.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, Result, Store, disk::files_in, json};
use crate::{evidence::Usage, files::Slate, id::Id, sync::lock};

/// The calls of one campaign, or of one command's learners. Its file is made with the first.
#[derive(Debug)]
pub struct Bill(Arc<Mutex<Account>>);

#[derive(Debug)]
struct Account {
    record: Record,
    file: Slate,
    /// Whether the last write failed, so that a full disk is told of once.
    behind: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    calls: u64,
    format_version: u64,
    started_at: Timestamp,
    usage: Usage,
}

impl Store {
    fn bills(&self, suite: &Id) -> PathBuf {
        self.outputs.join(format!("spending/{suite}"))
    }

    /// Touches no file. No two bills share one, so it needs no lock.
    pub fn new_bill(&self, suite: &Id) -> Bill {
        let started_at = Timestamp::now();
        let (second, unique) = (started_at.as_second(), uuid::Uuid::new_v4().simple());
        let name = format!("{second}-{unique}.json");
        let record = Record {
            calls: 0,
            format_version: FORMAT_VERSION,
            started_at,
            usage: Usage::default(),
        };
        Bill(Arc::new(Mutex::new(Account {
            record,
            file: Slate::new(self.bills(suite).join(name)),
            behind: false,
        })))
    }

    /// The sum of every bill of `suite`.
    pub fn spending(&self, suite: &Id) -> Result<Usage> {
        let paid = |path: &PathBuf| {
            let record = json::read::<Record>(path)?.ours();
            Ok(record.map(|record| record.usage).unwrap_or_default())
        };
        files_in(&self.bills(suite))?.iter().map(paid).sum()
    }
}

impl Bill {
    /// Adds each call that it is given to this bill.
    pub fn till(&self) -> impl Fn(Usage) + Send + Sync + use<> {
        let account = self.0.clone();
        move |usage| lock(&account).add(usage)
    }

    pub fn total(&self) -> Usage {
        lock(&self.0).record.usage
    }
}

impl Account {
    /// A bill that cannot be written must not cost the reply. The next write makes up for it.
    fn add(&mut self, usage: Usage) {
        self.record.calls += 1;
        self.record.usage += usage;
        let written = self.file.write(&self.record);
        if let (Err(error), false) = (&written, self.behind) {
            let path = self.file.path().display();
            tracing::warn!("cannot note a call's cost in {path}: {error}");
        }
        self.behind = written.is_err();
    }
}
