//! One of several parts of a campaign, which separate machines run without a word between them.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Written `I/N`, from `1/N` to `N/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    number: usize,
    count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShardError {
    #[error("give the shard's number and the number of shards, from 1/4 to 4/4 for four")]
    Malformed,
    #[error("{shards} shards are more than the selected cases\nhelp: use at most {cases}")]
    TooMany { shards: usize, cases: usize },
    #[error(
        "arm `{arm}` learns from each case for the next, so its cases cannot be split\n\
         help: leave out --shard, or give the arm its guidelines as a file"
    )]
    Learning { arm: String },
}

impl Shard {
    /// The indices of this shard's cases, in order. They are dealt out like cards, sorted by
    /// `weights`, so the shards differ by at most one case of each weight.
    pub fn deal<W: Ord>(self, weights: &[W]) -> Result<Vec<usize>, ShardError> {
        if self.count > weights.len() {
            return Err(ShardError::TooMany {
                shards: self.count,
                cases: weights.len(),
            });
        }
        let mut deck: Vec<_> = (0..weights.len()).collect();
        deck.sort_by_key(|&case| &weights[case]);
        let hand = deck.into_iter().skip(self.number - 1).step_by(self.count);
        let mut hand: Vec<_> = hand.collect();
        hand.sort_unstable();
        Ok(hand)
    }

    /// Whether there are others. `1/1` is the whole campaign.
    pub fn is_part(&self) -> bool {
        self.count > 1
    }

    /// For a file's name.
    pub fn slug(self) -> String {
        format!("shard-{}-of-{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let parse = |(number, count): (&str, &str)| number.parse().ok().zip(count.parse().ok());
        match text.split_once('/').and_then(parse) {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err(ShardError::Malformed),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, ShardError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
