//! OpenClaw's compile caches, kept on the host for each image id.
//!
//! They are taken from a runtime after its warm-up, before it has seen any case. A runtime gets a
//! copy and deletes it before its first trial, so no trial can alter what a later boot loads.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use bytes::Bytes;
use serde_json::json;
use tokio::sync::Mutex;

use crate::{
    digest::Digest,
    engine::Image,
    files,
    runner::container::{Container, ContainerError},
    workspace::Tree,
};

const FOLDERS: [&str; 2] = ["jiti", "node-compile-cache"];

/// The archives that this process has read or collected, by file. Hundreds of runtimes may boot at
/// once, and a copy for each would take gigabytes.
static ARCHIVES: Mutex<BTreeMap<PathBuf, Bytes>> = Mutex::const_new(BTreeMap::new());

pub struct CompileCache {
    file: Option<PathBuf>,
    filled: bool,
}

impl CompileCache {
    /// Copies the image's caches in, if there are any. Damaged ones count as missing.
    pub async fn lend(container: &Container, image: &Image) -> Self {
        let file = folder().map(|folder| folder.join(format!("{}.tar", Digest::of(&image.id))));
        let mut filled = false;
        if let Some(file) = &file
            && let Some(tar) = read(file).await
        {
            filled = container.put_archive("/tmp", tar).await.is_ok();
            if !filled {
                ARCHIVES.lock().await.remove(file);
                drop(clear(container).await);
            }
        }
        Self { file, filled }
    }

    /// Keeps the caches if they are the image's first, and deletes the container's.
    pub async fn collect(self, container: &Container) -> Result<(), ContainerError> {
        if let Some(file) = self.file.filter(|_| !self.filled) {
            keep(container, file).await?;
        }
        clear(container).await
    }
}

async fn read(file: &Path) -> Option<Bytes> {
    let mut archives = ARCHIVES.lock().await;
    if !archives.contains_key(file) {
        archives.insert(file.to_owned(), tokio::fs::read(file).await.ok()?.into());
    }
    archives.get(file).cloned()
}

/// Of the runtimes that booted without the caches, only the first gives up its own.
async fn keep(container: &Container, file: PathBuf) -> Result<(), ContainerError> {
    let mut archives = ARCHIVES.lock().await;
    if archives.contains_key(&file) {
        return Ok(());
    }
    container.call::<()>("flush", json!({})).await?;
    let (_, tar) = container.get_archive("/tmp", &FOLDERS).await?;
    archives.insert(file.clone(), tar.clone());
    let write = move || {
        // Code that a power cut had damaged would fail every later boot.
        if let Err(error) = files::write_durable(&file, tar) {
            let file = file.display();
            tracing::debug!("the compile cache {file} was not saved: {error}");
        }
    };
    drop(tokio::task::spawn_blocking(write).await);
    Ok(())
}

async fn clear(container: &Container) -> Result<(), ContainerError> {
    for name in FOLDERS {
        // The folders stay, since OpenClaw would make them again in some trials and not in others.
        container
            .replace(&format!("/tmp/{name}"), &Tree::default(), false)
            .await?;
    }
    Ok(())
}

fn folder() -> Option<PathBuf> {
    let home = std::env::var_os("XDG_CACHE_HOME")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    Some(
        home.or_else(|| Some(std::env::home_dir()?.join(".cache")))?
            .join("clawlab"),
    )
}
