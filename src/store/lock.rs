//! One writer at a time. The system releases the lock when its holder ends, however it ends.

use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::PathBuf,
};

use super::{Result, Store, StoreError};

const FILE: &str = ".lock";

/// The right to write to a store, until it is dropped.
#[derive(Debug)]
pub struct Lock {
    outputs: PathBuf,
    _file: File,
}

impl Store {
    pub fn lock(&self) -> Result<Lock> {
        let (outputs, path) = (self.outputs.clone(), self.outputs.join(FILE));
        fs::create_dir_all(&outputs).map_err(StoreError::write(&outputs))?;
        let opened = File::options().create(true).append(true).open(&path);
        let mut file = opened.map_err(StoreError::write(&path))?;
        match file.try_lock() {
            Ok(()) => {
                // This only informs, and `clean` must work on a full disk.
                let holder = format!("process {}", std::process::id());
                let _ = file.set_len(0).and(file.write_all(holder.as_bytes()));
                Ok(Lock {
                    outputs,
                    _file: file,
                })
            }
            Err(TryLockError::WouldBlock) => {
                let holder = fs::read_to_string(&path).ok().filter(|it| !it.is_empty());
                let holder = holder.unwrap_or_else(|| "an unknown process".to_owned());
                Err(StoreError::Locked { outputs, holder })
            }
            Err(TryLockError::Error(error)) => Err(StoreError::write(&path)(error)),
        }
    }
}

impl Lock {
    /// Fails once the store is no longer where it was locked. A write would then start a new one,
    /// which is neither locked nor kept out of git.
    pub fn check(&self) -> Result<()> {
        match self.outputs.join(FILE).exists() {
            true => Ok(()),
            false => Err(StoreError::Gone(self.outputs.clone())),
        }
    }
}
