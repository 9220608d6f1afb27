//! Hands serde the children of a list, a mapping or an enum, one by one.

use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::{
    flaw::{Error, Flaw},
    node::Node,
};

/// The items of a list or the entries of a mapping.
pub struct Children<'n> {
    nodes: &'n [Node],
    next: usize,
    known: Option<&'static [&'static str]>,
    /// The index of an enum's `kind`, which is not one of the variant's fields.
    tag: Option<usize>,
}

impl<'n> Children<'n> {
    pub fn of(node: &'n Node) -> Self {
        Self {
            nodes: node.children(),
            next: 0,
            known: None,
            tag: None,
        }
    }

    /// Refuses any key that is not among `known`, if that is given.
    pub fn only(self, known: Option<&'static [&'static str]>) -> Self {
        Self { known, ..self }
    }

    fn advance(&mut self) -> Option<usize> {
        let index = (self.next..self.nodes.len())
            .find(|&index| !self.nodes[index].dropped && self.tag != Some(index))?;
        self.next = index + 1;
        Some(index)
    }

    fn read<'de, S: DeserializeSeed<'de>>(&self, index: usize, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&self.nodes[index])
            .map_err(|error| error.within(index))
    }
}

impl<'de> de::SeqAccess<'de> for Children<'_> {
    type Error = Error;

    /// Most lists have one item, and would otherwise be given room for four.
    fn size_hint(&self) -> Option<usize> {
        Some(self.nodes.len() - self.next)
    }

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.advance()
            .map(|index| self.read(index, seed))
            .transpose()
    }
}

impl<'de> de::MapAccess<'de> for Children<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some(index) = self.advance() else {
            return Ok(None);
        };
        let key = self.nodes[index].key.as_str();
        let read = match self.known {
            Some(known) if !known.contains(&key) => Err(Error::new(Flaw::UnknownKey(known))),
            _ => seed.deserialize(key.into_deserializer()),
        };
        read.map(Some).map_err(|error| error.within(index))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.read(self.next - 1, seed)
    }
}

/// A mapping read as an enum, with the index of its `kind`.
pub struct Tagged<'n> {
    pub node: &'n Node,
    pub tag: usize,
}

impl Tagged<'_> {
    fn fields(&self, known: &'static [&'static str]) -> Children<'_> {
        Children {
            known: Some(known),
            tag: Some(self.tag),
            ..Children::of(self.node)
        }
    }
}

impl<'de> de::EnumAccess<'de> for Tagged<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((Children::of(self.node).read(self.tag, seed)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Tagged<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        de::MapAccess::next_key::<de::IgnoredAny>(&mut self.fields(&[])).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        let mut fields = self.node.clone();
        fields.at_mut(&[self.tag]).dropped = true;
        seed.deserialize(&fields)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_seq(self.node, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(self.fields(known))
    }
}
