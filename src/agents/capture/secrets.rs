//! Keeps a live agent's credentials out of its copy: by a file's name, by the values that its
//! settings hold, by a key's shape, and by the label beside a value.

use std::{borrow::Cow, sync::LazyLock};

use globset::{GlobBuilder, GlobSetBuilder};
use regex::{Captures, Regex};
use serde_json::Value;

use super::{Machine, live::Live, machine::BULKY};
use crate::{
    agents::Result,
    redact::{MASK, Redactor},
    workspace::{Entry, Tree},
};

const CREDENTIALS: &[&str] = &[
    ".env",
    ".env.*",
    "*.env",
    ".envrc",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".git-credentials",
    ".ssh",
    ".aws",
    ".gnupg",
    ".kube",
    ".docker",
    "{,.}credentials",
    "{,.}secrets",
    "{credentials,secrets,client_secret,service-account,service_account,token,auth-profiles,cookies}*.{json,yaml,yml,toml,txt,pickle}",
    "openclaw.json*",
    "id_{rsa,dsa,ecdsa,ed25519}",
    "*.{pem,key,p12,pfx,kdbx,token}",
];
/// OpenClaw's own notes on a workspace. Newer releases refuse a workspace that has an older one's.
const RUNTIME_STATE: [&str; 2] = [".openclaw", "openclaw-workspace-state.json"];

