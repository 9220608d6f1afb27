//! One writer at a time. The system releases the lock when its holder ends, however it ends.

use std::{
    fs::{self, File, TryLockError},
    io::Write,
};

use super::{Result, Store, StoreError};
use crate::files::git_ignore;

/// The right to write to a store, until it is dropped.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Store {
    pub fn lock(&self) -> Result<Lock> {
        let path = self.outputs.join(".lock");
        if !self.outputs.exists() {
            // Evidence holds the agent's private memory.
            git_ignore(&self.outputs, &["*"]).map_err(StoreError::write(&self.outputs))?;
        }
        let opened = File::options().create(true).append(true).open(&path);
        let mut file = opened.map_err(StoreError::write(&path))?;
        match file.try_lock() {
            Ok(()) => file
                .set_len(0)
                .and_then(|()| write!(file, "process {}", std::process::id()))
                .map(|()| Lock { _file: file })
                .map_err(StoreError::write(&path)),
            Err(TryLockError::WouldBlock) => Err(StoreError::Locked {
                outputs: self.outputs.clone(),
                holder: fs::read_to_string(&path).unwrap_or_default(),
            }),
            Err(TryLockError::Error(error)) => Err(StoreError::write(&path)(error)),
        }
    }
}
