//! Refuses an expression or schema that would take too much time, memory or stack to apply.

use std::collections::HashMap;

use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

const MAX_BYTES: usize = 16 << 10;
/// The JSON path parser backtracks at each level.
const MAX_NESTING: usize = 10;
/// About 40 MB once compiled.
const MAX_STATES: usize = 500_000;
const MAX_SUBSCHEMAS: usize = 100_000;
const MAX_SCHEMA_DEPTH: usize = 128;
/// The keywords that apply further schemas to the same value.
const IN_PLACE: [&str; 7] = ["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

/// `what` names the kind of expression.
pub fn length(what: &str, source: &str) -> Result<(), String> {
    if source.len() <= MAX_BYTES {
        return Ok(());
    }
    Err(format!(
        "this {what} is longer than {} KiB\nhelp: split it among several checks",
        MAX_BYTES >> 10
    ))
}

/// For a glob or JSON path, whose parsers have no such limit of their own.
pub fn nesting(what: &str, source: &str) -> Result<(), String> {
    length(what, source)?;
    let mut depth = 0_usize;
    for c in source.chars() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(format!(
                "this {what} nests brackets more than {MAX_NESTING} deep\nhelp: flatten it"
            ));
        }
    }
    Ok(())
}

pub fn regex(parsed: &Hir) -> Result<(), String> {
    if states(parsed) <= MAX_STATES {
        return Ok(());
    }
    Err(format!(
        "this regular expression expands to more than {MAX_STATES} states\n\
         help: use smaller repetition counts, or `[a-z]` in place of `\\w`"
    ))
}

/// Roughly those of its automaton, in which a counted repetition is written out.
fn states(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        // Each length of UTF-8 needs states of its own.
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => 16 + class.ranges().len(),
        HirKind::Repetition(repetition) => {
            let copies = repetition.max.unwrap_or(repetition.min).max(1);
            states(&repetition.sub).saturating_mul(copies as usize)
        }
        kind => kind
            .subs()
            .iter()
            .map(states)
            .fold(1, usize::saturating_add),
    }
}

/// A few lines of `$ref`s, each naming the next twice, would apply billions of schemas to a value.
pub fn schema(root: &Value) -> Result<(), String> {
    let mut expansion = Expansion {
        root,
        counted: HashMap::new(),
    };
    let mut pending = vec![root];
    while let Some(value) = pending.pop() {
        if expansion.count(value, 0) > MAX_SUBSCHEMAS {
            return Err(format!(
                "this JSON Schema applies more than {MAX_SUBSCHEMAS} schemas to one value, \
                 or refers to itself without end\nhelp: use fewer `$ref`s of `$ref`s"
            ));
        }
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(
            value
                .as_object()
                .into_iter()
                .flat_map(|fields| fields.values()),
        );
    }
    Ok(())
}

struct Expansion<'a> {
    root: &'a Value,
    /// By the pointer in a `$ref`.
    counted: HashMap<&'a str, usize>,
}

impl<'a> Expansion<'a> {
    /// How many schemas `schema` applies to the value at hand, itself included.
    fn count(&mut self, schema: &'a Value, depth: usize) -> usize {
        if depth > MAX_SCHEMA_DEPTH {
            return usize::MAX;
        }
        let pointer = schema["$ref"]
            .as_str()
            .and_then(|uri| uri.strip_prefix('#'));
        let mut count = pointer
            .map_or(0, |pointer| self.follow(pointer, depth))
            .saturating_add(1);
        for keyword in IN_PLACE.iter().filter_map(|keyword| schema.get(keyword)) {
            for inner in keyword
                .as_array()
                .map_or(std::slice::from_ref(keyword), Vec::as_slice)
            {
                count = count.saturating_add(self.count(inner, depth + 1));
            }
        }
        count
    }

    fn follow(&mut self, pointer: &'a str, depth: usize) -> usize {
        if let Some(&count) = self.counted.get(pointer) {
            return count;
        }
        // What a loop finds when it comes back here.
        self.counted.insert(pointer, usize::MAX);
        let count = self
            .root
            .pointer(pointer)
            .map_or(1, |target| self.count(target, depth + 1));
        self.counted.insert(pointer, count);
        count
    }
}
