//! The limit on all the files that a case puts into its prompt, however often it names each.

use crate::config::{folder::LARGE_DATA, yaml::Document};

const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Allowance {
    spent: usize,
}

impl Allowance {
    /// Whether more may be read. If not, that has been reported.
    pub fn has_room(&self) -> bool {
        self.spent <= MAX_BYTES
    }

    /// Counts what the file at `key` added.
    pub fn spend(&mut self, doc: &mut Document, key: &str, bytes: usize) {
        self.spent += bytes;
        if !self.has_room() {
            let message = format!(
                "the case's attachments and message sources pass {} MiB",
                MAX_BYTES >> 20
            );
            doc.error(key, message, LARGE_DATA);
        }
    }
}