/// A name such as `apiKey`, `botToken` or `DB_PASSWORD`, but not `maxTokens`.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(key|token|secret|passw(or)?d|pass|passphrase|credentials?|authorization|cookie|webhook(_?url)?|^access|^refresh)$",
    )
});
/// `${NAME}` or `NAME`: where a secret is, rather than the secret.
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:\$\{(\w+)\}|([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+))$"));
static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)(?<label>(?:(?<password>passw(?:or)?d|passphrase)|secret|token|(?:api|access|secret|private)[ _-]?key)["'*`]*(?:[ \t]*[:=]|[ \t]is)[ \t"'*`]*|\bbearer[ \t]+)(?<value>[^\s"'`$<{(\[][^\s"'`(\[]{3,})(?<call>[(\[]?)"#,
    )
});
static URL_PASSWORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(://[^\s/:@]*:)[^\s/@$<{][^\s/@]*@"));

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a fixed pattern")
}

pub fn is_secret_name(name: &str) -> bool {
    SECRET_NAME.is_match(name)
}

/// The variable that a setting names in place of a secret.
pub fn variable_in(value: &Value) -> Option<&str> {
    let text = value
        .as_str()
        .or_else(|| value["id"].as_str().filter(|_| value["source"] == "env"))?;
    let found = VARIABLE.captures(text)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

#[derive(Default)]
pub struct Screen {
    known: Vec<String>,
    redactor: Redactor,
}

impl Screen {
    /// Learns the secrets in the live agent's settings, variables and credential files.
    pub fn new(machine: &dyn Machine, live: &Live, workspace: &Tree) -> Result<Self> {
        let mut known: Vec<_> = machine
            .env()
            .iter()
            .filter(|(name, _)| is_secret_name(name))
            .map(|(_, value)| value.to_owned())
            .collect();
        collect(&live.config, &mut known);
        if let Some(state) = &live.state {
            for name in [
                ".env".to_owned(),
                format!("agents/{}/agent/auth-profiles.json", live.agent_id),
            ] {
                collect_text(
                    &machine.text(&state.join(name))?.unwrap_or_default(),
                    &mut known,
                );
            }
        }
        Ok(Self {
            known,
            ..Self::default()
        }
        .with_credentials_in(workspace))
    }

    /// A screen that also knows the secrets in the credential files of `workspace`.
    pub fn with_credentials_in(&self, workspace: &Tree) -> Self {
        let mut known = self.known.clone();
        let is_credential = credential_names();
        for (_, bytes) in workspace
            .files()
            .filter(|(path, _)| path.split('/').any(&is_credential))
        {
            collect_text(&String::from_utf8_lossy(bytes), &mut known);
        }
        Self {
            redactor: Redactor::new(known.clone()),
            known,
        }
    }

    /// Removes the files and folders that a copy must not have, and lists them.
    pub fn leave_out(&self, workspace: &mut Tree, lacks: &mut Vec<String>) {
        let is_credential = credential_names();
        for path in Vec::from_iter(workspace.iter().map(|(path, _)| path.to_owned())) {
            let name = path.rsplit('/').next().unwrap_or(&path);
            let reason = match name {
                _ if is_credential(name) => "credentials",
                _ if RUNTIME_STATE.contains(&name) => "runtime state",
                ".git" => "version history",
                _ if BULKY.contains(&name) => "installed or generated files",
                _ => continue,
            };
            lacks.extend(workspace.remove(&path).map(|_| format!("{path}: {reason}")));
        }
    }

    /// Masks the secrets in text files, and gives their paths. A binary file with one is left out.
    pub fn mask(&self, workspace: &mut Tree, lacks: &mut Vec<String>) -> Vec<String> {
        let mut masked = Vec::new();
        for (path, entry) in workspace.clone().iter() {
            let Entry::File { bytes, executable } = entry else {
                continue;
            };
            let text = String::from_utf8_lossy(bytes);
            let clean = self.text(&text, path.ends_with(".md") || path.ends_with(".txt"));
            if clean == text {
                continue;
            }
            if bytes.contains(&0) {
                workspace.remove(path);
                lacks.push(format!("{path}: a binary file that holds a secret"));
            } else {
                workspace.insert(
                    path,
                    Entry::File {
                        bytes: clean.into(),
                        executable: *executable,
                    },
                );
                masked.push(path.to_owned());
            }
        }
        masked
    }

    /// Masks each text in `value`, and tells whether any had a secret.
    pub fn mask_settings(&self, value: &mut Value) -> bool {
        match value {
            Value::String(text) => {
                let clean = self.text(text, true);
                std::mem::replace(text, clean) != *text
            }
            Value::Array(items) => {
                items
                    .iter_mut()
                    .filter_map(|item| self.mask_settings(item).then_some(()))
                    .count()
                    > 0
            }
            Value::Object(entries) => {
                entries
                    .values_mut()
                    .filter_map(|item| self.mask_settings(item).then_some(()))
                    .count()
                    > 0
            }
            _ => false,
        }
    }

    /// A labelled value counts if it mixes letters and digits. In `prose`, so does any password;
    /// in code that would mask `password = args.password`, and break a skill.
    pub fn text(&self, text: &str, prose: bool) -> String {
        let text = self.redactor.text(text);
        let text = URL_PASSWORD.replace_all(&text, format!("${{1}}{MASK}@"));
        let masked = LABELLED.replace_all(&text, |found: &Captures| {
            let (label, value) = (&found["label"], &found["value"]);
            let mixed =
                value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic);
            let is_password = found.name("password").is_some();
            let stated = (prose && label.contains([':', '='])) || label.ends_with(['"', '\'']);
            let is_secret =
                (mixed && (is_password || value.len() >= 12)) || (is_password && stated);
            match is_secret && found["call"].is_empty() && !VARIABLE.is_match(value) {
                true => format!("{label}{MASK}"),
                false => found[0].to_owned(),
            }
        });
        Cow::into_owned(masked)
    }
}

fn credential_names() -> impl Fn(&str) -> bool {
    let mut names = GlobSetBuilder::new();
    for name in CREDENTIALS {
        names.add(
            GlobBuilder::new(name)
                .case_insensitive(true)
                .empty_alternates(true)
                .build()
                .expect("a fixed glob"),
        );
    }
    let names = names.build().expect("fixed globs");
    move |name| names.is_match(name)
}

/// The secrets of a JSON or `.env` file.
fn collect_text(text: &str, known: &mut Vec<String>) {
    let variables = || dotenvy::from_read_iter(text.as_bytes()).flatten().collect();
    collect(
        &serde_json::from_str(text).unwrap_or_else(|_| variables()),
        known,
    );
}

fn collect(value: &Value, known: &mut Vec<String>) {
    for item in value.as_array().into_iter().flatten() {
        collect(item, known);
    }
    for (name, item) in value.as_object().into_iter().flatten() {
        match item.as_str() {
            Some(text) if is_secret_name(name) && variable_in(item).is_none() => {
                known.push(text.trim_start_matches("Bearer ").to_owned())
            }
            _ => collect(item, known),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_labelled_secret_is_masked_and_ordinary_text_is_not() {
        let screen = Screen::default();
        for (text, prose, expected) in [
            (
                "- **Wi-Fi password:** correcthorse",
                true,
                "- **Wi-Fi password:** [REDACTED]",
            ),
            (
                "The password is hunter22",
                true,
                "The password is [REDACTED]",
            ),
            ("API key: `a1b2c3d4e5f6a7b8`", true, "API key: `[REDACTED]`"),
            (
                "-H 'Authorization: Bearer a1b2c3d4e5f6a7b8'",
                false,
                "-H 'Authorization: Bearer [REDACTED]'",
            ),
            (
                "postgres://me:hunter2@db/x",
                false,
                "postgres://me:[REDACTED]@db/x",
            ),
            (
                "PASSWORD = \"correcthorse\"",
                false,
                "PASSWORD = \"[REDACTED]\"",
            ),
        ] {
            assert_eq!(screen.text(text, prose), expected);
        }
        for (text, prose) in [
            (
                "A password is private. Keep the token: never share it.",
                true,
            ),
            (
                "password: $DB_PASSWORD, token: <your token>, api_key: SERVICE_2_API_KEY",
                true,
            ),
            (
                "password = args.password\ntoken = base64.b64encode(raw)\nmax_token = 100000000000",
                false,
            ),
            ("http://localhost:8080/a@b", false),
        ] {
            assert_eq!(screen.text(text, prose), text);
        }
    }
}
