//! The identifier of a case, suite, arm, agent or profile.

use std::{borrow::Borrow, fmt, ops::Deref, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

/// Matches `^[a-z0-9][a-z0-9_-]*$`, so it is safe as a folder name. Cheap to clone.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(try_from = "String")]
#[schemars(extend("pattern" = "^[a-z0-9][a-z0-9_-]*$"))]
pub struct Id(Arc<str>);

/// Leaves room for the store's prefixes and suffixes within a file name's 255 bytes.
const MAX_LENGTH: usize = 200;

#[derive(Debug, thiserror::Error)]
#[error(
    "invalid id `{}`; use up to {MAX_LENGTH} lowercase letters, digits, `_` and `-`, starting with a letter or digit",
    .0.escape_debug()
)]
pub struct InvalidId(String);

impl Id {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Id {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        let plain = |c| matches!(c, 'a'..='z' | '0'..='9');
        let valid = text.starts_with(plain)
            && text.len() <= MAX_LENGTH
            && text.chars().all(|c| plain(c) || c == '_' || c == '-');
        match valid {
            true => Ok(Self(text.into())),
            false => Err(InvalidId(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Id {
    type Error = InvalidId;

    fn try_from(text: String) -> Result<Self, InvalidId> {
        text.parse()
    }
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_safe_folder_names_are_ids() {
        for good in ["a", "0", "case_01-b"] {
            assert_eq!(good.parse::<Id>().unwrap().as_str(), good);
        }
        for bad in ["", "_a", "-a", "A", "a b", "..", "a/b", "a\n", "é"] {
            assert!(bad.parse::<Id>().is_err(), "{bad:?}");
        }
        assert!("a".repeat(MAX_LENGTH + 1).parse::<Id>().is_err());
    }
}
