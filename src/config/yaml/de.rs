//! serde over the parsed tree. The type that is asked for decides what a scalar means: `2027` is
//! text for a title, and `"3"` is a number for a count. Every struct refuses unknown keys, and an
//! enum can be a mapping whose `kind` names the variant.

use serde::de::{self, IntoDeserializer, Visitor};

use super::{
    access::{Children, Tagged},
    flaw::{Error, excerpt},
    node::{Node, Shape},
};
use crate::config::suggest;

const TAG: &str = "kind";

fn integer(text: &str) -> Option<i128> {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+')
        .then(|| text.replace('_', "").parse().ok())?
}

fn float(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn visit_integer<'de, V: Visitor<'de>>(number: i128, visitor: V) -> Result<V::Value, Error> {
    match (u64::try_from(number), i64::try_from(number)) {
        (Ok(number), _) => visitor.visit_u64(number),
        (_, Ok(number)) => visitor.visit_i64(number),
        _ => Err(Error::value(
            format!("{number} is too large"),
            "use a smaller number",
        )),
    }
}

impl Node {
    fn mismatch(&self, expected: &str, help: &str) -> Error {
        let found = match &self.shape {
            Shape::Scalar { text, .. } if text.is_empty() => "nothing".to_owned(),
            Shape::Scalar { text, .. } => format!("`{}`", excerpt(text)),
            Shape::List(_) => "a list".to_owned(),
            Shape::Map(_) => "a mapping".to_owned(),
        };
        Error::value(format!("expected {expected}, found {found}"), help)
    }

    /// A key left empty is an empty mapping.
    fn entries(&self, known: Option<&'static [&'static str]>) -> Result<Children<'_>, Error> {
        match matches!(self.shape, Shape::Map(_)) || self.is_null() {
            true => Ok(Children::of(self).only(known)),
            false => Err(self.mismatch(
                "a mapping",
                &match known {
                    Some([first, ..]) => {
                        format!("write `key: value` lines here, such as `{first}: …`")
                    }
                    _ => "write `key: value` lines here".to_owned(),
                },
            )),
        }
    }
}

macro_rules! same_as {
    ($target:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &Node {
    type Error = Error;

    /// Where any value will do, YAML 1.2 decides: `no` and `off` are text. So is a number
    /// that would lose something, such as `007`.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = match &self.shape {
            Shape::List(_) => return self.deserialize_seq(visitor),
            Shape::Map(_) => return self.deserialize_map(visitor),
            Shape::Scalar { text, plain: false } => return visitor.visit_str(text),
            Shape::Scalar { .. } if self.is_null() => return visitor.visit_unit(),
            Shape::Scalar { text, .. } => text.as_str(),
        };
        let padded = text.len() > 1 && text.starts_with('0');
        match (text, integer(text), float(text)) {
            ("true" | "True" | "TRUE", ..) => visitor.visit_bool(true),
            ("false" | "False" | "FALSE", ..) => visitor.visit_bool(false),
            (_, Some(number), _) if !padded && i64::try_from(number).is_ok() => {
                visit_integer(number, visitor)
            }
            (_, None, Some(number)) if text.contains(['.', 'e', 'E']) => visitor.visit_f64(number),
            _ => visitor.visit_str(text),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.text().map(str::to_ascii_lowercase).as_deref() {
            Some("true" | "yes" | "on" | "1") => visitor.visit_bool(true),
            Some("false" | "no" | "off" | "0") => visitor.visit_bool(false),
            _ => Err(self.mismatch("a boolean", "write `true` or `false`")),
        }
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let whole = |text| {
            float(text)
                .filter(|number| number.fract() == 0.0)
                .map(|number| number as i128)
        };
        match self
            .text()
            .map(str::trim)
            .and_then(|text| integer(text).or_else(|| whole(text)))
        {
            Some(number) => visit_integer(number, visitor),
            None => Err(self.mismatch("a whole number", "write digits only, without a unit")),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.text().map(str::trim).and_then(float) {
            Some(number) => visitor.visit_f64(number),
            None => Err(self.mismatch("a number", "write it as in `0.5`, without a unit")),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.text() {
            _ if self.plain_text() == Some("") => {
                Err(self.mismatch("text", "write a value, in quotes if it starts with `#`"))
            }
            Some(text) => visitor.visit_str(text),
            None => Err(self.mismatch(
                "text",
                "write one value, in quotes if it holds `: ` or starts with `[` or `{`",
            )),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.is_null() {
            true => visitor.visit_none(),
            false => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match matches!(self.shape, Shape::List(_)) || self.is_null() {
            true => visitor.visit_seq(Children::of(self)),
            false => Err(self.mismatch("a list", "start each item with `- `, or write `[a, b]`")),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries(None)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries(Some(known))?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match &self.shape {
            Shape::Scalar { text, .. } => visitor.visit_enum(text.as_str().into_deserializer()),
            Shape::Map(entries) => match entries
                .iter()
                .position(|entry| entry.key == TAG && !entry.dropped)
            {
                Some(tag) => visitor.visit_enum(Tagged { node: self, tag }),
                None => Err(de::Error::missing_field(TAG)),
            },
            Shape::List(_) => Err(self.mismatch("one value", &suggest("", known))),
        }
    }

    same_as!(deserialize_i64: deserialize_i8 deserialize_i16 deserialize_i32);
    same_as!(deserialize_i64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    same_as!(deserialize_f64: deserialize_f32);
    same_as!(deserialize_str: deserialize_string deserialize_char deserialize_identifier);
    serde::forward_to_deserialize_any!(bytes byte_buf unit unit_struct tuple tuple_struct ignored_any);
}
