//! SHA-256 of bytes, and of JSON in the canonical form that pae hashes.

use std::{fmt, io, str::FromStr};

use serde::{Deserialize, Serialize};
use serde_json::{Value, ser::Formatter};
use sha2::{Digest as _, Sha256};

/// A SHA-256 hash, written as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Hashes [`canonical_json`]. Nulls count: drop those that pae drops beforehand.
    pub fn of_json(value: &Value) -> Self {
        Self::of(canonical_json(value))
    }

    /// The six digits that name a folder.
    pub fn short(&self) -> String {
        hex::encode(&self.0[..3])
    }
}

/// JSON as Python writes it with sorted keys, no spaces and ASCII only.
pub fn canonical_json(value: &Value) -> Vec<u8> {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    let mut bytes = Vec::new();
    sorted
        .serialize(&mut serde_json::Serializer::with_formatter(
            &mut bytes, Python,
        ))
        .expect("a Value always serialises into memory");
    bytes
}

struct Python;

impl Formatter for Python {
    fn write_string_fragment<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        text.encode_utf16()
            .try_for_each(|unit| match u8::try_from(unit) {
                Ok(byte) if byte < 0x7f => out.write_all(&[byte]),
                _ => write!(out, "\\u{unit:04x}"),
            })
    }

    fn write_f64<W: ?Sized + io::Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        // `Debug` switches to an exponent at the same bounds as Python, which signs and pads it.
        let text = format!("{value:?}");
        match text.split_once('e') {
            Some((mantissa, exponent)) => {
                let exponent: i32 = exponent.parse().map_err(io::Error::other)?;
                write!(out, "{mantissa}e{exponent:+03}")
            }
            None => out.write_all(text.as_bytes()),
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Digest {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

impl TryFrom<String> for Digest {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn json_is_spelt_as_python_spells_it() {
        let value =
            json!({"b": [0, 0.0, 1e-5, 1e16, 0.0001], "a": {"z": "é😀\u{7f}\n", "y": null}});
        assert_eq!(
            String::from_utf8(canonical_json(&value)).unwrap(),
            r#"{"a":{"y":null,"z":"\u00e9\ud83d\ude00\u007f\n"},"b":[0,0.0,1e-05,1e+16,0.0001]}"#
        );
    }

    #[test]
    fn a_digest_reads_back_from_its_text() {
        let digest = Digest::of("abc");
        assert_eq!(digest.short(), "ba7816");
        assert_eq!(digest.to_string().parse::<Digest>().unwrap(), digest);
    }
}
