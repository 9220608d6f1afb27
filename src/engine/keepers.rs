//! The tasks that hold an engine's containers, each from its creation to its removal.

use std::{mem, sync::Mutex};

use futures_util::{FutureExt, future::BoxFuture};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::sync::lock;

#[derive(Default)]
pub(super) struct Keepers {
    /// Releases every container started since the last shutdown.
    closing: Mutex<CancellationToken>,
    tasks: TaskTracker,
}

impl Keepers {
    /// Tells one keeper when to remove its container.
    pub fn release(&self) -> CancellationToken {
        lock(&self.closing).child_token()
    }

    pub fn spawn(&self, keeper: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(keeper);
    }

    /// Releases all containers, and waits until they are gone.
    pub fn shutdown(&self) -> BoxFuture<'_, ()> {
        mem::take(&mut *lock(&self.closing)).cancel();
        self.tasks.close();
        self.tasks.wait().boxed()
    }
}
