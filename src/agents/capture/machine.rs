//! Where a live OpenClaw's files are: on this machine, or in a running container.

use std::{
    cell::RefCell,
    cmp::Reverse,
    fs,
    io::{self, Read},
    path::Path,
};

use crate::{
    agents::{AgentError, Result},
    config::Env,
    workspace::{self, MAX_FILE_BYTES, Snapshot},
};

/// Folders that are large and can be made again. Their contents are not even read.
pub const BULKY: [&str; 5] = [".git", "node_modules", ".venv", "venv", "__pycache__"];

pub trait Machine {
    /// The variables that OpenClaw would see there.
    fn env(&self) -> &Env;

    fn is_folder(&self, path: &Path) -> Result<bool>;

    /// `None` unless a regular file is there.
    fn text(&self, path: &Path) -> Result<Option<String>>;

    /// As [`Self::text`], for a file of any kind and size.
    fn open(&self, path: &Path) -> Result<Option<Box<dyn Read>>>;

    /// The names in a folder, by when they last changed. None if there is no such folder.
    fn newest_first(&self, folder: &Path) -> Result<Vec<String>>;

    /// All that is in a folder that exists, with the [`BULKY`] folders empty.
    fn snapshot(&self, path: &Path) -> Result<Snapshot>;
}

/// This machine, with the variables of this process.
pub struct Host(pub Env);

impl Machine for Host {
    fn env(&self) -> &Env {
        &self.0
    }

    fn is_folder(&self, path: &Path) -> Result<bool> {
        Ok(path.is_dir())
    }

    fn text(&self, path: &Path) -> Result<Option<String>> {
        path.is_file()
            .then(|| crate::files::read_text(path))
            .transpose()
            .map_err(AgentError::read(path))
    }

    fn open(&self, path: &Path) -> Result<Option<Box<dyn Read>>> {
        let file = path.is_file().then(|| fs::File::open(path)).transpose();
        Ok(file
            .map_err(AgentError::read(path))?
            .map(|file| Box::new(file) as _))
    }

    fn newest_first(&self, folder: &Path) -> Result<Vec<String>> {
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(AgentError::read(folder))?;
        entries.sort_by_cached_key(|entry| {
            Reverse(entry.metadata().and_then(|facts| facts.modified()).ok())
        });
        Ok(entries
            .iter()
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect())
    }

    fn snapshot(&self, path: &Path) -> Result<Snapshot> {
        let large = RefCell::new(Vec::new());
        let skip = |name: &Path| {
            let is_large = fs::symlink_metadata(path.join(name))
                .is_ok_and(|facts| facts.len() > MAX_FILE_BYTES);
            large.borrow_mut().extend(is_large.then(|| {
                format!(
                    "{}: larger than {} MiB",
                    name.display(),
                    MAX_FILE_BYTES >> 20
                )
            }));
            is_large
                || name
                    .parent()
                    .is_some_and(|parent| BULKY.iter().any(|bulky| parent.ends_with(bulky)))
        };
        let mut snapshot = workspace::load_dir(path, skip).map_err(AgentError::read(path))?;
        snapshot.omissions.extend(large.into_inner());
        Ok(snapshot)
    }
}

/// A running container, read with `env`, `sh`, `cat`, `ls` and `tar`.
pub struct Container<F> {
    run: F,
    env: Env,
}

impl<F: Fn(&[&str]) -> io::Result<Vec<u8>>> Container<F> {
    /// `run` executes a command there. It gives its output, or an error unless it succeeds.
    pub fn new(run: F) -> Result<Self> {
        let listed = run(&["env"]).map_err(|error| {
            AgentError::capture(
                error.to_string(),
                "name a running container, as `docker ps` lists it",
            )
        })?;
        let env = Env::from_pairs(
            String::from_utf8_lossy(&listed)
                .lines()
                .filter_map(|line| line.split_once('=')),
        );
        Ok(Self { run, env })
    }

    fn bytes(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let mut marked =
            self.script(r#"if [ -f "$1" ]; then cat -- "$1" && printf +; fi"#, path)?;
        Ok(marked.pop().map(|_| marked))
    }

    /// The path is an argument of the script, never a part of it.
    fn script(&self, script: &str, path: &Path) -> Result<Vec<u8>> {
        (self.run)(&["sh", "-c", script, "sh", &path.to_string_lossy()])
            .map_err(AgentError::read(path))
    }
}

impl<F: Fn(&[&str]) -> io::Result<Vec<u8>>> Machine for Container<F> {
    fn env(&self) -> &Env {
        &self.env
    }

    fn is_folder(&self, path: &Path) -> Result<bool> {
        Ok(!self
            .script(r#"if [ -d "$1" ]; then echo yes; fi"#, path)?
            .is_empty())
    }

    fn text(&self, path: &Path) -> Result<Option<String>> {
        let text = |bytes: Vec<u8>| {
            String::from_utf8_lossy(&bytes)
                .trim_start_matches('\u{feff}')
                .to_owned()
        };
        Ok(self.bytes(path)?.map(text))
    }

    fn open(&self, path: &Path) -> Result<Option<Box<dyn Read>>> {
        Ok(self
            .bytes(path)?
            .map(|bytes| Box::new(io::Cursor::new(bytes)) as _))
    }

    fn newest_first(&self, folder: &Path) -> Result<Vec<String>> {
        let listed = self.script(r#"if [ -d "$1" ]; then ls -t -- "$1/"; fi"#, folder)?;
        Ok(String::from_utf8_lossy(&listed)
            .lines()
            .map(str::to_owned)
            .collect())
    }

    fn snapshot(&self, path: &Path) -> Result<Snapshot> {
        let excludes: String = BULKY
            .map(|name| format!(" --exclude='*/{name}/*'"))
            .concat();
        // tar exits 1 when a file changes under it, which a live agent's files do.
        let archive = self.script(
            &format!(r#"cd -- "$1" || exit 2; tar{excludes} -cf - . || [ $? = 1 ]"#),
            path,
        )?;
        workspace::from_tar(&archive[..], "").map_err(AgentError::read(path))
    }
}
