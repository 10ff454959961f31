//! The kinds of value that designs are made of, as schemas.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value, json};

/// A key of a table whose keys are fixed.
pub(super) struct Key {
    pub name: &'static str,
    is_required: bool,
    schema: Value,
}

impl Key {
    pub fn optional(name: &'static str, mut schema: Value, description: &str) -> Self {
        schema["description"] = description.into();
        Self { name, is_required: false, schema }
    }

    pub fn required(name: &'static str, schema: Value, description: &str) -> Self {
        Self { is_required: true, ..Self::optional(name, schema, description) }
    }
}

pub(super) fn table(keys: Vec<Key>) -> Value {
    let required = keys.iter().filter(|key| key.is_required).map(|key| key.name).collect_vec();
    let properties: Map<_, _> = keys.into_iter().map(|key| (key.name.into(), key.schema)).collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

/// A table whose keys are names that the designer chose.
pub(super) fn named(each: Value) -> Value {
    json!({ "type": "object", "additionalProperties": each })
}

pub(super) fn text() -> Value {
    json!({ "type": "string" })
}

pub(super) fn matching(pattern: &str) -> Value {
    json!({ "type": "string", "pattern": format!(r"^\s*({pattern})\s*$") })
}

pub(super) fn flag() -> Value {
    json!({ "type": "boolean" })
}

pub(super) fn number() -> Value {
    json!({ "type": "number" })
}

pub(super) fn integer() -> Value {
    json!({ "type": "integer" })
}

pub(super) fn whole<T: Serialize>(range: RangeInclusive<T>) -> Value {
    json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() })
}

pub(super) fn any_of<const N: usize>(choices: [Value; N]) -> Value {
    json!({ "anyOf": choices.as_slice() })
}

pub(super) fn list(item: Value, fewest: usize) -> Value {
    json!({ "type": "array", "items": item, "minItems": fewest })
}

/// A single value stands for a list of one.
pub(super) fn one_or_list(item: Value, fewest: usize) -> Value {
    any_of([item.clone(), list(item, fewest)])
}

/// Editors offer the words of the `enum`. The pattern lets them be in any case, for which the
/// regular expressions of a schema have no switch.
pub(super) fn keyword(words: &[&str]) -> Value {
    let either_case = |c: char| match c {
        'a'..='z' => format!("[{c}{}]", c.to_ascii_uppercase()),
        _ => c.to_string(),
    };
    let pattern = words.iter().map(|word| word.chars().map(either_case).join("")).join("|");
    any_of([json!({ "enum": words }), matching(&pattern)])
}

/// `5`, `[3, 5]` or `"3..10"`, where a bare number fits `each`.
pub(super) fn range(each: Value) -> Value {
    one_or_list(any_of([each, matching(r"[+-]?[0-9]+(\s*\.\.\s*[+-]?[0-9]+)?")]), 1)
}
