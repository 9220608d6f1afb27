//! The files of one repetition in a case's folder.

use std::path::{Path, PathBuf};

use super::{Result, names_after, remove_file, remove_folder};

/// The place of one run or one grade.
pub trait Slot: Sized {
    /// Names the slot's folder in the history.
    const KIND: &'static str;

    /// `repetition` counts from 0; file names count from 1.
    fn new(folder: PathBuf, repetition: u32) -> Self;

    fn folder(&self) -> &Path;

    fn repetition(&self) -> u32;

    /// The file that is written last and removed first. Without it the slot is empty.
    fn record(&self) -> PathBuf;

    /// The other files that it may hold.
    fn parts(&self) -> Result<Vec<PathBuf>>;

    fn clear(&self) -> Result<()>;
}

/// `run_N.json`, its fingerprint input and its artifacts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunSlot {
    folder: PathBuf,
    repetition: u32,
}

impl RunSlot {
    /// The slot whose `run_N.json` is `record`.
    pub fn of(record: &Path) -> Option<Self> {
        Some(Self::new(
            record.parent()?.to_owned(),
            repetition_in(record, "run_")?,
        ))
    }

    pub fn fingerprint_input(&self) -> PathBuf {
        self.file("fingerprint_input.json")
    }

    pub fn artifacts(&self) -> PathBuf {
        self.file("artifacts")
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.folder
            .join(format!("run_{}.{extension}", self.repetition + 1))
    }
}

impl Slot for RunSlot {
    const KIND: &'static str = "run";

    fn new(folder: PathBuf, repetition: u32) -> Self {
        Self { folder, repetition }
    }

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn repetition(&self) -> u32 {
        self.repetition
    }

    fn record(&self) -> PathBuf {
        self.file("json")
    }

    fn parts(&self) -> Result<Vec<PathBuf>> {
        let folder = self.artifacts();
        let artifacts = names_after(&folder, "")?
            .into_iter()
            .map(|name| folder.join(name));
        Ok(artifacts.chain([self.fingerprint_input()]).collect())
    }

    fn clear(&self) -> Result<()> {
        remove_file(&self.record())?;
        remove_file(&self.fingerprint_input())?;
        remove_folder(&self.artifacts())
    }
}

/// `final_result_N.json`, with the judge's prompt and answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GradeSlot {
    folder: PathBuf,
    repetition: u32,
}

impl GradeSlot {
    /// The slot whose `final_result_N.json` is `record`.
    pub fn of(record: &Path) -> Option<Self> {
        let folder = record.parent()?.parent()?;
        Some(Self::new(
            folder.to_owned(),
            repetition_in(record, "final_result_")?,
        ))
    }

    pub fn summary(&self) -> PathBuf {
        self.file("evaluation_result_summary", "md")
    }

    pub(super) fn judge(&self) -> PathBuf {
        self.file("raw_outputs/judge", "json")
    }

    pub(super) fn prompt(&self) -> PathBuf {
        self.file("raw_outputs/judge", "prompt.user.json")
    }

    pub(super) fn readable_prompt(&self) -> PathBuf {
        self.file("judge", "prompt.debug.md")
    }

    fn file(&self, stem: &str, extension: &str) -> PathBuf {
        self.folder
            .join(format!("{stem}_{}.{extension}", self.repetition + 1))
    }
}

impl Slot for GradeSlot {
    const KIND: &'static str = "grade";

    fn new(folder: PathBuf, repetition: u32) -> Self {
        Self { folder, repetition }
    }

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn repetition(&self) -> u32 {
        self.repetition
    }

    fn record(&self) -> PathBuf {
        self.file("raw_outputs/final_result", "json")
    }

    fn parts(&self) -> Result<Vec<PathBuf>> {
        Ok(vec![
            self.judge(),
            self.prompt(),
            self.readable_prompt(),
            self.summary(),
        ])
    }

    fn clear(&self) -> Result<()> {
        remove_file(&self.record())?;
        self.parts()?.iter().try_for_each(|part| remove_file(part))
    }
}

fn repetition_in(record: &Path, prefix: &str) -> Option<u32> {
    let name = record.file_name()?.to_str()?;
    let number: u32 = name
        .strip_prefix(prefix)?
        .strip_suffix(".json")?
        .parse()
        .ok()?;
    number.checked_sub(1)
}
