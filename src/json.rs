//! Parses JSON that an agent, a provider or a stranger's file supplies.

use serde::de::{DeserializeOwned, Error};

/// Two bytes of JSON can take a hundred in memory, so a limit on bytes alone would not do.
pub const MAX_VALUES: usize = 1_000_000;

/// As [`serde_json::from_slice`], but refuses more than [`MAX_VALUES`] before it builds any.
pub fn parse<T: DeserializeOwned>(json: impl AsRef<[u8]>) -> serde_json::Result<T> {
    let json = json.as_ref();
    if json.len() > MAX_VALUES && values(json).nth(MAX_VALUES).is_some() {
        return Err(Error::custom(too_many_values()));
    }
    serde_json::from_slice(json)
}

pub fn too_many_values() -> String {
    format!("it holds more than {MAX_VALUES} values")
}

/// The byte that leads each item of a list or object.
fn values(json: &[u8]) -> impl Iterator<Item = &u8> {
    let (mut quoted, mut escaped) = (false, false);
    json.iter().filter(move |&&byte| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !quoted && matches!(byte, b',' | b'[' | b'{')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_in_a_string_is_no_value() {
        assert_eq!(values(br#"{"a,": ["\\", "\",[{"], "b": 1}"#).count(), 4);
    }
}
